package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fixpack/fixpack/anchors"
	"github.com/fixpack/fixpack/internal/anchorindex"
	"github.com/fixpack/fixpack/internal/app"
	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/text"
)

type suggestOptions struct {
	asJSON, ai, noCache bool
	limit               int
}

func (c *cli) anchorsSuggestCommand() *cobra.Command {
	var opts suggestOptions
	cmd := &cobra.Command{
		Use:   "suggest REQUEST [PATH...]",
		Short: "Rank the anchors for a request in English or Korean, and say why",
		Example: `  fixpack anchors suggest "check the e-mail domain at sign-up"
  fixpack anchors suggest "로그인 실패 메시지 변경" src --json`,
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case len(args) == 0 || strings.TrimSpace(args[0]) == "":
				return usageError(cmd, "%v", app.ErrEmptyRequest)
			case opts.limit < 0:
				return usageError(cmd, "--limit must be 0, for all, or more")
			}
			if _, err := absolute(args[1:]); err != nil && !strings.Contains(args[0], " ") {
				return usageError(cmd, "%v\nPut a request of several words in quotes", err)
			}
			return c.suggestAnchors(cmd.Context(), args[0], args[1:], opts)
		},
	}
	cmd.Flags().BoolVar(&opts.asJSON, "json", false, "print JSON")
	cmd.Flags().IntVar(&opts.limit, "limit", 5, "show at most `N` anchors; 0 shows all")
	cmd.Flags().BoolVar(&opts.ai, "ai", false, "let the policy's [anchors] rerank command choose among the best ten")
	cmd.Flags().BoolVar(&c.linterFlags.trust, "trust", false, "run that command this once, even if it is not trusted")
	cmd.Flags().BoolVar(&opts.noCache, "no-cache", false, "neither read nor write the cache")
	return cmd
}

func (c *cli) suggestAnchors(ctx context.Context, request string, paths []string, opts suggestOptions) error {
	t, err := c.target(paths, project.Config{})
	if err != nil {
		return err
	}
	update, erase := c.progress("Indexing")
	query := app.AnchorQuery{Request: request, Limit: opts.limit, Index: anchorindex.New(t.paths), NoCache: opts.noCache, Progress: update}
	if opts.ai {
		query.Rerank = app.RerankOrTell
		var release func()
		ctx, release = holdSignals(ctx)
		defer release()
	}
	result, err := t.app.SuggestAnchors(ctx, query)
	erase()
	if err != nil {
		return err
	}
	c.warnAll(result.Notices)
	if opts.asJSON {
		return writeJSON(c.stdout, result)
	}
	return c.printSuggestions(t, result)
}

func (c *cli) printSuggestions(t *target, ranking app.Ranking) error {
	suggestions, files := ranking.Suggestions, ranking.Files
	out := bufio.NewWriter(c.stdout)
	colors := paletteFor(c.stdout)
	if len(suggestions) == 0 {
		fmt.Fprintln(out, "No anchor shares a word with the request. Try words that the code uses, or add yours to [anchors.lexicon] in the policy.")
	}
	if ranking.Reranked {
		fmt.Fprint(out, "In the order that the rerank command chose. The scores are fixpack's own.\n\n")
	}
	for i, s := range suggestions {
		if i > 0 {
			fmt.Fprintln(out)
		}
		printSuggestion(out, colors, t, s)
	}
	if len(files) > 1 {
		names := make([]string, len(files))
		for i, f := range files {
			names[i] = t.show(f.File)
		}
		fmt.Fprintf(out, "\nFiles, best first: %s\n", strings.Join(names, ", "))
	}
	return out.Flush()
}

func printSuggestion(out io.Writer, colors palette, t *target, s anchors.Suggestion) {
	location := t.show(s.File) + ":" + lineRange(s.Line, s.EndLine)
	fmt.Fprintf(out, "%s  %s  %s\n", colors.paint(bold, fmt.Sprintf("%6.2f", s.Score)), colors.paint(cyan, text.OneLine(s.Anchor)), location)
	if s.Signature != "" {
		fmt.Fprintf(out, "%6s  %s\n", "", text.OneLine(s.Signature))
	}
	for _, line := range s.Lines {
		fmt.Fprintf(out, "%6s  %s %s\n", "", colors.paint(dim, fmt.Sprintf("%d:", line.Line)), text.OneLine(line.Text))
	}
	printCalls(out, t, "called by", s.Callers)
	printCalls(out, t, "tested by", s.Tests)
	for _, reason := range s.Rationale {
		points, why, _ := strings.Cut(reason, " ")
		fmt.Fprintln(out, colors.paint(dim, fmt.Sprintf("%6s  %s", points, text.OneLine(why))))
	}
}

// printCalls prints the first calls on one line. The JSON has more of them.
func printCalls(out io.Writer, t *target, label string, calls []anchors.Call) {
	const shown = 2
	var places []string
	for _, call := range calls[:min(len(calls), shown)] {
		places = append(places, strings.TrimSpace(fmt.Sprintf("%s (%s:%d)", text.OneLine(call.Scope), t.show(call.File), call.Line)))
	}
	if len(calls) > shown {
		places = append(places, "…")
	}
	if len(places) > 0 {
		fmt.Fprintf(out, "%6s  %s %s\n", "", label, strings.Join(places, ", "))
	}
}
