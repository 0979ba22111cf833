package server_test

import (
	"encoding/json"
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/fixpack/fixpack/internal/testenv"
)

const (
	ruffProject = `-- policy.toml --
[linters.ruff]
-- ruff.toml --
target-version = "py310"
lint.select = ["F", "UP"]
-- a.py --
x = 1
`
	oldTyping = "from typing import List, Optional\n\n\ndef f(x: Optional[List[int]]):\n    return '😀', x\n"
	newTyping = "\n\ndef f(x: list[int] | None):\n    return '😀', x\n"
	oldCodes  = "RUFF-UP035 RUFF-UP045 RUFF-UP006"
)

// withOwnTrust keeps a test's record of trust apart from the user's.
func withOwnTrust(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	t.Setenv("HOME", t.TempDir())
}

// startTrusted is like start, after the user has run "fixpack trust". The file "tool", if there is one, is a program.
func startTrusted(t *testing.T, archive string, options ...option) *editor {
	t.Helper()
	withOwnTrust(t)
	e := connect(t, project(t, archive))
	_ = os.Chmod(e.path("tool"), 0o755)
	if out, err := fixpack(t, e.dir, "trust").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	e.initialize(options...)
	return e
}

func (e *editor) awaitCodes(name, codes string) {
	e.t.Helper()
	e.await(name+" to have the diagnostics "+codes, func() bool { return e.codes(name) == codes })
}

func (e *editor) questions() int { return len(e.sent("window/showMessageRequest")) }

func TestRuffPackAppliesFromAnUnsavedBuffer(t *testing.T) {
	testenv.Tool(t, "ruff")
	for name, options := range map[string][]option{"resolving": nil, "not resolving": {notResolving}} {
		t.Run(name, func(t *testing.T) {
			e := startTrusted(t, ruffProject, options...)
			e.open("a.py")
			e.replace("a.py", "x = 1\n", oldTyping)
			e.awaitCodes("a.py", oldCodes)
			equal(t, "the range", e.covered("a.py", e.diagnostics("a.py")[2].Range), "List")
			holds(t, "the hover", e.hover("a.py", "Optional["),
				"ruff's own --fix", "more concise and readable", "<https://docs.astral.sh/ruff/rules/", "-from typing import List, Optional", "+def f(x: list[int] | None):")
			holds(t, "the lens", e.lenses("a.py")[0].Command.Title, "Apply RUFF_MODERNIZE")

			e.choose(e.action("a.py", "Optional[", "(RUFF_MODERNIZE)"))
			equal(t, "the buffer", e.text("a.py"), newTyping)
			equal(t, "the disk", e.disk("a.py"), "x = 1\n")
			e.awaitCodes("a.py", "")
			equal(t, "the receipts", len(e.receipts()), 1)
			equal(t, "the questions", e.questions(), 0)
		})
	}
}

func TestLinterActionFollowsItsCode(t *testing.T) {
	testenv.Tool(t, "ruff")
	e := startTrusted(t, ruffProject)
	e.openText("a.py", "python", oldTyping)
	pack := e.action("a.py", "Optional[", "(RUFF_MODERNIZE)")
	e.replace("a.py", "def f", "y = 2\n\n\ndef f")
	e.choose(pack)
	equal(t, "the buffer", e.text("a.py"), "\n\ny = 2\n"+newTyping)

	e.openText("b.py", "python", "import os\n")
	stale := e.action("b.py", "os", "Remove unused import")
	e.replace("b.py", "import os\n", "import os\nos.getcwd()\n")
	if _, err := e.resolve(stale); err == nil {
		t.Error("a fix was made from older text")
	}
}

func TestIgnoreWritesTheLintersComment(t *testing.T) {
	testenv.Tool(t, "ruff")
	e := startTrusted(t, ruffProject)
	e.openText("a.py", "python", "import os, sys\n")
	equal(t, "the offers to ignore", strings.Count(strings.Join(titles(e.actions("a.py", "os")), "\n"), "on this line"), 1)
	e.choose(e.action("a.py", "os", "Ignore RUFF-F401"))
	equal(t, "the buffer", e.text("a.py"), "import os, sys  # noqa: F401\n")
	e.awaitCodes("a.py", "")
}

