package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fixpack/fixpack/anchors"
	"github.com/fixpack/fixpack/internal/app"
	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/text"
)

func (c *cli) anchorsCommand() *cobra.Command {
	return group("anchors", "Find the function that a request is about, and mark regions to aim at",
		c.anchorsSuggestCommand(), c.anchorsListCommand(), c.anchorsInsertCommand(), c.anchorsBenchCommand())
}

func (c *cli) anchorsListCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "list [PATH...]",
		Short: "Show each file's anchors",
		Long: `Show the marked and derived anchors in the paths (by default, the working directory).
Unpaired, crossed and duplicate markers are reported, and give exit code 1.`,
		RunE: func(cmd *cobra.Command, args []string) error { return c.listAnchors(cmd.Context(), args, asJSON) },
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func (c *cli) listAnchors(ctx context.Context, paths []string, asJSON bool) error {
	t, err := c.target(paths, project.Config{})
	if err != nil {
		return err
	}
	update, erase := c.progress("Reading")
	files, notices, err := t.app.ListAnchors(ctx, t.paths, update)
	erase()
	if err != nil {
		return err
	}
	c.warnAll(notices)

	out := bufio.NewWriter(c.stdout)
	listing := newAnchorListing(files)
	switch {
	case asJSON:
		err = writeJSON(out, listing)
	case len(files) == 0:
		fmt.Fprintln(out, "No anchors: there is no source file here in a language with a grammar, no Markdown, JSON, TOML or YAML, and no marker.")
	default:
		for _, file := range files {
			printAnchors(out, paletteFor(c.stdout), t.show(file.Path), file)
		}
	}
	if err == nil {
		err = out.Flush()
	}
	if err == nil && len(listing.Problems) > 0 {
		return errReported
	}
	return err
}

func printAnchors(out io.Writer, colors palette, name string, file app.FileAnchors) {
	fmt.Fprintln(out, colors.paint(bold, name))
	var open []anchors.Anchor // those that enclose the current one
	for _, anchor := range file.Anchors {
		for len(open) > 0 && open[len(open)-1].EndLine < anchor.EndLine {
			open = open[:len(open)-1]
		}
		var notes []string
		if anchor.Scope != "" {
			notes = append(notes, text.OneLine(anchor.Scope))
		}
		if anchor.Marked {
			notes = append(notes, "marked")
		}
		if anchor.Wrapper {
			notes = append(notes, "wrapper")
		}
		line := fmt.Sprintf("%11s  %s%s  %s", lineRange(anchor.Line, anchor.EndLine), strings.Repeat("  ", len(open)),
			colors.paint(cyan, text.OneLine(anchor.Name)), colors.paint(dim, strings.Join(notes, ", ")))
		fmt.Fprintln(out, strings.TrimRight(line, " "))
		open = append(open, anchor)
	}
	for _, p := range file.Problems {
		fmt.Fprintf(out, "%s:%d: %s %s\n", name, p.Line, colors.paint(yellow, string(p.Kind)+":"), p.Message)
	}
}

func lineRange(first, last int) string { return fmt.Sprintf("%d-%d", first, last) }

// An anchorListing is the JSON of anchors list.
type anchorListing struct {
	Anchors  []listedAnchor  `json:"anchors"`
	Problems []listedProblem `json:"problems"`
}

type listedAnchor struct {
	File    string       `json:"file"`
	Anchor  string       `json:"anchor"`
	Kind    anchors.Kind `json:"kind"`
	Scope   string       `json:"scope"`
	Line    int          `json:"line"`
	EndLine int          `json:"end_line"`
	Marked  bool         `json:"marked"`
	Wrapper bool         `json:"wrapper"`
	Markers []string     `json:"markers"`
}

type listedProblem struct {
	File    string              `json:"file"`
	Anchor  string              `json:"anchor"`
	Line    int                 `json:"line"`
	Kind    anchors.ProblemKind `json:"kind"`
	Message string              `json:"message"`
}

func newAnchorListing(files []app.FileAnchors) anchorListing {
	l := anchorListing{[]listedAnchor{}, []listedProblem{}}
	for _, file := range files {
		for _, a := range file.Anchors {
			l.Anchors = append(l.Anchors, listedAnchor{file.Path, a.Name, a.Kind, a.Scope, a.Line, a.EndLine, a.Marked, a.Wrapper, append([]string{}, a.Markers...)})
		}
		for _, p := range file.Problems {
			l.Problems = append(l.Problems, listedProblem{file.Path, p.Name, p.Line, p.Kind, p.Message})
		}
	}
	return l
}
