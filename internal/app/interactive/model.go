package interactive

import (
	"cmp"
	"context"
	"errors"
	"math"
	"reflect"

	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/request/library"
	"github.com/lifesheet/lifesheet/model"
)

// subject is a loaded model of either kind.
type subject interface {
	frame(ctx context.Context, r FrameRequest, host Host) (Frame, error)
	charts(ctx context.Context, pick string, host Host) Charts
}

var errNotLoaded = errors.New("no model is loaded")

// Model describes the model that some choices give.
type Model struct {
	// Settled, if set, are the choices in the form that the controls show. They replace those that were asked for.
	Settled *Choices `json:"settled,omitempty"`

	Title string `json:"title"`
	About string `json:"about"`
	// Source is its text, and SourceName names the file that an edit of it becomes.
	Source     string     `json:"source"`
	SourceName string     `json:"sourceName"`
	Constants  []Constant `json:"constants"`
	// Last is the last generation or step. The first is 0.
	Last int `json:"last"`
	// Chance says that the seed matters.
	Chance bool `json:"chance"`
	Seed   int  `json:"seed"`
	// Formats are those that Download has besides the workbook, which Command writes.
	Formats []Entry  `json:"formats"`
	Command string   `json:"command"`
	Notes   []string `json:"notes"`
	// One of Board and Plain is set.
	Board *BoardModel `json:"board,omitempty"`
	Plain *PlainModel `json:"plain,omitempty"`
}

// LoadRequest holds the choices of Load.
type LoadRequest struct {
	Choices Choices `json:"choices"`
	// Before are the last choices that gave a model, if its text has been edited since.
	Before *Choices `json:"before,omitempty"`
}

// Load makes the model that Frame, Charts and Draw then use. After a failure
// the one before stays loaded.
func (s *Session) Load(ctx context.Context, r LoadRequest) (Model, error) {
	c := s.settleRule(ctx, r.Choices)
	if r.Before != nil {
		c = s.settleEdit(ctx, c, *r.Before)
	}
	m, err := s.buildOrReuse(ctx, c)
	if err != nil {
		return Model{}, err
	}
	c = settleNames(library.Open(m), c)
	o, _ := s.options(ctx, c) // buildOrReuse has checked them
	d := Model{
		Title: cmp.Or(m.Title(), m.Name()), Source: m.Source(), SourceName: sourceName(m, c),
		Formats: formatsOf(m), Command: command("export", o, message.Output.Is(fileName(m, c, "", "xlsx"))), Notes: s.notes,
	}
	if !reflect.DeepEqual(c, r.Choices) {
		d.Settled = &c
	}
	if _, isPlain := m.Clock(); isPlain {
		err = s.loadPlain(ctx, c, &d)
	} else {
		err = s.loadBoard(ctx, m, c, &d)
	}
	return d, err
}

// buildOrReuse gives a plain model without the constants that are set, and
// keeps it, so that a moving slider does not have its file read again.
func (s *Session) buildOrReuse(ctx context.Context, c Choices) (*model.Model, error) {
	unset := c
	unset.Set = nil
	if s.first.isOf(unset) {
		s.notes = s.first.notes
		return s.first.model, nil
	}
	m, err := s.build(ctx, c)
	if err != nil {
		return nil, err
	}
	if _, isPlain := m.Clock(); !isPlain {
		return m, nil
	}
	if len(c.Set) > 0 {
		s.notes = nil
		if m, err = s.build(ctx, unset); err != nil {
			return nil, err
		}
	}
	s.first = &ownModel{choices: unset, model: m, notes: s.notes}
	return m, nil
}

// FrameRequest names a generation or time, and a cell or variable to explain.
type FrameRequest struct {
	// Time may lie between two steps, or outside the run. The nearest step is taken, and for nil the first.
	Time *float64 `json:"time,omitempty"`
	// Pick may be empty, or name something that the model lacks. The frame then
	// explains what the workbook opens on.
	Pick string `json:"pick"`
	// Loop is the key of one to light up in the diagram.
	Loop string `json:"loop"`
	// Drawing asks for only the part of an infinite board that the start lies on, which does not move as the rest grows.
	Drawing bool `json:"drawing"`
	// Pen, if set, picks a cell of that part by its index, since its name changes with the growth.
	Pen *int `json:"pen,omitempty"`
}

// step gives the nearest of a run's steps.
func (r FrameRequest) step(start, dt float64, last int) int {
	if r.Time == nil {
		return 0
	}
	return int(min(max(math.Round((*r.Time-start)/dt), 0), float64(last)))
}

// Frame is the loaded model at one time.
type Frame struct {
	// Paused says that the run has not reached the time yet. The same request takes it further.
	Paused      bool        `json:"paused"`
	Step        int         `json:"step"`
	Time        float64     `json:"time"`
	Pick        string      `json:"pick"`
	Board       *Board      `json:"board,omitempty"`
	Diagram     string      `json:"diagram"` // in SVG
	Explanation Explanation `json:"explanation"`
	// Key says what the symbols of a plain model's diagram mean.
	Key      string    `json:"key"`
	Feedback *Feedback `json:"feedback,omitempty"`
}

// Explanation is the account of one cell or variable.
type Explanation struct {
	Heading   string `json:"heading"`
	Sentence  string `json:"sentence"`
	Remarks   string `json:"remarks"`
	Equations string `json:"equations"` // in lines, for a font of fixed width
	// Formulas has the most telling one first.
	Formulas []Formula `json:"formulas"`
}

// Formula is a value's place and formula in the workbook.
type Formula struct {
	Name    string `json:"name"`
	Address string `json:"address"`
	Formula string `json:"formula"`
}

// Frame runs to a generation or time.
func (s *Session) Frame(ctx context.Context, r FrameRequest) (Frame, error) {
	if s.shown == nil {
		return Frame{}, errNotLoaded
	}
	return s.shown.frame(ctx, r, s.host)
}

// Charts shows the run so far. Done counts its steps. If it is Paused, another request takes it further.
type Charts struct {
	Charts  []Chart  `json:"charts"`
	Done    int      `json:"done"`
	Paused  bool     `json:"paused"`
	Failure *Failure `json:"failure,omitempty"`
}

// Charts runs the loaded model. A picked variable's chart comes first.
func (s *Session) Charts(ctx context.Context, pick string) (Charts, error) {
	if s.shown == nil {
		return Charts{}, errNotLoaded
	}
	return s.shown.charts(ctx, pick, s.host), nil
}
