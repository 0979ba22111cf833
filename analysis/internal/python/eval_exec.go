package python

import (
	"strings"

	"github.com/fixpack/fixpack/analysis/internal/rule"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

var evalExec = &rule.Rule{
	Doc: rule.Doc{
		ID: "PY-Q203-EVAL-EXEC", Languages: inPython,
		Severity: rule.High, Complexity: 0.5, Safety: rule.Review,
		Summary:    "The builtin `eval` or `exec`.",
		Why:        "Whoever controls the evaluated text can run any code.",
		Example:    "def parse(text):\n    return eval(text)\n",
		UseInstead: "import ast\n\n\ndef parse(text):\n    return ast.literal_eval(text)\n",
		Fix:        "Calls `ast.literal_eval` in place of a one-argument `eval`. That reads literals only, so check what the text may hold.",
		References: []string{
			"https://docs.python.org/3/library/ast.html#ast.literal_eval",
			"https://docs.astral.sh/ruff/rules/suspicious-eval-usage",
			"https://docs.astral.sh/ruff/rules/exec-builtin",
		},
	},
	Kinds: []string{"call"},
	Check: checkEval,
}

func checkEval(p *rule.Pass, call syntax.Node) {
	function := callee(p, call, func(method string) bool { return method == "eval" || method == "exec" })
	if function != "builtins.eval" && function != "builtins.exec" {
		return
	}
	name := strings.TrimPrefix(function, "builtins.")
	report := rule.Report{Span: call.Span(), Message: name + " runs any code that it is given", Aliases: []string{"S102", "B102", "W0122"}}
	if name == "eval" {
		report.Aliases = []string{"S307", "B307", "PGH001", "W0123"}
		report.Fix = literalEval(p, call)
	}
	if report.Fix == nil {
		report.Advice = []rule.Advice{{
			Text:  "Replace the " + name + " on {lines} with code that does the one thing needed: a look-up table, getattr, importlib or a parser.",
			Spans: []syntax.Span{call.Span()},
		}}
	}
	p.Report(report)
}

func literalEval(p *rule.Pass, call syntax.Node) *rule.Fix {
	args := argumentsOf(call)
	if len(args.positional) != 1 || len(args.keywords) > 0 || args.hasStar || args.hasDoubleStar {
		return nil
	}
	// literal_eval takes no code object.
	if resolve(p, args.positional[0]) == "builtins.compile"+callPrefix {
		return nil
	}
	name, needs, ok := standardName(p, call, "ast", "literal_eval")
	if !ok {
		return nil
	}
	return &rule.Fix{Title: "Use ast.literal_eval", Edits: []text.Edit{rule.Replace(call.First().Span(), name)}, Needs: needs}
}
