package cli

import (
	"strings"

	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/internal/text"
)

// since returns the words that say what a report's findings were compared with, as in "since origin/main".
func since(report *scan.Report) string {
	revisions := make([]string, len(report.Bases))
	for i, base := range report.Bases {
		revisions[i] = text.OneLine(base.Revision)
	}
	return "since " + strings.Join(revisions, " and ")
}

// leftOut says what a report of new findings does not show, so that it is not taken for all that there is.
func (p printer) leftOut(report *scan.Report) {
	var parts []string
	if report.Old > 0 {
		parts = append(parts, text.Count(report.Old, "old finding"))
	}
	if report.Unchanged > 0 {
		parts = append(parts, text.Count(report.Unchanged, "unchanged file"))
	}
	if len(parts) == 0 {
		return
	}
	p.line(p.colors.paint(dim, "Left out: "+strings.Join(parts, " and ")+". Give --all-findings to see everything."))
}

// A jsonScope says, in a report of new findings, what they were compared with and what was left out.
type jsonScope struct {
	Bases     []jsonBase `json:"bases"`
	Old       int        `json:"old_findings"`
	Unchanged int        `json:"files_unchanged"`
}

type jsonBase struct {
	Revision string `json:"new_since"`
	Commit   string `json:"merge_base"`
}

// newJSONScope returns the zero value for a report of all findings.
func newJSONScope(report *scan.Report) jsonScope {
	scope := jsonScope{Old: report.Old, Unchanged: report.Unchanged}
	for _, base := range report.Bases {
		scope.Bases = append(scope.Bases, jsonBase{base.Revision, base.ID()})
	}
	return scope
}
