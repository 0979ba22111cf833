package server_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

const (
	signup = `def render_signup_form():
    return "<form><input name='email'></form>"


def handle_signup(email):
    """Create the account."""
    return {"email": email}
`
	todo        = "# TODO: check the e-mail domain at sign-up\n"
	notedSignup = `    """Create the account."""` + "\n    " + todo
)

type suggestion struct {
	URI, File, Anchor string
	Line              int
	Rationale         []string
}

func (e *editor) suggest(request string) []suggestion {
	e.t.Helper()
	var result struct{ Suggestions []suggestion }
	e.call("workspace/executeCommand", lspCommand{Command: "fixpack.suggestAnchors", Arguments: []any{object{"request": request}}}, &result)
	return result.Suggestions
}

func (e *editor) bestAnchor(request string) string {
	e.t.Helper()
	if found := e.suggest(request); len(found) > 0 {
		return found[0].Anchor
	}
	return ""
}

func TestSuggestionsFollowBuffersAndTheDisk(t *testing.T) {
	e := start(t, "-- pages/signup.py --\n"+signup+"-- .gitignore --\nbuilt.py\n")
	best := e.suggest("회원가입 시 이메일 도메인 검사 추가")[0]
	equal(t, "the best", []any{best.Anchor, best.URI, best.Line}, []any{"SIGNUP_HANDLE_SIGNUP", e.uri("pages/signup.py"), 5})

	e.open("pages/signup.py")
	e.replace("pages/signup.py", "handle_signup", "refund_order")
	equal(t, "after typing", e.bestAnchor("refund an order"), "SIGNUP_REFUND_ORDER")
	e.close("pages/signup.py")
	equal(t, "after closing unsaved", e.bestAnchor("refund an order"), "")

	e.write("orders.py", "def refund():\n    pass\n")
	equal(t, "with a new file", e.bestAnchor("refund an order"), "ORDERS_REFUND")
	if err := os.Remove(e.path("orders.py")); err != nil {
		t.Fatal(err)
	}
	e.openText("built.py", "python", "def refund():\n    pass\n")
	equal(t, "with that deleted and an ignored one open", e.bestAnchor("refund an order"), "")

	err := e.try("workspace/executeCommand", lspCommand{Command: "fixpack.suggestAnchors"}, nil)
	equal(t, "the code for no request", codeOf(err), -32602)
}

func TestFindAnchorAsksATrustedReranker(t *testing.T) {
	project := "-- signup.py --\n" + signup + "-- policy.toml --\n[anchors]\nrerank = \"echo 2\"\n"
	find := func(e *editor) (best, notices string) {
		var result struct {
			Suggestions []suggestion
			Notices     []string
		}
		e.call("workspace/executeCommand", lspCommand{Command: "fixpack.suggestAnchors", Arguments: []any{object{"request": "check the e-mail at sign-up"}}}, &result)
		return result.Suggestions[0].Anchor, strings.Join(result.Notices, "\n")
	}
	best, notices := find(startTrusted(t, project))
	equal(t, "with trust", []string{best, notices}, []string{"SIGNUP_RENDER_SIGNUP_FORM", ""})

	best, notices = find(startTrusted(t, project, setting("restricted", true)))
	equal(t, "in a restricted folder", best, "SIGNUP_HANDLE_SIGNUP")
	holds(t, "the notice", notices, "does not trust this folder")

	best, notices = find(start(t, project))
	equal(t, "without trust", best, "SIGNUP_HANDLE_SIGNUP")
	holds(t, "the notice", notices, "fixpack trust")
}

func TestANoteIsNotOfferedToADocument(t *testing.T) {
	e := start(t, "-- README.md --\n# Coupons\n-- app.py --\ndef main():\n    # TODO: document the coupons\n    run()\n")
	e.open("app.py")
	equal(t, "the best anchor", e.bestAnchor("document the coupons"), "README_COUPONS")
	offered := strings.Join(titles(e.actions("app.py", "TODO", "refactor.rewrite")), "\n")
	equal(t, "whether an action names the document", strings.Contains(offered, "README"), false)
}

func TestIndexIsBuiltUnaskedAndShowsProgress(t *testing.T) {
	e := start(t, "-- signup.py --\n"+signup)
	e.await("the end of the progress", func() bool { return len(e.sent("$/progress")) == 3 })
	holds(t, "the progress", fmt.Sprintf("%s", e.sent("$/progress")), "Indexing anchors", `"percentage":100`, `"end"`)
}

func TestMoveANote(t *testing.T) {
	inBothFormats(t, func(t *testing.T, format option) {
		e := start(t, "-- signup.py --\n"+signup+"-- app.py --\ndef main():\n    "+todo+"    run()\n", format)
		e.open("app.py")
		offered := e.actions("app.py", "TODO", "refactor.rewrite")
		equal(t, "the first actions", titles(offered)[:4], []string{
			"Move this note to handle_signup — signup.py:5", "Move this note to render_signup_form — signup.py:1",
			"Move this note to SIGNUP — signup.py:1", "Draft a patch aimed at handle_signup — signup.py:5",
		})
		e.replace("app.py", "def main", "import os\n\n\ndef main")
		e.write("signup.py", "LIMIT = 3\n"+signup)
		e.choose(offered[0])
		equal(t, "the note's old file", e.text("app.py"), "import os\n\n\ndef main():\n    run()\n")
		holds(t, "its new file", e.text("signup.py"), notedSignup+"    return {")
	})
}

