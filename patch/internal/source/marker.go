package source

import (
	"slices"
	"strings"

	"github.com/fixpack/fixpack/anchors"
)

// A Region is the lines that a marker names.
type Region struct {
	// Range is all the lines, such as a whole function with its comments.
	Range
	// Header is the line that the marker matched.
	Header int
	// Body is the first line after the whole signature. It is negative for a definition
	// with no lines after its signature.
	Body int

	scope    int // an index into File.scopes, or noScope
	isAnchor bool
	// isSection says that the anchor is that of a heading or a key.
	isSection bool
}

const noScope, noBody = -1, -1

// anchorKeyword is in every comment that marks an anchor.
const anchorKeyword = "ANCHOR:"

// A MarkerMatch is the result of looking up a hunk's markers.
type MarkerMatch struct {
	// Regions are the matches of the last marker that had any, in the file's order.
	// It is empty if no marker matched.
	Regions []Region
	// Unmatched are the markers that matched nothing, and were skipped.
	Unmatched []string
}

// MatchMarkers looks for each marker inside the regions of the marker before it.
func (f *File) MatchMarkers(markers []string) MarkerMatch {
	if len(markers) == 0 {
		return MarkerMatch{}
	}
	if f.markerCache == nil {
		f.markerCache = map[string]MarkerMatch{}
	}
	// Hunks share their outer markers, so the result for each prefix of the list is cached.
	var s MarkerMatch
	key := ""
	for _, marker := range markers {
		key += marker + "\n"
		next, known := f.markerCache[key]
		if !known {
			next = MarkerMatch{f.matchMarker(marker, s.Regions), s.Unmatched}
			if len(next.Regions) == 0 {
				next = MarkerMatch{s.Regions, append(slices.Clip(s.Unmatched), marker)}
			}
			f.markerCache[key] = next
		}
		s = next
	}
	return s
}

// matchMarker returns the regions that marker names within outer, or in the whole file if outer is empty.
// In order, it tries an anchor that a comment marks, a definition that the marker clearly names, a whole
// line, a definition that it may name, a derived anchor, part of a line, and the anchor of a heading or a key.
func (f *File) matchMarker(marker string, outer []Region) []Region {
	m := parseMarker(marker)
	marked := strings.Contains(f.Body, anchorKeyword)
	if marked {
		if found := f.matchAnchor(marker, outer, true); len(found) > 0 {
			return found
		}
	}
	scopes, certain := f.matchScopes(m, outer)
	if certain {
		return scopes
	}
	if found := f.matchLines(m, outer); len(found) > 0 {
		return found
	}
	if len(scopes) > 0 {
		return scopes
	}
	if !f.Language.HasScopes() {
		return f.matchTextOrSection(marker, m, outer)
	}
	if found := f.matchAnchor(marker, outer, false); len(found) > 0 {
		return found
	}
	return f.matchPartsOfLines(m, outer)
}

// within reports whether a line lies in one of outer. An empty outer stands for the whole file.
func within(outer []Region, line int) bool {
	return len(outer) == 0 || slices.ContainsFunc(outer, func(r Region) bool { return r.Start <= line && line < r.End })
}

// matchAnchor returns the regions of the anchors named marker. With marked it looks at those
// that an ANCHOR: comment declares, and otherwise at those derived from definitions, headings and keys.
func (f *File) matchAnchor(marker string, outer []Region, marked bool) (found []Region) {
	name := strings.TrimSpace(marker)
	mayBeDerived := name == strings.ToUpper(name) && (f.Language.HasScopes() || anchors.IsOutlined(f.Path))
	if strings.ContainsAny(name, " \t(") || !marked && !mayBeDerived {
		return nil
	}
	f.listAnchors()
	for _, a := range f.anchorsByName[name] {
		// A whole document is no place to aim at: lines added at its top would come before its title or front matter.
		isWholeDocument := a.Kind == anchors.File && !a.Marked && !f.Language.HasScopes()
		if a.Marked == marked && !isWholeDocument && within(outer, a.Line-1) {
			found = append(found, f.anchorRegion(a))
		}
	}
	return found
}

func (f *File) listAnchors() []anchors.Anchor {
	if f.anchorsByName == nil {
		f.scopes() // so that the anchors share this parse
		f.anchorsByName = map[string][]anchors.Anchor{}
		f.anchorList = anchors.List(f.Path, f.Body)
		for _, a := range f.anchorList {
			f.anchorsByName[a.Name] = append(f.anchorsByName[a.Name], a)
		}
	}
	return f.anchorList
}

func (f *File) anchorRegion(a anchors.Anchor) Region {
	r := Region{Range: Range{a.Line - 1, min(a.EndLine, f.Len())}, Header: a.Line - 1, Body: a.Line, scope: noScope, isAnchor: true}
	if a.Marked {
		return r
	}
	if isSection(a) {
		r.isSection = true
		r.Body = f.bodyOfSection(a)
		return r
	}
	for _, i := range f.enclosing(Range{r.Start, r.Start + 1}) {
		if f.scopes()[i].Path == a.Scope {
			return f.scopeRegion(i)
		}
	}
	r.Body = r.Start // the whole file has no header
	return r
}
