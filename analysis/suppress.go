package analysis

import (
	"slices"
	"sort"
	"strings"

	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

// suppressions are the directives of one piece.
type suppressions struct {
	file  []directive
	lines []lineDirective // in order
}

// A lineDirective covers the lines from its own to last, which is further down for one that stands alone.
type lineDirective struct {
	directive
	line, last int
}

func readSuppressions(comments []syntax.Span, lines *text.Mapper) (s suppressions) {
	src := lines.Text()
	below := 0
	for _, comment := range comments {
		for _, d := range parseDirectives(src[comment.Start:comment.End]) {
			if d.wholeFile {
				s.file = append(s.file, d)
				continue
			}
			line := lines.Line(comment.Start)
			last := line
			if isAlone(src[lines.LineStart(line):comment.Start]) && (d.tool == fixpack || d.tool == shellcheck) {
				below = codeLineFrom(lines, max(below, line+1), comments)
				last = below
			}
			s.lines = append(s.lines, lineDirective{d, line, last})
		}
	}
	return s
}

func isAlone(before string) bool {
	return strings.TrimLeft(strings.TrimPrefix(before, text.BOM), " \t{") == ""
}

// codeLineFrom passes over further comments and decorators to the line that a directive is meant for.
func codeLineFrom(lines *text.Mapper, line int, comments []syntax.Span) int {
	for ; line < lines.LineCount(); line++ {
		content := lines.LineText(line)
		indent := len(text.Indent(content))
		if !strings.HasPrefix(content[indent:], "@") && !syntax.Covers(comments, lines.LineStart(line)+indent) {
			break
		}
	}
	return line
}

// cover reports whether a directive silences r. Formatters move comments within a
// statement, so one on a later line of the finding counts too, if it names the rule or
// the finding is a call or a statement that ends there.
func (s suppressions) cover(r report) bool {
	from := sort.Search(len(s.lines), func(i int) bool { return s.lines[i].line > r.line })
	for _, d := range slices.Backward(s.lines[:from]) {
		if d.last >= r.line && d.covers(&r) {
			return true
		}
		if d.line < r.line-maxStackedComments {
			break
		}
	}
	for _, d := range s.lines[from:] {
		if d.line > r.endLine {
			break
		}
		if d.last == d.line && (d.codes != nil || d.line == r.endLine && !r.Block) && d.covers(&r) {
			return true
		}
	}
	return false
}

// maxStackedComments bounds the search for a directive above a finding.
const maxStackedComments = 50

// Ignore returns the edit that suppresses f, one of r's findings, with a comment.
// It reports false where no comment can stand.
func (r *Result) Ignore(f Finding) (Edit, bool) {
	src := r.file.Text
	comment := r.file.Language.Comment + " fixpack: ignore[" + shortID(f.Rule) + "]"
	start, end := text.LineStart(src, f.Start), text.LineEnd(src, f.Start)
	if start == 0 && strings.HasPrefix(src, text.BOM) {
		start = len(text.BOM)
	}
	line := src[start:end]
	if strings.TrimSpace(line) == "" || strings.HasPrefix(line, "#!") {
		return Edit{}, false
	}
	literals := r.file.Strings()
	if above := text.TrimEOL(src[:start]); !strings.HasSuffix(above, `\`) && !syntax.Covers(literals, len(above)) || above == "" {
		return Edit{Start: start, End: start, New: text.Indent(line) + comment + text.EOL(src[len(above):])}, true
	}
	for _, at := range []int{end, text.LineEnd(src, f.End)} {
		if !strings.HasSuffix(src[:at], `\`) && !syntax.Covers(literals, at) {
			return Edit{Start: at, End: at, New: "  " + comment}, true
		}
	}
	return Edit{}, false
}

// shortID returns "PY-S101" for a built-in rule, and a team's own ID whole.
func shortID(id string) string {
	for _, r := range builtinRules() {
		if r.ID == id {
			return strings.Join(strings.Split(id, "-")[:2], "-")
		}
	}
	return id
}
