package analysis_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/text"
)

var update = flag.Bool("update", false, "rewrite the expected results in testdata")

// In a case, ␠ is a space that editors would trim, and ␄ ends a file that has no final newline.
var invisibles = strings.NewReplacer("␠", " ", "␄\n", "")

// TestCases runs each archive in testdata. It holds a sentence on why, then source files,
// and perhaps an "options.json". After each source come NAME.findings, if it has any, and
// NAME.fixed, the text with every fix made. Each source is also tried with CRLF and a BOM.
func TestCases(t *testing.T) {
	names, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(names) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, name := range names {
		t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
			want, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			got := txtar.Format(runCase(t, want))
			if *update {
				if err := os.WriteFile(name, got, 0o644); err != nil {
					t.Fatal(err)
				}
			} else if diff := text.Unified("want", "got", string(txtar.Format(want)), string(got)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func runCase(t *testing.T, archive *txtar.Archive) *txtar.Archive {
	out := &txtar.Archive{Comment: archive.Comment}
	var opts analysis.Options
	for _, file := range archive.Files {
		if isExpectation(file.Name) {
			continue
		}
		out.Files = append(out.Files, file)
		if file.Name == "options.json" {
			if err := json.Unmarshal(file.Data, &opts); err != nil {
				t.Fatal(err)
			}
			continue
		}
		src := invisibles.Replace(string(file.Data))
		findings, fixed := describe(t, file.Name, src, opts), fixAll(t, file.Name, src, opts, anyFix)
		if findings != "" {
			out.Files = append(out.Files, txtar.File{Name: file.Name + ".findings", Data: []byte(findings)})
		}
		if fixed != src {
			out.Files = append(out.Files, txtar.File{Name: file.Name + ".fixed", Data: []byte(strings.ReplaceAll(fixed, " \n", "␠\n"))})
		}
		// No shell runs a script that was saved that way.
		if strings.Contains(src, "\n") && !strings.HasPrefix(src, "#!") && !strings.HasSuffix(file.Name, "sh") {
			got := []string{describe(t, file.Name, asOnWindows(src), opts), fixAll(t, file.Name, asOnWindows(src), opts, anyFix)}
			if diff := cmp.Diff([]string{findings, asOnWindows(fixed)}, got); diff != "" {
				t.Errorf("%s with CRLF and a BOM (-want +got):\n%s", file.Name, diff)
			}
		}
	}
	return out
}

func isExpectation(name string) bool {
	return strings.HasSuffix(name, ".findings") || strings.HasSuffix(name, ".fixed")
}

func asOnWindows(src string) string { return text.BOM + strings.ReplaceAll(src, "\n", "\r\n") }

func analyze(t testing.TB, path, src string, opts analysis.Options) *analysis.Result {
	t.Helper()
	result, err := analysis.Analyze(path, src, opts)
	if err != nil {
		t.Fatalf("%s: %v", path, err)
	}
	if len(result.Warnings) > 0 {
		t.Fatalf("%q in %q", result.Warnings, src)
	}
	return result
}

func describe(t *testing.T, path, src string, opts analysis.Options) string {
	var out strings.Builder
	for _, f := range analyze(t, path, src, opts).Findings {
		safety := analysis.Safety("no fix")
		if f.Fix != nil {
			safety = f.Fix.Safety
		}
		fmt.Fprintf(&out, "%d:%d %s (%s) %s\n", f.Line, f.Column, f.Rule, safety, f.Message)
		for _, advice := range f.Advice {
			fmt.Fprintf(&out, "\t%s\n", advice)
		}
	}
	return out.String()
}

func anyFix(analysis.Finding) bool { return true }

// fixAll makes the wanted fixes until none is left. One that overlaps another waits for the next round.
func fixAll(t testing.TB, path, src string, opts analysis.Options, wanted func(analysis.Finding) bool) string {
	t.Helper()
	for range 8 {
		var edits []text.Edit
		for _, f := range analyze(t, path, src, opts).Findings {
			if f.Fix == nil || !wanted(f) {
				continue
			}
			if merged, ok := text.Merge(append(edits[:len(edits):len(edits)], f.Fix.Edits...)); ok {
				edits = merged
			}
		}
		if len(edits) == 0 {
			return src
		}
		src = text.Apply(src, edits)
	}
	t.Fatalf("%s: the fixes never settle", path)
	return ""
}
