package plainlayout

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/modelfile"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/sheet/cellref"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsxread"
)

// continued ends a row of MODEL_FILE whose line goes on in the next row.
const continued = "↩"

// FileRows cuts a model file into the rows of MODEL_FILE: a line to a row,
// unless the line is too long for a cell.
func FileRows(source string) (rows []string) {
	const longest = 8000
	for line := range strings.SplitSeq(strings.TrimRight(strings.ReplaceAll(source, "\r\n", "\n"), "\n"), "\n") {
		runes := []rune(line)
		for ; len(runes) > longest; runes = runes[longest:] {
			rows = append(rows, string(runes[:longest])+continued)
		}
		line = string(runes)
		if strings.HasSuffix(line, continued) {
			rows, line = append(rows, line+continued), ""
		}
		rows = append(rows, line)
	}
	return rows
}

// Holds reports whether a saved workbook is that of a plain model.
func Holds(book *xlsxread.Book) bool {
	return book.Definition(FormatName) != "" && book.Definition(TableName) != ""
}

// Recover gives the model that a saved workbook now calculates: its model file,
// with the numbers that Setup holds. It has a step for each row, and its Layout
// is the workbook's. The errors do not name the workbook.
func Recover(book *xlsxread.Book) (*plain.Model, error) {
	s := &saved{book: book}
	format := s.number(FormatName)
	if s.err == nil && !slices.Contains([]float64{legacyFormat, unsplitFormat, usualFormat, namedFormat}, format) {
		return nil, fmt.Errorf("the workbook has format %s, and this release reads up to format %d; use a newer lifesheet", expr.Format(format), namedFormat)
	}
	name, source := s.text(FileNameName), s.text(ModelFileName)
	start, stop, dt := s.number("STARTTIME"), s.number("STOPTIME"), s.number(ExportedDTName)
	method, err := draft.ParseMethod(s.text(MethodName))
	var outside draft.Outside
	if sheet, _ := book.Named(OutsideName); sheet != nil && sheet.Name == Sources { // and not a constant of that name
		outside = s.outside()
	}
	if err := cmp.Or(s.err, err); err != nil {
		return nil, err
	}
	written, err := modelfile.ReadPlain(name, source, outside, format == legacyFormat)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", ModelFileName, err)
	}
	written.Unsplit, written.ByName = format < usualFormat, format == namedFormat
	m, err := s.asExported(written, plain.Changes{Start: &start, Stop: &stop, DT: &dt, Method: method})
	if err := cmp.Or(s.err, err); err != nil {
		return nil, err
	}
	return s.withInputs(New(m), nil)
}

// asExported gives the file's model with the workbook's rows, columns and formulas.
func (s *saved) asExported(written *draft.Draft, c plain.Changes) (*plain.Model, error) {
	if !written.Legacy {
		_, cells := s.cells(RecordName)
		return plain.Restore(written, c, s.numbers(RecordName, len(cells)))
	}
	file, err := plain.Build(written)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", ModelFileName, err)
	}
	l := New(file)
	c.Inputs, c.AnyValue = map[string]float64{}, true
	for _, v := range file.Variables() {
		if file.Details[v.Slot].Fixed {
			c.Inputs[v.Name] = s.number(l.Name(v.Slot))
		}
	}
	return file.RestoreLegacy(c)
}

