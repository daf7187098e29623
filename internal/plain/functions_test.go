package plain

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/lifesheet/lifesheet/internal/plain/draft"
)

func TestBinomialDraws(t *testing.T) {
	for _, want := range []distuv.Binomial{{N: 1, P: 0.3}, {N: 9, P: 0.5}, {N: 10, P: 0.5}, {N: 30, P: 0.9}, {N: 60, P: 0.1}, {N: 1e6, P: 2e-6}, {N: 500, P: 0.7}} {
		m := must(Build(inXMILE(sketch(t, draft.Clock{Stop: 10_000, DT: 1}, fmt.Sprintf("aux x = BINOMIAL(%v, %v)", want.N, want.P)))))
		draws := slices.Sorted(slices.Values(series(t, m, "x")))
		for k := draws[0]; k <= draws[len(draws)-1]; k++ {
			count, _ := slices.BinarySearch(draws, k+0.5)
			if share := float64(count) / float64(len(draws)); math.Abs(share-want.CDF(k)) > 0.02 {
				t.Errorf("%v trials at %v: %v of the draws are up to %v, want %v", want.N, want.P, share, k, want.CDF(k))
			}
		}
	}
	m := must(Build(inXMILE(sketch(t, fourSteps, "aux x = BINOMIAL(7, 1) + BINOMIAL(7, 0) + BINOMIAL(0, 0.5)"))))
	wantSeries(t, m, "x", 7, 7, 7, 7, 7)
}

func inXMILE(d *draft.Draft) *draft.Draft {
	d.Dialect = draft.XMILE
	return d
}
