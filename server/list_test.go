package server_test

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/fixpack/fixpack/internal/testenv"
)

type item struct {
	ID, Kind, Title, Rule, Scope, URI, Path, Plan string
	Range                                         span
	RStar                                         float64
	Members                                       []item
}

type listing struct {
	Items  []item
	Groups []struct {
		Key, Label string
		Findings   int
	}
	More, Findings    int
	NewOnly, Scanning bool
	Notices           []string
}

const listedProject = "-- lib/evil.py --\neval(x)\n-- notes.md --\na \n"

func (e *editor) list(argument object) (result listing) {
	e.t.Helper()
	e.call("workspace/executeCommand", command("list", with(object{"wait": true}, argument)), &result)
	return result
}

// rows returns each item's path and its rule or recipe.
func (l listing) rows() (rows []string) {
	for _, it := range l.Items {
		rows = append(rows, it.Path+" "+cmp.Or(it.Rule, it.Title))
	}
	return rows
}

func refs(id func(item) string, items ...item) (refs []object) {
	for _, it := range items {
		refs = append(refs, object{"uri": it.URI, "id": id(it)})
	}
	return refs
}

func planOf(it item) string { return it.Plan }

const (
	packRow  = "api.py PY_HTTP_SAFETY"
	evalRow  = "lib/evil.py PY-Q203-EVAL-EXEC"
	spaceRow = "notes.md MD-S310-TRAILING-WS"
)

func TestListRanksAndGroupsTheProject(t *testing.T) {
	e := start(t, listedProject+"-- api.py --\n"+api)
	all := e.list(nil)
	equal(t, "the rows", all.rows(), []string{packRow, evalRow, spaceRow})
	equal(t, "the rest", []any{all.Findings, all.Scanning, all.Notices, all.Items[0].Scope}, []any{4, false, []string{}, "fetch"})
	equal(t, "a member's place", e.covered("api.py", all.Items[0].Members[1].Range), "requests.get(url)")

	best := e.list(object{"limit": 1})
	equal(t, "with a limit", []any{best.rows(), best.More}, []any{[]string{packRow}, 2})

	files := e.list(object{"groupBy": "file"}).Groups
	equal(t, "the first file", []any{files[0].Label, files[0].Findings}, []any{"api.py", 2})
	equal(t, "its rows", e.list(object{"groupBy": "file", "group": files[0].Key}).rows(), []string{packRow})
	equal(t, "rules", len(e.list(object{"groupBy": "rule"}).Groups), 4)
	equal(t, "a rule's rows", e.list(object{"groupBy": "rule", "group": "PY-S101-UNSAFE-HTTP"}).rows(), []string{"api.py PY-S101-UNSAFE-HTTP"})
}

func TestListPlacesFindingsAsTheEditorLoadsTheFile(t *testing.T) {
	e := start(t, "")
	e.write("a.py", "\uFEFFs = '😀'; eval(x)\r\n")
	at := e.list(nil).Items[0].Range
	e.open("a.py")
	equal(t, "the range", at, e.diagnostics("a.py")[0].Range)
}

func TestListFollowsChangesUnasked(t *testing.T) {
	e := startAPI(t, listedProject)
	e.list(nil)
	becomes := func(change string, rows ...string) {
		t.Helper()
		told := len(e.sent("fixpack/listChanged"))
		e.await("the list after "+change, func() bool {
			return len(e.sent("fixpack/listChanged")) > told && slices.Equal(e.list(object{"wait": false}).rows(), rows)
		})
	}
	e.replace("api.py", api, fixedAPI)
	becomes("typing", evalRow, spaceRow)
	e.close("api.py")
	becomes("a close with no save", packRow, evalRow, spaceRow)
	if err := os.Rename(e.path("lib"), e.path("src")); err != nil {
		t.Fatal(err)
	}
	becomes("a move on disk", packRow, "src/evil.py PY-Q203-EVAL-EXEC", spaceRow)
	e.write("src/policy.toml", "[modes]\nPY-Q203 = \"off\"\n")
	e.notify("textDocument/didSave", e.about("src/policy.toml"))
	becomes("a new policy", packRow, spaceRow)
}

