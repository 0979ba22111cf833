package analysis

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/analysis/internal/rule"
	"github.com/fixpack/fixpack/analysis/internal/suppress"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/patch"
)

// A Suppression is a comment that silences findings: one of fixpack's own, a linter's or a type checker's.
type Suppression struct {
	// Path is the file's path after the change.
	Path string
	// Line is the line on which the comment begins, from 1.
	Line int
	// Comment is its text, with its delimiters.
	Comment string
	// Reason is the reason that it gives, or "".
	Reason string
	// Template is set if Reason is not. It is the comment with "<reason>" where its tool takes one.
	Template string
}

// AddedSuppressions returns the suppression comments that changes add, by file and then in source order.
//
// A comment is not added if the file had it before, on whatever line, or if it came with its line
// of code from another of the files. It is added if it now names more rules, or reaches further.
func AddedSuppressions(changes []patch.Change) []Suppression {
	var before, after []*suppressionAt
	var markers []Suppression
	for _, c := range changes {
		old, wasGenerated := suppressionsIn(cmp.Or(c.MovedFrom, c.Path), c.Before)
		now, isGenerated := suppressionsIn(c.Path, c.After)
		// Nobody can give a reason in a generated file. But to call a file generated does not make it so.
		if isGenerated && (wasGenerated || c.Created) {
			continue
		}
		if line, comment := generatedMarker(c.After); isGenerated && line > 0 {
			markers = append(markers, markerAsSuppression(c.Path, line, comment))
		}
		for _, s := range slices.Concat(old, now) {
			s.path = c.Path
			s.mayBeRenamed = c.Created || c.Deleted
		}
		before = append(before, old...)
		after = append(after, now...)
	}
	for _, keyOf := range pairings {
		pair(before, after, keyOf, func(old, now suppress.Written) bool { return old.Covers(now) && now.Covers(old) })
		pair(before, after, keyOf, suppress.Written.Covers)
	}
	added := slices.Concat(markers, unpaired(after))
	slices.SortStableFunc(added, func(a, b Suppression) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line))
	})
	return added
}

// markerAsSuppression describes the comment by which a file that people wrote is now called generated, and so goes unchecked.
func markerAsSuppression(path string, line int, comment string) Suppression {
	s := Suppression{Path: path, Line: line, Comment: comment}
	marker := suppress.Marker(comment)
	s.Reason = marker.Reason
	if s.Reason == "" {
		s.Template = marker.WithReason(comment, "<reason>")
	}
	return s
}

// A suppressionAt is one tool's directive at its place in a file.
type suppressionAt struct {
	suppress.Written
	path    string
	line    int
	comment string
	// code is the code on the comment's line or, if it stands alone, the line below it, less all space.
	code string
	// mayBeRenamed says that the file was created or deleted. That is how git shows a renamed file that it does not track yet.
	mayBeRenamed bool
	isPaired     bool
}

// A pairingKey is what an old comment and a new one must have in common to be the same.
type pairingKey struct {
	tool               string
	reach              suppress.Reach
	path, code, reason string
}

// pairings holds the ways to tell that a comment is an old one, the surest first, so that
// of several alike the right one is left over. Each reports false of a comment that it cannot pair.
var pairings = []func(*suppressionAt) (pairingKey, bool){
	// It is still on its line of code.
	func(s *suppressionAt) (pairingKey, bool) { return pairingKey{path: s.path, code: s.code}, true },
	// That line has gone to another file.
	func(s *suppressionAt) (pairingKey, bool) {
		return pairingKey{code: s.code}, s.Reach == suppress.Statement
	},
	// That line has changed, or the comment has moved to another.
	func(s *suppressionAt) (pairingKey, bool) { return pairingKey{path: s.path, reason: s.Reason}, true },
	// The same has happened in a renamed file.
	func(s *suppressionAt) (pairingKey, bool) { return pairingKey{reason: s.Reason}, s.mayBeRenamed },
}

// pair marks each new comment for which there is an old one that has its key and fits it. An old comment is used once.
func pair(before, after []*suppressionAt, keyOf func(*suppressionAt) (pairingKey, bool), fits func(old, now suppress.Written) bool) {
	group := func(all []*suppressionAt) map[pairingKey][]*suppressionAt {
		groups := map[pairingKey][]*suppressionAt{}
		for _, s := range all {
			if key, ok := keyOf(s); ok && !s.isPaired {
				key.tool = s.Tool
				key.reach = s.Reach
				groups[key] = append(groups[key], s)
			}
		}
		return groups
	}
	olds := group(before)
	for key, news := range group(after) {
		candidates := olds[key]
		for _, now := range news {
			i := slices.IndexFunc(candidates, func(old *suppressionAt) bool { return fits(old.Written, now.Written) })
			if i < 0 {
				continue
			}
			candidates[i].isPaired = true
			now.isPaired = true
			// This takes it out of the list without moving all the others.
			candidates[i] = candidates[0]
			candidates = candidates[1:]
		}
	}
}

// unpaired returns the comments that have a directive with no old partner. A comment may have several.
func unpaired(directives []*suppressionAt) (added []Suppression) {
	var last *suppressionAt
	for _, d := range directives {
		if d.isPaired {
			continue
		}
		s := Suppression{Path: d.path, Line: d.line, Comment: d.comment, Reason: d.Reason}
		if s.Reason == "" {
			s.Template = d.WithReason(d.comment, "<reason>")
		}
		isSameComment := last != nil && last.path == d.path && last.line == d.line && last.Span == d.Span
		if !isSameComment {
			added = append(added, s)
		} else if s.Reason == "" {
			added[len(added)-1] = s
		}
		last = d
	}
	return added
}

// suppressionsIn returns the directives in a file's text, and whether a tool wrote the file.
func suppressionsIn(path, src string) (found []*suppressionAt, generated bool) {
	lang := syntax.Detect(path, src)
	if lang == nil || src == "" || checkSource(src) != nil {
		return nil, false
	}
	c := newChecker(path, lang, &Options{})
	file := syntax.Parse(lang, src)
	context := &rule.Context{Path: path, Settings: &c.settings, File: file}
	lines := text.NewMapper(src)
	for i, part := range file.Parts {
		facts, _ := c.prepare(part.Piece)
		pass := context.NewPass(i, facts)
		for _, w := range readSuppressions(pass, text.NewMapper(part.Text)).Written() {
			start, end := part.Offset+w.Start, part.Offset+w.End
			found = append(found, &suppressionAt{
				Written: w, line: lines.Line(start) + 1, comment: strings.TrimSpace(src[start:end]), code: codeAt(lines, start, end),
			})
		}
	}
	return found, isGenerated(path, file)
}

// codeAt returns the code that the comment between two offsets is about, less all space.
func codeAt(lines *text.Mapper, start, end int) string {
	// Enough to tell lines apart. A minified line may have a great many comments.
	const longest = 400
	src := lines.Text()
	code := strings.TrimPrefix(src[max(lines.LineStart(lines.Line(start)), start-longest):start], text.BOM)
	if below := lines.Line(end) + 1; strings.Trim(code, " \t{") == "" && below < lines.LineCount() {
		code = text.Shorten(lines.LineText(below), longest)
	}
	return strings.Join(strings.Fields(code), "")
}
