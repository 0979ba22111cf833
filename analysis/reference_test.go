package analysis_test

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/ruledoc"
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
		fmt.Fprintf(&out, "| [%s](#%s) | %s | %s | %s |\n", r.ID, strings.ToLower(r.ID), r.Summary, ruledoc.Severity(r), cmp.Or(r.Safety, "none"))
	}
	for _, r := range rules {
		fmt.Fprintf(&out, "\n### %s\n\n%s", r.ID, ruledoc.Body(r))
	}
	return out.String()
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
