package packet

import (
	"fmt"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/check"
	"github.com/fixpack/fixpack/internal/text"
)

// addFailedChecks adds a violation for each check that did not pass.
func (p *Packet) addFailedChecks(results []check.Result) {
	for _, r := range results {
		if !r.Passed {
			p.Violations = append(p.Violations, FailedCheck(r))
		}
	}
}

// FailedCheck returns the violation for a check that did not pass.
func FailedCheck(r check.Result) Violation {
	where := "the root"
	if r.Dir != "." {
		where = text.ShowPath(r.Dir)
	}
	return Violation{
		ID: r.Name, Gate: "check", Severity: analysis.Critical,
		Title: "Check Failed", Details: r.Summary(), Files: []string{r.Dir}, Output: r.Output,
		Instructions: []string{
			fmt.Sprintf("Change the code so that %s passes in %s.", text.CodeSpan(r.Command), where),
			"Do not weaken or remove the check, or the tests that it runs.",
		},
	}
}
