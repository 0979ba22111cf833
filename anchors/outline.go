package anchors

import (
	"cmp"
	"slices"
	"sort"

	"github.com/fixpack/fixpack/internal/syntax"
)

// The subjects of the regions that stand for no scope.
const (
	wholeFile = -2
	block     = -1 // a section, or any other lines that someone has marked
)

// A region is an anchor and its place in the text.
type region struct {
	Anchor
	// subject is what the anchor stands for: the index of a scope, wholeFile or block.
	subject int
	// span is the text whose words count for the anchor. It includes the comments above a scope.
	span syntax.Span
}

// An outline is a file's anchors, in source order, and the problems with its markers.
type outline struct {
	*source
	namer    *namer
	regions  []region
	problems []Problem
}

func readOutline(path, src string) *outline {
	s := readSource(path, src)
	markers := s.markers()
	pairs, problems := pairMarkers(markers)
	o := &outline{source: s, namer: newNamer(s, markers), problems: problems}

	marked := o.addMarked(pairs)
	if s.file != nil {
		o.addDerived(marked)
	} else if hasSections(path, s.language) {
		o.addWholeFile(marked)
		o.addSections()
	}
	slices.SortStableFunc(o.regions, func(a, b region) int {
		return cmp.Or(cmp.Compare(a.span.Start, b.span.Start), cmp.Compare(b.span.End, a.span.End), cmp.Compare(a.subject, b.subject))
	})
	o.flagWrappers()
	return o
}

// addMarked adds a region for each pair, and returns the subjects that they stand for.
func (o *outline) addMarked(pairs []markerPair) (marked map[int]bool) {
	for _, p := range pairs {
		anchor := Anchor{Name: p.name, Line: p.first + 1, EndLine: p.last + 1, Marked: true, Markers: []string{p.name}}
		o.regions = append(o.regions, region{anchor, block, o.lineSpan(p.first, p.last)})
	}
	marked = map[int]bool{}
	// A pair's name is better evidence of what it stands for than its position is.
	o.assignSubjects(o.subjectByName, marked)
	o.assignSubjects(o.subjectBySpan, marked)
	o.assignWholeFile(marked)
	for i := range o.regions {
		o.setScopeAndSpan(&o.regions[i])
	}
	return marked
}

// assignSubjects gives each marked region that has no subject the one that subjectOf finds, and
// adds that to marked. If two regions would get the same subject, the inner one does.
func (o *outline) assignSubjects(subjectOf func(region) int, marked map[int]bool) {
	for i := len(o.regions) - 1; i >= 0; i-- {
		r := &o.regions[i]
		if r.subject != block {
			continue
		}
		if subject := subjectOf(*r); subject != block && !marked[subject] {
			r.subject = subject
			marked[subject] = true
		}
	}
}

// assignWholeFile lets a pair of any name stand for the file, if it holds all the other pairs
// and scopes and there is at least one.
func (o *outline) assignWholeFile(marked map[int]bool) {
	if len(o.regions) == 0 || len(o.regions)+len(o.scopes) < 2 {
		return
	}
	if first := &o.regions[0]; first.subject == block && o.holdsAll(*first) {
		first.subject = wholeFile
		marked[wholeFile] = true
	}
}

// subjectByName returns the scope or the whole file that r is named after, or else block.
func (o *outline) subjectByName(r region) int {
	if o.namer.couldAssign(r.Name, wholeFile) && o.holdsAll(r) {
		return wholeFile
	}
	// The markers may be around the scope, or inside its body.
	for _, i := range []int{o.firstScopeIn(r.span), syntax.ScopeAt(o.scopes, r.span.Start)} {
		if i >= 0 && o.namer.couldAssign(r.Name, i) {
			return i
		}
	}
	return block
}

// subjectBySpan returns the scope that is alone in r and makes up at least half of it, or else block.
func (o *outline) subjectBySpan(r region) int {
	i := o.firstScopeIn(r.span)
	if i < 0 || o.firstScopeIn(syntax.Span{Start: o.scopes[i].End, End: r.span.End}) >= 0 {
		return block
	}
	size := o.scopes[i].End - o.lines.LineStart(o.topLine(o.scopes[i]))
	betweenMarkers := o.lineSpan(r.Line, r.EndLine-2)
	if 2*size < betweenMarkers.End-betweenMarkers.Start {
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
	endsLater := func(other region) bool { return other.EndLine > r.EndLine }
	startsOutside := func(s syntax.Scope) bool { return s.Start < r.span.Start || s.Start >= r.span.End }
	return r.Line == o.regions[0].Line && !slices.ContainsFunc(o.regions, endsLater) && !slices.ContainsFunc(o.scopes, startsOutside)
}

// addWholeFile adds a region for the whole file, unless that is marked.
func (o *outline) addWholeFile(marked map[int]bool) {
	if !marked[wholeFile] {
		anchor := Anchor{Name: o.namer.assign(wholeFile), Kind: File, Line: 1, EndLine: o.lastLine() + 1}
		o.regions = append(o.regions, region{anchor, wholeFile, syntax.Span{End: len(o.text)}})
	}
}

// addDerived adds a region for the whole file and for each scope, except those that are marked.
func (o *outline) addDerived(marked map[int]bool) {
	o.addWholeFile(marked)
	writer := newSelectorWriter(o.source)
	for i, scope := range o.scopes {
		if marked[i] {
			continue
		}
		name := o.namer.assign(i)
		anchor := Anchor{
			Name:    name,
			Line:    o.lines.Line(scope.Start) + 1,
			EndLine: o.lines.Line(scope.End-1) + 1,
			Markers: writer.selectors(i, name),
		}
		r := region{anchor, i, syntax.Span{Start: scope.Start, End: scope.End}}
		o.setScopeAndSpan(&r)
		o.regions = append(o.regions, r)
	}
}

// setScopeAndSpan sets r.Kind and r.Scope, and widens r.span to all of r's subject.
func (o *outline) setScopeAndSpan(r *region) {
	switch r.subject {
	case wholeFile:
		r.Kind = File
		r.span = syntax.Span{End: len(o.text)}
	case block:
		r.Kind = Block
		if i := syntax.ScopeAt(o.scopes, r.span.Start); i >= 0 {
			r.Scope = o.scopes[i].Path
		}
	default:
		scope := o.scopes[r.subject]
		r.Kind = Function
		if scope.Kind == syntax.Class {
			r.Kind = Class
		}
		r.Scope = scope.Path
		r.span = syntax.Span{Start: min(r.span.Start, scope.Start), End: max(r.span.End, scope.End)}
		if top := o.topLine(scope); top < o.lines.Line(scope.Start) {
			r.span.Start = min(r.span.Start, o.lines.LineStart(top))
		}
	}
}

// hasDerivedName reports whether r has a name that its subject would get without markers.
func (o *outline) hasDerivedName(r region) bool {
	return r.subject != block && o.namer.couldAssign(r.Name, r.subject)
}

func (o *outline) flagWrappers() {
	names := make([]string, len(o.regions))
	for i, r := range o.regions {
		names[i] = r.Name
	}
	for i, byName := range wrappersByName(names) {
		holdsOthers := o.regions[i].subject == wholeFile && len(o.regions) > 1
		o.regions[i].Wrapper = byName || holdsOthers
	}
}
