package cli

import (
	"bufio"
	"fmt"
	"strconv"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/packs"
)

// A printer writes a report for a person. Errors wait in out until it is flushed.
type printer struct {
	out    *bufio.Writer
	colors palette
	target *target
}

// line writes the parts and a line end. A run can have a hundred thousand
// lines, for which fmt would take longer than the cached analysis.
func (p printer) line(parts ...string) {
	for _, part := range parts {
		p.out.WriteString(part)
	}
	p.out.WriteByte('\n')
}

func (p printer) findings(report *scan.Report, concise bool) {
	var file *scan.File
	var name string
	for _, e := range report.Entries {
		if file == nil || file.Path != e.Path {
			file = report.File(e.Path)
			name = p.target.show(e.Path)
		}
		location := name + ":" + strconv.Itoa(e.Line) + ":" + strconv.Itoa(e.Column)
		if concise {
			p.line(location, ": ", p.colors.paint(severityStyle(e.Severity), e.Rule), " [", p.decision(e.Outcome().Decision), "] ", text.OneLine(e.Message))
		} else {
			p.finding(e, location, file.Text)
		}
	}
}

func (p printer) finding(e *packs.Entry, location, src string) {
	accent := severityStyle(e.Severity)
	x := newExcerpt(p, e.Finding, src)
	p.line(p.colors.paint(accent, string(e.Severity)+"["+e.Rule+"]"), ": ", p.colors.paint(bold, text.OneLine(e.Message)))
	p.line(x.margin, p.colors.paint(blue, "-->"), " ", location)
	x.write()
	note := p.colors.paint(blue, " = ")
	p.line(x.margin, note, p.decision(e.Outcome().Decision), ": ", remedy(e))
	for _, advice := range e.Advice {
		p.line(x.margin, note, p.colors.paint(bold, "help"), ": ", text.OneLine(advice))
	}
	if e.URL != "" {
		p.line(x.margin, note, p.colors.paint(bold, "see"), ": ", text.OneLine(e.URL))
	}
	p.line()
}

// remedy says what would settle a finding, with the ID by which to ask for it.
func remedy(e *packs.Entry) string {
	id := "finding " + e.ID
	if e.Pack != nil && e.Outcome() == e.Pack.Verdict {
		id = "pack " + e.Pack.ID
	}
	switch {
	case e.Outcome().By == packs.BySkiplist:
		return "on the skiplist (" + id + ")"
	case e.Fixable():
		return text.OneLine(e.Fix.Title) + " (" + string(e.Fix.Safety) + " fix, " + id + ")"
	case e.Fix != nil:
		return "the policy says detect-only (" + id + ")"
	}
	return "no automatic fix (" + id + ")"
}

// packs lists the first few packs that are proposed, or all packs with their members.
func (p printer) packs(report *scan.Report, all bool) {
	const few = 10
	var shown []*packs.Pack
	proposed, recipeWidth := 0, 0
	for _, pack := range report.Packs {
		if !all && pack.Decision == packs.Skip {
			continue
		}
		proposed++
		if all || proposed <= few {
			shown = append(shown, pack)
			recipeWidth = max(recipeWidth, len(pack.Recipe.ID))
		}
	}
	if len(shown) == 0 {
		return
	}
	p.line(p.colors.paint(bold, fmt.Sprintf("%-12s  %-8s  %-4s  %-8s  %-*s  %s", "Pack", "Decision", "R*", "Findings", recipeWidth, "Recipe", "Context")))
	for _, pack := range shown {
		decision := p.colors.paint(decisionStyle(pack.Decision), fmt.Sprintf("%-8s", pack.Decision))
		p.line(fmt.Sprintf("%s  %s  %.2f  %-8d  %-*s  %s", pack.ID, decision, pack.RStar, len(pack.Members), recipeWidth, text.OneLine(pack.Recipe.ID), text.OneLine(pack.Context)))
		if all {
			p.members(pack)
		}
	}
	if more := proposed - len(shown); more > 0 {
		p.line(fmt.Sprintf("and %d more; --show-packs --format concise lists them all", more))
	}
	p.line()
}

func (p printer) members(pack *packs.Pack) {
	for _, e := range pack.Members {
		p.line("    ", p.target.show(e.Path), ":", strconv.Itoa(e.Line), " ", e.Rule)
	}
	if pack.Overlap {
		p.line("    overlap detected: each fix is decided and applied alone")
	}
}

func (p printer) decision(d packs.Decision) string {
	return p.colors.paint(decisionStyle(d), string(d))
}

func decisionStyle(d packs.Decision) style {
	switch d {
	case packs.Auto:
		return green
	case packs.Suggest:
		return cyan
	}
	return dim
}

func severityStyle(s analysis.Severity) style {
	switch s {
	case analysis.Critical, analysis.High:
		return red
	case analysis.Medium:
		return yellow
	}
	return cyan
}
