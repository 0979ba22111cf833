package scan

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/linter"
	"github.com/fixpack/fixpack/internal/project/catalog"
	"github.com/fixpack/fixpack/internal/project/policy"
)

// A Scope says which findings count. In the zero value those count that the policy wants.
type Scope struct {
	// NewSince is a git revision. It takes the place of the policy's new_since.
	NewSince string
	// DefaultSince is the revision for the files whose policy has no new_since.
	DefaultSince string
	// AllFindings lets old findings count too, whatever NewSince and the policy say.
	AllFindings bool
	// Select, if not empty, names the only rules that count, as a policy names rules.
	Select []string
	// Ignore names rules that do not count, even if Select has them.
	Ignore []string
	// Exclude covers the files that are not looked at.
	Exclude policy.Patterns
}

// revisionFor returns the revision since which the findings under a policy must be new, or "" if all count.
func (s *Scope) revisionFor(pol *policy.Policy) string {
	if s.AllFindings {
		return ""
	}
	return cmp.Or(s.NewSince, pol.NewSince, s.DefaultSince)
}

// Unnarrowed returns the file with all its findings, if a scope has left out some that the policy would not. Otherwise it returns nil.
func (f *File) Unnarrowed() *File {
	if f.scope == nil || f.scope.NewSince == "" && len(f.scope.Select)+len(f.scope.Ignore) == 0 {
		return nil
	}
	all := f.clone()
	all.scope = nil
	all.hidesOld = false
	all.mergeFindings()
	return all
}

// chosen returns those of a file's findings that Select and Ignore leave.
func (s *Scope) chosen(pol *policy.Policy, findings []analysis.Finding) []analysis.Finding {
	if s == nil || len(s.Select)+len(s.Ignore) == 0 {
		return findings
	}
	counts := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(findings), func(f analysis.Finding) bool {
		if _, known := counts[f.Rule]; !known {
			isSelected := len(s.Select) == 0 || namesRule(pol, s.Select, f.Rule)
			counts[f.Rule] = isSelected && !namesRule(pol, s.Ignore, f.Rule)
		}
		// A syntax error says that the chosen rules could not be checked.
		return !counts[f.Rule] && !linter.IsSyntaxError(f)
	})
}

// namesRule reports whether one of names stands for a rule, or for a built-in twin whose place it takes.
func namesRule(pol *policy.Policy, names []string, rule string) bool {
	for _, id := range append([]string{rule}, builtinTwins()[rule]...) {
		if slices.ContainsFunc(names, func(name string) bool { return pol.StandsFor(name, id) }) {
			return true
		}
	}
	return false
}

// checkRuleNames returns an error for a name that the policy of none of some files knows, or that
// selects only rules which do not run. Either would otherwise read as a clean result.
func (s *scanner) checkRuleNames(files []string) (err error) {
	scope := s.opts.Scope
	if len(scope.Select)+len(scope.Ignore) == 0 {
		return nil
	}
	var policies []*policy.Policy
	for _, rel := range append([]string{"."}, files...) {
		// A policy that is broken ends the scan later, if it governs a source file.
		if pol, err := s.settings.Policy(rel); err == nil && !slices.Contains(policies, pol) {
			policies = append(policies, pol)
		}
	}
	for _, name := range slices.Concat(scope.Select, scope.Ignore) {
		if !slices.ContainsFunc(policies, func(pol *policy.Policy) bool { return pol.Knows(name) }) {
			err = errors.Join(err, fmt.Errorf("no rule is named %q; the nearest is %s, and a linter's rule begins with its prefix, as in RUFF-F401",
				name, policies[0].NearestRule(name)))
		}
	}
	var imported []string
	for _, report := range s.opts.Imports {
		imported = append(imported, report.Sources()...)
	}
	for _, name := range scope.Select {
		if err == nil && !slices.ContainsFunc(policies, func(pol *policy.Policy) bool { return pol.Runs(name, imported) }) {
			err = fmt.Errorf("%q selects no rule that runs here; switch on its linter, or change its mode in the policy", name)
		}
	}
	return err
}

// unseenRuleNotices tells of each selected name of a linter's rules that none of the findings has. fixpack
// does not know which rules a linter has on, so it cannot tell a clean result from a mistyped name.
func (s *scanner) unseenRuleNotices(files []*File) (notices []string) {
	for _, name := range s.opts.Scope.Select {
		var linterName string
		isSeen := slices.ContainsFunc(files, func(f *File) bool {
			if found, ok := f.Policy.LinterOf(name); ok && !strings.EqualFold(name, catalog.Prefix(found)) {
				linterName = found
			}
			return slices.ContainsFunc(f.Findings, func(finding analysis.Finding) bool { return f.Policy.StandsFor(name, finding.Rule) })
		})
		if !isSeen && linterName != "" {
			notices = append(notices, fmt.Sprintf("%s found nothing for %s; it would say the same of a rule that is mistyped, or off in its configuration", linterName, name))
		}
	}
	return notices
}
