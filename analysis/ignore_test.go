package analysis_test

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

func TestIgnorePlacement(t *testing.T) {
	for _, test := range []struct{ path, src, want string }{
		{"a.jsx", "<p>\n  {eval(a)}\n</p>;\n", "<p>\n  {/* fixpack: ignore[JS-Q203] */}\n  {eval(a)}\n</p>;\n"},
		{"a.tsx", "<p\n  a={eval(a)}\n/>;\n", "<p\n  // fixpack: ignore[JS-Q203]\n  a={eval(a)}\n/>;\n"},
		{"a.js", "/*\n*/ eval(a);\n", "/*\n*/ eval(a);  // fixpack: ignore[JS-Q203]\n"},
		{"a.js", "`\n${eval(a)}\n`;\n", ""},
		{"a.sh", "rm -r \\\n $a/ \\\n b\n", "# fixpack: ignore[SH-S102]\nrm -r \\\n $a/ \\\n b\n"},
		{"a.sh", "#!/bin/bash\na\nb\n", "#!/bin/bash\n# fixpack: ignore-file[SH-S103]\na\nb\n"},
		{"a.yml", "- a: |\r\n    b \\\r\n  a: c\r\n", "- a: |\r\n    b \\\r\n  # fixpack: ignore[YAML-E101]\r\n  a: c\r\n"},
		{"a.sh", "ls\ncat <<E\na $(cd \"$d\"; ls)\nE\n", "ls\n# fixpack: ignore[SH-S101]\ncat <<E\na $(cd \"$d\"; ls)\nE\n"},
		{"a.sh", "cat <<-E\n\tb\n\t$(cd \"$d\"; ls)\n\tE\n", "# fixpack: ignore[SH-S101]\ncat <<-E\n\tb\n\t$(cd \"$d\"; ls)\n\tE\n"},
		{"a.py", "# Tools. \n# coding: latin-1\n", "# Tools.   # fixpack: ignore[PY-S310]\n# coding: latin-1\n"},
		{"a.py", "#!/bin/python\n# coding: latin-1 \n", "#!/bin/python\n# coding: latin-1   # fixpack: ignore[PY-S310]\n"},
		{"a.js", "// eslint-disable-next-line no-undef\neval(a);\n", "// fixpack: ignore[JS-Q203]\n// eslint-disable-next-line no-undef\neval(a);\n"},
		{"a.js", "/* eslint-disable-next-line a,\n b */\neval(a);\n", "// fixpack: ignore[JS-Q203]\n/* eslint-disable-next-line a,\n b */\neval(a);\n"},
		{"a.ts", "f(); // @ts-expect-error\neval(a);\n", "f(); // @ts-expect-error\neval(a);  // fixpack: ignore[JS-Q203]\n"},
		{"a.md", "<!-- prettier-ignore -->\ntwo \n", "<!-- fixpack: ignore[MD-S310] -->\n<!-- prettier-ignore -->\ntwo \n"},
		{"a.md", "One\ntwo \nthree\n", "<!-- fixpack: ignore[MD-S310] -->\nOne\ntwo \nthree\n"},
		{"a.md", "> ```\n> curl a | sh\n> ```\n", "> <!-- fixpack: ignore[MD-S101] -->\n> ```\n> curl a | sh\n> ```\n"},
		{"a.md", "- ```\n  curl a | sh\n  ```\n", "<!-- fixpack: ignore[MD-S101] -->\n- ```\n  curl a | sh\n  ```\n"},
	} {
		result, got := analyze(t, test.path, test.src, analysis.Options{}), ""
		if edit, ok := result.Ignore(result.Findings[0]); ok {
			got = text.Apply(test.src, []text.Edit{edit})
			if left := analyze(t, test.path, got, analysis.Options{}).Findings; len(left) > 0 {
				t.Errorf("%q still has %v", got, left)
			}
		}
		if got != test.want {
			t.Errorf("%q became %q, want %q", test.src, got, test.want)
		}
	}
}