func TestRowsOfSeveralRootsAreAppliedSkippedAndTakenBack(t *testing.T) {
	e := connect(t, project(t, "-- one/api.py --\n"+api+"-- one/notes.md --\na \n-- two/api.py --\n"+api))
	e.initialize(aPlugin, set("workspaceFolders", []object{{"uri": e.uri("one"), "name": "one"}, {"uri": e.uri("two"), "name": "two"}}))
	e.withhold(reviewMethod)
	rows := e.list(nil).Items

	e.run("skipPacks", object{"packs": refs(func(it item) string { return it.ID }, rows[1])})
	equal(t, "the rows after a skip", e.list(nil).rows(), []string{packRow, spaceRow})
	var lists struct {
		Skipped []struct{ Root, Context, URI string }
		Runs    []struct {
			Root, ID, Title string
			CanRevert       bool
		}
	}
	e.call("workspace/executeCommand", command("skipped", object{}), &lists)
	equal(t, "the skiplist", fmt.Sprint(lists.Skipped), fmt.Sprintf("[{%s api.py::fetch %s}]", e.uri("two"), e.uri("two/api.py")))
	e.click(e.lastNote().Actions[0])
	equal(t, "the rows after Unskip", len(e.list(nil).Items), 3)

	// A pack and one of its members are both selected.
	apply := object{"plans": refs(planOf, append(rows, rows[0].Members[0])...), "review": "never"}
	equal(t, "the result", e.run("applyPlans", apply).Success, true)
	equal(t, "the files", []string{e.disk("one/api.py"), e.disk("one/notes.md"), e.disk("two/api.py")}, []string{fixedAPI, "a\n", fixedAPI})
	equal(t, "the rows that are left", e.list(nil).rows(), nil)
	equal(t, "a stale row", e.run("applyPlans", object{"plans": refs(planOf, rows[0])}).Error.Code, "not-found")

	e.reviewing(command("revert", object{"uri": e.uri("two"), "journal": "1", "review": "always"}), true)
	equal(t, "the files after a revert in one root", []string{e.disk("one/api.py"), e.disk("two/api.py")}, []string{fixedAPI, api})
	e.call("workspace/executeCommand", command("journal", object{}), &lists)
	var runs []string
	for _, run := range lists.Runs {
		runs = append(runs, fmt.Sprint(path.Base(run.Root), " ", run.Title, " ", run.CanRevert))
	}
	slices.Sort(runs)
	equal(t, "the journal", runs, []string{"one 3 plans in 2 files true", "two PY_HTTP_SAFETY in api.py::fetch (reverted) false", "two revert of run 1 in api.py false"})
}

func TestRowsWithChecksAreReviewedFirst(t *testing.T) {
	e := startChecked(t, "Trust and run", aPlugin)
	e.withhold(reviewMethod)
	apply := command("applyPlans", object{"plans": refs(planOf, e.list(nil).Items...), "checks": true, "review": "hidden"})
	shown, _ := e.reviewing(apply, false)
	equal(t, "the review", []any{shown.Accept, len(shown.Files), e.disk("a.md")}, []any{"Apply with Checks", 3, "a \n"})
	wait := e.beginClick(apply)
	request := e.nth(reviewMethod, 2)
	e.write("api.py", e.disk("api.py")+"\n\n\n\n# meanwhile\n")
	e.reply(request, object{"accepted": true})
	e.reply(e.nth(reviewMethod, 3), object{"accepted": true})
	wait()
	holds(t, "a file that changed during the review", e.disk("api.py"), "timeout=10", "# meanwhile")
	equal(t, "the files", []string{e.disk("a.md"), e.disk("b.md")}, []string{"a\n", "b \n"})
	equal(t, "the files that the message lists", len(e.lastNote().Files), 2)
}

