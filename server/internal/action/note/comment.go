package note

import (
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

// commentsOf returns the comments of src in order. With no grammar to ask, only
// those count that have a line to themselves.
func commentsOf(lang *syntax.Language, src string) (spans []syntax.Span) {
	if lang.HasScopes() {
		return syntax.Parse(lang, src).Comments()
	}
	offset := 0
	for line := range text.EachLine(src) {
		content := strings.TrimSpace(line)
		isHTML := strings.HasPrefix(content, "<!--") && strings.HasSuffix(content, "-->")
		isLineComment := lang != nil && lang.Comment != "" && strings.HasPrefix(content, lang.Comment)
		if isHTML || isLineComment {
			start := offset + strings.Index(line, content)
			spans = append(spans, syntax.Span{Start: start, End: start + len(content)})
		}
		offset += len(line)
	}
	return spans
}

// selectedComments returns the span of all comments that a selection touches. It reports false if the selection holds code too.
func selectedComments(comments []syntax.Span, src string, start, end int) (all syntax.Span, ok bool) {
	at := start
	for _, c := range comments {
		if c.End <= start || c.Start >= end || start == end {
			continue
		}
		if at < c.Start && strings.TrimSpace(src[at:c.Start]) != "" {
			return all, false
		}
		if !ok {
			all.Start = c.Start
			ok = true
		}
		all.End = c.End
		at = c.End
	}
	return all, ok && strings.TrimSpace(src[min(at, end):end]) == ""
}

// todoComment returns the TODO or FIXME comment on the line of offset, with the comment lines that continue it.
func todoComment(comments []syntax.Span, src string, offset int) (syntax.Span, bool) {
	from := text.LineStart(src, offset)
	to := text.LineEnd(src, offset)
	i := slices.IndexFunc(comments, func(c syntax.Span) bool {
		return c.Start < to && c.End > from && tag().MatchString(firstWords(src[c.Start:c.End]))
	})
	if i < 0 {
		return syntax.Span{}, false
	}
	span := comments[i]
	indent := src[text.LineStart(src, span.Start):span.Start]
	for _, next := range comments[i+1:] {
		words := firstWords(src[next.Start:next.End])
		follows := strings.TrimSpace(indent) == "" && src[span.End:next.Start] == text.EOL(src[span.End:])+indent
		if !follows || words == "" || tag().MatchString(words) || directive().MatchString(words) {
			break
		}
		span.End = next.End
	}
	return span, true
}

func firstWords(comment string) string {
	for line := range text.EachLine(comment) {
		if words := wordsOf(line); words != "" {
			return words
		}
	}
	return ""
}

// wordsOf returns a line of a comment without its delimiters.
func wordsOf(line string) string {
	line = strings.TrimPrefix(strings.TrimSpace(line), "<!--")
	line = strings.TrimSuffix(strings.TrimSuffix(line, "-->"), "*/")
	return strings.TrimSpace(strings.TrimLeft(line, "#/*!"))
}