func TestPushedDiagnosticsGainALintersFindings(t *testing.T) {
	testenv.Tool(t, "ruff")
	e := startTrusted(t, ruffProject, pushing)
	e.open("a.py")
	e.replace("a.py", "x = 1\n", oldTyping)
	e.awaitPush("a.py", oldCodes)
	e.write("ruff.toml", `lint.select = ["UP035"]`)
	e.awaitPush("a.py", "RUFF-UP035")
}

func TestClientThatCannotBeToldGetsLintersFindingsAtOnce(t *testing.T) {
	testenv.Tool(t, "ruff")
	e := startTrusted(t, ruffProject, set("capabilities.workspace.diagnostics", nil))
	e.open("a.py")
	equal(t, "the codes", e.codes("a.py"), "")
	e.replace("a.py", "x = 1\n", oldTyping)
	equal(t, "the codes", e.codes("a.py"), oldCodes)
}

func TestHiddenDiagnosticsKeepTheirPacks(t *testing.T) {
	testenv.Tool(t, "ruff")
	e := startTrusted(t, ruffProject, setting("hideDiagnostics", []string{"ruff"}))
	e.openText("a.py", "python", oldTyping+"y = 2 \n")
	holds(t, "the lens", e.lenses("a.py")[0].Command.Title, "RUFF_MODERNIZE")
	holds(t, "the hover", e.hover("a.py", "Optional["), "RUFF-UP045")
	equal(t, "the codes", e.codes("a.py"), "PY-S310-TRAILING-WS")

	e.notify("workspace/didChangeConfiguration", object{"settings": object{"fixpack": object{"hideDiagnostics": []string{}}}})
	e.awaitCodes("a.py", oldCodes+" PY-S310-TRAILING-WS")
}

// slowTool is Ruff until the file "hang" is there, and then notes its process and never ends.
const slowTool = `-- tool --
#!/bin/sh
if [ -e hang ]; then
	echo $$ >pid
	exec sleep 600
fi
exec ruff "$@"
`

func TestTypingNeitherWaitsForALinterNorLeavesItRunning(t *testing.T) {
	testenv.Tool(t, "ruff")
	e := startTrusted(t, strings.Replace(ruffProject, "[linters.ruff]", `linters.ruff.command = ["./tool"]`, 1)+slowTool)
	e.openText("a.py", "python", oldTyping)
	e.awaitCodes("a.py", oldCodes)

	// The linter never answers again, and yet each keystroke is answered, with the old findings in their new places.
	e.write("hang", "")
	e.replace("a.py", "def f", "y = 2 \ndef f")
	shown := e.diagnostics("a.py")
	equal(t, "the codes", codesOf(shown), "RUFF-UP035 PY-S310-TRAILING-WS RUFF-UP045 RUFF-UP006")
	equal(t, "the moved range", e.covered("a.py", shown[3].Range), "List")

	var pid int
	e.await("the linter to start", func() bool {
		written, _ := os.ReadFile(e.path("pid"))
		pid, _ = strconv.Atoi(strings.TrimSpace(string(written)))
		return pid > 0
	})
	e.replace("a.py", "y = 2 ", "y = 3")
	e.await("the linter to be ended", func() bool {
		process, err := os.FindProcess(pid)
		return err != nil || process.Signal(syscall.Signal(0)) != nil
	})
	equal(t, "the messages", len(e.messages()), 0)
}

func TestFixOnSaveTakesOnlyQuickLinters(t *testing.T) {
	testenv.Tool(t, "ruff")
	hanging := "[linters.ruff]\n[linters.eslint]\ncommand = ['./tool']\nfiles = ['*.py']"
	e := startTrusted(t, strings.Replace(ruffProject, "[linters.ruff]", hanging, 1)+slowTool+"-- hang --\n", setting("fixOnSave", true))
	e.openText("a.py", "python", oldTyping)
	// A save that is late on a busy machine makes no edit, and the next one is tried afresh.
	e.await("a save that fixes the file", func() bool {
		e.edit("a.py", e.willSave("a.py", manualSave))
		return e.text("a.py") == newTyping
	})

	// VS Code's codeActionsOnSave asks by itself, for source actions only.
	e.openText("b.py", "python", oldTyping)
	var offered []json.RawMessage
	onSave := object{"diagnostics": []any{}, "only": []string{"source.fixAll"}, "triggerKind": 2}
	e.call("textDocument/codeAction", with(e.about("b.py"), object{"range": span{}, "context": onSave}), &offered)
	e.choose(action{raw: offered[0]})
	equal(t, "the buffer", e.text("b.py"), newTyping)
}

