package process_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fixpack/fixpack/internal/process"
	"github.com/fixpack/fixpack/internal/testenv"
)

func writeFile(t *testing.T, name, content string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(content), 0o600)); err != nil {
		t.Fatal(err)
	}
}

// shimmed returns a command for a program in node_modules, as npm installs one, that prints its arguments.
func shimmed(t *testing.T, args ...string) process.Command {
	root := filepath.Join(t.TempDir(), "R&D (old)")
	target := actAs("args")
	writeFile(t, filepath.Join(root, "node_modules/.bin/tool"), "#!/bin/sh\n")
	writeFile(t, filepath.Join(root, "node_modules/.bin/tool.cmd"), "@ECHO off\r\n\""+target.Program+"\" %*\r\n")
	c, err := process.InProject(root, ".", append([]string{"tool"}, args...), "")
	if err != nil {
		t.Fatal(err)
	}
	c.Env = append(c.Env, target.Env...)
	return c
}

func TestArgumentsOfABatchFileStayText(t *testing.T) {
	for _, arg := range []string{
		"plain.js", "", "two words", "a&echo.js", "a|b", "a>b", "(a)", "a^b", "a,b;c=d", "100%", "%OS%", "!OS!", `a b\`, `src\a.js`, "é 中",
		// A word with more after a quote than this is right for Node.js and Python, but Go reads "" by older rules.
		`a"&echo`,
	} {
		t.Run(arg, func(t *testing.T) {
			if strings.Contains(arg, "%") && testenv.IsWine() {
				t.Skip("Wine's cmd.exe replaces variables a second time, inside the batch file")
			}
			out, err := process.Run(t.Context(), shimmed(t, "first word", arg))
			if want := fmt.Sprintf("%q", []string{"first word", arg}); string(out.Stdout) != want || err != nil {
				t.Errorf("got %s, want %s: %v %s", out.Stdout, want, err, out.Stderr)
			}
		})
	}
}

func TestLinesThatCmdWouldCutShort(t *testing.T) {
	for name, c := range map[string]process.Command{
		"a shell line":    {Shell: "exit 0\nexit 1"},
		"an argument":     shimmed(t, "one\ntwo"),
		"a line too long": shimmed(t, strings.Repeat("x", 9000)),
	} {
		if _, err := process.Run(t.Context(), c); !errors.Is(err, process.ErrNotStarted) || !strings.Contains(err.Error(), "cmd.exe") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestProgramsOfAVirtualEnvironment(t *testing.T) {
	root := t.TempDir()
	python := filepath.Join(root, `.venv\Scripts\python.exe`)
	writeFile(t, python, "")
	writeFile(t, filepath.Join(root, ".venv/pyvenv.cfg"), "")
	for _, name := range []string{"python", "python3", ".venv/bin/python", `.venv\Scripts\python`} {
		if got, err := process.NewLocator(root, ".").Find(name, "src"); got != python {
			t.Errorf("%s: got %s, %v", name, got, err)
		}
	}
}

// An editor on Windows ends its server without a signal that could be caught.
func TestChildrenEndWithFixpack(t *testing.T) {
	lock := filepath.Join(t.TempDir(), "lock")
	fixpack := start("runner", lock)
	if !awaitLock(lock, true) {
		t.Error("the child did not start")
	}
	if err := fixpack.Process.Kill(); err != nil {
		t.Error(err)
	}
	_ = fixpack.Wait() // it was killed
	if !awaitLock(lock, false) {
		t.Error("the child survived")
	}
}
