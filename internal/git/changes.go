package git

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
)

// maxPathsPerCommand keeps a command line within every system's limit.
const maxPathsPerCommand = 64

// Dirty returns those of paths that have uncommitted changes, staged or not.
// An untracked file is dirty, unless git ignores it.
func (r *Repository) Dirty(ctx context.Context, paths []string) ([]string, error) {
	var dirty []string
	for batch := range slices.Chunk(paths, maxPathsPerCommand) {
		args := []string{"status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--"}
		for _, path := range batch {
			args = append(args, literal(path))
		}
		lines, err := r.runList(ctx, args...)
		if err != nil {
			return nil, err
		}
		for _, line := range lines {
			dirty = append(dirty, line[len("XY "):])
		}
	}
	return dirty, nil
}

// ErrUnknownRevision is wrapped by the error of [Repository.Resolve].
var ErrUnknownRevision = errors.New("names no commit in this repository")

// Resolve returns the ID of the commit that rev names.
func (r *Repository) Resolve(ctx context.Context, rev string) (string, error) {
	id, err := r.runLine(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", rev+"^{commit}")
	if err != nil {
		return "", fmt.Errorf("%q %w (a shallow clone may have to fetch it first)", rev, ErrUnknownRevision)
	}
	return id, nil
}

// MergeBase returns the last commit that the working tree's history shares with
// commit, or "" if there is none, as in a clone that is too shallow.
func (r *Repository) MergeBase(ctx context.Context, commit string) (string, error) {
	args := []string{"merge-base", commit, "HEAD"}
	// During a merge the working tree holds the other side's commits already.
	if merging, err := r.Resolve(ctx, "MERGE_HEAD"); err == nil {
		args = append(args, merging)
	}
	base, err := r.runLine(ctx, args...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return "", nil
	}
	return base, err
}

// MergedTree returns the tree that git makes of HEAD and the commit that is being merged, with conflict
// markers where they clash. It returns "" if no merge is under way, or git is older than 2.38.
func (r *Repository) MergedTree(ctx context.Context) string {
	merging, err := r.Resolve(ctx, "MERGE_HEAD")
	if err != nil {
		return ""
	}
	// The tree's ID is the first line, also where conflicts make the command fail.
	out, _ := r.runLine(ctx, "merge-tree", "--write-tree", "--no-messages", "HEAD", merging)
	tree, _, _ := strings.Cut(out, "\n")
	return tree
}

// A Difference is a file that is not as it was at some commit.
type Difference struct {
	// Path is the file's path in the working tree or, if it was deleted, in the commit.
	Path string
	// MovedFrom is the path in the commit of a file that git takes to be renamed, or "".
	MovedFrom string
	// Created is true for a new file that is not a renamed one.
	Created bool
	// Deleted is true for a file that is gone and was not renamed.
	Deleted bool
}

// Since returns, in path order, how the working tree differs from commit.
// Untracked files count as created, unless git ignores them.
func (r *Repository) Since(ctx context.Context, commit string) ([]Difference, error) {
	fields, err := r.runList(ctx, "diff", "--name-status", "-z", "--find-renames", commit, "--")
	if err != nil {
		return nil, err
	}
	found := parseNameStatus(fields)
	untracked, err := r.runList(ctx, "ls-files", "--others", "--exclude-standard", "-z")
	for _, path := range untracked {
		found = append(found, Difference{Path: strings.TrimSuffix(path, "/"), Created: true})
	}
	slices.SortStableFunc(found, func(a, b Difference) int { return strings.Compare(a.Path, b.Path) })
	// A file that was only taken out of the index is listed as deleted and as untracked.
	return slices.CompactFunc(found, func(a, b Difference) bool { return a.Path == b.Path }), err
}

// parseNameStatus reads the output of `git diff --name-status -z`. Each file has
// a status and a path, and a renamed file has its new path after those.
func parseNameStatus(fields []string) []Difference {
	var found []Difference
	for len(fields) > 1 {
		status := fields[0][0]
		d := Difference{Path: fields[1], Created: status == 'A', Deleted: status == 'D'}
		fields = fields[2:]
		if status == 'R' && len(fields) > 0 {
			d.MovedFrom = d.Path
			d.Path = fields[0]
			fields = fields[1:]
		}
		found = append(found, d)
	}
	return found
}
