package javascript

import (
	"regexp"

	"github.com/fixpack/fixpack/analysis/internal/rule"
	"github.com/fixpack/fixpack/internal/syntax"
)

var eval = &rule.Rule{
	Doc: rule.Doc{
		ID: "JS-Q203-EVAL", Languages: inScripts,
		Severity: rule.High, Complexity: 0.5,
		Summary:    "The global `eval`, called on code.",
		Why:        "Whoever controls the evaluated text can run any code. `window.eval` and `(0, eval)` count too. A call on a quoted name, as in `eval(\"require\")`, is left alone: it only hides the name from a bundler.",
		Example:    "const settings = eval(text);\n",
		UseInstead: "const settings = JSON.parse(text);\n",
		Fix:        "None.",
		References: []string{"https://eslint.org/docs/latest/rules/no-eval"},
	},
	Aliases: []string{"NO-EVAL"},
	Kinds:   []string{"call_expression"},
	Check:   checkEval,
}

var quotedName = regexp.MustCompile("^[\"'`][A-Za-z_][\\w.]*[\"'`]$")

func checkEval(p *rule.Pass, call syntax.Node) {
	if !isGlobal(p, unwrap(call.Field("function")), "eval") {
		return
	}
	if code := unwrap(call.Field("arguments").First()); !code.Exists() || quotedName.MatchString(code.Text()) {
		return
	}
	p.Report(rule.Report{
		Span: call.Span(), Message: "eval runs any code that it is given",
		Advice: []rule.Advice{{
			Text:  "Replace the eval on {lines} with code that does the one thing needed: JSON.parse, a property look-up or import().",
			Spans: []syntax.Span{call.Span()},
		}},
	})
}
