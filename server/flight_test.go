package server_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// aPlugin declares what fixpack's own two plugins do.
var aPlugin = set("capabilities.experimental.fixpack", object{"review": true, "messages": true})

const (
	applyEdit   = "workspace/applyEdit"
	tidyPatch   = "*** Update File: api.py\n@@ def fetch\n-    return requests.get(url)\n+    return requests.get(url).text\n"
	importPatch = "*** Update File: api.py\n@@\n+import os\n import subprocess\n"
)

// withhold makes the test answer the requests of one method itself.
func (e *editor) withhold(method string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.unanswered = method
}

// nth waits for the server's nth message of a method, counting from 1.
func (e *editor) nth(method string, n int) (found message) {
	e.t.Helper()
	e.await(fmt.Sprint("message ", n, " of ", method), func() bool { return len(e.sent(method)) >= n })
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(e.heard), func(m message) bool { return m.Method != method })[n-1]
}

func (e *editor) reply(to message, result any) { e.send(object{"id": to.ID, "result": result}) }

func (e *editor) make(request message) {
	e.apply(parse[struct{ Edit *workspaceEdit }](e.t, request.Params).Edit)
}

// beginClick sends a command, and returns a function that waits for its result.
func (e *editor) beginClick(c lspCommand) func() outcome {
	_, wait := e.begin("workspace/executeCommand", c)
	return func() outcome { return parse[outcome](e.t, wait().Result) }
}

func (e *editor) beginRun(command string, argument object) func() outcome {
	return e.beginClick(lspCommand{Command: "fixpack." + command, Arguments: []any{argument}})
}

// giveTime lets a server that would not wait send its next edit. One that waits passes however short this is.
func giveTime() { time.Sleep(100 * time.Millisecond) }

func TestDoubleClickEditsOnce(t *testing.T) {
	for lensOf, want := range map[string]string{"api.py": fixedAPI, "change.v4a": "import os\n" + api} {
		for _, answersFirst := range []bool{false, true} {
			t.Run(fmt.Sprint(lensOf, ", answered before the change is told: ", answersFirst), func(t *testing.T) {
				e := startAPI(t, "-- change.v4a --\n"+importPatch, aPlugin)
				e.open("change.v4a")
				e.withhold(applyEdit)
				apply := e.lenses(lensOf)[0].Command
				apply.Arguments[0].(object)["review"] = "never"
				first, second := e.beginClick(apply), e.beginClick(apply)
				request := e.nth(applyEdit, 1)
				if answersFirst {
					e.reply(request, object{"applied": true})
				}
				giveTime()
				e.make(request)
				if !answersFirst {
					e.reply(request, object{"applied": true})
				}
				equal(t, "exactly one succeeds", first().Success != second().Success, true)
				equal(t, "edits", len(e.sent(applyEdit)), 1)
				equal(t, "the text", e.text("api.py"), want)
				equal(t, "warnings", slices.ContainsFunc(e.notes(), func(n note) bool { return n.Type != 3 }), false)
			})
		}
	}
}

func TestSecondClickDoesNotRepeatAPatchThatFitsTwice(t *testing.T) {
	e := start(t, "-- a.txt --\ntop\nx\nx\nx\n-- drop.v4a --\n*** Update File: a.txt\n@@\n top\n-x\n")
	e.open("a.txt", "drop.v4a")
	apply := e.lenses("drop.v4a")[0].Command
	e.click(apply)
	equal(t, "the second click", e.click(apply).Error.Code, "already-applied")
	equal(t, "the text", e.text("a.txt"), "top\nx\nx\n")

	e.replace("a.txt", "top\n", "top\nx\n")
	equal(t, "a click after an undo", e.click(apply).Success, true)
}

