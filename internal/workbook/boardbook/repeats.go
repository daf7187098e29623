package boardbook

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/layout"
	"github.com/lifesheet/lifesheet/internal/sheet/theme"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/system"
	"github.com/lifesheet/lifesheet/internal/workbook/parts"
)

// repeats finds the first board that comes again. A board's fingerprint is
// the sum of its cells times fixed random weights, which lie in hidden columns
// of the Summary. The weights are as large as exact sums allow, so two
// different boards of 7,500 cells share a fingerprint with a chance below 1e-9.
type repeats struct {
	*summary
	stocks               []*system.Var
	weights              []float64 // a board for each stock, one under another
	sameAs, fingerprints *column
	seen                 map[float64]int // the first generation with each fingerprint
	from, again          int             // the first repeat, if again is not 0
}

func newRepeats(s *summary) *repeats {
	p := &repeats{summary: s, stocks: s.model.Of(system.Stock), seen: map[float64]int{}}
	largest, whole := 1.0, true
	for _, stock := range p.stocks {
		largest, whole = max(largest, stock.Max, -stock.Min), whole && stock.Whole
	}
	if !s.model.Autonomous() || largest > 1000 || !whole {
		return nil
	}
	p.weights = make([]float64, len(p.stocks)*s.size.Cells())
	source, bound := rand.NewPCG(1, 1), uint64(1e14/largest)/uint64(len(p.weights))
	for i := range p.weights {
		p.weights[i] = float64(1 + source.Uint64()%bound)
	}
	p.sameAs = s.add(&column{head: parts.Words("Same as generation"), value: p.earlier, formula: func(g int) string {
		if g == 0 { // beside an empty cell, LibreOffice would print the hidden one
			return `""`
		}
		return fmt.Sprintf(`IFERROR(MATCH(%s,%s:%s,0)-1,"")`, p.fingerprints.cell(g), p.fingerprints.cell(0).FixRow(), p.fingerprints.cell(g-1))
	}})
	p.fingerprints = s.add(&column{head: parts.Words("Fingerprint"), formula: p.formula,
		value: func(r *sim.Run) xlsx.Value { return xlsx.Number(p.fingerprint(r)) }})
	return p
}

func (p *repeats) fingerprint(r *sim.Run) float64 {
	total := 0.0
	for i, stock := range p.stocks {
		field := r.Stock(stock.Slot)
		for j, weight := range p.weights[i*len(field):][:len(field)] {
			total += float64(field[j] * weight)
		}
	}
	return total
}

// earlier gives the first generation that had this board, and remembers the board.
func (p *repeats) earlier(r *sim.Run) xlsx.Value {
	fingerprint := p.fingerprint(r)
	first, seen := p.seen[fingerprint]
	if !seen {
		p.seen[fingerprint] = r.Time()
		return xlsx.Text("")
	}
	if p.again == 0 {
		p.from, p.again = first, r.Time()
	}
	return xlsx.Int(first)
}

func (p *repeats) weightBoard(stock int) xlsx.Range {
	return p.fingerprints.cell(stock*p.size.Rows).Add(0, 1).Span(p.size.Rows, p.size.Cols)
}

func (p *repeats) formula(g int) string {
	var terms []string
	for i, stock := range p.stocks {
		terms = append(terms, "SUMPRODUCT("+p.modelRange(stock.Slot, g)+","+p.weightBoard(i).Abs()+")")
	}
	return strings.Join(terms, "+")
}

// hide hides the workings, and gives the sheet's corner with them in it.
func (p *repeats) hide(sheet *xlsx.Sheet, last xlsx.Ref) xlsx.Ref {
	corner := p.weightBoard(len(p.stocks) - 1).Last()
	sheet.Columns(xlsx.Columns{From: p.fingerprints.col, To: corner.Col, Width: 18, Hidden: true})
	return at(max(last.Row, corner.Row), corner.Col)
}

func (p *repeats) putWeights(out *xlsx.Cells, row int) {
	if cols := p.size.Cols; row < len(p.stocks)*p.size.Rows {
		out.Put(xlsx.Region{Range: p.weightBoard(0).At.Add(row, 0).Span(1, cols), Style: theme.Note, Numbers: p.weights[row*cols:][:cols]})
	}
}

// verdict says where the run starts to repeat. From there on every
// generation is a repeat, so the lowest "same as" comes first.
func (p *repeats) verdict() (formula, value string) {
	none := fmt.Sprintf("No board repeats up to generation %d.", p.last)
	same := p.sameAs.all().Abs()
	formula = fmt.Sprintf(`IF(COUNT(%[1]s)=0,%[2]s,"Repeats from generation "&MIN(%[1]s)&", period "&(INDEX(%[3]s,MATCH(MIN(%[1]s),%[1]s,0))-MIN(%[1]s))&".")`,
		same, xlsx.Quote(none), layout.GenerationList)
	if p.again == 0 {
		return formula, none
	}
	return formula, fmt.Sprintf("Repeats from generation %d, period %d.", p.from, p.again-p.from)
}
