package server_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/fixpack/fixpack/internal/testenv"
)

const checkedProject = `
-- policy.toml --
[[checks]]
name = "tests"
command = "sh tests.sh"
-- tests.sh --
grep -q ' $' b.md || { echo b needs its space; exit 1; }
-- a.md --
a 
-- b.md --
b 
-- api.py --
import subprocess

import requests


def deploy(url):
    requests.get(url)
    subprocess.run(["make"])
`

func startChecked(t *testing.T, answer string, options ...option) *editor {
	testenv.POSIX(t, "a shell script")
	withOwnTrust(t)
	e := connect(t, project(t, checkedProject))
	e.chosen = answer
	e.initialize(options...)
	return e
}

func TestChecksKeepThePlansThatPass(t *testing.T) {
	e := startChecked(t, "Trust and run")
	e.open("api.py", "a.md")
	lenses := e.lenses("api.py")
	withChecks := lenses[slices.IndexFunc(lenses, func(l lens) bool { return l.Command.Title == "Apply with checks" })].Command

	e.replace("a.md", "a", "unsaved")
	holds(t, "the refusal", e.click(withChecks).Message, "save or close a.md")
	e.close("a.md")

	holds(t, "the message", e.click(withChecks).Message, "Kept 1 of 1 plan after 2 runs")
	holds(t, "the file", e.disk("api.py"), "timeout=10", "check=True")
	holds(t, "the progress", fmt.Sprintf("%s", e.sent("$/progress")), `"cancellable":true`, "Run 2, with 1 of 1 plan: tests")
	equal(t, "the questions", e.questions(), 1)
	e.close("api.py")

	result := e.run("applyWithChecks", object{"project": true})
	equal(t, "the success", result.Success, false)
	holds(t, "the report", result.Text, "Left out", "b.md:1", "b needs its space")
	equal(t, "the files", e.disk("a.md")+e.disk("b.md"), "a\nb \n")
	equal(t, "the receipts", len(e.receipts()), 2)
}

func TestChecksNeedTrustAndNeverRunOnSave(t *testing.T) {
	for _, options := range [][]option{{setting("fixOnSave", true)}, {setting("restricted", true)}} {
		e := startChecked(t, "Not now", options...)
		e.write("tests.sh", "touch ran")
		e.open("a.md", "b.md")
		result := e.run("applyWithChecks", object{"uri": e.uri("a.md")})
		equal(t, "the code", result.Error.Code, "untrusted")
		equal(t, "it names a flag", strings.Contains(result.Message, " --"), false)

		if err := fixpack(t, e.dir, "trust").Run(); err != nil {
			t.Fatal(err)
		}
		e.save("b.md")
		equal(t, "the saved file", e.disk("b.md"), "b\n")
		_, err := os.Stat(e.path("ran"))
		equal(t, "the check ran", err == nil, false)
	}
}

func TestChecksCanBeStopped(t *testing.T) {
	for name, stop := range map[string]func(e *editor, id int){
		"request": func(e *editor, id int) { e.notify("$/cancelRequest", object{"id": id}) },
		"progress": func(e *editor, _ int) {
			e.notify("window/workDoneProgress/cancel", parse[object](e.t, e.sent("window/workDoneProgress/create")[0]))
		},
		"quitting": func(e *editor, _ int) {
			e.conn.Close()
			_ = receiveFrom(e.t, e.ended, "the server's end")
		},
	} {
		t.Run(name, func(t *testing.T) {
			e := startChecked(t, "Trust and run")
			e.write("tests.sh", "grep -q ' $' a.md || { touch hanging; sleep 60; }")
			id, wait := e.begin("workspace/executeCommand", lspCommand{Command: "fixpack.applyWithChecks", Arguments: []any{object{"project": true}}})
			e.await("the trial", func() bool {
				_, err := os.Stat(e.path("hanging"))
				return err == nil
			})
			stop(e, id)
			if name != "quitting" {
				holds(t, "the result", string(wait().Result), "cancelled")
			}
			equal(t, "the files", e.disk("a.md")+e.disk("b.md"), "a \nb \n")
		})
	}
}
