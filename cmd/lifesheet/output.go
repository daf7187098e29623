package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/lifesheet/lifesheet/internal/app"
	"github.com/lifesheet/lifesheet/internal/files"
	"github.com/lifesheet/lifesheet/internal/message"
)

var flagTerms message.Terms = message.Option.String

// newApp connects the jobs to the disk and the command's three streams.
func newApp(cmd *cobra.Command) app.App {
	return app.App{
		Files: files.Disk{}, In: cmd.InOrStdin(), Out: cmd.OutOrStdout(), OutIsTerminal: isTerminal(cmd.OutOrStdout()), Terms: flagTerms,
		Encoding: cmd.Flag("encoding").Value.String(),
		Note:     func(text string) { fmt.Fprintln(cmd.ErrOrStderr(), "lifesheet:", text) },
		Progress: func(label string) (func(done, total int), func()) {
			p := &progress{label: label, begun: time.Now()}
			if isTerminal(cmd.ErrOrStderr()) {
				p.out = cmd.ErrOrStderr()
			}
			return p.update, p.clear
		},
	}
}

func addOutputFlags(cmd *cobra.Command, out *app.Output, usage string) {
	cmd.Flags().StringVarP(&out.Path, "output", "o", "", usage)
	cmd.Flags().BoolVar(&out.Force, "force", false, "replace the file if it exists")
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// progress shows a bar on a terminal once the work has taken a noticeable
// time. Its methods are safe for concurrent use.
type progress struct {
	mu    sync.Mutex
	out   io.Writer // nil when there is no terminal to draw on
	label string
	begun time.Time
	bar   *progressbar.ProgressBar
}

func (p *progress) update(done, total int) {
	if p.out == nil || time.Since(p.begun) < 400*time.Millisecond {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.bar == nil {
		p.bar = progressbar.NewOptions(total, progressbar.OptionSetWriter(p.out), progressbar.OptionSetDescription(p.label),
			progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionShowCount(), progressbar.OptionClearOnFinish())
	}
	_ = p.bar.Set(done) // the work goes on even if the bar cannot be drawn
}

// clear removes the bar, so that the next message starts on a clean line.
func (p *progress) clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}

// interruptible lets Ctrl-C end a command that is waiting for its input.
type interruptible struct {
	ctx  context.Context
	in   io.Reader
	pipe *io.PipeReader
}

func (r *interruptible) Read(p []byte) (int, error) {
	if r.pipe == nil {
		pipe, feed := io.Pipe()
		r.pipe = pipe
		context.AfterFunc(r.ctx, func() { feed.CloseWithError(r.ctx.Err()) })
		go func() {
			_, err := io.Copy(feed, r.in)
			feed.CloseWithError(err)
		}()
	}
	return r.pipe.Read(p)
}
