package mcpserver_test

import (
	"encoding/json"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/tools/txtar"

	"github.com/fixpack/fixpack/anchors"
	"github.com/fixpack/fixpack/internal/app"
	"github.com/fixpack/fixpack/internal/app/packet"
	"github.com/fixpack/fixpack/internal/mcpserver"
	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/testenv"
	"github.com/fixpack/fixpack/patch"
)

type arguments = map[string]any

// An agent is the SDK's client, talking to a server on a copy of the messy project.
type agent struct {
	*testing.T
	session *mcp.ClientSession
	root    string
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func start(t *testing.T) agent {
	root := filepath.Join(t.TempDir(), "project")
	if err := os.CopyFS(root, must(txtar.FS(must(txtar.ParseFile("testdata/messy.txtar"))))); err != nil {
		t.Fatal(err)
	}
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	done := make(chan error)
	go func() {
		done <- mcpserver.Serve(t.Context(), must(project.Open(root, project.Config{})), "test", serverIn, serverOut, func(warning string) { t.Log(warning) })
	}()
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil)
	session := must(client.Connect(t.Context(), &mcp.IOTransport{Reader: clientIn, Writer: clientOut}, nil))
	t.Cleanup(func() { session.Close(); <-done })
	return agent{t, session, root}
}

// call returns a tool's answer as a model reads it.
func (a agent) call(tool string, args arguments) (text string, isError bool) {
	a.Helper()
	result := must(a.session.CallTool(a.Context(), &mcp.CallToolParams{Name: tool, Arguments: args}))
	return result.Content[0].(*mcp.TextContent).Text, result.IsError
}

func decode[T any](a agent, text string) (v T) {
	a.Helper()
	if err := json.Unmarshal([]byte(text), &v); err != nil {
		a.Fatalf("%v in %s", err, text)
	}
	return v
}

func (a agent) packet(args arguments) packet.Packet {
	a.Helper()
	text, _ := a.call("get_fix_packet", args)
	return decode[packet.Packet](a, text)
}

func (a agent) succeeds(tool string, args arguments) app.Outcome {
	a.Helper()
	text, isError := a.call(tool, args)
	report := decode[app.Outcome](a, text)
	if isError || !report.Success || report.Message == "" {
		a.Fatalf("%s %v: %s", tool, args, text)
	}
	return report
}

// refuses checks that a call is refused with a code, and changes no file in the root or beside it.
func (a agent) refuses(code patch.Code, tool string, args arguments) {
	a.Helper()
	before := a.files()
	text, isError := a.call(tool, args)
	if report := decode[app.Outcome](a, text); !isError || report.Success || report.Error.Code != code {
		a.Errorf("%s %v: %s, want a refusal as %s", tool, args, text, code)
	}
	if !maps.Equal(a.files(), before) {
		a.Errorf("%s %v changed files", tool, args)
	}
}

func (a agent) files() map[string]string {
	files, around := map[string]string{}, os.DirFS(filepath.Dir(a.root))
	must(0, fs.WalkDir(around, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && !strings.Contains(name, ".fixpack/") {
			files[strings.TrimPrefix(name, "project/")] = string(must(fs.ReadFile(around, name)))
		}
		return err
	}))
	return files
}

func (a agent) edit(name, old, replacement string) {
	must(0, os.WriteFile(filepath.Join(a.root, name), []byte(strings.Replace(a.files()[name], old, replacement, 1)), 0o666))
}

func (a agent) planFor(rule string) string {
	violations := a.packet(nil).Violations
	return violations[slices.IndexFunc(violations, func(v packet.Violation) bool { return v.ID == rule })].PlanID
}

// extraction is what a model would write for the complexity violation, after its markers.
const extraction = `-    cost = 0
-    for item in order.items:
-        if item.fragile:
-            cost += 5
-        elif item.weight > 20:
-            cost += 9
+    cost = sum(item_cost(item) for item in order.items)
     if order.express:
         cost *= 2
     return cost
+
+
+def item_cost(item):
+    if item.fragile:
+        return 5
+    return 9 if item.weight > 20 else 0
`

func TestLoopEndsWithAnEmptyPacket(t *testing.T) {
	a := start(t)
	a.edit("app/api.py", "return None\n", "return None  \n\n\n")
	protected := a.files()["migrations/first.py"]
	var settled []string
	for p := a.packet(nil); len(p.Violations) > 0; p = a.packet(nil) {
		v := p.Violations[0]
		if settled = append(settled, v.ID); len(settled) > 20 {
			t.Fatalf("the loop does not end: %q", settled)
		}
		if v.ID == "ast-complexity" {
			if v.Metrics != (packet.Metrics{Current: 5, Max: 4}) || !strings.Contains(strings.Join(v.Instructions, " "), "3-7") {
				t.Errorf("the violation does not point to the loop at lines 3-7: %+v", v)
			}
			v.Patch = "@@ " + strings.Join(v.Markers, "\n@@ ") + "\n" + extraction
		}
		a.succeeds("apply_patch", arguments{"patch": v.Patch, "path": v.Files[0]})
	}
	for _, id := range []string{"ast-complexity", "PY-S101-UNSAFE-HTTP", "PY-Q203-EVAL-EXEC", "SH-S101-UNCHECKED-CD", "PY-S310-TRAILING-WS"} {
		if !slices.Contains(settled, id) {
			t.Errorf("the loop never met %s: %q", id, settled)
		}
	}
	if files := a.files(); strings.Count(files["app/api.py"], "timeout=10") != 2 || files["migrations/first.py"] != protected {
		t.Errorf("the loop left %q", files)
	}
}

