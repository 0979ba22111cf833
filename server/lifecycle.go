package server

import (
	"errors"
	"os"
	"syscall"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// A phase is how far a session has come.
type phase int

const (
	starting phase = iota
	serving
	stopping
)

// admit returns the error for a method that has no place in this phase.
func (p phase) admit(method string) error {
	initializes := method == protocol.MethodInitialize
	switch {
	case p == starting && !initializes:
		return jsonrpc2.NewError(jsonrpc2.ServerNotInitialized, "send initialize first")
	case p == serving && initializes:
		return jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is initialized already")
	case p == stopping:
		return jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server has shut down: send exit")
	}
	return nil
}

func (p phase) exitError() error {
	if p != stopping {
		return errNoShutdown
	}
	return nil
}

func (s *server) initialize(params *protocol.InitializeParams) (*protocol.InitializeResult, error) {
	s.client = newClient(params)
	s.initial = s.readSettings(settings{Policy: s.opts.Policy, PatchFormat: defaultFormat}, params.InitializationOptions)
	s.logLevel.SetLevel(s.initial.LogLevel)
	s.current.Store(&snapshot{settings: s.initial, roots: newRoots(initialFolders(params), s.initial)})
	s.phase = serving

	// From inside a container the client's process may be out of sight from the start.
	parent := int(orZero(params.ProcessID))
	if parent <= 0 || !alive(parent) {
		parent = 0
	}
	s.startWatching(parent)
	return &protocol.InitializeResult{
		Capabilities: s.capabilities(),
		ServerInfo:   protocol.ServerInfo{Name: "fixpack", Version: protocol.NewOptional(s.opts.Version)},
	}, nil
}

func (s *server) capabilities() protocol.ServerCapabilities {
	c := protocol.ServerCapabilities{
		PositionEncoding: s.client.encodingName,
		TextDocumentSync: &protocol.TextDocumentSyncOptions{
			OpenClose: new(true),
			Change:    new(protocol.TextDocumentSyncKindIncremental),
			Save:      protocol.Boolean(true),
			// Always on offer, since fixOnSave may be switched on later.
			WillSaveWaitUntil: new(true),
		},
		HoverProvider:          protocol.Boolean(true),
		CodeActionProvider:     protocol.Boolean(true),
		CodeLensProvider:       &protocol.CodeLensOptions{},
		ExecuteCommandProvider: protocol.ExecuteCommandOptions{Commands: commandNames()},
		Workspace: &protocol.WorkspaceOptions{WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{
			Supported: new(true), ChangeNotifications: protocol.Boolean(true),
		}},
	}
	if s.client.takesActions { // LSP allows the options only then
		c.CodeActionProvider = &protocol.CodeActionOptions{CodeActionKinds: actionKinds, ResolveProvider: new(true)}
	}
	if s.client.pulls {
		c.DiagnosticProvider = &protocol.DiagnosticOptions{Identifier: new("fixpack")}
	}
	return c
}

func (s *server) initialized(*protocol.InitializedParams) error {
	s.registerWatchers()
	s.fetchSettings()
	return nil
}

func (s *server) shutdown(*struct{}) (any, error) {
	s.phase = stopping
	return nil, nil
}

func alive(pid int) bool {
	process, err := os.FindProcess(pid)
	if err != nil {
		return false
	}
	defer process.Release() //nolint:errcheck // nothing was done with it
	return !errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}
