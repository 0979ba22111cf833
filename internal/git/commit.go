package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
)

// Errors of [Repository.Commit] after which other edits may still be committed.
var (
	// ErrEntangled is wrapped for an edit that cannot be committed without some of the user's own work.
	ErrEntangled = errors.New("committing it would take in your own changes")
	// ErrNothingToCommit says that HEAD has the edited lines as the edits leave them.
	ErrNothingToCommit = errors.New("nothing to commit")
)

// committingVariable holds the repository's folder in the environment of the hooks that [Repository.Commit] runs.
const committingVariable = "FIXPACK_COMMITTING"

// An Edit is a change to one file that is there before and after.
type Edit struct{ Path, Before, After string }

// CanCommit returns the reason, if there is one, why a commit would fail or
// would be more than a plain commit.
func (r *Repository) CanCommit(ctx context.Context) error {
	if _, err := r.Resolve(ctx, "HEAD"); err != nil {
		return errors.New("the repository has no commit yet; make the first one yourself")
	}
	// These are refs, and so no files in a repository that keeps its refs in a reftable.
	for _, sign := range []struct{ ref, operation string }{
		{"MERGE_HEAD", "a merge"}, {"CHERRY_PICK_HEAD", "a cherry-pick"}, {"REVERT_HEAD", "a git revert"},
	} {
		if _, err := r.Resolve(ctx, sign.ref); err == nil {
			return fmt.Errorf("%s is in progress; finish or abort it first", sign.operation)
		}
	}
	for _, sign := range []struct{ file, trouble string }{
		{"SQUASH_MSG", "a squash merge is in progress; commit it, or drop its message with `git reset`"},
		{"index.lock", "git's index is locked; wait for the other git command to end"},
	} {
		name, err := r.gitPath(ctx, sign.file)
		if err != nil {
			return err
		}
		if _, err := os.Lstat(name); err == nil {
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

// InHookOfCommit reports whether this process was started by a hook of a
// [Repository.Commit] in the repository whose top is dir.
func InHookOfCommit(dir string) bool { return os.Getenv(committingVariable) == dir }

// Commit commits edits and nothing else. Each is carried over to the file as
// HEAD has it and as the index has it, so that what the user has staged stays
// staged and what they have not stays unstaged, even in the same file.
// The repository's hooks and signing apply as to any commit.
//
// It does not stop for ctx: a git that is killed leaves its locks behind.
func (r *Repository) Commit(ctx context.Context, message string, edits []Edit) error {
	ctx = context.WithoutCancel(ctx)
	scratch, err := os.MkdirTemp("", "fixpack-index-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	parent, err := r.Resolve(ctx, "HEAD")
	if err != nil {
		return err
	}
	head, err := r.withIndexOf(ctx, parent, scratch)
	if err != nil {
		return err
	}
	tree, err := head.treeWith(ctx, edits)
	if err != nil {
		return err
	}
	before, after, err := r.carryAll(ctx, edits)
	if err != nil {
		return err
	}

	// Hooks may write the files again, so their times are taken last.
	defer r.refresh(ctx)
	// The user's index goes first. If the process is killed after this step the fix is
	// left staged, where the other order would leave its reverse staged.
	if err = r.stage(ctx, after); err == nil {
		_, err = head.withEnv(r.hookEnv()...).run(ctx, message, "commit", "--quiet", "--cleanup=whitespace", "--file=-")
	}
	attempt := commitAttempt{parent: parent, tree: tree, indexBefore: before, err: err}
	outcome, err := r.settle(ctx, attempt)
	if err != nil {
		// Ctrl-C reaches every git that is running, so it may have ended one of these steps.
		outcome, err = r.settle(ctx, attempt)
	}
	if err != nil {
		return fmt.Errorf("git's index may be out of step with HEAD; check `git status`: %w", err)
	}
	return outcome.err
}

// treeWith makes the edits in the index, and returns the ID of the tree that it then holds.
func (r *Repository) treeWith(ctx context.Context, edits []Edit) (string, error) {
	_, entries, err := r.carryAll(ctx, edits)
	if err != nil {
		return "", err
	}
	if len(entries) == 0 {
		return "", ErrNothingToCommit
	}
	if err := r.stage(ctx, entries); err != nil {
		return "", err
	}
	return r.line(ctx, "write-tree")
}

// hookEnv keeps fixpack's own hooks out of its commits. pre-commit shows a hook the
// files as one commit has them, in which it would find what the next commit fixes.
func (r *Repository) hookEnv() []string {
	skip := strings.TrimPrefix(os.Getenv("SKIP")+",fixpack,fixpack-apply", ",")
	return []string{"SKIP=" + skip, committingVariable + "=" + r.dir}
}

// A commitAttempt is a run of `git commit`, and what is needed to undo it.
type commitAttempt struct {
	parent, tree string // of the commit that was meant
	indexBefore  []entry
	err          error // of `git commit`
}

// A commitOutcome says why the commit that was meant is not on the branch, or has no error if it is.
type commitOutcome struct{ err error }

// settle looks at what became of a commit, and brings the index in step with that.
// It can be repeated. Git's exit code does not tell: git can be interrupted
// after it has committed, and hooks can change the commit or add others.
func (r *Repository) settle(ctx context.Context, attempt commitAttempt) (commitOutcome, error) {
	listed, err := r.line(ctx, "rev-list", "--first-parent", "--reverse", attempt.parent+"..HEAD", "--")
	if err != nil {
		return commitOutcome{}, err
	}
	commits := strings.Fields(listed)
	takenBack := commitOutcome{fmt.Errorf("%w: a git hook changes the commit", ErrEntangled)}
	if len(commits) == 0 {
		if attempt.err != nil {
			return commitOutcome{attempt.err}, r.stage(ctx, attempt.indexBefore)
		}
		return takenBack, r.stage(ctx, attempt.indexBefore)
	}
	tree, err := r.line(ctx, "rev-parse", commits[0]+"^{tree}")
	if err != nil {
		return commitOutcome{}, err
	}
	// If git failed, the one commit may be somebody else's.
	if tree != attempt.tree && len(commits) == 1 && attempt.err == nil {
		// A hook that runs `git add` has put the user's changes in.
		if _, err := r.line(ctx, "update-ref", "-m", "fixpack: a hook changed the commit", "HEAD", attempt.parent, commits[0]); err != nil {
			return commitOutcome{}, err
		}
		return takenBack, r.stage(ctx, attempt.indexBefore)
	}
	// Commits that a hook has made stay. It made them in the scratch index, not in the user's.
	var outcome commitOutcome
	if tree != attempt.tree {
		outcome.err = fmt.Errorf("a hook or another program committed more than the fix; its commits stay, so check `git log %.12s..`", attempt.parent)
	}
	return outcome, r.stageDifference(ctx, attempt.tree)
}
