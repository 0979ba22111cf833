package analysis_test

import (
	"strings"
	"testing"

	"github.com/fixpack/fixpack/analysis"
)

func TestGapFollowsEdits(t *testing.T) {
	for name, texts := range map[string][2]string{
		"a.py":   {"a = 1\nb = 2\n", "a = 1\n  b = 2\n"},
		"a.yaml": {"a: 1\nb: 2\n", "a: 1\nb: c: 2\n"},
	} {
		result, err := analysis.Analyze(name, texts[0], analysis.Options{})
		// The broken text comes twice, as then all of the last result is reused.
		for _, src := range []string{texts[1], texts[1], texts[0]} {
			if err != nil {
				t.Fatal(err)
			}
			result, err = result.Update(src)
			if broken := src == texts[1]; broken != (result.Gap != nil) || broken && result.Gap.Line != 2 {
				t.Errorf("%q has the gap %+v", src, result.Gap)
			}
		}
	}
}

func TestParserThatGivesUpIsAWarning(t *testing.T) {
	for name, src := range map[string]string{
		"a.ts": "{" + strings.Repeat("x = ;\n", 8000), // in a block, so that it is one piece
		"a.go": "package p\n" + strings.Repeat("/* ", 30000),
	} {
		result, err := analysis.Analyze(name, src, analysis.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if len(result.Warnings) != 1 || !strings.HasPrefix(result.Warnings[0], name+":1: not checked: the parser gave up") {
			t.Errorf("%s has the warnings %q", name, result.Warnings)
		}
	}
}

func TestQueryOnALongChainIsCutOff(t *testing.T) {
	for _, test := range []struct {
		query, cause string
		terms        int
	}{
		{"(binary_operator) @match", "too many steps", 9000},
		{"(binary_operator right: (string) @match)", "too many steps", 9000},
	} {
		chain := "x = " + strings.Repeat("a + ", test.terms) + "a\n"
		result := runQuery(t, analysis.QueryRule{Query: test.query}, strings.Repeat(chain, 4))
		if len(result.Warnings) != 1 || !strings.Contains(result.Warnings[0], test.cause) {
			t.Errorf("%s has the warnings %q", test.query, result.Warnings)
		}
	}
}

// Our own tree of this script is shallow, but that of the grammar, on which a query runs, is not.
func TestQueryOnAVeryDeepTreeIsCutOff(t *testing.T) {
	query, err := analysis.CompileQuery(analysis.QueryRule{ID: "TEAM-1", Language: "shell", Query: "(comment) @match", Message: "no"})
	if err != nil {
		t.Fatal(err)
	}
	src := "echo $((" + strings.Repeat("1 + ", 70000) + "1))\n"
	result, analyzeErr := analysis.Analyze("a.sh", src, analysis.Options{Queries: []*analysis.Query{query}})
	if analyzeErr != nil {
		t.Fatal(analyzeErr)
	}
	if len(result.Warnings) != 1 || !strings.Contains(result.Warnings[0], "nests too deeply") {
		t.Errorf("the warnings are %q", result.Warnings)
	}
}

// The parser reads a text in chunks, whose ends can fall within a character.
func TestWideCharactersLeaveNoGap(t *testing.T) {
	for padding := range 4 {
		src := strings.Repeat(" ", padding) + "const " + strings.Repeat("𠮷", 200) + " = 1;\n"
		result, err := analysis.Analyze("a.js", src, analysis.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if result.Gap != nil {
			t.Errorf("after %d spaces: %+v", padding, result.Gap)
		}
	}
}
