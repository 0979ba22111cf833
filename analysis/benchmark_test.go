package analysis_test

import (
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/fixpack/fixpack/analysis"
)

// numbered repeats line, with each # replaced by a number that counts down.
func numbered(line string, n int) string {
	var out strings.Builder
	for i := range n {
		out.WriteString(strings.ReplaceAll(line, "#", fmt.Sprint(n-i)))
	}
	return out.String()
}

// nested puts n openers within one another, on so many lines that the deepest stays within the limit on nesting.
func nested(opener, closer string, n int) string {
	const lines = 25
	return strings.Repeat(strings.Repeat(opener, n/lines)+"a"+strings.Repeat(closer, n/lines)+"\n", lines)
}

// shapes are the files most likely to cost the square of their size. Each has n findings.
var shapes = map[string]func(n int) string{
	"functions":     func(n int) string { return numbered("def f#():\n    print(#)\n", n) },
	"one function":  func(n int) string { return "def f():\n" + numbered("    eval(x#)\n", n) },
	"one line":      func(n int) string { return "x = [" + numbered("eval(source_text_#), ", n) + "]\n" },
	"look-alikes":   func(n int) string { return strings.Repeat("x = 1 \n", n) },
	"nested calls":  func(n int) string { return nested("eval(", ")", n) },
	"nested scopes": func(n int) string { return nested("lambda a=eval(b): ", "", n) },
	"handlers": func(n int) string {
		return "try:\n" + numbered("    a#\n", n) + numbered("except BaseException:\n    b#\n", n)
	},
	"suppressions": func(n int) string {
		return strings.Repeat("# fixpack: ignore-file[PY-S101]\n", n) + numbered("eval(x#)\n", n)
	},
}

func TestAwkwardShapes(t *testing.T) {
	const n = 2000
	for name, shape := range shapes {
		if got := len(analyze(t, "a.py", shape(n), analysis.Options{}).Findings); got != n {
			t.Errorf("%s: %d findings, want %d", name, got, n)
		}
	}
}

func BenchmarkScaling(b *testing.B) {
	scale(b, shapes, ".py")
	scale(b, languageShapes, "")
}

func scale(b *testing.B, shapes map[string]func(n int) string, extension string) {
	for _, name := range slices.Sorted(maps.Keys(shapes)) {
		for _, n := range []int{5000, 50000} {
			src := shapes[name](n)
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				for b.Loop() {
					// Pieces that have not been collected would be shared, not parsed.
					runtime.GC()
					if got := len(analyze(b, name+extension, src, analysis.Options{}).Findings); got != n {
						b.Fatalf("%d findings, want %d", got, n)
					}
				}
			})
		}
	}
}
