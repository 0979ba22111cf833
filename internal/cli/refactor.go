package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/fix"
	"github.com/fixpack/fixpack/internal/plainjson"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/packs"
	"github.com/fixpack/fixpack/patch"
)

type refactorOptions struct {
	selection
	format  string
	verbose bool
}

func (c *cli) refactorCommand() *cobra.Command {
	opts := refactorOptions{selection: selection{allow: "suggest"}, format: "diff"}
	cmd := &cobra.Command{
		Use:        "refactor [PATH...]",
		Short:      "Preview the fixes",
		SuggestFor: []string{"diff", "preview", "plan"},
		Long: `Show the plans for the paths (by default, the working directory), and the patch
that apply would make of them. No source file is changed.

The output can be piped to "fixpack patch apply" or, as a diff, to "git apply".`,
		RunE: func(cmd *cobra.Command, args []string) error {
			t, err := c.target(args, opts.config(cmd))
			if err != nil {
				return err
			}
			return c.refactor(cmd.Context(), t, &opts)
		},
	}
	opts.addFlags(cmd)
	c.linterFlags.addTo(cmd)
	c.scopeFlags.addTo(cmd)
	choiceFlag(cmd, &opts.format, "format", "how to print the patch", "diff", "v4a", "compact", "json")
	cmd.Flags().BoolVarP(&opts.verbose, "verbose", "v", false, "explain each plan's score and decision")
	return cmd
}

func (c *cli) refactor(ctx context.Context, t *target, opts *refactorOptions) error {
	report, err := c.scanFor(ctx, t, opts.plans)
	if err != nil {
		return err
	}
	fixes, err := c.fix(ctx, t, report, &opts.selection, fix.Options{})
	if err != nil {
		return err
	}
	c.warnAll(fixes.Warnings())
	if err := t.app.CheckConstraints(fixes.Changes); err != nil {
		c.warn("apply would refuse this: %v", err)
	}
	written, err := c.writePatch(opts.format, fixes.Changes)
	if err != nil {
		return err
	}
	if opts.format == "json" {
		err = c.writeJSONPlans(fixes, written, opts.verbose)
	} else {
		err = c.printPlans(fixes, written, opts)
	}
	if err != nil {
		return err
	}
	return missedFiles(report)
}

func (c *cli) writePatch(format string, changes []patch.Change) (string, error) {
	if format == "diff" || format == "json" {
		return patch.Write(patch.Unified, changes...)
	}
	written, fallbacks, err := fix.WritePatch(patch.Format(format), changes...)
	for _, fallback := range fallbacks {
		c.warn("writing %s instead: %v", fallbackName(fallback), fallback.Because)
	}
	return written, err
}

func fallbackName(fallback fix.Fallback) string {
	if fallback.To == patch.V4A {
		return "V4A"
	}
	return "a unified diff"
}

// printPlans lists the plans and prints their patch. A diff takes the list as a
// comment; tools that read the other formats may not, so there it goes to standard error.
func (c *cli) printPlans(fixes *fix.Result, written string, opts *refactorOptions) error {
	if len(fixes.Changes) == 0 {
		fmt.Fprintln(c.stderr, "No plans.")
		return nil
	}
	list := c.stderr
	if opts.format == "diff" {
		list = c.stdout
	}
	p := printer{out: bufio.NewWriter(list), colors: paletteFor(list)}
	for _, plan := range fixes.Plans {
		p.line("# ", p.caption(plan))
		if opts.verbose {
			p.comment(plan.Explain().String())
		}
	}
	p.line()
	if err := errors.Join(p.out.Flush(), c.printDiff(written)); err != nil {
		return err
	}
	fmt.Fprintf(c.stderr, "\n%s for %s. Nothing was written.\n", text.Count(len(fixes.Plans), "plan"), text.Count(len(fixes.Changes), "file"))
	return nil
}

func (p printer) comment(s string) {
	for line := range text.EachLine(s) {
		if line := text.TrimEOL(line); line != "" {
			p.line("#     ", line)
		}
	}
}

// jsonPlans is the output of refactor --format json.
type jsonPlans struct {
	Plans []jsonPlan `json:"plans"`
	Diff  string     `json:"diff"`
}

type jsonPlan struct {
	ID      string `json:"id"`
	Title   string `json:"title"`
	Pack    string `json:"pack,omitempty"`
	Recipe  string `json:"recipe,omitempty"`
	Context string `json:"context,omitempty"`
	jsonVerdict
	Safety      analysis.Safety `json:"safety"`
	Files       []string        `json:"files"`
	Findings    []jsonFinding   `json:"findings"`
	Explanation string          `json:"explanation,omitempty"`
}

func (c *cli) writeJSONPlans(fixes *fix.Result, diff string, verbose bool) error {
	plans := plainjson.ListOf("plans", fixes.Plans, func(plan *packs.Plan) jsonPlan {
		p := newJSONPlan(plan)
		if verbose {
			p.Explanation = plan.Explain().String()
		}
		return p
	})
	out := bufio.NewWriter(c.stdout)
	return errors.Join(writeJSON(out, jsonPlans{Plans: []jsonPlan{}, Diff: diff}, plans), out.Flush())
}

func newJSONPlan(plan *packs.Plan) jsonPlan {
	p := jsonPlan{ID: plan.ID, Title: plan.Title(), jsonVerdict: jsonVerdict(plan.Verdict), Safety: plan.Safety()}
	if pack := plan.Pack; pack != nil {
		p.Pack = pack.ID
		p.Recipe = pack.Recipe.ID
		p.Context = pack.Context
	}
	for _, file := range plan.Files {
		p.Files = append(p.Files, file.Path)
	}
	for _, e := range plan.Members {
		p.Findings = append(p.Findings, newJSONFinding(e))
	}
	return p
}
