package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/fixpack/fixpack/internal/app"
	"github.com/fixpack/fixpack/internal/cli/anchorbench"
	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/text"
)

type benchOptions struct {
	update, git, asJSON bool
	// ai asks the reranker too, if there is one. needsAI says that the user gave --ai, and so expects one.
	ai, needsAI bool
	commits     int
}

func (c *cli) anchorsBenchCommand() *cobra.Command {
	var opts benchOptions
	cmd := &cobra.Command{
		Use:   "bench [FOLDER]",
		Short: "Measure the ranking on labelled requests, or on a repository's history",
		Long: `Rank the requests in FOLDER/scenarios.toml and compare the result with
FOLDER/baseline.json. A regression gives exit code 1. The folder defaults to
testdata/anchors in the root, where a clone of fixpack has its own.

With --git, the requests come from the history of the repository that FOLDER, or
the working directory, is in. Each commit that changed one function gives its
subject as the request, and that function as the answer.

If the policy has an [anchors] rerank command, it is run once for each request, and
its results are shown too. --ai=false leaves it out.`,
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case len(args) > 1:
				return usageError(cmd, "name one folder at most")
			case opts.git && opts.update:
				return usageError(cmd, "--git has no baseline to update")
			case !opts.git && (opts.asJSON || cmd.Flags().Changed("commits")):
				return usageError(cmd, "--commits and --json need --git")
			case opts.commits < 1:
				return usageError(cmd, "--commits must be 1 or more")
			}
			opts.needsAI = cmd.Flags().Changed("ai")
			return c.bench(cmd.Context(), args, opts)
		},
	}
	cmd.Flags().BoolVar(&opts.update, "update-baseline", false, "store the result as the new baseline")
	cmd.Flags().BoolVar(&opts.git, "git", false, "take the requests from the repository's commits, and compare with BM25")
	cmd.Flags().IntVar(&opts.commits, "commits", 200, "with --git, use the newest `N` commits that changed one function")
	cmd.Flags().BoolVar(&opts.asJSON, "json", false, "with --git, print JSON, with the ranks of each commit")
	cmd.Flags().BoolVar(&opts.ai, "ai", true, "also measure the policy's [anchors] rerank command, if it has one")
	cmd.Flags().BoolVar(&c.linterFlags.trust, "trust", false, "run that command this once, even if it is not trusted")
	return cmd
}

func (c *cli) bench(ctx context.Context, args []string, opts benchOptions) error {
	// A suite is a project of its own, so only a repository's folder says which project is meant.
	dir := "."
	if opts.git && len(args) == 1 {
		dir = args[0]
	}
	if _, err := absolute([]string{dir}); err != nil {
		return err
	}
	p, err := c.openAt(dir, project.Config{Trust: c.linterFlags.trust})
	if err != nil {
		return err
	}
	ctx, release := holdSignals(ctx)
	defer release()
	model, err := c.modelFor(app.New(p, nil), opts)
	if err != nil {
		return err
	}
	defer func() { c.warnAll(model.Notices()) }()
	switch {
	case opts.git:
		return c.benchHistory(ctx, p.Root().Dir(), opts, model)
	case len(args) == 1:
		return c.benchSuite(ctx, args[0], opts.update, model)
	}
	return c.benchSuite(ctx, filepath.Join(p.Root().Dir(), "testdata", "anchors"), opts.update, model)
}

// modelFor returns the reranker that the benchmark is to ask, or nil.
func (c *cli) modelFor(a *app.App, opts benchOptions) (*anchorbench.Model, error) {
	if !opts.ai {
		return nil, nil
	}
	reranker, err := a.Reranker(nil)
	switch {
	case err == nil:
		return &anchorbench.Model{Reranker: reranker}, nil
	case opts.needsAI:
		return nil, err
	case !errors.Is(err, app.ErrNoReranker):
		c.warn("only fixpack's own order is measured: %v", err)
	}
	return nil, nil
}

// benchSuite compares only fixpack's own order with the baseline, as a model's answers vary.
func (c *cli) benchSuite(ctx context.Context, dir string, update bool, model *anchorbench.Model) error {
	suite, err := anchorbench.ReadSuite(filepath.Join(dir, anchorbench.SuiteFile))
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s has no %s: run this in a clone of fixpack, name a folder that has one, or give --git", dir, anchorbench.SuiteFile)
	} else if err != nil {
		return err
	}
	progress, erase := c.progress("Ranking")
	outcomes, reranked, err := suite.Run(ctx, filepath.Join(dir, suite.Workspace), model, progress)
	erase()
	if err != nil {
		return err
	}
	file := filepath.Join(dir, anchorbench.BaselineFile)
	baseline, err := anchorbench.ReadBaseline(file)
	c.printTotals(outcomes, baseline)
	if model != nil {
		fmt.Fprintln(c.stdout, "With --ai:")
		c.printTotals(reranked, nil)
	}
	if err != nil && !update {
		return fmt.Errorf("%w; --update-baseline writes a baseline", err)
	}
	regressed := err == nil && c.printChanges(baseline, outcomes)
	switch {
	case update:
		if err := anchorbench.WriteBaseline(file, outcomes); err != nil {
			return err
		}
		fmt.Fprintln(c.stdout, "The baseline is updated.")
	case regressed:
		return errReported
	}
	return nil
}

func (c *cli) printTotals(outcomes, baseline []anchorbench.Outcome) {
	stored := map[string]anchorbench.Total{}
	for _, total := range anchorbench.Totals(baseline) {
		stored[total.Set+"\t"+total.Language] = total
	}
	table := tabwriter.NewWriter(c.stdout, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "set\tlanguage\t"+strings.Join(anchorbench.Measures[:], "\t"))
	for _, total := range anchorbench.Totals(outcomes) {
		fmt.Fprint(table, text.OneLine(total.Set), "\t", total.Language)
		before, known := stored[total.Set+"\t"+total.Language]
		for m, score := range total.Scores {
			fmt.Fprint(table, "\t", score)
			if known && before.Scores[m] != score {
				fmt.Fprintf(table, " (was %s)", before.Scores[m])
			}
		}
		fmt.Fprintln(table)
	}
	fmt.Fprintln(table)
	table.Flush()
}

// printChanges names what differs from the baseline, and reports whether anything is worse.
func (c *cli) printChanges(baseline, outcomes []anchorbench.Outcome) (regressed bool) {
	regressions, improvements, added := anchorbench.Compare(baseline, outcomes)
	colors := paletteFor(c.stdout)
	for _, change := range regressions {
		fmt.Fprintf(c.stdout, "%s %s, %s: %s\n", colors.paint(red, "regression:"), change.Measure, text.OneLine(change.Set), text.OneLine(change.Request))
	}
	for _, change := range improvements {
		fmt.Fprintf(c.stdout, "%s %s, %s: %s\n", colors.paint(green, "improvement:"), change.Measure, text.OneLine(change.Set), text.OneLine(change.Request))
	}
	for _, request := range added {
		fmt.Fprintf(c.stdout, "not in the baseline: %s\n", text.OneLine(request))
	}
	fmt.Fprintf(c.stdout, "Against the baseline: %s, %s.\n", text.Count(len(regressions), "regression"), text.Count(len(improvements), "improvement"))
	return len(regressions) > 0
}
