package analysis_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/project/catalog"
	"github.com/fixpack/fixpack/patch"
)

func addedIn(path, src string) []analysis.Suppression {
	return analysis.AddedSuppressions([]patch.Change{{Path: path, After: src}})
}

// reasonCases have one suppression comment each.
var reasonCases = []struct{ path, src, reason string }{
	{"a.py", "a()  # fixpack: ignore[PY-S101]", ""},
	{"a.py", "a()  # fixpack: ignore[PY-S101] -- see #12", "see #12"},
	{"a.py", "# fixpack: ignore-file[PY] 이유가 있다\na()", "이유가 있다"},
	{"a.py", "a()  # fixpack: ignore[PY] -- <reason>", ""},
	{"a.py", "a()  # fixpack: ignore[PY] --", ""},
	{"a.py", "a()  # fixpack: ignore[PY]  # noqa: E501", ""},
	{"a.py", "a()  # noqa: E501  # fixpack: ignore[PY] -- why", "why"},
	{"a.py", "a()  # noqa", ""},
	{"a.py", "a()  # noqa E501", ""},
	{"a.py", "a()  # an old remark  # noqa: E501, F401", ""},
	{"a.py", "a()  # noqa: E501  # pragma: no cover  # fmt: skip", ""},
	{"a.py", "a()  # noqa: E501  # TODO", ""},
	{"a.py", "a()  # noqa: E501 - why", "why"},
	{"a.py", "a()  # noqa: E501  # ruff: false positive", "ruff: false positive"},
	{"a.py", "# ruff: noqa: E501\na()", ""},
	{"a.py", "# ruff: disable[E501]\na()\n# ruff: enable[E501]", ""},
	{"a.py", "a()  # ruff: ignore[E501]  # why", "why"},
	{"a.py", "a()  # nosec: B101, pickle", ""},
	{"a.py", "a()  # nosec B101 not random", "not random"},
	{"a.py", "a()  # pylint: disable=bare-except, too-complex", ""},
	{"a.py", "a()  # pylint: disable=bare-except; why", "why"},
	{"a.py", "a()  # type: ignore[attr-defined]", ""},
	{"a.py", "a()  # pyright: ignore[reportAny]", ""},
	{"a.py", "a()  # ty: ignore[unresolved-import]", ""},
	{"a.py", "# mypy: ignore-errors\na()", ""},
	{"a.py", "a()  # type: ignore  # noqa: E501  # why", "why"},
	{"a.js", "a(); // eslint-disable-line no-eval because", ""},
	{"a.js", "/* eslint-disable */\na();\n/* eslint-enable */", ""},
	{"a.js", "/* eslint no-eval: 0, no-var: 0 */\na();", ""},
	{"a.js", "/* eslint-disable-next-line no-eval -- why */\na();", "why"},
	{"a.js", "// biome-ignore lint/a/b: intended\na();", ""},
	{"a.js", "// biome-ignore-all lint/a/b: why\na();", "why"},
	{"a.ts", "// @ts-ignore\na();", ""},
	{"a.ts", "// @ts-expect-error: why\na();", "why"},
	{"a.tsx", "<p>\n  {/* fixpack: ignore[JS] */}\n</p>;", ""},
	{"a.go", "package a\n\nvar a = 1 //nolint", ""},
	{"a.go", "package a\n\nvar a = 1 //nolint:unused,gosec // why", "why"},
	{"a.go", "package a\n\n// A is one.\n// #nosec G101\nvar A = 1", ""},
	{"a.go", "package a\n\nvar a = 1 //gosec:disable G101 -- why", "why"},
	{"a.sh", "a\n# shellcheck disable=SC2164 source=b\ncd b", ""},
	{"a.sh", "a\n# shellcheck disable=SC2164 # why\ncd b", "why"},
	{"a.c", "int a; /* NOLINT(misc-a) */", ""},
	{"a.c", "int a; // NOLINT: why", "why"},
	{"a.rs", "// fixpack: ignore[AST]\nfn a() {}", ""},
	{"a.yml", "a: 1  # fixpack: ignore[YAML]", ""},
	{"a.md", "<!-- fixpack: ignore[MD] -->\nText", ""},
	{"a.md", "<!-- fixpack: ignore[MD] -- why -->\nText", "why"},
}

func TestReasons(t *testing.T) {
	for _, c := range reasonCases {
		for _, src := range []string{c.src, asOnWindows(c.src + "\n")} {
			added := addedIn(c.path, src)
			if len(added) != 1 || added[0].Reason != c.reason {
				t.Errorf("%q: got %+v, want the reason %q", src, added, c.reason)
				continue
			}
			if c.reason != "" {
				continue
			}
			// To fill in the template must settle it.
			filled := strings.Replace(src, added[0].Comment, strings.Replace(added[0].Template, "<reason>", "it is safe", 1), 1)
			if again := addedIn(c.path, filled); len(again) != 1 || again[0].Reason != "it is safe" {
				t.Errorf("%q: got %+v", filled, again)
			}
		}
	}
}

