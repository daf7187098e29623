package sweep

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"

	"github.com/lifesheet/lifesheet/internal/limit"
)

// crew shares out the runs of a plan among some workers, and reports how many are done.
type crew struct {
	workers, width int
	progress       func(done, total int) // may be nil
	mu             sync.Mutex
	done, total    int
}

func (p *Plan) newCrew(workers, total int, progress func(done, total int)) *crew {
	// Together the workers may hold twice what the largest single run does.
	return &crew{workers: max(1, min(workers, 2*limit.Values/p.values)), width: p.width, progress: progress, total: total}
}

// share has the runs from 0 to n made in parts.
func (c *crew) share(ctx context.Context, n int, run func(from, to int) error) error {
	width := max(1, min(c.width, (n+c.workers-1)/c.workers))
	return c.each(ctx, (n+width-1)/width, func(i int) error {
		from, to := i*width, min(n, (i+1)*width)
		err := run(from, to)
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.done += to - from; c.progress != nil && err == nil {
			c.progress(c.done, c.total)
		}
		return err
	})
}

// each does n jobs. They start in order and all that start are finished, so the
// earliest error is the same on any number of workers.
func (c *crew) each(ctx context.Context, n int, job func(i int) error) error {
	errs := make([]error, n)
	var next atomic.Int64
	var group sync.WaitGroup
	for range min(c.workers, n) {
		group.Go(func() {
			for i := int(next.Add(1)) - 1; i < n && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				if errs[i] = job(i); errs[i] != nil {
					next.Store(int64(n))
					return
				}
			}
		})
	}
	group.Wait()
	return cmp.Or(ctx.Err(), cmp.Or(errs...))
}
