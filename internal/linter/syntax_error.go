package linter

import (
	"slices"
	"sync"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/project/catalog"
)

// syntaxErrorRules returns the rules under which the known tools report a file that they cannot take.
var syntaxErrorRules = sync.OnceValue(func() (rules []string) {
	for name, a := range knownTools {
		for _, code := range a.syntaxErrors {
			rules = append(rules, catalog.Prefix(name)+"-"+code)
		}
	}
	return rules
})

// IsSyntaxError reports whether a finding says that its linter could not parse the file or, in Go, compile it.
func IsSyntaxError(f analysis.Finding) bool { return slices.Contains(syntaxErrorRules(), f.Rule) }
