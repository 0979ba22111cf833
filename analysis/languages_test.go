package analysis_test

import (
	"strings"
	"testing"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/text"
)

// languageShapes are, by path, the files beyond Python that are most likely to cost the square of their size. Each has n findings.
var languageShapes = map[string]func(n int) string{
	"line.sh": func(n int) string { return strings.Repeat("cd $a; ", n) + "ls\n" },
	"directives.sh": func(n int) string {
		return strings.Repeat("# shellcheck disable=SC1\n", n/10) + numbered("rm -r $a#/\n", n)
	},
	"line.yaml": func(n int) string { return "{" + strings.Repeat("é: 1, ", n+1) + "}\n" },
	"scalar.yaml": func(n int) string {
		return "a: |\n" + strings.Repeat("  # fixpack: ignore[X]\n", n) + strings.Repeat("a: 1\n", n)
	},
	"list.md":   func(n int) string { return strings.Repeat("- item \n", n) },
	"nested.ts": func(n int) string { return nested("eval(", ")", n) },
	"variables.go": func(n int) string {
		return "package a\nimport \"net/http\"\n" + numbered("var c# = &http.Client{}\nfunc f#() { c#.Get(url) }\n", n)
	},
	"line.go": func(n int) string {
		return "package a\nimport \"os/exec\"\nfunc f() error {" + strings.Repeat(`c := exec.Command("a"); c.Run(); `, n) + "}\n"
	},
}

func TestAwkwardShapesInOtherLanguages(t *testing.T) {
	const n = 2000
	for path, shape := range languageShapes {
		if got := len(analyze(t, path, shape(n), analysis.Options{}).Findings); got != n {
			t.Errorf("%s: %d findings, want %d", path, got, n)
		}
	}
}

// FuzzLanguages checks that no text makes a rule fail, or report or edit outside the file.
func FuzzLanguages(f *testing.F) {
	eachSource(f, func(path, src string, _ analysis.Options) { f.Add(path, src) })
	f.Fuzz(func(t *testing.T, path, src string) {
		result, err := analysis.Analyze(path, src, analysis.Options{MaxComplexity: 1, MaxParameters: 1, MaxNesting: 1, MaxFunctionLines: 1})
		if err != nil {
			return
		}
		if len(result.Warnings) > 0 {
			t.Fatal(result.Warnings)
		}
		for _, finding := range result.Findings {
			_ = src[finding.Start:finding.End]
			if edit, ok := result.Ignore(finding); ok {
				text.Apply(src, []text.Edit{edit})
			}
			if finding.Fix != nil {
				text.Apply(src, finding.Fix.Edits)
			}
		}
	})
}
