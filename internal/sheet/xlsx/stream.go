package xlsx

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/sheet/cellref"
)

const (
	// A column of a region this tall holds its formula once, as a shared
	// formula. Sharing whole regions makes a smaller file that opens far
	// more slowly in LibreOffice.
	shareRows = 16
	flushSize = 64 << 10
)

// Stream writes the rows of one sheet, so that a long sheet is never in memory.
type Stream struct {
	Cells
	ctx      context.Context
	sheet    *Sheet
	out      io.Writer
	zip      *deflater // what lies behind out
	buf      []byte
	written  int64
	row      int      // the last row written
	shares   int      // shared formulas so far
	repeated int64    // the bytes of cells under them
	columns  []column // by column number
}

// column holds the XML that the cells of a column have in common.
type column struct {
	open   []byte // up to the row number
	shared []byte // from the row number to the value, for the open shared formula
	share  int
}

// placed is a region that is ready to be written.
type placed struct {
	*Region
	style   string // closes the r attribute and adds the s attribute
	pattern cellref.Pattern
}

// Flush writes the regions put so far. Later ones must lie below them all.
func (s *Stream) Flush() error {
	slices.SortStableFunc(s.regions, func(a, b Region) int { return cmp.Compare(a.At.Row, b.At.Row) })
	waiting := s.regions
	s.regions = s.regions[:0]
	var open []placed
	for len(waiting) > 0 || len(open) > 0 {
		row := s.row + 1
		if len(open) == 0 {
			row = max(row, waiting[0].At.Row)
		}
		if len(waiting) > 0 && waiting[0].At.Row <= row {
			for ; len(waiting) > 0 && waiting[0].At.Row <= row; waiting = waiting[1:] {
				p, err := s.place(&waiting[0])
				if err != nil {
					return err
				}
				open = append(open, p)
			}
			slices.SortFunc(open, func(a, b placed) int { return cmp.Compare(a.At.Col, b.At.Col) })
		}
		if err := s.writeRow(row, open); err != nil {
			return err
		}
		open = slices.DeleteFunc(open, func(p placed) bool { return p.Last().Row == row })
	}
	return s.sheet.book.err
}

func (s *Stream) place(r *Region) (placed, error) {
	p := placed{Region: r, style: `"`}
	if last := r.Last(); r.At.Row <= s.row || r.At.Col < 1 || last.Row > s.sheet.last.Row || last.Col > s.sheet.last.Col {
		return p, fmt.Errorf("%s!%s is out of order or outside its sheet", s.sheet.name, r.Range)
	}
	if err := limit.CheckFormula(r.Formula); err != nil {
		return p, fmt.Errorf("%s!%s cannot be written: %w", s.sheet.name, r.At, err)
	}
	if id := s.sheet.book.styleID(r.Style); id != 0 {
		p.style = `" s="` + strconv.Itoa(id) + `"`
	}
	p.pattern = cellref.ParsePattern(r.Formula).Escaped(escape)
	return p, nil
}

func (s *Stream) writeRow(row int, open []placed) error {
	s.row = row
	digits := strconv.Itoa(row)
	s.buf = append(append(s.buf, `<row r="`...), digits...)
	if height, ok := s.sheet.heights[row]; ok {
		s.buf = fmt.Appendf(s.buf, `" ht="%g" customHeight="1`, height)
	}
	s.buf = append(s.buf, `">`...)
	next := 1
	for i := range open {
		p := &open[i]
		if p.At.Col < next {
			return fmt.Errorf("%s!%s is written twice", s.sheet.name, Ref{Row: row, Col: p.At.Col})
		}
		next = p.At.Col + p.Cols
		r := row - p.At.Row
		if r > 0 && p.Numbers != nil && p.sharesFormula() {
			s.repeat(digits, s.columns[p.At.Col:next], p.Numbers[r*p.Cols:][:p.Cols])
			continue
		}
		for c := range p.Cols {
			s.cell(digits, p, r, c)
		}
	}
	s.buf = append(s.buf, `</row>`...)
	if len(s.buf) < flushSize {
		return nil
	}
	return s.drain()
}

