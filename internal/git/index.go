package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// An entry is what an index holds for one path. A mode of zeros removes the path.
type entry struct {
	path, mode, blob string
	// The flags by which a user hides their edits of a file from git.
	skipWorktree, assumeUnchanged bool
}

// entry returns the index's entry for path, and reports whether there is one.
func (r *Repository) entry(ctx context.Context, path string) (e entry, tracked bool, err error) {
	listed, err := r.list(ctx, "ls-files", "--stage", "-v", "-z", "--", literal(path))
	if err != nil || len(listed) == 0 {
		return entry{}, false, err
	}
	var tag string
	if _, err := fmt.Sscan(listed[0], &tag, &e.mode, &e.blob); err != nil {
		return entry{}, false, fmt.Errorf("git ls-files printed %q: %w", listed[0], err)
	}
	e.path = path
	e.skipWorktree = strings.EqualFold(tag, "S")
	e.assumeUnchanged = tag == strings.ToLower(tag)
	return e, true, nil
}

// stage puts entries into the index. To do so twice does no harm.
func (r *Repository) stage(ctx context.Context, entries []entry) error {
	var info strings.Builder
	flagged := map[string]string{}
	for _, e := range entries {
		fmt.Fprintf(&info, "%s %s\t%s\x00", e.mode, e.blob, e.path)
		if e.skipWorktree {
			flagged["--skip-worktree"] += e.path + "\x00"
		}
		if e.assumeUnchanged {
			flagged["--assume-unchanged"] += e.path + "\x00"
		}
	}
	if _, err := r.run(ctx, info.String(), "update-index", "-z", "--index-info"); err != nil {
		return err
	}
	// A new entry does not inherit the old one's flags.
	for flag, paths := range flagged {
		if _, err := r.run(ctx, paths, "update-index", flag, "-z", "--stdin"); err != nil {
			return err
		}
	}
	return nil
}

// refresh stores the files' sizes and times in the index. A new entry has none, and
// `git diff-index` then takes its file for changed. It fails only while another git
// has the index, and nothing is lost then, since any `git status` does the same.
func (r *Repository) refresh(ctx context.Context) {
	_, _ = r.line(ctx, "update-index", "-q", "--ignore-submodules", "--unmerged", "--refresh")
}

// withIndexOf returns the repository with another index, in the folder scratch, that holds commit's tree.
func (r *Repository) withIndexOf(ctx context.Context, commit, scratch string) (*Repository, error) {
	index, err := r.gitPath(ctx, "index")
	if err != nil {
		return nil, err
	}
	// A copy keeps the flags and times of the other files. From an empty index git would
	// read every file anew, and show a hook the edits that the user has hidden.
	data, err := os.ReadFile(index)
	if err != nil {
		return nil, err
	}
	index = filepath.Join(scratch, "index")
	if err := os.WriteFile(index, data, 0o600); err != nil {
		return nil, err
	}
	other := r.withEnv("GIT_INDEX_FILE=" + index)
	_, err = other.line(ctx, "read-tree", "--reset", "--no-recurse-submodules", commit)
	return other, err
}

// stageDifference makes the index follow HEAD in the paths where HEAD differs from tree.
func (r *Repository) stageDifference(ctx context.Context, tree string) error {
	fields, err := r.list(ctx, "diff-tree", "-r", "-z", "--no-renames", tree, "HEAD", "--")
	if err != nil || len(fields) == 0 {
		return err
	}
	var entries []entry
	for ; len(fields) > 1; fields = fields[2:] {
		e, _, err := r.entry(ctx, fields[1])
		if err != nil {
			return err
		}
		var oldMode, oldBlob string
		if _, err := fmt.Sscan(fields[0], &oldMode, &e.mode, &oldBlob, &e.blob); err != nil {
			return fmt.Errorf("git diff-tree printed %q: %w", fields[0], err)
		}
		e.path = fields[1]
		if e.mode == "000000" {
			e.skipWorktree, e.assumeUnchanged = false, false
		}
		entries = append(entries, e)
	}
	return r.stage(ctx, entries)
}
