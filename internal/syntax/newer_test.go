package syntax_test

import (
	"testing"

	"github.com/fixpack/fixpack/internal/syntax"
)

var scriptForms = []string{
	`import a from "./a.json" assert { type: "json" };`,
	`export { a } from "./a.json" with { type: "json" };`,
	`import defer * as a from "a";`,
	`import source a from "a";`,
	`async function f() { await using a = open(); for (using b of c) {} }`,
	`class A { static accessor x = 1; }`,
}

const jsxAmpersands = `const a = <a href="x?a=1&b=2">{a && b} Tom & Jerry</a>;`

// Valid code that the grammars alone reject.
var beyondTheGrammars = map[string][]string{
	"javascript": append([]string{jsxAmpersands}, scriptForms...),
	"tsx":        {jsxAmpersands},
	"typescript": append([]string{
		`export type * as b from "a";`,
		`interface A<in T, out U, in out V> { abstract?: boolean }`,
		`type A = import("a").B<string>[];`,
		`const a = f<typeof import("a")>();`,
		`type A = { [K in keyof readonly any[]]?: boolean };`,
		`export default function (a: A): void;`,
		`declare module "a" { global { interface B { c(): void } } }`,
		"type F = {\n  <T>(a: T): T\n  /** The other way. */\n  <const U>(b: U): U\n}",
		"type F = {\n  <T>(a: T): T\n  <U>(b: U): U\n}",
	}, scriptForms...),
	"java": {
		"import module java.base;\nvoid main() {}",
		`class A { A() { check(); super(1); } }`,
		`class A { int f() { return switch (o) { case B _, a.C _ -> 1; case final D d -> 2; case a.P(int x) -> 3; }; } }`,
		`class A { void f(String @Nullable ... a) {} }`,
	},
	"rust": {
		`fn f() { let a = async || 1; let b = async move |c| c; }`,
		`unsafe extern "C" { pub safe fn f(); safe static A: u8; }`,
		`fn f() { let a = &raw const b; match a { ..5 => {} _ => {} } }`,
		`fn f(a: impl Iterator<Item: Copy>) {}`,
	},
	"c": {
		`static DWORD WINAPI run(LPVOID argument) { return 0; }`,
		`void f(void) { list_for_each(a, b) { g(va_arg(ap, char *)); } }`,
		"#ifdef __cplusplus\nextern \"C\" {\n#endif\nint f();\n#ifdef __cplusplus\n}\n#endif",
		"#if A\nvoid f(int a) {\n#else\nvoid f() {\n#endif\n}\n#if 0\nit's (\n#endif\n#define OPEN { \\\n (",
	},
	"cpp": {
		"export module a;\nimport std;",
		`struct A { void f(this A& self, B b = {}); };`,
		`MODULE(a, R"x(}")x", '{', 1'000) // )`,
	},
}

func broke(language, before, after string) (syntax.Error, bool) {
	lang := syntax.Named(language)
	return syntax.Broke(syntax.Parse(lang, before), syntax.Parse(lang, after))
}

func TestValidCodeIsNotBroken(t *testing.T) {
	for language, sources := range beyondTheGrammars {
		for _, src := range sources {
			if e, ok := broke(language, "", src+"\n"); ok {
				t.Errorf("%s: %q: %v", language, src, e)
			}
		}
	}
}

func TestBreakIsSeenBesideNewerCode(t *testing.T) {
	for language, sources := range beyondTheGrammars {
		for _, src := range sources {
			if _, ok := broke(language, src+"\n", src+"\n}\n"); !ok {
				t.Errorf("%s: a stray brace after %q is accepted", language, src)
			}
		}
	}
}

func TestBrokenC(t *testing.T) {
	const before = "#include <a.h>\nint f(void) {\n  return g(NULL);\n}\n"
	for _, body := range []string{"  return g(NULL)\n}\n", "  int a = ;\n}\n", "  return G(NULL;\n}\n", "  return g(NULL);\n"} {
		if _, ok := broke("c", before, "#include <a.h>\nint f(void) {\n"+body); !ok {
			t.Errorf("%q is accepted", body)
		}
	}
}

func FuzzLanguages(f *testing.F) {
	for language, sources := range beyondTheGrammars {
		for _, src := range sources {
			f.Add(language, src)
		}
	}
	f.Fuzz(func(t *testing.T, language, src string) {
		if syntax.Named(language) == nil {
			return
		}
		if e, ok := broke(language, "", src); ok && e.Offset > len(src) {
			t.Fatalf("%v lies outside the text", e)
		}
		for _, s := range syntax.Parse(syntax.Named(language), src).Scopes() {
			if s.Start > s.Header || s.Header > s.Body || s.Body > s.End || s.End > len(src) {
				t.Fatalf("%+v is out of order", s)
			}
		}
	})
}
