package server_test

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fixpack/fixpack/internal/testenv"
)

const subject = "subject.py"

// A race is fixpack and Ruff's server on the same file.
type race struct {
	dir      string
	file     string
	lines    []string
	commands [2][]string
	servers  [2]*process
	version  int
}

// newRace repeats Python's _pydecimal.py. Each copy has names of its own, or the copies would share their parses.
func newRace(b *testing.B, program string, copies int) *race {
	data, err := os.ReadFile(filepath.Join(testenv.PythonLibrary(b), "_pydecimal.py"))
	if err != nil {
		b.Fatal(err)
	}
	src, definition := string(data), regexp.MustCompile(`(?m)^( *(?:def|class) \w+)`)
	for n := 1; n < copies; n++ {
		src += definition.ReplaceAllString(string(data), fmt.Sprintf("${1}_%d", n))
	}
	return &race{
		dir:      project(b, "-- ruff.toml --\n"+testenv.RuffConfig+"-- "+subject+" --\n"+src),
		file:     subject,
		lines:    strings.Split(src, "\n"),
		commands: [2][]string{{program, "serve"}, {testenv.Tool(b, "ruff"), "server"}},
	}
}

func (r *race) start(b *testing.B, runner int) {
	p := launchCommand(b, r.dir, exec.Command(r.commands[runner][0], r.commands[runner][1:]...))
	p.open(r.file)
	if r.servers[runner] = p; len(p.diagnostics(r.file)) == 0 {
		b.Fatal("there are no diagnostics")
	}
}

func (r *race) stop() {
	for _, p := range r.servers {
		p.stop()
	}
}

func (r *race) typeIn(runner int, at span, text string) []diagnostic {
	return r.send(runner, object{"range": at, "text": text})
}

// spots returns the ends of the names that the first group of pattern matches, at most one in a line.
func (r *race) spots(pattern string) (spots []position) {
	name := regexp.MustCompile(pattern)
	for n, line := range r.lines {
		if found := name.FindStringSubmatchIndex(line); found != nil {
			spots = append(spots, position{n, found[3]})
		}
	}
	return spots
}

const pythonVariable = `^ +([a-z_]+) = `

// keystrokes lengthens the names of variables, so that each text is new to both servers.
func (r *race) keystrokes(b *testing.B) {
	spots := r.spots(pythonVariable)
	var laps testenv.Laps
	for random := rand.New(rand.NewPCG(1, 1)); b.Loop(); {
		at := pick(random, spots)
		laps.Time(func(runner int) { r.typeIn(runner, span{at, at}, "x") })
	}
	laps.Report(b)
	end := position{Line: len(r.lines) - 1}
	for runner := range r.servers {
		if !slices.ContainsFunc(r.typeIn(runner, span{end, end}, "eval(x)\n"), func(d diagnostic) bool { return d.Range.Start == end }) {
			b.Fatal("a server's diagnostics are stale")
		}
	}
}

// send sends changes, and returns the diagnostics after them. It does not keep the text, which would cost more than the server's work.
func (r *race) send(runner int, changes ...object) []diagnostic {
	p := r.servers[runner]
	r.version++
	p.notify("textDocument/didChange", object{
		"textDocument": object{"uri": p.uri(r.file), "version": r.version + 1}, "contentChanges": changes,
	})
	return p.diagnostics(r.file)
}

func (r *race) fixAll(b *testing.B) {
	var laps testenv.Laps
	src := strings.Join(r.lines, "\n")
	for n := 0; b.Loop(); n++ {
		for runner := range r.servers {
			r.send(runner, object{"text": fmt.Sprintf("%s# note %d \n", src, n)})
		}
		var fixes [2]*workspaceEdit
		laps.Time(func(runner int) {
			p := r.servers[runner]
			resolved, err := p.resolve(p.actionsAt(subject, span{}, "source.fixAll")[0])
			if err != nil || resolved.Edit == nil {
				b.Fatalf("there is no fix for the trailing space: %v", err)
			}
			fixes[runner] = resolved.Edit
		})
		// As an editor would, make fixpack's edit. Until it is seen, the next one has to wait.
		var changes []object
		for _, edit := range slices.Backward(fixes[0].DocumentChanges[0].Edits) {
			changes = append(changes, object{"range": edit.Range, "text": edit.NewText})
		}
		r.send(0, changes...)
	}
	laps.Report(b)
}

// BenchmarkAgainstRuff times both servers in turn. Run it with -benchtime 200x.
func BenchmarkAgainstRuff(b *testing.B) {
	program := testenv.Program(b)
	for _, copies := range []int{1, 10} {
		r := newRace(b, program, copies)
		name := fmt.Sprint(len(r.lines)-1, " lines/")
		b.Run(name+"start", func(b *testing.B) {
			var laps testenv.Laps
			for b.Loop() {
				laps.Time(func(runner int) { r.start(b, runner) })
				r.stop()
			}
			laps.Report(b)
		})
		r.start(b, 0)
		r.start(b, 1)
		b.Run(name+"keystroke", r.keystrokes)
		b.Run(name+"fix all", r.fixAll)
		b.Run(name+"peak memory", func(b *testing.B) {
			r.servers[0].suggest("round a number") // so that the anchor index counts
			ours, ruffs := memoryMB(b, r.servers[0], "VmHWM"), memoryMB(b, r.servers[1], "VmHWM")
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(ours), "fixpack-MB")
			b.ReportMetric(float64(ruffs), "ruff-MB")
			b.ReportMetric(float64(ours)/float64(ruffs), "ratio")
		})
		r.stop()
	}
}

