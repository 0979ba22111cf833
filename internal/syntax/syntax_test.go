package syntax_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"
	"pgregory.net/rapid"

	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

var update = flag.Bool("update", false, "rewrite the expected scopes")

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}

func python(src string) *syntax.File { return syntax.Parse(syntax.Named("python"), src) }

func TestScopes(t *testing.T) {
	const file = "testdata/scopes.txtar"
	archive, err := txtar.ParseFile(file)
	if err != nil {
		t.Fatal(err)
	}
	for i := 0; i < len(archive.Files); i += 2 {
		name, src, want := archive.Files[i].Name, string(archive.Files[i].Data), &archive.Files[i+1]
		parsed := syntax.Parse(syntax.Detect(name, src), src)
		var got strings.Builder
		for _, s := range parsed.Scopes() {
			fmt.Fprintf(&got, "%s %q %q %d\n", s.Path, src[s.Start:s.Header], src[s.Header:s.Body], text.NewMapper(src).Line(s.End)+1)
		}
		if *update {
			want.Data = []byte(got.String())
		}
		if diff := cmp.Diff(string(want.Data), got.String()); diff != "" || parsed.Errors() != nil {
			t.Errorf("%s: errors %v, scopes (-want +got):\n%s", name, parsed.Errors(), diff)
		}
	}
	if *update {
		if err := os.WriteFile(file, txtar.Format(archive), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

var validPython = []string{
	"f(),\nx = 1; y = 2\n",
	"def f():\n    return (await x for x in y)\n",
	"",
	"\uFEFFf'{x}'\n",
	"if a:\r\tb = 'caf\xe9'  # \xe9\r\r",
	"x = t\"{a!r:>{width}} {{\" + rf'\\{b}'\n",
	"x = f\"{job[\"base\"]:=10}/{\n  size  # why\n}\"\n",
	"def f[T = int, *Ts = *tuple[int, str]](a=1): pass\ntype A[T = int] = list[T]\n",
	"lazy import json\nlazy from a import b\nlazy = 1\n",
	"try: pass\nexcept A, B, C: x, y = 1, 2\n",
	"def f():\n    return (a.\nb)\n",
	"class A:\n    x = 1\n\n    def f(self):\n        for a in b:\n            continue\n        else:\n            return\n",
	"f(a=1, *b.c())\nx = 'a''b'\nprint >>f, x\n",
}

func TestHalfTypedCallStaysInItsFunction(t *testing.T) {
	const src = "class A:\n    def f(self):\n        g(1,\n\n    def h(self):\n        pass\n"
	file := python(src)
	for _, e := range file.Errors() {
		if e.Offset >= strings.Index(src, "def h") {
			t.Errorf("%v lies in the next method", e)
		}
	}
	if scopes := file.Scopes(); scopes[len(scopes)-1].Path != "A.h" {
		t.Errorf("scopes are %v", scopes)
	}
}

func TestBroke(t *testing.T) {
	const good, bad, worse = "def f():\n    pass\n", "def g(:\n    pass\n", "def h(:\n    pass\n"
	for _, test := range []struct {
		before, after string
		want          bool
	}{
		{good, good + bad, true}, {bad, good + bad, false}, {bad, worse, false}, {bad, bad + worse, true},
		// The new error is on a line that did not change.
		{"def f():\n    a ?? b\n    c\n    d\n", "def f():\n    a ?? b\nc\n    d\n", true},
		{"'''a'''\n" + bad, "'''a''\n" + bad, true},
		// Closing the string only brings an old error to light.
		{"'''a''\n" + bad, "'''a'''\n" + bad, false},
	} {
		if _, got := syntax.Broke(python(test.before), python(test.after)); got != test.want {
			t.Errorf("Broke(%q, %q) = %v", test.before, test.after, got)
		}
	}
}

func describe(f *syntax.File) string {
	var out strings.Builder
	for _, part := range f.Parts {
		fmt.Fprintf(&out, "%d %v %q\n", part.Offset, part.Member, part.Text)
	}
	fmt.Fprintln(&out, f.Scopes(), f.Errors(), f.Comments(), f.Strings())
	return out.String()
}

func TestUpdateEqualsParse(t *testing.T) {
	fragments := rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{
		"class A:\n", "    def m(self):\n", "        pass\n", "def f():\n", "    x = 1\n", "@d\n", "    @d\n", "import a\n",
		"x = 1\n", "else:\n", "\n", "\r\n", "\r", "    ", "(", ")", `"""`, "'", "f'{", "# c", "\\", "🙂", text.BOM,
	}), 0, 12), func(parts []string) string { return strings.Join(parts, "") })
	rapid.Check(t, func(t *rapid.T) {
		checkEdits(t, python(fragments.Draw(t, "src")), fragments)
	})
}

// checkEdits replaces parts of a file with fragments, and compares each update with a fresh parse.
func checkEdits(t *rapid.T, file *syntax.File, fragments *rapid.Generator[string]) {
	for range 20 {
		start := rapid.IntRange(0, len(file.Text)).Draw(t, "start")
		end := rapid.IntRange(start, min(start+12, len(file.Text))).Draw(t, "end")
		// This comes first, or it would be the updated file.
		fresh := syntax.Parse(file.Language, file.Text[:start]+fragments.Draw(t, "new")+file.Text[end:])
		file = file.Update(fresh.Text)
		if diff := cmp.Diff(describe(fresh), describe(file)); diff != "" {
			t.Fatalf("%q (-fresh +updated):\n%s", file.Text, diff)
		}
	}
}

func FuzzPython(f *testing.F) {
	for _, src := range validPython {
		f.Add(src, "class A:\n    def f(self): pass\n")
	}
	f.Fuzz(func(t *testing.T, before, after string) {
		fresh := python(after)
		if got, want := describe(python(before).Update(after)), describe(fresh); got != want {
			t.Fatalf("updated:\n%s\nfresh:\n%s", got, want)
		}
		for _, s := range fresh.Scopes() {
			if s.Start > s.Header || s.Header > s.Body || s.Body > s.End || s.End > len(after) {
				t.Fatalf("%+v is out of order", s)
			}
		}
	})
}

func TestTooManyPiecesAreOne(t *testing.T) {
	const maxPieces = 100_000
	python := syntax.Named("python")
	atLimit := syntax.Parse(python, strings.Repeat("x\n\n", maxPieces))
	past := atLimit.Update(atLimit.Text + "y\n")
	if got := [...]int{len(atLimit.Parts), len(past.Parts), len(past.Update(atLimit.Text).Parts)}; got != [...]int{maxPieces, 1, maxPieces} {
		t.Errorf("at the limit, past it and back there are %v pieces", got)
	}
}
