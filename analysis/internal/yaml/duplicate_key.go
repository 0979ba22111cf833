package yaml

import (
	"fmt"

	"go.yaml.in/yaml/v4"

	"github.com/fixpack/fixpack/analysis/internal/rule"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/syntax/datafile"
)

var duplicateKey = &rule.Rule{
	Doc: rule.Doc{
		ID: "YAML-E101-DUPLICATE-KEY", Languages: inYAML,
		Severity: rule.High, Complexity: 0.4,
		Summary: "A key that its mapping already has.",
		Why: "Most loaders silently keep the last value of a repeated key, and the rest refuse the file. A key that overrides one merged with `<<` " +
			"is no duplicate, nor is one that a conda selector such as `# [win]` chooses, nor an Azure Pipelines directive such as `${{ else }}`.",
		Example:    "port: 80\nhost: example.org\nport: 8080\n",
		UseInstead: "host: example.org\nport: 8080\n",
		Fix:        "None: only the author knows which value is meant.",
		References: []string{"https://yaml.org/spec/1.2.2/#3211-nodes"},
	},
	Check: checkDuplicates,
}

func checkDuplicates(p *rule.Pass, _ syntax.Node) {
	s := streamOf(p)
	datafile.RepeatedKeys(s.documents, func(key, first *yaml.Node) {
		p.Report(rule.Report{
			Span: s.span(key), Message: fmt.Sprintf("the key %.60q is already set on line %d", key.Value, first.Line),
			Advice: []rule.Advice{{Text: "Merge the entries on {lines} and {lines}, or remove the one that is not meant.", Spans: []syntax.Span{s.span(first), s.span(key)}}},
		})
	})
}
