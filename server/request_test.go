package server_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

type diagnostic struct {
	Range                 span
	Severity              int
	Code, Source, Message string
	CodeDescription       ruleLink
}

type ruleLink struct{ Href string }

// Equal leaves the folder out, since each server has one of its own for the pages of rules.
func (l ruleLink) Equal(other ruleLink) bool {
	return filepath.Base(l.Href) == filepath.Base(other.Href)
}

type lspCommand struct {
	Title     string `json:"title"`
	Command   string `json:"command"`
	Arguments []any  `json:"arguments"`
}

type action struct {
	Title, Kind string
	IsPreferred bool
	Edit        *workspaceEdit
	Command     *lspCommand
	raw         json.RawMessage
}

type lens struct {
	Range   span
	Command lspCommand
}

// An outcome is the result of a command.
type outcome struct {
	Success             bool
	Message, Diff, Text string
	Files, Warnings     []string
	Error               struct{ Code string }
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func holds(t testing.TB, what, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%s does not hold %q:\n%s", what, part, got)
		}
	}
}

func (e *editor) diagnostics(name string) []diagnostic {
	e.t.Helper()
	var report struct{ Items []diagnostic }
	if e.call("textDocument/diagnostic", e.about(name), &report); report.Items == nil {
		e.t.Fatal("the report has no list of items")
	}
	return report.Items
}

// codes returns the codes of a file's diagnostics, with spaces between.
func (e *editor) codes(name string) string {
	e.t.Helper()
	return codesOf(e.diagnostics(name))
}

func codesOf(diagnostics []diagnostic) string {
	var codes []string
	for _, d := range diagnostics {
		codes = append(codes, d.Code)
	}
	return strings.Join(codes, " ")
}

type published struct {
	URI         string
	Version     *int
	Diagnostics []diagnostic
}

// awaitPush waits until the last diagnostics pushed for a file have those codes, and are for its version.
func (e *editor) awaitPush(name, codes string) {
	e.t.Helper()
	e.await("the diagnostics "+codes+" of "+name, func() bool {
		for _, params := range slices.Backward(e.sent("textDocument/publishDiagnostics")) {
			if p := parse[published](e.t, params); p.URI == e.uri(name) {
				b := e.buffer(name)
				return codesOf(p.Diagnostics) == codes && (b == nil || p.Version != nil && *p.Version == b.version)
			}
		}
		return false
	})
}

// hover returns what is shown over the first part in a file.
func (e *editor) hover(name, part string) string {
	e.t.Helper()
	var hover struct{ Contents struct{ Value string } }
	e.call("textDocument/hover", with(e.about(name), object{"position": e.find(name, part).Start}), &hover)
	return hover.Contents.Value
}

// actions returns those on offer with the cursor at the first part in a file.
func (e *editor) actions(name, part string, only ...string) []action {
	e.t.Helper()
	cursor := e.find(name, part).Start
	return e.actionsAt(name, span{cursor, cursor}, only...)
}

func (e *editor) actionsAt(name string, selection span, only ...string) (actions []action) {
	e.t.Helper()
	var raws []json.RawMessage
	e.call("textDocument/codeAction", with(e.about(name), object{
		"range": selection, "context": object{"diagnostics": []any{}, "only": only},
	}), &raws)
	for _, raw := range raws {
		a := parse[action](e.t, raw)
		a.raw = raw
		actions = append(actions, a)
	}
	return actions
}

func titles(actions []action) (titles []string) {
	for _, a := range actions {
		titles = append(titles, a.Title)
	}
	return titles
}

// action returns the first on offer whose title ends with some words or, if none does, holds them.
func (e *editor) action(name, part, words string) action {
	e.t.Helper()
	actions := e.actions(name, part, "quickfix", "refactor", "source.fixAll.fixpack", "source")
	i := slices.IndexFunc(actions, func(a action) bool { return strings.HasSuffix(a.Title, words) })
	if i < 0 {
		i = slices.IndexFunc(actions, func(a action) bool { return strings.Contains(a.Title, words) })
	}
	if i < 0 {
		e.t.Fatalf("no action %q among %q", words, titles(actions))
	}
	return actions[i]
}

func (e *editor) resolve(a action) (resolved action, _ *responseError) {
	e.t.Helper()
	if a.Edit != nil {
		return a, nil
	}
	err := e.try("codeAction/resolve", a.raw, &resolved)
	return resolved, err
}

// choose does what an editor does when the user picks an action.
func (e *editor) choose(a action) {
	e.t.Helper()
	a, err := e.resolve(a)
	switch {
	case err != nil:
		e.t.Fatalf("resolve failed: %s", err.Message)
	case a.Command != nil:
		e.click(*a.Command)
	default:
		e.apply(a.Edit)
	}
	e.settle()
}

func (e *editor) lenses(name string) (lenses []lens) {
	e.t.Helper()
	e.call("textDocument/codeLens", e.about(name), &lenses)
	return lenses
}

func (e *editor) click(c lspCommand) (result outcome) {
	e.t.Helper()
	e.call("workspace/executeCommand", c, &result)
	return result
}

func (e *editor) run(command string, argument object) outcome {
	e.t.Helper()
	return e.click(lspCommand{Command: "fixpack." + command, Arguments: []any{argument}})
}

const (
	manualSave = 1
	autoSave   = 2
)

func (e *editor) willSave(name string, reason int) (edits []textEdit) {
	e.t.Helper()
	e.call("textDocument/willSaveWaitUntil", with(e.about(name), object{"reason": reason}), &edits)
	return edits
}

// save runs every participant that there is, in VS Code's order.
func (e *editor) save(name string) {
	e.t.Helper()
	e.edit(name, e.willSave(name, manualSave))
	for _, kind := range []string{"source.fixAll.fixpack", "source.organizeImports"} {
		for _, a := range e.actions(name, "", kind) {
			e.choose(a)
		}
	}
	e.write(name, e.text(name))
	e.notify("textDocument/didSave", e.about(name))
}

type receipt struct {
	PlanID       string `json:"plan_id"`
	File, Recipe string
	Findings     []string
	Files        []struct{ File string }
}

func (e *editor) receipts() (receipts []receipt) {
	e.t.Helper()
	e.settle()
	err := filepath.WalkDir(filepath.Join(e.dir, ".fixpack", "receipts"), func(path string, entry os.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			receipts = append(receipts, parse[receipt](e.t, []byte(e.disk(fileURI(path)))))
		}
		return err
	})
	if err != nil && !os.IsNotExist(err) {
		e.t.Fatal(err)
	}
	return receipts
}

// inBothFormats runs a test once for each format in which edits can be built.
func inBothFormats(t *testing.T, test func(*testing.T, option)) {
	for _, format := range []string{"v4a", "compact"} {
		t.Run(format, func(t *testing.T) { test(t, setting("patchFormat", format)) })
	}
}
