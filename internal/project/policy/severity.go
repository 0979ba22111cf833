package policy

import (
	"slices"

	"github.com/fixpack/fixpack/analysis"
)

// severities holds the severities, least first.
var severities = []analysis.Severity{analysis.Info, analysis.Low, analysis.Medium, analysis.High, analysis.Critical}

// CompareSeverities is positive if a is the more severe.
func CompareSeverities(a, b analysis.Severity) int {
	return slices.Index(severities, a) - slices.Index(severities, b)
}

func severityInto(target *analysis.Severity) func(value) { return choiceInto(target, severities...) }
