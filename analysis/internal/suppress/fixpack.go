package suppress

import (
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/lazy"
	"github.com/fixpack/fixpack/internal/syntax"
)

// ignoreComment matches at the start of a comment, or after another tool's words: "# noqa  # fixpack: ignore[PY]".
var ignoreComment = lazy.Regexp(`(?i)(?:^|#)[\s/*<!-]*fixpack:[ \t]*ignore(-file)?[ \t]*\[([^\]#]*)\]`)

var fixpackForm = &form{tool: "fixpack", reasonMark: " -- "}

// readFixpack reads "fixpack: ignore[…]" and "fixpack: ignore-file[…]".
func readFixpack(s *source) []directive {
	var found []directive
	codeLine := 0
	for c := range s.commentsWith("fixpack:") {
		for match, end := range matchesIn(ignoreComment(), c.text) {
			names := splitList(match[2])
			d := s.onLine(c, withIDPrefix(names), true)
			d.spelling = c.spelling(fixpackForm, names, end)
			reach, hasReach := s.reaches[c.Span]
			switch {
			case match[1] != "":
				d.kind = wholeFile
			case hasReach:
				d.kind = local
				d.span = s.lineSpan(c.line, s.lines.Line(reach-1))
			case strings.TrimLeft(s.before(c), " \t{") == "": // JSX writes {/* comment */}
				// A run of comments is walked once, however many of them are directives.
				if codeLine <= c.line {
					codeLine = s.codeLineFrom(c.line + 1)
				}
				d.kind = local
				d.span = s.lineSpan(c.line, s.lastLineOfCode(codeLine))
			}
			found = append(found, d)
		}
	}
	return found
}

// A Name is a rule's name in one of fixpack's own comments.
type Name struct {
	// Span has offsets in the piece.
	syntax.Span
	// Text is the name as it is written.
	Text string
}

// Selects reports whether the name stands for r.
func (n Name) Selects(r Rule) bool { return withIDPrefix([]string{n.Text})(r) }

// OwnNames returns the names in fixpack's own comments. src is the piece's text.
func (p Piece) OwnNames(src string) []Name {
	var all []Name
	for _, d := range p.own {
		// The list ends where the rest of the comment begins, so it is searched from there.
		end := d.comment.End - len(d.rest)
		for _, name := range slices.Backward(d.names) {
			end = strings.LastIndex(src[:end], name)
			all = append(all, Name{syntax.Span{Start: end, End: end + len(name)}, name})
		}
	}
	return all
}

// withIDPrefix selects rules by their ID, or by a prefix of it that ends at a hyphen.
func withIDPrefix(names []string) selector {
	return func(r Rule) bool {
		id := strings.ToUpper(r.ID) + "-"
		return slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(id, strings.ToUpper(name)+"-") })
	}
}

// codeLineFrom returns the first line at or after line that is not a comment.
func (s *source) codeLineFrom(line int) int {
	for ; line < s.lines.LineCount(); line++ {
		content := strings.TrimLeft(s.lines.LineText(line), " \t{")
		if !syntax.Covers(s.comments, s.lines.LineEnd(line)-len(content)) {
			break
		}
	}
	return line
}

// lastLineOfCode extends a line over what follows it with no room for a
// comment between: decorators, continued lines and here-documents.
func (s *source) lastLineOfCode(line int) int {
	if !s.language.HasScopes() {
		return line
	}
	line = s.pastDecorators(line)
	for line+1 < s.lines.LineCount() {
		if redirect := HereDocument(s.Piece, s.lines.LineEnd(line)); redirect.Exists() {
			line = max(line+1, s.lines.Line(redirect.End()-1))
		} else if strings.HasSuffix(s.lines.LineText(line), `\`) {
			line++
		} else {
			break
		}
	}
	return line
}

// HereDocument returns the outermost shell here-document that holds offset. It runs from the line end above its text to its closing word.
func HereDocument(piece *syntax.Piece, offset int) syntax.Node {
	var outermost syntax.Node
	for n := piece.Root().At(offset); n.Exists(); n = n.Parent() {
		if n.Kind() == "heredoc" {
			outermost = n
		}
	}
	return outermost
}
