package cli

import (
	"bufio"
	"context"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/packs"
)

type analyzeOptions struct {
	format, failOn     string
	showPacks, noCache bool
	forceExclude       bool
	statistics, quiet  bool
	// mayShorten says that a long report may give way to an overview, as the user has asked for no particular output.
	mayShorten bool
}

func (c *cli) analyzeCommand() *cobra.Command {
	opts := analyzeOptions{format: "text", failOn: "any"}
	cmd := &cobra.Command{
		Use:        "analyze [PATH...]",
		Short:      "Show findings, and the packs that they form",
		SuggestFor: []string{"check", "lint", "scan"},
		Long: `Show the findings in the paths (by default, the working directory), the packs
that they form, and what is decided about each. Source files are not changed.

On a terminal a long report is cut to an overview, unless --format is given.`,
		RunE: func(cmd *cobra.Command, args []string) error {
			hasFormat := cmd.Flags().Changed("format")
			switch {
			case opts.statistics && opts.showPacks:
				return usageError(cmd, "--statistics and --show-packs cannot be used together")
			case opts.statistics && (opts.format == "sarif" || opts.format == "github"):
				return usageError(cmd, "--statistics cannot be printed as %s; use --format text or json", opts.format)
			case opts.showPacks && !hasFormat:
				opts.format = "json"
			}
			opts.mayShorten = !hasFormat && isTerminal(c.stdout)
			return c.analyze(cmd.Context(), args, opts)
		},
	}
	choiceFlag(cmd, &opts.format, "format", "how to print the findings", "text", "concise", "json", "sarif", "github")
	choiceFlag(cmd, &opts.failOn, "fail-on", "the least decision or severity that gives exit code 1",
		"any", "suggest", "auto", "never", "info", "low", "medium", "high", "critical")
	cmd.Flags().BoolVar(&opts.statistics, "statistics", false, "count the findings by rule, and do not list them")
	cmd.Flags().BoolVarP(&opts.quiet, "quiet", "q", false, "print findings, warnings and errors, and nothing else")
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
	showsCode := opts.format == "text" && !opts.statistics
	report, err := c.scan(ctx, t, scan.Options{NoCache: opts.noCache, ReportOnly: true, NoText: !showsCode})
	if err != nil {
		return err
	}
	if err := c.printReport(t, report, opts); err != nil {
		return err
	}
	if err := errors.Join(errors.Join(report.Failures...), missedFiles(report)); err != nil {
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
	case "suggest", "auto":
		return e.Outcome().Decision.Reaches(decisionNamed(o.failOn))
	}
	return policy.CompareSeverities(e.Severity, analysis.Severity(o.failOn)) >= 0
}

// decisionNamed returns the decision that an option spells in lower case.
func decisionNamed(word string) packs.Decision { return packs.Decision(strings.ToUpper(word)) }

func (c *cli) printReport(t *target, report *scan.Report, opts analyzeOptions) (err error) {
	out := bufio.NewWriterSize(c.stdout, 64<<10)
	switch opts.format {
	case "json":
		if opts.statistics {
			err = writeJSON(out, jsonStatistics{countByRule(report), newJSONCoverage(report)})
		} else {
			err = writeJSONReport(out, report, opts.showPacks)
		}
	case "sarif":
		entries, notices := sarifEntries(report)
		c.warnAll(notices)
		err = writeSARIF(out, report, entries, notices)
	case "github":
		writeAnnotations(out, report)
	default:
		p := printer{out: out, colors: paletteFor(c.stdout), target: t}
		if opts.quiet {
			c.printQuietly(p, report, opts)
		} else {
			c.printText(p, report, opts)
		}
	}
	if err != nil {
		return err
	}
	return out.Flush()
}

// printText prints a report for a person: the findings, a summary, and the commands to run next.
func (c *cli) printText(p printer, report *scan.Report, opts analyzeOptions) {
	var steps []nextStep
	width := math.MaxInt
	switch {
	case len(report.Entries) == 0:
	case opts.statistics:
		p.statistics(countByRule(report))
		p.line()
	case opts.mayShorten && len(report.Entries) > longReport:
		leading := leadingFindings(report)
		width = terminalWidth(c.stdout)
		counts := countByRule(report)
		p.overview(report, leading, counts, width)
		steps = append(p.stepsToTheRest(report, counts, leading[0].Rule), p.stepsToFix(report, leading[0].ID)...)
	default:
		p.findings(report, opts.format == "concise")
		if opts.format == "concise" {
			p.line()
		}
		p.packs(report, opts.showPacks)
		steps = p.stepsToFix(report, firstID(report))
	}
	p.summary(report)
	p.incomplete(report)
	p.testData(report)
	p.nextSteps(steps, width)
}

// printQuietly prints only what was asked for. The warnings have been printed as ever, since
// without them a file that was not checked would pass in silence.
func (c *cli) printQuietly(p printer, report *scan.Report, opts analyzeOptions) {
	switch {
	case report.Checked+report.Unchanged+len(report.OverLimit) == 0:
		c.warn("no source files to analyse")
	case len(report.Entries) == 0:
	case opts.statistics:
		p.statistics(countByRule(report))
	default:
		p.findings(report, opts.format == "concise")
		if opts.showPacks {
			p.packs(report, true)
		}
	}
}
