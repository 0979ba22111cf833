package project

import (
	"github.com/fixpack/fixpack/internal/project/constraint"
	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/internal/project/trust"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/patch"
)

// Violations returns the constraints that changes would break.
func (s *Settings) Violations(changes []patch.Change) ([]constraint.Violation, error) {
	checker := constraint.Checker{Nearest: s.Policy, Resolve: s.project.resolve}
	return checker.Check(changes)
}

// ViolationsOfPolicyEdit is like [Settings.Violations] for a change that turns a rule off or on again. A policy
// that sets constraints does not protect itself from that, unless do_not_touch covers it.
func (s *Settings) ViolationsOfPolicyEdit(change patch.Change) ([]constraint.Violation, error) {
	checker := constraint.Checker{Nearest: s.Policy, Resolve: s.project.resolve, AllowsPolicyEdits: true}
	return checker.Check([]patch.Change{change})
}

// PatchViolations is like [Settings.Violations] for a patch from outside. aliases
// holds, by file, the paths through symlinks by which the patch named it.
//
// A policy that has never been readable is an error here even in a lenient project:
// its fallback knows no constraints, and so would let any patch through.
func (s *Settings) PatchViolations(changes []patch.Change, aliases map[string][]string) ([]constraint.Violation, error) {
	checker := constraint.Checker{Nearest: s.policyWithoutFallback, Resolve: s.project.resolve, Aliases: aliases}
	violations, err := checker.Check(changes)
	return append(s.project.trustViolations(changes), violations...), err
}

// trustViolations refuses a change to the records of trusted commands. They lie in
// the root when that is the home folder, as it is in a repository of dotfiles.
func (p *Project) trustViolations(changes []patch.Change) (violations []constraint.Violation) {
	dir, err := trust.Dir()
	if err != nil {
		return nil
	}
	protected, err := p.resolve(dir)
	if err != nil {
		return nil // it is outside the root
	}
	for _, change := range changes {
		// Some file systems ignore case.
		if isBelow(text.Folded(change.Path), text.Folded(protected)) {
			violations = append(violations, constraint.Violation{
				Constraint: constraint.ProtectedPolicy,
				Files:      []string{change.Path},
				Message:    text.ShowPath(change.Path) + " records which commands the user trusts; only `fixpack trust` may change it",
			})
		}
	}
	return violations
}

// RequirePolicy returns an error if the policy of the file at rel has never been readable, so that its constraints are unknown.
func (s *Settings) RequirePolicy(rel string) error {
	_, err := s.policyWithoutFallback(rel)
	return err
}

func (s *Settings) policyWithoutFallback(rel string) (*policy.Policy, error) {
	if file := s.policies.nearest(rel); file != nil && file.inForce.Hash == DefaultPolicy().Hash {
		if err := policy.ErrorOf(file.Problems); err != nil {
			return nil, err
		}
	}
	return s.Policy(rel)
}