func TestMoveANoteWithinItsFile(t *testing.T) {
	e := start(t, "-- signup.py --\n"+todo+"\n"+signup)
	e.open("signup.py")
	e.choose(e.action("signup.py", "TODO", "Move this note"))
	equal(t, "the text", e.text("signup.py"), "\n"+strings.Replace(signup, `    """Create the account."""`+"\n", notedSignup, 1))
	if offered := titles(e.actions("signup.py", "TODO")); slices.Contains(offered, "Move this note to handle_signup — signup.py:6") {
		t.Errorf("the note is there already, but the actions are %q", offered)
	}
}

func TestStaleAnchorActionsLeaveANamesakeAlone(t *testing.T) {
	const twin = "def handle_signup(email):\n    return None\n"
	e := start(t, "-- signup.py --\n"+signup+twin+"-- app.py --\n"+todo)
	e.open("app.py", "signup.py")
	stale := []action{e.action("app.py", "TODO", "Move this note to handle_signup — signup.py:5"), e.action("signup.py", "def handle", "around handle_signup")}
	e.replace("signup.py", signup, "")
	for _, a := range stale {
		if _, err := e.resolve(a); err == nil {
			t.Errorf("%q was resolved", a.Title)
		}
	}
}

func TestDraftAPatch(t *testing.T) {
	e := start(t, "-- signup.py --\n"+signup+"-- app.py --\n"+todo+"-- signup_handle_signup.v4a --\ntaken\n")
	e.open("app.py")
	e.choose(e.action("app.py", "TODO", "Draft a patch"))
	const draft = "signup_handle_signup-2.v4a"
	equal(t, "the draft", e.disk(draft), envelope(`*** Update File: signup.py
@@ def handle_signup(email):
     """Create the account."""
+    `+todo+`     return {"email": email}
`))
	e.await("the draft to be shown", func() bool { return len(e.sent("window/showDocument")) == 1 })
	e.open(draft)
	e.click(e.lenses(draft)[0].Command)
	holds(t, "the patched file", e.disk("signup.py"), notedSignup)
	equal(t, "the note's file", e.text("app.py"), todo)
}

func TestDraftForAClientThatCannotCreateFiles(t *testing.T) {
	e := start(t, "-- signup.py --\n"+signup+"-- app.py --\n"+todo, set("capabilities.workspace.workspaceEdit.resourceOperations", nil))
	e.open("app.py")
	e.choose(e.action("app.py", "TODO", "Draft a patch"))
	holds(t, "the draft", e.disk("signup_handle_signup.v4a"), "+    "+todo)
}

func TestPutMarkersAroundAScopeAndThenAll(t *testing.T) {
	inBothFormats(t, func(t *testing.T, format option) {
		e := start(t, "-- signup.py --\n"+signup, format)
		e.open("signup.py")
		e.choose(e.action("signup.py", "return {", "around handle_signup"))
		holds(t, "the text", e.text("signup.py"), "# === ANCHOR: SIGNUP_HANDLE_SIGNUP_START ===\ndef handle", "email}\n# === ANCHOR: SIGNUP_HANDLE_SIGNUP_END ===\n")
		e.choose(e.action("signup.py", "return {", "every scope"))
		equal(t, "markers", strings.Count(e.text("signup.py"), "ANCHOR"), 6)
		equal(t, "actions afterwards", titles(e.actions("signup.py", "return {", "refactor")), nil)
		holds(t, "a function's hover", e.hover("signup.py", "SIGNUP_HANDLE_SIGNUP_END"), "lines 8-12", "handle_signup", "not a wrapper")
		holds(t, "the file's hover", e.hover("signup.py", "SIGNUP_START"), "lines 1-13", "It is a wrapper")
	})
}

func TestFaultyMarkersAreDiagnosticsInAnyLanguage(t *testing.T) {
	e := start(t, "")
	var sql string
	for _, label := range strings.Fields("A_START B_START A_END B_END A_START A_END C_END") {
		sql += "  -- === ANCHOR: " + label + " ===\n"
	}
	e.openText("schema.sql", "sql", sql)
	found := e.diagnostics("schema.sql")
	equal(t, "codes", codesOf(found), "anchor-crossed anchor-duplicate anchor-unpaired")
	equal(t, "the last range", e.covered("schema.sql", found[len(found)-1].Range), "-- === ANCHOR: C_END ===")
}

func TestPinAHunkThatIsAimedAtAWrapper(t *testing.T) {
	for name, c := range map[string]struct {
		lines string
		pins  []string
	}{
		"with old lines":  {"-    return {\"email\": email}\n+    return email\n", []string{"Pin this hunk to handle_signup — signup.py:8"}},
		"with none":       {"+# create the account first\n", []string{"Pin this hunk to handle_signup — signup.py:6", "Pin this hunk to render_signup_form — signup.py:2"}},
		"outside a scope": {"-LIMIT = 3\n+LIMIT = 4\n", nil},
	} {
		t.Run(name, func(t *testing.T) {
			e := start(t, "-- signup.py --\nLIMIT = 3\n"+signup)
			e.openText("fix.v4a", "v4a", "*** Update File: signup.py\n@@ SIGNUP\n"+c.lines)
			equal(t, "whether there is a diagnostic", e.codes("fix.v4a") == "wrapper", c.pins != nil)
			pins := e.actions("fix.v4a", "@@", "refactor.rewrite")
			if equal(t, "the actions", titles(pins), c.pins); len(pins) > 0 {
				e.choose(pins[0])
				holds(t, "the patch", e.text("fix.v4a"), "\n@@ def handle_signup\n"+c.lines)
				equal(t, "codes once pinned", e.codes("fix.v4a"), "")
			}
		})
	}
}