func TestFailingLinterGivesOneMessage(t *testing.T) {
	e := startTrusted(t, "-- policy.toml --\nlinters.ruff.command = ['./tool']\n-- tool --\n#!/bin/sh\necho \"broken $$\" >&2\nexit 2\n")
	for _, name := range []string{"a.py", "b.py"} {
		e.openText(name, "python", "x = 1 \n")
		e.choose(e.action(name, "x", "trailing"))
		equal(t, "our own fix", e.text(name), "x = 1\n")
		e.hover(name, "x")
	}
	e.awaitMessage("broken")
	equal(t, "the messages", len(e.messages()), 1)
}

// savedTool reads the disk, and reports the word TODO on the first line of a file.
const savedTool = `-- policy.toml --
[linters.house]
command = ["./tool", "{files}"]
format = "rdjson"
files = ["*.conf"]
-- tool --
#!/bin/sh
touch ran
if head -n 1 "$1" | grep -q TODO; then
	found='{"message": "finish this", "code": {"value": "todo"}, "location": {"path": "'$1'", "range": {"start": {"line": 1, "column": 1}, "end": {"line": 1, "column": 5}}}, "suggestions": [{"range": {"start": {"line": 1, "column": 1}, "end": {"line": 1, "column": 5}}, "text": "DONE"}]}'
fi
echo "{\"diagnostics\": [$found]}"
-- app.conf --
TODO
`

func TestLinterThatReadsTheDiskRunsOnSave(t *testing.T) {
	e := startTrusted(t, savedTool)
	e.openText("app.conf", "plaintext", "TODO\n")
	e.awaitCodes("app.conf", "HOUSE-todo")

	e.replace("app.conf", "TODO", "port = 80\nTODO")
	equal(t, "the moved range", strings.HasSuffix(e.covered("app.conf", e.diagnostics("app.conf")[0].Range), "TODO"), true)
	equal(t, "the actions on unsaved text", len(e.actions("app.conf", "TODO", "quickfix")), 0)
	e.save("app.conf")
	e.awaitCodes("app.conf", "")

	e.replace("app.conf", "port = 80\n", "")
	e.save("app.conf")
	e.awaitCodes("app.conf", "HOUSE-todo")
	e.choose(e.actions("app.conf", "TODO", "quickfix")[0])
	equal(t, "the buffer", e.text("app.conf"), "DONE\n")
}

func TestEditorAsksOnceForTrust(t *testing.T) {
	for answer, want := range map[string]string{"Trust and run": "HOUSE-todo", "Not now": ""} {
		t.Run(answer, func(t *testing.T) {
			withOwnTrust(t)
			e := connect(t, project(t, savedTool))
			e.chosen = answer
			_ = os.Chmod(e.path("tool"), 0o755)
			e.initialize()
			for _, name := range []string{"app.conf", "other.conf"} {
				e.openText(name, "plaintext", "TODO\n")
				e.diagnostics(name)
			}
			e.await("the question", func() bool { return e.questions() > 0 })
			holds(t, "the question", string(e.sent("window/showMessageRequest")[0]), "house: ./tool {files}")
			e.awaitCodes("app.conf", want)
			equal(t, "the questions", e.questions(), 1)

			// The command line goes by the same record.
			equal(t, "it is trusted", fixpack(t, e.dir, "trust", "--show").Run() == nil, want != "")
			_, err := os.Stat(e.path("ran"))
			equal(t, "it ran", err == nil, want != "")
		})
	}
}

