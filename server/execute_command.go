package server

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/fixpack/fixpack/internal/app"
	"github.com/fixpack/fixpack/patch"
	"github.com/fixpack/fixpack/server/internal/session"
)

// The commands that lenses, actions and buttons carry.
const (
	commandApplyAction     = "fixpack.applyAction"
	commandApplyPatch      = "fixpack.applyPatch"
	commandApplyPlan       = "fixpack.applyPlan"
	commandApplyWithChecks = "fixpack.applyWithChecks"
	commandPreview         = "fixpack.preview"
	commandRevert          = "fixpack.revert"
	commandSkipPack        = "fixpack.skipPack"
	commandUnskip          = "fixpack.unskip"
)

// A commandHandler runs one command, whose argument is a JSON object.
type commandHandler func(s *server, ctx context.Context, snap *session.Snapshot, name string, argument []byte) (any, error)

func commands() map[string]commandHandler {
	return map[string]commandHandler{
		commandApplyPatch:        withJSON((*server).applyPatch),
		"fixpack.fixPacket":      withJSON((*server).fixPacket),
		commandRevert:            withJSON((*server).revert),
		commandUnskip:            withJSON((*server).unskip),
		"fixpack.applyPlans":     withJSON((*server).applyPlans),
		"fixpack.journal":        withJSON((*server).journal),
		"fixpack.list":           withJSON((*server).list),
		"fixpack.projects":       withJSON((*server).projects),
		"fixpack.skipped":        withJSON((*server).skipped),
		"fixpack.fixFile":        withJSON((*server).fixFile),
		"fixpack.skipPacks":      withJSON((*server).skipPacks),
		"fixpack.suggestAnchors": withJSON((*server).suggestAnchors),
		"fixpack.toggleCompact":  withJSON((*server).toggleCompact),
		commandApplyAction:       withJSON((*server).applyAction),
		commandApplyPlan:         withJSON((*server).applyPlan),
		commandApplyWithChecks:   withJSON((*server).applyWithChecks),
		commandPreview:           withJSON((*server).preview),
		commandSkipPack:          withJSON((*server).skipPack),
	}
}

func commandNames() []string { return slices.Sorted(maps.Keys(commands())) }

// withJSON makes a handler that decodes a command's argument and encodes its result.
func withJSON[A, R any](run func(*server, context.Context, *session.Snapshot, *A) (R, error)) commandHandler {
	return func(s *server, ctx context.Context, snap *session.Snapshot, name string, argument []byte) (any, error) {
		decoded, err := decode[A](name, argument)
		if err != nil {
			return nil, err
		}
		result, err := run(s, ctx, snap, decoded)
		if err != nil {
			return nil, err
		}
		// The connection's own encoder has other rules for empty fields and for
		// maps, and the result must be the same as the command line's.
		raw, err := json.Marshal(result)
		return protocol.LSPAny(raw), err
	}
}

func (s *server) executeCommand(ctx context.Context, snap *session.Snapshot, params *protocol.ExecuteCommandParams) (any, error) {
	run := commands()[params.Command]
	if run == nil {
		return nil, invalidParams("there is no command %q; the commands are %s", params.Command, strings.Join(commandNames(), ", "))
	}
	var argument []byte
	if len(params.Arguments) > 0 {
		argument = params.Arguments[0]
	}
	result, err := run(s, ctx, snap, params.Command, argument)
	// Clients show the error of a command as it is.
	if err != nil && withoutFlags(err.Error()) != err.Error() {
		return nil, jsonrpc2.NewError(codeRequestFailed, withoutFlags(err.Error()))
	}
	return result, err
}

func invalidParams(format string, args ...any) error {
	return jsonrpc2.Errorf(jsonrpc2.InvalidParams, format, args...)
}

func newCommand(title, name string, argument any) protocol.Command {
	return protocol.Command{Title: title, Command: name, Arguments: []protocol.LSPAny{encode(argument)}}
}

// A commandResult is the result of a command that has nothing else to return.
type commandResult struct {
	Success bool   `json:"success"`
	Message string `json:"message"`
	// Error has the code of a failure, as the other front ends give it.
	Error *patch.Error `json:"error,omitempty"`
}

func success(message string) commandResult { return commandResult{Success: true, Message: message} }

func failure(err error) commandResult {
	return commandResult{Message: err.Error(), Error: app.AsRefusal(err)}
}

type compactResult struct {
	Compact bool `json:"compact"`
}

func (s *server) toggleCompact(context.Context, *session.Snapshot, *struct{}) (compactResult, error) {
	for {
		was := s.showCompact.Load()
		if s.showCompact.CompareAndSwap(was, !was) {
			s.askToFetchAgain() // the Preview lenses depend on it
			return compactResult{Compact: !was}, nil
		}
	}
}