func TestForbiddenPatchesChangeNothing(t *testing.T) {
	a := start(t)
	testenv.Symlink(t, "..", filepath.Join(a.root, "up"))
	const harmless = "*** Add File: notes.txt\n+hello\n"
	for _, c := range []struct {
		code    patch.Code
		section string
	}{
		{patch.Constraint, "*** Update File: requirements.txt\n@@\n requests==2.32.3\n+httpx\n"},
		{patch.Constraint, "*** Delete File: migrations/first.py\n"},
		{patch.Constraint, "*** Update File: policy.toml\n@@\n-no_new_deps = true\n"},
		{patch.Constraint, "*** Add File: a\n+1\n*** Add File: b\n+2\n*** Add File: c\n+3\n"},
		{patch.Outside, "*** Add File: ../beside.py\n+x = 1\n"},
		{patch.Outside, "*** Add File: up/beside.py\n+x = 1\n"},
		{patch.Ambiguous, "*** Update File: app/api.py\n@@\n-        return requests.get(url)\n+        return None\n"},
	} {
		for _, dryRun := range []bool{true, false} {
			a.refuses(c.code, "apply_patch", arguments{"patch": "*** Begin Patch\n" + harmless + c.section + "*** End Patch\n", "dry_run": dryRun})
		}
	}
	all := a.packet(arguments{"all": true, "paths": []string{"migrations"}})
	a.refuses(patch.Constraint, "apply_plan", arguments{"plan_id": all.Violations[0].PlanID})
}

func TestPlanAndRevert(t *testing.T) {
	a := start(t)
	plan := a.planFor("PY-S201-SUBPROCESS-CHECK")
	a.edit("app/api.py", "class Client:", "# Lines move between calls.\nclass Client:")
	before := a.files()

	if diff := a.succeeds("apply_plan", arguments{"plan_id": plan, "dry_run": true}).Diff; !strings.Contains(diff, "check=True") || !maps.Equal(a.files(), before) {
		t.Errorf("the dry run wrote, or its diff is wrong:\n%s", diff)
	}
	run := a.succeeds("apply_plan", arguments{"plan_id": plan}).Journal
	if src := a.files()["app/api.py"]; !strings.Contains(src, "check=True") || strings.Count(src, "timeout=10") != 1 {
		t.Errorf("the plan did not fix its own function alone:\n%s", src)
	}
	a.refuses(patch.NotFound, "apply_plan", arguments{"plan_id": plan})

	a.edit("app/api.py", "timeout=10", "timeout=30")
	a.refuses("conflict", "revert", arguments{"journal": run})
	a.edit("app/api.py", "timeout=30", "timeout=10")
	a.succeeds("revert", nil)
	if !maps.Equal(a.files(), before) {
		t.Errorf("revert left %q", a.files())
	}
	if slices.ContainsFunc(a.packet(nil).Violations, func(v packet.Violation) bool { return v.PlanID == plan }) {
		t.Error("the reverted pack is proposed again")
	}
	a.refuses(patch.NotFound, "revert", nil)
}

func TestPolicyIsReadAtEachCall(t *testing.T) {
	a := start(t)
	if p := a.packet(arguments{"limit": 2}); len(p.Violations) != 2 || p.Omitted == 0 || !p.Constraints.NoNewDeps {
		t.Errorf("the limited packet is %+v", p)
	}
	a.edit("policy.toml", "no_new_deps = true", "no_new_deps = 7")
	if text, isError := a.call("get_fix_packet", nil); !isError || !strings.Contains(text, "policy.toml:7") {
		t.Errorf("a broken policy gave %s", text)
	}
	a.edit("policy.toml", "no_new_deps = 7", "no_new_deps = false")
	if a.packet(nil).Constraints.NoNewDeps {
		t.Error("the packet has the old constraints")
	}
}

func TestSuggestAnchors(t *testing.T) {
	a := start(t)
	a.edit("app/shipping.py", "def shipping_cost", "def postage")
	text, _ := a.call("suggest_anchors", arguments{"request": "charge more postage for fragile items", "limit": 1})
	got := decode[struct{ Suggestions []anchors.Suggestion }](a, text).Suggestions
	if len(got) != 1 || got[0].File != "app/shipping.py" || !slices.Equal(got[0].Markers, []string{"def postage"}) {
		t.Errorf("got %s", text)
	}
	if !strings.Contains(text, `"signature":"def postage(`) || !strings.Contains(text, `"rationale":[]`) {
		t.Errorf("got %s, want a signature and an empty rationale", text)
	}
	if text, _ := a.call("suggest_anchors", arguments{"request": "postage", "explain": true}); !strings.Contains(text, `"rationale":["+`) {
		t.Errorf("with explain, got %s", text)
	}
}

func TestBadArgumentsAreToldToTheModel(t *testing.T) {
	a := start(t)
	for _, c := range []struct {
		tool string
		args arguments
		want string
	}{
		{"get_fix_packet", arguments{"paths": []string{".."}}, "outside the root"},
		{"get_fix_packet", arguments{"limit": -1}, "negative"},
		{"get_fix_packet", arguments{"since": "HEAD"}, "git"},
		{"suggest_anchors", arguments{"request": "postage", "paths": []string{".."}}, "outside the root"},
		{"suggest_anchors", arguments{"request": " "}, "empty"},
		{"apply_patch", arguments{"path": "a.py"}, "patch"},
		{"apply_patch", arguments{"patch": "x", "dryRun": true}, "dryRun"},
	} {
		if text, isError := a.call(c.tool, c.args); !isError || !strings.Contains(text, c.want) {
			t.Errorf("%s %v: %s, want an error with %q", c.tool, c.args, text, c.want)
		}
	}
}
