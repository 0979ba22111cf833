package git

import "context"

// usualBranches are the names that a default branch commonly has, in the order in which they are tried.
var usualBranches = []string{"main", "master", "trunk"}

// DefaultBranch returns the branch that work is merged into, such as "origin/main". It returns ""
// if it finds none that shares a commit with HEAD, as in a shallow clone of a tag.
func (r *Repository) DefaultBranch(ctx context.Context) string {
	var candidates []string
	if branch, err := r.runLine(ctx, "symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD"); err == nil {
		candidates = append(candidates, branch)
	}
	for _, remote := range []string{"origin/", "upstream/", ""} {
		for _, branch := range usualBranches {
			candidates = append(candidates, remote+branch)
		}
	}
	for _, branch := range candidates {
		commit, err := r.Resolve(ctx, branch)
		if err != nil {
			continue
		}
		if base, _ := r.MergeBase(ctx, commit); base != "" {
			return branch
		}
	}
	return ""
}