// withInputs gives the model of a sheet the numbers on Setup, and then some settings. It copies
// them without a check, since one that was pasted past its validation still drives the formulas.
func (s *saved) withInputs(l *Layout, settings map[string]float64) (*plain.Model, error) {
	exported := l.model
	m, setup := *exported, l
	if sheet, table := s.book.Named(l.TableName); sheet == nil || table != l.Table() {
		return nil, fmt.Errorf("%s should be %s!%s for the times %s to %s; undo the rows or columns that were added or removed, or the change of those times on %s",
			l.TableName, l.Sheet, l.Table(), expr.Format(m.Clock.Start), expr.Format(m.Clock.Stop), Setup)
	}
	if l.Sheet != Model {
		setup = New(exported)
	}
	m.Vars, m.Details = slices.Clone(m.Vars), slices.Clone(m.Details)
	for slot, v := range m.Vars {
		if v.Values != nil {
			m.Vars[slot] = new(*v)
			m.Vars[slot].Values = s.numbers(setup.Name(slot), 1)
		} else if g := m.Details[slot].Graph; g != nil {
			names := setup.GraphNames(slot)
			m.Details[slot].Graph = &draft.Graph{X: s.numbers(names.X, len(g.X)), Y: s.numbers(names.Y, len(g.X)), Kind: g.Kind}
		}
	}
	if s.err != nil {
		return nil, s.err
	}
	for name, value := range settings {
		switch p := m.Place(name); {
		case m.Details[p.Slot].Graph == nil:
			m.Vars[p.Slot].Values[0] = value
		case p.X:
			m.Details[p.Slot].Graph.X[p.Point] = value
		default:
			m.Details[p.Slot].Graph.Y[p.Point] = value
		}
	}
	for _, table := range l.Graphs {
		if !slices.IsSorted(m.Details[table.Slot].Graph.X) {
			return nil, fmt.Errorf("the values of %s must rise", setup.GraphNames(table.Slot).X)
		}
	}
	m.Clock.DT, m.Clock.Every = m.Vars[plain.DT].Values[0], 0
	m.Clock.Stop = m.Clock.Start + float64(float64(exported.Clock.Steps())*m.Clock.DT)
	return &m, m.Clock.Check()
}

// saved reads defined names, and keeps its first error.
type saved struct {
	book   *xlsxread.Book
	sheets map[*xlsxread.Sheet]map[cellref.Ref]xlsxread.Cell
	err    error
}

func (s *saved) fail(format string, args ...any) {
	if s.err == nil {
		s.err = fmt.Errorf(format, args...)
	}
}

// cells reads each sheet only once, since a model may have thousands of inputs.
func (s *saved) cells(name string) (sheetName string, cells []xlsxread.Cell) {
	sheet, r := s.book.Named(name)
	if sheet == nil || r.Rows*r.Cols > limit.Cells {
		s.fail("the name %s has been deleted or broken, so the workbook's model cannot be recovered", name)
		return "", nil
	}
	if s.sheets == nil {
		s.sheets = map[*xlsxread.Sheet]map[cellref.Ref]xlsxread.Cell{}
	}
	if s.sheets[sheet] == nil {
		s.sheets[sheet] = map[cellref.Ref]xlsxread.Cell{}
		for c := range sheet.Cells() {
			s.sheets[sheet][c.At] = *c
		}
	}
	for i := range r.Rows * r.Cols {
		at := r.At.Add(i/r.Cols, i%r.Cols)
		cells = append(cells, s.sheets[sheet][at])
		cells[i].At = at
	}
	return sheet.Name, cells
}

func (s *saved) text(name string) string {
	var text strings.Builder
	_, cells := s.cells(name)
	for _, c := range cells {
		piece, goesOn := strings.CutSuffix(c.Text, continued)
		if text.WriteString(piece); !goesOn && len(cells) > 1 {
			text.WriteByte('\n')
		}
	}
	return text.String()
}

func (s *saved) number(name string) float64 { return s.numbers(name, 1)[0] }

func (s *saved) numbers(name string, count int) []float64 {
	values := make([]float64, count)
	sheet, cells := s.cells(name)
	if len(cells) != count {
		s.fail("%s has %d cells, and the model needs %d; undo the rows or columns that were added or removed", name, len(cells), count)
		return values
	}
	for i, c := range cells {
		if values[i] = c.Value(); !expr.Finite(values[i]) {
			s.fail("%s!%s: %s is empty or not a number; type one in", sheet, c.At, name)
		}
	}
	return values
}
