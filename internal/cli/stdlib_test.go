package cli

import (
	"encoding/json"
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
	ourCheck := []string{ours, "analyze", "--format=concise"}
	ruffCheck := []string{ruff, "check", "--output-format=concise"}
	uncached := func(command []string) []string { return append(slices.Clip(command), "--no-cache") }

	b.Run("neither cached", func(b *testing.B) { race(b, uncached(ourCheck), uncached(ruffCheck)) })
	b.Run("both cached", func(b *testing.B) { race(b, ourCheck, ruffCheck) })
	// Ruff caches only the files in which it finds nothing, so it is far quicker on a tree that it passes.
	b.Run("both cached, clean for Ruff", func(b *testing.B) {
		silenceRuff(b, ruff)
		race(b, ourCheck, ruffCheck)
	})
	// There fixpack asks git for its settings, and whether it tracks an ignored file.
	b.Run("both cached, clean for Ruff, in a repository", func(b *testing.B) {
		silenceRuff(b, ruff)
		writeFile(b, ".gitignore", "build/\n")
		writeFile(b, "build/output", "")
		for _, args := range [][]string{{"init"}, {"add", "."}} {
			if out, err := exec.Command("git", args...).CombinedOutput(); err != nil {
				b.Fatalf("git %s: %v\n%s", args[0], err, out)
			}
		}
		race(b, ourCheck, ruffCheck)
	})
}

// race times one command of fixpack's and some others in turn, after one run of each that fills the caches.
// The others' times are added up.
func race(b *testing.B, ours []string, others ...[]string) {
	work := func(runner int) {
		for _, command := range [][][]string{{ours}, others}[runner] {
			cmd := exec.Command(command[0], command[1:]...)
			if err := cmd.Run(); err != nil && cmd.ProcessState.ExitCode() != 1 {
				b.Fatalf("%s failed: %v", cmd, err)
			}
		}
	}
	var warmUp, laps testenv.Laps
	warmUp.Time(work)
	for b.Loop() {
		laps.Time(work)
	}
	laps.Report(b)
}

// silenceRuff makes the working directory pass Ruff: it adds a noqa comment to each
// finding, and deletes the few files in which that is not enough.
func silenceRuff(b *testing.B, ruff string) {
	_ = exec.Command(ruff, "check", "--add-noqa").Run() // it fails on files that it cannot read
	printed, _ := exec.Command(ruff, "check", "--output-format=json").Output()
	var left []struct{ Filename string }
	if err := json.Unmarshal(printed, &left); err != nil {
		b.Fatal(err)
	}
	for _, finding := range left {
		os.Remove(finding.Filename)
	}
	if out, err := exec.Command(ruff, "check").CombinedOutput(); err != nil {
		b.Fatalf("Ruff still fails: %v\n%s", err, out)
	}
	b.Logf("%d files are left", len(pythonFiles(b, ".")))
}
