package server_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fixpack/fixpack/internal/testenv"
)

// The tests in this file are for the faults that users most often report of language servers.

func TestEverySaveParticipantAtOnceAndTwice(t *testing.T) {
	inBothFormats(t, func(t *testing.T, format option) {
		e := start(t, "", format, setting("fixOnSave", true))
		e.openText("a.py", "python", "import requests \nimport subprocess\n\n\n\n"+fetch+"\n\n")
		equal(t, "fix-all actions", len(e.actions("a.py", "", "source.fixAll")), 1)
		// These were offered before the save, and come after it.
		late := e.actions("a.py", "", "source")
		e.save("a.py")
		equal(t, "the first save", e.disk("a.py"), fixedAPI)
		for _, a := range late {
			e.choose(a)
		}
		e.save("a.py")
		equal(t, "the second save", e.disk("a.py"), fixedAPI)
		equal(t, "messages", len(e.messages()), 1)
		holds(t, "the message", e.messages()[0], "guarded", "PY-S101", "a.py")
	})
}

func TestReceiptWaitsForTheText(t *testing.T) {
	e := startAPI(t, "")
	resolved, _ := e.resolve(e.action("api.py", "requests.get", thePack))
	equal(t, "receipts after resolve", len(e.receipts()), 0)

	e.mu.Lock()
	e.ignoreEdits = true
	e.mu.Unlock()
	e.click(e.lenses("api.py")[0].Command)
	equal(t, `receipts after "applied: true"`, len(e.receipts()), 0)

	e.apply(resolved.Edit)
	receipts := e.receipts()
	if len(receipts) != 1 {
		t.Fatalf("the receipts are %v", receipts)
	}
	equal(t, "the receipt", []any{receipts[0].File, receipts[0].Recipe, len(receipts[0].Findings)}, []any{"api.py", "PY_HTTP_SAFETY", 2})
}

func TestNoReceiptForOtherTyping(t *testing.T) {
	e := startAPI(t, "", notResolving)
	e.actions("api.py", "requests.get")
	e.replace("api.py", "get(url)", "get(url, timeout=99)")
	equal(t, "receipts", len(e.receipts()), 0)
}

func TestReceiptForAnEditThatComesWithLaterTyping(t *testing.T) {
	e := startAPI(t, "")
	e.resolve(e.action("api.py", "requests.get", thePack))
	e.notify("textDocument/didChange", object{
		"textDocument":   object{"uri": e.uri("api.py"), "version": 5},
		"contentChanges": []object{{"text": fixedAPI}, {"range": span{}, "text": "# typed\n"}},
	})
	equal(t, "receipts", len(e.receipts()), 1)
}

func TestOnlyAManualSaveIsFixedAndOnlyIfAsked(t *testing.T) {
	e := startAPI(t, "")
	equal(t, "edits with fixOnSave off", len(e.willSave("api.py", manualSave)), 0)

	e.notify("workspace/didChangeConfiguration", object{"settings": object{"fixpack": object{"fixOnSave": true}}})
	const focusOut = 3
	equal(t, "edits of an auto-save", len(e.willSave("api.py", autoSave))+len(e.willSave("api.py", focusOut)), 0)
	equal(t, "edits of a manual save", len(e.willSave("api.py", manualSave)), 2)
}

func TestSafeFixesAreSavedInSilence(t *testing.T) {
	e := start(t, "", setting("fixOnSave", true))
	e.openText("a.py", "python", "import requests \nrequests.get('only suggested')")
	e.save("a.py")
	equal(t, "the file", e.disk("a.py"), "import requests\nrequests.get('only suggested')\n")
	equal(t, "messages", e.messages(), nil)
}

func TestDiagnosticsArePulledOrPushedNeverBoth(t *testing.T) {
	pulling := startAPI(t, "-- policy.toml --\nunknown = 1\n")
	pulling.replace("api.py", "url", "link")
	equal(t, "codes", pulling.codes("api.py"), apiCodes)
	pulling.close("api.py")
	equal(t, "codes after closing", pulling.codes("api.py"), "")
	equal(t, "pushes", len(pulling.sent("textDocument/publishDiagnostics")), 0)

	e := startAPI(t, "", pushing)
	equal(t, "the offer to answer pulls", e.capabilities["diagnosticProvider"], nil)
	e.awaitPush("api.py", apiCodes)
	e.replace("api.py", "get(url)", "get(url, timeout=1)")
	e.awaitPush("api.py", "PY-S201-SUBPROCESS-CHECK")
	e.replace("api.py", ", timeout=1", "")
	e.close("api.py")
	e.awaitPush("api.py", "")
}

func TestPolicyChangeIsNoticedWithoutAWatcher(t *testing.T) {

	t.Run("pull", func(t *testing.T) {
		t.Parallel()
		e := startAPI(t, "")
		equal(t, "codes", e.codes("api.py"), apiCodes)
		e.write("policy.toml", httpOff)
		e.await("a refresh", func() bool { return len(e.sent("workspace/diagnostic/refresh")) > 0 })
		equal(t, "codes", e.codes("api.py"), "PY-S201-SUBPROCESS-CHECK")

		e.write("policy.toml", "[suppressions]\npaths = [\"api.py\"]\n")
		equal(t, "codes, with no wait", e.codes("api.py"), "")
	})
	t.Run("push", func(t *testing.T) {
		t.Parallel()
		e := startAPI(t, "-- policy.toml --\n"+httpOff, pushing)
		e.awaitPush("api.py", "PY-S201-SUBPROCESS-CHECK")
		if err := os.Remove(e.path("policy.toml")); err != nil {
			t.Fatal(err)
		}
		e.awaitPush("api.py", apiCodes)
	})
}

