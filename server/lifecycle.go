package server

import (
	"context"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/internal/system"
	"github.com/fixpack/fixpack/patch"
	"github.com/fixpack/fixpack/server/internal/overview"
	"github.com/fixpack/fixpack/server/internal/session"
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
	s.client.can = newCapabilities(params)
	defaults := session.Settings{Policy: s.opts.Policy, PatchFormat: patch.V4A}
	s.configuration.initial = readSettings(s.client, defaults, params.InitializationOptions)
	s.logLevel.SetLevel(s.configuration.initial.LogLevel)
	s.startSession(initialFolders(params))
	// A client that is offered them asks every few seconds, so they are offered only if the setting is on from the start.
	s.offersWorkspaceDiagnostics = s.client.can.pullDiagnostics && s.configuration.initial.WorkspaceDiagnostics
	s.phase = serving

	// From inside a container the client's process may be out of sight from the start.
	parent := int(orZero(params.ProcessID))
	if parent <= 0 || !system.IsAlive(parent) {
		parent = 0
	}
	s.background.Go("watcher", func(ctx context.Context) { s.watch(ctx, parent) })
	return &protocol.InitializeResult{
		Capabilities: serverCapabilities(s.client.can, s.offersWorkspaceDiagnostics),
		ServerInfo:   protocol.ServerInfo{Name: "fixpack", Version: protocol.NewOptional(s.opts.Version)},
	}, nil
}

func (s *server) startSession(folders []session.Folder) {
	s.publisher = &publisher{client: s.client, diagnose: s.diagnose, shown: map[uri.URI]uri.URI{}}
	policies := &policyReporter{client: s.client, publisher: s.publisher, reported: map[string]map[uri.URI]policy.Problem{}}
	s.session = session.New(session.Options{
		Client:           s.client,
		Log:              s.log,
		Background:       s.background,
		OnPoliciesRead:   policies.report,
		OnResultsChanged: s.refreshClient,
		OnLinted:         s.refreshLinted,
		IsPreview:        func(abs string) bool { return s.previews.holds(abs) || s.client.rulePages.holds(abs) },
		OnEditMade:       s.announce,
	}, folders, s.configuration.initial)
	s.publisher.latest = s.session.Snapshot
	s.overview = overview.New(overview.Options{
		Session:    s.session,
		Background: s.background,
		Encoding:   s.client.can.encoding,
		OnChanged:  func() { s.listWatch.hasChanged.Store(true) },
	})
}

func serverCapabilities(can capabilities, workspaceDiagnostics bool) protocol.ServerCapabilities {
	c := protocol.ServerCapabilities{
		PositionEncoding: can.encodingName,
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
	if can.codeActionLiterals { // LSP allows the options only then
		c.CodeActionProvider = &protocol.CodeActionOptions{CodeActionKinds: actionKinds, ResolveProvider: new(true)}
	}
	if can.pullDiagnostics {
		c.DiagnosticProvider = &protocol.DiagnosticOptions{Identifier: new("fixpack"), WorkspaceDiagnostics: workspaceDiagnostics}
	}
	return c
}

func (s *server) initialized(*protocol.InitializedParams) error {
	s.client.registerWatchers()
	s.fetchSettings()
	return nil
}

func (s *server) shutdown(*struct{}) (any, error) {
	s.phase = stopping
	return nil, nil
}
