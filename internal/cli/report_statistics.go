package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/packs"
)

// A ruleCount counts one rule's findings. Its JSON names are promised to scripts.
type ruleCount struct {
	Rule   string `json:"rule"`
	Source string `json:"source,omitempty"`
	// Severity is the highest among the findings.
	Severity analysis.Severity `json:"severity"`
	Count    int               `json:"count"`
	// Fixable counts those that have a fix which the policy allows, whatever is decided about it.
	Fixable int `json:"fixable"`
	// Auto counts those that apply fixes unasked.
	Auto int `json:"auto"`

	lowestSeverity analysis.Severity
}

// severityRange returns "high", or "medium-high" where the findings differ.
func (c ruleCount) severityRange() string {
	if c.lowestSeverity == c.Severity {
		return string(c.Severity)
	}
	return string(c.lowestSeverity + "-" + c.Severity)
}

// jsonStatistics is the output of analyze --statistics --format json.
type jsonStatistics struct {
	Statistics []ruleCount `json:"statistics"`
	jsonCoverage
}

// countByRule returns a count for each rule that has findings, the largest first.
func countByRule(report *scan.Report) []ruleCount {
	counts := []ruleCount{}
	indexOf := map[string]int{}
	for e, fixable := range withFixability(report) {
		if _, seen := indexOf[e.Rule]; !seen {
			indexOf[e.Rule] = len(counts)
			counts = append(counts, ruleCount{Rule: e.Rule, Source: e.Source, Severity: e.Severity, lowestSeverity: e.Severity})
		}
		c := &counts[indexOf[e.Rule]]
		c.Count++
		if policy.CompareSeverities(e.Severity, c.Severity) > 0 {
			c.Severity = e.Severity
		}
		if policy.CompareSeverities(e.Severity, c.lowestSeverity) < 0 {
			c.lowestSeverity = e.Severity
		}
		if fixable {
			c.Fixable++
		}
		if fixable && e.Outcome().Decision == packs.Auto {
			c.Auto++
		}
	}
	slices.SortFunc(counts, func(a, b ruleCount) int { return cmp.Or(b.Count-a.Count, strings.Compare(a.Rule, b.Rule)) })
	return counts
}

// statistics prints a table of the counts, which must not be empty.
func (p printer) statistics(counts []ruleCount) {
	width := len("Severity")
	for _, c := range counts {
		width = max(width, len(c.severityRange()))
	}
	p.line(p.colors.paint(bold, fmt.Sprintf("Findings  Fixable   AUTO  %-*s  Rule", width, "Severity")))
	for _, c := range counts {
		severity := p.colors.paint(severityStyle(c.Severity), fmt.Sprintf("%-*s", width, c.severityRange()))
		p.line(fmt.Sprintf("%8d  %7d  %5d  %s  %s", c.Count, c.Fixable, c.Auto, severity, text.OneLine(c.Rule)))
	}
}
