package pipeline

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/fixpack/fixpack/analysis"
)

const cachedSource = "import mine\nimport requests\n\nrequests.get(URL)\n"

// A cachedProject is a folder with one source file, scanned by new projects as by new processes.
type cachedProject struct {
	testing.TB
	dir string
}

func newCachedProject(t testing.TB) cachedProject {
	c := cachedProject{t, t.TempDir()}
	c.write(".git", "")
	c.write("a.py", cachedSource)
	c.findings(Config{})
	return c
}

func (c cachedProject) write(rel, src string) {
	if err := os.WriteFile(filepath.Join(c.dir, rel), []byte(src), 0o666); err != nil {
		c.Fatal(err)
	}
}

func (c cachedProject) open(config Config) *Project {
	p, err := Open(c.dir, config)
	if err != nil {
		panic(err)
	}
	return p
}

func (c cachedProject) findings(config Config, paths ...string) []analysis.Finding {
	report, err := c.open(config).Scan(c.Context(), paths, nil)
	if err != nil {
		panic(err)
	}
	return findingsOf(report.Files)
}

// forge changes the stored fix, as only something that knows the build and the folder could.
func (c cachedProject) forge() {
	cache := c.open(Config{}).openCache()
	entry := cache.old["a.py"]
	findings, _ := decodeFindings(entry.findings, "a.py")
	findings[0].Fix.Edits[0].New = "forged"
	cache.keep("a.py", cacheEntry{entry.key, encodeFindings(findings), entry.gap})
	cache.save(func(string) bool { return true })
}

func (c cachedProject) isForged(config Config) bool {
	return c.findings(config, "a.py")[0].Fix.Edits[0].New == "forged"
}

func TestCacheServesReportsButNoEdits(t *testing.T) {
	c := newCachedProject(t)
	c.forge()
	c.write("b.js", "x = 1\n")
	c.findings(Config{}, "b.js")
	if !c.isForged(Config{ReportOnly: true}) {
		t.Error("a report does not come from the cache, or a scan of another file emptied it")
	}
	if c.isForged(Config{ReportOnly: true, NoCache: true}) || c.isForged(Config{}) {
		t.Error("an edit came from the cache")
	}
}

func TestCacheIsRebuilt(t *testing.T) {
	const name = ".fixpack/cache/findings"
	for what, damage := range map[string]func([]byte) []byte{
		"checked out": func(data []byte) []byte { return data },
		"cut short":   func(data []byte) []byte { return data[:len(data)/2] },
		"emptied":     func([]byte) []byte { return nil },
		"one bit":     func(data []byte) []byte { data[len(data)-1] ^= 1; return data },
	} {
		c := newCachedProject(t)
		c.forge()
		file := filepath.Join(c.dir, name)
		info, _ := os.Stat(file)
		data, _ := os.ReadFile(file)
		c.write(name, string(damage(data)))
		if what != "checked out" {
			_ = os.Chtimes(file, info.ModTime(), info.ModTime())
		}
		if c.isForged(Config{ReportOnly: true}) || len(c.open(Config{}).openCache().old) != 1 {
			t.Errorf("%s: the cache was believed, or not rebuilt", what)
		}
	}
}

func TestCacheFollowsEveryInput(t *testing.T) {
	c := newCachedProject(t)
	for _, change := range [][2]string{
		{"a.py", "\n" + cachedSource},
		{"policy.toml", "fixes.http_timeout = 3"},
		{"mine.py", ""},
		{"ruff.toml", "lint.isort.known-third-party = ['mine']"},
		{"policy.toml", "fixes.http_timeout = 3\nsuppressions.rules.PY-S101 = ['a.py']"},
	} {
		before := c.findings(Config{ReportOnly: true})
		c.write(change[0], change[1])
		want := c.findings(Config{NoCache: true})
		if cmp.Equal(before, want) {
			t.Fatalf("writing %s changes nothing", change[0])
		}
		var scans sync.WaitGroup
		for range 4 {
			scans.Go(func() {
				if diff := cmp.Diff(want, c.findings(Config{ReportOnly: true})); diff != "" {
					t.Errorf("after writing %s:\n%s", change[0], diff)
				}
			})
		}
		scans.Wait()
	}
}

func TestCacheKnowsEveryField(t *testing.T) {
	for kind, fields := range map[reflect.Type]int{
		reflect.TypeFor[analysis.Finding](): 18, reflect.TypeFor[analysis.Fix](): 3, reflect.TypeFor[analysis.ImportOrder](): 7,
	} {
		if kind.NumField() != fields {
			t.Errorf("%v has changed: see to the cache's encoding and key, and then to this count", kind)
		}
	}
}

func TestFindingsSurviveEncoding(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		word, number := rapid.String(), rapid.IntRange(0, 1<<24)
		s, n := func() string { return word.Draw(t, "") }, func() int { return number.Draw(t, "") }
		want := []analysis.Finding{{Path: "a.py"}, {
			ID: s(), Rule: s(), Path: "a.py", Message: s(), Severity: analysis.Severity(s()), Complexity: float64(n()) / 7,
			Start: n(), End: n(), Line: n(), Column: n(), EndLine: n(), EndColumn: n(), Function: s(), Class: s(),
			Fix:      &analysis.Fix{Title: s(), Safety: analysis.Safety(s()), Edits: []analysis.Edit{{Start: n(), End: n(), New: s()}}},
			Measured: n(), Limit: n(), Advice: []string{s(), s()},
		}}
		if got, ok := decodeFindings(encodeFindings(want), "a.py"); !ok || !cmp.Equal(want, got) {
			t.Fatal(ok, cmp.Diff(want, got))
		}
	})
}

func FuzzDecodeFindings(f *testing.F) {
	f.Add(encodeFindings(newCachedProject(f).findings(Config{})))
	f.Fuzz(func(t *testing.T, encoded string) {
		if findings, ok := decodeFindings(encoded, ""); ok && len(encodeFindings(findings)) > len(encoded) {
			t.Errorf("%q holds more than its size allows", encoded)
		}
	})
}

func BenchmarkCachedScan(b *testing.B) {
	c := newCachedProject(b)
	var src []byte
	for i := range 200 {
		src = fmt.Appendf(src, "def f%d(x):\n    total = sum(item.price * item.count for item in x)\n    return total\n", i)
	}
	for i := range 1000 {
		c.write(fmt.Sprint("m", i, ".py"), cachedSource+string(src))
	}
	c.findings(Config{})
	for b.Loop() {
		c.findings(Config{ReportOnly: true})
	}
}

func init() {
	_ = flag.Set("rapid.seed", "1")
}
