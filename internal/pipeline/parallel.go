package pipeline

import (
	"context"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/fixpack/fixpack/internal/cores"
)

// Progress is told how many of the files are done. Calls come one at a time.
type Progress func(done, total int)

// inParallel calls do for each index below total, on all cores, until one fails.
func inParallel(ctx context.Context, total int, progress Progress, do func(i int) error) error {
	return shareOut(ctx, cores.Count(), total, progress, do)
}

func shareOut(ctx context.Context, workers, total int, progress Progress, do func(i int) error) error {
	var next atomic.Int64
	var mu sync.Mutex
	done := 0
	group, ctx := errgroup.WithContext(ctx)
	for range min(total, workers) {
		group.Go(func() error {
			for i := int(next.Add(1)) - 1; i < total; i = int(next.Add(1)) - 1 {
				if err := ctx.Err(); err != nil {
					return err
				}
				if err := do(i); err != nil {
					return err
				}
				if progress != nil {
					mu.Lock()
					done++
					progress(done, total)
					mu.Unlock()
				}
			}
			return nil
		})
	}
	return group.Wait()
}
