package analysis

import (
	"cmp"

	"github.com/fixpack/fixpack/analysis/internal/rule"
)

// Options adjust an analysis. The zero value gives the defaults.
type Options struct {
	// Language is one of those that [Rules] name. By default the path or the shebang tells.
	Language string
	// Disabled holds the full IDs of the rules not to run.
	Disabled []string
	// HTTPTimeout is the number of seconds that fixes add to a call. The default is 10.
	HTTPTimeout float64
	// MaxComplexity caps a function's cyclomatic complexity. The default is 10.
	MaxComplexity int
	// These gates are off until set.
	MaxParameters, MaxNesting, MaxFunctionLines int

	Imports ImportOrder
	// Queries are a team's own rules.
	Queries []*Query
}

// ImportOrder tells the import rule which modules are the project's own. Its fields are
// Off, the module patterns StandardLibrary, ThirdParty, FirstParty and LocalFolder, the
// file's top-level Package, and Sources, the top-level modules in the source folders.
type ImportOrder = rule.ImportOrder

func (o *Options) settings() rule.Settings {
	return rule.Settings{
		HTTPTimeout:   cmp.Or(o.HTTPTimeout, 10),
		MaxComplexity: cmp.Or(o.MaxComplexity, 10),
		MaxParameters: o.MaxParameters, MaxNesting: o.MaxNesting, MaxFunctionLines: o.MaxFunctionLines,
		Imports: o.Imports,
	}
}
