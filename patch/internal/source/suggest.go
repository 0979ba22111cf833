package source

import (
	"iter"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/anchors"
)

// SuggestMarkers yields lists of markers that name something around r, simplest first.
// A list may match other places too, so the caller must test it.
func (f *File) SuggestMarkers(r Range) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		names, headers := f.Enclosing(r)
		if len(names) > 0 {
			if !yield(names) {
				return
			}
			if !yield(headers) {
				return
			}
		}
		if r.Start >= f.Len() {
			return
		}
		for _, a := range slices.Backward(f.listAnchors()) {
			encloses := a.Line-1 <= r.Start && r.End <= a.EndLine
			if encloses && (a.Marked || a.Kind == anchors.Function || a.Kind == anchors.Class || a.Kind == anchors.Heading) && !yield([]string{a.Name}) {
				return
			}
		}
		// Next come the lines that r is indented under, such as loops, inside the innermost definition.
		top := -1
		if chain := f.enclosing(r); len(chain) > 0 {
			top = f.scopeRegion(chain[len(chain)-1]).Header
		}
		blocks := slices.Clip(names)
		for _, line := range f.enclosingHeaders(r.Start) {
			if line > top {
				blocks = append(blocks, Indentation.Key(f.Line(line)))
			}
		}
		if len(blocks) > len(names) && !yield(blocks) {
			return
		}
		// A marker with nothing indented under it covers all that follows, so it can select the last of several places.
		const nearby = 4
		for line := r.Start - 1; line > max(top, r.Start-1-nearby); line-- {
			if !f.IsBlank(line) && !yield(append(slices.Clip(blocks), Indentation.Key(f.Line(line)))) {
				return
			}
		}
	}
}

// Enclosing returns markers for the scopes that hold r, outermost first, in two forms:
// as keyword and name ("def save"), and as whole header lines ("def save(self):").
func (f *File) Enclosing(r Range) (names, headers []string) {
	const longestHeader = 160
	for _, i := range f.enclosing(r) {
		s := f.scopes()[i]
		header := TrailingSpace.Key(f.Line(f.LineOf(s.Header)))
		name := s.Name
		if m := parseMarker(header[:min(len(header), longestHeader)]); m.name == name {
			if m.owner != "" && hasOwner(s, m.owner) {
				name = m.owner + "." + name
			}
			if n := slices.IndexFunc(m.prefix, isDefinitionKeyword); n >= 0 {
				name = m.prefix[n] + " " + name
			}
		}
		if len(header) > longestHeader || !strings.Contains(header, s.Name) || strings.Contains(header, "@@") {
			header = name
		}
		names = append(names, name)
		headers = append(headers, header)
	}
	return names, headers
}

// Definitions returns markers for the scopes in outer, or in the file, to suggest in place of a wrong one.
func (f *File) Definitions(outer []Region) (markers []string) {
	const most = 2000
	for _, s := range f.scopes() {
		if line := f.LineOf(s.Header); len(markers) < most && within(outer, line) {
			markers = append(markers, Indentation.Key(f.Line(line)))
		}
	}
	return markers
}
