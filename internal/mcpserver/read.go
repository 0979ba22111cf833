package mcpserver

import (
	"cmp"
	"context"
	"errors"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/fixpack/fixpack/internal/anchorindex"
	"github.com/fixpack/fixpack/internal/app"
	"github.com/fixpack/fixpack/internal/app/packet"
	"github.com/fixpack/fixpack/internal/scan"
)

// The defaults keep an answer well inside a model's context.
const (
	defaultViolations  = 25
	defaultSuggestions = 5
)

var errLimit = errors.New("limit cannot be negative")

func packetTool() *mcp.Tool {
	return &mcp.Tool{
		Name:        "get_fix_packet",
		Title:       "Get the Fix Packet",
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true},
		Description: `List what is wrong in the project as it is on disk now, most severe first, with the constraints that edits must keep to. The work is done when "violations" is empty.

Each violation has "instructions". If it has a "plan_id", apply_plan fixes it and the related findings in one step. If it has a "patch", apply_patch takes that text unchanged and fixes it alone. With neither, follow the instructions and write a patch of your own, using "markers" as its @@ lines. Where "safety" is "review", read the code before you apply the fix.

Lines, IDs and patches go out of date when their file changes, so get a fresh packet after editing it. "omitted" counts the violations past the limit, which later packets list.`,
	}
}

type packetArguments struct {
	Paths  []string `json:"paths,omitempty" jsonschema:"files or folders to look at, relative to the root; by default, the whole project"`
	All    bool     `json:"all,omitempty" jsonschema:"also list minor findings, which need not be fixed"`
	Since  string   `json:"since,omitempty" jsonschema:"a git revision, such as HEAD; edits made since then that break a constraint are listed too"`
	Limit  int      `json:"limit,omitempty" jsonschema:"the most violations to list; by default, 25"`
	Verify bool     `json:"verify,omitempty" jsonschema:"also run the project's checks, such as its tests; each that fails is a violation"`
	scopeArguments
}

// scopeArguments say which findings a call is about.
type scopeArguments struct {
	NewSince    string   `json:"new_since,omitempty" jsonschema:"a git revision, such as HEAD or origin/main; only findings that its merge base did not have count; by default, what the project's policy says"`
	AllFindings bool     `json:"all_findings,omitempty" jsonschema:"old findings count too, whatever the policy says"`
	Select      []string `json:"select,omitempty" jsonschema:"the only rules that count, by the id of a violation or by a family, such as RUFF-F"`
	Ignore      []string `json:"ignore,omitempty" jsonschema:"rules that do not count"`
	Exclude     []string `json:"exclude,omitempty" jsonschema:"patterns of files to pass over, such as docs/**"`
}

func getFixPacket(ctx context.Context, a *app.App, in packetArguments) (*packet.Packet, error) {
	if in.Limit < 0 {
		return nil, errLimit
	}
	if err := a.Narrow(app.Scope(in.scopeArguments)); err != nil {
		return nil, err
	}
	checks, err := a.RunChecks(ctx, in.Paths, app.CheckOptions{Configured: in.Verify})
	if err != nil {
		return nil, err
	}
	return a.FixPacket(ctx, scan.Options{Paths: in.Paths}, packet.Options{All: in.All, Since: in.Since, Checks: checks, Limit: cmp.Or(in.Limit, defaultViolations)})
}

func anchorsTool() *mcp.Tool {
	return &mcp.Tool{
		Name:        "suggest_anchors",
		Title:       "Find where a change belongs",
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true},
		Description: `Rank the project's functions, classes, Markdown headings, configuration keys and marked regions for a change that you describe in plain English or Korean. Use it when you do not yet know where to edit.

It matches words, so name what the code is likely to name. The first suggestion is often not the one: choose among them by "signature", the matching "lines", and the "callers" and "tests", which are found by name. Read "file" from "line" to "end_line" before you edit, and use "markers" as the @@ lines of your patch. A suggestion with "wrapper" covers a whole file: prefer a narrower one.`,
	}
}

type anchorsArguments struct {
	Request string   `json:"request" jsonschema:"the change in a sentence, such as: reject sign-ups from unknown email domains"`
	Paths   []string `json:"paths,omitempty" jsonschema:"files or folders to search, relative to the root; by default, the whole project"`
	Limit   int      `json:"limit,omitempty" jsonschema:"the most suggestions to return; by default, 5"`
	Explain bool     `json:"explain,omitempty" jsonschema:"also give each score's arithmetic, as rationale"`
}

func suggestAnchors(ctx context.Context, a *app.App, in anchorsArguments) (app.Ranking, error) {
	if in.Limit < 0 {
		return app.Ranking{}, errLimit
	}
	query := app.AnchorQuery{Request: in.Request, Limit: cmp.Or(in.Limit, defaultSuggestions), Index: anchorindex.New(in.Paths)}
	ranking, err := a.SuggestAnchors(ctx, query)
	if !in.Explain {
		for i := range ranking.Suggestions {
			// The list stays, empty, for the programs that read it.
			ranking.Suggestions[i].Rationale = []string{}
		}
	}
	return ranking, err
}
