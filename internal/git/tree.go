package git

import (
	"context"
	"fmt"
	"strings"
)

// Files returns the ID of each file's content in a commit, by path.
func (r *Repository) Files(ctx context.Context, commit string) (map[string]string, error) {
	entries, err := r.runList(ctx, "ls-tree", "-r", "-z", commit)
	blobs := make(map[string]string, len(entries))
	for _, entry := range entries {
		// An entry is "MODE TYPE ID", a tab and the path. A submodule has the type "commit".
		about, path, _ := strings.Cut(entry, "\t")
		if _, id, isFile := strings.Cut(about, " blob "); isFile {
			blobs[path] = id
		}
	}
	return blobs, err
}

// Read returns the text that the file at path has in commit, as git stores it.
func (r *Repository) Read(ctx context.Context, commit, path string) (string, error) {
	return r.run(ctx, "", "cat-file", "blob", commit+":"+path)
}

// ReadAsCheckedOut is like [Repository.Read], but converts line ends and runs filters as a checkout does.
func (r *Repository) ReadAsCheckedOut(ctx context.Context, commit, path string) (string, error) {
	return r.run(ctx, "", "cat-file", "--filters", commit+":"+path)
}

// ReadBlobs returns the contents with those IDs, in the same order. It starts git only once.
func (r *Repository) ReadBlobs(ctx context.Context, ids []string) ([]string, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	out, err := r.run(ctx, strings.Join(ids, "\n")+"\n", "cat-file", "--batch")
	if err != nil {
		return nil, err
	}
	contents := make([]string, len(ids))
	for i, id := range ids {
		header, rest, _ := strings.Cut(out, "\n")
		var size int
		if _, err := fmt.Sscanf(header, id+" blob %d", &size); err != nil || size >= len(rest) {
			return nil, fmt.Errorf("git cannot read an old version of a file (%s); run `git fetch`, or `git fsck`", header)
		}
		contents[i] = rest[:size]
		out = rest[size+1:]
	}
	return contents, nil
}

// EmptyTree returns the ID of the tree with no files. It can stand for the commit before the first.
func (r *Repository) EmptyTree(ctx context.Context) (string, error) {
	return r.runLine(ctx, "hash-object", "-t", "tree", "--stdin")
}

// RefFiles returns the absolute paths of git's own files of which some change when HEAD or rev moves.
func (r *Repository) RefFiles(ctx context.Context, rev string) ([]string, error) {
	args := []string{"rev-parse"}
	for _, name := range []string{
		"HEAD", "logs/HEAD", "index", "ORIG_HEAD", "FETCH_HEAD", "MERGE_HEAD", "packed-refs", "shallow", "reftable/tables.list",
		"refs/heads/" + rev, "refs/remotes/" + rev, "refs/tags/" + rev,
	} {
		args = append(args, "--git-path", name)
	}
	out, err := r.runLine(ctx, args...)
	var paths []string
	for path := range strings.SplitSeq(out, "\n") {
		paths = append(paths, r.abs(path))
	}
	return paths, err
}
