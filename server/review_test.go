package server_test

import (
	"regexp"
	"strings"
	"testing"
)

const reviewMethod = "fixpack/review"

type review struct {
	Title, Accept, Diff string
	UnlessVisible       bool
	Warnings            []string
	Files               []struct{ Path, Action, Before, After string }
}

// A note is a fixpack/message.
type note struct {
	Type                    int
	Message, Details, Patch string
	Files                   []struct{ Path string }
	Actions                 []lspCommand
}

func (e *editor) notes() (notes []note) {
	e.settle()
	for _, params := range e.sent("fixpack/message") {
		notes = append(notes, parse[note](e.t, params))
	}
	return notes
}

func (e *editor) lastNote() note {
	e.t.Helper()
	notes := e.notes()
	if len(notes) == 0 {
		e.t.Fatal("there was no message")
	}
	return notes[len(notes)-1]
}

func startPlugin(t *testing.T, archive string, options ...option) *editor {
	e := startAPI(t, archive, append(options, aPlugin)...)
	e.withhold(reviewMethod)
	return e
}

// reviewing sends a command, answers the review that it brings, and returns both.
func (e *editor) reviewing(c lspCommand, accepted bool) (review, outcome) {
	e.t.Helper()
	n := len(e.sent(reviewMethod)) + 1
	wait := e.beginClick(c)
	request := e.nth(reviewMethod, n)
	e.reply(request, object{"accepted": accepted})
	return parse[review](e.t, request.Params), wait()
}

func command(name string, argument object) lspCommand {
	return lspCommand{Command: "fixpack." + name, Arguments: []any{argument}}
}

func TestPreviewIsAReview(t *testing.T) {
	e := startPlugin(t, "")
	preview := e.lenses("api.py")[1].Command
	shown, result := e.reviewing(preview, false)
	equal(t, "the title", shown.Title, "Fix 2 findings in api.py")
	equal(t, "the two sides", []string{shown.Files[0].Before, shown.Files[0].After}, []string{api, fixedAPI})
	equal(t, "a discard", []any{result.Error.Code, e.text("api.py"), len(e.notes())}, []any{"discarded", api, 0})

	e.reviewing(preview, true)
	equal(t, "the text", e.text("api.py"), fixedAPI)
}

func TestWhatIsAppliedIsWhatWasReviewed(t *testing.T) {
	e := startPlugin(t, "")
	wait := e.beginRun("applyPatch", object{"patch": tidyPatch, "review": "always"})
	request := e.nth(reviewMethod, 1)
	e.replace("api.py", "import subprocess", "import os\nimport subprocess")
	e.reply(request, object{"accepted": true})
	equal(t, "typing elsewhere needs no second review", wait().Success, true)
	holds(t, "the text", e.text("api.py"), "import os\n", "(url).text")

	e.write("b.py", "import requests\n\nrequests.get(1)\n")
	wait = e.beginClick(*e.action("api.py", "requests.get", "in the project").Command)
	request = e.nth(reviewMethod, 2)
	e.write("b.py", "import requests\n\nrequests.get(22)\n")
	e.reply(request, object{"accepted": true})
	request = e.nth(reviewMethod, 3)
	holds(t, "the new review", parse[review](t, request.Params).Diff, "+requests.get(22, timeout=10)")
	e.reply(request, object{"accepted": false})
	wait()
	equal(t, "the file", e.disk("b.py"), "import requests\n\nrequests.get(22)\n")
}

func TestEditThatMovesToOtherCodeIsReviewedAgain(t *testing.T) {
	e := startPlugin(t, "-- b.py --\ndef f():\n    x = 1\n\n\ndef g():\n    pass\n")
	wait := e.beginRun("applyPatch", object{"patch": "*** Update File: b.py\n@@\n-    x = 1\n+    x = 2\n", "review": "always"})
	request := e.nth(reviewMethod, 1)
	e.write("b.py", "def f():\n    pass\n\n\ndef g():\n    x = 1\n")
	e.reply(request, object{"accepted": true})
	request = e.nth(reviewMethod, 2)
	holds(t, "the warning", parse[review](t, request.Params).Warnings[0], "changed during the review")
	e.reply(request, object{"accepted": false})
	equal(t, "the result", wait().Error.Code, "discarded")
}

func TestEditOfOtherFilesIsReviewedListedAndUndone(t *testing.T) {
	const closed = "import requests\n\nrequests.get(1)\n"
	e := startPlugin(t, "-- b.py --\n"+closed)
	shown, _ := e.reviewing(*e.action("api.py", "requests.get", "in the project").Command, true)
	equal(t, "the review", []any{shown.Title, shown.UnlessVisible}, []any{"Fix 2 findings in 2 files", true})
	equal(t, "it is called a refactoring, which VS Code would save", strings.Contains(string(e.sent(applyEdit)[0]), `"isRefactoring":true`), false)
	done := e.lastNote()
	equal(t, "the message", []any{done.Message, len(done.Files), done.Actions[0].Title}, []any{"Fixed 2 findings in 2 files.", 2, "Undo"})

	shown, _ = e.reviewing(done.Actions[0], true)
	equal(t, "the review of the revert", []string{shown.Title, shown.Accept}, []string{"Revert run 1: EVERY_PY-S101-UNSAFE-HTTP in 2 files", "Revert"})
	equal(t, "the files", []string{e.text("api.py"), e.disk("b.py")}, []string{api, closed})
	equal(t, "the skiplist", e.disk(".fixpack/skiplist.json"), "(missing)")
}

