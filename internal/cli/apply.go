package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/fixpack/fixpack/internal/fix"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/packs"
)

type applyOptions struct {
	selection
	skip   []string
	commit bool
	checks checkFlags
}

func (c *cli) applyCommand() *cobra.Command {
	opts := applyOptions{selection: selection{allow: "auto"}}
	cmd := &cobra.Command{
		Use:        "apply [PATH...]",
		Short:      "Make the fixes",
		SuggestFor: []string{"fix"},
		Long: `Make the fixes in the paths (by default, the working directory). All files change
together or not at all, and "fixpack revert" undoes the run.`,
		RunE: func(cmd *cobra.Command, args []string) error {
			t, err := c.writableTarget(args, opts.config(cmd))
			if err != nil {
				return err
			}
			return c.apply(cmd.Context(), t, &opts)
		},
	}
	opts.addFlags(cmd)
	c.linterFlags.addTo(cmd)
	c.scopeFlags.addTo(cmd)
	cmd.Flags().StringSliceVar(&opts.skip, "skip-pack", nil, "first put the pack with this `ID` on the skiplist; may be repeated")
	cmd.Flags().BoolVar(&opts.commit, "commit", false, "make a git commit of each plan, without your other changes")
	opts.checks.addTo(cmd, "keep only the plans that pass them")
	return cmd
}

func (c *cli) apply(ctx context.Context, t *target, opts *applyOptions) error {
	if t.app.InHookOfCommit() {
		c.warn("nothing was checked or fixed: `fixpack apply --commit` is committing its fixes here")
		return nil
	}
	checks, err := opts.checks.options(t.root())
	if err != nil {
		return err
	}
	if opts.commit {
		if err := t.app.CanCommit(ctx); err != nil {
			return err
		}
	}
	if err := c.skip(ctx, t, opts.skip); err != nil {
		return err
	}
	report, err := c.scanFor(ctx, t, opts.plans)
	if err != nil {
		return err
	}
	fixes, err := c.fix(ctx, t, report, &opts.selection, fix.Options{Separately: opts.commit})
	if err != nil {
		return err
	}
	ctx, release := holdSignals(ctx)
	defer release()
	verified, err := c.verifyFixes(ctx, t, fixes, checks)
	if err != nil {
		return err
	}
	fixes, edit := verified.Fixes, verified.Edit
	if err := t.app.Write(ctx, edit); err != nil {
		return err
	}
	p := printer{out: bufio.NewWriter(c.stdout), colors: paletteFor(c.stdout), target: t}
	p.rejected(verified.LeftOut)
	p.applied(fixes, edit.Journal)
	if verified.Runs > 0 {
		p.line(verified.Summary())
	}
	if _, suggested := countFixes(report); suggested > 0 && opts.allow == "auto" && !opts.named() {
		p.line(text.Count(suggested, "finding"), " can be fixed on request: ", t.commandLine("apply --allow suggest"))
	}
	err = p.out.Flush()
	if opts.commit && edit.Journal != "" {
		err = errors.Join(err, c.commit(ctx, t, fixes))
	}
	err = errors.Join(err, missedFiles(report))
	if err == nil && len(verified.LeftOut) > 0 {
		return errReported
	}
	return err
}

// skip puts the packs that --skip-pack names on the skiplist.
func (c *cli) skip(ctx context.Context, t *target, ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	report, err := c.quietly().scanFor(ctx, t, ids) // the scan that follows prints the notices
	if err != nil {
		return err
	}
	added, err := t.app.Skip(ctx, report, ids...)
	if err != nil {
		return err
	}
	for _, s := range added {
		fmt.Fprintf(c.stdout, "Skipped %s in %s. To have it back: fixpack skiplist remove %s\n", text.OneLine(s.Recipe), text.OneLine(s.Context), s.ID)
	}
	return nil
}

func (c *cli) commit(ctx context.Context, t *target, fixes *fix.Result) error {
	made, warnings, err := t.app.Commit(ctx, fixes)
	c.warnAll(warnings)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(c.stdout, "Made %s.\n", text.Count(made, "commit"))
	return err
}

func (p printer) applied(fixes *fix.Result, run string) {
	if run == "" {
		p.line("Nothing to apply.")
		return
	}
	findings := 0
	for _, plan := range fixes.Plans {
		findings += len(plan.Members)
		p.line(p.caption(plan))
	}
	done := fmt.Sprintf("Fixed %s in %s", text.Count(findings, "finding"), text.Count(len(fixes.Changes), "file"))
	if fixes.FollowUps > 0 {
		done += fmt.Sprintf(", and %d that those fixes brought about", fixes.FollowUps)
	}
	p.line(p.colors.paint(bold, done), " (run ", run, "). To undo: fixpack revert")
}

// caption says in one line which plan this is and what it does.
func (p printer) caption(plan *packs.Plan) string {
	title := text.OneLine(plan.Title())
	if e := plan.Members[0]; plan.Pack == nil {
		title = fmt.Sprintf("%s: %s in %s:%d", e.Rule, title, text.ShowPath(e.Path), e.Line)
	}
	return fmt.Sprintf("%s  %s  %s", plan.ID, p.colors.paint(decisionStyle(plan.Decision), fmt.Sprintf("%-7s", plan.Decision)), title)
}
