package cli

import (
	"bufio"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/packs"
)

type analyzeOptions struct {
	format, failOn     string
	showPacks, noCache bool
	forceExclude       bool
}

func (c *cli) analyzeCommand() *cobra.Command {
	opts := analyzeOptions{format: "text", failOn: "any"}
	cmd := &cobra.Command{
		Use:        "analyze [PATH...]",
		Short:      "Show findings, and the packs that they form",
		SuggestFor: []string{"check", "lint", "scan"},
		Long: `Show the findings in the paths (by default, the working directory), the packs
that they form, and what is decided about each. Source files are not changed.`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if opts.showPacks && !cmd.Flags().Changed("format") {
				opts.format = "json"
			}
			return c.analyze(cmd.Context(), args, opts)
		},
	}
	choiceFlag(cmd, &opts.format, "format", "how to print the findings", "text", "concise", "json", "sarif", "github")
	choiceFlag(cmd, &opts.failOn, "fail-on", "the findings that give exit code 1", "any", "suggest", "auto", "never")
	cmd.Flags().BoolVar(&opts.showPacks, "show-packs", false, "list every pack; the format then defaults to json")
	cmd.Flags().BoolVar(&opts.noCache, "no-cache", false, "neither read nor write the cache")
	forceExcludeFlag(cmd, &opts.forceExclude)
	c.linterFlags.addTo(cmd)
	c.scopeFlags.addTo(cmd)
	return cmd
}

func (c *cli) analyze(ctx context.Context, paths []string, opts analyzeOptions) error {
	t, err := c.target(paths, project.Config{ForceExclude: opts.forceExclude})
	if err != nil {
		return err
	}
	report, err := c.scan(ctx, t, scan.Options{NoCache: opts.noCache, ReportOnly: true})
	if err != nil {
		return err
	}
	if err := c.printReport(t, report, opts); err != nil {
		return err
	}
	if err := errors.Join(errors.Join(report.Failures...), unreadable(report)); err != nil {
		return err
	}
	if slices.ContainsFunc(report.Entries, opts.fails) {
		return errReported
	}
	return nil
}

// fails reports whether a finding gives exit code 1 under --fail-on.
func (o analyzeOptions) fails(e *packs.Entry) bool {
	switch o.failOn {
	case "any":
		return true
	case "never":
		return false
	}
	return e.Outcome().Decision.Reaches(decisionNamed(o.failOn))
}

// decisionNamed returns the decision that an option spells in lower case.
func decisionNamed(word string) packs.Decision { return packs.Decision(strings.ToUpper(word)) }

func (c *cli) printReport(t *target, report *scan.Report, opts analyzeOptions) (err error) {
	out := bufio.NewWriterSize(c.stdout, 64<<10)
	switch opts.format {
	case "json":
		err = writeJSON(out, newJSONReport(report, opts.showPacks))
	case "sarif":
		log, notices := newSARIF(report)
		c.warnAll(notices)
		err = writeJSON(out, log)
	case "github":
		writeAnnotations(out, report)
	default:
		p := printer{out: out, colors: paletteFor(c.stdout), target: t}
		p.findings(report, opts.format == "concise")
		p.packs(report, opts.showPacks)
		p.summary(report)
		p.incomplete(report)
		p.testData(report)
		p.nextSteps(report)
	}
	if err != nil {
		return err
	}
	return out.Flush()
}
