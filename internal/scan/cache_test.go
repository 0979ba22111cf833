package scan

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/scan/cache"
	"github.com/fixpack/fixpack/internal/workspace"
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
	c.findings(Options{})
	return c
}

func (c cachedProject) write(rel, src string) {
	if err := os.WriteFile(filepath.Join(c.dir, rel), []byte(src), 0o666); err != nil {
		c.Fatal(err)
	}
}

func (c cachedProject) open() *project.Project {
	p, err := project.Open(c.dir, project.Config{})
	if err != nil {
		panic(err)
	}
	return p
}

func (c cachedProject) scan(opts Options) *Report {
	p := c.open()
	report, err := Run(c.Context(), p.ReadSettings(), workspace.NewSource(p.Root(), nil), opts)
	if err != nil {
		panic(err)
	}
	return report
}

func (c cachedProject) findings(opts Options, paths ...string) (findings []analysis.Finding) {
	opts.Paths = paths
	for _, f := range c.scan(opts).Files {
		findings = append(findings, f.Findings...)
	}
	return findings
}

// stored returns the cache, the key of the source file, and what the cache has under that key.
func (c cachedProject) stored() (_ *cache.Cache, key uint64, result cache.Result, ok bool) {
	opened := openCache(c.open())
	key = opened.Key(c.scan(Options{NoCache: true}).File("a.py").inputs()...)
	result, ok = opened.Get("a.py", key, false)
	return opened, key, result, ok
}

// forge changes the stored fix, as only something that knows the build and the folder could.
func (c cachedProject) forge() {
	opened, key, result, _ := c.stored()
	result.Findings[0].Fix.Edits[0].New = "forged"
	opened.Put("a.py", key, result)
	opened.Save(func(string) bool { return true })
}

func (c cachedProject) isForged(opts Options) bool {
	return c.findings(opts, "a.py")[0].Fix.Edits[0].New == "forged"
}

func TestCacheServesReportsButNoEdits(t *testing.T) {
	c := newCachedProject(t)
	c.forge()
	c.write("b.js", "x = 1\n")
	c.findings(Options{}, "b.js")
	if !c.isForged(Options{ReportOnly: true}) {
		t.Error("a report does not come from the cache, or a scan of another file emptied it")
	}
	if c.isForged(Options{ReportOnly: true, NoCache: true}) || c.isForged(Options{}) {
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
		believed := c.isForged(Options{ReportOnly: true})
		if _, _, _, rebuilt := c.stored(); believed || !rebuilt {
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
		time.Sleep(20 * time.Millisecond) // so that the cache knows the file by its size and times
		before := c.findings(Options{ReportOnly: true})
		c.write(change[0], change[1])
		want := c.findings(Options{NoCache: true})
		if cmp.Equal(before, want) {
			t.Fatalf("writing %s changes nothing", change[0])
		}
		var scans sync.WaitGroup
		for i := range 4 {
			scans.Go(func() {
				if diff := cmp.Diff(want, c.findings(Options{ReportOnly: true, NoText: i < 2})); diff != "" {
					t.Errorf("after writing %s:\n%s", change[0], diff)
				}
			})
		}
		scans.Wait()
	}
}

func TestCacheKnowsEveryField(t *testing.T) {
	for kind, fields := range map[reflect.Type]int{
		reflect.TypeFor[analysis.Finding](): 20, reflect.TypeFor[analysis.Fix](): 3, reflect.TypeFor[analysis.ImportOrder](): 7,
	} {
		if kind.NumField() != fields {
			t.Errorf("%v has changed: see to the cache's encoding and key, and then to this count", kind)
		}
	}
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
	c.findings(Options{})
	for b.Loop() {
		c.findings(Options{ReportOnly: true})
	}
}

// A file that has not changed is not read. No write may pass for no change, however like the last it is.
func TestCacheSeesAWriteOfTheSameSizeAndTime(t *testing.T) {
	c := newCachedProject(t)
	name := filepath.Join(c.dir, "a.py")
	past := time.Now().Add(-time.Hour)
	for i := range 200 {
		wanted := i % 2
		c.write("a.py", []string{"evil(x)\n", "eval(x)\n"}[wanted])
		if err := os.Chtimes(name, past, past); err != nil {
			t.Fatal(err)
		}
		if i%50 < 2 {
			time.Sleep(20 * time.Millisecond) // the other writes are likely to share a tick of the clock
		}
		for _, noText := range []bool{false, true} {
			if found := c.findings(Options{ReportOnly: true, NoText: noText}); len(found) != wanted {
				t.Fatalf("after write %d there are %d findings, want %d", i, len(found), wanted)
			}
		}
	}
}
