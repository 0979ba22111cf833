package cli

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"path"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/app"
	"github.com/fixpack/fixpack/internal/fix"
	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/packs"
	"github.com/fixpack/fixpack/patch"
)

func (c *cli) explainCommand() *cobra.Command {
	var id string
	cmd := &cobra.Command{
		Use:        "explain [RULE | --plan ID [PATH...]]",
		Short:      "Explain a rule, or the decision on a plan",
		SuggestFor: []string{"rule", "rules", "why"},
		Long: `Explain a rule, or the score and decision of a plan, pack or finding.
With no argument, list the rules.`,
		Example: `  fixpack explain PY-S101
  fixpack explain --plan 7395ee66aeec`,
		ValidArgsFunction: c.completeRule,
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case cmd.Flags().Changed("plan"):
				return c.explainPlan(cmd.Context(), id, args)
			case len(args) > 1:
				return usageError(cmd, "give one rule, or --plan ID before paths")
			}
			return c.explainRules(cmd.Context(), strings.Join(args, ""))
		},
	}
	cmd.Flags().StringVar(&id, "plan", "", "explain the plan, pack or finding with this `ID`")
	c.linterFlags.addTo(cmd)
	c.scopeFlags.addTo(cmd)
	return cmd
}

func (c *cli) explainPlan(ctx context.Context, id string, paths []string) error {
	t, err := c.target(paths, project.Config{})
	if err != nil {
		return err
	}
	report, err := c.scanFor(ctx, t, []string{id})
	if err != nil {
		return err
	}
	subject, err := app.Lookup(report, id)
	if err != nil {
		return err
	}
	fmt.Fprint(c.stdout, subject.Explain())
	plan, err := subject.Plan()
	if err != nil {
		return nil // the explanation has said that there is no fix
	}
	ctx, release := holdSignals(ctx)
	defer release()
	fixes, err := fix.Plans(ctx, report, fix.Options{}, plan)
	if err != nil {
		return err
	}
	c.warnAll(fixes.Warnings())
	diff, err := patch.Write(patch.Unified, fixes.Changes...)
	if err != nil {
		return err
	}
	return c.printDiff("\n" + diff)
}

// explainRules explains the rule that name stands for, or lists them if there are several.
func (c *cli) explainRules(ctx context.Context, name string) error {
	t, err := c.target(nil, project.Config{})
	if err != nil {
		return err
	}
	pol, err := t.policy()
	if err != nil {
		return err
	}
	p := printer{out: bufio.NewWriter(c.stdout), colors: paletteFor(c.stdout), target: t}
	if _, isLinterRule := pol.LinterOf(name); isLinterRule && len(pol.RulesNamed(name)) == 0 {
		rule, err := t.app.DescribeLinterRule(ctx, pol, name)
		if err != nil {
			return err
		}
		p.linterRule(rule, pol)
		return p.out.Flush()
	}
	rules, err := rulesNamed(pol, name)
	if err != nil {
		return err
	}
	if len(rules) > 1 {
		p.rules(rules)
		return p.out.Flush()
	}
	p.out.WriteString(packs.ExplainRule(rules[0], pol.Packs).String())
	p.indented("Example:", rules[0].Example)
	p.indented("Use instead:", rules[0].UseInstead)
	p.indented("References:", strings.Join(rules[0].References, "\n"))
	return p.out.Flush()
}

// linterRule prints what the policy makes of a linter's rule, and what the linter says of it.
func (p printer) linterRule(rule app.LinterRule, pol *policy.Policy) {
	p.line(text.OneLine(rule.ID), ": a rule of ", rule.Linter, "\n")
	switch mode := pol.Packs.LinterMode(rule.ID); mode {
	case packs.Off, packs.DetectOnly:
		p.line("Its mode is ", string(mode), ", so it is never fixed.")
	default:
		p.line("A fix that ", rule.Linter, " would make unasked is AUTO, unless never_auto lists the rule. Any other finding is at least SUGGEST.")
	}
	p.indented("What "+rule.Linter+" says:", text.Printable(rule.Text))
	p.indented("References:", text.OneLine(rule.URL))
}

// indented prints a heading and the lines of body below it, or nothing if body is empty.
func (p printer) indented(heading, body string) {
	if body == "" {
		return
	}
	p.line("\n" + heading + "\n")
	for line := range strings.Lines(body) {
		p.line(strings.TrimRight("    "+line, " \n"))
	}
}

func (p printer) rules(rules []analysis.Rule) {
	width := 0
	for _, rule := range rules {
		width = max(width, len(rule.ID))
	}
	for _, rule := range rules {
		p.line(p.colors.paint(bold, fmt.Sprintf("%-*s", width, rule.ID)), fmt.Sprintf("  %-8s  ", rule.Severity), text.OneLine(rule.Summary))
	}
}

// rulesNamed returns those of a policy's own rules that an ID or prefix names.
func rulesNamed(pol *policy.Policy, name string) ([]analysis.Rule, error) {
	if name == "" {
		return pol.Rules, nil
	}
	if rules := pol.RulesNamed(name); len(rules) > 0 {
		return rules, nil
	}
	if app.LooksLikeID(name) {
		return nil, fmt.Errorf("no rule is named %q; for a plan, pack or finding, use --plan %s", name, name)
	}
	return nil, fmt.Errorf("no rule is named %q; the nearest is %s, and `fixpack explain` lists them all", name, pol.NearestRule(name))
}

// policy returns the policy that governs the target's first path.
func (t *target) policy() (*policy.Policy, error) { return t.app.Settings().Policy(t.firstFile()) }

// firstFile returns the target's first path or, if that is a folder, the name of a file in it.
func (t *target) firstFile() string {
	rel, err := t.root().Resolve(t.paths[0])
	if err != nil {
		return "."
	}
	if info, err := os.Stat(t.paths[0]); err == nil && info.IsDir() {
		return path.Join(rel, policy.FileName)
	}
	return rel
}

func (c *cli) completeRule(cmd *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if cmd.Flags().Changed("plan") {
		return nil, cobra.ShellCompDirectiveDefault
	}
	var ids []cobra.Completion
	if t, err := c.target(nil, project.Config{}); err == nil && len(args) == 0 {
		pol, err := t.policy()
		if err != nil {
			return nil, cobra.ShellCompDirectiveNoFileComp // under a broken policy there is nothing to offer
		}
		for _, rule := range pol.Rules {
			ids = append(ids, cobra.CompletionWithDesc(rule.ID, text.OneLine(rule.Summary)))
		}
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}
