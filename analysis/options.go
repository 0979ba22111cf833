package analysis

import (
	"cmp"
	"slices"
	"sync"

	"github.com/fixpack/fixpack/analysis/internal/rule"
	"github.com/fixpack/fixpack/analysis/internal/suppress"
)

// Options adjust an analysis. The zero value gives the defaults.
type Options struct {
	// Language is one of those that [Rules] name. By default it is detected from the path or the shebang.
	Language string
	// Disabled holds the full IDs of the rules not to run.
	Disabled []string
	// HTTPTimeout is the number of seconds that fixes add to a call. The default is 10.
	HTTPTimeout float64
	// MaxComplexity is the limit on a function's cyclomatic complexity. The default is 10.
	MaxComplexity int
	// MaxParameters is the limit on a function's parameters. By default there is none.
	MaxParameters int
	// MaxNesting is the limit on the depth of a function's blocks. By default there is none.
	MaxNesting int
	// MaxFunctionLines is the limit on a function's lines of code. By default there is none.
	MaxFunctionLines int

	// Imports tells the import rule which modules are the project's own.
	Imports ImportOrder
	// Queries are a team's own rules, from [CompileQuery].
	Queries []*Query
}

// ImportOrder tells the import rule what a Python project's layout and its Ruff or isort settings say.
// It has these fields:
//
//	// Off says that the project asks for an order that the rule does not implement.
//	Off bool
//	// StandardLibrary holds the modules, or patterns with *, that the project counts as standard.
//	StandardLibrary []string
//	// ThirdParty holds those that it counts as other people's.
//	ThirdParty []string
//	// FirstParty holds those that it counts as its own.
//	FirstParty []string
//	// LocalFolder holds those that it sorts with the relative imports.
//	LocalFolder []string
//	// Package is the top-level package that the file is part of.
//	Package string
//	// Sources are the top-level modules in the project's source folders.
//	Sources []string
type ImportOrder = rule.ImportOrder

func (o *Options) settings() rule.Settings {
	return rule.Settings{
		HTTPTimeout:      cmp.Or(o.HTTPTimeout, 10),
		MaxComplexity:    cmp.Or(o.MaxComplexity, 10),
		MaxParameters:    o.MaxParameters,
		MaxNesting:       o.MaxNesting,
		MaxFunctionLines: o.MaxFunctionLines,
		Imports:          o.Imports,
		Rules:            o.knownRules(),
	}
}

var knownBuiltinRules = sync.OnceValue(func() (known []suppress.Rule) {
	for _, r := range builtinRules() {
		known = append(known, suppress.Rule{ID: r.ID, Aliases: r.Aliases})
	}
	return slices.Clip(known)
})

func (o *Options) knownRules() []suppress.Rule {
	known := knownBuiltinRules()
	for _, q := range o.Queries {
		known = append(known, suppress.Rule{ID: q.doc.ID})
	}
	return known
}
