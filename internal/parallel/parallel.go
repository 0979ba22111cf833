// Package parallel spreads work on many files over the machine's cores.
package parallel

import (
	"context"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/fixpack/fixpack/internal/cores"
)

// Progress is told how many of the files are done. Calls come one at a time.
type Progress func(done, total int)

// ForEach calls do for each index below total, on all cores, until one call fails or
// ctx is cancelled. progress may be nil.
func ForEach(ctx context.Context, total int, progress Progress, do func(i int) error) error {
	return ForEachOn(ctx, cores.Count(), total, progress, do)
}

// ForEachOn is like [ForEach], with no more than that many workers.
func ForEachOn(ctx context.Context, workers, total int, progress Progress, do func(i int) error) error {
	var started atomic.Int64
	finished := counter{total: total, progress: progress}
	group, ctx := errgroup.WithContext(ctx)
	for range min(total, workers) {
		running.Add(1)
		group.Go(func() error {
			defer running.Add(-1)
			for {
				i := int(started.Add(1)) - 1
				if i >= total {
					return nil
				}
				if err := ctx.Err(); err != nil {
					return err
				}
				if err := do(i); err != nil {
					return err
				}
				finished.add()
			}
		})
	}
	return group.Wait()
}

var running atomic.Int32

// Workers returns how many goroutines are at work for [ForEach] and [ForEachOn]. More would only take turns with those.
func Workers() int { return int(running.Load()) }

// A counter counts the finished calls, and reports each to progress.
type counter struct {
	mu          sync.Mutex
	done, total int
	progress    Progress
}

func (c *counter) add() {
	if c.progress == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.done++
	c.progress(c.done, c.total)
}
