package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fixpack/fixpack/internal/app"
	"github.com/fixpack/fixpack/internal/fix"
	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/scan"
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
		emptyPlan := cmd.Flags().Changed("plan") && len(s.plans) == 0
		emptyRule := cmd.Flags().Changed("everywhere") && s.everywhere == ""
		if emptyPlan || emptyRule {
			return usageError(cmd, "--plan needs an ID, and --everywhere a rule")
		}
		return nil
	}
}

func (s *selection) config(cmd *cobra.Command) project.Config {
	config := project.Config{ForceExclude: s.forceExclude}
	if cmd.Flags().Changed("macros") {
		config.PreferPacks = &s.macros
	} else if cmd.Flags().Changed("no-macros") {
		config.PreferPacks = new(!s.noMacros)
	}
	return config
}

// named reports whether plans were asked for by name, whatever is decided about them.
func (s *selection) named() bool { return len(s.plans) > 0 || s.everywhere != "" }

// fix returns what the selected plans make of the files.
func (c *cli) fix(ctx context.Context, t *target, report *scan.Report, s *selection, opts fix.Options) (fixes *fix.Result, err error) {
	ctx, release := holdSignals(ctx)
	defer release()
	switch {
	case s.everywhere != "":
		fixes, err = fixEverywhere(ctx, t, report, s.everywhere)
	case len(s.plans) > 0:
		fixes, err = app.FixByID(ctx, report, opts, s.plans...)
	default:
		update, erase := c.progress("Fixing")
		opts.Progress = update
		fixes, err = fix.All(ctx, report, decisionNamed(s.allow), opts)
		erase()
	}
	return fixes, err
}

// fixEverywhere fixes the one rule that name stands for, which may be the start of its ID.
func fixEverywhere(ctx context.Context, t *target, report *scan.Report, name string) (*fix.Result, error) {
	// A linter's rules are known only by their findings.
	isNamed := func(e *packs.Entry) bool { return e.Source != "" && strings.EqualFold(e.Rule, name) }
	if i := slices.IndexFunc(report.Entries, isNamed); i >= 0 {
		return app.FixEverywhere(ctx, report, t.firstFile(), report.Entries[i].Rule)
	}
	pol, err := t.policy()
	if err != nil {
		return nil, err
	}
	if _, ok := pol.LinterOf(name); ok && len(pol.RulesNamed(name)) == 0 {
		return nil, fmt.Errorf("no finding of %s %w; name one rule in full, of a linter that is switched on", name, fix.ErrNoneEverywhere)
	}
	rules, err := rulesNamed(pol, name)
	if err != nil {
		return nil, err
	}
	if len(rules) > 1 {
		ids := make([]string, len(rules))
		for i, rule := range rules {
			ids[i] = rule.ID
		}
		return nil, fmt.Errorf("%q names several rules; choose one of %s", name, strings.Join(ids, ", "))
	}
	return app.FixEverywhere(ctx, report, t.firstFile(), rules[0].ID)
}

// scanFor is like scan for a command that was given IDs. With no paths typed,
// it looks for them in the whole project if the working directory lacks one.
func (c *cli) scanFor(ctx context.Context, t *target, ids []string) (*scan.Report, error) {
	report, err := c.scan(ctx, t, scan.Options{}, ids...)
	if err != nil || len(t.typed) > 0 || t.workDir == t.root().Dir() || app.HasAll(report, ids) {
		return report, err
	}
	whole := *t
	whole.paths = nil
	return c.quietly().scan(ctx, &whole, scan.Options{}, ids...)
}
