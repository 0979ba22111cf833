// Package catalog holds what fixpack knows about the linters that it can run by name: their files,
// the built-in rules that they repeat, and their recipes. How each one is run is in package linter.
package catalog

import (
	"slices"
	"strings"
	"sync"

	"github.com/fixpack/fixpack/packs"
)

// A Tool is a linter that fixpack knows. It is shared, and must not be changed.
type Tool struct {
	// Name is the tool's key under [linters], as in "ruff".
	Name string
	// Prefix begins the IDs of its rules, as "RUFF" does in "RUFF-F401".
	Prefix string
	// Languages are fixpack's names of the languages whose files the tool gets by default.
	Languages []string
	// Extensions are those of further files that it gets by default, for which fixpack has no language.
	Extensions []string
	// Twins gives, for the ID of a built-in rule, the IDs of the tool's rules that report the same thing on the same lines.
	// AST-C103-NESTING has none: it is reported at the function, and the tools report at the block that is too deep.
	Twins map[string][]string
	// Replaces holds the IDs of the built-in rules that are dropped wherever the tool runs.
	Replaces []string
	// Gates holds the IDs of the tool's rules that limit a figure of a function or class. It is the first number in their message.
	Gates []string
	// FileGates are like Gates for a figure of a whole file.
	FileGates []string
	// OrganizesImports holds the IDs of the tool's rules whose fixes "Organize imports" applies.
	OrganizesImports []string
	// Recipes group the tool's findings by theme, in the order in which they claim findings.
	Recipes []packs.Recipe
}

// tools builds the catalog on first use, and not at start-up.
var tools = sync.OnceValue(func() []*Tool {
	return []*Tool{ruff(), eslint(), shellcheck(), golangciLint(), goVet(), biome()}
})

// Tools returns the known tools.
func Tools() []*Tool { return tools() }

// Names returns the names of the known tools.
func Names() []string {
	var names []string
	for _, tool := range tools() {
		names = append(names, tool.Name)
	}
	return names
}

// Named returns the known tool with that name, or nil.
func Named(name string) *Tool {
	for _, tool := range tools() {
		if tool.Name == name {
			return tool
		}
	}
	return nil
}

// IsGate reports whether a rule is among the Gates or FileGates of the known tool with that name.
func IsGate(name, rule string) bool {
	tool := Named(name)
	return tool != nil && slices.Contains(tool.Gates, rule) || IsFileGate(name, rule)
}

// IsFileGate is like [IsGate] for the FileGates alone.
func IsFileGate(name, rule string) bool {
	tool := Named(name)
	return tool != nil && slices.Contains(tool.FileGates, rule)
}

// Prefix returns what the IDs of a linter's rules begin with: a known tool's prefix, or else the name in upper case.
func Prefix(linterName string) string {
	if tool := Named(linterName); tool != nil {
		return tool.Prefix
	}
	return strings.ToUpper(linterName)
}
