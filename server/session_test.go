package server_test

import (
	"strings"
	"testing"
)

func codeOf(err *responseError) int {
	if err == nil {
		return 0
	}
	return err.Code
}

func TestLifecycle(t *testing.T) {
	e := connect(t, t.TempDir())
	e.openText("early.py", "python", api)
	equal(t, "a request before initialize", codeOf(e.try("textDocument/hover", e.about("a.py"), nil)), -32002)
	e.initialize()
	equal(t, "a second initialize", codeOf(e.try("initialize", object{}, nil)), -32600)
	e.call("shutdown", nil, nil)
	equal(t, "a request after shutdown", codeOf(e.try("textDocument/hover", e.about("a.py"), nil)), -32600)
	e.notify("exit", nil)
	equal(t, "the result", receiveFrom(t, e.ended, "the end"), nil)
}

func TestExitWithoutShutdownIsAnError(t *testing.T) {
	e := start(t, "")
	e.notify("exit", nil)
	if receiveFrom(t, e.ended, "the end") == nil {
		t.Error("Serve returned nil")
	}
}

func TestServerEndsWithItsClient(t *testing.T) {
	t.Run("the connection breaks off in a message", func(t *testing.T) {
		e := startAPI(t, "")
		if _, err := e.conn.Write([]byte("Content-Length: 99\r\n\r\n{")); err != nil {
			t.Fatal(err)
		}
		e.conn.Close()
		equal(t, "the result", receiveFrom(t, e.ended, "the end"), nil)
	})
	t.Run("the process dies and the connection stays open", func(t *testing.T) {
		client := launch(t, t.TempDir()) // any process will do that runs until it is told to stop
		e := start(t, "", set("processId", client.cmd.Process.Pid))
		client.stop()
		equal(t, "the result", receiveFrom(t, e.ended, "the end"), nil)
	})
}

func TestBadRequestsGetAClearAnswer(t *testing.T) {
	e := startAPI(t, "")
	run := func(name string, arguments ...any) object { return object{"command": name, "arguments": arguments} }
	for _, c := range []struct {
		method string
		params any
		code   int
		words  string
	}{
		{"textDocument/rename", object{}, -32601, "textDocument/rename"},
		{"textDocument/hover", object{"position": "here"}, -32602, "textDocument/hover"},
		{"textDocument/codeAction", []int{1}, -32602, "textDocument/codeAction"},
		{"codeAction/resolve", object{"title": "x", "data": 7}, -32602, "codeAction/resolve"},
		{"codeAction/resolve", object{"title": "x", "data": object{"do": "dance", "uri": e.uri("api.py")}}, -32803, "dance"},
		{"workspace/executeCommand", run("fixpack.dance"), -32602, "fixpack.applyPatch"},
		{"workspace/executeCommand", run("fixpack.applyPatch"), -32602, `"patch"`},
		{"workspace/executeCommand", run("fixpack.applyPatch", "text"), -32602, "fixpack.applyPatch"},
		{"workspace/executeCommand", run("fixpack.skipPack", object{"pack": "nope"}), -32602, "12 hex digits"},
	} {
		err := e.try(c.method, c.params, nil)
		if equal(t, "the code for "+c.method, codeOf(err), c.code); err != nil {
			holds(t, "the message", err.Message, c.words)
		}
	}
	e.sendRaw(`{"jsonrpc": "2.0", "id": `)
	e.notify("textDocument/didOpen", 7)
	e.notify("textDocument/didChange", e.about("closed.py"))
	e.call("textDocument/hover", with(e.about("api.py"), object{"position": position{999, 999}}), nil)
	e.call("textDocument/hover", e.about("closed.py"), nil)
	equal(t, "codes afterwards", e.codes("api.py"), apiCodes)
}

