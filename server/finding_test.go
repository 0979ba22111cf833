package server_test

import (
	"strings"
	"testing"
)

const (
	// api has one pack, which is decided AUTO.
	api = `import subprocess

import requests


def fetch(url):
    subprocess.run(["sync"])
    return requests.get(url)
`
	fixedAPI = `import subprocess

import requests


def fetch(url):
    subprocess.run(["sync"], check=True)
    return requests.get(url, timeout=10)
`
	apiCodes = "PY-S201-SUBPROCESS-CHECK PY-S101-UNSAFE-HTTP"
	thePack  = "(PY_HTTP_SAFETY)"
)

// startAPI returns an editor with api open as api.py, beside the files of an archive.
func startAPI(t *testing.T, archive string, options ...option) *editor {
	t.Helper()
	e := start(t, archive+"-- api.py --\n"+api, options...)
	e.open("api.py")
	return e
}

func TestDiagnosticsFollowTyping(t *testing.T) {
	e := startAPI(t, "")
	equal(t, "codes", e.codes("api.py"), apiCodes)

	e.replace("api.py", "get(url)", "get(url, timeout=1) ")
	found := e.diagnostics("api.py")
	equal(t, "codes", codesOf(found), "PY-S201-SUBPROCESS-CHECK PY-S310-TRAILING-WS")
	equal(t, "source", found[0].Source, "fixpack")
	equal(t, "severities: a warning and a hint", []int{found[0].Severity, found[1].Severity}, []int{2, 4})

	e.replace("api.py", "import requests\n", "import requests\n\n\ndef half(typed:\n")
	holds(t, "codes below a syntax error", e.codes("api.py"), "PY-S201")
}

func TestHoverExplainsTheDecision(t *testing.T) {
	e := startAPI(t, "")
	holds(t, "the hover", e.hover("api.py", "requests.get"),
		"`PY-S101-UNSAFE-HTTP`", "**AUTO**", "0.7 × 0.75 + 0.3 × 0.25 + 0.2 × 0.6667 = 0.7333", "PY_HTTP_SAFETY", "cohesion",
		"```diff\n", "\n+return requests.get(url, timeout=10)\n")
	equal(t, "the hover over other code", e.hover("api.py", "def fetch"), "")

	var toggled struct{ Compact bool }
	e.call("workspace/executeCommand", object{"command": "fixpack.toggleCompact"}, &toggled)
	equal(t, "compact", toggled.Compact, true)
	holds(t, "the hover", e.hover("api.py", "requests.get"), `"    return requests.get(url)"`)
}

func TestHoverKeepsTheUsersTextInert(t *testing.T) {
	e := start(t, "")
	e.openText("a.py", "python", "import requests\nrequests.get('''\n```![x](y)''')\n")
	holds(t, "the hover", e.hover("a.py", "requests.get"), "````diff\n")

	plain := startAPI(t, "", set("capabilities.textDocument.hover.contentFormat", []string{"plaintext"}))
	if hover := plain.hover("api.py", "requests.get"); strings.Contains(hover, "```") || strings.Contains(hover, "**") || !strings.Contains(hover, "timeout=10") {
		t.Errorf("the plain hover is:\n%s", hover)
	}
}

func TestActionsComeInOrderAndAreFiltered(t *testing.T) {
	e := startAPI(t, "")
	actions := e.actions("api.py", "requests.get", "quickfix")
	for i, words := range []string{
		"Add timeout=10, add check=True (PY_HTTP_SAFETY)", "Add timeout=10", "Ignore PY-S101-UNSAFE-HTTP on this line",
		"Ignore PY-S101-UNSAFE-HTTP in this file", "Turn PY-S101-UNSAFE-HTTP off", "Skip pack", "in the project",
	} {
		holds(t, "a title", actions[i].Title, words)
		equal(t, actions[i].Title+" is preferred", actions[i].IsPreferred, i == 0)
	}
	equal(t, "quick fixes from the start of the line", titles(e.actions("api.py", "    return", "quickfix")), titles(actions))
	equal(t, "quick fixes on another line", titles(e.actions("api.py", "def fetch", "quickfix")), nil)

	e.replace("api.py", "import subprocess\n", "import subprocess\nimport os \n")
	for only, want := range map[string]string{
		"source":                 "source.fixAll.fixpack source.organizeImports.fixpack",
		"source.fixAll":          "source.fixAll.fixpack",
		"source.fixAll.fixpack":  "source.fixAll.fixpack",
		"source.organizeImports": "source.organizeImports.fixpack",
		"source.fixAll.ruff":     "",
		"source.fix":             "",
	} {
		var kinds []string
		for _, a := range e.actions("api.py", "requests.get", only) {
			kinds = append(kinds, a.Kind)
		}
		equal(t, "kinds for "+only, strings.Join(kinds, " "), want)
	}
}

