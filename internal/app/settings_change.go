package app

import (
	"slices"

	"github.com/fixpack/fixpack/internal/linter"
	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/patch"
)

// ChangesSettings reports whether a change is to what decides the findings: a policy, or the configuration of a linter that runs.
func (a *App) ChangesSettings(c patch.Change) bool {
	if a.project.ChangesPolicy(c) {
		return true
	}
	pol, err := a.settings.Policy(c.Path)
	return err == nil && slices.ContainsFunc(pol.Linters, func(l *policy.Linter) bool {
		return linter.ChangesConfiguration(l, c.Path, c.Before, c.After)
	})
}
