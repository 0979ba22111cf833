package syntax_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

// In these valid sources ✂ marks each cut, and ✁ each cut before a member of a class.
var cutCases = map[string][]string{
	"go": {
		"package p\n✂\ntype A B",
		"// Doc.\npackage p\n\nimport \"a\"\n\nimport \"b\"\n✂\n// F does.\nfunc F() {\n}\n✂type T int\nvar a, b = 1, 2 // c\n✂\nconst c = 'c'",
		"package p\n✂\nvar s = `\n}\n\nfunc f() {\n`\n✂\n/*\n\nfunc g() {\n*/\nvar t = \"`\"\n✂\nvar u = '`'\n",
		"package p\n✂\nfunc f() {\nif a {\n}\n\nvar b int\nL:\nfor {\n}\n\nfunc (a int) func(b int) {\nreturn nil\n}(1)\n}\n",
		"package p\n✂\nvar f =\n\nfunc() {}\n✂\nvar c chan\n\nfunc()\n✂\nvar (\n\ta = 1\n\n\tb = 2\n)\n",
		"package p\n✂\nfunc f() {\n}\n// #nosec\n\nfunc g() {\n\th()\n\n\t// #nosec\n}\n\nfunc h() {}\n",
	},
	"javascript": {
		"#!/usr/bin/env node\nimport a from 'a'\nimport b from 'b'\n✂\nfunction f() {\n}\n✂export default f\n",
		"if (a) {\n}\n\nelse {\n}\n✂\ntry {\n}\n\ncatch {\n}\n\nfinally {\n}\n✂\ndo a();\n\nwhile (b);\n✂\nif (a) b;\n\nelse c\n",
		"if (a)\n\nb()\n✂\nfor\n\nawait (a of b)\n\nc()\n✂\nouter:\n\nfor (;;) {}\n",
		"a = b\n\n(c)\n\n[d]\n\n`e`\n\ninstanceof f\n✂\ng = new\n\nH\n✂\nexport\n\nconst\n\ni = 1\n✂\nimport {j}\n\nfrom 'j'\n",
		"a = /[/`{]\\/'/g\n✂\nif (a) /`/.test(b)\n✂\nc = d / 2 + `/\n\nfunction f() {}\n`\n✂\ne = f.in++ / 2 + '/`'\n✂\ng = !/`/.test(h)\n",
		"a = `${`\n}\n\nb`}${{c: '`'}.c}\\`\n\nd`\n✂\ne = 'f\\\n{'\n✂\n/*\n\ng\n*/\nh\n",
		"a = <p b='\\' c=\"\n\nd\">it's `\n\nconst (e) // {f}<br/></p>\n✂\ng = h < i\n✂\nj = <b>(k) it's</b>\n✂\nl = <>\n\nm</>\n",
		"a\n✂\nfunction f() {}\n/`/.test(a)\n\nb = `\n\nc`\n", // only a parser knows what that slash is
		"@a\n\n@b.c(1)\n\nexport class A extends f({}) {\n✁  x = 1\n✁\n  @d\n\n  m() {\n  }\n✁  static\n\n  n() {}\n✁\n  #o = a\n\n  in b\n}\n✂\nf()\n",
		"a = class A {\n  m() {}\n\n  n() {}\n}\n✂\nexport default class {\n  m() {}\n\n  n() {}\n}\n",
		"class A {\n✁  m() {}\n} // end\nclass B {\n✁  n() {}\n✁\n  o() {}\n}; function f() {}\n",
		"function f() {\n} // eslint-disable-next-line\neval(a)\n",
		"describe('a', () => {\nit('b', () => {\n})\n\nit('c', () => {\n})\n})\n",
	},
	"typescript": {
		"function f(a: A): void\n\nfunction f(a: B): B;\n✂\nfunction f(a) {\n}\n✂\nconst b = <T>c! / 2 + '/`'\n✂\ntype U =\n\nkeyof\n\nV\n",
		"export abstract class A<T extends {a: () => 1}> extends B<{b: 2}>\n\nimplements C {\n✁  abstract m(): T\n✁\n  private\n\n  n(a: A): T;\n✁\n  @D<T>()\n\n  o?: T\n} // A\n",
		"label: abstract class A {\nm(): T\n\nn(): T\n}\n",
		"declare module 'a' {\nexport class A {\nm(): T\n\nn(): T\n}\n}\n✂\ndeclare class B {\n✁  m(): T\n}\n",
	},
	"tsx": {
		"const f = <T,>(a: T) => '`'\n✂\ntype G = <T>(a: A<T>, b: '</T>') => T\n✂\nconst h = <A <B> c={1}>it's</A>\n✂\ninterface I { <T>(a: T): T }\n✂\nf()\n",
	},
}

var cutMarks = strings.NewReplacer("✂", "", "✁", "")

