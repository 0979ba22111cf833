package loop

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/fixpack/fixpack/internal/app"
	"github.com/fixpack/fixpack/internal/fix"
	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/packs"
	"github.com/fixpack/fixpack/patch"
)

// makeOwnFixes makes the fixes that are decided AUTO, as far as they pass the checks. The others stay in the packet.
func (l *loop) makeOwnFixes(ctx context.Context) error {
	fixes, err := fix.All(ctx, l.report, packs.Auto, fix.Options{})
	if err != nil {
		return err
	}
	untried := slices.DeleteFunc(slices.Clone(fixes.Plans), func(plan *packs.Plan) bool { return l.failedFixes[plan.ID] })
	if len(untried) == 0 {
		return nil
	}
	if len(untried) < len(fixes.Plans) {
		if fixes, err = fixes.Only(ctx, untried); err != nil {
			return err
		}
	}
	verified, err := l.app.VerifyFixes(ctx, fixes, app.CheckOptions{Typed: l.passingChecks()})
	// A constraint such as max_files_changed may refuse them all. The agent can still make them bit by bit.
	if errors.As(err, new(*patch.Error)) {
		l.opts.Warn("fixpack's own fixes are left to the agent: " + err.Error())
		for _, plan := range untried {
			l.failedFixes[plan.ID] = true
		}
		return nil
	}
	if err != nil {
		return err
	}
	for _, left := range verified.LeftOut {
		l.failedFixes[left.Plan.ID] = true
		l.opts.Warn(fmt.Sprintf("%q is left to the agent: %s", left.Plan.Title(), left.Reason()))
	}
	for _, warning := range verified.Fixes.Warnings() {
		l.opts.Warn(warning)
	}
	return l.writeOwnFixes(ctx, verified)
}

func (l *loop) writeOwnFixes(ctx context.Context, verified *app.VerifiedFixes) (err error) {
	edit := verified.Edit
	if len(edit.Changes) == 0 {
		return nil
	}
	edit.Command = "run (own fixes)"
	if err := l.app.Write(ctx, edit); err != nil {
		return err
	}
	l.opts.Say(fmt.Sprintf("Applied %s in %s (run %s).", text.Count(len(verified.Fixes.Plans), "AUTO plan"), text.Count(len(edit.Changes), "file"), edit.Journal))
	l.report, err = l.scan(ctx)
	// The checks that passed have passed with the fixes too. The fixes may have mended another.
	if err == nil && len(l.passingChecks()) < len(l.checks) {
		l.checks, err = l.runChecks(ctx)
	}
	return err
}

func (l *loop) passingChecks() (passing []*policy.Check) {
	for i, result := range l.checks {
		if result.Passed {
			passing = append(passing, l.opts.Checks[i])
		}
	}
	return passing
}
