package cli

import (
	"context"
	"errors"
	"fmt"
	"text/tabwriter"

	"github.com/fixpack/fixpack/internal/cli/anchorbench"
	"github.com/fixpack/fixpack/internal/git"
	"github.com/fixpack/fixpack/internal/text"
)

// A historyReport is the JSON of anchors bench --git.
type historyReport struct {
	Totals []historyTotal         `json:"totals"`
	Cases  []anchorbench.Replayed `json:"cases"`
}

// A historyTotal counts the cases in which one search put the answer first, or near that.
type historyTotal struct {
	Candidates string `json:"candidates"`
	Ranking    string `json:"ranking"`
	Top1       int    `json:"top_1"`
	Top3       int    `json:"top_3"`
	Top10      int    `json:"top_10"`
}

func (c *cli) benchHistory(ctx context.Context, root string, opts benchOptions, model *anchorbench.Model) error {
	repo, err := git.Open(ctx, root)
	if err != nil {
		return fmt.Errorf("--git needs a repository with a history: %w", err)
	}
	if _, err := repo.Resolve(ctx, "HEAD"); err != nil {
		return errors.New("--git needs a repository with a history, and this one has no commits yet")
	}
	cases, err := anchorbench.FindCases(ctx, repo, opts.commits)
	if err != nil {
		return err
	}
	if len(cases) == 0 {
		return errors.New("no commit changes exactly one function and has a subject of three words or more; in a shallow clone, run `git fetch --unshallow`")
	}
	update, erase := c.progress("Replaying")
	results, err := anchorbench.Replay(ctx, repo, cases, model, update)
	erase()
	if err != nil {
		return err
	}
	report := historyReport{Totals: totalsOf(results), Cases: results}
	if opts.asJSON {
		return writeJSON(c.stdout, report)
	}
	return c.printHistoryReport(report)
}

func totalsOf(results []anchorbench.Replayed) (totals []historyTotal) {
	add := func(candidates, ranking string, rankOf func(anchorbench.Replayed) int) {
		total := historyTotal{Candidates: candidates, Ranking: ranking}
		for _, result := range results {
			total.count(rankOf(result))
		}
		totals = append(totals, total)
	}
	const all, functions = "all anchors", "functions outside tests"
	add(all, "fixpack", func(r anchorbench.Replayed) int { return r.AllAnchors.Fixpack })
	if results[0].AllAnchors.Reranked != nil {
		add(all, "fixpack --ai", func(r anchorbench.Replayed) int { return *r.AllAnchors.Reranked })
	}
	add(all, "stemmed BM25", func(r anchorbench.Replayed) int { return r.AllAnchors.BM25 })
	add(functions, "fixpack", func(r anchorbench.Replayed) int { return r.Functions.Fixpack })
	add(functions, "stemmed BM25", func(r anchorbench.Replayed) int { return r.Functions.BM25 })
	return totals
}

func (t *historyTotal) count(rank int) {
	if rank == 0 {
		return
	}
	t.Top10++
	if rank <= 3 {
		t.Top3++
	}
	if rank == 1 {
		t.Top1++
	}
}

func (c *cli) printHistoryReport(report historyReport) error {
	asked := len(report.Cases)
	oldest, newest := report.Cases[asked-1], report.Cases[0]
	fmt.Fprintf(c.stdout, "%s that changed one function, from %.10s to %.10s.\n\n", text.Count(asked, "commit"), oldest.Commit, newest.Commit)
	share := func(right int) string { return fmt.Sprintf("%d (%.0f%%)", right, 100*float64(right)/float64(asked)) }
	table := tabwriter.NewWriter(c.stdout, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "candidates\tranking\ttop-1\ttop-3\ttop-10")
	for _, t := range report.Totals {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", t.Candidates, t.Ranking, share(t.Top1), share(t.Top3), share(t.Top10))
	}
	return table.Flush()
}
