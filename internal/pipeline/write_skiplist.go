package pipeline

import (
	"context"
	"errors"
	"fmt"

	"github.com/fixpack/fixpack/internal/state"
)

var errNotSkipped = errors.New("is not on the skiplist")

// Skiplist returns the packs that are not to be proposed, as the disk has them now.
func (p *Project) Skiplist() (state.Skiplist, error) {
	if p.root == nil {
		return state.Skiplist{}, nil
	}
	return p.store.Skiplist()
}

// Skip puts a pack on the skiplist. Like every change to the skiplist, it counts
// from the next [Project.Refresh].
func (p *Project) Skip(ctx context.Context, packID, recipe, packContext string) error {
	return p.locked(ctx, func(w *state.Writer) error {
		return w.Skip(state.Skiplist{packID: {Recipe: recipe, Context: packContext, Reason: state.Skipped}})
	})
}

// Unskip takes packs off the skiplist: all of them or, if one is not on it, none.
func (p *Project) Unskip(ctx context.Context, ids ...string) error {
	list, err := p.Skiplist()
	if err != nil || len(ids) == 0 {
		return err
	}
	for _, id := range ids {
		if _, ok := list[id]; !ok {
			return fmt.Errorf("%q %w; `fixpack skiplist list` shows what is", id, errNotSkipped)
		}
	}
	return p.locked(ctx, func(w *state.Writer) error { return w.Unskip(ids...) })
}