func (p *placed) sharesFormula() bool { return p.Formula != "" && p.Rows >= shareRows }

// repeat is cell for numbers under shared formulas, which is nearly all of a
// large workbook.
func (s *Stream) repeat(row string, columns []column, values []float64) {
	buf := s.buf
	for c, v := range values {
		buf = append(append(append(buf, columns[c].open...), row...), columns[c].shared...)
		buf = append(s.appendNumber(buf, v), `</v></c>`...)
	}
	s.buf, s.repeated = buf, s.repeated+int64(len(buf)-len(s.buf))
}

func (s *Stream) cell(row string, p *placed, r, c int) {
	col, v := &s.columns[p.At.Col+c], p.value(r, c)
	buf, end := append(append(append(s.buf, col.open...), row...), p.style...), `</v></c>`
	switch {
	case p.Formula != "" && v.kind == number:
		buf = s.appendNumber(s.appendFormula(buf, p, r, c), v.number)
	case p.Formula != "":
		buf = append(s.appendFormula(append(buf, ` t="str"`...), p, r, c), escapeText(v.text)...)
	case v.kind == number:
		buf = s.appendNumber(append(buf, `><v>`...), v.number)
	case v.text != "":
		buf = strconv.AppendInt(append(buf, ` t="s"><v>`...), int64(s.sheet.book.strings.add(v.text)), 10)
	default:
		end = `/>`
	}
	buf = append(buf, end...)
	s.buf = buf
}

// appendFormula writes from the end of a cell's attributes to its value.
func (s *Stream) appendFormula(buf []byte, p *placed, r, c int) []byte {
	col := &s.columns[p.At.Col+c]
	switch {
	case !p.sharesFormula():
		buf = append(buf, `><f>`...)
	case r > 0:
		return append(buf, col.shared[len(p.style):]...)
	default:
		col.share = s.shares
		s.shares++
		col.shared = append(append(col.shared[:0], p.style...), `><f t="shared" si="`...)
		col.shared = append(strconv.AppendInt(col.shared, int64(col.share), 10), `"/><v>`...)
		letters := col.open[len(`<c r="`):]
		buf = strconv.AppendInt(append(append(buf, `><f t="shared" ref="`...), letters...), int64(p.At.Row), 10)
		buf = strconv.AppendInt(append(append(buf, ':'), letters...), int64(p.Last().Row), 10)
		buf = append(strconv.AppendInt(append(buf, `" si="`...), int64(col.share), 10), `">`...)
	}
	return append(p.pattern.Append(buf, r, c), `</f><v>`...)
}

func (s *Stream) appendNumber(buf []byte, v float64) []byte {
	if d := int64(v); float64(d) == v && math.Abs(v) < 1e15 {
		if 0 <= d && d <= 9 {
			return append(buf, '0'+byte(d))
		}
		return strconv.AppendInt(buf, d, 10)
	}
	if math.IsNaN(v) || math.IsInf(v, 0) {
		s.sheet.book.fail(fmt.Errorf("row %d of %s would hold a number too large for a spreadsheet", s.row, s.sheet.name))
	}
	return strconv.AppendFloat(buf, v, 'G', -1, 64)
}

func (s *Stream) drain() error {
	if s.written += int64(len(s.buf)); s.written > s.sheet.book.maxSheetBytes {
		return fmt.Errorf("the sheet %s passes 4 GB of XML at row %d; ask for fewer generations or a smaller board", s.sheet.name, s.row)
	}
	s.zip.byCell = s.written > chunkSize/2 && s.repeated > s.written*2/3
	_, err := s.out.Write(s.buf)
	s.buf = s.buf[:0]
	return cmp.Or(err, s.ctx.Err())
}

// SharedBy gives how many cells of a region this tall have one formula's text
// between them.
func SharedBy(rows int) int64 {
	if rows < shareRows {
		return 1
	}
	return int64(rows)
}
