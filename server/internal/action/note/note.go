// Package note reads a comment as a request for a change, and carries it to an anchor:
// as a comment in that anchor's language, or as the start of a patch.
package note

import (
	"strings"

	"github.com/fixpack/fixpack/internal/lazy"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

// maxLength bounds a note, in bytes. A longer comment is a licence, or code that is commented out.
const maxLength = 4096

// A Note is one comment, or several that follow each other.
type Note struct {
	// Span is where it stands, delimiters included.
	syntax.Span
	// Lines are its words, without the comment's delimiters.
	Lines []string
}

var (
	tag = lazy.Regexp(`^(TODO|FIXME)\b(\([^)]*\))?[:!-]*\s*`)
	// A marker or a linter's directive acts on the code where it stands, so it must not be moved.
	directive = lazy.Regexp(`(?i)^=+ *ANCHOR:|^(fixpack|noqa|nosec|ruff|flake8|type|pylint|go|gosec|nolint)(:|$)|^(eslint-|@ts-|shellcheck )`)
)

// At returns the comments that are selected from start up to end or, with nothing
// selected, the TODO or FIXME comment on the line of start.
func At(lang *syntax.Language, src string, start, end int) (Note, bool) {
	if start == end && !hasTag(src[text.LineStart(src, start):text.LineEnd(src, start)]) {
		return Note{}, false // most cursors, and no parse is needed to tell
	}
	found := commentsOf(lang, src)
	span, ok := selectedComments(found, src, start, end)
	if !ok {
		span, ok = todoComment(found, src, start)
	}
	if !ok || span.End-span.Start > maxLength {
		return Note{}, false
	}
	n := Note{Span: span}
	for line := range text.EachLine(src[span.Start:span.End]) {
		words := wordsOf(line)
		if directive().MatchString(words) {
			return Note{}, false
		}
		if words != "" {
			n.Lines = append(n.Lines, words)
		}
	}
	return n, n.Request() != ""
}

func hasTag(line string) bool {
	return strings.Contains(line, "TODO") || strings.Contains(line, "FIXME")
}

// Request returns what the note asks for.
func (n Note) Request() string { return tag().ReplaceAllString(strings.Join(n.Lines, " "), "") }

// Cut returns the edit that takes the note out, with its lines if it has them to itself.
func (n Note) Cut(src string) text.Edit {
	from := text.LineStart(src, n.Start)
	to := text.LineEnd(src, n.End)
	before := strings.TrimRight(src[from:n.Start], " \t")
	after := strings.TrimSpace(src[n.End:to])
	switch {
	case after != "":
		return text.Edit{Start: n.Start, End: n.End}
	case before != "":
		return text.Edit{Start: from + len(before), End: to}
	}
	return text.Edit{Start: from, End: text.NextLine(src, to)}
}

// Blank returns src without the note's words, but with every line where it was.
// A ranking must not find a request in the request itself.
func (n Note) Blank(src string) string {
	var ends strings.Builder
	for line := range text.EachLine(src[n.Start:n.End]) {
		ends.WriteString(line[len(text.TrimEOL(line)):])
	}
	return src[:n.Start] + ends.String() + src[n.End:]
}
