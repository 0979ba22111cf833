package baseline_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/scan/baseline"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/testenv"
)

func versionOf(src string) (baseline.Version, error) {
	result, err := analysis.Analyze("app.py", src, analysis.Options{})
	if err != nil {
		return baseline.Version{}, err
	}
	scopes := func() []syntax.Scope { return syntax.Parse(syntax.Detect("app.py", ""), src).Scopes() }
	return baseline.Version{Text: baseline.NewText(src, scopes), Findings: result.Findings, CheckedBy: []string{""}}, nil
}

func countNew(t rapid.TB, before, now string) (count int) {
	old, errBefore := versionOf(before)
	present, errNow := versionOf(now)
	if errBefore != nil || errNow != nil {
		t.Fatal(errBefore, errNow)
	}
	for _, isOld := range baseline.Old(old, present, baseline.Elsewhere{}) {
		if !isOld {
			count++
		}
	}
	return count
}

// Functions are made of few statements, so that they are full of look-alikes.
func TestOnlyWhatIsAddedIsNew(t *testing.T) {
	flagged := []string{"eval(a)", "eval(b)", "print(a)"}
	statements := rapid.SampledFrom(append([]string{"a += 1", "b = a"}, flagged...))
	rapid.Check(t, func(t *rapid.T) {
		bodies := rapid.SliceOfN(rapid.SliceOfN(statements, 1, 5), 1, 6).Draw(t, "bodies")
		var before, after []string
		added := 0
		for i, body := range bodies {
			before = append(before, function(fmt.Sprint("f", i), "    ", body))
			body = rapid.Permutation(body).Draw(t, "order")
			if rapid.Bool().Draw(t, "adds") {
				body = slices.Insert(body, rapid.IntRange(0, len(body)).Draw(t, "at"), rapid.SampledFrom(flagged).Draw(t, "line"))
				added++
			}
			name := fmt.Sprint(rapid.SampledFrom([]string{"f", "renamed"}).Draw(t, "name"), i)
			after = append(after, function(name, rapid.SampledFrom([]string{"    ", "\t"}).Draw(t, "indent"), body))
		}
		now := strings.Join(rapid.Permutation(after).Draw(t, "functions"), "\n\n")
		if got := countNew(t, strings.Join(before, "\n\n"), now); got != added {
			t.Fatalf("%d findings are new, not %d, from\n%s\nto\n%s", got, added, strings.Join(before, "\n\n"), now)
		}
	})
}

func function(name, indent string, body []string) string {
	return "def " + name + "(a, b):\n" + indent + strings.Join(body, "\n"+indent) + "\n"
}

func FuzzOld(f *testing.F) {
	f.Add("def f(x):\n    eval(x) \n", "\ufeffdef g(x):\r\n\teval(\r\nx)")
	f.Fuzz(func(t *testing.T, before, now string) {
		old, errBefore := versionOf(before)
		present, errNow := versionOf(now)
		if errBefore != nil || errNow != nil {
			return
		}
		if slices.Contains(baseline.Old(present, present, baseline.Elsewhere{}), false) {
			t.Error("a text has a new finding against itself")
		}
		moves := []baseline.Move{{Before: present, Now: old.Text}}
		if got := baseline.Old(old, present, baseline.Elsewhere{Moves: moves}); len(got) != len(present.Findings) {
			t.Errorf("%d answers for %d findings", len(got), len(present.Findings))
		}
	})
}

// BenchmarkKeystroke measures what an editor adds to each keystroke where only new findings count.
func BenchmarkKeystroke(b *testing.B) {
	data, err := os.ReadFile(filepath.Join(testenv.PythonLibrary(b), "_pydecimal.py"))
	if err != nil {
		b.Fatal(err)
	}
	before, _ := versionOf(string(data))
	src := strings.Replace(string(data), "    def __neg__(self, context=None):\n", "    def __neg__(self, context=None):\n        eval(context)\n", 1)
	now, _ := versionOf(src)
	for b.Loop() {
		now.Text = baseline.NewText(src, nil)
		baseline.Old(before, now, baseline.Elsewhere{})
	}
}

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}
