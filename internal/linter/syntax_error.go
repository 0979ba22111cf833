package linter

import (
	"slices"

	"github.com/fixpack/fixpack/analysis"
)

// syntaxErrorRules are those under which the tools report a file that they cannot take.
var syntaxErrorRules = []string{
	"RUFF-" + ruffSyntaxError, "RUFF-E999", "ESLINT-" + eslintSyntaxError, "SHELLCHECK-SC1072", "VET-" + goTypeError,
	"GOLANGCI-" + goTypeError,
}

// IsSyntaxError reports whether a finding says that its linter could not parse the file or, in Go, compile it.
func IsSyntaxError(f analysis.Finding) bool { return slices.Contains(syntaxErrorRules, f.Rule) }