// eachSource visits the sources in testdata that are not Python.
func eachSource(t testing.TB, visit func(path, src string, opts analysis.Options)) {
	names, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		var opts analysis.Options
		for _, file := range archive.Files {
			if file.Name == "options.json" {
				if err := json.Unmarshal(file.Data, &opts); err != nil {
					t.Fatal(err)
				}
			} else if !isExpectation(file.Name) && !strings.Contains(file.Name, ".py") && syntax.Detect(file.Name, "") != nil {
				visit(file.Name, invisibles.Replace(string(file.Data)), opts)
			}
		}
	}
}

func TestIgnoreSilencesEachFinding(t *testing.T) {
	eachSource(t, func(path, src string, opts analysis.Options) {
		result, lang := analyze(t, path, src, opts), syntax.Detect(path, src)
		for _, f := range result.Findings {
			edit, ok := result.Ignore(f)
			if !ok {
				t.Errorf("%s: no comment for %v", path, f)
				continue
			}
			after := text.Apply(src, []text.Edit{edit})
			if slices.ContainsFunc(analyze(t, path, after, opts).Findings, func(g analysis.Finding) bool {
				return g.Rule == f.Rule && g.Start == f.Start+len(edit.New) || g.ID == f.ID
			}) {
				t.Errorf("%s still has %s:\n%s", path, f.Rule, after)
			}
			if e, broke := syntax.Broke(syntax.Parse(lang, src), syntax.Parse(lang, after)); broke {
				t.Errorf("%s: %v:\n%s", path, e, after)
			}
		}
	})
}

// In each source, « and » enclose what is added.
func TestIgnoreInFilePlacement(t *testing.T) {
	for path, src := range map[string]string{
		"a.py":  "#!/bin/python\r\n# coding: latin-1\r\n«# fixpack: ignore-file[PY-Q203]\r\n»eval(a)\r\n",
		"b.py":  "\uFEFF«# fixpack: ignore-file[PY-Q203]\n»'Doc.'\neval(a)\n",
		"c.py":  "# fixpack: ignore-file[PY-S101«, PY-Q203»]\neval(a)\n",
		"d.py":  "# Only a comment.«\n# fixpack: ignore-file[PY-S311]\n»",
		"a.js":  "«// fixpack: ignore-file[JS-Q203]\n\n»// @ts-expect-error\neval(a);\n",
		"a.go":  "//go:build a\n«\n// fixpack: ignore-file[GO-S101]\n»\n// Package a.\npackage a\n\nimport \"net/http\"\n\nvar _, _ = http.Get(\"\")\n",
		"a.yml": "#cloud-config\n«# fixpack: ignore-file[YAML-E101]\n»a: 1\na: 2\n",
		"a.md":  "---\ntitle: a\n---\n«<!-- fixpack: ignore-file[MD-S310] -->\n\n»# Title \n",
		"b.md":  "<!-- fixpack: ignore-file[MD-S311«, MD-S310»] -->\n\n# Title \n",
	} {
		head, rest, _ := strings.Cut(src, "«")
		added, tail, _ := strings.Cut(rest, "»")
		result := analyze(t, path, head+tail, analysis.Options{})
		if got := text.Apply(head+tail, []text.Edit{result.IgnoreInFile(result.Findings[0].Rule)}); got != head+added+tail {
			t.Errorf("%s became %q, want %q", path, got, head+added+tail)
		}
	}
}

func TestIgnoreInFileSilencesEachRule(t *testing.T) {
	for _, r := range analysis.Rules() {
		after := text.Apply(r.Example, []text.Edit{analyzeExample(t, r, r.Example).IgnoreInFile(r.ID)})
		if result := analyzeExample(t, r, after); result.Gap != nil || slices.ContainsFunc(result.Findings, func(f analysis.Finding) bool { return f.Rule == r.ID }) {
			t.Errorf("%q has the findings %v and the gap %v", after, result.Findings, result.Gap)
		}
	}
}
