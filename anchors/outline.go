package anchors

import (
	"cmp"
	"slices"
	"sort"

	"github.com/fixpack/fixpack/internal/syntax"
)

// What a region stands for, where that is not the index of a scope.
const (
	wholeFile = -2
	block     = -1 // lines that someone marked, which are no one scope
)

// A region is an anchor and its place in the text.
type region struct {
	Anchor
	subject int
	// span also covers the comments above a scope.
	span syntax.Span
}

// An outline is a file's anchors.
type outline struct {
	*source
	names    *namer
	regions  []region
	problems []Problem
}

func readOutline(path, src string) *outline {
	s := readSource(path, src)
	markers := s.markers()
	pairs, problems := pairMarkers(markers)
	o := &outline{source: s, names: newNamer(s, markers), problems: problems}

	marked := o.addMarked(pairs)
	if s.file != nil {
		o.addDerived(marked)
	}
	slices.SortStableFunc(o.regions, func(a, b region) int {
		return cmp.Or(cmp.Compare(a.span.Start, b.span.Start), cmp.Compare(b.span.End, a.span.End), cmp.Compare(a.subject, b.subject))
	})
	o.findWrappers()
	return o
}

// addMarked adds a region for each pair, and returns the subjects that they stand for.
func (o *outline) addMarked(pairs []pair) (marked map[int]bool) {
	for _, p := range pairs {
		anchor := Anchor{Name: p.name, Line: p.first + 1, EndLine: p.last + 1, Marked: true, Markers: []string{p.name}}
		o.regions = append(o.regions, region{anchor, block, o.lineSpan(p.first, p.last)})
	}
	marked = map[int]bool{}
	// A name says best what a pair is for. After that, the innermost pair has first claim.
	for _, subjectOf := range []func(region) int{o.subjectByName, o.subjectBySpan} {
		for i := len(o.regions) - 1; i >= 0; i-- {
			if r := &o.regions[i]; r.subject == block {
				if subject := subjectOf(*r); subject != block && !marked[subject] {
					r.subject, marked[subject] = subject, true
				}
			}
		}
	}
	o.claimFile(marked)
	for i := range o.regions {
		o.place(&o.regions[i])
	}
	return marked
}

// claimFile lets a pair of any name stand for the file if it holds all else.
func (o *outline) claimFile(marked map[int]bool) {
	if len(o.regions) == 0 || len(o.regions)+len(o.scopes) < 2 {
		return
	}
	if first := &o.regions[0]; first.subject == block && o.holdsAll(*first) {
		first.subject, marked[wholeFile] = wholeFile, true
	}
}

func (o *outline) subjectByName(r region) int {
	if o.names.derives(r.Name, wholeFile) && o.holdsAll(r) {
		return wholeFile
	}
	// Some people put the markers inside the body.
	for _, i := range []int{o.firstScopeIn(r.span), syntax.ScopeAt(o.scopes, r.span.Start)} {
		if i >= 0 && o.names.derives(r.Name, i) {
			return i
		}
	}
	return block
}

// subjectBySpan returns the scope that is alone in r and makes up most of it.
func (o *outline) subjectBySpan(r region) int {
	i := o.firstScopeIn(r.span)
	if i < 0 || o.firstScopeIn(syntax.Span{Start: o.scopes[i].End, End: r.span.End}) >= 0 {
		return block
	}
	size := o.scopes[i].End - o.lines.LineStart(o.topLine(o.scopes[i]))
	if between := o.lineSpan(r.Line, r.EndLine-2); 2*size < between.End-between.Start {
		return block
	}
	return i
}

// firstScopeIn returns the first scope that starts in span if it ends there too, or -1.
func (o *outline) firstScopeIn(span syntax.Span) int {
	i := sort.Search(len(o.scopes), func(i int) bool { return o.scopes[i].Start >= span.Start })
	if i == len(o.scopes) || o.scopes[i].End > span.End {
		return -1
	}
	return i
}

// holdsAll reports whether every scope and every other pair lies in r.
func (o *outline) holdsAll(r region) bool {
	return r.Line == o.regions[0].Line &&
		!slices.ContainsFunc(o.regions, func(other region) bool { return other.EndLine > r.EndLine }) &&
		!slices.ContainsFunc(o.scopes, func(s syntax.Scope) bool { return s.Start < r.span.Start || s.Start >= r.span.End })
}

func (o *outline) addDerived(marked map[int]bool) {
	if !marked[wholeFile] {
		anchor := Anchor{Name: o.names.take(wholeFile), Line: 1, EndLine: o.lastLine() + 1}
		o.regions = append(o.regions, region{anchor, wholeFile, syntax.Span{End: len(o.text)}})
	}
	selectors := newSelectors(o.source)
	for i, scope := range o.scopes {
		if marked[i] {
			continue
		}
		name := o.names.take(i)
		anchor := Anchor{Name: name, Line: o.lines.Line(scope.Start) + 1, EndLine: o.lines.Line(scope.End-1) + 1, Markers: selectors.of(i, name)}
		r := region{anchor, i, syntax.Span{Start: scope.Start, End: scope.End}}
		o.place(&r)
		o.regions = append(o.regions, r)
	}
}

// place names r's scope, and widens its span to all of its subject.
func (o *outline) place(r *region) {
	switch r.subject {
	case wholeFile:
		r.span = syntax.Span{End: len(o.text)}
	case block:
		if i := syntax.ScopeAt(o.scopes, r.span.Start); i >= 0 {
			r.Scope = o.scopes[i].Path
		}
	default:
		scope := o.scopes[r.subject]
		r.Scope = scope.Path
		r.span = syntax.Span{Start: min(r.span.Start, scope.Start), End: max(r.span.End, scope.End)}
		if top := o.topLine(scope); top < o.lines.Line(scope.Start) {
			r.span.Start = min(r.span.Start, o.lines.LineStart(top))
		}
	}
}

func (o *outline) findWrappers() {
	names := make([]string, len(o.regions))
	for i, r := range o.regions {
		names[i] = r.Name
	}
	for i, byName := range wrappersByName(names) {
		o.regions[i].Wrapper = byName || o.regions[i].subject == wholeFile && len(o.regions) > 1
	}
}
