package analysis_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/text"
)

func ExampleCompileQuery() {
	query, err := analysis.CompileQuery(analysis.QueryRule{
		ID: "TEAM-101", Language: "javascript",
		Query:       `(call_expression function: (_) @callee arguments: (_) @args (#eq? @callee "console.log")) @match`,
		Message:     "@callee bypasses our logger",
		Replacement: new("log.info@args"),
	})
	if err != nil {
		panic(err)
	}
	result, err := analysis.Analyze("app.js", "console.log(1, 2);\n", analysis.Options{Queries: []*analysis.Query{query}})
	if err != nil {
		panic(err)
	}
	for _, f := range result.Findings {
		fmt.Printf("%s: %s (%s: %s)\n", f.Rule, f.Message, f.Fix.Safety, f.Fix.Title)
	}
	// Output: TEAM-101: console.log bypasses our logger (review: Replace with log.info(1, 2))
}

func runQuery(t *testing.T, r analysis.QueryRule, src string) *analysis.Result {
	t.Helper()
	r.ID, r.Language, r.Message = "TEAM-1", "python", "no"
	query, err := analysis.CompileQuery(r)
	if err != nil {
		t.Fatal(err)
	}
	result, err := analysis.Analyze("a.py", src, analysis.Options{Queries: []*analysis.Query{query}})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestQueryMatches(t *testing.T) {
	const src = "f(a, a)\ng(a, b)\nh('x')  # todo\nf(c)  # fixpack: ignore[TEAM-1]\n\n\nclass A:\n    def m(self): pass\n    def n(self): pass\n"
	for query, want := range map[string][]string{
		`(call function: (_) @f (#eq? @f "f")) @match`:                                          {"f(a, a)"},
		`(call function: (_) @f (#not-eq? @f "f"))`:                                             {"g", "h"},
		`(call function: (_) @_f arguments: (_) @a (#match? @_f "^[gh]$"))`:                     {"(a, b)", "('x')"},
		`(call function: (_) @f arguments: (_) @a (#not-match? @f "f|g"))`:                      {"h('x')"},
		`(call function: (_) @f (#any-of? @f "g" "h" "i"))`:                                     {"g", "h"},
		`(call function: (_) @f (#not-any-of? @f "f" "g"))`:                                     {"h"},
		`(argument_list (_) @a (_) @b (#eq? @a @b))`:                                            {"a, a"},
		`(argument_list (identifier)) @match`:                                                   {"(a, a)", "(a, b)"},
		`((comment) @c (#match? @c "\\btodo")) ((string_content) @s) ; both`:                    {"x", "# todo"},
		`(class_definition body: (_ (function_definition name: (_) @match)))`:                   {"m", "n"},
		`(block (_)+ @all (#any-match? @all "def n")) (block (_)+ @all (#match? @all "def m"))`: {"def m(self): pass\n"},
	} {
		var got []string
		for _, f := range runQuery(t, analysis.QueryRule{Query: query}, src).Findings {
			got = append(got, src[f.Start:f.End])
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", query, diff)
		}
	}
}

func TestQueryReplacement(t *testing.T) {
	const query, src = `(call function: (_) @f arguments: (_ (_) @arg.one)) @match`, "if a:\r\n\tclose(é)\r\n"
	for replacement, want := range map[string]string{
		"@arg.one.@f()":     "é.close()",
		"@{f}_all(a @@ b)":  "close_all(a @ b)",
		"log()\n@match @ x": "log()\r\n\tclose(é) @ x",
	} {
		fix := runQuery(t, analysis.QueryRule{Query: query, Replacement: &replacement, Safety: analysis.Safe}, src).Findings[0].Fix
		if got := text.Apply(src, fix.Edits); got != "if a:\r\n\t"+want+"\r\n" || fix.Safety != analysis.Safe {
			t.Errorf("%q gives %q, %s", replacement, got, fix.Safety)
		}
	}
}

func TestQueryErrors(t *testing.T) {
	for _, test := range []struct {
		query string
		line  int
		want  string
	}{
		{"; nothing", 1, "no pattern"},
		{"(call\n  (identifir) @a)", 2, `no node type "identifir"; the nearest is "identifier"`},
		{"(call\n\n  functon: (_) @a)", 3, `no field "functon"; the nearest is "function"`},
		{`(call "sleep" @a)`, 1, `no keyword or punctuation "sleep"`},
		{"(call) @a\n(call\n  (_) @a", 2, "never closed"},
		{"(call) @a\n)", 2, "closes nothing"},
		{"(call) @a\n(call)", 2, "captures nothing"},
		{"(call) @a\nname:", 2, "ends too soon"},
		{"(call\n  body: (block) @a)", 2, "can never match"},
		{"((call) @a\n  (#eq? @a \"(#x\")\n  (#lua-match? @a \"x\"))", 3, "unknown predicate #lua-match?"},
		{"((call) @a\n  (#eq? @b \"x\"))", 2, "captured as @b"},
		{"((call) @a\n  (#eq? @a))", 2, "takes a capture and then a value"},
		{"((call) @a\n  (#match? @a \"(\"))", 2, "missing closing )"},
		{"((call) @a\n  (#eq? @a \"x))", 2, "not closed"},
		{"(call) @a\n(#eq? @a \"x\")", 2, "within its pattern's brackets"},
		{"(call function: [(#eq?) (attribute)] @a)", 1, "one of the choices"},
		{"(call [((#eq? @a \"x\"))+] @a)", 1, "hold no pattern"},
		{"((call) @a (block (#eq? @a \"x\") .))", 1, "put predicates last"},
		{"(_ (comment)*)* @a", 1, "itself optional"},
		{"(expression (string)?)+ @a", 1, "itself optional"},
		{"(block ((comment)?)* @a)", 1, "itself optional"},
		{"(block [(comment)* (call)]+ @a)", 1, "itself optional"},
		{"(block (comment)* @a +)", 1, "itself optional"},
		{strings.Repeat("(", 1000), 1, "nests more than"},
	} {
		_, err := analysis.CompileQuery(analysis.QueryRule{ID: "T", Language: "python", Message: "m", Query: test.query})
		if e, ok := errors.AsType[*analysis.QueryError](err); !ok || e.Field != "query" || e.Line != test.line || !strings.Contains(e.Message, test.want) {
			t.Errorf("%q: %v; want line %d and %q", test.query, err, test.line, test.want)
		}
	}
}

func TestQueryRuleErrors(t *testing.T) {
	for field, spoil := range map[string]func(*analysis.QueryRule){
		"id":          func(r *analysis.QueryRule) { r.ID = "py-s101" },
		"language":    func(r *analysis.QueryRule) { r.Language = "yaml" },
		"message":     func(r *analysis.QueryRule) { r.Message = "" },
		"severity":    func(r *analysis.QueryRule) { r.Severity = "error" },
		"safety":      func(r *analysis.QueryRule) { r.Safety = "sure" },
		"replacement": func(r *analysis.QueryRule) { r.Replacement = new("@other") },
	} {
		r := analysis.QueryRule{ID: "T", Language: "python", Message: "m", Query: "(call) @a"}
		spoil(&r)
		_, err := analysis.CompileQuery(r)
		if e, ok := errors.AsType[*analysis.QueryError](err); !ok || e.Field != field {
			t.Errorf("bad %s: %v", field, err)
		}
	}
}

func TestRunawayQueryIsCutOff(t *testing.T) {
	src := "x = [" + strings.Repeat("1, ", 2000) + "]\neval(x)\n"
	result := runQuery(t, analysis.QueryRule{Query: `(list (_) @a (_) @b (_) @c (_) @d (string))`}, src)
	if len(result.Warnings) != 1 || !strings.Contains(result.Warnings[0], "TEAM-1 was cut off") {
		t.Errorf("warnings are %q", result.Warnings)
	}
	if len(result.Findings) != 1 || result.Findings[0].Rule != "PY-Q203-EVAL-EXEC" {
		t.Errorf("findings are %v", result.Findings)
	}
}

// randomPattern is well formed, as the bytes of a fuzzer seldom are, but need make no sense.
func randomPattern(r *rand.Rand, depth int) string {
	oneOf := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	var children string
	for n := r.IntN(3); n > 0; n-- {
		if depth > 0 {
			children += randomPattern(r, depth-1)
		}
		children += oneOf(" . ", " !body ", ` (#eq? @a "x") `, " ", " ", " ", " ", " ", " ", " ", " ", " ")
	}
	node := "(" + oneOf("call", "identifier", "block", "argument_list", "_", "expression", "comment", "ERROR", "expression/call") + " " + children + ")"
	return oneOf("function: ", "body: ", "", "", "", "", "", "", "", "") +
		oneOf("["+children+"]", "("+children+")", `"("`, "_", node, node, node, node, node, node) +
		oneOf("?", "*", "+", "", "", "", "", "", "", "") + oneOf(" @a", "", "")
}

// Tree-sitter aborts, hangs or overruns a buffer on some queries, and a policy may hold any.
func TestNoQueryBringsTheProcessDown(t *testing.T) {
	r, valid := rand.New(rand.NewPCG(1, 1)), 0
	for range 600 {
		if tryQuery(t, randomPattern(r, 1+r.IntN(3))+" @match", "x") {
			valid++
		}
	}
	if valid < 60 {
		t.Errorf("only %d queries were valid, which tries little", valid)
	}
}

// tryQuery runs a query if it compiles, and reports whether it did.
func tryQuery(t *testing.T, source, replacement string) bool {
	query, err := analysis.CompileQuery(analysis.QueryRule{ID: "T", Language: "python", Message: "m", Query: source, Replacement: &replacement})
	if err != nil {
		return false
	}
	result, err := analysis.Analyze("a.py", "def f(a):\n    # b\n    # c\n    e(a, 1)\n", analysis.Options{Queries: []*analysis.Query{query}})
	if err != nil || strings.Contains(fmt.Sprint(result.Warnings), "failed") {
		t.Fatal(source, err, result.Warnings)
	}
	return true
}

func FuzzQuery(f *testing.F) {
	f.Add(`((call function: [(identifier) (attribute)] @f !body . (_)* @rest "("?) @match (#match? @f "^e"))`, "@f(@{rest})")
	f.Add(`(block ((comment)+ @a . (_)? @b) (expression/call) _ (ERROR))`, "@@")
	f.Fuzz(func(t *testing.T, source, replacement string) { tryQuery(t, source, replacement) })
}
