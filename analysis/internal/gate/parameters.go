package gate

import (
	"fmt"

	"github.com/fixpack/fixpack/analysis/internal/rule"
)

var parameters = &rule.Rule{
	Doc: rule.Doc{
		ID: "AST-C102-PARAMETERS", Languages: gated,
		Severity: rule.Medium, Complexity: 0.6,
		Summary: "A function with more parameters than `max_parameters`. Off until that is set.",
		Why: "Callers mix up long lists of arguments. A receiver (`self`, `cls`, `this`) is not counted; " +
			"a variadic or destructured parameter counts as one.",
		Example:    "def draw(x, y, width, height, colour, border):\n    pass\n",
		UseInstead: "def draw(rectangle, colour, border):\n    pass\n",
		Fix:        "None.",
		References: []string{"https://docs.astral.sh/ruff/rules/too-many-arguments"},
	},
	Aliases: []string{"PLR0913", "R0913", "MAX-PARAMS"},
	Kinds:   functionKinds,
	Check:   eachFunction(func(s *rule.Settings) int { return s.MaxParameters }, checkParameters),
}

func checkParameters(p *rule.Pass, f function, limit int) {
	list, measured := p.Language.Gates.Parameters(f.node)
	if measured > limit {
		advice := advise(list.Span(),
			"Gather the parameters on {lines} that travel together into one object, so that at most %d are left, and update the callers.", limit)
		p.Report(f.overLimit(p, fmt.Sprintf("%d parameters", measured), measured, limit, []rule.Advice{advice}))
	}
}