// BenchmarkKeystrokeWithRuff times a keystroke in a server that runs Ruff, against one that does not.
func BenchmarkKeystrokeWithRuff(b *testing.B) {
	program := testenv.Program(b)
	b.Setenv("XDG_CONFIG_HOME", b.TempDir())
	r := newRace(b, program, 1)
	writeFile(b, filepath.Join(r.dir, "linted.toml"), "[linters.ruff]\n")
	if out, err := fixpack(b, r.dir, "trust", "--policy", "linted.toml").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	r.commands = [2][]string{{program, "serve", "--policy", filepath.Join(r.dir, "linted.toml")}, {program, "serve"}}
	r.start(b, 0)
	r.start(b, 1)
	defer r.stop()
	r.servers[0].await("Ruff's findings", func() bool { return strings.Contains(r.servers[0].codes(subject), "RUFF-") })
	r.keystrokes(b)
}

// BenchmarkSuggestAnchors times a whole query, with its look for changed files, on 1,000 files of Go's library.
func BenchmarkSuggestAnchors(b *testing.B) {
	library, dir := testenv.GoLibrary(b), b.TempDir()
	paths, _ := filepath.Glob(filepath.Join(library, "*", "*", "*.go"))
	for i := range 1000 {
		path := paths[i*len(paths)/1000]
		data, err := os.ReadFile(path)
		if err != nil {
			b.Fatal(err)
		}
		writeFile(b, filepath.Join(dir, strings.TrimPrefix(path, library)), string(data))
	}
	p := launch(b, dir)
	defer p.stop()
	p.suggest("wait for the index")
	for _, c := range []struct{ name, request string }{
		{"English", "return an error when the name of a file type is an empty string"},
		{"Korean", "핸드셰이크 중 체크섬이 틀리면 오류를 반환하고 연결을 닫도록 수정"},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				if len(p.suggest(c.request)) == 0 {
					b.Fatal("there are no suggestions")
				}
			}
			b.ReportMetric(float64(memoryMB(b, p, "VmHWM")), "peak-MB")
		})
	}
}

// BenchmarkLargeWorkspace times keystrokes in a server that lists 50,000 files, against one that has
// the same workspace and no list. The files are Python's library, over and over. Run it with -benchtime 2000x.
func BenchmarkLargeWorkspace(b *testing.B) {
	const files = 50_000
	program := testenv.Program(b)
	r := newRace(b, program, 1)
	r.commands[1] = r.commands[0]
	linkLibrary(b, r.dir, files)
	r.start(b, 0)
	r.start(b, 1)
	defer r.stop()
	lister := r.servers[0]
	isScanning := func() bool { return lister.list(object{"wait": false}).Scanning }
	began := time.Now()
	isScanning()
	time.Sleep(5 * time.Second) // so that the scan is at full speed when the typing begins
	b.Run("keystroke during the scan", r.keystrokes)
	if !isScanning() {
		b.Fatal("the scan was over before the keystrokes were; take fewer")
	}
	for isScanning() {
		time.Sleep(time.Second / 2) // as a view that is open would
	}
	scanned := time.Since(began)
	b.Run("keystroke afterwards", r.keystrokes)
	b.Run("list", func(b *testing.B) {
		asked := time.Now()
		last := lister.list(object{"wait": false})
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(float64(time.Since(asked).Milliseconds()), "query-ms")
		b.ReportMetric(scanned.Seconds(), "scan-s")
		b.ReportMetric(float64(last.Findings), "findings")
		b.ReportMetric(float64(memoryMB(b, lister, "VmHWM")), "peak-MB")
	})
}

// linkLibrary fills dir with copies of Python's library up to a number of files. All but the first are hard links.
func linkLibrary(b *testing.B, dir string, files int) {
	library := testenv.PythonLibrary(b)
	var names []string
	err := fs.WalkDir(os.DirFS(library), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == "site-packages" {
			return fs.SkipDir
		}
		if err != nil || filepath.Ext(name) != ".py" {
			return err
		}
		names = append(names, name)
		data, err := os.ReadFile(filepath.Join(library, name))
		writeFile(b, filepath.Join(dir, "copy0", name), string(data))
		return err
	})
	for i := len(names); i < files && err == nil; i++ {
		name := names[i%len(names)]
		link := filepath.Join(dir, fmt.Sprint("copy", i/len(names)), name)
		err = errors.Join(os.MkdirAll(filepath.Dir(link), 0o755), os.Link(filepath.Join(dir, "copy0", name), link))
	}
	if err != nil {
		b.Fatal(err)
	}
}
