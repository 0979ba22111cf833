package linter

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/lazy"
	"github.com/fixpack/fixpack/internal/sarif"
	"github.com/fixpack/fixpack/internal/text"
)

// A report is one run of any tool, from SARIF or rdjson.
type report struct {
	*sarif.Run
	// producer is the tool's name in the form of a linter's, as in "ruff". It may be empty.
	producer string
	// countings are the ways in which the tool may have counted its positions, the likeliest first.
	countings []counting
}

// producerCountings holds how some tools really count. Few say so in their reports, and oxlint says it wrongly.
var producerCountings = map[string]counting{
	"ast-grep":      {unit: text.UTF32},
	"biome":         biomeCounting,
	"eslint":        eslintCounting,
	"golangci-lint": goCounting,
	"oxlint":        {unit: text.UTF8},
	"ruff":          ruffCounting,
	"staticcheck":   {unit: text.UTF8},
	"zizmor":        {unit: text.UTF8},
}

// columnUnits holds the units by their names in a policy and in SARIF.
var columnUnits = map[string]text.Encoding{
	"bytes":          text.UTF8,
	"code-points":    text.UTF32,
	"utf-16":         text.UTF16,
	sarif.CodePoints: text.UTF32,
	sarif.UTF16:      text.UTF16,
}

// readReports reads data in a format, "sarif" or "rdjson". columns is the policy's word on their unit, or "".
func readReports(data []byte, format, columns string) ([]*report, error) {
	if format == "rdjson" {
		read, err := readRDJSON(data)
		if err != nil {
			return nil, err
		}
		if read.isFromOldBiome() {
			read.dropSuggestions()
		}
		run := read.asSARIF()
		run.ColumnKind = "bytes" // by the format's definition
		return []*report{newReport(&run, columns)}, nil
	}
	log, err := sarif.Read(data)
	if err != nil {
		return nil, err
	}
	var reports []*report
	for i := range log.Runs {
		reports = append(reports, newReport(&log.Runs[i], columns))
	}
	return reports, nil
}

// newReport works out how the tool may count lines and columns, the likeliest way first.
// columns, if the policy gives it, overrides the unit.
func newReport(run *sarif.Run, columns string) *report {
	r := &report{Run: run, producer: asLinterName(run.Tool.Driver.Name)}
	if known, ok := producerCountings[r.producer]; ok {
		if unit, ok := columnUnits[columns]; ok {
			known.unit = unit
		}
		r.countings = []counting{known}
		return r
	}
	units := []text.Encoding{text.UTF32, text.UTF16, text.UTF8}
	if unit, ok := columnUnits[cmp.Or(columns, run.ColumnKind)]; ok {
		units = []text.Encoding{unit}
	}
	for _, unit := range units {
		r.countings = append(r.countings, counting{unit: unit, skipsBOM: true}, counting{unit: unit, breaksAtCR: true})
	}
	return r
}

var nameWord = lazy.Regexp(`[a-z0-9_]+`)

// asLinterName turns a tool's name for itself, such as "Semgrep OSS", into one that a policy could give it.
func asLinterName(name string) string {
	return strings.Join(nameWord().FindAllString(strings.ToLower(name), -1), "-")
}

// A problem is a result of a report that is to be shown.
type problem struct {
	*sarif.Result
	report *report
	rule   sarif.Rule
	// place is the result's first location. It is zero if there is none.
	place sarif.PhysicalLocation
	// paths are those that place may name.
	paths []string
}

// problems returns the results that are neither suppressed, passed nor gone.
func (r *report) problems() []*problem {
	var problems []*problem
	for i := range r.Results {
		result := &r.Results[i]
		if !result.IsProblem() {
			continue
		}
		p := &problem{Result: result, report: r, rule: r.RuleOf(result)}
		if len(result.Locations) > 0 {
			p.place = result.Locations[0].PhysicalLocation
			p.paths = r.PathsOf(p.place.ArtifactLocation)
		}
		problems = append(problems, p)
	}
	return problems
}

// code returns the rule's ID without the prefix, as one word.
func (p *problem) code() string {
	code := strings.TrimPrefix(p.rule.ID, p.report.producer+"/") // as in "zizmor/template-injection"
	if p.report.producer == "biome" {
		code = biomeCode(code)
	}
	return cmp.Or(strings.Join(strings.Fields(text.OneLine(code)), "-"), "unnamed")
}

func (p *problem) message() string {
	message := cmp.Or(strings.TrimSpace(p.report.MessageOf(p.Result, p.rule)), "The report gives no message.")
	if p.report.producer == "biome" {
		return biomeMessage(message, p.rule.ID)
	}
	return message
}

// summary returns the problem in one line, for a notice.
func (p *problem) summary() string {
	return text.OneLine(p.code() + ": " + text.Excerpt(p.message(), 1))
}

// levelSeverities holds the severity of each of SARIF's levels.
var levelSeverities = map[string]analysis.Severity{
	"error":   analysis.High,
	"warning": analysis.Medium,
	"note":    analysis.Low,
	"none":    analysis.Info,
}

func (p *problem) severity() analysis.Severity {
	// The bands are those of CVSS.
	switch score := p.rule.SecuritySeverityOf(p.Result); {
	case score >= 9:
		return analysis.Critical
	case score >= 7:
		return analysis.High
	case score >= 4:
		return analysis.Medium
	case score > 0:
		return analysis.Low
	}
	// These two give all of their findings one level.
	switch p.report.producer {
	case "golangci-lint":
		return golangciSeverity(p.rule.ID)
	case "ruff":
		return ruffSeverity(p.rule.ID, "")
	}
	return cmp.Or(levelSeverities[p.rule.LevelOf(p.Result)], analysis.Medium)
}

// finding returns the problem as a finding with no place and no fix yet.
func (p *problem) finding() analysis.Finding {
	f := analysis.Finding{Message: p.message(), Severity: p.severity()}
	// The address becomes a link in editors, where other schemes can run commands.
	if url := p.rule.HelpURI; strings.HasPrefix(url, "https://") || strings.HasPrefix(url, "http://") {
		f.URL = strings.ReplaceAll(text.OneLine(url), " ", "%20")
	}
	return f
}

// localFix returns the first of the problem's fixes that changes its own file and no other.
func (p *problem) localFix() (title string, replacements []sarif.Replacement) {
	isElsewhere := func(change sarif.ArtifactChange) bool {
		paths := p.report.PathsOf(change.ArtifactLocation)
		return len(paths) == 0 || len(p.paths) == 0 || paths[0] != p.paths[0]
	}
	for _, fix := range p.Fixes {
		if slices.ContainsFunc(fix.ArtifactChanges, isElsewhere) {
			continue
		}
		for _, change := range fix.ArtifactChanges {
			replacements = append(replacements, change.Replacements...)
		}
		if len(replacements) > 0 {
			return text.OneLine(cmp.Or(fix.Description.Text, "Fix "+p.code())), replacements
		}
	}
	return "", nil
}
