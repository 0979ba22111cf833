package suppress

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/fixpack/fixpack/internal/syntax"
)

// A Finding is what a Set is asked about.
type Finding struct {
	Rule
	syntax.Span
	// Block says that the span holds several statements, whose own comments are not about it.
	Block bool
}

// A Set tells which findings some directives silence. It is not safe for concurrent use.
type Set struct {
	directives []directive
	byRule     map[string]*silence
}

// A silence holds where one rule is silenced. Each list is in order and disjoint.
type silence struct {
	starts, anyLine, lastLine []syntax.Span
}

// Silences reports whether a directive silences f.
func (s *Set) Silences(f Finding) bool {
	if len(s.directives) == 0 {
		return false
	}
	silent := s.silenceOf(f.Rule)
	if syntax.Covers(silent.starts, f.Start) {
		return true
	}
	next := sort.Search(len(silent.anyLine), func(i int) bool { return silent.anyLine[i].Start > f.Start })
	if next < len(silent.anyLine) && silent.anyLine[next].Start <= f.End {
		return true
	}
	return !f.Block && syntax.Covers(silent.lastLine, f.End)
}

// silenceOf asks the directives once for each rule, so that many comments and many findings do not multiply.
func (s *Set) silenceOf(r Rule) *silence {
	key := r.ID + " " + strings.Join(r.Aliases, " ")
	if known := s.byRule[key]; known != nil {
		return known
	}
	var found silence
	open := map[string][]int{} // by pair, the ranges in found.starts that have met no end
	for _, d := range s.directives {
		if !d.selects(r) {
			continue
		}
		switch d.kind {
		case rangeEnd:
			for _, i := range open[d.pair] {
				found.starts[i].End = min(found.starts[i].End, d.span.Start)
			}
			delete(open, d.pair)
			continue
		case rangeStart:
			open[d.pair] = append(open[d.pair], len(found.starts))
		case wholeFile:
			d.span = syntax.Span{End: endOfFile}
		case anyLine:
			found.anyLine = append(found.anyLine, d.span)
		case lastLine:
			found.lastLine = append(found.lastLine, d.span)
		}
		found.starts = append(found.starts, d.span)
	}
	if s.byRule == nil {
		s.byRule = map[string]*silence{}
	}
	s.byRule[key] = &silence{union(found.starts), union(found.anyLine), union(found.lastLine)}
	return s.byRule[key]
}

// union sorts spans and joins those that overlap.
func union(spans []syntax.Span) []syntax.Span {
	slices.SortFunc(spans, func(a, b syntax.Span) int { return cmp.Compare(a.Start, b.Start) })
	var joined []syntax.Span
	for _, span := range spans {
		if last := len(joined) - 1; last >= 0 && span.Start < joined[last].End {
			joined[last].End = max(joined[last].End, span.End)
		} else {
			joined = append(joined, span)
		}
	}
	return joined
}
