//go:build unix

package cli

import (
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/creack/pty"
)

// onTerminal runs a command whose standard output is a pseudo-terminal of 80 columns. It returns what that shows, less its colours.
func onTerminal(t *testing.T, args ...string) (shown string, code int) {
	t.Helper()
	t.Setenv("TERM", "xterm")
	screen, terminal, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer screen.Close()
	if err := pty.Setsize(terminal, &pty.Winsize{Rows: 24, Cols: 80}); err != nil {
		t.Fatal(err)
	}
	read := make(chan []byte)
	go func() {
		written, _ := io.ReadAll(screen) // on Linux, the end of the output is an error
		read <- written
	}()
	code = Run(args, strings.NewReader(""), terminal, io.Discard)
	terminal.Close()
	return regexp.MustCompile("\r|\x1b\\[[0-9;]*m").ReplaceAllString(string(<-read), ""), code
}

func TestOverviewOnATerminal(t *testing.T) {
	t.Chdir(t.TempDir())
	for i := range longReport {
		writeFile(t, fmt.Sprintf("a%d.py", i), "print(1)\n")
	}
	if shown, _ := onTerminal(t, "analyze"); shown != fixpack(t, "analyze") {
		t.Errorf("a short report is cut:\n%s", shown)
	}

	writeFile(t, "tests/test_a.py", "exec(a)\n")
	writeFile(t, "z.py", "import requests\n\nexec(b)\nrequests.get('"+strings.Repeat("한", 60)+"')\nrequests.get(c)\n")
	shown, code := onTerminal(t, "analyze")
	want := regexp.MustCompile(`(?s)\AThe most important of 19 findings` +
		`.*high\[PY-Q203-EVAL-EXEC\] z.py:3:1.*high\[PY-S101-UNSAFE-HTTP\] z.py:4:1.*한….*low\[PY-Q202-PRINT-IN-SRC\] a0.py:1:1` +
		`.*PY_HTTP_SAFETY, 2 findings.* 15 +15 +0  low +PY-Q202.*19 findings in 17 of 17 files` +
		`.*fixpack analyze --format text .*fixpack init `)
	if code != 1 || !want.MatchString(shown) || strings.Count(shown, "[PY-") != 3 {
		t.Errorf("exit code %d:\n%s", code, shown)
	}
	for line := range strings.SplitSeq(shown, "\n") {
		if columns(line) > 80 {
			t.Errorf("this line is too wide: %s", line)
		}
	}

	piped := fixpack(t, "analyze")
	if all, _ := onTerminal(t, "analyze", "--format", "text"); all != piped || strings.Count(piped, "-->") != 19 {
		t.Errorf("with --format:\n%s\nin a pipe:\n%s", all, piped)
	}
	writeFile(t, "policy.toml", "")
	if shown, _ := onTerminal(t, "analyze"); strings.Contains(shown, "fixpack init") {
		t.Errorf("init is offered to a project that has a policy:\n%s", shown)
	}
}
