package gate

import (
	"fmt"

	"github.com/fixpack/fixpack/analysis/internal/rule"
)

var nesting = &rule.Rule{
	Doc: rule.Doc{
		ID: "AST-C103-NESTING", Languages: gated,
		Severity: rule.Medium, Complexity: 0.6,
		Summary: "A function whose blocks nest deeper than `max_nesting`. Off until that is set.",
		Why: "A reader must keep every enclosing condition in mind. Each `if`, loop, `switch`, `match` and `try` " +
			"is a level; an `else if` is not, and an inner function starts again from zero.",
		Example: "def notify(teams):\n    for team in teams:\n        for user in team:\n            if user.active:\n" +
			"                if user.email:\n                    send(user)\n",
		UseInstead: "def notify(teams):\n    for team in teams:\n        for user in team:\n            if user.active and user.email:\n                send(user)\n",
		Fix:        "None. The Fix Packet names the blocks to extract, by their lines.",
		References: []string{"https://docs.astral.sh/ruff/rules/too-many-nested-blocks"},
	},
	Aliases: []string{"PLR1702", "R1702", "MAX-DEPTH", "NESTIF"},
	Kinds:   functionKinds,
	Check:   eachFunction(func(s *rule.Settings) int { return s.MaxNesting }, checkNesting),
}

func checkNesting(p *rule.Pass, f function, limit int) {
	const maxAdvice = 5
	measured := 0
	blocks := f.outline()
	for _, b := range blocks {
		measured = max(measured, b.depth)
	}
	if measured <= limit {
		return
	}
	exits := f.findExits()
	var advice []rule.Advice
	for _, b := range blocks {
		if b.depth == limit+1 && len(advice) < maxAdvice {
			advice = append(advice, exits.adviseExtracting(b.node.Span(),
				"The %s on {lines} is at depth %d: extract it into a function, or leave the blocks around it early.", b.name(), b.depth))
		}
	}
	p.Report(f.overLimit(p, fmt.Sprintf("a nesting depth of %d", measured), measured, limit, advice))
}