func TestRestrictedEditorRunsNothingAndAsksNothing(t *testing.T) {
	// Without refreshSupport, a request for diagnostics would wait for any linter that had been started.
	e := startTrusted(t, savedTool, setting("restricted", true), setting("fixpack", object{"restricted": false}), set("capabilities.workspace.diagnostics", nil))
	e.notify("workspace/didChangeConfiguration", object{"settings": object{"fixpack": object{"restricted": false, "patchFormat": "compact"}}})
	e.write("sub/policy.toml", "[linters.ruff]\n")
	e.openText("app.conf", "plaintext", "TODO\n")
	e.openText("sub/untrusted.py", "python", "import os\n")
	equal(t, "the codes", e.codes("app.conf")+e.codes("sub/untrusted.py"), "")
	e.try("workspace/executeCommand", lspCommand{Command: "fixpack.fixPacket", Arguments: []any{object{}}}, nil)
	e.awaitMessage("the editor does not trust this folder")
	equal(t, "the questions", e.questions(), 0)
	if _, err := os.Stat(e.path("ran")); err == nil {
		t.Error("the linter ran")
	}
}

func TestSaveDoesNotMakeTheFixOfASlowLintersTwin(t *testing.T) {
	testenv.Tool(t, "shellcheck")
	const script = "#!/bin/sh\ncd /tmp/x\nrm -rf \"$1\"/*\n"
	alone := start(t, "", setting("fixOnSave", true))
	alone.openText("a.sh", "shellscript", script)
	alone.await("our own rules to fix the script", func() bool { return len(alone.willSave("a.sh", manualSave)) > 0 })

	e := startTrusted(t, "-- policy.toml --\n[linters.shellcheck]\n", setting("fixOnSave", true))
	e.openText("a.sh", "shellscript", script)
	e.await("ShellCheck's findings", func() bool { return strings.Contains(e.codes("a.sh"), "SHELLCHECK-SC2164") })
	equal(t, "the edits on save", len(e.willSave("a.sh", manualSave)), 0)
}

func TestSaveGoesOnWithoutAHungLinter(t *testing.T) {
	e := startTrusted(t, "-- policy.toml --\nlinters.ruff.command = ['./tool']\n"+slowTool+"-- hang --\n", setting("fixOnSave", true))
	e.openText("a.py", "python", "x = 1 \n")
	e.await("a save that fixes the file", func() bool { return len(e.willSave("a.py", manualSave)) > 0 })
}

func TestSaveRetriesALinterAndEachNewFailureIsTold(t *testing.T) {
	testenv.Tool(t, "ruff")
	const fickle = "-- policy.toml --\nlinters.ruff.command = ['./tool']\n-- tool --\n#!/bin/sh\ncat broken >&2 2>/dev/null && exit 2\nexec ruff \"$@\"\n"
	e := startTrusted(t, fickle+"-- broken --\nfirst fault\n", pushing)
	e.openText("a.py", "python", "import os\n")
	e.awaitMessage("first fault")

	if err := os.Remove(e.path("broken")); err != nil {
		t.Fatal(err)
	}
	e.write("a.py", "import os\n")
	e.notify("textDocument/didSave", e.about("a.py"))
	e.awaitPush("a.py", "RUFF-F401")

	e.write("broken", "second fault")
	e.replace("a.py", "os", "sys")
	e.awaitMessage("second fault")
	e.awaitPush("a.py", "")
}

func TestSaveChecksAGoPackageAgain(t *testing.T) {
	t.Setenv("GOCACHE", testenv.GoCache(t))
	e := startTrusted(t, "-- policy.toml --\n[linters.go-vet]\n-- go.mod --\nmodule m\n\ngo 1.24\n"+
		"-- a.go --\npackage m\n\nvar A = B\n-- b.go --\npackage m\n")
	e.open("a.go", "b.go")
	e.awaitCodes("a.go", "VET-typecheck")
	e.replace("b.go", "package m\n", "package m\n\nvar B = 1\n")
	e.save("b.go")
	e.awaitCodes("a.go", "")
}

func TestLinterSeesTheBOMThatTheEditorHides(t *testing.T) {
	testenv.Tool(t, "ruff")
	e := startTrusted(t, "-- policy.toml --\n[linters.ruff]\n-- ruff.toml --\nlint.select = ['I']\nlint.isort.required-imports = ['import os']\n")
	e.write("a.py", "\ufeffx = 1\n")
	e.openText("a.py", "python", "x = 1\n")
	e.choose(e.actions("a.py", "", "source.organizeImports")[0])
	equal(t, "the buffer", e.text("a.py"), "import os\n\nx = 1\n")
}
