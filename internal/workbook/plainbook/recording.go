package plainbook

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/chart"
	"github.com/lifesheet/lifesheet/internal/system"
)

// The baseline has every step of a short run. Of a long one it has evenly spaced
// steps, and at most as many again at which a line bends sharply, as at a pulse.
const (
	chartPoints    = 4000
	baselineValues = 1_000_000
)

// recording is what the sheets need to know of the run before any is written.
// Each slice of values is by slot.
type recording struct {
	extents []chart.Extent
	change  []float64 // the largest from one step to the next
	noise   []float64 // the size up to which a value is shown as 0
	isWhole []bool
	start   []float64
	// step is the one that the Viewer opens on. At step 0, before is now.
	step        int
	now, before []float64
	// sampled are the steps of the baseline, and samples its values by column.
	sampled []int
	samples [][]float64
	pasted  map[int][]float64 // by step, the values of the Pasted variables
}

func (b *book) record() (*recording, error) {
	m, n := b.model, len(b.model.Vars)
	r := &recording{
		extents: slices.Repeat([]chart.Extent{{Low: math.Inf(1), High: math.Inf(-1)}}, n),
		change:  make([]float64, n), isWhole: slices.Repeat([]bool{true}, n), samples: make([][]float64, b.Own), pasted: b.pastedSteps(),
	}
	if b.Time != nil {
		var ok bool
		if r.step, ok = m.Clock.StepAt(*b.Time); !ok {
			return nil, fmt.Errorf("there is no time %s; the run goes from %s to %s",
				expr.Format(*b.Time), expr.Format(m.Clock.Start), expr.Format(m.Clock.Time(b.last)))
		}
	}
	points := min(chartPoints, max(200, baselineValues/b.Own))
	stride, bendsLeft := 1+b.last/points, points
	sample := func(step int, values []float64) {
		r.sampled = append(r.sampled, step)
		for i, v := range b.Columns[:b.Own] {
			r.samples[i] = append(r.samples[i], values[v.Slot])
		}
	}
	older, previous := make([]float64, n), make([]float64, n)
	defer func() { r.noise = chart.Noise(m, r.extents) }()
	return r, m.Each(b.ctx, func(run *plain.Run) error {
		step := run.Step()
		if step == 0 {
			r.start = slices.Clone(run.Values)
			copy(previous, run.Values)
		}
		for slot, x := range run.Values {
			r.extents[slot] = chart.Extent{Low: min(r.extents[slot].Low, x), High: max(r.extents[slot].High, x)}
			r.change[slot], r.isWhole[slot] = max(r.change[slot], math.Abs(x-previous[slot])), r.isWhole[slot] && x == math.Floor(x)
		}
		if step == r.step {
			r.now, r.before = slices.Clone(run.Values), slices.Clone(previous)
		}
		bends := func(v *system.Var) bool {
			e := r.extents[v.Slot]
			return math.Abs(older[v.Slot]-2*previous[v.Slot]+run.Values[v.Slot]) > (e.High-e.Low)/10+1e-9*e.Size()
		}
		if step > 0 && (step-1)%stride != 0 && bendsLeft > 0 && slices.ContainsFunc(b.Columns[:b.Own], bends) {
			sample(step-1, previous)
			bendsLeft--
		}
		if step%stride == 0 || step == b.last {
			sample(step, run.Values)
		}
		for i := range r.pasted[step] {
			r.pasted[step][i] = run.Values[b.Pasted.Slots[i]]
		}
		older, previous = previous, older
		copy(previous, run.Values)
		return nil
	})
}

// size gives a variable's largest value, whatever its sign, or 0 if that is only noise.
func (r *recording) size(slot int) float64 {
	if size := r.extents[slot].Size(); size > r.noise[slot] {
		return size
	}
	return 0
}

// span is a variable's change over the run, or its size if it is a flow or does not change.
func (r *recording) span(v *system.Var) float64 {
	e := r.extents[v.Slot]
	if v.Kind != system.Flow && e.High-e.Low > 1e-9*e.Size() {
		return e.High - e.Low
	}
	return e.Size()
}

// telling marks the variables that follow from the stocks, or all if no stock changes.
func (b *book) telling() map[int]bool {
	tells := b.model.FollowingStocks()
	if !b.stocksMove() {
		for _, v := range b.listed {
			tells[v.Slot] = true
		}
	}
	return tells
}

func (b *book) moves(v *system.Var) bool { return b.change[v.Slot] > b.noise[v.Slot] }

func (b *book) stocksMove() bool {
	return slices.ContainsFunc(b.listed, func(v *system.Var) bool { return v.Kind == system.Stock && b.moves(v) })
}

// placesFor gives the decimals that show so many digits of x.
func placesFor(x float64, digits int) int {
	if x == 0 {
		return 0
	}
	return digits - 1 - int(math.Floor(expr.Compute(expr.Log10, math.Abs(x), 0)))
}

// places gives the decimals of a column: enough for its largest value, its
// first, and what a stock gains in a step. A flow has as many as DT times it
// needs, so that a row adds up.
func (b *book) places(v *system.Var) int {
	size := b.size(v.Slot)
	if size == 0 {
		return 0
	}
	places := max(placesFor(size, 5), placesFor(b.start[v.Slot], 3))
	if v.Kind == system.Stock {
		places = max(places, placesFor(b.change[v.Slot], 5))
	} else {
		for _, stock := range []int{v.From, v.To} {
			if stock != system.None && b.size(stock) > 0 {
				places = max(places, b.places(b.model.Vars[stock])+int(math.Ceil(math.Log10(b.model.Clock.DT))))
			}
		}
	}
	return max(0, min(places, placesFor(size, 11), 12))
}

// format gives the number format that some columns share, and the characters
// of their widest value. An empty format shows the digits that fit.
func (b *book) format(vars []*system.Var) (format string, width int) {
	size, places, whole := 0.0, 0, true
	for _, v := range vars {
		size, places, whole = max(size, b.size(v.Slot)), max(places, b.places(v)), whole && b.isWhole[v.Slot]
	}
	digits := len(fmt.Sprintf("%.0f", size))
	switch clock := b.model.Clock; {
	case whole && size < 1e6: // an edit may bring fractions
		return "", 9
	case vars[0].Slot == plain.Time:
		places = 2
		spare := "##" // an edit of DT may need more decimals
		for _, x := range []float64{clock.Start, clock.DT} {
			_, decimals, _ := strings.Cut(strconv.FormatFloat(x, 'f', -1, 64), ".")
			most := max(4, placesFor(clock.DT, 3))
			if places = max(places, min(len(decimals), most)); len(decimals) > most {
				spare = "" // thirds would fill them in some rows only
			}
		}
		return "0." + strings.Repeat("0", places) + spare, digits + places + 2
	case size >= 1e13 || size > 0 && size < 1e-7:
		return "0.00000E+00", 12
	}
	places = max(0, min(places, placesFor(size, 11)))
	return strings.TrimSuffix("#,##0."+strings.Repeat("0", places), "."), digits + digits/3 + places + 2
}
