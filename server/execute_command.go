package server

import (
	"context"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// The commands that lenses and actions carry.
const (
	commandApplyAction = "fixpack.applyAction"
	commandApplyPatch  = "fixpack.applyPatch"
	commandApplyPlan   = "fixpack.applyPlan"
	commandPreview     = "fixpack.preview"
	commandSkipPack    = "fixpack.skipPack"
)

// A commandHandler runs one command, whose argument is a JSON object.
type commandHandler func(s *server, ctx context.Context, snap *snapshot, name string, argument []byte) (any, error)

func commands() map[string]commandHandler {
	return map[string]commandHandler{
		commandApplyPatch:        taking((*server).applyPatch),
		"fixpack.fixPacket":      taking((*server).fixPacket),
		"fixpack.revert":         taking((*server).revert),
		"fixpack.suggestAnchors": taking((*server).suggestAnchors),
		"fixpack.toggleCompact":  taking((*server).toggleCompact),
		commandApplyAction:       taking((*server).applyAction),
		commandApplyPlan:         taking((*server).applyPlan),
		commandPreview:           taking((*server).preview),
		commandSkipPack:          taking((*server).skipPack),
	}
}

func commandNames() []string { return slices.Sorted(maps.Keys(commands())) }

func taking[A, R any](run func(*server, context.Context, *snapshot, *A) (R, error)) commandHandler {
	return func(s *server, ctx context.Context, snap *snapshot, name string, argument []byte) (any, error) {
		decoded, err := decode[A](name, argument)
		if err != nil {
			return nil, err
		}
		result, err := run(s, ctx, snap, decoded)
		if err != nil {
			return nil, err
		}
		// The connection's own encoder has other rules for empty fields and for
		// maps, and the result must be the command line's.
		raw, err := json.Marshal(result)
		return protocol.LSPAny(raw), err
	}
}

func (s *server) executeCommand(ctx context.Context, snap *snapshot, params *protocol.ExecuteCommandParams) (any, error) {
	run := commands()[params.Command]
	if run == nil {
		return nil, invalid("there is no command %q; the commands are %s", params.Command, strings.Join(commandNames(), ", "))
	}
	var argument []byte
	if len(params.Arguments) > 0 {
		argument = params.Arguments[0]
	}
	return run(s, ctx, snap, params.Command, argument)
}

func invalid(format string, args ...any) error {
	return jsonrpc2.Errorf(jsonrpc2.InvalidParams, format, args...)
}

func command(title, name string, argument any) protocol.Command {
	return protocol.Command{Title: title, Command: name, Arguments: []protocol.LSPAny{encode(argument)}}
}

// An outcome is the result of a command that has nothing else to return.
type outcome struct {
	Success bool   `json:"success"`
	Message string `json:"message"`
}

func failure(err error) outcome { return outcome{Message: err.Error()} }

// shown also puts an outcome before the user. It is for the commands of lenses
// and actions, whose results clients throw away.
func (s *server) shown(o outcome) (outcome, error) {
	if o.Success {
		s.inform("%s", o.Message)
	} else {
		s.warn("%s", o.Message)
	}
	return o, nil
}

// rootFor returns the root that a command's URI picks: that of a document, a file or a folder.
func (snap *snapshot) rootFor(key uri.URI) *root {
	if doc := snap.documents[key]; doc != nil {
		if p := snap.placeOf(doc); p.root != nil {
			return p.root
		}
	} else if key.IsFile() && key.Path() != "/" {
		path := realPath(filepath.Clean(key.FsPath()))
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			path = filepath.Join(path, "file")
		}
		return snap.roots.of(path)
	}
	return snap.roots.first()
}

type compactResult struct {
	Compact bool `json:"compact"`
}

func (s *server) toggleCompact(context.Context, *snapshot, *struct{}) (compactResult, error) {
	for {
		if was := s.compact.Load(); s.compact.CompareAndSwap(was, !was) {
			return compactResult{!was}, nil
		}
	}
}
