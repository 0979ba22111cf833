package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/fixpack/fixpack/internal/testenv"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"fixpack": main})
}

// TestScript runs each script in testdata/script against the real command line.
// With FIXPACK_UPDATE=1, a failing cmp rewrites the script's expected file.
func TestScript(t *testing.T) {
	var goCache string
	if _, err := exec.LookPath("go"); err == nil { // under Wine there is none
		goCache = testenv.GoCache(t)
	}
	testscript.Run(t, testscript.Params{
		Dir:           "testdata/script",
		UpdateScripts: os.Getenv("FIXPACK_UPDATE") == "1",
		Setup: func(env *testscript.Env) error {
			env.Setenv("GOCACHE", goCache) // a script has a HOME of its own
			return errors.Join(setUpScript(env), adaptScript(env))
		},
		Condition: condition,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits":    testenv.Exits,
			"copydir":  copyDir,
			"listed":   listed,
			"unescape": unescape,
			"mcptool":  mcpTool,
		},
	})
}

// adaptScript prepares a script for the system that it runs on. Only Windows needs that.
var adaptScript = func(*testscript.Env) error { return nil }

// setUpScript gives git an identity, and keeps the machine's own settings from it.
func setUpScript(env *testscript.Env) error {
	env.Vars = append(env.Vars,
		"GORACE=atexit_sleep_ms=0", // or under the race detector each command waits a second before it exits
		"GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
	)
	repository, err := os.Getwd()
	env.Setenv("REPOSITORY", repository)
	return err
}

// condition adds [ignorescase], for a disk on which a.py is A.py too, to the conditions of [lacks].
func condition(name string) (bool, error) {
	if name == "ignorescase" {
		return testenv.IgnoresCase(), nil
	}
	return lacks(name)
}

// lacks is the condition that a program is not installed. Where tools are required, that is an error.
//
//	[lacks:ruff] skip
func lacks(condition string) (bool, error) {
	name, ok := strings.CutPrefix(condition, "lacks:")
	if !ok {
		return false, fmt.Errorf("unknown condition %q", condition)
	}
	_, err := exec.LookPath(name)
	if err != nil && testenv.ToolsAreRequired() {
		return true, err
	}
	return err != nil, nil
}

// copyDir copies a folder, as "cp -R" does where there is one:
//
//	copydir $REPOSITORY/testdata/example shop
func copyDir(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) != 2 {
		ts.Fatalf("usage: copydir FROM TO")
	}
	ts.Check(os.CopyFS(ts.MkAbs(args[1]), os.DirFS(ts.MkAbs(args[0]))))
}

// listed checks the names in a folder as they are stored, which "exists" does not on a disk that ignores case:
//
//	listed src 'A.py b.py'
func listed(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) != 2 {
		ts.Fatalf("usage: listed DIR NAMES")
	}
	names, err := fs.Glob(os.DirFS(ts.MkAbs(args[0])), "*")
	ts.Check(err)
	if got := strings.Join(names, " "); got != args[1] {
		ts.Fatalf("%s holds %s", args[0], got)
	}
}

// unescape writes a file from a Go string literal's contents, for the bytes that
// a script cannot hold or would hide:
//
//	unescape a.py 'x = 1 \r\ny = 2'
func unescape(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) != 2 {
		ts.Fatalf("usage: unescape FILE TEXT")
	}
	content, err := strconv.Unquote(`"` + strings.ReplaceAll(args[1], `"`, `\"`) + `"`)
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(content), 0o666))
}

// mcpTool starts "fixpack mcp", calls one tool with the SDK's client, and prints the answer:
//
//	mcptool revert '{"journal": "1"}'
func mcpTool(ts *testscript.TestScript, neg bool, args []string) {
	if len(args) < 2 {
		ts.Fatalf("usage: mcptool TOOL JSON [DIR]")
	}
	server, ctx := exec.Command("fixpack", append([]string{"mcp"}, args[2:]...)...), context.Background()
	server.Dir = ts.MkAbs(".")
	server.Env = append(os.Environ(), "HOME="+ts.Getenv("HOME"), "XDG_CONFIG_HOME="+ts.Getenv("XDG_CONFIG_HOME"))
	session, err := mcp.NewClient(&mcp.Implementation{Name: "script"}, nil).Connect(ctx, &mcp.CommandTransport{Command: server}, nil)
	ts.Check(err)
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: args[0], Arguments: json.RawMessage(args[1])})
	ts.Check(errors.Join(err, session.Close()))
	fmt.Fprint(ts.Stdout(), result.Content[0].(*mcp.TextContent).Text)
	if result.IsError != neg {
		ts.Fatalf("isError is %v", result.IsError)
	}
}
