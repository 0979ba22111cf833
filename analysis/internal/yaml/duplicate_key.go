package yaml

import (
	"fmt"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/fixpack/fixpack/analysis/internal/rule"
	"github.com/fixpack/fixpack/internal/syntax"
)

var duplicateKey = &rule.Rule{
	Doc: rule.Doc{
		ID: "YAML-E101-DUPLICATE-KEY", Languages: inYAML,
		Severity: rule.High, Complexity: 0.4,
		Summary: "A key that its mapping already has.",
		Why: "Most loaders keep the last value without a word, and the rest refuse the file. A key that overrides one merged with `<<` " +
			"is no duplicate, nor is one that a conda selector such as `# [win]` chooses, nor an Azure Pipelines directive such as `${{ else }}`.",
		Example: "port: 80\nhost: example.org\nport: 8080\n",
		Fix:     "None: only the author knows which value is meant.",
	},
	Check: checkDuplicates,
}

// templateDirective matches the keys that Azure Pipelines replaces with the entries below them.
var templateDirective = regexp.MustCompile(`^\$\{\{\s*(if|elseif|else|each|insert)[\s(}]`)

func checkDuplicates(p *rule.Pass, _ syntax.Node) {
	type identity struct{ tag, value string }
	s := streamOf(p)
	s.walk(func(mapping *yaml.Node) {
		if mapping.Kind != yaml.MappingNode {
			return
		}
		seen := make(map[identity]*yaml.Node, len(mapping.Content)/2)
		for key, value := range pairs(mapping) {
			if key.Kind != yaml.ScalarNode || key.Tag == "!!merge" || hasSelector(key) || hasSelector(value) || templateDirective.MatchString(key.Value) {
				continue
			}
			first, repeated := seen[identity{key.Tag, key.Value}]
			if !repeated {
				seen[identity{key.Tag, key.Value}] = key
				continue
			}
			p.Report(rule.Report{
				Span: s.span(key), Message: fmt.Sprintf("the key %.60q is already set on line %d", key.Value, first.Line),
				Advice: []rule.Advice{{Text: "Merge the entries on {lines} and {lines}, or remove the one that is not meant.", Spans: []syntax.Span{s.span(first), s.span(key)}}},
			})
		}
	})
}

func hasSelector(n *yaml.Node) bool {
	return strings.HasPrefix(strings.TrimLeft(n.LineComment, "# "), "[")
}
