package server_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/fixpack/fixpack/internal/testenv"
)

func TestPackTitleSaysWhatItChanges(t *testing.T) {
	e := start(t, "")
	e.openText("a.py", "python", "import subprocess\nimport requests\n\n\ndef f():\n"+
		"    requests.get(a)\n    requests.put(b)\n    subprocess.run(c)\n")
	equal(t, "the first quick fix", e.actions("a.py", "subprocess.run")[0].Title, "Add check=True, sort imports, and 2 more (PY_HTTP_SAFETY)")
	equal(t, "on another line", e.actions("a.py", "requests.put")[0].Title, "Add timeout=10 in 2 places, sort imports, and 1 more (PY_HTTP_SAFETY)")
	everything := span{position{0, 0}, position{8, 0}}
	equal(t, "the pack's actions in a selection", strings.Count(strings.Join(titles(e.actionsAt("a.py", everything)), "\n"), thePack), 1)
}

func TestLensCountsTheFixes(t *testing.T) {
	e := start(t, "")
	e.openText("a.py", "python", "def f(a):\n    assert a\n    exec(a)\n")
	holds(t, "the lens", e.lenses("a.py")[0].Command.Title, "Apply PY_CODE_QUALITY (fixes for 1 of 2 findings")
	e.click(e.lenses("a.py")[0].Command)
	equal(t, "what is left", e.codes("a.py"), "PY-Q203-EVAL-EXEC")
}

func TestIgnoreInThisFile(t *testing.T) {
	e := start(t, "")
	e.openText("a.py", "python", "eval(a)\neval(b)\nassert c\n")
	offered := e.action("a.py", "eval(a)", "Ignore PY-Q203-EVAL-EXEC in this file")
	e.replace("a.py", "eval(a)", "#!/bin/python\neval(a)")
	e.choose(offered)
	e.choose(e.action("a.py", "assert", "in this file"))
	equal(t, "the text", e.text("a.py"), "#!/bin/python\n# fixpack: ignore-file[PY-Q203, PY-Q201]\neval(a)\neval(b)\nassert c\n")
	equal(t, "the codes", e.codes("a.py"), "")
}

func TestTurnARuleOff(t *testing.T) {
	const off = "\"PY-S101-UNSAFE-HTTP\" = \"off\"\n"
	for name, c := range map[string]struct{ archive, file, want string }{
		"no policy":             {"", "policy.toml", "[modes]\n" + off},
		"the nearest":           {"-- policy.toml --\n-- src/policy.toml --\n# Ours.\n", "src/policy.toml", "# Ours.\n\n[modes]\n" + off},
		"pyproject.toml":        {"-- pyproject.toml --\n[tool.fixpack]\n", "pyproject.toml", "[tool.fixpack]\n\n[tool.fixpack.modes]\n" + off},
		"another tool's policy": {"-- policy.toml --\n[theirs]\na = 1\n", "pyproject.toml", "[tool.fixpack.modes]\n" + off},
		"with constraints":      {"-- policy.toml --\n[constraints]\nno_new_deps = true\n", "policy.toml", "[constraints]\nno_new_deps = true\n\n[modes]\n" + off},
	} {
		t.Run(name, func(t *testing.T) {
			e := start(t, c.archive+"-- src/api.py --\n"+api)
			before := e.disk(c.file)
			e.open("src/api.py")
			e.choose(e.action("src/api.py", "requests.get", "Turn PY-S101-UNSAFE-HTTP off"))
			equal(t, "the policy", e.disk(c.file), c.want)
			e.awaitCodes("src/api.py", "PY-S201-SUBPROCESS-CHECK")

			e.await("the journal's entry", func() bool { return e.run("revert", object{}).Success })
			equal(t, "the policy after a revert", e.disk(c.file), before)
			e.awaitCodes("src/api.py", apiCodes)
		})
	}
}

func TestPolicyStaysProtectedFromAllButTurningOff(t *testing.T) {
	e := startAPI(t, "-- policy.toml --\n[constraints]\nno_new_deps = true\n")
	byPatch := e.run("applyPatch", object{"patch": envelope("*** Update File: policy.toml\n+[modes]\n+PY = \"off\"\n")})
	equal(t, "a patch's refusal", byPatch.Error.Code, "constraint")

	offered := e.action("api.py", "requests.get", "Turn")
	e.write("policy.toml", "[constraints]\ndo_not_touch = [\"policy.toml\"]\n")
	if _, err := e.resolve(offered); err == nil {
		t.Error("a policy under do_not_touch was edited")
	}
	equal(t, "it is still offered", strings.Contains(strings.Join(titles(e.actions("api.py", "requests.get")), "\n"), "Turn"), false)
}

func TestTurnALintersRuleOffWithItsTwin(t *testing.T) {
	testenv.Tool(t, "ruff")
	e := startTrusted(t, "-- policy.toml --\n[linters.ruff]\n-- ruff.toml --\nlint.select = [\"S113\", \"PLW1510\"]\n-- api.py --\n"+api)
	e.open("api.py")
	e.choose(e.action("api.py", "requests.get", "Turn RUFF-S113 off, with its twin PY-S101-UNSAFE-HTTP"))
	e.awaitCodes("api.py", "RUFF-PLW1510")
	equal(t, "the questions of trust", e.questions(), 0)

	e.choose(e.action("api.py", "subprocess.run", "Ignore RUFF-PLW1510 in this file"))
	e.awaitCodes("api.py", "")
}

