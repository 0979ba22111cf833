package scan

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/fixpack/fixpack/internal/workspace"
	"github.com/fixpack/fixpack/patch"
)

// A Past is an earlier state of a project, against which findings are new or old. A [project.Base] is one.
type Past interface {
	// ID names the state for the cache. It is "" for one that is not worth caching.
	ID() string
	// Has reports whether there was a file at rel.
	Has(rel string) bool
	// Changed returns the paths at which the disk is different now.
	Changed(ctx context.Context) ([]string, error)
	// Read returns, by path, the texts of those of some files that were there.
	Read(ctx context.Context, paths []string) (map[string]string, error)
}

// Before returns the state of a project before some changes, which have been made.
func Before(changes []patch.Change, source workspace.Source) Past {
	b := &beforeChanges{texts: map[string]string{}, isChanged: map[string]bool{}, source: source}
	for _, c := range changes {
		oldPath := cmp.Or(c.MovedFrom, c.Path)
		b.isChanged[c.Path] = true
		b.isChanged[oldPath] = true
		if !c.Created {
			b.texts[oldPath] = c.Before
		}
	}
	return b
}

type beforeChanges struct {
	texts     map[string]string
	isChanged map[string]bool
	source    workspace.Source // has the files that were not changed
}

func (b *beforeChanges) ID() string { return "" }

func (b *beforeChanges) Has(rel string) bool {
	_, hasText := b.texts[rel]
	return hasText || !b.isChanged[rel]
}

func (b *beforeChanges) Changed(context.Context) ([]string, error) {
	return slices.Collect(maps.Keys(b.isChanged)), nil
}

func (b *beforeChanges) Read(_ context.Context, paths []string) (map[string]string, error) {
	texts := map[string]string{}
	for _, rel := range paths {
		if src, hasText := b.texts[rel]; hasText {
			texts[rel] = src
		} else if src, err := b.source.Read(rel); err == nil && !b.isChanged[rel] {
			texts[rel] = src
		}
	}
	return texts, nil
}
