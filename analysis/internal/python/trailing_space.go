package python

import (
	"github.com/fixpack/fixpack/analysis/internal/rule"
	"github.com/fixpack/fixpack/internal/syntax"
)

var trailingSpace = &rule.Rule{
	Doc: rule.Doc{
		ID: "PY-S310-TRAILING-WS", Languages: inPython,
		Severity: rule.Low, Complexity: 0.1, Safety: rule.Safe, Always: true,
		Summary:    "Space at the end of a line.",
		Why:        "Trailing space cannot be seen, and it clutters diffs. Space within a string is data, and is left alone.",
		Example:    "width = 3  \n",
		UseInstead: "width = 3\n",
		Fix:        "Removes it.",
		References: []string{"https://docs.astral.sh/ruff/rules/trailing-whitespace"},
	},
	Aliases: []string{"W291", "W293"},
	Check:   checkTrailingSpace,
}

func checkTrailingSpace(p *rule.Pass, _ syntax.Node) {
	for l := range linesOf(p) {
		if l.content == l.end || syntax.Covers(p.Strings, l.content) {
			continue
		}
		report := rule.Report{Span: syntax.Span{Start: l.content, End: l.end}, Message: "trailing whitespace"}
		// Without the space, a backslash would join the next line to this one.
		if !endsInBackslash(p, l) {
			report.Fix = deletion("Remove trailing whitespace", l.content, l.end)
		}
		p.Report(report)
	}
}
