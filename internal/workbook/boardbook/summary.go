package boardbook

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/layout"
	"github.com/lifesheet/lifesheet/internal/palette"
	"github.com/lifesheet/lifesheet/internal/sheet/theme"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/system"
	"github.com/lifesheet/lifesheet/internal/workbook/parts"
)

const (
	summaryHeader = 7  // the row
	summaryWidth  = 13 // of a column
)

// summary is the Summary sheet: a row for each generation. compare finds the
// measures directly after the generations, so they must stay there.
type summary struct {
	*book
	columns       []*column
	time          *column
	measures      []*column // in the order of the model file
	balances      []*column
	pickedColumns []*column // the picked cell's first stock, and then its flows
	border        *column   // with infinite edges
	repeats       *repeats  // nil where a repeated board would mean nothing
}

// column is one column of the Summary.
type column struct {
	col     int
	head    parts.Text
	v       *system.Var
	format  string
	formula func(generation int) string // nil for plain numbers
	value   func(*sim.Run) xlsx.Value   // nil for a measure
	values  []xlsx.Value
}

func (c *column) cell(generation int) xlsx.Ref { return at(summaryHeader+1+generation, c.col) }

func (c *column) all() xlsx.Range { return c.cell(0).Span(len(c.values), 1) }

func (s *summary) add(c *column) *column {
	c.col = len(s.columns) + 1
	s.columns = append(s.columns, c)
	return c
}

func newSummary(b *book, view *viewer) *summary {
	s := &summary{book: b}
	s.time = s.add(&column{head: parts.Words("Generation"), value: func(r *sim.Run) xlsx.Value { return xlsx.Int(r.Time()) }})
	for _, v := range b.model.Of(system.Measure) {
		c := &column{head: parts.Words(heading(v)), v: v, formula: func(g int) string { return s.Measure(v, g, s.time.cell(g)) }}
		if !v.Whole {
			c.format = "0.0000"
		}
		s.measures = append(s.measures, s.add(c))
	}
	stocks := b.model.Of(system.Stock)
	for _, stock := range stocks {
		c := &column{head: parts.Words("Balance"), formula: func(g int) string { return s.balance(stock, g) }, value: func(r *sim.Run) xlsx.Value {
			if r.Time() == 0 {
				return xlsx.Value{}
			}
			return xlsx.Int(0) // the simulator adds exactly these flows to the stock
		}}
		if len(stocks) > 1 {
			c.head = parts.Words("Balance of " + stock.Name)
		}
		s.balances = append(s.balances, s.add(c))
	}
	if b.setup.Edges == grid.Infinite {
		// The board was grown until its border stayed empty, so every value is 0.
		s.border = s.add(&column{head: parts.Words("Reaches the border"), formula: s.atBorder, value: func(*sim.Run) xlsx.Value { return xlsx.Int(0) }})
	}
	const mostFlows = 4
	flows := b.model.Of(system.Flow)
	for _, v := range append(stocks[:1:1], flows[:min(len(flows), mostFlows)]...) {
		s.pickedColumns = append(s.pickedColumns, s.add(&column{
			head: parts.Words(heading(v) + " of ").Then(view.pickedName()), v: v, format: s.numberFormat(v),
			formula: func(g int) string { return view.pickedValue(v, g) },
			value:   func(r *sim.Run) xlsx.Value { return xlsx.Number(r.EnvAt(b.picked).Slot(v.Slot)) },
		}))
	}
	s.repeats = newRepeats(s)
	return s
}

// collectValues runs the model once for the values, which the Viewer's charts need
// before any row is written.
func (s *summary) collectValues() error {
	var shown []*system.Var
	for _, c := range s.pickedColumns {
		shown = append(shown, c.v)
	}
	return s.setup.Each(s.ctx, func(r *sim.Run) error {
		if _, err := r.Fields(shown); err != nil {
			return err
		}
		measures, err := r.Measures()
		for i, x := range measures {
			s.measures[i].values = append(s.measures[i].values, xlsx.Number(x))
		}
		for _, c := range s.columns {
			if c.value != nil {
				c.values = append(c.values, c.value(r))
			}
		}
		return err
	})
}

// balance is a stock's total, less that of the generation before and its flows.
func (s *summary) balance(stock *system.Var, g int) string {
	if g == 0 {
		return ""
	}
	formula := fmt.Sprintf("SUM(%s)-SUM(%s)", s.modelRange(stock.Slot, g), s.modelRange(stock.Slot, g-1))
	whole, all := stock.Whole, s.modelRange(stock.Slot, g-1)+","+s.modelRange(stock.Slot, g)
	for _, flow := range s.model.Of(system.Flow) {
		switch flow.Into(stock) {
		case 0:
			continue
		case 1:
			formula += "-"
		default:
			formula += "+"
		}
		formula += "SUM(" + s.modelRange(flow.Slot, g-1) + ")"
		whole = whole && flow.Whole
	}
	if whole {
		return formula
	}
	// Fractions leave rounding errors, in proportion to the largest stock.
	return fmt.Sprintf("ROUND((%s)/MAX(1,MAX(%s),-MIN(%[2]s)),6)", formula, all)
}

