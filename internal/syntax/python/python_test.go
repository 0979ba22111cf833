package python_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/syntax/flat"
	"github.com/fixpack/fixpack/internal/syntax/python"
	"github.com/fixpack/fixpack/internal/text"
)

func parse(src string) *syntax.File { return syntax.Parse(syntax.Named("python"), src) }

func validSources(t testing.TB) (sources []string) {
	archive, err := txtar.ParseFile("testdata/valid.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.Files {
		sources = append(sources, string(file.Data))
	}
	return sources
}

func TestValidSources(t *testing.T) {
	sources := []string{
		"", "# a comment alone", "if a:\r\tb = 'caf\xe9'  # \xe9\r\rcaf\xe9 = 1", "\fif a:\n  \f  b\n",
		"f'{a:.3f\n}'",      // only Python 3.12 and the first releases of 3.13 take this
		"f'{a for a in b}'", // and only 3.8 to 3.11 this
		"def f():\n    (yield\nfrom a.important)\n",
		"('a')\n\nfrom __future__ import division; from __future__ import annotations\n",
	}
	for _, src := range validSources(t) {
		sources = append(sources, src, text.BOM+src, strings.ReplaceAll(src, "\n", "\r\n"), strings.TrimSuffix(src, "\n"))
	}
	for _, src := range sources {
		if errs := parse(src).Errors(); errs != nil {
			t.Errorf("%q: %v", src, errs)
		}
	}
}

// invalidSources gives the line and the message of each source's first error.
var invalidSources = map[string]string{
	"  x = 1\n":                       "1: unexpected indent",
	"x = 1\n  y = 2\n":                "2: unexpected indent",
	"def f():\nx = 1\n":               "1: expected an indented block after this line",
	"def f():\n    # nothing\n":       "1: expected an indented block after this line",
	"if a:\n    b\n  c\n":             "3: the indentation matches no outer level",
	"if a:\n\tb\n        c\n":         "3: tabs and spaces are mixed in the indentation",
	"if a:\n  b\n  else:\n    c\n":    `3: "else" continues no statement at its own indentation`,
	"try:\n    a\nb\n":                `1: "try" needs "except" or "finally" at its own indentation`,
	"def f():\n    a\nreturn 1\n":     `3: "return" is outside a function`,
	"for a in b:\n  def f(): break\n": `2: "break" is outside a loop`,
	"class A:\n  @a\ndef f(): pass\n": "2: a decorator needs a definition at its own indentation",

	"class A:\n    def f(self): pass\n    def g(self): pass\n  def h(self): pass\n": "4: the indentation matches no outer level",
	"async def f():\n    def g():\n        await h()\n":                             `3: "await" is outside an async function`,
	"try: a\nexcept A: b\nexcept* B: c\n":                                           `3: "except" and "except*" are mixed`,

	"f(a=1, b)\n":           "1: a positional argument follows a keyword argument",
	"f(a=1,\n  a=2)\n":      "2: a keyword argument is repeated",
	"f(a.b=1)\n":            `1: expected "," or ")", found "="`,
	"def f(a=1, b): pass\n": "1: a parameter with no default follows one with a default",
	"def f(a.b): pass\n":    `1: expected ")", found "."`,
	"def f()\n    pass\n":   `1: expected ":", found the end of the line`,
	"x =\ny = 2\n":          "1: expected an expression, found the end of the line",
	"x = 1    y = 2\n":      "1: expected the end of the line, found a name",
	"x = a.if\n":            `1: expected a name, found "if"`,
	"f() = 1\n":             "1: this expression cannot be assigned to",
	"from a import b,\n":    "1: an import ends in a comma",
	"import a\fimport b\n":  `1: expected the end of the line, found "import"`,
	"x = max(5,\n":          "1: a bracket is never closed",
	"print('open)\n":        "1: a string is never closed",
	"x = f'{a'\n":           `1: expected "}", found the end of the string`,
	"x = 3 \\\n":            "1: the file ends in a backslash",
	"x = 'C:\\Users'\n":     "1: an invalid escape in a string",
	"x = “a”\n":             "1: a character that cannot stand outside a string",

	"def f():\n    a\nyield b\n":           `3: "yield" is outside a function`,
	"def f():\n    async with a: b\n":      `2: "async" is outside an async function`,
	"def f(a, b=lambda b: 1,\n *a): c\n":   "2: a parameter is repeated",
	"try: a\nexcept: b\nexcept C: d\n":     `3: a bare "except" must be the last`,
	"a\n\nfrom __future__ import division": "3: an import from __future__ must come before all other code",
	"def f(): a\n" + text.BOM + "b\n":      "2: a character that cannot stand outside a string",
	"```python\n":                          "1: expected an expression, found a character that Python does not know",

	"print 'a'\n":         `1: "print" needs brackets in Python 3`,
	"raise E, 'a'\n":      `1: "raise E, value" is written "raise E(value)" in Python 3`,
	"x = 0777\n":          "1: an integer cannot begin with a zero in Python 3",
	"x = 0xFL\n":          `1: an integer cannot end in "L" in Python 3`,
	"if a <> b: c\n":      `1: "<>" is written "!=" in Python 3`,
	"x = `a`\n":           "1: backticks are written repr() in Python 3",
	"f(ur'a')\n":          `1: a string cannot have the prefix "ur" in Python 3`,
	"f(lambda (a, b): a)": "1: a parameter cannot be in brackets in Python 3",

	strings.Repeat("(", 201) + strings.Repeat(")", 201): "1: brackets are nested more than 200 deep",
	strings.Repeat("-", 100_000) + "1":                  "1: an expression is nested more than 6,000 deep",
	strings.Repeat("lambda: ", 100_000) + "1":           "1: an expression is nested more than 6,000 deep",
}

