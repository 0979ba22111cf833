package javascript

import (
	"github.com/fixpack/fixpack/analysis/internal/rule"
	"github.com/fixpack/fixpack/internal/syntax"
)

var eval = &rule.Rule{
	Doc: rule.Doc{
		ID: "JS-Q203-EVAL", Languages: inScripts,
		Severity: rule.High, Complexity: 0.5,
		Summary: "The global `eval`, called on anything but a constant string.",
		Why:     "Whoever controls the text can run any code. `window.eval` and `(0, eval)` count too.",
		Example: "const settings = eval(text);\n",
		Fix:     "None.",
	},
	Aliases: []string{"NO-EVAL"},
	Kinds:   []string{"call_expression"},
	Check:   checkEval,
}

func checkEval(p *rule.Pass, call syntax.Node) {
	if !isGlobal(p, unwrap(call.Field("function")), "eval") {
		return
	}
	code := unwrap(call.Field("arguments").First())
	if !code.Exists() || code.Kind() == "string" || code.Kind() == "template_string" && !code.Child("template_substitution").Exists() {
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
