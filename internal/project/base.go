package project

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/fixpack/fixpack/internal/git"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/internal/workspace"
)

// A Base is the commit that the working tree is compared with, to find the edits or the new findings since a revision.
type Base struct {
	// Revision is the revision as it was given.
	Revision string
	// Name is what to call the commit in a message: Revision, if that names the same one.
	Name string
	// Notice, if not empty, says why the comparison may blame too much.
	Notice string

	root *workspace.Root
	repo *git.Repository
	// commit is what is compared with: the merge base or, before the first commit and during a merge, a tree.
	commit string
	tip    string            // the commit that the revision itself names
	blobs  map[string]string // the IDs of the commit's files, by path
}

// BaseOf returns the merge base of HEAD and a git revision. What has been committed to the revision since
// then is no edit of the working tree's. Before the first commit, HEAD stands for a commit with no files.
func (p *Project) BaseOf(ctx context.Context, rev string) (*Base, error) {
	repo, err := p.Repository(ctx)
	if err != nil {
		return nil, err
	}
	base := &Base{Revision: rev, Name: rev, root: p.root, repo: repo}
	if err := base.resolve(ctx); err != nil {
		return nil, err
	}
	blobs, err := repo.Files(ctx, base.commit)
	base.blobs = make(map[string]string, len(blobs))
	for rel, id := range blobs {
		base.blobs[p.root.FromGit(rel)] = id
	}
	return base, err
}

func (b *Base) resolve(ctx context.Context) (err error) {
	b.tip, err = b.repo.Resolve(ctx, b.Revision)
	if err != nil && b.Revision == "HEAD" {
		b.tip, err = b.repo.EmptyTree(ctx)
		b.commit = b.tip
		return err
	}
	if err != nil {
		return err
	}
	b.commit, err = b.repo.MergeBase(ctx, b.tip)
	switch {
	case err != nil:
		return err
	case b.commit == "":
		b.commit = b.tip
		b.Notice = b.Revision + " shares no commit with HEAD here, so its own changes count as edits too; in a shallow clone, run `git fetch --unshallow`"
	case b.commit != b.tip:
		b.Name = b.commit[:12]
	case b.Revision == "HEAD":
		// What a merge brings in is not the work of the one who commits it.
		b.commit = cmp.Or(b.repo.MergedTree(ctx), b.commit)
	}
	return nil
}

// ID returns the commit's ID.
func (b *Base) ID() string { return b.commit }

// filesAt is like [git.Repository.Files], but does not list the base's own commit again.
func (b *Base) filesAt(ctx context.Context, commit string) (map[string]string, error) {
	if commit == b.commit {
		return b.blobs, nil
	}
	return b.repo.Files(ctx, commit)
}

// Has reports whether the commit has a file at rel.
func (b *Base) Has(rel string) bool { return b.blobs[rel] != "" }

// Changed returns the paths at which the working tree differs from the commit now: those of files that are
// edited, deleted, or new and not ignored, and both paths of one that is renamed.
func (b *Base) Changed(ctx context.Context) (paths []string, err error) {
	differences, err := b.repo.Since(ctx, b.commit)
	for _, d := range differences {
		if d.MovedFrom != "" {
			paths = append(paths, d.MovedFrom)
		}
		if !strings.HasPrefix(d.Path, workspace.StateDir+"/") {
			paths = append(paths, b.root.FromGit(d.Path))
		}
	}
	return paths, err
}

// Read returns, by path, the commit's texts of those of some files that it has.
func (b *Base) Read(ctx context.Context, paths []string) (map[string]string, error) {
	var known, ids []string
	for _, rel := range paths {
		if b.Has(rel) {
			known = append(known, rel)
			ids = append(ids, b.blobs[rel])
		}
	}
	contents, err := b.repo.ReadBlobs(ctx, ids)
	if err != nil {
		return nil, err
	}
	texts := make(map[string]string, len(known))
	for i, rel := range known {
		texts[rel] = contents[i]
		// This starts git for each file, so it is kept for those that a checkout has plainly converted.
		if now, _ := b.root.Read(rel); looksConverted(contents[i], now) {
			texts[rel], err = b.repo.ReadAsCheckedOut(ctx, b.commit, rel)
		}
		if err != nil {
			return nil, err
		}
	}
	return texts, nil
}

// looksConverted reports whether a file has CRLF that git does not store, or is a text that git stores encrypted.
func looksConverted(stored, checkedOut string) bool {
	gainedCRLF := strings.Contains(checkedOut, "\r\n") && !strings.Contains(stored, "\r\n")
	return gainedCRLF || text.IsBinary(stored) && checkedOut != "" && !text.IsBinary(checkedOut)
}

// NewSince returns the base against which findings are new since a revision. A revision that is unknown or
// has no merge base is an error, since to guess would call everything old, or everything new.
func (s *Settings) NewSince(ctx context.Context, rev string) (*Base, error) {
	return s.bases.get(ctx, s.project, rev)
}

func (p *Project) newSince(ctx context.Context, rev string) (*Base, error) {
	const fetchAll = "in a shallow clone, run `git fetch --unshallow`, or check out with `fetch-depth: 0`"
	base, err := p.BaseOf(ctx, rev)
	switch {
	case errors.Is(err, git.ErrUnknownRevision):
		err = fmt.Errorf("it %w; correct the name, or fetch it; %s", git.ErrUnknownRevision, fetchAll)
	case errors.Is(err, git.ErrUnavailable):
		err = fmt.Errorf("%w; work in a git clone, or do without new_since", err)
	case err == nil && base.Notice != "":
		err = errors.New("it shares no commit with HEAD here; " + fetchAll)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot tell what is new since %q: %w", rev, err)
	}
	return base, nil
}

// A baseSet finds the base of each revision once.
type baseSet struct {
	mu    sync.Mutex
	found map[string]*foundBase
}

type foundBase struct {
	base *Base
	err  error
	// stamps are those of the files that show when HEAD or the revision has moved. Only an editor needs them.
	stamps map[string]workspace.Stamp
}

func newBaseSet() *baseSet { return &baseSet{found: map[string]*foundBase{}} }

func (s *baseSet) get(ctx context.Context, p *Project, rev string) (*Base, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.found[rev] == nil {
		// The answer serves later requests too, so it must not be that this one was cancelled.
		s.found[rev] = p.findBase(context.WithoutCancel(ctx), rev)
	}
	return s.found[rev].base, s.found[rev].err
}

func (p *Project) findBase(ctx context.Context, rev string) *foundBase {
	found := &foundBase{}
	if p.config.Lenient && p.root != nil {
		files := []string{p.root.Abs(".git")}
		if repo, err := p.Repository(ctx); err == nil {
			files, _ = repo.RefFiles(ctx, rev) // whatever stops it is the error below
		}
		found.stamps = workspace.StampsOf(files)
	}
	found.base, found.err = p.newSince(ctx, rev)
	return found
}

// hasMoved reports whether some base is another commit now, as after a commit, a fetch or a checkout.
func (s *baseSet) hasMoved(p *Project) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	for rev, known := range s.found {
		if !workspace.AnyChanged(known.stamps) {
			continue
		}
		now := p.findBase(context.Background(), rev)
		if (now.err == nil) != (known.err == nil) || now.err == nil && now.base.commit != known.base.commit {
			return true
		}
		known.stamps = now.stamps
	}
	return false
}
