package python

import (
	"github.com/fixpack/fixpack/analysis/internal/rule"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

var finalNewline = &rule.Rule{
	Doc: rule.Doc{
		ID: "PY-S311-EOF-NL", Languages: inPython,
		Severity: rule.Low, Complexity: 0.1, Safety: rule.Safe, Always: true,
		Summary:    "No newline at the end of the file, or blank lines after it.",
		Why:        "Line-based tools expect exactly one final newline, and the next addition would show the last line as changed.",
		Example:    "width = 3",
		UseInstead: "width = 3  # A newline ends this last line.\n",
		Fix:        "Leaves exactly one.",
		References: []string{"https://docs.astral.sh/ruff/rules/missing-newline-at-end-of-file"},
	},
	Aliases: []string{"W292", "W391"},
	Check:   checkFinalNewline,
}

func checkFinalNewline(p *rule.Pass, _ syntax.Node) {
	if !p.Last || p.OpenString {
		return
	}
	var last line // the last line that must stay
	surplus := -1 // the offset of the blank lines after it, if there are any
	for l := range linesOf(p) {
		switch {
		case !l.isBlank():
			last = l
			surplus = -1
		case surplus >= 0:
		case endsInBackslash(p, last) && !last.isBlank():
			// A blank line after a backslash ends the statement, and must stay.
			last = l
		default:
			surplus = l.start
		}
	}
	switch {
	case last.next == 0:
		// A file of nothing but space is as good as empty.
	case surplus >= 0:
		p.Report(rule.Report{
			Span: syntax.Span{Start: surplus, End: len(p.Text)}, Message: "blank lines at the end of the file",
			Fix: deletion("Remove the blank lines", surplus, len(p.Text)),
		})
	case last.end == last.next && p.Text[last.end-1] != '\f':
		p.Report(rule.Report{
			Span: syntax.Span{Start: last.end, End: last.end}, Message: "no newline at the end of the file",
			Fix: &rule.Fix{Title: "Add a final newline", Edits: []text.Edit{rule.Insert(last.end, p.EOL)}},
		})
	}
}
