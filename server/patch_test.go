package server_test

import (
	"strings"
	"testing"
)

// update returns a patch that turns the line "old" of a file into "new".
func update(name string) string {
	return "--- a/" + name + "\n+++ b/" + name + "\n@@\n-old\n+new\n"
}

func envelope(sections string) string { return "*** Begin Patch\n" + sections + "*** End Patch\n" }

const (
	models = `class User:
    def validate(self):
        return True


class Order:
    def validate(self):
        return True
`
	ambiguous = "*** Update File: models.py\n@@ def validate\n-        return True\n+        return bool(self.order_total)\n"
)

func TestPatchIsOneEditAgainstUnsavedBuffers(t *testing.T) {
	e := start(t, "-- open.txt --\nsaved\n-- closed.txt --\nold\n-- from.txt --\nold\n-- gone.txt --\nold\n")
	e.openText("open.txt", "plaintext", "unsaved\nold\n")
	arguments := object{"dryRun": true, "patch": envelope(`*** Update File: open.txt
-old
+new
*** Update File: closed.txt
-old
+new
*** Update File: from.txt
*** Move to: deep/to.txt
-old
+new
*** Delete File: gone.txt
*** Add File: deep/added.txt
+new
`)}
	holds(t, "a dry run's diff", e.run("applyPatch", arguments).Diff, " unsaved\n-old\n+new\n")
	equal(t, "edits of a dry run", len(e.sent("workspace/applyEdit")), 0)

	result := e.run("applyPatch", with(arguments, object{"dryRun": false}))
	equal(t, "the message", result.Message, "Patched 5 files.")
	holds(t, "the diff", result.Diff, "+new")
	equal(t, "edits", len(e.sent("workspace/applyEdit")), 1)
	for name, want := range map[string]string{
		"open.txt": "unsaved\nnew\n", "closed.txt": "new\n", "deep/to.txt": "new\n", "deep/added.txt": "new\n",
		"from.txt": "(missing)", "gone.txt": "(missing)",
	} {
		equal(t, name, e.text(name), want)
	}
	equal(t, "the open file on disk", e.disk("open.txt"), "saved\n")
	equal(t, "the receipt's files", len(e.receipts()[0].Files), 5)
}

func TestEveryFileIsCheckedBeforeAnEditIsSent(t *testing.T) {
	e := start(t, "-- a.txt --\nold\n-- b.txt --\nother\n-- locked.txt --\nold\n-- policy.toml --\n[constraints]\ndo_not_touch = [\"locked.txt\"]\n")
	e.openText("unsaved.txt", "plaintext", "never saved\n")
	for code, section := range map[string]string{
		"not-found":  "*** Update File: b.txt\n-old\n+new\n",
		"missing":    "*** Delete File: c.txt\n",
		"exists":     "*** Add File: unsaved.txt\n+new\n",
		"outside":    "*** Add File: ../c.txt\n+new\n",
		"constraint": "*** Update File: locked.txt\n-old\n+new\n",
	} {
		result := e.run("applyPatch", object{"patch": envelope("*** Update File: a.txt\n-old\n+new\n" + section)})
		equal(t, "the refusal", []any{result.Success, result.Error.Code}, []any{false, code})
	}
	equal(t, "edits", len(e.sent("workspace/applyEdit")), 0)
}

func TestPatchKeepsTheBytesOfAClosedFile(t *testing.T) {
	for name, c := range map[string]struct {
		before    string
		viaEditor bool
	}{
		"BOM and CRLF":     {"\uFEFFold\r\né😀\r\n", true},
		"no final newline": {"first\nold", true},
		"Latin-1":          {"caf\xe9\nold\n", false},
		"lone CR":          {"first\rold\r", false},
	} {
		t.Run(name, func(t *testing.T) {
			e := start(t, "")
			e.write("a.txt", c.before)
			e.run("applyPatch", object{"patch": update("a.txt")})
			equal(t, "the file", e.disk("a.txt"), strings.Replace(c.before, "old", "new", 1))
			equal(t, "the editor made the edit", len(e.sent("workspace/applyEdit")) == 1, c.viaEditor)
			equal(t, "receipts", len(e.receipts()), 1)
		})
	}
}

func TestPatchIsNeverSplitBetweenEditorAndDisk(t *testing.T) {
	e := start(t, "-- open.txt --\nold\n")
	e.write("latin.txt", "caf\xe9\nold\n")
	e.open("open.txt")
	holds(t, "the refusal", e.run("applyPatch", object{"patch": update("open.txt") + update("latin.txt")}).Message, "latin.txt is not UTF-8", "close open.txt")
	equal(t, "the files", e.text("open.txt")+e.disk("latin.txt"), "old\ncaf\xe9\nold\n")
}

func TestClientWithNoFileOperations(t *testing.T) {
	e := start(t, "-- a.txt --\nold\n", set("capabilities.workspace.workspaceEdit", nil))
	e.run("applyPatch", object{"patch": envelope("*** Update File: a.txt\n*** Move to: b.txt\n")})
	equal(t, "the files", []string{e.disk("a.txt"), e.disk("b.txt")}, []string{"(missing)", "old\n"})
	equal(t, "edits", len(e.sent("workspace/applyEdit")), 0)
}

