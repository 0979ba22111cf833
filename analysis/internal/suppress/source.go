package suppress

import (
	"iter"
	"regexp"
	"strings"
	"unicode"

	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

// A source is a piece with its lines and comments, which is what a dialect reads.
type source struct {
	*syntax.Piece
	language *syntax.Language
	lines    *text.Mapper
	comments []syntax.Span
	reaches  map[syntax.Span]int
	// lowerComments holds all the comments in lower case, so that one search can rule out a dialect.
	lowerComments string

	pythonLines []pythonLine // filled on first use
	// blocks holds the last answer of restOfBlock for each indentation, so that a block is walked once.
	blocks map[int]syntax.Span
}

// A comment is one comment, with its delimiters. line is the one on which it begins.
type comment struct {
	syntax.Span
	text string
	line int
}

// spelling returns the spelling of a directive of c that ends at the offset end of its text.
func (c comment) spelling(f *form, names []string, end int) spelling {
	return spelling{form: f, comment: c.Span, names: names, rest: c.text[end:]}
}

// matchesIn yields the groups of each match of pattern in s, and the offset at which the match ends.
func matchesIn(pattern *regexp.Regexp, s string) iter.Seq2[[]string, int] {
	return func(yield func([]string, int) bool) {
		for _, offsets := range pattern.FindAllStringSubmatchIndex(s, -1) {
			groups := make([]string, len(offsets)/2)
			for i := range groups {
				if start := offsets[2*i]; start >= 0 {
					groups[i] = s[start:offsets[2*i+1]]
				}
			}
			if !yield(groups, offsets[1]) {
				return
			}
		}
	}
}

// commentsWith yields the comments that contain word, ignoring case. word must be in lower case.
func (s *source) commentsWith(word string) iter.Seq[comment] {
	return func(yield func(comment) bool) {
		if !strings.Contains(s.lowerComments, word) {
			return
		}
		for _, span := range s.comments {
			content := s.Text[span.Start:span.End]
			if !strings.Contains(strings.ToLower(content), word) {
				continue
			}
			if !yield(comment{span, content, s.lines.Line(span.Start)}) {
				return
			}
		}
	}
}

func joinInLowerCase(src string, spans []syntax.Span) string {
	size := 0
	for _, span := range spans {
		size += span.End - span.Start
	}
	var joined strings.Builder
	joined.Grow(size)
	for _, span := range spans {
		joined.WriteString(src[span.Start:span.End])
	}
	return strings.ToLower(joined.String())
}

// before returns the text on c's line that comes before it.
func (s *source) before(c comment) string {
	return strings.TrimPrefix(s.Text[s.lines.LineStart(c.line):c.Start], text.BOM)
}

// isAlone reports whether no code comes before c on its line.
func (s *source) isAlone(c comment) bool { return strings.TrimSpace(s.before(c)) == "" }

// lineSpan returns the span of the lines from first to last. It includes the offset
// at the end of the last, where a finding such as a missing newline lies.
func (s *source) lineSpan(first, last int) syntax.Span {
	last = min(last, s.lines.LineCount()-1)
	return syntax.Span{Start: s.lines.LineStart(min(first, last)), End: s.lines.LineEnd(last) + 1}
}

// onLine returns the directive of a comment that applies to its own line.
func (s *source) onLine(c comment, selects selector, namesRules bool) directive {
	d := directive{selects: selects, kind: lastLine, span: s.lineSpan(c.line, c.line)}
	if namesRules {
		d.kind = anyLine
	}
	return d
}

// nextLineSpan returns what a comment for the next line covers, and false if no line follows it.
func (s *source) nextLineSpan(c comment) (syntax.Span, bool) {
	next := s.lines.Line(c.End) + 1
	if next >= s.lines.LineCount() {
		return syntax.Span{}, false
	}
	return s.lineSpan(next, s.pastDecorators(next)), true
}

// pastDecorators returns the line on which a definition proper begins, if its
// decorators or attributes begin on line. Otherwise it returns line.
func (s *source) pastDecorators(line int) int {
	if line >= s.lines.LineCount() {
		return line
	}
	start := s.lines.LineStart(line) + len(text.Indent(s.lines.LineText(line)))
	scopes := s.Scopes()
	if i := syntax.ScopeAt(scopes, start); i >= 0 && start < scopes[i].Header {
		return s.lines.Line(scopes[i].Header)
	}
	return line
}

// splitList returns the words of a list that commas or space divide.
func splitList(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
}

// isCode reports whether a line is neither blank nor a comment that begins with "#".
func isCode(line string) bool {
	line = strings.TrimSpace(line)
	return line != "" && line[0] != '#'
}