func TestEditWaitsForTheOneInFlight(t *testing.T) {
	want := "import os\n" + strings.Replace(api, "(url)\n", "(url).text\n", 1)
	for _, isOpen := range []bool{true, false} {
		t.Run(fmt.Sprint("open: ", isOpen), func(t *testing.T) {
			e := start(t, "-- api.py --\n"+api+"-- other.txt --\na\n")
			if isOpen {
				e.open("api.py")
			}
			e.withhold(applyEdit)
			first := e.beginRun("applyPatch", object{"patch": importPatch})
			request := e.nth(applyEdit, 1)
			second := e.beginRun("applyPatch", object{"patch": tidyPatch})
			giveTime()

			other := e.beginRun("applyPatch", object{"patch": "*** Update File: other.txt\n@@\n-a\n+b\n"})
			elsewhere := e.nth(applyEdit, 2)
			holds(t, "the edit that goes out meanwhile", string(elsewhere.Params), "other.txt")
			for n, next := range []func() message{func() message { return elsewhere }, func() message { return request }, func() message { return e.nth(applyEdit, 3) }} {
				m := next()
				e.make(m)
				e.reply(m, object{"applied": true})
				equal(t, fmt.Sprint("result ", n), []func() outcome{other, first, second}[n]().Success, true)
			}
			equal(t, "the text", e.text("api.py"), want)
		})
	}
}

// A client may make an edit in a buffer that it tells the server nothing of.
func TestNoEditGoesOutOnTopOfOneThatWasNeverSeen(t *testing.T) {
	t.Parallel()
	e := start(t, "-- a.txt --\ntimeout = 1\n")
	e.ignoreEdits = true
	raise := object{"patch": "*** Update File: a.txt\n@@\n-timeout = 1\n+timeout = 10\n"}
	e.run("applyPatch", raise)
	equal(t, "a request that waits", e.run("applyPatch", raise).Error.Code, "busy")
	equal(t, "a later one", e.run("applyPatch", raise).Error.Code, "busy")
	equal(t, "edits", len(e.sent(applyEdit)), 1)
	e.open("a.txt")
	equal(t, "once the editor has shown its text", e.run("applyPatch", raise).Success, true)
}

func TestActionIsNotResolvedTwiceForOneText(t *testing.T) {
	t.Parallel()
	e := startAPI(t, "")
	pack := e.actions("api.py", "requests.get")[0]
	_, first := e.resolve(pack)
	_, second := e.resolve(pack)
	equal(t, "the errors", []int{codeOf(first), codeOf(second)}, []int{0, -32803})
}

func TestFixAllAfterMoreTypingIsNoDoubleClick(t *testing.T) {
	e := startAPI(t, "", aPlugin)
	e.run("fixFile", object{"uri": e.uri("api.py")})
	e.replace("api.py", "import requests\n", "import requests \n")
	e.run("fixFile", object{"uri": e.uri("api.py")})
	equal(t, "the text", e.text("api.py"), fixedAPI)
}

func TestRevertFollowsAnEditIntoAnotherRepository(t *testing.T) {
	e := startAPI(t, "")
	e.run("applyPatch", object{"patch": importPatch})
	tab := fileURI(filepath.Join(project(t, "-- .git/HEAD --\n-- api.py --\n"+api), "api.py"))
	e.open(tab)
	e.click(e.lenses(tab)[0].Command)
	e.run("revert", object{"uri": tab})
	equal(t, "the texts", []string{e.text(tab), e.text("api.py")}, []string{api, "import os\n" + api})
}

func TestRefusedEditDoesNotHoldUpTheNext(t *testing.T) {
	e := startAPI(t, "")
	e.withhold(applyEdit)
	first := e.beginRun("applyPatch", object{"patch": importPatch})
	e.reply(e.nth(applyEdit, 1), object{"applied": false})
	holds(t, "the result", first().Message, "did not apply")
	e.withhold("")
	equal(t, "the next", e.run("applyPatch", object{"patch": importPatch}).Success, true)
}

