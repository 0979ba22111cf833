package cli

import (
	"fmt"
	"iter"
	"strings"

	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/internal/system"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/packs"
)

// summary counts the findings by what is decided about them.
func (p printer) summary(report *scan.Report) {
	defer p.leftOut(report)
	noun := "finding"
	if len(report.Bases) > 0 {
		noun = "new finding"
	}
	switch {
	case len(report.Entries) == 0 && len(report.Failures)+len(report.OverLimit) > 0:
		return // it is not known that there are none
	case report.Checked+report.Unchanged == 0:
		p.line("No source files to analyse.")
		return
	case len(report.Entries) == 0 && len(report.Bases) > 0:
		p.line(p.colors.paint(green, "No new findings"), " ", since(report), ".")
		return
	case len(report.Entries) == 0:
		p.line(p.colors.paint(green, "No findings"), " in ", text.Count(report.Checked, "file"), ".")
		return
	}
	decided := map[packs.Decision]int{}
	for _, e := range report.Entries {
		decided[e.Outcome().Decision]++
	}
	var parts []string
	for _, d := range []packs.Decision{packs.Auto, packs.Suggest, packs.Skip} {
		if decided[d] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", decided[d], p.decision(d)))
		}
	}
	p.line(p.colors.paint(bold, text.Count(len(report.Entries), noun)),
		fmt.Sprintf(" in %d of %s: ", len(report.Files), text.Count(report.Checked, "file")), strings.Join(parts, ", "), ".")
}

// incomplete keeps the summary from reading as a clean pass where the warnings are out of sight.
func (p printer) incomplete(report *scan.Report) {
	if report.Incomplete > 0 {
		p.line(p.colors.paint(yellow, text.Count(report.Incomplete, "file")+" could not be checked in full"), "; see the warnings.")
	}
	if len(report.OverLimit) > 0 {
		p.line(p.colors.paint(red, "Not every file was checked"), ", so findings are missing; see the error.")
	}
	if len(report.Failures) > 0 {
		p.line(p.colors.paint(red, "Not every linter ran"), ", so findings may be missing; see the error.")
	}
}

// testData names what was passed over as test data. That goes by names alone, so some of it may be real code.
func (p printer) testData(report *scan.Report) {
	const shown = 5
	var names []string
	for _, rel := range report.TestData {
		names = append(names, p.target.show(rel))
	}
	if len(names) > 0 {
		p.line("Passed over as test data: ", text.FirstFew(names, shown), ".")
	}
}

// A nextStep is a command that is ready to paste, and what it is for.
type nextStep struct{ command, purpose string }

// stepsToFix returns the commands that take the findings further. example is the ID of a pack or a finding to explain.
func (p printer) stepsToFix(report *scan.Report, example string) (steps []nextStep) {
	if len(report.Failures) > 0 {
		return nil // those commands would fail alike
	}
	step := func(command, purpose string) {
		steps = append(steps, nextStep{p.target.commandLine(command), purpose})
	}
	auto, suggested := countFixes(report)
	if auto+suggested > 0 {
		step("refactor", "preview the fixes")
	}
	if auto > 0 {
		step("apply", "fix "+text.Count(auto, "finding"))
	}
	if suggested > 0 {
		step("apply --allow suggest", "fix "+text.Count(auto+suggested, "finding"))
	}
	step("explain --plan "+example, "see why it is decided so")
	return steps
}

// nextSteps lines up the purposes, as far as they then stay within lineWidth.
func (p printer) nextSteps(steps []nextStep, lineWidth int) {
	shell := system.UserShell()
	if len(steps) > 0 && p.target.elsewhere {
		p.line("  ", text.OneLine(shell.ChangeFolder(p.target.root().Dir())))
	}
	width := 0
	for _, s := range steps {
		width = max(width, columns(s.command))
	}
	for _, s := range steps {
		width = min(width, lineWidth-len("    "+shell.Comment(s.purpose)))
	}
	for _, s := range steps {
		p.line("  ", s.command, strings.Repeat(" ", max(0, width-columns(s.command))), p.colors.paint(dim, "  "+shell.Comment(s.purpose)))
	}
}

// countFixes counts the findings that apply would fix unasked, and those that it would fix when asked.
func countFixes(report *scan.Report) (auto, suggested int) {
	for e, fixable := range withFixability(report) {
		switch d := e.Outcome().Decision; {
		case !fixable:
		case d == packs.Auto:
			auto++
		case d == packs.Suggest:
			suggested++
		}
	}
	return auto, suggested
}

// withFixability yields each finding, and whether it has a fix that the policy's modes and constraints allow.
func withFixability(report *scan.Report) iter.Seq2[*packs.Entry, bool] {
	return func(yield func(*packs.Entry, bool) bool) {
		var path string
		var protected bool
		for _, e := range report.Entries {
			if e.Path != path {
				path = e.Path
				protected = report.File(e.Path).Protected()
			}
			if !yield(e, e.Fixable() && !protected) {
				return
			}
		}
	}
}

func firstID(report *scan.Report) string {
	if len(report.Packs) > 0 {
		return report.Packs[0].ID
	}
	return report.Entries[0].ID
}

// commandLine returns a command for the same paths and policy. If the working
// directory is in another project, it is to be run in the target's root.
func (t *target) commandLine(command string) string {
	const fewPaths = 3
	words := []string{"fixpack", command}
	policy := t.policyFlag
	if policy != "" && t.elsewhere {
		if paths, err := absolute([]string{policy}); err == nil {
			policy = paths[0]
		}
	}
	if policy != "" {
		words = append(words, "--policy", system.ShellWord(policy))
	}
	words = append(words, t.linterFlags.words(t.elsewhere)...)
	words = append(words, t.scopeFlags.words()...)
	// explain only looks up an ID, and has no such option.
	if t.forceExclude && !strings.HasPrefix(command, "explain") {
		words = append(words, "--"+forceExclude)
	}
	if len(t.typed) > fewPaths {
		return text.OneLine(strings.Join(append(words, "PATH..."), " "))
	}
	for i, name := range t.typed {
		if t.elsewhere {
			name, _ = t.root().Resolve(t.paths[i]) // the scan has resolved it already
		}
		if strings.HasPrefix(name, "-") {
			name = "./" + name
		}
		if name != "." || len(t.typed) > 1 {
			words = append(words, system.ShellWord(name))
		}
	}
	return text.OneLine(strings.Join(words, " "))
}
