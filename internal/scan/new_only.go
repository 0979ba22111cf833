package scan

import (
	"context"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/internal/scan/cache"
)

// comparisonFor returns the comparison for the files under a policy, or nil if all their findings count.
func (s *scanner) comparisonFor(ctx context.Context, pol *policy.Policy) (*comparison, error) {
	past := s.opts.Since
	if past == nil {
		rev := s.opts.Scope.revisionFor(pol)
		if rev == "" {
			return nil, nil
		}
		base, err := s.settings.NewSince(ctx, rev)
		if err != nil {
			return nil, err
		}
		past = base
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.comparisons, func(c *comparison) bool { return c.past == past })
	if i >= 0 {
		return s.comparisons[i], nil
	}
	s.comparisons = append(s.comparisons, newComparison(past, s.settings, s.source))
	return s.comparisons[len(s.comparisons)-1], nil
}

// isUnchanged reports whether only new findings count in a file, and it can have none. It need not be analysed then.
// c is the comparison for its policy.
func (s *scanner) isUnchanged(ctx context.Context, c *comparison, f *File) (bool, error) {
	// git does not list the changes of a file that it is told to assume unchanged, but the user may name one.
	if c == nil || s.named[f.Path] {
		return false, nil
	}
	isAffected, err := c.affects(ctx, f.Path, f.Linters...)
	return !isAffected, err
}

// hideOld replaces those of the files in which only new findings count, and fills in what the report says of that.
func (s *scanner) hideOld(ctx context.Context, files []*File, r *Report) error {
	for _, c := range s.comparisons {
		if base, ok := c.past.(*project.Base); ok {
			r.Bases = append(r.Bases, base)
		}
		var indexes []int
		var compared []*File
		for i, f := range files {
			// The comparison was found before the file was analysed, so there is no error now.
			if own, _ := s.comparisonFor(ctx, f.Policy); own == c && len(f.Findings) > 0 {
				indexes = append(indexes, i)
				compared = append(compared, f)
			}
		}
		if len(compared) == 0 {
			continue
		}
		if s.cache != nil && c.past.ID() != "" {
			c.cache = cache.Open(s.cache.Dir(), cache.EarlierTexts)
		}
		failures, err := c.hideOld(ctx, compared, s.opts.ReportOnly)
		if err != nil {
			return err
		}
		s.save(c.cache)
		r.Failures = append(r.Failures, failures...)
		for n, i := range indexes {
			r.Old += len(files[i].Findings) - len(compared[n].Findings)
			files[i] = compared[n]
		}
	}
	slices.SortFunc(r.Bases, func(a, b *project.Base) int { return strings.Compare(a.Revision, b.Revision) })
	return nil
}
