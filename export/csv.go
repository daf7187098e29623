package export

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/plain/table"
	"github.com/lifesheet/lifesheet/internal/request/library"
	"github.com/lifesheet/lifesheet/internal/system"
	"github.com/lifesheet/lifesheet/model"
)

// CSV writes the header time,A1,A2,... and then one variable's values, a row
// to a generation.
//
// For a plain model the header is time and every variable, and there is a row
// for each saved time. If it has scenarios, a column named scenario comes first.
func CSV(ctx context.Context, w io.Writer, m *model.Model, o Options) error {
	if p := library.Open(m).Plain; p != nil {
		return o.table(p, func(t table.Table) error { return t.CSV(ctx, w) })
	}
	s, v, err := o.field(m)
	if err != nil {
		return err
	}
	names := make([]string, s.Size.Cells())
	for i := range names {
		names[i] = s.Size.Cell(i).String()
	}
	return o.boardTable(ctx, w, s, names, func(r *sim.Run) ([]float64, error) { return r.Field(v.Slot) })
}

// Measures writes CSV of the time and the model's measures, a row to a generation.
func Measures(ctx context.Context, w io.Writer, m *model.Model, o Options) error {
	s, err := boardOf(m, "a table of measures")
	if err != nil {
		return err
	}
	names := s.Model.Names(system.Measure)
	if len(names) == 0 {
		return fmt.Errorf("the model %s has no measures; add some under [measures]", s.Model.Name)
	}
	return o.boardTable(ctx, w, s, names, (*sim.Run).Measures)
}

// boardTable needs no quoting: a name starts with a letter and has no comma.
func (o Options) boardTable(ctx context.Context, w io.Writer, s *sim.Setup, names []string, row func(*sim.Run) ([]float64, error)) error {
	out := bufio.NewWriter(w)
	line := []byte("time," + strings.Join(names, ",") + "\n")
	err := o.each(ctx, s, func(r *sim.Run) error {
		values, err := row(r)
		if err != nil {
			return err
		}
		line = appendNumbers(append(strconv.AppendInt(line, int64(r.Time()), 10), ','), values)
		_, err = out.Write(append(line, '\n'))
		line = line[:0]
		return err
	})
	return cmp.Or(err, out.Flush())
}

func appendNumbers(buf []byte, values []float64) []byte {
	for i, v := range values {
		if i > 0 {
			buf = append(buf, ',')
		}
		buf = expr.AppendFormat(buf, v)
	}
	return buf
}