func TestPatchDocumentHasADiagnosticForEachRefusedHunk(t *testing.T) {
	const (
		good    = "*** Update File: models.py\n@@ class User\n+    name = ''\n\n"
		nowhere = "@@ class Order\n-    no such line\n+    line\n"
	)
	e := start(t, "-- models.py --\n"+models)
	e.openText("fix.v4a", "plaintext", good+nowhere+"\n*** Update File: gone.py\n@@ x\n+y\n")
	found := e.diagnostics("fix.v4a")
	equal(t, "codes", codesOf(found), "not-found missing")
	holds(t, "the range", e.covered("fix.v4a", found[0].Range), "-    no such line")
	holds(t, "the hover", e.hover("fix.v4a", "name = "), "models.py:2")

	e.openText("models.py", "python", models+"    no such line\n")
	e.await("a refresh", func() bool { return len(e.sent("workspace/diagnostic/refresh")) > 0 })
	holds(t, "codes against the buffer", e.codes("fix.v4a"), "missing")
	equal(t, "the hunk is still not found", strings.Contains(e.codes("fix.v4a"), "not-found"), false)

	e.openText("untitled:1", "v4a", "")
	equal(t, "codes of an empty patch", e.codes("untitled:1"), "")
	e.replace("untitled:1", "", "*** Begin Patch\n*** Update File: models.py\n")
	equal(t, "codes of a cut-off patch", e.codes("untitled:1"), "syntax")
}

func TestPatchDocumentShowsABrokenConstraint(t *testing.T) {
	e := start(t, "-- a.txt --\nold\n-- b.txt --\nold\n-- policy.toml --\n[constraints]\ndo_not_touch = [\"b.txt\"]\n")
	e.openText("fix.diff", "diff", update("a.txt")+update("b.txt"))
	found := e.diagnostics("fix.diff")
	if equal(t, "codes", codesOf(found), "constraint"); len(found) > 0 && found[0].Range.Start.Line < 5 {
		t.Errorf("the diagnostic is on a.txt's hunk: %v", found[0])
	}
}

func TestPinAnAmbiguousHunk(t *testing.T) {
	inBothFormats(t, func(t *testing.T, format option) {
		e := start(t, "-- models.py --\n"+models, format)
		e.openText("answer.md", "markdown", "Try this:\n\n```\n"+ambiguous+"```\n")
		equal(t, "codes", e.codes("answer.md"), "ambiguous")
		pins := e.actions("answer.md", "return True", "quickfix")
		if len(pins) != 2 {
			t.Fatalf("the actions are %q", titles(pins))
		}
		holds(t, "the best pin", pins[0].Title, "Pin this hunk to Order.validate — models.py:8")

		e.replace("answer.md", "Try this:", "Well.\n\nTry this:")
		e.choose(pins[0])
		equal(t, "codes once pinned", e.codes("answer.md"), "")
		if _, err := e.resolve(pins[1]); err == nil {
			t.Error("the other pin was resolved too")
		}
		e.click(e.lenses("answer.md")[0].Command)
		equal(t, "the file", e.disk("models.py"), strings.TrimSuffix(models, "True\n")+"bool(self.order_total)\n")
		equal(t, "codes once applied", e.codes("answer.md"), "already-applied")
	})
}

func TestLensesOfSeveralPatches(t *testing.T) {
	fenced := func(name string) string { return "```diff\n" + update(name) + "```\n\n" }
	e := start(t, "-- a.txt --\nold\n-- b.txt --\nold\n-- c.txt --\nold\n")
	e.openText("manual.md", "markdown", "An example:\n\n```diff\n-x\n+y\n```\n")
	equal(t, "the lenses of a diff that names no file", len(e.lenses("manual.md")), 0)

	e.openText("answer.md", "markdown", fenced("a.txt")+fenced("b.txt")+fenced("c.txt"))
	lenses := e.lenses("answer.md")
	var shown []string
	for _, l := range lenses {
		shown = append(shown, l.Command.Title)
	}
	equal(t, "the lenses", shown, []string{"Apply patch", "Preview", "Apply all 3 as one", "Apply patch", "Preview", "Apply patch", "Preview"})
	holds(t, "the second preview", e.click(lenses[4].Command).Text, "+++ b/b.txt")

	// The second patch moves to the line of the first.
	e.replace("answer.md", fenced("a.txt"), "")
	equal(t, "the first lens succeeds", e.click(lenses[0].Command).Success, false)
	equal(t, "b.txt", e.disk("b.txt"), "old\n")
	e.click(lenses[2].Command)
	equal(t, "the files", e.disk("a.txt")+e.disk("b.txt")+e.disk("c.txt"), "old\nnew\nnew\n")
}

func TestCompactBlocksAreShownExpandedUntilToggled(t *testing.T) {
	const block = `["first", 1, "last", "replaced"]`
	e := start(t, "-- a.txt --\nfirst\nunseen middle\nlast\n")
	e.openText("fix.patch", "plaintext", "a.txt\n"+block+"\n")
	preview := e.lenses("fix.patch")[1].Command
	holds(t, "the hover", e.hover("fix.patch", "first"), "<<<<<<< SEARCH", "unseen middle")
	holds(t, "the preview", e.click(preview).Text, "<<<<<<< SEARCH", "unseen middle")

	e.run("toggleCompact", object{})
	holds(t, "the hover", e.hover("fix.patch", "first"), block)
	holds(t, "the preview", e.click(preview).Text, block)
}

func TestDownloadedPatchIsMeantForTheWorkspace(t *testing.T) {
	e := start(t, "-- a.txt --\nold\n")
	name := fileURI(t.TempDir() + "/fix.patch")
	e.openText(name, "diff", update("a.txt"))
	e.click(e.lenses(name)[0].Command)
	equal(t, "the file", e.disk("a.txt"), "new\n")
}