func TestEachQuickFix(t *testing.T) {
	for words, want := range map[string]string{
		thePack:      fixedAPI,
		"timeout=10": strings.Replace(api, "get(url)", "get(url, timeout=10)", 1),
		"Ignore":     strings.Replace(api, "    return", "    # fixpack: ignore[PY-S101]\n    return", 1),
	} {
		for client, capability := range map[string]option{
			"VS Code":     func(object) {},
			"no resolve":  notResolving,
			"no data":     set("capabilities.textDocument.codeAction.dataSupport", nil),
			"no versions": set("capabilities.workspace", nil),
		} {
			t.Run(words+"/"+client, func(t *testing.T) {
				inBothFormats(t, func(t *testing.T, format option) {
					e := startAPI(t, "", format, capability)
					a := e.action("api.py", "requests.get", words)
					equal(t, "the edit comes at once", a.Edit != nil, client == "no resolve" || client == "no data")
					e.choose(a)
					equal(t, "the text", e.text("api.py"), want)
				})
			})
		}
	}
}

func TestEditsAreMinimal(t *testing.T) {
	e := startAPI(t, "")
	a, _ := e.resolve(e.action("api.py", "requests.get", thePack))
	afterArgument, afterURL := e.find("api.py", `["sync"]`).End, e.find("api.py", "get(url").End
	equal(t, "the edits", a.Edit.DocumentChanges[0].Edits, []textEdit{
		{span{afterArgument, afterArgument}, ", check=True"},
		{span{afterURL, afterURL}, ", timeout=10"},
	})
}

func TestPackLenses(t *testing.T) {
	e := startAPI(t, "")
	lenses := e.lenses("api.py")
	if len(lenses) != 2 {
		t.Fatalf("the lenses are %v", lenses)
	}
	equal(t, "the place", lenses[0].Range.Start, e.find("api.py", "def fetch").Start)
	equal(t, "the title", lenses[0].Command.Title, "Apply PY_HTTP_SAFETY (2 findings, R* 0.73, AUTO)")

	e.click(lenses[1].Command)
	shown := parse[struct{ URI string }](t, e.sent("window/showDocument")[0]).URI
	holds(t, "the preview", e.disk(shown), "--- a/api.py", "+    return requests.get(url, timeout=10)")
	equal(t, "the text after a preview", e.text("api.py"), api)
	e.open(shown)
	equal(t, "the preview's own lenses", len(e.lenses(shown)), 0)

	e.click(lenses[0].Command)
	equal(t, "the text", e.text("api.py"), fixedAPI)
	equal(t, "a second click succeeds", e.click(lenses[0].Command).Success, false)
	e.awaitMessage("nothing was edited")

	e.conn.Close()
	equal(t, "the result", receiveFrom(t, e.ended, "the server's end"), nil)
	equal(t, "the preview afterwards", e.disk(shown), "(missing)")
}

func TestPreviewIsAMessageWhereNoDocumentCanBeShown(t *testing.T) {
	e := startAPI(t, "", set("capabilities.window", nil))
	e.click(e.lenses("api.py")[1].Command)
	e.awaitMessage("+    return requests.get(url, timeout=10)")
}

func TestDetectOnlyPackIsExplainedButNotFixed(t *testing.T) {
	e := startAPI(t, "-- policy.toml --\n[modes]\n\"*\" = \"detect-only\"\n")
	lenses := e.lenses("api.py")
	equal(t, "the lenses", len(lenses), 1)
	holds(t, "the preview", e.click(lenses[0].Command).Text, "PY_HTTP_SAFETY", "cohesion")
	holds(t, "the first action", e.actions("api.py", "requests.get")[0].Title, "Ignore")
}

