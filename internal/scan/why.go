package scan

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/linter"
	"github.com/fixpack/fixpack/internal/project/catalog"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/packs"
)

// Why says in a sentence or a few why one of the file's findings matters. Code stands between backticks.
// For a linter's rule that is what its built-in twin says, or else the linter, or else the theme of its recipe.
func (f *File) Why(finding *analysis.Finding) string {
	if rule, ok := f.documentedRule(finding); ok {
		return text.Sentences(rule.Why)[0] // the others say what the rule leaves alone
	}
	if why := linter.NoteOn(finding.Rule).Why; why != "" {
		return why
	}
	why := fmt.Sprintf("It fails this project's %s check.", finding.Source)
	if tool := catalog.Named(finding.Source); tool != nil {
		for _, recipe := range tool.Recipes {
			if slices.ContainsFunc(recipe.Rules, func(name string) bool { return packs.Matches(name, finding.Rule) }) {
				return fmt.Sprintf("%s The kind of problem: %s.", why, recipe.Description)
			}
		}
	}
	return why
}

// UseInstead returns an example of code that does not have a finding's fault, or "".
func (f *File) UseInstead(finding *analysis.Finding) string {
	rule, _ := f.documentedRule(finding)
	return cmp.Or(linter.NoteOn(finding.Rule).UseInstead, rule.UseInstead)
}

// documentedRule returns the rule of one of fixpack's own findings, or the built-in twin of a linter's.
func (f *File) documentedRule(finding *analysis.Finding) (analysis.Rule, bool) {
	if finding.Source == "" {
		return f.Rule(finding), true
	}
	if twins := builtinTwins()[finding.Rule]; len(twins) > 0 {
		return f.Policy.RulesNamed(slices.Min(twins))[0], true
	}
	return analysis.Rule{}, false
}
