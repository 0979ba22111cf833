package analysis_test

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/text"
)

const (
	referenceFile  = "../docs/rules.md"
	referenceStart = "<!-- From here to the end, written by: go test ./analysis -run Reference -update -->\n"
)

func TestReferenceIsCurrent(t *testing.T) {
	page, err := os.ReadFile(referenceFile)
	if err != nil {
		t.Fatal(err)
	}
	prose, _, found := strings.Cut(string(page), referenceStart)
	if !found {
		t.Fatalf("%s lacks the line %q", referenceFile, referenceStart)
	}
	want := prose + referenceStart + reference(analysis.Rules())
	if *update {
		if err := os.WriteFile(referenceFile, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if diff := text.Unified("docs/rules.md", "the declarations", string(page), want); diff != "" {
		t.Errorf("run go test ./analysis -run Reference -update\n%s", diff)
	}
}

func reference(rules []analysis.Rule) string {
	var out strings.Builder
	out.WriteString("\n## All rules\n\n| rule | finds | severity | fix |\n| --- | --- | --- | --- |\n")
	for _, r := range rules {
		fmt.Fprintf(&out, "| [%s](#%s) | %s | %s | %s |\n", r.ID, strings.ToLower(r.ID), r.Summary, severityOf(r), cmp.Or(r.Safety, "none"))
	}
	for _, r := range rules {
		fmt.Fprintf(&out, "\n### %s\n\n%s %s\n\n", r.ID, r.Summary, r.Why)
		if r.ID == "MD-S101-PIPE-TO-SHELL" {
			out.WriteString("<!-- fixpack: ignore[MD-S101] -->\n")
		}
		fmt.Fprintf(&out, "%s\n\n", strings.TrimSpace(text.CodeBlock(r.Languages[0], r.Example)))
		fmt.Fprintf(&out, "Use instead:\n\n%s\n\n", strings.TrimSpace(text.CodeBlock(r.Languages[0], r.UseInstead)))
		fmt.Fprintf(&out, "- Languages: %s\n- Severity: %s; complexity: %v\n", strings.Join(r.Languages, ", "), severityOf(r), r.Complexity)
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
	}
	return out.String()
}

func severityOf(r analysis.Rule) string {
	if r.ID == "AST-C101-COMPLEXITY" {
		return string(r.Severity) + " or high"
	}
	return string(r.Severity)
}

// analyzeExample checks src, an example from the documentation of r, with every gate switched on.
func analyzeExample(t *testing.T, r analysis.Rule, src string) *analysis.Result {
	t.Helper()
	// The workflow rules go by the folder, and the others do not mind it.
	const path = ".github/workflows/example"
	return analyze(t, path, src, analysis.Options{Language: r.Languages[0], MaxParameters: 5, MaxNesting: 3, MaxFunctionLines: 5})
}

// What we recommend must parse, and must not trade one rule's finding for another's.
func TestEachUseInsteadHasNoFinding(t *testing.T) {
	for _, r := range analysis.Rules() {
		if r.UseInstead == "" {
			t.Errorf("%s does not say what to use instead", r.ID)
			continue
		}
		if result := analyzeExample(t, r, r.UseInstead); len(result.Findings) > 0 || result.Gap != nil {
			t.Errorf("what %s says to use instead has the findings %v and the gap %v", r.ID, result.Findings, result.Gap)
		}
	}
}

func TestEachExampleHasItsFinding(t *testing.T) {
	for _, r := range analysis.Rules() {
		findings := analyzeExample(t, r, r.Example).Findings
		i := slices.IndexFunc(findings, func(f analysis.Finding) bool { return f.Rule == r.ID })
		if i < 0 {
			t.Errorf("the example of %s has only %v", r.ID, findings)
			continue
		}
		var safety analysis.Safety
		if fix := findings[i].Fix; fix != nil {
			safety = fix.Safety
		}
		if safety != r.Safety {
			t.Errorf("%s declares the safety %q, but its example's fix has %q", r.ID, r.Safety, safety)
		}
	}
}
