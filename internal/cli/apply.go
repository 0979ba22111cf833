package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/fixpack/fixpack/internal/pipeline"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/packs"
)

type applyOptions struct {
	selection
	skip   []string
	commit bool
}

func (a *app) applyCommand() *cobra.Command {
	opts := applyOptions{selection: selection{allow: "auto"}}
	cmd := &cobra.Command{
		Use:        "apply [PATH...]",
		Short:      "Make the fixes",
		SuggestFor: []string{"fix"},
		Long: `Make the fixes in the paths (by default, the working directory). All files change
together or not at all, and "fixpack revert" undoes the run.`,
		RunE: func(cmd *cobra.Command, args []string) error {
			t, err := a.writableTarget(args, opts.config(cmd))
			if err != nil {
				return err
			}
			return a.apply(cmd.Context(), t, &opts)
		},
	}
	opts.addFlags(cmd)
	cmd.Flags().StringSliceVar(&opts.skip, "skip-pack", nil, "first put the pack with this `ID` on the skiplist; may be repeated")
	cmd.Flags().BoolVar(&opts.commit, "commit", false, "make a git commit of each plan, without your other changes")
	return cmd
}

func (a *app) apply(ctx context.Context, t *target, opts *applyOptions) error {
	if t.InHookOfCommit() {
		a.warn("nothing was checked or fixed: `fixpack apply --commit` is committing its fixes here")
		return nil
	}
	if opts.commit {
		if err := t.CanCommit(ctx); err != nil {
			return err
		}
	}
	if err := a.skip(ctx, t, opts.skip); err != nil {
		return err
	}
	report, err := a.scanFor(ctx, t, opts.plans)
	if err != nil {
		return err
	}
	fixes, err := a.fix(ctx, t, report, &opts.selection)
	if err != nil {
		return err
	}
	writing, release := holdSignals(ctx)
	defer release()
	run, err := t.Write(writing, fixes.Run("apply"))
	if err != nil {
		return err
	}
	p := printer{out: bufio.NewWriter(a.stdout), colors: paletteFor(a.stdout), target: t}
	p.applied(fixes, run)
	if _, suggested := countFixes(report); suggested > 0 && opts.allow == "auto" && !opts.named() {
		p.line(text.Count(suggested, "finding"), " can be fixed on request: ", t.commandLine("apply --allow suggest", a.policy))
	}
	err = p.out.Flush()
	if opts.commit && run != "" {
		err = errors.Join(err, a.commit(writing, t, fixes))
	}
	return errors.Join(err, unreadable(report))
}

// skip puts packs on the skiplist: all of them or, if an ID is unknown, none.
func (a *app) skip(ctx context.Context, t *target, ids []string) error {
	skipped, err := t.Skiplist()
	if ids = slices.DeleteFunc(ids, func(id string) bool { _, ok := skipped[id]; return ok }); err != nil || len(ids) == 0 {
		return err
	}
	quiet := *a // the scan that follows prints the notices
	quiet.stderr = io.Discard
	report, err := quiet.scanFor(ctx, t, ids)
	if err != nil {
		return err
	}
	subjects := make([]pipeline.Subject, len(ids))
	for i, id := range ids {
		if subjects[i], err = report.Lookup(id); err != nil {
			return err
		}
	}
	for _, s := range subjects {
		id, what, where, err := skipOf(s)
		if err == nil {
			err = t.Skip(ctx, id, what, where)
		}
		if err != nil {
			return err
		}
		fmt.Fprintf(a.stdout, "Skipped %s in %s. To have it back: fixpack skiplist remove %s\n", text.OneLine(what), text.OneLine(where), id)
	}
	return nil
}

// skipOf returns what the skiplist holds for a pack, or for the fix of one finding.
func skipOf(s pipeline.Subject) (id, what, where string, err error) {
	if s.Pack != nil {
		return s.Pack.ID, s.Pack.Recipe.ID, s.Pack.Context, nil
	}
	plan, err := s.Plan()
	if err != nil {
		return "", "", "", refusal{err}
	}
	return plan.ID, s.Entry.Rule, s.Entry.Path, nil
}

func (p printer) applied(fixes *pipeline.Fixes, run string) {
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
