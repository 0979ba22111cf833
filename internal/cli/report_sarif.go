package cli

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/pipeline"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/packs"
)

// An object is a part of a SARIF log, which nests too deeply for a type at each level.
type object = map[string]any

// maxSARIFResults is the most that GitHub takes: it rejects the whole of a longer log.
const maxSARIFResults = 25_000

// sarifEntries returns the findings that a SARIF log has room for, and a notice if that is not all.
func sarifEntries(report *pipeline.Report) (entries []*packs.Entry, notices []string) {
	total := len(report.Entries)
	if total <= maxSARIFResults {
		return report.Entries, nil
	}
	notice := fmt.Sprintf("%s left out of %d, as GitHub takes %d results at most. The most important are kept; --format json lists all.",
		text.Count(total-maxSARIFResults, "finding"), total, maxSARIFResults)
	return byImportance(report.Entries)[:maxSARIFResults], []string{notice}
}

// newSARIF returns a report as a SARIF 2.1.0 log. It holds no time and no
// absolute path, so the same tree gives the same bytes.
// It also returns the notices that it adds to the report's own.
func newSARIF(report *pipeline.Report) (log object, notices []string) {
	entries, notices := sarifEntries(report)
	rules, results := []object{}, make([]object, len(entries))
	index := map[string]int{}
	for i, e := range entries {
		if _, seen := index[e.Rule]; !seen {
			known := report.File(e.Path).Policy.Rules
			index[e.Rule] = len(rules)
			rules = append(rules, sarifRule(known[slices.IndexFunc(known, func(r analysis.Rule) bool { return r.ID == e.Rule })]))
		}
		results[i] = sarifResult(e, index[e.Rule])
	}
	return object{
		"$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool":        object{"driver": object{"name": "fixpack", "version": version(), "rules": rules}},
			"invocations": []object{sarifInvocation(report, notices)},
			"columnKind":  "unicodeCodePoints",
			"results":     results,
		}},
	}, notices
}

func sarifRule(rule analysis.Rule) object {
	help := strings.TrimSpace(strings.Join([]string{rule.Summary, rule.Why, rule.Fix}, "\n\n"))
	markdown := help
	if rule.Example != "" {
		markdown += "\n\n" + text.CodeBlock(rule.Languages[0], rule.Example)
	}
	return object{
		"id":                   rule.ID,
		"shortDescription":     sarifText(rule.Summary),
		"fullDescription":      sarifText(cmp.Or(rule.Why, rule.Summary)),
		"help":                 object{"text": escapeBraces(help), "markdown": escapeBraces(markdown)},
		"defaultConfiguration": object{"level": level(rule.Severity, "note")},
	}
}

func sarifResult(e *packs.Entry, ruleIndex int) object {
	verdict := e.Outcome()
	properties := object{"severity": e.Severity, "rstar": verdict.RStar, "decision": verdict.Decision}
	if e.Pack != nil {
		properties["pack"] = e.Pack.ID
	}
	// In a result's message, square brackets would make a link.
	message := strings.ReplaceAll(strings.ReplaceAll(e.Message, "[", `\[`), "]", `\]`)
	return object{
		"ruleId":    e.Rule,
		"ruleIndex": ruleIndex,
		"level":     level(e.Severity, "note"),
		"message":   sarifText(message),
		"locations": []object{{"physicalLocation": object{
			"artifactLocation": object{"uri": (&url.URL{Path: e.Path}).String(), "uriBaseId": "%SRCROOT%"},
			"region":           object{"startLine": e.Line, "startColumn": e.Column, "endLine": e.EndLine, "endColumn": e.EndColumn},
		}}},
		"partialFingerprints": object{"fixpackFinding/v1": e.ID},
		"properties":          properties,
	}
}

func sarifInvocation(report *pipeline.Report, moreNotices []string) object {
	notes := []object{}
	for _, notice := range slices.Concat(report.Notices, moreNotices) {
		notes = append(notes, object{"level": "warning", "message": sarifText(notice)})
	}
	for _, err := range report.Unreadable {
		notes = append(notes, object{"level": "error", "message": sarifText(err.Error())})
	}
	return object{"executionSuccessful": len(report.Unreadable) == 0, "toolExecutionNotifications": notes}
}

func sarifText(s string) object { return object{"text": escapeBraces(s)} }

// escapeBraces keeps braces from being read as placeholders.
func escapeBraces(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(s, "{", "{{"), "}", "}}")
}
