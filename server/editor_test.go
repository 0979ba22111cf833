package server_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/tools/txtar"

	"github.com/fixpack/fixpack/internal/system"
	"github.com/fixpack/fixpack/internal/testenv"
	"github.com/fixpack/fixpack/server"
)

// patience bounds every wait. It is only ever used up by a test that fails.
const patience = 30 * time.Second

type object = map[string]any

// An editor is a scripted client. It shares no code with the server, so that a
// mistake in positions or JSON cannot cancel out.
type editor struct {
	t        testing.TB
	dir      string
	conn     io.ReadWriteCloser
	encoding string
	// capabilities are the server's, and ended receives what Serve returned.
	capabilities object
	ended        chan error

	writing sync.Mutex
	mu      sync.Mutex
	lastID  int
	waiting map[int]chan message
	heard   []message // the server's requests and notifications
	buffers map[string]*buffer
	// section answers workspace/configuration.
	section any
	// ignoreEdits makes workspace/applyEdit report success and do nothing, as Neovim can.
	ignoreEdits bool
	// unanswered is a method whose requests get no answer.
	unanswered string
	// chosen answers window/showMessageRequest. It must be set before initialize.
	chosen string
}

type message struct {
	ID     json.RawMessage
	Method string
	Params json.RawMessage
	Result json.RawMessage
	Error  *responseError
}

type responseError struct {
	Code    int
	Message string
}

// An option changes the parameters of initialize.
type option func(params object)

// set stores value at a dotted path; nil removes what is there.
func set(path string, value any) option {
	return func(at object) {
		keys := strings.Split(path, ".")
		for _, key := range keys[:len(keys)-1] {
			if at[key] == nil {
				at[key] = object{}
			}
			at = at[key].(object)
		}
		if at[keys[len(keys)-1]] = value; value == nil {
			delete(at, keys[len(keys)-1])
		}
	}
}

func setting(name string, value any) option { return set("initializationOptions."+name, value) }

var (
	pushing      = set("capabilities.textDocument.diagnostic", nil)
	notResolving = set("capabilities.textDocument.codeAction.resolveSupport", nil)
)

// project writes the files of a txtar archive into a new folder.
func project(t testing.TB, archive string) string {
	t.Helper()
	if strings.Contains(archive, "-- tool --\n#!") {
		testenv.POSIX(t, "a shell script as a program")
	}
	dir := t.TempDir()
	for _, file := range txtar.Parse([]byte(archive)).Files {
		writeFile(t, filepath.Join(dir, file.Name), string(file.Data))
	}
	return dir
}

func writeFile(t testing.TB, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	// A rename keeps the server from reading half a policy.
	if err := os.WriteFile(path+".new", []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	if err := system.Rename(path+".new", path); err != nil {
		t.Fatal(err)
	}
}

// start returns an initialized editor whose workspace holds the files of a txtar archive.
func start(t testing.TB, archive string, options ...option) *editor {
	t.Helper()
	e := connect(t, project(t, archive))
	e.initialize(options...)
	return e
}

// connect returns an editor on a new server that has not been initialized.
func connect(t testing.TB, dir string) *editor {
	near, far := net.Pipe()
	e := attach(t, dir, near)
	ctx, cancel := context.WithCancel(context.Background())
	log, done := new(strings.Builder), make(chan struct{})
	go func() {
		defer close(done)
		e.ended <- server.Serve(ctx, far, server.Options{Log: lockedWriter{&e.mu, log}})
	}()
	t.Cleanup(func() {
		// The last change may still be on its way into the journal. With no server, the request is not answered.
		answered := make(chan message, 1)
		e.mu.Lock()
		e.waiting[-1] = answered
		e.mu.Unlock()
		go e.send(object{"id": -1, "method": "$/unknown"})
		select {
		case <-answered:
		case <-done:
		}
		cancel()
		<-done
		e.mu.Lock()
		defer e.mu.Unlock()
		if strings.Contains(log.String(), "panic") {
			t.Errorf("the server's log:\n%s", log)
		}
	})
	return e
}

type lockedWriter struct {
	mu *sync.Mutex
	w  io.Writer
}

func (l lockedWriter) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.w.Write(p)
}

func attach(t testing.TB, dir string, conn io.ReadWriteCloser) *editor {
	e := &editor{t: t, dir: dir, conn: conn, ended: make(chan error, 1), waiting: map[int]chan message{}, buffers: map[string]*buffer{}}
	go e.listen()
	return e
}

// initialize offers what VS Code offers, unless options say otherwise.
func (e *editor) initialize(options ...option) {
	e.t.Helper()
	params := object{
		"rootUri":          e.uri(""),
		"workspaceFolders": []object{{"uri": e.uri(""), "name": "root"}},
		"capabilities": object{
			"workspace": object{
				"applyEdit":     true,
				"workspaceEdit": object{"documentChanges": true, "resourceOperations": []string{"create", "rename", "delete"}},
				"diagnostics":   object{"refreshSupport": true},
				"codeLens":      object{"refreshSupport": true},
			},
			"textDocument": object{
				"diagnostic": object{},
				"hover":      object{"contentFormat": []string{"markdown"}},
				"codeAction": object{
					"codeActionLiteralSupport": object{"codeActionKind": object{"valueSet": []string{"quickfix", "refactor", "source"}}},
					"dataSupport":              true,
					"resolveSupport":           object{"properties": []string{"edit"}},
				},
			},
			"window": object{"showDocument": object{"support": true}, "workDoneProgress": true},
		},
	}
	for _, apply := range options {
		apply(params)
	}
	var result struct{ Capabilities object }
	e.call("initialize", params, &result)
	e.capabilities, e.encoding = result.Capabilities, result.Capabilities["positionEncoding"].(string)
	e.notify("initialized", object{})
}

