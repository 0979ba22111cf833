package pipeline

import (
	"fmt"
	"slices"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/packs"
)

// OffersEverywhere returns the title of the project-wide fix that an editor offers on
// one of the file's entries, and reports false if there is none. It scans nothing.
func (f *File) OffersEverywhere(e *packs.Entry) (title string, ok bool) {
	if f.settings.project.root == nil || !e.Fixable() || e.Alone.By == packs.BySkiplist {
		return "", false
	}
	if recipe, ok := projectRecipe(f.Policy.Packs.Recipes, e.Rule); ok {
		return recipe.ID + ": fix across the project", true
	}
	return "Fix every " + e.Rule + " in the project", e.Fix.Safety != analysis.Review
}

func projectRecipe(recipes []packs.Recipe, rule string) (packs.Recipe, bool) {
	for _, recipe := range recipes {
		if recipe.Context == packs.Project && slices.Contains(recipe.Rules, rule) {
			return recipe, true
		}
	}
	return packs.Recipe{}, false
}

// Everywhere returns one plan that fixes a rule, given by its full ID, in all of the
// report. Where the policy for rel has a project recipe with that rule, it is that
// recipe's. Otherwise it takes each of the rule's fixes that needs no review.
func (r *Report) Everywhere(rel, rule string) (*packs.Plan, error) {
	pol, err := r.settings.policy(rel)
	if err != nil {
		return nil, err
	}
	recipe, declared := projectRecipe(pol.Packs.Recipes, rule)
	if !declared {
		recipe = packs.Recipe{ID: "EVERY_" + rule, Rules: []string{rule}, Context: packs.Project, Description: "Every finding of one rule"}
	}
	var findings []analysis.Finding
	for _, e := range r.Entries {
		if !slices.Contains(recipe.Rules, e.Rule) || e.Alone.By == packs.BySkiplist {
			continue
		}
		if declared && r.File(e.Path).Policy == pol || !declared && e.Fixable() && e.Fix.Safety != analysis.Review {
			findings = append(findings, *e.Finding)
		}
	}
	opts := r.settings.packOptions(pol)
	opts.Recipes, opts.MinFindings = []packs.Recipe{recipe}, 1
	if !declared {
		opts.Modes = nil // each finding's own policy has had its say
	}
	switch found := packs.Find(findings, opts).Packs; {
	case len(found) > 0 && found[0].Overlap:
		return nil, fmt.Errorf("%w among the fixes of %s; apply them file by file", ErrOverlap, rule)
	case len(found) > 0 && found[0].Plan != nil:
		return found[0].Plan, nil
	}
	return nil, fmt.Errorf("no finding of %s has a fix that can be applied across the project", rule)
}