func TestClosedFilesAreWrittenByTheServer(t *testing.T) {
	e := startPlugin(t, "")
	e.run("applyPatch", object{"patch": "*** Add File: pkg/new.py\n+y = 2\n", "review": "never"})
	equal(t, "the file", e.disk("pkg/new.py"), "y = 2\n")
	equal(t, "edits for the editor", len(e.sent(applyEdit)), 0)
	e.reviewing(e.lastNote().Actions[0], true)
	equal(t, "the file after Undo", e.disk("pkg/new.py"), "(missing)")
}

func TestReviewThatCannotBeShownAppliesNothing(t *testing.T) {
	e := startAPI(t, "")
	holds(t, "the result", e.run("applyPatch", object{"patch": tidyPatch, "review": "always"}).Message, "cannot show a review")
	holds(t, "a mistyped mode", e.try("workspace/executeCommand", command("applyPatch", object{"patch": tidyPatch, "review": "yes"}), nil).Message, `"always"`)
	equal(t, "the text", e.text("api.py"), api)
}

func TestRefusalIsOneSentenceWithNoFlag(t *testing.T) {
	for name, refused := range map[string]string{
		"no match":       "*** Update File: api.py\n@@\n def fetch(url):\n     subprocess.run([\"sync\"])\n-    return requests.put(url)\n+    pass\n",
		"broken":         "*** Update File: api.py\n@@\n-def fetch(url):\n+def fetch(url:\n",
		"exists":         "*** Add File: api.py\n+x = 1\n",
		"empty search":   "api.py\n<<<<<<< SEARCH\n=======\nx = 1\n>>>>>>> REPLACE\n",
		"move onto":      "*** Update File: b.py\n*** Move to: api.py\n",
		"names no file":  "<<<<<<< SEARCH\nx\n=======\ny\n>>>>>>> REPLACE\n",
		"is not a patch": "hello",
	} {
		t.Run(name, func(t *testing.T) {
			e := startPlugin(t, "-- b.py --\nx = 1\n")
			e.run("applyPatch", object{"patch": refused, "review": "always"})
			shown := e.lastNote()
			equal(t, "the patch to edit", shown.Patch, refused)
			if strings.Contains(shown.Message, "\n") || regexp.MustCompile(`\W--[a-z]`).MatchString(shown.Message+shown.Details) {
				t.Errorf("the message is %q, with the details %q", shown.Message, shown.Details)
			}
		})
	}
}

func TestRefusedPatchComesBackWithTheNameOfItsFile(t *testing.T) {
	e := startPlugin(t, "-- b.py --\nx = 1\nx = 1\n")
	for format, unnamed := range map[string]string{"v4a": "@@\n-x = 1\n+x = 2\n", "search": "<<<<<<< SEARCH\nx = 1\n=======\nx = 2\n>>>>>>> REPLACE\n"} {
		e.run("applyPatch", object{"patch": unnamed, "uri": e.uri("b.py"), "review": "always"})
		e.openText("untitled:"+format, "v4a", e.lastNote().Patch)
		equal(t, "its diagnostic as a document", e.codes("untitled:"+format), "ambiguous")
	}
}

func TestClosedFileKeepsItsMixedLineEnds(t *testing.T) {
	e := start(t, "")
	e.write("a.txt", "a\r\nb\none\r\n")
	e.run("applyPatch", object{"patch": "*** Update File: a.txt\n@@\n-one\n+two\n"})
	equal(t, "the file, and the edits for the editor", []any{e.disk("a.txt"), len(e.sent(applyEdit))}, []any{"a\r\nb\ntwo\r\n", 0})
}

func TestFixAllSaysWhatElseCanBeFixed(t *testing.T) {
	e := startPlugin(t, "-- policy.toml --\n[scoring]\nnever_auto = [\"*\"]\n")
	e.run("fixFile", object{"uri": e.uri("api.py")})
	offer := e.lastNote()
	equal(t, "the message", offer.Message, "Nothing in api.py is fixed unasked, but you can review the fixes of 2 findings.")
	e.reviewing(offer.Actions[0], true)
	equal(t, "the text", e.text("api.py"), fixedAPI)

	e.write("b.py", "x = 1\n")
	e.open("b.py")
	e.run("fixFile", object{"uri": e.uri("b.py")})
	equal(t, "the message on a clean file", e.lastNote().Message, "Nothing in b.py has a fix to apply.")
}
