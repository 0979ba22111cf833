package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fixpack/fixpack/internal/pipeline"
	"github.com/fixpack/fixpack/packs"
)

// A selection is the options by which apply and refactor choose their plans.
type selection struct {
	allow, everywhere string
	plans             []string
	macros, noMacros  bool
	forceExclude      bool
}

func (s *selection) addFlags(cmd *cobra.Command) {
	choiceFlag(cmd, &s.allow, "allow", "take the plans decided AUTO, or SUGGEST as well", "auto", "suggest")
	cmd.Flags().StringSliceVar(&s.plans, "plan", nil, "take only the plan, pack or finding with this `ID`; may be repeated")
	cmd.Flags().StringVar(&s.everywhere, "everywhere", "", "take every fix of `RULE` that needs no review, as one plan")
	cmd.Flags().BoolVar(&s.macros, "macros", false, "make one plan of each pack, whatever the policy's prefer_packs says")
	cmd.Flags().BoolVar(&s.noMacros, "no-macros", false, "decide and fix each finding on its own")
	forceExcludeFlag(cmd, &s.forceExclude)
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		for _, pair := range [][2]string{{"macros", "no-macros"}, {"plan", "everywhere"}} {
			if cmd.Flags().Changed(pair[0]) && cmd.Flags().Changed(pair[1]) {
				return usageError(cmd, "give --%s or --%s, not both", pair[0], pair[1])
			}
		}
		// A script's empty variable must not turn one plan into all of them.
		if cmd.Flags().Changed("plan") && len(s.plans) == 0 || cmd.Flags().Changed("everywhere") && s.everywhere == "" {
			return usageError(cmd, "--plan needs an ID, and --everywhere a rule")
		}
		return nil
	}
}

func (s *selection) config(cmd *cobra.Command) pipeline.Config {
	config := pipeline.Config{ForceExclude: s.forceExclude}
	if cmd.Flags().Changed("macros") {
		config.Macros = &s.macros
	} else if cmd.Flags().Changed("no-macros") {
		config.Macros = new(!s.noMacros)
	}
	return config
}

// named reports whether plans were asked for by name, whatever is decided about them.
func (s *selection) named() bool { return len(s.plans) > 0 || s.everywhere != "" }

// fix returns what the selected plans make of the files, and prints the notices.
func (a *app) fix(ctx context.Context, t *target, report *pipeline.Report, s *selection) (*pipeline.Fixes, error) {
	var fixes *pipeline.Fixes
	plans, err := s.namedPlans(t, report)
	if err != nil {
		return nil, err
	}
	if s.named() {
		fixes, err = report.Fix(ctx, plans...)
	} else {
		update, erase := a.progress("Fixing")
		fixes, err = report.FixAll(ctx, decisionNamed(s.allow), update)
		erase()
	}
	if errors.Is(err, pipeline.ErrOverlap) || errors.Is(err, pipeline.ErrBreaksSyntax) {
		return nil, refusal{err}
	} else if err != nil {
		return nil, err
	}
	a.warnAll(fixes.Notices)
	return fixes, nil
}

func (s *selection) namedPlans(t *target, report *pipeline.Report) ([]*packs.Plan, error) {
	if s.everywhere == "" {
		plans, err := report.PlansNamed(s.plans...)
		if err != nil && !errors.Is(err, pipeline.ErrUnknownID) {
			err = refusal{err}
		}
		return plans, err
	}
	_, rules, err := t.rulesNamed(s.everywhere)
	if err != nil {
		return nil, err
	}
	if len(rules) > 1 {
		ids := make([]string, len(rules))
		for i, rule := range rules {
			ids[i] = rule.ID
		}
		return nil, fmt.Errorf("%q names several rules; choose one of %s", s.everywhere, strings.Join(ids, ", "))
	}
	plan, err := report.Everywhere(t.firstFile(), rules[0].ID)
	if err != nil {
		return nil, refusal{err}
	}
	return []*packs.Plan{plan}, nil
}

// scanFor is like scan for a command that was given IDs. With no paths typed,
// it looks for them in the whole project if the working directory lacks one.
func (a *app) scanFor(ctx context.Context, t *target, ids []string) (*pipeline.Report, error) {
	report, err := a.scan(ctx, t)
	if err != nil || len(t.typed) > 0 || t.here == t.Root().Dir() {
		return report, err
	}
	for _, id := range ids {
		if _, err := report.Lookup(id); err != nil {
			return t.Scan(ctx, nil, nil)
		}
	}
	return report, nil
}
