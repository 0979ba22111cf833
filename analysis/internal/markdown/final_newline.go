package markdown

import (
	"strings"

	"github.com/fixpack/fixpack/analysis/internal/rule"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

var finalNewline = &rule.Rule{
	Doc: rule.Doc{
		ID: "MD-S311-EOF-NL", Languages: inMarkdown,
		Severity: rule.Low, Complexity: 0.1, Safety: rule.Safe, Always: true,
		Summary:    "No newline at the end of the file, or blank lines after it.",
		Why:        "Line-based tools expect exactly one final newline, and the next addition would show the last line as changed.",
		Example:    "# Title",
		UseInstead: "# Title\n\nA newline ends this last line.\n",
		Fix:        "Leaves exactly one. Blank lines in a fence that is never closed are code, and stay.",
		References: []string{"https://github.com/DavidAnson/markdownlint/blob/main/doc/md047.md"},
	},
	Check: checkFinalNewline,
}

func checkFinalNewline(p *rule.Pass, _ syntax.Node) {
	content := strings.TrimRight(p.Text, " \t\r\n")
	end := len(p.Text)
	surplus := text.NextLine(p.Text, len(content)) // where any blank lines after the content begin
	switch {
	case content == "" || content == text.BOM:
	case text.LineEnd(p.Text, len(content)) == end:
		p.Report(rule.Report{
			Span: syntax.Span{Start: end, End: end}, Message: "no newline at the end of the file",
			Fix: &rule.Fix{Title: "Add a final newline", Edits: []text.Edit{rule.Insert(end, p.EOL)}},
		})
	case surplus < end && !documentOf(p).hasContentFrom(surplus):
		span := syntax.Span{Start: surplus, End: end}
		p.Report(rule.Report{
			Span: span, Message: "blank lines at the end of the file",
			Fix: &rule.Fix{Title: "Remove the blank lines", Edits: []text.Edit{rule.Replace(span, "")}},
		})
	}
}

// hasContentFrom reports whether the last block has lines from offset on, as a fence that is never closed does.
func (d *document) hasContentFrom(offset int) bool {
	if len(d.blocks) == 0 {
		return false
	}
	lines := d.contentLines(d.blocks[len(d.blocks)-1])
	return len(lines) > 0 && lines[len(lines)-1].Start >= offset
}
