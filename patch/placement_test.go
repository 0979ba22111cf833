package patch_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/fixpack/fixpack/patch"
)

func TestPlacement(t *testing.T) { runCases(t, "testdata/placement.txtar") }
func TestAnswers(t *testing.T)   { runCases(t, "testdata/answers.txtar") }
func TestShapes(t *testing.T)    { runCases(t, "testdata/shapes.txtar") }

func runCases(t *testing.T, file string) {
	archive, err := txtar.ParseFile(file)
	if err != nil {
		t.Fatal(err)
	}
	cases := map[string]tree{}
	for _, file := range archive.Files {
		name, path, _ := strings.Cut(file.Name, "/")
		if cases[name] == nil {
			cases[name] = tree{}
		}
		cases[name][path] = string(file.Data)
	}
	for _, name := range slices.Sorted(maps.Keys(cases)) {
		t.Run(name, func(t *testing.T) { checkPlacement(t, cases[name]) })
	}
}

func checkPlacement(t *testing.T, files tree) {
	before, want := tree{}, tree{}
	for path, content := range files {
		if path, isAfter := strings.CutPrefix(path, "after/"); isAfter {
			want[path] = content
		} else if path != "patch" && path != "refusal" && path != "warning" {
			before[path] = content
		}
	}
	got, err := before.apply(files["patch"], patch.Options{})
	code, parts, _ := strings.Cut(strings.TrimSpace(files["refusal"]), "\n")
	if string(codeOf(err)) != code {
		t.Fatalf("got %q (%v), want %q", codeOf(err), err, code)
	}
	for part := range strings.Lines(parts) {
		if !strings.Contains(err.Error(), strings.TrimSpace(part)) {
			t.Errorf("the refusal lacks %q:\n%v", part, err)
		}
	}
	if warning := strings.TrimSpace(files["warning"]); warning != "" && err == nil {
		result, _ := patch.Apply(files["patch"], before.read, patch.Options{})
		if all := strings.Join(result.Warnings, "\n"); !strings.Contains(all, warning) {
			t.Errorf("the warnings lack %q:\n%s", warning, all)
		}
	}
	if diff := cmp.Diff(want, got); err == nil && diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
