package anchors

import (
	"cmp"
	"strings"

	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/syntax/datafile"
	"github.com/fixpack/fixpack/internal/syntax/markdown"
	"github.com/fixpack/fixpack/internal/text"
)

// A section is what a document or a configuration file has in place of a function:
// the text under a heading, or a top-level key with its value.
type section struct {
	kind Kind
	// title is the heading or the key, and parents are the headings above it, outermost first.
	title   string
	parents []string
	// first and last are its lines, from 0.
	first, last int
}

// headingSeparator joins the headings in the scope of a section: "Install > From source".
const headingSeparator = " > "

// maxTitleBytes keeps a name short where a whole paragraph is underlined, and so is a heading.
const maxTitleBytes = 80

// hasSections reports whether the file at path is a document or configuration.
func hasSections(path string, language *syntax.Language) bool {
	return language.HasHashHeadings || datafile.HasKeys(path)
}

func (s *source) sections() []section {
	if s.language.HasHashHeadings {
		return keepFirst(s, s.headingSections())
	}
	return keepFirst(s, s.keySections())
}

// headingSections returns a section for each heading. It runs to the next heading that is not below it.
func (s *source) headingSections() []section {
	headings, limit := markdown.Headings(s.text)
	if limit != nil {
		s.omission = syntax.GaveUp(limit).Message
	}
	sections := make([]section, len(headings))
	var open []int // the sections that have not ended, outermost first
	for i, heading := range headings {
		first := s.lines.Line(heading.Offset)
		for len(open) > 0 && headings[open[len(open)-1]].Level >= heading.Level {
			ended := &sections[open[len(open)-1]]
			ended.last = s.trimEnd(ended.first, first-1)
			open = open[:len(open)-1]
		}
		sections[i] = section{kind: Heading, title: text.Shorten(heading.Title, maxTitleBytes), first: first}
		for _, parent := range open {
			sections[i].parents = append(sections[i].parents, sections[parent].title)
		}
		open = append(open, i)
	}
	for _, i := range open {
		sections[i].last = s.trimEnd(sections[i].first, s.lastLine())
	}
	return sections
}

// keySections returns a section for each top-level key. It returns none if two share a line,
// as in minified JSON, because an anchor is made of whole lines.
func (s *source) keySections() (sections []section) {
	keys, limit := datafile.Keys(s.path, s.text)
	if limit != nil {
		s.omission = limit.Message
	}
	for i, key := range keys {
		first := s.lines.Line(key.Start)
		last := s.lines.Line(max(key.Start, key.End-1))
		if i+1 < len(keys) {
			last = min(last, s.lines.Line(keys[i+1].Start)-1)
		}
		if last < first {
			return nil
		}
		title := text.Shorten(cmp.Or(key.Name, `""`), maxTitleBytes)
		sections = append(sections, section{kind: Key, title: title, first: first, last: s.trimEnd(first, last)})
	}
	return sections
}

// trimEnd returns the last of the lines from first to last that is not just a gap before what follows.
func (s *source) trimEnd(first, last int) int {
	for last > first && s.isGap(last) {
		last--
	}
	return last
}

// isGap reports whether a line is blank or introduces the next section, as its START marker does.
func (s *source) isGap(line int) bool {
	content := s.lines.LineText(line)
	if m, ok := parseMarker(s.markerComment(line)); ok {
		return m.opens
	}
	isBlank := strings.TrimSpace(content) == ""
	return isBlank || s.isKeyComment(line) || strings.TrimSpace(content) == "---" && !s.language.HasHashHeadings
}

// isKeyComment reports whether a line of configuration is a comment at the top level.
func (s *source) isKeyComment(line int) bool {
	return !s.language.HasHashHeadings && strings.HasPrefix(s.lines.LineText(line), "#")
}

// addSections adds a region for each section, except one whose name a pair of markers has.
func (o *outline) addSections() {
	isMarked := map[string]bool{}
	for _, r := range o.regions {
		isMarked[r.Name] = r.Marked
	}
	o.namer.avoidWordsOf(o.text)
	for _, s := range o.sections() {
		base := o.namer.qualify(s.title)
		if isMarked[base] {
			continue
		}
		name := o.namer.unique(base)
		scope := strings.Join(append(s.parents, s.title), headingSeparator)
		anchor := Anchor{Name: name, Kind: s.kind, Scope: scope, Line: s.first + 1, EndLine: s.last + 1, Markers: []string{name}}
		// The comments above a key explain it.
		top := s.first
		for top > 0 && o.isKeyComment(top-1) && !o.isMarker(top-1) {
			top--
		}
		o.regions = append(o.regions, region{anchor, block, o.lineSpan(top, s.last)})
	}
}
