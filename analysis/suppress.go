package analysis

import (
	"sort"
	"strings"

	"github.com/fixpack/fixpack/analysis/internal/rule"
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

func readSuppressions(pass *rule.Pass, lines *text.Mapper) (s suppressions) {
	if isGenerated(pass) {
		s.file = append(s.file, directive{tool: generator})
	}
	comments, reaches := commentsOf(pass)
	firstCode := pass.Root().First().Start()
	var below codeBelow
	for _, comment := range comments {
		for _, d := range parseDirectives(pass.Text[comment.Start:comment.End]) {
			line := lines.Line(comment.Start)
			last := line
			if reach, ok := reaches[comment]; ok {
				last = lines.Line(reach - 1)
			} else if d.nextLine && isAlone(pass.Text[lines.LineStart(line):comment.Start]) {
				if line >= below.line {
					below = findCodeBelow(pass, lines, codeLineFrom(lines, line+1, comments))
				}
				if last = below.headerEnd; d.tool == shellcheck {
					last = below.commandEnd
				}
			}
			// ShellCheck takes a directive above the first command for the whole file's.
			if d.wholeFile || d.tool == shellcheck && comment.End <= firstCode {
				s.file = append(s.file, d)
			} else {
				s.lines = append(s.lines, lineDirective{d, line, last})
			}
		}
	}
	return s
}

func commentsOf(pass *rule.Pass) (comments []syntax.Span, reaches map[syntax.Span]int) {
	find := languages[pass.Language.Name].Comments
	if find == nil {
		return pass.Comments, nil
	}
	reaches = map[syntax.Span]int{}
	for _, c := range find(pass) {
		if comments = append(comments, c.Span); c.Reach > 0 {
			reaches[c.Span] = c.Reach
		}
	}
	return comments, reaches
}

// isAlone allows for the brace of JSX's {/* comment */}.
func isAlone(before string) bool {
	return strings.TrimLeft(strings.TrimPrefix(before, text.BOM), " \t{") == ""
}

// codeLineFrom passes over further comments.
func codeLineFrom(lines *text.Mapper, line int, comments []syntax.Span) int {
	for ; line < lines.LineCount(); line++ {
		content := lines.LineText(line)
		if !syntax.Covers(comments, lines.LineEnd(line)-len(strings.TrimLeft(content, " \t{"))) {
			break
		}
	}
	return line
}

// codeBelow is the line that a directive stands above, and the last lines of what begins there.
type codeBelow struct {
	line int
	// headerEnd takes in decorators and continued lines, and commandEnd, as ShellCheck does, a whole command.
	headerEnd, commandEnd int
}

func findCodeBelow(pass *rule.Pass, lines *text.Mapper, line int) codeBelow {
	code := codeBelow{line, line, line}
	if line >= lines.LineCount() || !pass.Language.HasScopes() {
		return code
	}
	start := lines.LineStart(line) + len(text.Indent(lines.LineText(line)))
	scopes := pass.Scopes()
	if i := syntax.ScopeAt(scopes, start); i >= 0 && start < scopes[i].Header {
		code.headerEnd = lines.Line(scopes[i].Header)
	}
	for code.headerEnd+1 < lines.LineCount() && strings.HasSuffix(lines.LineText(code.headerEnd), `\`) {
		code.headerEnd++
	}
	command := pass.Root().At(start)
	for command.Parent().Start() == start && command.Parent().Parent().Exists() {
		command = command.Parent()
	}
	code.commandEnd = max(line, lines.Line(max(command.End()-1, 0)))
	return code
}

// cover reports whether a directive silences r. Formatters move comments within a
// statement, so one on a later line of the finding counts too, if it names the rule or
// the finding is a call or a statement that ends there.
func (s suppressions) cover(r report) bool {
	from := sort.Search(len(s.lines), func(i int) bool { return s.lines[i].line > r.line })
	for _, d := range s.lines[max(0, from-maxDirectivesAbove):from] {
		if d.last >= r.line && d.covers(&r) {
			return true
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

// maxDirectivesAbove bounds the search for a directive above a finding.
const maxDirectivesAbove = 50
