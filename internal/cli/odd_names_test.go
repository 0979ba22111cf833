//go:build linux

package cli_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/fixpack/fixpack/internal/cli"
)

// oddNames are all legal on Linux.
var oddNames = []string{
	"plain.py", " lead.py", "trail /a.py", " lead/a.py", "two  spaces.py", "tab\t.py", "cr\r.py", "no\u00a0break.py", "\u00a0.py",
	"new\n::error::line.py", "::error::start.py", " ::error::indented.py", "old##[error].py", `"quoted".py`, "it's.py", `back\slash.py`,
	"`ticks`.py", "-dash.py", "latin\xe9.py", "bidi\u202e.py", "escape\x1b[2J.py", "한글.py", "a b/c.py", "100%,:.py", "script ",
}

const (
	untidy = "#!/usr/bin/env python3\nx = 1 \n"
	tidy   = "#!/usr/bin/env python3\nx = 1\n"
)

// enterOddProject makes a repository that has an untidy file of each name the working directory.
func enterOddProject(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range oddNames {
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(untidy), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	runProgram(t, "", "git", "init", "-q")
}

func runProgram(t *testing.T, stdin, program string, args ...string) string {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Stdin = strings.NewReader(stdin)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s", program, args, err, out)
	}
	return string(out)
}

var ciCommand = regexp.MustCompile(`(?m)^\s*::.*|##\[|\x1b`)

// runSafely runs a command, checks its exit code and that a CI runner would obey
// nothing in its messages, and returns its standard output.
func runSafely(t *testing.T, code int, stdin string, args ...string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	if got := cli.Run(args, strings.NewReader(stdin), &stdout, &stderr); got != code {
		t.Fatalf("fixpack %q: exit code %d, want %d\n%s", args, got, code, &stderr)
	}
	wantNoCommand(t, stderr.String())
	return stdout.String()
}

func wantNoCommand(t *testing.T, output string) {
	t.Helper()
	if found := ciCommand.FindString(output); found != "" {
		t.Errorf("%q stands in\n%s", found, output)
	}
}

func wantAll(t *testing.T, want string) {
	t.Helper()
	for _, name := range oddNames {
		if got, err := os.ReadFile(name); string(got) != want {
			t.Errorf("%q holds %q (%v), want %q", name, got, err, want)
		}
	}
}

func TestOddNamesAreFixedAndReverted(t *testing.T) {
	enterOddProject(t)
	wantNoCommand(t, runSafely(t, 0, "", "apply"))
	wantAll(t, tidy)
	wantNoCommand(t, runSafely(t, 0, "", "journal"))
	wantNoCommand(t, runSafely(t, 0, "", "revert"))
	wantAll(t, untidy)
	for _, name := range oddNames { // a message about one file names it
		runSafely(t, 0, "", "skiplist", "remove", "--all")
		wantNoCommand(t, runSafely(t, 0, "", "apply", "--", name))
		wantNoCommand(t, runSafely(t, 0, "", "revert"))
	}
}

func TestGitAppliesADiffOfOddNames(t *testing.T) {
	enterOddProject(t)
	runProgram(t, runSafely(t, 0, "", "refactor"), "git", "apply")
	wantAll(t, tidy)
}

func TestEveryFormatCarriesOddNames(t *testing.T) {
	for _, format := range []string{"diff", "v4a", "compact"} {
		t.Run(format, func(t *testing.T) {
			enterOddProject(t)
			wantNoCommand(t, runSafely(t, 0, runSafely(t, 0, "", "refactor", "--format", format), "patch", "apply"))
			wantAll(t, tidy)
		})
	}
}

func TestPacketPatchesCarryOddNames(t *testing.T) {
	enterOddProject(t)
	var packet struct{ Violations []struct{ Patch string } }
	if err := json.Unmarshal([]byte(runSafely(t, 1, "", "packet", "--output", "-")), &packet); err != nil {
		t.Fatal(err)
	}
	for _, v := range packet.Violations {
		wantNoCommand(t, runSafely(t, 0, v.Patch, "patch", "apply"))
	}
	wantAll(t, tidy)
}

func TestOddNamesStayText(t *testing.T) {
	enterOddProject(t)
	for _, args := range [][]string{{"analyze"}, {"analyze", "--format", "concise", "--show-packs"}} {
		wantNoCommand(t, runSafely(t, 1, "", args...))
	}
	wantNoCommand(t, runSafely(t, 0, "", "anchors", "list"))
	wantNoCommand(t, runSafely(t, 0, "", "anchors", "suggest", "error line"))
	for _, name := range oddNames {
		runSafely(t, 2, "", "analyze", "--", name+"x")
	}
	annotation := regexp.MustCompile(`^::notice title=[\w-]+(,file=[^:,]+(,\w+=\d+)+)?::`)
	for line := range strings.Lines(runSafely(t, 1, "", "analyze", "--format", "github")) {
		if !annotation.MatchString(line) {
			wantNoCommand(t, line)
		}
	}
}

func TestSuggestedCommandsNameOddFiles(t *testing.T) {
	enterOddProject(t)
	suggestion := regexp.MustCompile(`(?m)^  fixpack refactor (.*?) +# preview`)
	for _, name := range oddNames {
		word := suggestion.FindStringSubmatch(runSafely(t, 1, "", "analyze", "--", name))[1]
		if got := runProgram(t, "", "bash", "-c", "printf %s "+word); strings.TrimPrefix(got, "./") != name {
			t.Errorf("the shell reads %s as %q, want %q", word, got, name)
		}
	}
}
