package cli

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fixpack/fixpack/internal/testenv"
)

// withTestData keeps the library's most awkward files in, and gives fixpack the same files as Ruff.
const withTestData = `
[suppressions]
check_test_data = ["."]
`

const everyFix = withTestData + `
[scoring]
suggest_threshold = 0.0
`

// pythonFiles returns the texts of the Python files under dir, by their paths in it.
func pythonFiles(t testing.TB, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case strings.HasSuffix(name, "-packages"):
			return fs.SkipDir
		case entry.Type().IsRegular() && filepath.Ext(name) == ".py":
			files[name] = readFile(t, filepath.Join(dir, name))
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// enterPythonLibrary changes to a copy of Python's standard library, and returns its files.
func enterPythonLibrary(t testing.TB) map[string]string {
	t.Helper()
	files := pythonFiles(t, testenv.PythonLibrary(t))
	t.Chdir(t.TempDir())
	for name, content := range files {
		writeFile(t, name, content)
	}
	writeFile(t, "policy.toml", withTestData)
	return files
}

func differing(a, b map[string]string) (names []string) {
	for name := range a {
		if other, ok := b[name]; !ok || other != a[name] {
			names = append(names, name)
		}
	}
	return names
}

func TestRevertRestoresPythonsLibrary(t *testing.T) {
	testenv.Long(t)
	original := enterPythonLibrary(t)
	writeFile(t, "policy.toml", everyFix)

	fixpack(t, "apply", "--allow", "suggest")
	changed := differing(original, pythonFiles(t, "."))
	if len(changed) < len(original)/10 {
		t.Fatalf("apply changed only %d of %d files, which proves little", len(changed), len(original))
	}
	if out := fixpack(t, "apply", "--allow", "suggest"); out != "Nothing to apply.\n" {
		t.Fatalf("a second apply found more to do:\n%s", out)
	}
	fixpack(t, "revert")
	reverted := pythonFiles(t, ".")
	if names := differing(original, reverted); len(names) > 0 || len(reverted) != len(original) {
		t.Errorf("after revert there are %d files of %d, and these differ: %q", len(reverted), len(original), names)
	}
	t.Logf("apply changed %d of %d files", len(changed), len(original))
}

func TestReportOnPythonsLibraryIsStable(t *testing.T) {
	testenv.Long(t)
	enterPythonLibrary(t)
	for _, format := range []string{"text", "json"} {
		want := fixpack(t, "analyze", "--show-packs", "--format", format, "--no-cache")
		for run := range 2 {
			if fixpack(t, "analyze", "--show-packs", "--format", format) != want {
				t.Errorf("%s: run %d with the cache differs from the run without", format, run+1)
			}
		}
	}
}

// BenchmarkAgainstRuff times both programs in turn on Python's library, each printing a line a finding.
func BenchmarkAgainstRuff(b *testing.B) {
	ours, ruff := testenv.Program(b), testenv.Tool(b, "ruff")
	enterPythonLibrary(b)
	writeFile(b, "ruff.toml", testenv.RuffConfig)
	run := func(b *testing.B, command []string) {
		cmd := exec.Command(command[0], command[1:]...)
		if err := cmd.Run(); cmd.ProcessState.ExitCode() != 1 {
			b.Fatalf("%s found nothing, or failed: %v", cmd, err)
		}
	}
	ourCheck, ruffCheck := []string{ours, "analyze", "--format=concise"}, []string{ruff, "check", "--output-format=concise"}
	uncached := func(command []string) []string { return append(slices.Clip(command), "--no-cache") }
	for _, race := range []struct {
		name     string
		commands [2][]string
	}{
		{"neither cached", [2][]string{uncached(ourCheck), uncached(ruffCheck)}},
		{"fixpack cached", [2][]string{ourCheck, uncached(ruffCheck)}},
		{"both cached", [2][]string{ourCheck, ruffCheck}},
	} {
		b.Run(race.name, func(b *testing.B) {
			var warmUp, laps testenv.Laps
			work := func(runner int) { run(b, race.commands[runner]) }
			warmUp.Time(work)
			for b.Loop() {
				laps.Time(work)
			}
			laps.Report(b)
		})
	}
}
