package loops

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/path"
	"gonum.org/v1/gonum/graph/simple"

	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/system"
)

// The search looks at so many moments of a run, and follows about so many links at each.
const (
	moments   = 24
	linksEach = 60_000
)

// search is for a model with too many loops to list. It gives all that act if
// those are few enough, and otherwise the strongest that it finds.
func (s *scorer) search(ctx context.Context, groups []int, progress func(done, total int)) ([]cycle, bool, error) {
	var seen []*moment
	s.work *= 2 // the run is scored twice, within one limit
	stride := s.stride(0)
	apart := stride * (1 + s.model.Clock.Steps()/stride/moments)
	err := s.each(ctx, stride, progress, func(step int, values []float64) {
		s.noteSigns(values)
		if step%apart == 0 {
			seen = append(seen, s.newMoment(values, groups))
		}
	})
	acting := slices.DeleteFunc(slices.Clone(s.links), func(l *link) bool { return l.sign == NeverActs })
	if cycles, ok := allCycles(acting, groups); ok || err != nil {
		return cycles, ok, err
	}
	cycles := map[string]cycle{}
	shares := map[string]float64{} // summed over the moments
	for _, m := range seen {
		if err := ctx.Err(); err != nil {
			return nil, false, err
		}
		found := map[string]cycle{}
		for _, c := range m.strongCycles() {
			c = s.fromStock(c)
			found[s.key(c)] = c
		}
		totals := map[int]float64{}
		for _, key := range slices.Sorted(maps.Keys(found)) {
			totals[groups[found[key][0].from]] += m.size(found[key])
		}
		for key, c := range found {
			cycles[key] = c
			shares[key] += m.size(c) / totals[groups[c[0].from]]
		}
	}
	keys := slices.SortedFunc(maps.Keys(cycles), func(a, b string) int {
		return cmp.Or(cmp.Compare(shares[b], shares[a]), cmp.Compare(a, b))
	})
	var strongest []cycle
	for _, key := range keys[:min(len(keys), limit.Loops)] {
		strongest = append(strongest, cycles[key])
	}
	return strongest, false, nil
}

// moment is the graph of the links that act in one step. The shortest path in it
// is the one whose links are nearest to being the strongest into their targets.
type moment struct {
	links     map[[2]int64]*link
	sizes     map[*link]float64
	targets   map[int][]int
	into      map[int][]*link
	strongest map[int]float64 // by target
}

func (s *scorer) newMoment(values []float64, groups []int) *moment {
	m := &moment{map[[2]int64]*link{}, map[*link]float64{}, map[int][]int{}, map[int][]*link{}, map[int]float64{}}
	for _, l := range s.links {
		if size := math.Abs(values[l.score.Slot]); size > 0 && groups[l.from] == groups[l.to] {
			m.links[[2]int64{int64(l.from), int64(l.to)}] = l
			m.sizes[l] = size
			m.targets[l.from] = append(m.targets[l.from], l.to)
			m.into[l.to] = append(m.into[l.to], l)
			m.strongest[l.to] = max(m.strongest[l.to], size)
		}
	}
	return m
}

func (m *moment) From(id int64) graph.Nodes { return system.Nodes(m.targets[int(id)]) }

func (m *moment) Edge(from, to int64) graph.Edge {
	return simple.Edge{F: system.Node(from), T: system.Node(to)}
}

func (m *moment) Weight(from, to int64) (float64, bool) {
	return math.Log(m.strongest[int(to)]) - math.Log(m.sizes[m.links[[2]int64{from, to}]]), true
}

func (m *moment) size(c cycle) float64 {
	size := 1.0
	for _, l := range c {
		size *= m.sizes[l]
	}
	return size
}

// strongCycles closes each link with the shortest path back to its source. Of a
// large graph it takes the links into evenly spaced variables.
func (m *moment) strongCycles() (cycles []cycle) {
	slots := slices.Sorted(maps.Keys(m.into))
	for i := 0; i < len(slots); i += 1 + len(slots)*len(m.links)/linksEach {
		shortest := path.DijkstraFrom(system.Node(slots[i]), m)
		for _, last := range m.into[slots[i]] {
			nodes, _ := shortest.To(int64(last.from))
			c := cycle{last}
			for k := 1; k < len(nodes); k++ {
				c = append(c, m.links[[2]int64{nodes[k-1].ID(), nodes[k].ID()}])
			}
			if len(nodes) > 0 || last.from == last.to {
				cycles = append(cycles, c)
			}
		}
	}
	return cycles
}
