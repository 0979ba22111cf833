package anchors

import (
	"cmp"
	"path"
	"slices"
	"sort"
	"strings"

	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

// A source is a file's text, without any BOM, and what its grammar says about it.
// Its methods count lines from 0.
type source struct {
	path, text string
	lines      *text.Mapper
	language   *syntax.Language // never nil

	// These are nil in a language with no grammar.
	file     *syntax.File
	scopes   []syntax.Scope
	comments []syntax.Span

	// omission says why some of the file's anchors are left out. It is usually empty.
	omission string
}

// unknownLanguage stands for a file that has no language. None of its facts hold.
var unknownLanguage = &syntax.Language{}

func readSource(path, src string) *source {
	src = strings.TrimPrefix(src, text.BOM)
	lang := cmp.Or(syntax.Detect(path, src), unknownLanguage)
	s := &source{path: path, text: src, lines: text.NewMapper(src), language: lang}
	if lang.HasScopes() {
		s.file = syntax.ParseOutline(lang, src)
		s.scopes = s.file.Scopes()
		s.comments = s.file.Comments()
		if gap, _ := s.file.FirstGap(); gap.Unchecked() {
			s.omission = gap.Message
		}
		s.scopes = keepFirst(s, s.scopes)
	}
	if lang.HasIndentedBlocks {
		s.scopes = s.withTrailingComments(s.scopes)
	}
	return s
}

// keepFirst returns as many of a file's scopes or sections as may be anchors, and notes if that is not all.
// Ten megabytes can hold a million, and each takes two kilobytes to index.
func keepFirst[T any](s *source, all []T) []T {
	const maxAnchors = 100_000
	if len(all) <= maxAnchors {
		return all
	}
	s.omission = "it passes the limit of 100,000 anchors"
	return all[:maxAnchors]
}

// withTrailingComments lengthens each scope by the comments that are indented under it
// after its last statement. The grammar puts those outside the scope, but one of them may be
// the END marker of a pair inside it.
func (s *source) withTrailingComments(scopes []syntax.Scope) []syntax.Scope {
	scopes = slices.Clone(scopes)
	for i, scope := range scopes {
		depth := len(s.indent(s.lines.Line(scope.Header)))
		for line := s.lines.Line(scope.End-1) + 1; line < s.lines.LineCount(); line++ {
			content := strings.TrimSpace(s.lines.LineText(line))
			if content == "" {
				continue
			}
			if !strings.HasPrefix(content, s.language.Comment) || len(s.indent(line)) <= depth {
				break
			}
			scopes[i].End = s.lines.LineEnd(line)
		}
	}
	return scopes
}

// markers returns the file's markers in order. One in a string, in a Markdown code
// block or in a patch is only quoted, and does not count.
func (s *source) markers() (markers []marker) {
	if !strings.Contains(s.text, markerKeyword) || slices.Contains(syntax.PatchExtensions, path.Ext(s.path)) {
		return nil
	}
	fence := ""
	for line := range s.lines.LineCount() {
		if s.language.HasCodeFences {
			fence = fenceAfter(s.lines.LineText(line), fence)
		}
		if m, ok := parseMarker(s.markerComment(line)); ok && fence == "" {
			m.line = line
			markers = append(markers, m)
		}
	}
	return markers
}

func (s *source) isMarker(line int) bool {
	_, ok := parseMarker(s.markerComment(line))
	return ok
}

// markerComment returns the part of a line that is a comment with the keyword in it.
// With no grammar to ask, that is the whole line.
func (s *source) markerComment(line int) string {
	content := s.lines.LineText(line)
	at := strings.Index(content, markerKeyword)
	if at < 0 {
		return ""
	}
	// In a language that has only block comments, a marker must begin its line with one.
	if s.language.Comment == "" && !strings.HasPrefix(content, s.language.BlockComment.Open) {
		return ""
	}
	if s.file == nil {
		return content
	}
	start := s.lines.LineStart(line)
	comment, ok := s.commentAt(start + at)
	if !ok {
		return ""
	}
	return s.text[max(comment.Start, start):min(comment.End, start+len(content))]
}

// fenceAfter returns the Markdown fence that is open after line, given the one that was open before it.
// "" means none.
func fenceAfter(line, open string) string {
	line = strings.TrimSpace(line)
	switch {
	case open != "" && strings.HasPrefix(line, open) && strings.Trim(line, open[:1]) == "":
		return ""
	case open == "" && (strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~")):
		return line[:len(line)-len(strings.TrimLeft(line, line[:1]))]
	}
	return open
}

func (s *source) commentAt(offset int) (syntax.Span, bool) {
	i := sort.Search(len(s.comments), func(i int) bool { return s.comments[i].End > offset })
	if i == len(s.comments) || s.comments[i].Start > offset {
		return syntax.Span{}, false
	}
	return s.comments[i], true
}

// commentEndingOn returns the first line of the comment that ends on line. It reports false
// if there is none, or if the comment shares a line with code.
func (s *source) commentEndingOn(line int) (first int, ok bool) {
	content := strings.TrimRight(s.lines.LineText(line), " \t")
	comment, ok := s.commentAt(s.lines.LineStart(line) + len(content) - 1)
	if content == "" || !ok || s.lines.Line(comment.End-1) != line {
		return 0, false
	}
	return s.lines.Line(comment.Start), s.beginsLine(comment.Start)
}

// beginsLine reports whether only indentation comes before offset on its line.
func (s *source) beginsLine(offset int) bool {
	line := s.lines.Line(offset)
	return s.lines.LineStart(line)+len(s.indent(line)) == offset
}

func (s *source) indent(line int) string { return text.Indent(s.lines.LineText(line)) }

// topLine returns the first line of a scope together with the comments just above
// it, which document it or carry directives for it.
func (s *source) topLine(scope syntax.Scope) int {
	top := s.lines.Line(scope.Start)
	if !s.beginsLine(scope.Start) {
		return top
	}
	preamble := s.preambleLines()
	for top > preamble {
		first, ok := s.commentEndingOn(top - 1)
		if !ok || s.isMarker(top-1) || s.indent(first) != s.indent(top) {
			break
		}
		top = first
	}
	return top
}

// preambleLines returns how many lines must stay at the very top to work: a shebang, and
// the declaration of an encoding, which may be on the first or the second line.
func (s *source) preambleLines() int {
	if s.language.HasCodingLine {
		for line := min(2, s.lines.LineCount()) - 1; line >= 0; line-- {
			if declaresEncoding(s.lines.LineText(line)) {
				return line + 1
			}
		}
	}
	if strings.HasPrefix(s.text, "#!") && !strings.HasPrefix(s.text, "#![") {
		return 1
	}
	return 0
}

func declaresEncoding(line string) bool {
	isComment := strings.HasPrefix(strings.TrimSpace(line), "#")
	return isComment && (strings.Contains(line, "coding:") || strings.Contains(line, "coding="))
}

// lastLine returns the line of the text's last byte, so a final newline adds no line.
func (s *source) lastLine() int { return s.lines.Line(max(0, len(s.text)-1)) }

// lineSpan returns the bytes of the lines from first to last.
func (s *source) lineSpan(first, last int) syntax.Span {
	return syntax.Span{Start: s.lines.LineStart(first), End: s.lines.LineStart(last + 1)}
}
