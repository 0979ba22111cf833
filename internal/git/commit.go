package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/fixpack/fixpack/internal/merge"
)

// ErrEntangled is wrapped by the error of [Repository.Commit] for an edit that
// cannot be committed without some of the user's own work.
var ErrEntangled = errors.New("committing it would take in your own changes")

// An Edit is a change to one file that is there before and after.
type Edit struct{ Path, Before, After string }

// CanCommit returns the reason, if there is one, why a commit would fail or
// would be more than a plain commit.
func (r *Repository) CanCommit(ctx context.Context) error {
	if _, err := r.Resolve(ctx, "HEAD"); err != nil {
		return errors.New("the repository has no commit yet; make the first one yourself")
	}
	dir, err := r.line(ctx, "rev-parse", "--absolute-git-dir")
	if err != nil {
		return err
	}
	for _, sign := range []struct{ file, trouble string }{
		{"MERGE_HEAD", "a merge is in progress; finish or abort it first"},
		{"CHERRY_PICK_HEAD", "a cherry-pick is in progress; finish or abort it first"},
		{"REVERT_HEAD", "a git revert is in progress; finish or abort it first"},
		{"index.lock", "git's index is locked; wait for the other git command to end"},
	} {
		if _, err := os.Lstat(filepath.Join(dir, sign.file)); err == nil {
			return errors.New(sign.trouble)
		}
	}
	if unmerged, err := r.list(ctx, "ls-files", "--unmerged", "-z"); err != nil {
		return err
	} else if len(unmerged) > 0 {
		return errors.New("some files have unresolved conflicts; resolve them first")
	}
	for _, who := range []string{"GIT_AUTHOR_IDENT", "GIT_COMMITTER_IDENT"} {
		if _, err := r.line(ctx, "var", who); err != nil {
			return errors.New("git does not know who you are; set user.name and user.email with `git config`")
		}
	}
	return nil
}

// Commit commits edits and nothing else. Each is carried over to the file as
// HEAD has it and as the index has it, so that what the user has staged stays
// staged and what they have not stays unstaged, even in the same file.
// The repository's hooks and signing apply as to any commit.
func (r *Repository) Commit(ctx context.Context, message string, edits []Edit) error {
	scratch, err := os.MkdirTemp("", "fixpack-index-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	head := &Repository{dir: r.dir, env: []string{"GIT_INDEX_FILE=" + filepath.Join(scratch, "index")}}
	parent, err := r.Resolve(ctx, "HEAD")
	if err != nil {
		return err
	}
	if _, err := head.line(ctx, "read-tree", parent); err != nil {
		return err
	}
	committed, err := head.carryAll(ctx, edits)
	if err != nil {
		return err
	}
	staged, err := r.carryAll(ctx, edits)
	if err != nil {
		return err
	}
	if committed == "" {
		return nil // the edits only undid changes that were never committed
	}
	if err := head.stage(ctx, committed); err != nil {
		return err
	}
	if err := head.commitIndex(ctx, parent, message); err != nil {
		return err
	}
	// With the commit made, an index left behind would show it as undone.
	return r.stage(context.WithoutCancel(ctx), staged)
}

// commitIndex commits the index as it is. A hook that runs "git add" would put
// the user's changes in, so a commit that comes out otherwise is taken back.
func (r *Repository) commitIndex(ctx context.Context, parent, message string) error {
	want, err := r.line(ctx, "write-tree")
	if err != nil {
		return err
	}
	if _, err := r.run(ctx, message, "commit", "--quiet", "--cleanup=whitespace", "--file=-"); err != nil {
		return err
	}
	if got, err := r.line(ctx, "rev-parse", "HEAD^{tree}"); err != nil || got == want {
		return err
	}
	if _, err := r.line(ctx, "update-ref", "-m", "fixpack: a hook changed the commit", "HEAD", parent); err != nil {
		return err
	}
	return fmt.Errorf("%w: a git hook adds to the commit", ErrEntangled)
}

func (r *Repository) stage(ctx context.Context, entries string) error {
	_, err := r.run(ctx, entries, "update-index", "-z", "--index-info")
	return err
}

// carryAll returns the index entries that would make the edits, for [Repository.stage].
func (r *Repository) carryAll(ctx context.Context, edits []Edit) (string, error) {
	var entries strings.Builder
	for _, edit := range edits {
		listed, err := r.list(ctx, "ls-files", "--stage", "-z", "--", literal(edit.Path))
		if err != nil {
			return "", err
		}
		var mode, old string
		if _, err := fmt.Sscan(strings.Join(listed, " "), &mode, &old); err != nil {
			return "", fmt.Errorf("%w: git does not track %s", ErrEntangled, edit.Path)
		}
		blob, err := r.carry(ctx, edit, old)
		if err != nil {
			return "", err
		}
		if blob != old {
			fmt.Fprintf(&entries, "%s %s\t%s\x00", mode, blob, edit.Path)
		}
	}
	return entries.String(), nil
}

// carry makes edit in a blob, and returns the ID of the result.
func (r *Repository) carry(ctx context.Context, edit Edit, blob string) (string, error) {
	target, err := r.run(ctx, "", "cat-file", "blob", blob)
	if err != nil {
		return "", err
	}
	merged, conflict := merge.Carry(edit.Before, edit.After, target)
	if conflict > 0 {
		// Git may store the file otherwise than the working tree has it, as with core.autocrlf.
		before, errBefore := r.asStored(ctx, edit.Path, edit.Before)
		after, errAfter := r.asStored(ctx, edit.Path, edit.After)
		if err := errors.Join(errBefore, errAfter); err != nil {
			return "", err
		}
		merged, conflict = merge.Carry(before, after, target)
	}
	if conflict > 0 {
		return "", fmt.Errorf("%w: it touches uncommitted lines of %s", ErrEntangled, edit.Path)
	}
	id, err := r.run(ctx, merged, "hash-object", "-w", "--no-filters", "--stdin")
	return strings.TrimSpace(id), err
}

func (r *Repository) asStored(ctx context.Context, path, content string) (string, error) {
	id, err := r.run(ctx, content, "hash-object", "-w", "--path="+path, "--stdin")
	if err != nil {
		return "", err
	}
	return r.run(ctx, "", "cat-file", "blob", strings.TrimSpace(id))
}
