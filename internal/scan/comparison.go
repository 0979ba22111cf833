package scan

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/fixpack/fixpack/internal/linter"
	"github.com/fixpack/fixpack/internal/parallel"
	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/internal/scan/baseline"
	"github.com/fixpack/fixpack/internal/scan/cache"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/internal/workspace"
)

// A comparison finds the histories of files in one past. It serves one scan.
type comparison struct {
	past     Past
	settings *project.Settings
	source   workspace.Source
	cache    *cache.Cache // of earlier texts; nil with no cache

	listing sync.Once
	// changed holds the paths that differ on disk or have a buffer, and changedFolders their folders.
	changed, changedFolders map[string]bool
	listingErr              error
}

func newComparison(past Past, settings *project.Settings, source workspace.Source) *comparison {
	return &comparison{past: past, settings: settings, source: source}
}

// listChanges fills in the changed paths, unless that has been done.
func (c *comparison) listChanges(ctx context.Context) error {
	c.listing.Do(func() {
		var paths []string
		paths, c.listingErr = c.past.Changed(ctx)
		for rel := range c.source.Buffers() {
			paths = append(paths, rel)
		}
		c.changed = map[string]bool{}
		c.changedFolders = map[string]bool{}
		for _, rel := range paths {
			c.changed[rel] = true
			c.changedFolders[path.Dir(rel)] = true
		}
	})
	return c.listingErr
}

// affects reports whether the file at rel can have a new finding. It can if it has changed,
// or if another in its folder has and one of linters checks whole packages.
func (c *comparison) affects(ctx context.Context, rel string, linters ...*policy.Linter) (bool, error) {
	if err := c.listChanges(ctx); err != nil {
		return false, err
	}
	return c.changed[rel] || !c.past.Has(rel) || c.changedFolders[path.Dir(rel)] && slices.ContainsFunc(linters, linter.ChecksPackages), nil
}

// historiesOf returns the history of each file, with fixpack's own findings in the earlier texts.
func (c *comparison) historiesOf(ctx context.Context, files []*File) ([]*history, error) {
	paths := make([]string, len(files))
	for i, f := range files {
		paths[i] = f.Path
	}
	oldTexts, err := c.past.Read(ctx, paths)
	if err != nil {
		return nil, err
	}
	var losses baseline.Losses
	if slices.ContainsFunc(files, func(f *File) bool { return f.Text != asLoaded(oldTexts[f.Path], f) }) {
		if err := c.findLosses(ctx, oldTexts, &losses); err != nil {
			return nil, err
		}
	}

	var donors sync.Map // of functions that return each donor, by path
	histories := make([]*history, len(files))
	err = parallel.ForEach(ctx, len(files), nil, func(i int) error {
		f := files[i]
		oldPath := f.Path
		if !c.past.Has(oldPath) {
			oldPath = losses.RenamedFrom(f.Path, f.Text)
		}
		h := &history{past: c.past, before: c.newEarlier(f, oldPath, asLoaded(oldTexts[oldPath], f)), renames: losses.Renames()}
		for _, rel := range losses.Sources(h.before.file.Text, f.Text) {
			if rel == oldPath {
				continue
			}
			load, _ := donors.LoadOrStore(rel, sync.OnceValues(func() (donor, bool) { return c.newDonor(rel, oldTexts[rel]) }))
			if d, ok := load.(func() (donor, bool))(); ok {
				h.donors = append(h.donors, d)
			}
		}
		histories[i] = h
		return nil
	})
	return histories, err
}

// asLoaded returns an old text in the form that the present one has. An editor takes off the byte order mark.
func asLoaded(src string, present *File) string {
	if present.isBuffer && !strings.HasPrefix(present.Text, text.BOM) {
		return strings.TrimPrefix(src, text.BOM)
	}
	return src
}

// findLosses adds to losses what each changed source file has lost, and its old text to oldTexts.
func (c *comparison) findLosses(ctx context.Context, oldTexts map[string]string, losses *baseline.Losses) error {
	if err := c.listChanges(ctx); err != nil {
		return err
	}
	unread := slices.DeleteFunc(slices.Sorted(maps.Keys(c.changed)), func(rel string) bool {
		_, isRead := oldTexts[rel]
		return isRead || !mayBeSource(c.settings, rel)
	})
	more, err := c.past.Read(ctx, unread)
	if err != nil {
		return err
	}
	maps.Copy(oldTexts, more)
	for rel, before := range oldTexts {
		now, err := c.source.Read(rel)
		if isDeleted := errors.Is(err, fs.ErrNotExist); (err == nil || isDeleted) && !text.IsBinary(before) {
			losses.Add(rel, before, now, isDeleted)
		}
	}
	return nil
}

// newDonor returns a file that has lost code to another. It reports false if the file is not checked.
func (c *comparison) newDonor(rel, before string) (donor, bool) {
	f, err := newFile(c.settings, rel, syntax.Detect(rel, before))
	if err != nil {
		return donor{}, false
	}
	f.Text, _ = c.source.Read(rel) // it may be gone
	return donor{before: c.newEarlier(f, rel, before), now: baseline.NewText(f.Text, f.scopeList)}, true
}

// hideOld replaces each of the files with one that has only its new findings. It returns
// an error for each linter that could not check the earlier texts, and one that ends the scan.
func (c *comparison) hideOld(ctx context.Context, files []*File, reportOnly bool) (failures []error, err error) {
	histories, err := c.historiesOf(ctx, files)
	if err != nil {
		return nil, err
	}
	var linters []*policy.Linter
	wanted := map[*policy.Linter][]*earlier{}
	for i, f := range files {
		for _, l := range f.Linters {
			// A fix can bring about a finding of a linter that has none yet.
			if len(f.results[l.Name]) == 0 && reportOnly {
				continue
			}
			if wanted[l] == nil {
				linters = append(linters, l)
			}
			wanted[l] = append(wanted[l], histories[i].all()...)
		}
	}
	for _, l := range linters {
		if err := c.lint(ctx, l, wanted[l]); err != nil {
			failures = append(failures, err)
		}
	}
	return failures, hideOldOnce(ctx, files, histories)
}

// hideOldOnce gives each old finding to one of the files at most. A file that has stayed where
// it was comes first, then one that was renamed, and last one that has taken in code from others.
func hideOldOnce(ctx context.Context, files []*File, histories []*history) error {
	var stayed, renamed, filled []int
	for i, h := range histories {
		switch {
		case len(h.donors) > 0:
			filled = append(filled, i)
		case h.before.oldPath != "" && h.before.oldPath != files[i].Path:
			renamed = append(renamed, i)
		default:
			stayed = append(stayed, i)
		}
	}
	var claims *baseline.Claims
	if len(renamed)+len(filled) > 0 {
		claims = new(baseline.Claims)
	}
	hide := func(i int) {
		next := files[i].clone()
		next.history = histories[i]
		next.history.claims = claims
		files[i] = next.withoutOld()
	}
	err := parallel.ForEach(ctx, len(stayed), nil, func(n int) error {
		hide(stayed[n])
		return nil
	})
	// These may want the same findings, so they take turns, and the result is the same in each run.
	for _, i := range slices.Concat(renamed, filled) {
		if err = cmp.Or(err, ctx.Err()); err == nil {
			hide(i)
		}
	}
	return err
}