func TestSkippedPackStaysSkipped(t *testing.T) {
	e := startAPI(t, "", setting("fixOnSave", true))
	e.choose(e.action("api.py", "requests.get", "Skip pack"))
	holds(t, "the skiplist", e.disk(".fixpack/skiplist.json"), "api.py::fetch")

	e.replace("api.py", "def fetch", "# moved\n# down\ndef fetch")
	before := e.text("api.py")
	e.save("api.py")
	equal(t, "the text after a save", e.text("api.py"), before)
	equal(t, "the lenses", len(e.lenses("api.py")), 0)
	holds(t, "the first action", e.actions("api.py", "requests.get")[0].Title, "timeout=10")
}

func TestRevert(t *testing.T) {
	e := startAPI(t, "")
	equal(t, "a revert of nothing succeeds", e.run("revert", object{}).Success, false)

	e.choose(e.action("api.py", "requests.get", thePack))
	e.replace("api.py", "import subprocess", "# later work\nimport subprocess")
	holds(t, "the result", e.run("revert", object{"uri": e.uri("api.py")}).Message, "Reverted", "skiplist")
	equal(t, "the unsaved buffer", e.text("api.py"), "# later work\n"+api)
	holds(t, "the first action", e.actions("api.py", "requests.get")[0].Title, "timeout=10")

	e.choose(e.action("api.py", "requests.get", "timeout=10"))
	e.write("api.py", e.text("api.py"))
	e.close("api.py")
	equal(t, "a revert on disk succeeds", e.run("revert", object{}).Success, true)
	equal(t, "the closed file", e.disk("api.py"), "# later work\n"+api)
}

func TestProjectWidePack(t *testing.T) {
	const (
		call   = "import requests\n\nrequests.get('a') \n"
		fixed  = "import requests\n\nrequests.get('a', timeout=10) \n"
		policy = "[[packs.recipes]]\nid = \"TIMEOUTS\"\nrules = [\"PY-S101\"]\ncontext = \"project\"\n"
	)
	for client, capability := range map[string]option{"VS Code": func(object) {}, "no resolve": notResolving} {
		t.Run(client, func(t *testing.T) {
			e := start(t, "-- policy.toml --\n"+policy+"-- a.py --\n"+call+"-- closed.py --\n"+call+"-- unsaved.py --\n",
				capability, setting("fixOnSave", true))
			e.open("a.py")
			e.openText("unsaved.py", "python", call)
			for _, edit := range e.willSave("a.py", manualSave) {
				equal(t, "what a save inserts", edit.NewText, "")
			}

			e.choose(e.action("a.py", "requests.get", "TIMEOUTS"))
			for _, name := range []string{"a.py", "closed.py", "unsaved.py"} {
				equal(t, name, e.text(name), fixed)
			}
			e.await("the receipt", func() bool { return len(e.receipts()) == 1 })
			equal(t, "the receipt's files", len(e.receipts()[0].Files), 3)
		})
	}
}

func TestConstraintsHoldInTheEditor(t *testing.T) {
	e := startAPI(t, "", setting("fixOnSave", true))
	offered := e.action("api.py", "requests.get", thePack)
	e.write("policy.toml", "[constraints]\ndo_not_touch = [\"api.py\"]\n")

	if _, err := e.resolve(offered); err == nil {
		t.Error("an action on a protected file was resolved")
	}
	e.awaitMessage("do_not_touch")
	equal(t, "the actions", titles(e.actions("api.py", "requests.get", "quickfix", "source")), nil)
	e.save("api.py")
	equal(t, "the text", e.text("api.py"), api)
	equal(t, "codes", e.codes("api.py"), apiCodes)

	e.write("policy.toml", "[constraints]\nmax_files_changed = 1\n")
	e.write("other.py", api)
	if _, err := e.resolve(e.action("api.py", "requests.get", "in the project")); err == nil {
		t.Error("a fix of two files was resolved")
	}
	e.awaitMessage("max_files_changed")
}
