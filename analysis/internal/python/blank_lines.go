package python

import (
	"fmt"

	"github.com/fixpack/fixpack/analysis/internal/rule"
	"github.com/fixpack/fixpack/internal/syntax"
)

var blankLines = &rule.Rule{
	Doc: rule.Doc{
		ID: "PY-S312-BLANKLINES", Languages: inPython,
		Severity: rule.Low, Complexity: 0.1, Safety: rule.Safe, Always: true,
		Summary:    "More than two blank lines in a row.",
		Why:        "PEP 8 and every formatter stop at two blank lines, so more only make noise in a later diff. Blank lines within a string are data, and are left alone.",
		Example:    "width = 3\n\n\n\nheight = 4\n",
		UseInstead: "width = 3\n\n\nheight = 4\n",
		Fix:        "Leaves two.",
		References: []string{
			"https://peps.python.org/pep-0008/#blank-lines",
			"https://docs.astral.sh/ruff/rules/too-many-blank-lines",
		},
	},
	Aliases: []string{"E303"},
	Check:   checkBlankLines,
}

// checkBlankLines leaves blank lines at the end of the file to the finalNewline rule.
func checkBlankLines(p *rule.Pass, _ syntax.Node) {
	const allowed = 2
	run := 0     // the number of blank lines in a row so far
	surplus := 0 // the offset of the first one too many
	for l := range linesOf(p) {
		if l.isBlank() {
			run++
			if run == allowed+1 {
				surplus = l.start
			}
			continue
		}
		if run > allowed && !syntax.Covers(p.Strings, surplus) {
			p.Report(rule.Report{
				Span: syntax.Span{Start: surplus, End: l.start}, Block: true,
				Message: fmt.Sprintf("%d blank lines in a row", run),
				Fix:     deletion("Leave two blank lines", surplus, l.start),
			})
		}
		run = 0
	}
}
