package server_test

import (
	"fmt"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/fixpack/fixpack/internal/testenv"
)

// A typist makes random edits in many documents. It keeps requests in flight, and cancels some.
type typist struct {
	*editor
	random   *rand.Rand
	names    []string
	inFlight []func() message
}

func newTypist(e *editor, documents int) *typist {
	y := &typist{editor: e, random: rand.New(rand.NewPCG(1, 2))}
	for i := range documents {
		y.names = append(y.names, fmt.Sprintf("module%d.py", i))
		e.openText(y.names[i], "python", soakText)
	}
	return y
}

var (
	soakText  = imports + strings.Repeat(fetch+"\n\n", 5)
	soakKeys  = []string{"x", " ", "\n", "\r\n", "(", ")", "'", "'''", "😀", "eval(x)\n", "import os\n", "  # noqa", "def f():\n    "}
	soakAsks  = []string{"textDocument/diagnostic", "textDocument/diagnostic", "textDocument/hover", "textDocument/codeAction", "textDocument/codeLens"}
	cancelled = -32800
)

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

func (y *typist) work(edits int) {
	for range edits {
		name := pick(y.random, y.names)
		if y.random.IntN(200) == 0 {
			y.close(name)
			y.openText(name, "python", soakText)
		}
		at := y.strike(name)
		id, wait := y.begin(pick(y.random, soakAsks), with(y.about(name), object{"position": at, "range": span{at, at}}))
		if y.random.IntN(3) == 0 {
			y.notify("$/cancelRequest", object{"id": id})
		}
		if y.inFlight = append(y.inFlight, wait); len(y.inFlight) == 16 {
			y.finish()
		}
	}
	y.finish()
}

// strike replaces a few characters at a random place, and returns that place.
func (y *typist) strike(name string) position {
	text := y.text(name)
	var bounds []int
	for i := range text + "." {
		if i == 0 || !strings.HasPrefix(text[i-1:], "\r\n") {
			bounds = append(bounds, i)
		}
	}
	from := y.random.IntN(len(bounds))
	start, end := y.position(text, bounds[from]), y.position(text, bounds[min(from+y.random.IntN(8), len(bounds)-1)])
	y.edit(name, []textEdit{{span{start, end}, pick(y.random, soakKeys)}})
	return start
}

func (y *typist) finish() {
	for _, wait := range y.inFlight {
		if err := wait().Error; err != nil && err.Code != cancelled {
			y.t.Fatalf("a request failed: %s", err.Message)
		}
	}
	y.inFlight = nil
}

// check compares each document's diagnostics with those that a new server gives for its text.
func (y *typist) check() {
	fresh := start(y.t, "")
	for _, name := range y.names {
		fresh.openText(name, "python", y.text(name))
		equal(y.t, "the diagnostics of "+name, y.diagnostics(name), fresh.diagnostics(name))
	}
}

func TestSoak(t *testing.T) {
	for client, capability := range map[string]option{"pull": notResolving, "push": pushing} {
		t.Run(client, func(t *testing.T) {
			y := newTypist(start(t, "", capability), 20)
			y.work(600)
			y.check()
			if client == "push" {
				for _, name := range y.names {
					y.awaitPush(name, y.codes(name))
				}
			}
		})
	}
}

// The server is a process of its own here, so that its resident memory, C heap included, can be read.
func TestLongSoakLevelsOff(t *testing.T) {
	testenv.Long(t)
	const documents, edits, stages = 200, 100_000, 10
	p := launch(t, t.TempDir())
	y := newTypist(p.editor, documents)
	var resident []int
	for range stages {
		y.work(edits / stages)
		resident = append(resident, memoryMB(t, p, "VmRSS"))
	}
	y.check()
	p.stop()
	t.Logf("resident MB after each %d edits: %v", edits/stages, resident)
	if raceDetectorOn() {
		return // its own records grow with the run, and count as resident memory
	}
	if early, late := slices.Max(resident[:stages/2]), slices.Max(resident[stages/2:]); late > early*6/5 {
		t.Errorf("resident memory grew from %d MB in the first half to %d MB in the second", early, late)
	}
}

func raceDetectorOn() bool {
	build, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}
