// Package mcpserver offers fixpack to a coding agent as tools of the Model
// Context Protocol. The tools keep no state between calls: each reads the project
// as it is on disk then, and every write passes the same checks as on the command line.
package mcpserver

import (
	"context"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/fixpack/fixpack/internal/app"
	"github.com/fixpack/fixpack/internal/plainjson"
	"github.com/fixpack/fixpack/internal/project"
)

const instructions = `fixpack finds risky code in this project and edits files safely: an edit lands where it was meant to, or nothing is written.

To clean up: call get_fix_packet; settle the first violation, with apply_plan or apply_patch; get a fresh packet; stop when "violations" is empty.
To make a change of your own: suggest_anchors finds the place, and apply_patch edits it.
Paths are relative to the project's root, and nothing outside it can be read or written.`

// Serve answers one client, on in and out, until it leaves or ctx is done. warn is told what is for the user, not the agent.
func Serve(ctx context.Context, p *project.Project, version string, in io.Reader, out io.Writer, warn func(string)) error {
	s := &server{project: p, serving: ctx, warn: warn}
	s.mcp = mcp.NewServer(&mcp.Implementation{Name: "fixpack", Version: version}, &mcp.ServerOptions{Instructions: instructions})
	addTool(s, packetTool(), getFixPacket)
	addTool(s, anchorsTool(), suggestAnchors)
	addTool(s, patchTool(), applyPatch)
	addTool(s, planTool(), applyPlan)
	addTool(s, revertTool(), revert)
	lines := newLineFilter(in, out)
	const noLimit = -1 // the filter has one of its own
	return s.mcp.Run(ctx, &mcp.IOTransport{Reader: lines, Writer: lines, MaxLineLength: noLimit})
}

type server struct {
	mcp     *mcp.Server
	project *project.Project
	// serving ends with the server. The SDK lets running calls finish, which a hung linter never would.
	serving context.Context
	warn    func(string)
	// calls makes calls wait for each other. Models send several at once, and
	// each must see the files as the one before left them.
	calls sync.Mutex
}

// addTool adds a tool whose arguments and result have the schemas of In and Out.
func addTool[In, Out any](s *server, tool *mcp.Tool, handle func(context.Context, *app.App, In) (Out, error)) {
	tool.Annotations.OpenWorldHint = new(false)
	mcp.AddTool(s.mcp, tool, func(ctx context.Context, _ *mcp.CallToolRequest, in In) (result *mcp.CallToolResult, out Out, err error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		stopWatching := context.AfterFunc(s.serving, cancel)
		defer stopWatching()
		s.calls.Lock()
		defer s.calls.Unlock()
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("%s failed through a fault in fixpack: %v", tool.Name, cause)
			}
		}()
		// The server may outlive another fixpack that was killed with its changes on trial.
		if warning := app.Recover(s.project); warning != "" {
			s.warn(warning)
		}
		out, err = handle(ctx, app.New(s.project, nil), in)
		if err == nil {
			result, err = resultOf(out)
		}
		return result, out, err
	})
}

// resultOf builds a tool's result. The SDK's own way would drop the content of a
// refusal, and would write \u003c for each "<" in code that a model must copy.
func resultOf(out any) (*mcp.CallToolResult, error) {
	var text strings.Builder
	err := plainjson.Write(&text, out, "")
	outcome, isWrite := out.(app.Outcome)
	return &mcp.CallToolResult{
		Content:           []mcp.Content{&mcp.TextContent{Text: text.String()}},
		StructuredContent: out,
		IsError:           isWrite && !outcome.Success,
	}, err
}
