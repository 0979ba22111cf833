package server_test

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/fixpack/fixpack/internal/testenv"
)

const oldProject = `-- policy.toml --
[scope]
new_since = "HEAD"
[modes]
PY-S101 = "always"
-- a.py --
import requests


def old(url):
    return requests.get(url)
-- b.py --
def helper(text):
    value = eval(text)
    return value
`

const newFunction = "\n\ndef new(url):\n    return requests.post(url)\n"

func (e *editor) commitAll() {
	e.t.Helper()
	for _, command := range []string{"init -q", "add .", "-c user.name=test -c user.email=test@example.com commit -qm work"} {
		if out, err := exec.Command(testenv.Tool(e.t, "git"), append([]string{"-C", e.dir}, strings.Fields(command)...)...).CombinedOutput(); err != nil {
			e.t.Fatalf("git %s: %v\n%s", command, err, out)
		}
	}
}

// awaitLevels waits for diagnostics with those severities, of which 2 is a warning and 4 a hint.
func (e *editor) awaitLevels(name, want string) {
	e.t.Helper()
	e.await(name+" to have the severities "+want, func() bool {
		got := ""
		for _, d := range e.diagnostics(name) {
			got += fmt.Sprint(d.Severity)
		}
		return got == want
	})
}

func TestOldFindingsAreHintsThatASaveLeavesAlone(t *testing.T) {
	e := start(t, oldProject, setting("fixOnSave", true))
	e.commitAll()
	e.open("a.py")
	e.awaitLevels("a.py", "4")
	e.replace("a.py", "get(url)\n", "get(url)\n"+newFunction)
	e.awaitLevels("a.py", "42")
	holds(t, "the hover", e.hover("a.py", "requests.get"), "This finding is old")
	holds(t, "its top", aboveTheFold(e.hover("a.py", "requests.get")), "timeout=10", "fixed only when you ask, as it is old.")

	e.save("a.py")
	holds(t, "the saved file", e.disk("a.py"), "requests.get(url)\n", "requests.post(url, timeout=10)")
	equal(t, "the actions on the whole file", len(e.actions("a.py", "import", "source.fixAll")), 0)
	e.choose(e.action("a.py", "requests.get", "timeout"))
	holds(t, "the buffer", e.text("a.py"), "requests.get(url, timeout=10)")
}

func TestFindingsGrowOldWithACommit(t *testing.T) {
	e := start(t, oldProject)
	e.commitAll()
	e.write("c.py", "eval(one)\n")
	e.open("c.py")
	e.awaitLevels("c.py", "2")
	e.commitAll()
	e.awaitLevels("c.py", "4")
}

func TestFunctionFromAnotherFileIsOldOnceSaved(t *testing.T) {
	e := start(t, oldProject)
	e.commitAll()
	e.open("a.py", "b.py")
	e.awaitLevels("a.py", "4")
	helper := e.text("b.py")
	e.replace("b.py", helper, "")
	e.replace("a.py", "get(url)\n", "get(url)\n\n\n"+helper)
	e.save("a.py")
	e.awaitLevels("a.py", "44")
}

func TestUnknownRevisionFixesNothingOnSave(t *testing.T) {
	e := start(t, strings.Replace(oldProject, "HEAD", "origin/main", 1), setting("fixOnSave", true))
	e.commitAll()
	e.open("a.py")
	e.awaitLevels("a.py", "2")
	e.awaitMessage(`cannot tell what is new since "origin/main"`)
	equal(t, "the edits on save", len(e.willSave("a.py", 1)), 0)
}

func TestLintersOldFindingsAreHints(t *testing.T) {
	testenv.Tool(t, "ruff")
	const archive = "-- policy.toml --\nscope.new_since = 'HEAD'\n[linters.ruff]\n[severity]\nRUFF = 'high'\n-- ruff.toml --\nlint.select = ['F']\n"
	e := startTrusted(t, archive+"-- a.py --\nimport os\nimport sys\n\nsys.exit()\n", setting("fixOnSave", true))
	e.commitAll()
	e.open("a.py")
	e.awaitLevels("a.py", "4")
	e.replace("a.py", "\nsys.exit()\n", "")
	e.awaitLevels("a.py", "42")
	e.save("a.py")
	equal(t, "the saved file", e.disk("a.py"), "import os\n")
}