func TestInvalidSources(t *testing.T) {
	for src, want := range invalidSources {
		got := "no error"
		if errs := parse(src).Errors(); errs != nil {
			got = fmt.Sprintf("%d: %s", text.NewMapper(src).Line(errs[0].Offset)+1, errs[0].Message)
		}
		if got != want {
			t.Errorf("%.80q:\n got %s\nwant %s", src, got, want)
		}
	}
}

// outline returns the named nodes under n, with their fields.
func outline(n syntax.Node) string {
	parts := []string{strings.TrimPrefix(n.Role()+":"+n.Kind(), ":")}
	for child := range n.Children() {
		parts = append(parts, outline(child))
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return "(" + strings.Join(parts, " ") + ")"
}

func TestAnErrorSpoilsOnlyItsLine(t *testing.T) {
	const pass = "(body:block pass_statement)"
	for src, want := range map[string]string{
		"a; f(b c); d\npass\n":    "(expression_statement identifier) (ERROR identifier identifier identifier identifier) pass_statement",
		"x = f'{a'\nb\n":          "(ERROR identifier string_start identifier string_end) (expression_statement identifier)",
		"def f(a,\n    pass\n":    "(function_definition name:identifier (ERROR identifier) " + pass + ")",
		"while a b:\n    pass\n":  "(while_statement (ERROR identifier identifier) " + pass + ")",
		"whlie a:\n    pass\n":    "(ERROR identifier identifier (block pass_statement))",
		"f(\nasync def g(): pass": "(ERROR identifier) (function_definition name:identifier parameters:parameters " + pass + ")",
		"f(\nfrom . import *":     "(ERROR identifier) (import_from_statement module_name:relative_import wildcard_import)",
		"pass\n  pass\npass\n":    "pass_statement pass_statement pass_statement",
	} {
		var got []string
		for _, part := range parse(src).Parts {
			for statement := range part.Root().Children() {
				got = append(got, outline(statement))
			}
		}
		if got := strings.Join(got, " "); got != want {
			t.Errorf("%q:\n got %s\nwant %s", src, got, want)
		}
	}
}

func TestParseAllocatesOnlyItsResult(t *testing.T) {
	src := strings.Repeat(strings.Join(validSources(t), "\n"), 10)
	nodes := len(python.Parse(src, false).Nodes)
	// Under the race detector a pool drops some of its buffers, which must then grow again.
	if allocations := testing.AllocsPerRun(20, func() { python.Parse(src, false) }); allocations > float64(nodes)/50 {
		t.Errorf("%v allocations for %d nodes", allocations, nodes)
	}
}

func TestLimits(t *testing.T) {
	for limit, src := range map[flat.Limit]string{
		flat.TooLarge: "x = [" + strings.Repeat("1,", 2_500_000) + "]\n",
		flat.TooDeep:  "x = 1" + strings.Repeat(" + 1", flat.MaxDepth),
	} {
		if errs := parse(src).Errors(); !slices.Equal(errs, []syntax.Error{syntax.GaveUp(limit)}) {
			t.Errorf("%v: errors are %v", limit, errs)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, src := range validSources(f) {
		f.Add(src)
	}
	for src := range invalidSources {
		f.Add(src[:min(len(src), 500)])
	}
	f.Fuzz(func(t *testing.T, src string) {
		whole := python.Parse(src, false)
		if whole.Limit != nil {
			return
		}
		checkTree(t, whole.Nodes, len(src))
		for _, e := range whole.Errors {
			if e.Offset < 0 || e.Offset > len(src) {
				t.Fatalf("%v lies outside the source", e)
			}
		}
		// Cutting must neither make an error nor hide one, nor change what is text.
		file := parse(src)
		// But a string that opens a piece passes for the docstring, which an import from __future__ may follow.
		if slices.ContainsFunc(whole.Errors, func(e python.Error) bool { return strings.Contains(e.Message, "must come before") }) {
			return
		}
		if (len(whole.Errors) == 0) != (len(file.Errors()) == 0) {
			t.Fatalf("the whole has %v, and the pieces %v", whole.Errors, file.Errors())
		}
		isSame := func(a python.Span, b syntax.Span) bool { return syntax.Span(a) == b }
		agree := slices.EqualFunc(whole.Strings, file.Strings(), isSame) && slices.EqualFunc(whole.Comments, file.Comments(), isSame)
		if len(whole.Errors) == 0 && !agree {
			t.Fatalf("the whole has %v and %v, and the pieces %v and %v", whole.Strings, whole.Comments, file.Strings(), file.Comments())
		}
	})
}

// checkTree checks that each node lies within its parent, and after the nodes before it.
func checkTree(t *testing.T, nodes []flat.Node, length int) {
	if root := nodes[0]; root.Parent != -1 || int(root.After) != len(nodes) || int(root.End) > length {
		t.Fatalf("the root is %+v", root)
	}
	for i := 1; i < len(nodes); i++ {
		n, parent := nodes[i], nodes[nodes[i].Parent]
		isInside := int(n.Parent) < i && i < int(n.After) && n.After <= parent.After && parent.Start <= n.Start && n.End <= parent.End
		overlapsNext := n.After < parent.After && nodes[n.After].Start < n.End
		if !isInside || overlapsNext || n.Start > n.End {
			t.Fatalf("node %d is %+v, in %+v", i, n, parent)
		}
	}
}

// BenchmarkLibrary cuts and parses the installed standard library, on one core.
func BenchmarkLibrary(b *testing.B) {
	files := libraryFiles(b, 1)
	size := 0
	for _, src := range files {
		size += len(src)
	}
	b.SetBytes(int64(size))
	b.ReportAllocs()
	for b.Loop() {
		for _, src := range files {
			for start, member := 0, false; start < len(src); {
				end, nextIsMember := python.NextCut(src, start, member)
				python.Parse(src[start:end], member)
				start, member = end, nextIsMember
			}
		}
	}
}

func TestALongParagraphIsCut(t *testing.T) {
	if parts := parse(strings.Repeat("name = 1\n", 10_000)).Parts; len(parts) < 10 {
		t.Errorf("assignments make %d pieces", len(parts))
	}
	if parts := parse(strings.Repeat("import name\n", 10_000)).Parts; len(parts) != 1 {
		t.Errorf("imports make %d pieces", len(parts))
	}
}
