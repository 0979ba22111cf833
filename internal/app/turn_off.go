package app

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/fix"
	"github.com/fixpack/fixpack/internal/project/catalog"
	"github.com/fixpack/fixpack/internal/project/constraint"
	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/patch"
)

// RulesToTurnOff returns a finding's rule, and then the built-in twins that would report the same places once it is off.
// A twin that also checks other languages is left on.
func RulesToTurnOff(pol *policy.Policy, f *analysis.Finding) []string {
	rules := []string{f.Rule}
	tool := catalog.Named(f.Source)
	if tool == nil {
		return rules
	}
	isOtherLanguage := func(name string) bool { return !slices.Contains(tool.Languages, name) }
	for _, twin := range pol.Rules {
		runs := !pol.IsOff(twin.ID) && !slices.Contains(tool.Replaces, twin.ID)
		if runs && slices.Contains(tool.Twins[twin.ID], f.Rule) && !slices.ContainsFunc(twin.Languages, isOtherLanguage) {
			rules = append(rules, twin.ID)
		}
	}
	return rules
}

// CanEdit reports whether [App.PrepareTurnOff] may be able to edit a policy. It reads no disk.
func CanEdit(pol *policy.Policy) bool {
	_, isProtected := pol.Constraints.Protects(pol.Path)
	return !isProtected && !filepath.IsAbs(pol.Path)
}

// PrepareTurnOff returns the edit that turns rules off in the policy that governs the file at rel.
// If none does, it makes one in the root.
//
// It is the one edit that may change a policy which sets constraints, and so only a person's own choice may lead
// here. It changes nothing but the modes of those rules, so the constraints and the trusted commands stay as they are.
func (a *App) PrepareTurnOff(rel string, rules ...string) (*Edit, error) {
	name, err := a.policyFileOf(rel)
	if err != nil {
		return nil, err
	}
	change := patch.Change{}
	change.Path, err = a.Root().Resolve(name)
	if err != nil {
		return nil, fmt.Errorf("the policy %s is not in this project, so edit it by hand: %w", text.ShowPath(name), err)
	}
	change.Before, err = a.ReadFile(change.Path)
	change.Created = errors.Is(err, fs.ErrNotExist)
	if err != nil && !change.Created {
		return nil, err
	}
	change.After = change.Before
	for _, rule := range rules {
		if change.After, err = policy.TurnOff(name, change.After, rule); err != nil {
			return nil, err
		}
	}
	if !change.Created {
		if change, err = fix.ThroughApplier(a.project.Config().Format, change); err != nil {
			return nil, err
		}
	}
	violations, err := a.settings.ViolationsOfPolicyEdit(change)
	if err != nil {
		return nil, err
	}
	if err := refuseViolations(violations); err != nil {
		return nil, err
	}
	return &Edit{Changes: []patch.Change{change}}, nil
}

// policyFileOf returns the name of the policy file that governs the file at rel, or of the one that would.
func (a *App) policyFileOf(rel string) (string, error) {
	pol, err := a.settings.Policy(rel)
	switch {
	case err != nil:
		return "", err
	case pol.Path != "":
		return pol.Path, nil
	}
	// A policy.toml that holds something and yet governs nothing is another tool's.
	if src, err := a.ReadFile(policy.FileName); err == nil {
		if own, _ := policy.Parse(policy.FileName, src); own == nil {
			return policy.Pyproject, nil
		}
	}
	return policy.FileName, nil
}

// violationsOfRevert returns the constraints that a revert would break. It may turn a rule on again. That is
// told from the texts, as the journal's word for it could have been written by anyone.
func (a *App) violationsOfRevert(changes []patch.Change) ([]constraint.Violation, error) {
	if len(changes) == 1 && !changes[0].Deleted && policy.OnlyTurnsOff(changes[0].Path, changes[0].After, changes[0].Before) {
		return a.settings.ViolationsOfPolicyEdit(changes[0])
	}
	return a.settings.Violations(changes)
}
