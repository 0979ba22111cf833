package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/internal/system"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/internal/workspace"
	"github.com/fixpack/fixpack/packs"
)

// A finding takes about seven lines, so a terminal gets an overview in place of more than longReport of them.
const longReport = 15

// These limits keep an overview to about fifty lines.
const (
	overviewFindings = 5
	overviewPacks    = 3
	overviewRules    = 10
)

// overview prints the leading findings, the packs that matter most and a count by rule, for a terminal of that width.
func (p printer) overview(report *scan.Report, leading []*packs.Entry, counts []ruleCount, width int) {
	p.line(p.colors.paint(bold, fmt.Sprintf("The most important of %d findings, one for each rule:", len(report.Entries))))
	p.line()
	for _, e := range leading {
		p.briefFinding(e, report.File(e.Path).Text, width)
	}
	p.leadingPacks(report, width)
	p.statistics(counts[:min(len(counts), overviewRules)])
	if more := len(counts) - overviewRules; more > 0 {
		p.line("and ", text.Count(more, "more rule"))
	}
	p.line()
}

// stepsToTheRest returns the commands that show what an overview leaves out. rule serves as an example.
func (p printer) stepsToTheRest(report *scan.Report, counts []ruleCount, rule string) []nextStep {
	steps := []nextStep{{p.target.commandLine("analyze --format text"), "list all findings"}}
	if len(p.target.scopeFlags.Select) == 0 { // a second --select would add to the first
		steps = append(steps, nextStep{p.target.commandLine("analyze --select " + system.ShellWord(rule)), "show one rule"})
	}
	if len(counts) > overviewRules {
		steps = append(steps, nextStep{p.target.commandLine("analyze --statistics"), "count all rules"})
	}
	if pol, err := report.Settings.Policy("."); err == nil && pol.Path == "" && len(report.Bases) == 0 {
		steps = append(steps, nextStep{"fixpack init", "report only what is new"})
	}
	return steps
}

// leadingFindings returns the most important finding of each of the few rules that matter most.
func leadingFindings(report *scan.Report) []*packs.Entry {
	isTest := map[string]bool{}
	for _, file := range report.Files {
		isTest[file.Path] = workspace.IsTest(file.Path)
	}
	return bestOfEach(report.Entries, overviewFindings, func(e *packs.Entry) string { return e.Rule }, func(a, b *packs.Entry) int {
		return cmp.Or(
			policy.CompareSeverities(b.Severity, a.Severity),
			falseFirst(isTest[a.Path], isTest[b.Path]),
			compareImportance(a, b),
			// A likely bug comes before a function that is over a limit. Of those, the one that is furthest over comes first.
			falseFirst(a.Limit > 0, b.Limit > 0),
			cmp.Compare(b.Measured, a.Measured),
			cmp.Compare(b.Outcome().RStar, a.Outcome().RStar),
		)
	})
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}

// bestOfEach takes the first of each kind in the order of compare, and returns the first few of those.
func bestOfEach[T any](all []T, few int, kindOf func(T) string, compare func(a, b T) int) []T {
	var best []T
	indexOf := map[string]int{}
	for _, item := range all {
		if i, seen := indexOf[kindOf(item)]; !seen {
			indexOf[kindOf(item)] = len(best)
			best = append(best, item)
		} else if compare(item, best[i]) < 0 {
			best[i] = item
		}
	}
	slices.SortStableFunc(best, compare)
	return best[:min(len(best), few)]
}

// briefFinding prints a finding's message, its place and its first line of code.
func (p printer) briefFinding(e *packs.Entry, src string, width int) {
	label := string(e.Severity) + "[" + text.OneLine(e.Rule) + "]"
	// A place is never cut short, since terminals make a link of it.
	p.line(p.colors.paint(severityStyle(e.Severity), label), " ", p.target.show(e.Path), ":", strconv.Itoa(e.Line), ":", strconv.Itoa(e.Column))
	p.line("  ", p.colors.paint(bold, clip(text.OneLine(e.Message), width-len("  "))))
	if code := strings.TrimSpace(visible(before(src, e.Start) + after(src, e.Start))); code != "" {
		p.line("  ", p.colors.paint(blue, "|"), " ", clip(code, width-len("  | ")))
	}
	p.line()
}

// leadingPacks prints the highest-scoring pack of each of a few recipes.
func (p printer) leadingPacks(report *scan.Report, width int) {
	proposed := slices.DeleteFunc(slices.Clone(report.Packs), func(pack *packs.Pack) bool { return pack.Decision == packs.Skip })
	leading := bestOfEach(proposed, overviewPacks, func(pack *packs.Pack) string { return pack.Recipe.ID }, func(a, b *packs.Pack) int {
		return cmp.Or(cmp.Compare(b.RStar, a.RStar), len(b.Members)-len(a.Members))
	})
	if len(leading) == 0 {
		return
	}
	p.line(p.colors.paint(bold, fmt.Sprintf("Packs with the highest scores (%d of %d proposed):", len(leading), len(proposed))))
	for _, pack := range leading {
		decision := p.colors.paint(decisionStyle(pack.Decision), fmt.Sprintf("%-7s", pack.Decision))
		p.line(fmt.Sprintf("%s  %s  R* %.2f  %s, %s", pack.ID, decision, pack.RStar, text.OneLine(pack.Recipe.ID), text.Count(len(pack.Members), "finding")))
		p.line("  ", clip(text.OneLine(pack.Context), width-len("  ")))
	}
	p.line()
}

// clip cuts s to that many columns, and then ends it with "…".
func clip(s string, width int) string {
	if columns(s) <= width {
		return s
	}
	used := columns("…")
	for i, r := range s {
		used += columns(string(r))
		if used > width {
			return s[:i] + "…"
		}
	}
	return s
}