func TestActionAndSaveWaitForAnEditInFlight(t *testing.T) {
	e := startAPI(t, "", setting("fixOnSave", true))
	pack := e.actions("api.py", "requests.get")[0]
	e.withhold(applyEdit)
	patched := e.beginRun("applyPatch", object{"patch": importPatch})
	request := e.nth(applyEdit, 1)
	equal(t, "the edits of a save", len(e.willSave("api.py", manualSave)), 0)
	_, resolved := e.begin("codeAction/resolve", pack.raw)
	giveTime()
	e.make(request)
	e.reply(request, object{"applied": true})
	patched()
	e.apply(parse[action](t, resolved().Result).Edit)
	equal(t, "the text", e.text("api.py"), "import os\n"+fixedAPI)
}

func TestSaveThatCompletesAnEditMakesNoFix(t *testing.T) {
	e := startAPI(t, "-- other.txt --\na\n", setting("fixOnSave", true))
	e.run("applyPatch", object{"patch": importPatch + "*** Update File: other.txt\n@@\n-a\n+b\n"})
	equal(t, "the edits of the editor's own save", len(e.willSave("api.py", manualSave)), 0)
	var actions []action
	e.call("textDocument/codeAction", with(e.about("api.py"), object{"range": span{}, "context": object{"only": []string{"source.fixAll.fixpack"}, "triggerKind": 2}}), &actions)
	equal(t, "its actions", len(actions), 0)
	e.write("api.py", e.text("api.py"))
	e.notify("textDocument/didSave", e.about("api.py"))

	e.edit("api.py", e.willSave("api.py", manualSave))
	holds(t, "the text after the user's save", e.text("api.py"), "timeout=10")
}

func TestUndoneFixIsNotMadeAgainOnSave(t *testing.T) {
	e := startAPI(t, "", setting("fixOnSave", true))
	save := func() { e.edit("api.py", e.willSave("api.py", manualSave)) }
	save()
	e.replace("api.py", fixedAPI, api)
	save()
	equal(t, "after an undo and a save", e.text("api.py"), api)

	e.replace("api.py", "import requests\n", "import requests \n\nx = 1\n")
	save()
	equal(t, "other findings are still fixed", e.text("api.py"), strings.Replace(api, "import requests\n", "import requests\n\nx = 1\n", 1))

	e.run("fixFile", object{"uri": e.uri("api.py")})
	holds(t, "after Fix All", e.text("api.py"), "timeout=10")
}

// Neovim has added the last line end by the time of the undo.
func TestUndoIsNoticedWhateverTheLastLineEnd(t *testing.T) {
	e := start(t, "", setting("fixOnSave", true))
	e.write("a.py", "x = 1 \ny = 1")
	e.open("a.py")
	e.edit("a.py", e.willSave("a.py", manualSave))
	e.replace("a.py", e.text("a.py"), "x = 1 \ny = 1\n")
	equal(t, "the edits of the next save", len(e.willSave("a.py", manualSave)), 0)
}

func TestRevertedSingleFixIsNotMadeAgainOnSave(t *testing.T) {
	e := start(t, "-- a.py --\nx = 1 \n\n\n\ny = 2\n", setting("fixOnSave", true))
	e.open("a.py")
	e.edit("a.py", e.willSave("a.py", manualSave))
	e.replace("a.py", "y = 2", "y = 3")
	e.run("revert", object{})
	equal(t, "the text", e.text("a.py"), "x = 1 \n\n\n\ny = 3\n")
	equal(t, "the edits of the next save", len(e.willSave("a.py", manualSave)), 0)
}

