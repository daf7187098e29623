package compare

import (
	"context"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/workbook/boardbook"
)

// WriteReport writes the model's workbook with one run on its Compare sheet.
// Of a lifesheet workbook that has a table pasted in, that run is the table.
func (rs Results) WriteReport(ctx context.Context, w io.Writer, o boardbook.Options) error {
	if rs.oneWorkbook() {
		rs = rs[1:]
	}
	if len(rs) > 1 {
		return message.Errorf("%s holds one run, and there are %d; compare them one at a time", message.Report, len(rs))
	}
	r := rs[0]
	if r.Err != nil {
		return r.Err
	} else if r.Plain != nil {
		return r.writePlainReport(ctx, w, o)
	}
	setup, from := *r.evidence.Setup, r.evidence.From
	switch {
	case len(r.boards) == 0:
		return message.Errorf("%s shows the stock %s, which %s does not have", message.Report, setup.Model.Fields()[0].Name, r.File)
	case from > 0 && !setup.Model.Autonomous():
		return message.Errorf("%s needs a run that starts at time 0, since this model depends on chance or on the time", message.Report)
	}
	setup.Generations = int(math.Ceil(r.Times.Last)) - from
	if r.evidence.OwnStart || r.Workbook != nil {
		setup.Flags = slices.Concat(setup.Flags, startFlags(&setup))
	}
	o.Pasted = &boardbook.Pasted{Source: filepath.Base(r.File), Notes: r.reportNotes(), Boards: map[int][]float64{}}
	for time, board := range r.boards {
		o.Pasted.Boards[time-from] = slices.Clone(board)
		for i, x := range board {
			if math.IsInf(x, 0) {
				o.Pasted.Boards[time-from][i] = math.NaN()
			}
		}
	}
	return boardbook.Write(ctx, w, &setup, o)
}

// startFlags spells a start that came from a file, for the command on the
// About sheet. A long one is left to the report itself, which is a pattern.
func startFlags(s *sim.Setup) []string {
	cells := s.StartCells()
	switch {
	case cells == nil:
		return nil
	case len(cells) > 100:
		return []string{message.Pattern.String(), "THIS-WORKBOOK.xlsx"}
	}
	return []string{message.Cells.String(), strings.Join(cells, ",")}
}

func (r *Result) reportNotes() []string {
	notes := append([]string{strings.Replace(r.verdict(), r.File, "The file", 1)}, r.constantLines()...)
	if e := r.evidence; e != nil && e.From > 0 {
		notes = append(notes, fmt.Sprintf("The file's time %d is generation 0 here.", e.From))
	}
	if r.Workbook != nil && r.Workbook.verdict != "" {
		notes = append(notes, r.Workbook.verdict)
	}
	for _, f := range r.Findings {
		notes = append(notes, fmt.Sprintf("Cause: %s. %s", f.Name, describeFinding(f)))
	}
	if doubt := r.doubt(); doubt != "" {
		var alternatives []string
		for _, a := range r.Alternatives {
			alternatives = append(alternatives, joinCauses(a.Causes))
		}
		notes = append(notes, strings.TrimSpace(doubt+" "+strings.Join(slices.Compact(alternatives), "; ")))
	}
	return append(notes, r.Clues...)
}
