package javascript

import (
	"strings"

	"github.com/fixpack/fixpack/analysis/internal/rule"
	"github.com/fixpack/fixpack/internal/syntax"
)

var emptyCatch = &rule.Rule{
	Doc: rule.Doc{
		ID: "JS-E201-EMPTY-CATCH", Languages: inScripts,
		Severity: rule.Medium, Complexity: 0.5,
		Summary: "A `catch` with nothing in it.",
		Why: "An empty handler hides every error, a misspelt name as well as the one that was expected. " +
			"A comment in the block, or a parameter named `_` or `ignored`, shows that it is meant.",
		Example:    "try {\n  save();\n} catch (error) {}\n",
		UseInstead: "try {\n  save();\n} catch (error) {\n  console.error(\"could not save\", error);\n}\n",
		Fix:        "None.",
		References: []string{"https://eslint.org/docs/latest/rules/no-empty"},
	},
	Aliases: []string{"NO-EMPTY"},
	Kinds:   []string{"catch_clause"},
	Check:   checkCatch,
}

func checkCatch(p *rule.Pass, clause syntax.Node) {
	body := clause.Field("body")
	isEmpty := body.Exists() && strings.Trim(body.Text(), "{}; \t\r\n") == ""
	parameter := clause.Field("parameter").Text()
	isDeliberate := strings.HasPrefix(parameter, "_") || strings.HasPrefix(parameter, "ignore")
	if !isEmpty || isDeliberate {
		return
	}
	span := syntax.Span{Start: clause.Start(), End: body.Start() + len(strings.TrimSpace(body.Text()))}
	p.Report(rule.Report{
		Span: span, Message: "this empty catch hides every error",
		Advice: []rule.Advice{{Text: "Handle, log or rethrow the error on {lines}, or say in a comment there why it does not matter.", Spans: []syntax.Span{span}}},
	})
}
