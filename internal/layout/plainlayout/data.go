package plainlayout

import (
	"encoding/json"
	"fmt"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
)

// The defined names of a workbook with data.
const (
	FitError    = "FIT_ERROR"
	OutsideName = "MODEL_DATA" // the rows of OutsideRows
)

// ObservedName is that of the times and values of one of the model's Observed, counted from 0.
func ObservedName(index int) string { return fmt.Sprint("OBSERVED_", index+1) }

// HasData reports whether the model has observations, or numbers from other files.
func (l *Layout) HasData() bool {
	o := l.model.Draft.Outside
	return len(o.Answers)+len(o.Inputs)+len(l.model.Observed) > 0
}

func (l *Layout) takeDataNames() {
	if l.HasData() {
		l.taken[FitError], l.taken[OutsideName] = true, true
	}
	for i := range l.model.Observed {
		l.taken[ObservedName(i)] = true
	}
}

// OutsideRows gives what the model has read from other files, as JSON. The observations
// have only their names there, since the Data sheet has their points.
func (l *Layout) OutsideRows() []string {
	o := l.model.Draft.Outside
	o.Observed = nil
	for _, s := range l.model.Observed {
		o.Observed = append(o.Observed, draft.Series{Name: s.Name, Place: s.Place})
	}
	text, _ := json.Marshal(o) // every number in it is finite
	return FileRows(string(text))
}

// outside reads those rows back, with the observations that the Data sheet now has.
func (s *saved) outside() (o draft.Outside) {
	if err := json.Unmarshal([]byte(s.text(OutsideName)), &o); err != nil {
		s.fail("%s has been changed, so the workbook's model cannot be recovered", OutsideName)
	}
	for i := range o.Observed {
		if sheet, r := s.book.Named(ObservedName(i)); sheet == nil || r.Cols != 2 {
			continue
		}
		series := &o.Observed[i]
		_, cells := s.cells(ObservedName(i))
		for ; len(cells) > 0; cells = cells[2:] {
			if time, value := cells[0].Value(), cells[1].Value(); expr.Finite(time) && expr.Finite(value) {
				series.X, series.Y = append(series.X, time), append(series.Y, value)
			}
		}
	}
	return o
}
