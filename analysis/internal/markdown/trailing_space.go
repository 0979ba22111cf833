package markdown

import (
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/fixpack/fixpack/analysis/internal/rule"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

var trailingSpace = &rule.Rule{
	Doc: rule.Doc{
		ID: "MD-S310-TRAILING-WS", Languages: inMarkdown,
		Severity: rule.Low, Complexity: 0.1, Safety: rule.Safe, Always: true,
		Summary: "Space at the end of a line that means nothing.",
		Why: "Trailing space cannot be seen, and it clutters diffs. Hard breaks (two spaces after text) are kept, " +
			"and so is all space in code, HTML blocks and front matter.",
		Example:    "# Title \n",
		UseInstead: "# Title\n",
		Fix:        "Removes it. The page renders as before.",
		References: []string{
			"https://spec.commonmark.org/0.31.2/#hard-line-breaks",
			"https://github.com/DavidAnson/markdownlint/blob/main/doc/md009.md",
		},
	},
	Check: checkTrailingSpace,
}

func checkTrailingSpace(p *rule.Pass, _ syntax.Node) {
	d := documentOf(p)
	kept := d.significantLineEnds()
	for line := range d.lines.LineCount() {
		start, end := max(d.lines.LineStart(line), d.body), d.lines.LineEnd(line)
		if start >= end || kept[end] {
			continue
		}
		content := strings.TrimRight(p.Text[start:end], " \t")
		// Without the space, a backslash would become a hard break, and "- [ ]" would stop being a task.
		if start+len(content) == end || strings.HasSuffix(content, `\`) || strings.HasSuffix(content, "[ ]") {
			continue
		}
		span := syntax.Span{Start: start + len(content), End: end}
		p.Report(rule.Report{
			Span: span, Message: "trailing whitespace",
			Fix: &rule.Fix{Title: "Remove trailing whitespace", Edits: []text.Edit{rule.Replace(span, "")}},
		})
	}
}

// significantLineEnds tells, by offset, at which line ends the space before has a meaning.
func (d *document) significantLineEnds() []bool {
	kept := make([]bool, len(d.lines.Text())+1)
	for _, b := range d.blocks {
		lines := d.contentLines(b)
		openTicks := 0
		for i, line := range lines {
			content := d.lines.Text()[line.Start:line.End]
			if b.isCode() || b.Kind() == ast.KindHTMLBlock {
				kept[line.End] = true
				continue
			}
			openTicks = ticksOpenAfter(content, openTicks)
			isBreak := strings.HasSuffix(content, "  ")
			if i == len(lines)-1 {
				// Two spaces on a block's last line make no hard break. They are kept all the same,
				// because some writers end every line so, and may be about to add another line.
				kept[line.End] = isBreak && !strings.HasSuffix(content, "   ") && b.Kind() != ast.KindHeading
			} else {
				kept[line.End] = isBreak || openTicks > 0
			}
		}
	}
	return kept
}

// ticksOpenAfter returns the length of the run of backticks whose code span is open after the line, or 0.
func ticksOpenAfter(line string, open int) int {
	for run := range strings.FieldsFuncSeq(line, func(r rune) bool { return r != '`' }) {
		switch open {
		case 0:
			open = len(run)
		case len(run):
			open = 0
		}
	}
	return open
}