func withCutMarks(f *syntax.File) string {
	marked := f.Parts[0].Text
	for _, part := range f.Parts[1:] {
		mark := "✂"
		if part.Member {
			mark = "✁"
		}
		marked += mark + part.Text
	}
	return marked
}

func TestCuts(t *testing.T) {
	for language, cases := range cutCases {
		for _, marked := range cases {
			for _, want := range []string{marked, strings.ReplaceAll(marked, "\n", "\r\n"), strings.ReplaceAll(marked, "\n", "\r"), text.BOM + marked} {
				file := syntax.Parse(syntax.Named(language), cutMarks.Replace(want))
				if got := withCutMarks(file); got != want || file.Errors() != nil {
					t.Errorf("%s: errors %v\ngot  %q\nwant %q", language, file.Errors(), got, want)
				} else if diff := compareWithWhole(file); diff != "" {
					t.Errorf("%s: %q (-whole +cut):\n%s", language, want, diff)
				}
			}
		}
	}
}

// compareWithWhole returns how a file differs from its parse in one piece. Where that has errors the
// two may recover differently. The pieces must then have some too, but only Go's have to be the same.
func compareWithWhole(file *syntax.File) string {
	whole := syntax.ParseWhole(file.Language, file.Text)
	wholeGap, hasGap := whole.FirstGap()
	switch {
	case !hasGap && !hasUnseenError(whole):
		return text.Unified("whole", "cut", outline(whole), outline(file))
	case file.Language.Name == "go" && whole.Errors() != nil:
		gap, _ := file.FirstGap()
		return cmp.Diff(whole.Errors(), file.Errors()) + cmp.Diff(wholeGap, gap)
	case whole.Errors() != nil && file.Errors() == nil:
		return fmt.Sprint("the cuts hide ", whole.Errors())
	}
	return ""
}

// hasUnseenError reports whether a file has an error that the grammars pass
// over: a string that is not closed on its line, or an operator after a class declaration.
func hasUnseenError(whole *syntax.File) (found bool) {
	whole.Parts[0].Root().Walk(func(n syntax.Node) bool {
		switch n.Kind() {
		case "string", "rune_literal":
			found = found || n.Parent().Kind() != "jsx_attribute" && unescapedLineEnd.MatchString(n.Text())
		case "expression_statement":
			found = found || n.Find("class").Exists() && n.Find("class").Start() == n.Start()
		}
		return !found
	})
	return found
}

var unescapedLineEnd = regexp.MustCompile(`[^\\\r]\n|[^\\]\r`)

// outline lists what a file's users see of it, and each node that no cut can divide.
func outline(f *syntax.File) string {
	divisible := []string{"export_statement", "ambient_declaration", "class_declaration", "abstract_class_declaration", "class_body"}
	var out strings.Builder
	gap, _ := f.FirstGap()
	fmt.Fprintln(&out, gap, f.Errors(), f.Comments(), f.Strings())
	for _, s := range f.Scopes() {
		fmt.Fprintln(&out, s)
	}
	for _, part := range f.Parts {
		part.Root().Walk(func(n syntax.Node) bool {
			if n.Named() && n != part.Root() && n.Text() != "" && !slices.Contains(divisible, n.Kind()) {
				fmt.Fprintln(&out, n.Role(), n.Kind(), part.Offset+n.Start(), part.Offset+n.End())
			}
			return true
		})
	}
	return out.String()
}

func TestGoErrorsAreThoseOfTheWholeFile(t *testing.T) {
	for _, src := range []string{
		"func f() {}\n\nfunc g() {}\n",
		"package p\n\nfunc f() {}\n\nimport \"a\"\n\nfunc g() {}\n",
		"package p\n\nfunc f() {}\n\npackage q\n\nfunc g() {}\n",
		"package p\n\nfunc f() {\n\tif a {\n}\n\nfunc g() {\n}\n\nfunc h() {\n}\n",
		"package p\n\nfunc f() {\n\tg(\n}\n\nfunc (t T) g() {\n}\n\nvar a = `\n",
	} {
		file := syntax.Parse(syntax.Named("go"), src)
		if diff := compareWithWhole(file); diff != "" || file.Errors() == nil || len(file.Parts) == 1 {
			t.Errorf("%q has errors %v (-whole +cut):\n%s", withCutMarks(file), file.Errors(), diff)
		}
	}
}

// A scan's file is in one piece if it is valid, and an editor may then come to hold it.
func TestParseOnceMeansWhatParseDoes(t *testing.T) {
	for language, cases := range cutCases {
		lang := syntax.Named(language)
		for _, marked := range cases {
			for _, end := range []string{"\n", "\n\nvar a = (]\n"} {
				src := cutMarks.Replace(marked) + end
				want, wantEdited := syntax.Parse(lang, src), syntax.Parse(lang, src+"\n")
				once := syntax.ParseOnce(lang, src)
				if diff := cmp.Diff(outline(want), outline(once)) + cmp.Diff(describe(wantEdited), describe(once.Update(src+"\n"))); diff != "" {
					t.Errorf("%s: %q (-Parse +ParseOnce):\n%s", language, src, diff)
				}
			}
		}
	}
}