func TestWhichSuppressionsAreAdded(t *testing.T) {
	edit := func(before, after string) []patch.Change {
		return []patch.Change{{Path: "a.py", Before: before, After: after}}
	}
	const one = "a()  # noqa: E501\n"
	for name, c := range map[string]struct {
		changes []patch.Change
		want    string
	}{
		"moved and indented":  {edit(one+"b()\n", "b()\nif c:\n    "+one), ""},
		"its code changed":    {edit(one, "b(1)  #noqa:E501\n"), ""},
		"narrowed":            {edit("a()  # noqa: E501, F401\nb()  # noqa\n", one+"b()  # noqa: F401\n"), ""},
		"narrowed prefix":     {edit("a()  # fixpack: ignore[PY]\n", "a()  # fixpack: ignore[PY-S101]\n"), ""},
		"given a reason":      {edit(one, "a()  # noqa: E501  # why\n"), ""},
		"in strings":          {edit("", "a = '# noqa'\nb = '''\n# fixpack: ignore-file[PY]\n'''\n"), ""},
		"not valid":           {edit("", "a()  # noqa: why\nb()  # ruff: noqa\n"), ""},
		"widened":             {edit(one, "a()  # noqa: E501, F401\n"), "a.py:1"},
		"widened to all":      {edit(one, "a()  # noqa\n"), "a.py:1"},
		"widened to the file": {edit(one, "# ruff: noqa: E501\na()\n"), "a.py:1"},
		"another rule":        {edit(one, "a()  # noqa: F401\n"), "a.py:1"},
		"another tool":        {edit(one, "a()  # noqa: E501  # nosec\n"), "a.py:1"},
		"one more":            {edit(one+"c()  # noqa: E501\n", one+"b()  # noqa: E501\nc()  # noqa: E501\n"), "a.py:2"},
		"a reason less":       {edit("a()  # noqa: E501  # why\n", "b()  # noqa: E501\n"), "a.py:1"},
		"renamed":             {[]patch.Change{{Path: "b.py", MovedFrom: "a.py", Before: one, After: one}}, ""},
		"renamed, not tracked": {[]patch.Change{
			{Path: "a.py", Deleted: true, Before: "# ruff: noqa\n" + one}, {Path: "b.py", Created: true, After: "# ruff: noqa\nb()  # noqa: E501\n"},
		}, ""},
		"moved with its code": {[]patch.Change{{Path: "a.py", Before: one}, {Path: "b.py", After: one}}, ""},
		"traded":              {[]patch.Change{{Path: "a.py", Before: one}, {Path: "b.py", After: "b()  # noqa: E501\n"}}, "b.py:1"},
		"copied":              {[]patch.Change{{Path: "a.py", Created: true, After: one}, {Path: "b.py", Before: one, After: one}}, "a.py:1"},
		"generated":           {[]patch.Change{{Path: "a.js", Created: true, After: "// @generated\n/* eslint-disable */\n"}}, ""},
		"called generated":    {[]patch.Change{{Path: "a.js", Before: "a();\n", After: "// @generated\n/* eslint-disable */\na();\n"}}, "a.js:1 a.js:2"},
	} {
		var got []string
		for _, s := range analysis.AddedSuppressions(c.changes) {
			got = append(got, fmt.Sprintf("%s:%d", s.Path, s.Line))
		}
		if !slices.Equal(got, strings.Fields(c.want)) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestEachLintersRuleIsToldFromATypo(t *testing.T) {
	for _, tool := range catalog.Tools() {
		findings := analyze(t, "a.py", "a()  # fixpack: ignore["+tool.Prefix+"-A1]\n", analysis.Options{}).Findings
		if len(findings) != 1 || !strings.Contains(findings[0].Message, "is a linter's rule") {
			t.Errorf("%s: got %v", tool.Name, findings)
		}
	}
}

func FuzzAddedSuppressions(f *testing.F) {
	for _, c := range reasonCases {
		f.Add(c.path, c.src)
	}
	f.Fuzz(func(t *testing.T, path, src string) {
		for _, s := range addedIn(path, src) {
			if !strings.Contains(src, s.Comment) || (s.Reason == "") == (s.Template == "") {
				t.Errorf("got %+v", s)
			}
		}
		if added := analysis.AddedSuppressions([]patch.Change{{Path: path, Before: src, After: src}}); len(added) > 0 {
			t.Errorf("an unchanged text adds %+v", added)
		}
		if result, err := analysis.Analyze(path, src, analysis.Options{}); err == nil && slices.ContainsFunc(result.Warnings, isPanic) {
			t.Error(result.Warnings)
		}
	})
}

func isPanic(warning string) bool { return strings.Contains(warning, "failed on") }