func TestListOfNewFindings(t *testing.T) {
	e := start(t, listedProject)
	holds(t, "the notice with no git", strings.Join(e.list(object{"newOnly": true}).Notices, "\n"), "cannot tell what is new")

	dir := project(t, listedProject)
	for _, args := range [][]string{{"init", "-q"}, {"add", "."}, {"-c", "user.name=t", "-c", "user.email=t@example.com", "commit", "-qm", "start"}} {
		if out, err := exec.CommandContext(t.Context(), testenv.Tool(t, "git"), append([]string{"-C", dir}, args...)...).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	e = connect(t, dir)
	e.initialize()
	e.write("notes.md", "a \n\nb \n")
	fresh := e.list(object{"newOnly": true})
	equal(t, "the new rows", fresh.rows(), []string{spaceRow})
	equal(t, "all rows", e.list(nil).Findings, 3)
	e.run("applyPlans", object{"plans": refs(planOf, fresh.Items...), "newOnly": true})
	equal(t, "the file", e.disk("notes.md"), "a \n\nb\n")

	e.write("policy.toml", "[scope]\nnew_since = \"HEAD\"\n")
	e.await("the policy to decide", func() bool { return e.list(nil).NewOnly })
	equal(t, "the rows by the policy", e.list(nil).rows(), nil)

	// One folder is a part of the repository, with a policy of its own. The other has no git.
	if err := os.Rename(e.path("policy.toml"), e.path("lib/policy.toml")); err != nil {
		t.Fatal(err)
	}
	e = connect(t, dir)
	e.initialize(set("workspaceFolders", []object{{"uri": e.uri("lib"), "name": "lib"}, {"uri": fileURI(project(t, "-- notes.md --\na \n")), "name": "other"}}))
	mixed := e.list(nil)
	equal(t, "the rows of two folders", []any{mixed.rows(), mixed.NewOnly}, []any{[]string{spaceRow}, true})
	equal(t, "the row applies", e.run("applyPlans", object{"plans": refs(planOf, mixed.Items...), "newOnly": true}).Success, true)
}

func TestListSaysWhatItCouldNotCheck(t *testing.T) {
	withOwnTrust(t)
	const linted = "-- policy.toml --\n[linters.ruff]\n-- a.py --\nimport os\n-- broken.go --\npackage a\nfunc (\n"
	notices := strings.Join(start(t, linted).list(nil).Notices, "\n")
	holds(t, "the notices", notices, "were not run", "broken.go:3: checked only in part")
	equal(t, "they advise a flag", strings.Contains(notices, "--trust"), false)
	holds(t, "the notices in a restricted folder", strings.Join(start(t, linted, setting("restricted", true)).list(nil).Notices, "\n"), "does not trust")
}

func TestBrokenPolicyIsNoticedAndStopsEditsOfClosedFiles(t *testing.T) {
	e := start(t, "-- policy.toml --\n[constraints]\ndo_not_touch = [\"notes.md\"]\n[x\n-- notes.md --\na \n", aPlugin)
	listed := e.list(nil)
	holds(t, "the notices", strings.Join(listed.Notices, "\n"), "policy.toml:3")
	equal(t, "the refusal", e.run("applyPlans", object{"plans": refs(planOf, listed.Items...)}).Error.Code, "policy")
	equal(t, "the file", e.disk("notes.md"), "a \n")
}

func TestListFollowsALintersConfiguration(t *testing.T) {
	testenv.Tool(t, "ruff")
	withOwnTrust(t)
	e := connect(t, project(t, "-- policy.toml --\n[linters.ruff]\n-- ruff.toml --\nlint.select = [\"F\"]\n-- a.py --\nimport os\n"))
	e.chosen = "Trust and run"
	e.initialize()
	e.await("Ruff's finding, with no file open", func() bool { return slices.Equal(e.list(nil).rows(), []string{"a.py RUFF-F401"}) })
	e.write("ruff.toml", "lint.select = [\"E9\"]\n")
	equal(t, "the rows with another selection", e.list(nil).rows(), nil)
}

func TestWorkspaceDiagnosticsArePulled(t *testing.T) {
	equal(t, "they are offered with no setting", start(t, "").capabilities["diagnosticProvider"].(object)["workspaceDiagnostics"], false)
	e := startAPI(t, listedProject, setting("workspaceDiagnostics", true))
	previous := []object{}
	pull := func() (reports []string) {
		var result struct {
			Items []struct {
				URI, Kind, ResultID string
				Items               []diagnostic
			}
		}
		e.list(nil)
		e.call("workspace/diagnostic", object{"previousResultIds": previous}, &result)
		previous = []object{}
		for _, report := range result.Items {
			reports = append(reports, strings.TrimSpace(path.Base(report.URI)+" "+report.Kind+" "+codesOf(report.Items)))
			previous = append(previous, object{"uri": report.URI, "value": report.ResultID})
		}
		return reports
	}
	equal(t, "the first report, which leaves out the open file", pull(), []string{"evil.py full PY-Q203-EVAL-EXEC", "notes.md full MD-S310-TRAILING-WS"})
	e.write("notes.md", "a\n")
	e.close("api.py")
	e.await("a request to pull again", func() bool { return len(e.sent("workspace/diagnostic/refresh")) > 0 })
	equal(t, "the next", pull(), []string{"notes.md full", "api.py full " + apiCodes, "evil.py unchanged"})
	equal(t, "a request for a closed file", e.codes("api.py"), apiCodes)

	previous = []object{} // VS Code forgets the result ID of a file that it closes
	e.write("api.py", fixedAPI)
	equal(t, "the report once that file is clean", pull(), []string{"api.py full", "evil.py full PY-Q203-EVAL-EXEC"})
}

// All that follows the first request to pull is quick enough to fall between two of the server's polls.
func TestFindingsThatComeAndGoBetweenPollsAreCleared(t *testing.T) {
	e := startAPI(t, listedProject, setting("workspaceDiagnostics", true))
	refreshes := func() int { return len(e.sent("workspace/diagnostic/refresh")) }
	e.list(nil)
	e.await("a request to pull", func() bool { return refreshes() > 0 })
	e.close("api.py")
	e.list(nil)
	equal(t, "a request for the closed file", e.codes("api.py"), apiCodes)
	before := refreshes()
	e.write("api.py", fixedAPI)
	e.list(nil)
	e.await("a request to pull again", func() bool { return refreshes() > before })
}

func TestWorkspaceDiagnosticsArePushed(t *testing.T) {
	e := start(t, listedProject)
	configure := func(on bool) {
		e.notify("workspace/didChangeConfiguration", object{"settings": object{"fixpack": object{"workspaceDiagnostics": on}}})
	}
	lastPushed := func(codes string) func() bool {
		return func() bool {
			pushed := "(none)"
			for _, params := range e.sent("textDocument/publishDiagnostics") {
				if p := parse[published](t, params); p.URI == e.uri("lib/evil.py") {
					pushed = codesOf(p.Diagnostics)
				}
			}
			return pushed == codes
		}
	}
	configure(true)
	e.await("a push", lastPushed("PY-Q203-EVAL-EXEC"))
	e.open("lib/evil.py")
	e.await("them to make way for those that are pulled", lastPushed(""))
	e.close("lib/evil.py")
	e.await("them to be back", lastPushed("PY-Q203-EVAL-EXEC"))
	configure(false)
	e.await("them to go with the setting", lastPushed(""))
}