func TestHalfTypedCodeStaysInItsPiece(t *testing.T) {
	for language, want := range map[string]string{
		"go":         "package p\n✂\nfunc f() {\n\tif g(\"a {\n}\n✂\nfunc (a A) h() {\n}\n",
		"typescript": "class A {\n✁  f() {\n    g([1, 'a\n  }\n✁\n  h() {}\n}\n",
		"tsx":        "class A {\n✁  f() {\n    return <a><b c=\n<d e={1} /><f /></a>\n  }\n✁\n  h() {}\n}\n",
	} {
		file := syntax.Parse(syntax.Named(language), cutMarks.Replace(want))
		scopes := file.Scopes()
		if got := withCutMarks(file); got != want || scopes[len(scopes)-1].Path != "A.h" {
			t.Errorf("%s is cut as %q, with scopes %v", language, got, scopes)
		}
	}
}

// linesOfCases returns the lines of a language's cases, and some tokens whose effect reaches far.
func linesOfCases(language string) []string {
	lines := []string{"\n", "\r", "`", "'", "/", "/*", "*/", "//", "{", "}", "(", ")", "<", ">", "<a>", "</a>", "@", ";", "\\", text.BOM}
	for _, marked := range cutCases[language] {
		lines = append(lines, text.Lines(cutMarks.Replace(marked))...)
	}
	return lines
}

func TestUpdateEqualsParseWithBraces(t *testing.T) {
	for language, cases := range cutCases {
		t.Run(language, func(t *testing.T) {
			fragments := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(linesOfCases(language)), 0, 3), func(parts []string) string { return strings.Join(parts, "") })
			rapid.Check(t, func(t *rapid.T) {
				src := strings.Join(rapid.SliceOfN(rapid.SampledFrom(cases), 1, 3).Draw(t, "src"), "\n")
				checkEdits(t, syntax.Parse(syntax.Named(language), cutMarks.Replace(src)), fragments)
			})
		})
	}
}

func FuzzGoCuts(f *testing.F) { fuzzCuts(f, "go") }

func FuzzScriptCuts(f *testing.F) { fuzzCuts(f, "javascript", "typescript", "tsx") }

func fuzzCuts(f *testing.F, languages ...string) {
	for i, language := range languages {
		for _, marked := range cutCases[language] {
			f.Add(uint(i), cutMarks.Replace(marked), uint(20), uint(3))
		}
	}
	f.Fuzz(func(t *testing.T, language uint, src string, at, length uint) {
		lang := syntax.Named(languages[language%uint(len(languages))])
		fresh := syntax.Parse(lang, src)
		if diff := compareWithWhole(fresh); diff != "" {
			t.Fatalf("%q (-whole +cut):\n%s", withCutMarks(fresh), diff)
		}
		at %= uint(len(src) + 1)
		before := src[:at] + src[min(uint(len(src)), at+length%64):]
		if got, want := describe(syntax.Parse(lang, before).Update(src)), describe(fresh); got != want {
			t.Fatalf("updated:\n%s\nfresh:\n%s", got, want)
		}
	})
}

// A fuzzer's bytes seldom parse. These edits move whole tokens and add line ends, so that many results do.
func TestCutsOfRearrangedCode(t *testing.T) {
	token := regexp.MustCompile(`(?s)[\w$#]+|\n+|.`)
	for language, cases := range cutCases {
		all := token.FindAllString(cutMarks.Replace(strings.Join(cases, "")), -1)
		all = append(all, "\n\n", "\n\n", "\n\n", " // a\n", "/* a */", "\n\n#!a\n")
		random := rand.New(rand.NewPCG(1, 1))
		for range *rearrangements {
			tokens := token.FindAllString(cutMarks.Replace(cases[random.IntN(len(cases))]), -1)
			for range 20 {
				at := random.IntN(len(tokens) + 1)
				end := min(at+random.IntN(3), len(tokens))
				from := random.IntN(len(all))
				edited := slices.Concat(tokens[:at], all[from:min(from+random.IntN(3), len(all))], tokens[end:])
				file := syntax.Parse(syntax.Named(language), strings.Join(edited, ""))
				if diff := compareWithWhole(file); diff != "" {
					t.Errorf("%s: %q (-whole +cut):\n%s", language, withCutMarks(file), diff)
					break
				}
				if file.Errors() == nil {
					tokens = edited
				}
			}
		}
	}
}

var rearrangements = flag.Int("rearrangements", 30, "how many cases of each language TestCutsOfRearrangedCode edits")
