package cli

import (
	"io"
	"math"
	"slices"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/app"
	"github.com/fixpack/fixpack/internal/plainjson"
	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/packs"
	"github.com/fixpack/fixpack/patch"
)

// A jsonReport is the output of analyze --format json. Its names are promised to scripts.
type jsonReport struct {
	Findings []jsonFinding `json:"findings"`
	Packs    []jsonPack    `json:"packs,omitzero"`
	jsonCoverage
}

// A jsonCoverage says what was checked, and what was not.
type jsonCoverage struct {
	Checked int      `json:"files_checked"`
	Notices []string `json:"notices"`
	// Scope is there only if just the new findings count.
	Scope jsonScope `json:"scope,omitzero"`
	// Errors tell why findings are missing: a linter did not run, or a file has too many.
	Errors []*patch.Error `json:"errors,omitempty"`
}

type jsonFinding struct {
	ID     string `json:"id"`
	Rule   string `json:"rule"`
	Source string `json:"source,omitempty"`
	URL    string `json:"url,omitempty"`
	jsonSpan
	Severity analysis.Severity `json:"severity"`
	Message  string            `json:"message"`
	// The verdict is the finding's own; Outcome takes its pack into account.
	jsonVerdict
	Outcome packs.Decision `json:"outcome"`
	Pack    string         `json:"pack,omitempty"`
	Fix     jsonFix        `json:"fix,omitzero"`
	Advice  []string       `json:"advice,omitempty"`
}

type jsonSpan struct {
	File      string `json:"file"`
	Line      int    `json:"line"`
	Column    int    `json:"column"`
	EndLine   int    `json:"end_line"`
	EndColumn int    `json:"end_column"`
}

type jsonVerdict struct {
	RStar    float64        `json:"rstar"`
	Decision packs.Decision `json:"decision"`
	By       packs.Cause    `json:"decided_by"`
}

type jsonFix struct {
	Title  string          `json:"title"`
	Safety analysis.Safety `json:"safety"`
}

type jsonPack struct {
	ID       string  `json:"id"`
	Recipe   string  `json:"recipe"`
	Context  string  `json:"context"`
	Findings int     `json:"findings"`
	Cohesion float64 `json:"cohesion"`
	jsonVerdict
	PlanID  string `json:"plan_id"`
	Overlap bool   `json:"overlap,omitempty"`
}

func writeJSONReport(out io.Writer, report *scan.Report, showPacks bool) error {
	r := jsonReport{Findings: []jsonFinding{}, jsonCoverage: newJSONCoverage(report)}
	lists := []plainjson.List{plainjson.ListOf("findings", report.Entries, newJSONFinding)}
	if showPacks {
		r.Packs = []jsonPack{}
		lists = append(lists, plainjson.ListOf("packs", report.Packs, newJSONPack))
	}
	return writeJSON(out, r, lists...)
}

func newJSONCoverage(report *scan.Report) jsonCoverage {
	c := jsonCoverage{Checked: report.Checked, Notices: append([]string{}, report.Notices...), Scope: newJSONScope(report)}
	for _, err := range slices.Concat(report.Failures, report.OverLimit) {
		c.Errors = append(c.Errors, app.AsRefusal(err))
	}
	return c
}

func newJSONFinding(e *packs.Entry) jsonFinding {
	f := jsonFinding{
		ID:          e.ID,
		Rule:        e.Rule,
		Source:      e.Source,
		URL:         e.URL,
		jsonSpan:    jsonSpan{e.Path, e.Line, e.Column, e.EndLine, e.EndColumn},
		Severity:    e.Severity,
		Message:     e.Message,
		jsonVerdict: jsonVerdict(e.Alone),
		Outcome:     e.Outcome().Decision,
		Advice:      e.Advice,
	}
	if e.Pack != nil {
		f.Pack = e.Pack.ID
	}
	if e.Fixable() {
		f.Fix = jsonFix{e.Fix.Title, e.Fix.Safety}
	}
	return f
}

func newJSONPack(p *packs.Pack) jsonPack {
	return jsonPack{
		ID:          p.ID,
		Recipe:      p.Recipe.ID,
		Context:     p.Context,
		Findings:    len(p.Members),
		Cohesion:    math.Round(p.Cohesion*1000) / 1000,
		jsonVerdict: jsonVerdict(p.Verdict),
		PlanID:      p.PlanID(),
		Overlap:     p.Overlap,
	}
}
