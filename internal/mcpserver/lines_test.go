package mcpserver_test

import (
	"bufio"
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/fixpack/fixpack/internal/mcpserver"
	"github.com/fixpack/fixpack/internal/project"
)

const ping = `{"jsonrpc":"2.0","id":"ping","method":"ping"}`

// A rawClient writes lines that the SDK's client would not.
type rawClient struct {
	*testing.T
	out io.Writer
	in  *bufio.Reader
}

func startRaw(t *testing.T, version string) rawClient {
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	empty := must(project.Open(t.TempDir(), project.Config{}))
	go func() {
		err := mcpserver.Serve(t.Context(), empty, "test", serverIn, serverOut, nil)
		serverOut.CloseWithError(err)
		serverIn.CloseWithError(err)
	}()
	t.Cleanup(func() { clientOut.Close(); clientIn.Close() })
	c := rawClient{t, clientOut, bufio.NewReader(clientIn)}
	c.send(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"` + version + `","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`)
	c.receive()
	return c
}

// send does not wait, since a pipe holds nothing and the server may answer before it reads on.
func (c rawClient) send(line string) { go io.WriteString(c.out, line+"\n") } //nolint:errcheck // receive reports a closed pipe

func (c rawClient) receive() string {
	c.Helper()
	line, err := c.in.ReadString('\n')
	if err != nil {
		c.Fatalf("the server has ended: %v", err)
	}
	return line
}

func (c rawClient) wantAnswer(line, id string, code int) {
	c.Helper()
	c.send(line)
	var answer struct {
		ID    json.RawMessage
		Error struct{ Code int }
	}
	got := c.receive()
	if err := json.Unmarshal([]byte(got), &answer); err != nil || string(answer.ID) != id || answer.Error.Code != code {
		c.Errorf("%.80q got %s, want ID %s and code %d", line, got, id, code)
	}
}

func TestABadLineGetsAnErrorAndTheServerGoesOn(t *testing.T) {
	const parseError, invalidRequest = -32700, -32600
	c := startRaw(t, "2025-06-18")
	for _, bad := range []struct {
		line, id string
		code     int
	}{
		{"hello", "null", parseError},
		{`{"jsonrpc":"2.0","id":1,`, "null", parseError},
		{"\xff\x00", "null", parseError},
		{ping + ping, "null", parseError},
		{`"` + strings.Repeat("x", 65<<20) + `"`, "null", parseError},
		{"null", "null", invalidRequest},
		{"{}", "null", invalidRequest},
		{"[]", "null", invalidRequest},
		{"[" + ping + "]", "null", invalidRequest},
		{`{"id":7,"method":"ping"}`, "7", invalidRequest},
		{`{"jsonrpc":"2.0","id":"a","method":1}`, `"a"`, invalidRequest},
		{`{"jsonrpc":"2.0","id":{},"method":"ping"}`, "null", invalidRequest},
		{"\uFEFF " + ping + " \r", `"ping"`, 0},
		{"\n\r\n" + ping, `"ping"`, 0},
	} {
		c.wantAnswer(bad.line, bad.id, bad.code)
	}
}

func TestAnOldClientMaySendBatches(t *testing.T) {
	c := startRaw(t, "2025-03-26")
	c.send("[" + ping + "]")
	if got := c.receive(); !strings.HasPrefix(got, `[{"jsonrpc":"2.0","id":"ping","result"`) {
		t.Errorf("got %s", got)
	}
	twin := strings.Replace(ping, `"ping"`, "1", 1)
	for _, bad := range []string{"[]", "[1]", "[" + twin + "," + twin + "]"} {
		c.wantAnswer(bad, "null", -32600)
	}
	c.wantAnswer(strings.Replace(ping, `"ping"`, "2", 1), "2", 0)
}

func FuzzNoLineEndsTheServer(f *testing.F) {
	for _, seed := range []string{ping, "[" + ping + "]", "{", `{"jsonrpc":"2.0","id":1,"result":{}}`, `{"jsonrpc":"2.0","method":""}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, line string) {
		const last = `"id":"the last one"`
		c := startRaw(t, "2025-03-26")
		c.send(line + "\n" + `{"jsonrpc":"2.0",` + last + `,"method":"ping"}`)
		for answer := ""; !strings.Contains(answer, last); {
			answer = c.receive()
		}
	})
}