// atBorder is 1 if some filled cell could affect a cell beyond the board.
func (s *summary) atBorder(g int) string {
	var terms []string
	reach := s.setup.Reach()
	for _, stock := range s.model.Of(system.Stock) {
		board := s.Board(stock.Slot, g)
		term := `COUNTIF(` + on(layout.Model, board.String()) + `,"<>0")`
		if inner := board.At.Add(reach, reach).Span(board.Rows-2*reach, board.Cols-2*reach); inner.Rows > 0 && inner.Cols > 0 {
			term += `-COUNTIF(` + on(layout.Model, inner.String()) + `,"<>0")`
		}
		terms = append(terms, term)
	}
	return "MIN(1," + strings.Join(terms, "+") + ")"
}

// borderWarning gives a formula for any sheet, which is empty as written.
func (s *summary) borderWarning() string {
	return fmt.Sprintf(`IFERROR("Warning: the pattern reaches the border in generation "&(MATCH(1,%s,0)-1)&`+
		`", so later ones may differ from the infinite plane.","")`, on(layout.Summary, s.border.all().Abs()))
}

func (s *summary) write(sheet *xlsx.Sheet) {
	parts.Title(sheet, layout.Summary, "Balance is this generation's total stock, less the last one's and its flows. It must be 0.")
	s.verdicts(sheet)
	lines := 1
	for _, c := range s.columns {
		sheet.Formula(at(summaryHeader, c.col), theme.Header, c.head.Formula(), xlsx.Text(c.head.Value))
		lines = max(lines, columnsFor(c.head.Value, 11))
	}
	sheet.Height(summaryHeader, float64(lines)*15+6)
	sheet.Name(layout.GenerationList, s.time.all())
	sheet.Freeze(summaryHeader, 1, s.time.cell(0))
	for _, c := range s.pickedColumns[1:] {
		sheet.Highlight(c.all(), unlessEmpty(c.cell(0), s.highlights(c.v, c.cell(0))...)...)
	}
	for _, c := range slices.Concat(s.balances, []*column{s.border}) {
		if c != nil {
			sheet.Highlight(c.all(), alarm(c.cell(0).String()+"<>0"))
		}
	}
	shown, last := len(s.columns), at(s.time.cell(s.last).Row, len(s.columns))
	if s.repeats != nil {
		shown, last = shown-1, s.repeats.hide(sheet, last)
	}
	s.print(sheet, max(shown, 7))
	sheet.Stream(last, func(out *xlsx.Stream) error {
		for g := range last.Row - summaryHeader {
			if g <= s.last {
				s.putRow(&out.Cells, g)
			}
			if s.repeats != nil {
				s.repeats.putWeights(&out.Cells, g)
			}
			if err := out.Flush(); err != nil {
				return err
			}
		}
		return nil
	})
}

func (s *summary) print(sheet *xlsx.Sheet, cols int) {
	least := scaleFor(11)
	rows, width := s.time.cell(s.last).Row, xlsx.Points(summaryWidth*float64(cols))
	page := xlsx.Page{Area: at(1, 1).To(at(rows, cols)), Scale: xlsx.ScaleToFit(float64(min(rows, pageRows)+3)*xlsx.DefaultHeight, width)}
	if page.Scale < least {
		page.Landscape, page.Scale = true, max(least, xlsx.ScaleToFit(width, 0))
	}
	widest, tallest := room(page)
	page.HeadRows = s.headRows(summaryHeader, int(tallest/xlsx.DefaultHeight)-summaryHeader-3)
	if width > widest {
		page.HeadCols = 1
	}
	sheet.Print(page)
}

func (s *summary) putRow(out *xlsx.Cells, g int) {
	for _, c := range s.columns {
		style, formula := theme.Entry, ""
		style.Format, style.Shrink = c.format, c.v != nil && !c.v.Whole
		if c.formula != nil {
			formula = c.formula(g)
		}
		out.Formula(c.cell(g), style, formula, c.values[g])
	}
}

func (s *summary) verdicts(sheet *xlsx.Sheet) {
	const balanced = "Stocks and flows balance in every generation."
	balances := s.balances[0].cell(0).To(s.balances[len(s.balances)-1].cell(s.last)).Abs()
	wrong := fmt.Sprintf(`COUNTIF(%s,">0")+COUNTIF(%[1]s,"<0")>0`, balances)
	sheet.Formula(at(4, 1), xlsx.Style{Color: palette.Green}, "IF("+wrong+`,"Stocks and flows do not balance: a formula on the Model sheet has been typed over.",`+
		xlsx.Quote(balanced)+")", xlsx.Text(balanced))
	sheet.Highlight(at(4, 1).Span(1, 1), xlsx.Highlight{When: wrong, Color: palette.Red, Bold: true})
	if s.repeats != nil {
		formula, value := s.repeats.verdict()
		sheet.Formula(at(3, 1), theme.Strong, formula, xlsx.Text(value))
	}
	if s.border != nil {
		sheet.Formula(at(5, 1), warning, s.borderWarning(), xlsx.Text(""))
	} else {
		sheet.Text(at(5, 1), theme.Body, "")
		sheet.Height(5, 2)
	}
	sheet.Text(at(6, 1), theme.Body, "")
	sheet.Height(6, 6)
}

var warning = xlsx.Style{Bold: true, Color: palette.Red}