func TestMarkerActionsAreOnlyRefactorings(t *testing.T) {
	e := startAPI(t, "")
	equal(t, "the quick fix menu", slices.ContainsFunc(e.actions("api.py", "def fetch"), func(a action) bool { return strings.Contains(a.Title, "markers") }), false)
	equal(t, "the first refactoring", e.actions("api.py", "def fetch", "refactor")[0].Title, "Put anchor markers around fetch — api.py:6")
}

func TestEachPlaceOfAnAmbiguousHunkHasAnAction(t *testing.T) {
	const places = 12 // more than a refusal lists
	file := "def run():\n"
	for i := range places {
		file += "    step(" + strings.Repeat("1", i+1) + ")\n    log()\n"
	}
	for name, src := range map[string]string{
		"V4A":            "*** Update File: a.py\n@@ def run\n-    log()\n+    note()\n",
		"SEARCH/REPLACE": "a.py\n<<<<<<< SEARCH\n    log()\n=======\n    note()\n>>>>>>> REPLACE\n",
		"compact":        "a.py\n[\"    log()\", 1, \"    log()\", \"    note()\"]\n",
		"diff":           "--- a/a.py\n+++ b/a.py\n@@ -1 +1 @@\n-    log()\n+    note()\n",
	} {
		t.Run(name, func(t *testing.T) {
			e := start(t, "-- a.py --\n"+file)
			e.openText("answer.md", "markdown", "```\n"+src+"```\n")
			want := places
			if name == "compact" {
				want += places - 1 // its count may also be that of the lines between two of them
			}
			equal(t, "the actions with different titles", len(slices.Compact(slices.Sorted(slices.Values(titles(e.actions("answer.md", "log()")))))), want)
			stale := e.action("answer.md", "log()", "Pin this hunk to run — a.py:23")
			e.write("a.py", "import a\nimport b\n"+file)
			if _, err := e.resolve(stale); err == nil {
				t.Error("the hunk was pinned to the look-alike that has moved to that line")
			}

			e.choose(e.action("answer.md", "log()", "a.py:25"))
			equal(t, "the codes", e.codes("answer.md"), "")
			e.click(e.lenses("answer.md")[0].Command)
			holds(t, "the file", e.text("a.py"), "    step(11111111111)\n    note()\n")
		})
	}
}

func TestExamplesAreToldFromAnswers(t *testing.T) {
	fenced := func(src string) string { return "```\n" + src + "```\n\n" }
	var (
		fitting   = fenced(update("a.txt"))
		notFound  = fenced(strings.Replace(update("a.txt"), "-old", "-other", 1))
		missing   = fenced(update("src/app.py"))
		creating  = fenced(envelope("*** Add File: hello.txt\n+hello\n"))
		unnamed   = fenced("<<<<<<< SEARCH\nold lines\n=======\nnew lines\n>>>>>>> REPLACE\n")
		cutOff    = fenced("*** Begin Patch\n*** Update File: a.txt\n-old\n")
		onlyShape = fenced("*** Begin Patch\n[ one or more sections ]\n*** End Patch\n")
	)
	for _, c := range []struct {
		name, text string
		// errors and hints count diagnostics, and patches counts Apply lenses.
		errors, hints, patches int
	}{
		{"README.md", fitting + notFound + missing + creating + unnamed, 0, 0, 0},
		{"docs/format.md", notFound + missing + creating + unnamed + onlyShape, 0, 0, 0},
		{"docs/answer.md", fitting + missing, 0, 1, 1},
		{"notes.md", missing + creating + unnamed + onlyShape, 0, 3, 0},
		{"not-found.md", notFound, 1, 0, 1},
		{"cut-off.md", cutOff, 1, 0, 1},
		{"new-file.md", creating, 0, 0, 1},
		{"claude.md", notFound + creating + missing, 1, 1, 2},
	} {
		e := start(t, "-- a.txt --\nold\n")
		e.openText(c.name, "markdown", c.text+"The end.\n")
		counts := map[any]int{}
		for _, d := range e.diagnostics(c.name) {
			counts[d.Severity]++
		}
		for _, l := range e.lenses(c.name) {
			counts[l.Command.Title]++
		}
		equal(t, c.name, []int{counts[1], counts[4], counts["Apply patch"]}, []int{c.errors, c.hints, c.patches})
	}
}

func TestOurOwnManualHoldsOnlyExamples(t *testing.T) {
	page, err := os.ReadFile("../docs/patches.md")
	if err != nil {
		t.Fatal(err)
	}
	e := start(t, "")
	e.openText("docs/patches.md", "markdown", string(page))
	equal(t, "the codes", e.codes("docs/patches.md"), "")
	equal(t, "the lenses", len(e.lenses("docs/patches.md")), 0)
}