func TestURIsKeepTheClientsSpelling(t *testing.T) {
	for client, spelling := range map[string]string{"VS Code": "b%20%28%C3%A9%29%2B%40.py", "Neovim": "b%20(%c3%a9)+@.py"} {
		t.Run(client, func(t *testing.T) {
			e := start(t, "-- b (é)+@.py --\n", pushing)
			name := e.uri("") + "/" + spelling
			e.openText(name, "python", api)
			e.awaitPush(name, apiCodes)

			a, _ := e.resolve(e.action(name, "requests.get", thePack))
			equal(t, "the edit's URI", a.Edit.DocumentChanges[0].TextDocument.URI, name)
			e.run("applyPatch", object{"patch": "*** Update File: b (é)+@.py\n@@ def fetch\n+    pass\n"})
			holds(t, "the buffer after a patch", e.text(name), "    pass\n")
		})
	}
}

func TestFolderBehindASymlink(t *testing.T) {
	link := filepath.Join(t.TempDir(), "link")
	testenv.Symlink(t, project(t, "-- open.txt --\n-- closed.txt --\nold\n"), link)
	e := connect(t, link)
	e.initialize()
	e.openText("open.txt", "plaintext", "old\n")
	e.run("applyPatch", object{"patch": update("open.txt") + update("closed.txt")})
	equal(t, "the buffer", e.text("open.txt"), "new\n")
	holds(t, "the edit", string(e.sent("workspace/applyEdit")[0]), e.uri("closed.txt"))
}

func TestPositionsDoNotDrift(t *testing.T) {
	for _, encoding := range []string{"utf-8", "utf-16", "utf-32"} {
		for name, eol := range map[string]string{"LF": "\n", "CRLF": "\r\n", "CR": "\r"} {
			t.Run(encoding+"/"+name, func(t *testing.T) {
				inBothFormats(t, func(t *testing.T, format option) {
					e := start(t, "", format, set("capabilities.general.positionEncodings", []string{"utf-7", encoding, "utf-16"}))
					equal(t, "the encoding", e.encoding, encoding)
					lines := func(s string) string { return strings.ReplaceAll(s, "\n", eol) }
					e.openText("a.py", "python", lines("import requests\n# 😀\nx = ['é😀', '한', requests.get('𝒳')]\n"))
					e.replace("a.py", "한", "한😀글")
					e.replace("a.py", "# 😀", lines("# 😀\n# more"))

					found := e.diagnostics("a.py")
					if len(found) != 1 {
						t.Fatalf("the diagnostics are %v", found)
					}
					equal(t, "the start", found[0].Range.Start, e.find("a.py", "requests.get").Start)
					holds(t, "the range", "requests.get('𝒳')", e.covered("a.py", found[0].Range))
					holds(t, "the hover", e.hover("a.py", "requests.get"), "PY-S101")
					e.choose(e.action("a.py", "requests.get", "timeout=10"))
					equal(t, "the text", e.text("a.py"), lines("import requests\n# 😀\n# more\nx = ['é😀', '한😀글', requests.get('𝒳', timeout=10)]\n"))
				})
			})
		}
	}
}

func TestDocumentsThatAreLeftAlone(t *testing.T) {
	e := start(t, `
-- .gitignore --
build/
-- policy.toml --
[suppressions]
paths = ["generated/**"]
-- env/pyvenv.cfg --
`, setting("fixOnSave", true))
	for _, name := range []string{
		"vscode-notebook-cell:" + e.path("book.ipynb") + "#W0sZmlsZQ%3D%3D",
		e.uri("book.ipynb") + "#cell-1",
		"git:" + e.path("a.py") + "?ref=HEAD",
		"file://", // each of Neovim's unnamed buffers
		"build/a.py", "generated/a.py", "env/lib/a.py", "node_modules/gyp/a.py", "tests/fixtures/a.py",
		fileURI(filepath.Join(t.TempDir(), "lib", "site-packages", "a.py")),
	} {
		e.openText(name, "python", api)
		equal(t, "codes of "+name, e.codes(name), "")
		equal(t, "actions of "+name, titles(e.actions(name, "requests.get")), nil)
		equal(t, "lenses of "+name, len(e.lenses(name)), 0)
		equal(t, "edits on saving "+name, len(e.willSave(name, manualSave)), 0)
	}

	e.write(".gitignore", "")
	e.notify("workspace/didChangeWatchedFiles", object{"changes": []object{{"uri": e.uri(".gitignore"), "type": 2}}})
	equal(t, "codes once it is no longer ignored", e.codes("build/a.py"), apiCodes)
}

func TestRuleKeptOutOfSavesKeepsItsQuickFix(t *testing.T) {
	e := start(t, "-- policy.toml --\n[scoring]\nnever_auto = [\"PY-S310\"]\n", setting("fixOnSave", true))
	e.openText("a.py", "python", "x = 1 \ny = 2")
	e.save("a.py")
	equal(t, "the saved file", e.disk("a.py"), "x = 1 \ny = 2\n")
	equal(t, "codes", e.codes("a.py"), "PY-S310-TRAILING-WS")
	e.choose(e.actions("a.py", "x = 1", "quickfix")[0])
	equal(t, "the text", e.text("a.py"), "x = 1\ny = 2\n")
}
