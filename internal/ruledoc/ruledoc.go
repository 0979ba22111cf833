// Package ruledoc writes a rule's documentation as Markdown, for the rule reference and for the pages that an editor's links open.
package ruledoc

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/text"
)

// Body returns all that is known of a built-in rule, with no heading.
func Body(r analysis.Rule) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s %s\n\n", r.Summary, r.Why)
	if r.ID == "MD-S101-PIPE-TO-SHELL" {
		out.WriteString("<!-- fixpack: ignore[MD-S101] -->\n") // the example is a finding in the page itself
	}
	fmt.Fprintf(&out, "%s\n", text.CodeBlock(r.Languages[0], r.Example))
	fmt.Fprintf(&out, "Use instead:\n\n%s\n", text.CodeBlock(r.Languages[0], r.UseInstead))
	return out.String() + facts(r)
}

// QueryBody is like [Body] for a team's own rule, which the policy file at policyPath declares.
func QueryBody(r analysis.Rule, policyPath string) string {
	return fmt.Sprintf("%s\n\nIt is one of this project's own rules. Its query is under `[[rules]]` in %s.\n\n%s",
		text.InertWords(r.Summary), text.CodeSpan(policyPath), facts(r))
}

// facts lists a rule's languages, scores, fix and references.
func facts(r analysis.Rule) string {
	var out strings.Builder
	fmt.Fprintf(&out, "- Languages: %s\n- Severity: %s; complexity: %v\n", strings.Join(r.Languages, ", "), Severity(r), r.Complexity)
	switch {
	case r.Safety == "":
		fmt.Fprintf(&out, "- Fix: %s\n", cmp.Or(r.Fix, "None."))
	case r.Always:
		fmt.Fprintf(&out, "- Fix (`%s`, applied whatever R* is): %s\n", r.Safety, r.Fix)
	default:
		fmt.Fprintf(&out, "- Fix (`%s`): %s\n", r.Safety, r.Fix)
	}
	if len(r.References) > 0 {
		fmt.Fprintf(&out, "- References: <%s>\n", strings.Join(r.References, ">, <"))
	}
	return out.String()
}

// Severity names the severities that a rule's findings can have.
func Severity(r analysis.Rule) string {
	if r.ID == "AST-C101-COMPLEXITY" {
		return string(r.Severity) + " or high"
	}
	return string(r.Severity)
}
