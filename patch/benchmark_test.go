package patch_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/patch"
)

// cold runs each step without the parsed pieces that an earlier one may have left to be shared.
func cold(b *testing.B, steps ...func()) {
	for b.Loop() {
		for _, step := range steps {
			b.StopTimer()
			runtime.GC()
			b.StartTimer()
			step()
		}
	}
}

func BenchmarkThousandHunks(b *testing.B) {
	var file, hunks strings.Builder
	for i := range 10_000 {
		fmt.Fprintf(&file, "def f%d(items):\n    total = %[1]d\n    for item in items:\n        if item.ready:\n"+
			"            total += item.size\n    log(total)\n    save(total)\n    return total\n\n\n", i)
		if i%10 == 0 {
			fmt.Fprintf(&hunks, "@@ def f%d\n     log(total)\n-    save(total)\n+    save(total, %[1]d)\n", i)
		}
	}
	before := tree{"a.py": file.String()}
	apply := func(b *testing.B) tree {
		after, err := before.apply(hunks.String(), patch.Options{File: "a.py"})
		if err != nil {
			b.Fatal(err)
		}
		return after
	}
	after := apply(b)

	b.Run("two parses", func(b *testing.B) {
		python := syntax.Named("python")
		cold(b, func() { syntax.Parse(python, before["a.py"]) }, func() { syntax.Parse(python, after["a.py"]) })
	})
	b.Run("applied", func(b *testing.B) { cold(b, func() { apply(b) }) })
	same := tree{"a.py": strings.Repeat("x = 1\n", 100_000)}
	for name, one := range map[string]string{
		"v4a":            "@@\n-x = 1\n+x = 2\n\n",
		"v4a, marked":    "@@ x = 1\n x = 1\n+x = 2\n\n",
		"compact":        `["x = 1", 3, "x = 1", "x = 2"]` + "\n",
		"search-replace": "<<<<<<< SEARCH\nx = 1\n=======\nx = 2\n>>>>>>> REPLACE\n",
		"unified":        "@@ ... @@\n x = 1\n-x = 1\n+x = 2\n",
	} {
		b.Run("identical and refused, "+name, func(b *testing.B) {
			cold(b, func() {
				if _, err := same.apply(strings.Repeat(one, 1000), patch.Options{File: "a.py"}); codeOf(err) != patch.Ambiguous {
					b.Fatalf("got %v", err)
				}
			})
		})
	}
}

// BenchmarkCompactSize reports the bytes of compact blocks as a share of those of
// SEARCH/REPLACE, where lines of real functions are replaced by as many new ones.
func BenchmarkCompactSize(b *testing.B) {
	r := rand.New(rand.NewPCG(4, 4))
	roots := libraries(b)
	sources := slices.Concat(sample(b, r, roots[".py"], ".py", 150), sample(b, r, roots[".go"], ".go", 150))
	for _, n := range []int{1, 2, 3, 5, 10, 20, 40} {
		b.Run(fmt.Sprint(n, " lines"), func(b *testing.B) {
			sizes, edits := map[patch.Format]int{}, 0
			for _, s := range sources {
				i := slices.IndexFunc(s.functions, func(f function) bool { return f.end-f.body > n })
				if i < 0 {
					continue
				}
				after := slices.Clone(s.lines)
				for line := s.functions[i].body; line < s.functions[i].body+n; line++ {
					after[line] += "_"
				}
				edits++
				for _, format := range []patch.Format{patch.Compact, patch.SearchReplace} {
					written, err := patch.Write(format, patch.Change{Path: s.path, Before: signed("", s.lines), After: signed("", after)})
					if err != nil {
						b.Fatal(err)
					}
					sizes[format] += len(written)
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(edits), "edits")
			b.ReportMetric(float64(sizes[patch.Compact])/float64(sizes[patch.SearchReplace]), "compact/search-replace")
		})
	}
}

// Each section sees what those before it wrote, yet the time must follow their number.
func BenchmarkSectionsOfOneFile(b *testing.B) {
	for _, n := range []int{500, 2000} {
		var file, sections strings.Builder
		for i := range n {
			fmt.Fprintf(&file, "def f%d():\n    return %[1]d\n\n\n", i)
			fmt.Fprintf(&sections, "*** Update File: a.py\n@@ def f%d\n-    return %[1]d\n+    return %[1]d + 1\n", i)
		}
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			cold(b, func() {
				if _, err := (tree{"a.py": file.String()}).apply(sections.String(), patch.Options{}); err != nil {
					b.Fatal(err)
				}
			})
		})
	}
}
