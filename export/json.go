package export

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/plain/table"
	"github.com/lifesheet/lifesheet/internal/request/library"
	"github.com/lifesheet/lifesheet/internal/system"
	"github.com/lifesheet/lifesheet/model"
)

type jsonHeader struct {
	Format    int                  `json:"format"`
	Model     string               `json:"model"`
	Rows      int                  `json:"rows"`
	Columns   int                  `json:"columns"`
	Edges     grid.Edges           `json:"edges"`
	Seed      int                  `json:"seed"`
	Constants map[string]float64   `json:"constants"`
	Tables    map[string][]float64 `json:"tables,omitempty"`
}

// JSON writes one object with the fields format, model, rows, columns, edges,
// seed, constants, tables (if the model has any) and generations. Each
// generation has its time, its measures, and under variables each variable's
// board as a list of rows.
//
// For a plain model, format is 2 and the fields are model, time, constants,
// columns and rows.
func JSON(ctx context.Context, w io.Writer, m *model.Model, o Options) error {
	if p := library.Open(m).Plain; p != nil {
		return o.table(p, func(t table.Table) error { return t.JSON(ctx, w) })
	}
	s, chosen, err := o.field(m)
	if err != nil {
		return err
	}
	vars := []*system.Var{chosen}
	if o.Variable == "" {
		vars = slices.DeleteFunc(s.Model.Fields(), func(v *system.Var) bool { return v.Implied })
	}
	header := jsonHeader{1, s.Model.Name, s.Size.Rows, s.Size.Cols, s.Edges, s.Seed, map[string]float64{}, map[string][]float64{}}
	for _, v := range s.Model.Of(system.Constant, system.Table) {
		if v.Kind == system.Table {
			header.Tables[v.Name] = v.Values
		} else if !v.Implied {
			header.Constants[v.Name] = v.Values[0]
		}
	}
	buf, err := json.Marshal(header)
	if err != nil {
		return err
	}
	// The generations are written as they come, inside the header's object.
	buf = append(buf[:len(buf)-1], `,"generations":[`...)
	out := bufio.NewWriter(w)
	err = o.each(ctx, s, func(r *sim.Run) error {
		if buf, err = appendGeneration(buf, r, vars); err != nil {
			return err
		}
		_, err = out.Write(buf)
		buf = append(buf[:0], ',')
		return err
	})
	if err != nil {
		return err
	}
	fmt.Fprint(out, "\n]}\n")
	return out.Flush()
}

// Names hold only letters, digits, _ and #, so they need no escapes.
func appendGeneration(buf []byte, r *sim.Run, vars []*system.Var) ([]byte, error) {
	fields, err := r.Fields(vars)
	if err != nil {
		return nil, err
	}
	measures, err := r.Measures()
	if err != nil {
		return nil, err
	}
	buf = fmt.Appendf(buf, "\n"+`{"time":%d,"measures":{`, r.Time())
	for i, name := range r.Setup.Model.Names(system.Measure) {
		if i > 0 {
			buf = append(buf, ',')
		}
		buf = fmt.Appendf(buf, `"%s":%s`, name, expr.Format(measures[i]))
	}
	buf = append(buf, `},"variables":{`...)
	for i, v := range vars {
		if i > 0 {
			buf = append(buf, ',')
		}
		buf = fmt.Appendf(buf, `"%s":[`, v.Name)
		for row := range slices.Chunk(fields[v.Slot], r.Setup.Size.Cols) {
			buf = append(appendNumbers(append(buf, '['), row), "],"...)
		}
		buf[len(buf)-1] = ']'
	}
	return append(buf, "}}"...), nil
}
