package server_test

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fixpack/fixpack/internal/cli"
)

// asFixpack makes the test binary do what main does.
const asFixpack = "FIXPACK_TEST_MAIN"

func TestMain(m *testing.M) {
	if os.Getenv(asFixpack) != "" {
		os.Exit(cli.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
	}
	os.Exit(m.Run())
}

func fixpack(t testing.TB, dir string, args ...string) *exec.Cmd {
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), asFixpack+"=1")
	return cmd
}

// A process is a server that runs as an editor starts it.
type process struct {
	*editor
	cmd *exec.Cmd
	log bytes.Buffer
}

func launch(t testing.TB, dir string, options ...option) *process {
	return launchCommand(t, dir, fixpack(t, dir, "serve", "--stdio"), options...)
}

func launchCommand(t testing.TB, dir string, cmd *exec.Cmd, options ...option) *process {
	p := &process{cmd: cmd}
	p.cmd.Stderr = &p.log
	in, errIn := p.cmd.StdinPipe()
	out, errOut := p.cmd.StdoutPipe()
	if errIn != nil || errOut != nil || p.cmd.Start() != nil {
		t.Fatal("could not start the server")
	}
	p.editor = attach(t, dir, struct {
		io.Reader
		io.WriteCloser
	}{out, in})
	p.initialize(options...)
	return p
}

// stop leaves standard input open, as editors do, and returns the log.
func (p *process) stop() string {
	p.t.Helper()
	p.call("shutdown", nil, nil)
	p.notify("exit", nil)
	if err := p.cmd.Wait(); err != nil || strings.Contains(p.log.String(), "panic") {
		p.t.Errorf("the server ended with %v:\n%s", err, &p.log)
	}
	return p.log.String()
}

// memoryMB returns one of the figures that Linux keeps on a process.
func memoryMB(t testing.TB, p *process, figure string) (megabytes int) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.cmd.Process.Pid))
	_, rest, _ := strings.Cut(string(status), figure+":")
	var kilobytes int
	if _, scanErr := fmt.Sscan(rest, &kilobytes); err != nil || scanErr != nil {
		t.Skip("there is no /proc to read memory from")
	}
	return kilobytes >> 10
}

func TestSessionOverStandardInputAndOutput(t *testing.T) {
	p := launch(t, project(t, "-- api.py --\n"+api), setting("logLevel", "debug"))
	p.open("api.py")
	equal(t, "codes", p.codes("api.py"), apiCodes)
	p.choose(p.action("api.py", "requests.get", thePack))
	equal(t, "the text", p.text("api.py"), fixedAPI)
	holds(t, "the log", p.stop(), "codeAction/resolve")
}

// example returns a copy of the example project, with more files whose fixes take several rounds or odd bytes.
func example(t *testing.T) string {
	dir := project(t, "-- rounds.py --\nimport requests  \nimport subprocess\n\n\n\n\n"+fetch+"\n\n")
	if err := os.CopyFS(dir, os.DirFS("../testdata/example")); err != nil {
		t.Fatal(err)
	}
	writeFile(t, filepath.Join(dir, "crlf.py"), strings.ReplaceAll(api+"x = '😀' ", "\n", "\r\n"))
	return dir
}

func TestFixAllGivesTheBytesOfTheCommandLine(t *testing.T) {
	applied := example(t)
	if out, err := fixpack(t, applied, "apply", "--allow", "auto").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	inBothFormats(t, func(t *testing.T, format option) {
		e, changed := connect(t, example(t)), 0
		e.initialize(format)
		err := fs.WalkDir(os.DirFS(e.dir), ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			e.open(name)
			for _, a := range e.actions(name, "", "source.fixAll.fixpack") {
				e.choose(a)
				changed++
			}
			equal(t, name, e.text(name), e.disk(fileURI(filepath.Join(applied, name))))
			return nil
		})
		if err != nil || changed < 3 {
			t.Errorf("%d files were fixed: %v", changed, err)
		}
	})
}

func TestFixPacketIsTheCommandLines(t *testing.T) {
	e := connect(t, example(t))
	e.initialize()
	printed, _ := fixpack(t, e.dir, "packet", "--output", "-").Output() // it exits with 1 while violations remain
	var packet object
	e.call("workspace/executeCommand", object{"command": "fixpack.fixPacket"}, &packet)
	equal(t, "the packet", packet, parse[object](t, printed))

	e.openText("rounds.py", "python", "")
	var saved struct {
		URI        string
		Violations int
	}
	e.call("workspace/executeCommand", object{"command": "fixpack.fixPacket", "arguments": []object{{"write": true}}}, &saved)
	equal(t, "the file", saved.URI, e.uri("fix-packet.json"))
	equal(t, "violations", len(parse[struct{ Violations []any }](t, []byte(e.disk(saved.URI))).Violations), saved.Violations)
	if strings.Contains(e.disk(saved.URI), "rounds.py") {
		t.Error("the packet lists a file whose unsaved buffer is clean")
	}
}
