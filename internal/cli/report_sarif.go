package cli

import (
	"cmp"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/plainjson"
	"github.com/fixpack/fixpack/internal/sarif"
	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/packs"
)

// maxSARIFResults is the most that GitHub takes: it rejects the whole of a longer log.
const maxSARIFResults = 25_000

// sarifEntries returns the findings that a SARIF log has room for, and a notice if that is not all.
func sarifEntries(report *scan.Report) (entries []*packs.Entry, notices []string) {
	total := len(report.Entries)
	if total <= maxSARIFResults {
		return report.Entries, nil
	}
	notice := fmt.Sprintf("%s left out of %d, as GitHub takes %d results at most. The most important are kept; --format json lists all.",
		text.Count(total-maxSARIFResults, "finding"), total, maxSARIFResults)
	return byImportance(report.Entries)[:maxSARIFResults], []string{notice}
}

// writeSARIF writes some of a report's entries as a SARIF log, with more notices than the
// report's own. The log holds no time and no absolute path, so the same tree gives the same bytes.
func writeSARIF(out io.Writer, report *scan.Report, entries []*packs.Entry, notices []string) error {
	rules := []sarif.Rule{}
	ruleIndex := map[string]int{}
	for _, e := range entries {
		if _, seen := ruleIndex[e.Rule]; !seen {
			ruleIndex[e.Rule] = len(rules)
			rules = append(rules, sarifRule(report.File(e.Path).Rule(e.Finding), e.URL))
		}
	}
	run := sarif.Run{
		Tool:        sarif.Tool{Driver: sarif.Driver{Name: "fixpack", Version: version(), Rules: rules}},
		Invocations: []sarif.Invocation{sarifInvocation(report, notices)},
		ColumnKind:  sarif.CodePoints,
		Results:     []sarif.Result{},
	}
	results := plainjson.ListOf("results", entries, func(e *packs.Entry) sarif.Result { return sarifResult(e, ruleIndex[e.Rule]) })
	return writeJSON(out, sarif.Log{Schema: sarif.Schema, Version: sarif.Version, Runs: []sarif.Run{run}}, results)
}

func sarifRule(rule analysis.Rule, helpURI string) sarif.Rule {
	help := strings.TrimSpace(strings.Join([]string{rule.Summary, rule.Why, rule.Fix}, "\n\n"))
	markdown := help
	if rule.Example != "" {
		markdown += "\n\n" + text.CodeBlock(rule.Languages[0], rule.Example)
	}
	return sarif.Rule{
		ID:                   rule.ID,
		ShortDescription:     sarifText(rule.Summary),
		FullDescription:      sarifText(cmp.Or(rule.Why, rule.Summary)),
		Help:                 sarif.Message{Text: escapeBraces(help), Markdown: escapeBraces(markdown)},
		HelpURI:              helpURI,
		DefaultConfiguration: sarif.Configuration{Level: level(rule.Severity, "note")},
	}
}

// sarifProperties is what a result says in fixpack's own terms.
type sarifProperties struct {
	Decision packs.Decision    `json:"decision"`
	Pack     string            `json:"pack,omitempty"`
	RStar    float64           `json:"rstar"`
	Severity analysis.Severity `json:"severity"`
	Source   string            `json:"source,omitempty"`
}

func sarifResult(e *packs.Entry, ruleIndex int) sarif.Result {
	verdict := e.Outcome()
	properties := sarifProperties{Severity: e.Severity, RStar: verdict.RStar, Decision: verdict.Decision, Source: e.Source}
	if e.Pack != nil {
		properties.Pack = e.Pack.ID
	}
	location := sarif.PhysicalLocation{
		ArtifactLocation: sarif.ArtifactLocation{URI: (&url.URL{Path: e.Path}).String(), URIBaseID: "%SRCROOT%"},
		Region:           sarif.Region{StartLine: e.Line, StartColumn: e.Column, EndLine: e.EndLine, EndColumn: e.EndColumn},
	}
	// In a result's message, square brackets would make a link.
	message := strings.ReplaceAll(strings.ReplaceAll(e.Message, "[", `\[`), "]", `\]`)
	return sarif.Result{
		RuleID:              e.Rule,
		RuleIndex:           ruleIndex,
		Level:               level(e.Severity, "note"),
		Message:             sarifText(message),
		Locations:           []sarif.Location{{PhysicalLocation: location}},
		PartialFingerprints: map[string]string{"fixpackFinding/v1": e.ID},
		Properties:          properties,
	}
}

func sarifInvocation(report *scan.Report, moreNotices []string) sarif.Invocation {
	notifications := []sarif.Notification{}
	for _, notice := range slices.Concat(report.Notices, moreNotices) {
		notifications = append(notifications, sarif.Notification{Level: "warning", Message: sarifText(notice)})
	}
	failures := slices.Concat(report.Unreadable, report.OverLimit, report.Failures)
	for _, err := range failures {
		notifications = append(notifications, sarif.Notification{Level: "error", Message: sarifText(err.Error())})
	}
	return sarif.Invocation{ExecutionSuccessful: len(failures) == 0, ToolExecutionNotifications: notifications}
}

func sarifText(s string) sarif.Message { return sarif.Message{Text: escapeBraces(s)} }

// escapeBraces keeps braces from being read as placeholders.
func escapeBraces(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(s, "{", "{{"), "}", "}}")
}