func TestMissedChangeStopsAllEdits(t *testing.T) {
	for name, change := range map[string]any{
		"a backward range": object{"range": span{position{3, 0}, position{1, 0}}, "text": ""},
		"a negative line":  object{"range": span{position{-1, 0}, position{1, 0}}, "text": ""},
		"no text":          object{"range": span{}, "text": 7},
		"no object":        nil,
	} {
		t.Run(name, func(t *testing.T) {
			e := startAPI(t, "")
			e.notify("textDocument/didChange", object{"textDocument": object{"uri": e.uri("api.py"), "version": 2}, "contentChanges": []any{change}})
			e.awaitMessage("open it again")
			equal(t, "actions", titles(e.actions("api.py", "requests.get")), nil)
			holds(t, "a patch's result", e.run("applyPatch", object{"patch": "*** Update File: api.py\n@@ def fetch\n+    pass\n"}).Message, "open it again")

			e.notify("textDocument/didChange", object{"textDocument": object{"uri": e.uri("api.py"), "version": 3}, "contentChanges": []object{{"text": api}}})
			equal(t, "codes once the whole text is sent", e.codes("api.py"), apiCodes)
		})
	}
}

func TestDocumentWithTooManyFindingsDoesNotLookClean(t *testing.T) {
	e := start(t, "")
	e.openText("a.py", "python", strings.Repeat("# \n", 100_001))
	equal(t, "codes", e.codes("a.py"), "too-large")
	equal(t, "codes when asked again", e.codes("a.py"), "too-large")
	equal(t, "messages", len(e.messages()), 1)
	holds(t, "the message", e.messages()[0], "a.py", "100,000 findings")

	e.notify("textDocument/didChange", with(e.about("a.py"), object{"contentChanges": []object{{"text": "eval(x)\n"}}}))
	equal(t, "codes without them", e.codes("a.py"), "PY-Q203-EVAL-EXEC")
}

func TestDocumentThatCannotBeCheckedIsExcusedOnce(t *testing.T) {
	for reason, excess := range map[string]string{"NUL": "\x00", "10 MB": strings.Repeat("#", 10<<20)} {
		t.Run(reason, func(t *testing.T) {
			e := start(t, "")
			e.openText("a.py", "python", "eval(x)\n"+excess)
			equal(t, "codes", e.codes("a.py"), "")
			e.edit("a.py", []textEdit{{NewText: "y = "}})
			equal(t, "codes", e.codes("a.py"), "")
			equal(t, "messages", len(e.messages()), 1)
			holds(t, "the message", e.messages()[0], "a.py", reason)

			e.notify("textDocument/didChange", with(e.about("a.py"), object{"contentChanges": []object{{"text": "eval(x)\n"}}}))
			equal(t, "codes without it", e.codes("a.py"), "PY-Q203-EVAL-EXEC")
		})
	}
}

func TestChangesAreAppliedInOrder(t *testing.T) {
	e := start(t, "")
	e.openText("a.py", "python", "")
	var answers []func() message
	for line := range 300 {
		at := position{Line: line}
		e.edit("a.py", []textEdit{{span{at, at}, "eval(x)\n"}})
		_, wait := e.begin("textDocument/diagnostic", e.about("a.py"))
		answers = append(answers, wait)
	}
	for line, wait := range answers {
		equal(t, "findings at the time of the request", len(parse[struct{ Items []any }](t, wait().Result).Items), line+1)
	}
}

// The request waits for the client to answer one of the server's, so it is sure to be under way.
func TestCancellation(t *testing.T) {
	e := startAPI(t, "")
	a := e.action("api.py", "requests.get", "in the project")
	e.mu.Lock()
	e.unanswered = "window/workDoneProgress/create"
	e.mu.Unlock()
	id, wait := e.begin("codeAction/resolve", a.raw)
	equal(t, "codes meanwhile", e.codes("api.py"), apiCodes)
	e.notify("$/cancelRequest", object{"id": id})
	equal(t, "the code", codeOf(wait().Error), -32800)
	equal(t, "messages", e.messages(), nil)
}