func (e *editor) listen() {
	for in := bufio.NewReader(e.conn); ; {
		var size int
		if _, err := fmt.Fscanf(in, "Content-Length: %d\n\n", &size); err != nil {
			return
		}
		var m message
		body := make([]byte, size)
		if _, err := io.ReadFull(in, body); err != nil {
			return
		}
		if err := json.Unmarshal(body, &m); err != nil {
			e.t.Errorf("the server sent %q: %v", body, err)
		}
		e.receive(m)
	}
}

func (e *editor) receive(m message) {
	e.mu.Lock()
	defer e.mu.Unlock()
	var id int
	if m.Method == "" && json.Unmarshal(m.ID, &id) == nil && e.waiting[id] != nil {
		e.waiting[id] <- m
		delete(e.waiting, id)
		return
	}
	e.heard = append(e.heard, m)
	if m.Method != "" && m.ID != nil && m.Method != e.unanswered {
		section, ignoreEdits := e.section, e.ignoreEdits
		go func() { e.send(object{"id": m.ID, "result": e.answer(m, section, ignoreEdits)}) }()
	}
}

func (e *editor) answer(m message, section any, ignoreEdits bool) any {
	switch m.Method {
	case "workspace/configuration":
		return []any{section}
	case "window/showMessageRequest":
		return object{"title": e.chosen}
	case "window/showDocument":
		return object{"success": true}
	case "workspace/applyEdit":
		if !ignoreEdits {
			e.apply(parse[struct{ Edit *workspaceEdit }](e.t, m.Params).Edit)
		}
		return object{"applied": true}
	}
	return nil
}

func parse[T any](t testing.TB, raw []byte) (value T) {
	t.Helper()
	if err := json.Unmarshal(raw, &value); err != nil {
		t.Errorf("%s: %v", raw, err)
	}
	return value
}

func (e *editor) send(m object) {
	m["jsonrpc"] = "2.0"
	body, err := json.Marshal(m)
	if err != nil {
		e.t.Error(err)
	}
	e.sendRaw(string(body))
}

func (e *editor) sendRaw(body string) {
	e.writing.Lock()
	defer e.writing.Unlock()
	fmt.Fprintf(e.conn, "Content-Length: %d\r\n\r\n%s", len(body), body)
}

func (e *editor) notify(method string, params any) {
	e.send(object{"method": method, "params": params})
}

// begin sends a request, and returns its ID and a function that waits for the response.
func (e *editor) begin(method string, params any) (int, func() message) {
	response := make(chan message, 1)
	e.mu.Lock()
	e.lastID++
	id := e.lastID
	e.waiting[id] = response
	e.mu.Unlock()
	e.send(object{"id": id, "method": method, "params": params})
	return id, func() message { return receiveFrom(e.t, response, "an answer to "+method) }
}

func receiveFrom[T any](t testing.TB, from <-chan T, what string) (value T) {
	t.Helper()
	select {
	case value = <-from:
	case <-time.After(patience):
		t.Fatalf("gave up waiting for %s", what)
	}
	return value
}

// try makes a request that may fail.
func (e *editor) try(method string, params, result any) *responseError {
	e.t.Helper()
	_, wait := e.begin(method, params)
	m := wait()
	if m.Error == nil && result != nil {
		if err := json.Unmarshal(m.Result, result); err != nil {
			e.t.Fatalf("%s answered %s: %v", method, m.Result, err)
		}
	}
	return m.Error
}

func (e *editor) call(method string, params, result any) {
	e.t.Helper()
	if err := e.try(method, params, result); err != nil {
		e.t.Fatalf("%s failed: %s", method, err.Message)
	}
}

// settle returns once the server has dealt with every notification so far.
func (e *editor) settle() { e.try("$/unknown", nil, nil) }

// sent returns the parameters of the server's messages of one method so far.
func (e *editor) sent(method string) (params []json.RawMessage) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, m := range e.heard {
		if m.Method == method {
			params = append(params, m.Params)
		}
	}
	return params
}

// messages returns what the user has been shown so far.
func (e *editor) messages() (shown []string) {
	e.settle()
	for _, params := range e.sent("window/showMessage") {
		shown = append(shown, parse[struct{ Message string }](e.t, params).Message)
	}
	return shown
}

func (e *editor) await(what string, holds func() bool) {
	e.t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			e.t.Fatalf("gave up waiting for %s; the user saw %q", what, e.messages())
		}
	}
}

func (e *editor) awaitMessage(part string) {
	e.t.Helper()
	e.await("a message with "+part, func() bool {
		return slices.ContainsFunc(e.messages(), func(shown string) bool { return strings.Contains(shown, part) })
	})
}

// with returns a copy of params that also holds more.
func with(params, more object) object {
	all := maps.Clone(params)
	maps.Copy(all, more)
	return all
}