func TestCommandsMeanTheWorkspaceWhateverTabIsActive(t *testing.T) {
	for name, beside := range map[string]string{"a stray file": "", "another repository": "-- .git/HEAD --\n"} {
		t.Run(name, func(t *testing.T) {
			e := startAPI(t, "")
			outside := project(t, beside+"-- notes.py --\nx = 1\n")
			tab := fileURI(filepath.Join(outside, "notes.py"))
			e.open(tab)
			e.run("applyPatch", object{"uri": tab, "patch": "*** Add File: pkg/new.py\n+y = 2\n"})
			equal(t, "the new file", e.disk("pkg/new.py"), "y = 2\n")
			equal(t, "the revert", e.run("revert", object{"uri": tab}).Success, true)
			_, err := os.Stat(e.path("pkg"))
			equal(t, "its folder is gone", os.IsNotExist(err), true)

			var packet struct{ Violations, Suggestions []any }
			e.call("workspace/executeCommand", lspCommand{Command: "fixpack.fixPacket", Arguments: []any{object{"uri": tab}}}, &packet)
			e.call("workspace/executeCommand", lspCommand{Command: "fixpack.suggestAnchors", Arguments: []any{object{"uri": tab, "request": "fetch a url"}}}, &packet)
			equal(t, "the packet and the anchors are the workspace's", len(packet.Violations) > 0 && len(packet.Suggestions) > 0, true)

			e.run("applyPatch", object{"uri": tab, "patch": "<<<<<<< SEARCH\nx = 1\n=======\nx = 2\n>>>>>>> REPLACE\n"})
			equal(t, "the tab after a patch that names no file", e.text(tab), "x = 2\n")
		})
	}
}

func TestUntitledPatchIsForTheRootThatItsPathNames(t *testing.T) {
	e := connect(t, project(t, "-- one/a.txt --\na\n-- two/a.txt --\na\n-- two/inner/.git/HEAD --\n-- two/inner/a.txt --\na\n"))
	e.initialize(set("workspaceFolders", []object{{"uri": e.uri("one"), "name": "one"}, {"uri": e.uri("two"), "name": "two"}}))
	applyIn := func(folder string) string {
		untitled := "untitled:" + e.path(folder+"/refused.v4a")
		e.openText(untitled, "v4a", "*** Update File: a.txt\n@@\n-a\n+b\n")
		e.click(e.lenses(untitled)[0].Command)
		return e.disk("one/a.txt") + e.disk("two/a.txt") + e.disk("two/inner/a.txt")
	}
	equal(t, "the files after one for a repository inside a folder", applyIn("two/inner"), "a\na\nb\n")
	equal(t, "and after one for that folder", applyIn("two"), "a\nb\nb\n")
}

func TestRevertTakesBackTheLastEditOfAnyKind(t *testing.T) {
	e := startAPI(t, "")
	e.run("applyPatch", object{"patch": importPatch})
	e.choose(e.action("api.py", "requests.get", "on this line"))
	e.run("revert", object{})
	equal(t, "the text", e.text("api.py"), "import os\n"+api)
}

func TestRevertOfAnUndonePackSkipsNothing(t *testing.T) {
	e := startAPI(t, "")
	e.click(e.lenses("api.py")[0].Command)
	e.replace("api.py", fixedAPI, api)
	holds(t, "the message", e.run("revert", object{}).Message, "marked as reverted")
	equal(t, "the skiplist", e.disk(".fixpack/skiplist.json"), "(missing)")
}

// VS Code does not close the document of a file that an edit has deleted.
func TestMoveCanBeAppliedAgainAfterItsRevert(t *testing.T) {
	e := start(t, "-- old.py --\nx = 1\n")
	move := object{"patch": "*** Update File: old.py\n*** Move to: sub/new.py\n"}
	e.run("applyPatch", move)
	e.open("sub/new.py")
	e.run("revert", object{})
	equal(t, "the files", []string{e.disk("old.py"), e.disk("sub/new.py")}, []string{"x = 1\n", "(missing)"})
	equal(t, "the second time", e.run("applyPatch", move).Message, "Patched sub/new.py.")

	e.run("revert", object{})
	e.replace("sub/new.py", "x = 1", "typed")
	equal(t, "once the user has typed there", e.run("applyPatch", move).Error.Code, "exists")
}
