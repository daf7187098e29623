// Package interactive answers a front end that redraws as choices change, such
// as the page. Each job takes and gives plain data that fits in JSON, already
// worded and ready to draw. The package knows nothing of browsers.
package interactive

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/lifesheet/lifesheet/internal/app"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
)

// Host is what the front end lends to one job.
type Host struct {
	Terms message.Terms
	// Files are those that the user has brought for the job.
	Files    []File
	Progress func(label string, done, total int)
	// TimeUp reports that a run should pause and show what it has, so that a newer choice need not wait for its end.
	TimeUp func() bool
	// Deliver takes each file that the job makes for the user.
	Deliver func(name string, data []byte)
}

// Session keeps the loaded model between jobs, which run one at a time. Its
// zero value is ready for use.
type Session struct {
	shown subject
	// first is the loaded plain model before any constant was set.
	first *ownModel
	// bare is the same without a choice of DT or of the seed, and with only the kept runs as its scenarios.
	bare *ownModel

	// The rest lasts for one job.
	host  Host
	app   app.App
	store *store
	notes []string
}

// Reply is the outcome of a job. It has a value or a failure.
type Reply struct {
	Value   any      `json:"value"`
	Failure *Failure `json:"failure,omitempty"`
}

// Failure is why a job was refused.
type Failure struct {
	Message string `json:"message"`
	// Line is that of a mistake in the model's text.
	Line int `json:"line,omitempty"`
}

// None is the request or the value of a job that has none.
type None struct{}

type job func(s *Session, ctx context.Context, request []byte) (any, error)

func jobOf[In, Out any](method func(*Session, context.Context, In) (Out, error)) job {
	return func(s *Session, ctx context.Context, request []byte) (any, error) {
		var in In
		if err := json.Unmarshal(request, &in); err != nil {
			return nil, fmt.Errorf("cannot read the choices: %w", err)
		}
		return method(s, ctx, in)
	}
}

var jobs = map[string]job{
	"Catalog":     jobOf((*Session).Catalog),
	"Open":        jobOf((*Session).Open),
	"Address":     jobOf((*Session).Address),
	"ReadAddress": jobOf((*Session).ReadAddress),
	"Load":        jobOf((*Session).Load),
	"Frame":       jobOf((*Session).Frame),
	"Charts":      jobOf((*Session).Charts),
	"FindLoops":   jobOf((*Session).FindLoops),
	"Check":       jobOf((*Session).Check),
	"Fit":         jobOf((*Session).Fit),
	"Keep":        jobOf((*Session).Keep),
	"Draw":        jobOf((*Session).Draw),
	"Download":    jobOf((*Session).Download),
	"Compare":     jobOf((*Session).Compare),
	"Sort":        jobOf((*Session).Sort),
	"Roster":      jobOf((*Session).Roster),
	"Assign":      jobOf((*Session).Assign),
	"Grade":       jobOf((*Session).Grade),
}

// Do runs the job that a method of the Session stands for, on a request in JSON.
func (s *Session) Do(ctx context.Context, name string, request []byte, host Host) Reply {
	run, known := jobs[name]
	if !known {
		return Reply{Failure: &Failure{Message: fmt.Sprintf("there is no job %q", name)}}
	}
	s.host, s.store, s.notes = host, newStore(host.Files), nil
	s.app = app.App{
		Files: s.store, Out: io.Discard, Terms: host.Terms,
		Note: func(text string) { s.notes = append(s.notes, text) },
		Progress: func(label string) (func(done, total int), func()) {
			return func(done, total int) { host.Progress(label, done, total) }, func() {}
		},
	}
	value, err := run(s, ctx, request)
	s.store, s.app.Files = nil, nil
	if err != nil {
		return Reply{Failure: host.failure(err)}
	}
	return Reply{Value: value}
}

func (h Host) failure(err error) *Failure {
	if err == nil {
		return nil
	}
	f := &Failure{Message: h.Terms.Error(err).Error(), Line: lineOf(err)}
	if errors.Is(err, draft.ErrMissing) {
		f.Message += ": drop it on this page too"
	}
	return f
}

func lineOf(err error) int {
	if mistake, ok := errors.AsType[*draft.Error](err); ok {
		return mistake.Line
	}
	return 0
}
