package server

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.uber.org/zap"

	"github.com/fixpack/fixpack/internal/text"
)

// A client is what the editor said that it can do.
type client struct {
	encoding     text.Encoding
	encodingName protocol.PositionEncodingKind

	// takesActions says that it knows code actions as such. Otherwise each must be a command.
	takesActions bool
	// resolves says that it hands an action's data back, to ask for its edit.
	resolves bool

	pulls, markdown                     bool
	appliesEdits, versionsEdits         bool
	fileOperations                      []protocol.ResourceOperationKind
	refreshesDiagnostics, refreshesLens bool
	configures, watches                 bool
	showsDocuments, showsProgress       bool
	// impliesFinalNewline says that its buffers are lists of lines, with no place after the last line's end.
	impliesFinalNewline bool
}

func newClient(params *protocol.InitializeParams) client {
	c := &params.Capabilities
	document, workspace, window := orZero(c.TextDocument), orZero(c.Workspace), orZero(c.Window)
	actions, edits := orZero(document.CodeAction), orZero(workspace.WorkspaceEdit)
	formats := orZero(document.Hover).ContentFormat
	encoding, name := negotiate(orZero(c.General).PositionEncodings)
	return client{
		encoding:     encoding,
		encodingName: name,
		pulls:        document.Diagnostic != nil,
		markdown:     len(formats) == 0 || slices.Contains(formats, protocol.MarkupKindMarkdown),
		takesActions: actions.CodeActionLiteralSupport.CodeActionKind.ValueSet != nil,
		resolves:     orZero(actions.DataSupport) && slices.Contains(actions.ResolveSupport.Properties, "edit"),
		appliesEdits: orZero(workspace.ApplyEdit),
		// File operations travel among the versioned edits, and Neovim declares only the former.
		versionsEdits:        orZero(edits.DocumentChanges) || len(edits.ResourceOperations) > 0,
		fileOperations:       edits.ResourceOperations,
		refreshesDiagnostics: orZero(orZero(workspace.Diagnostics).RefreshSupport),
		refreshesLens:        orZero(orZero(workspace.CodeLens).RefreshSupport),
		configures:           orZero(workspace.Configuration),
		watches:              orZero(orZero(workspace.DidChangeWatchedFiles).DynamicRegistration),
		showsDocuments:       orZero(window.ShowDocument).Support,
		showsProgress:        orZero(window.WorkDoneProgress),
		impliesFinalNewline:  params.ClientInfo.Name == "Neovim",
	}
}

// negotiate takes the first encoding on offer that it knows: they come in the client's order of liking.
func negotiate(offered []protocol.PositionEncodingKind) (text.Encoding, protocol.PositionEncodingKind) {
	for _, name := range offered {
		switch name {
		case protocol.PositionEncodingKindUTF8:
			return text.UTF8, name
		case protocol.PositionEncodingKindUTF16:
			return text.UTF16, name
		case protocol.PositionEncodingKindUTF32:
			return text.UTF32, name
		}
	}
	return text.UTF16, protocol.PositionEncodingKindUTF16
}

func orZero[T any](p *T) (value T) {
	if p != nil {
		value = *p
	}
	return value
}

// inform, warn and fail show the user a message.
func (s *server) inform(format string, args ...any) { s.show(protocol.MessageTypeInfo, format, args) }
func (s *server) warn(format string, args ...any)   { s.show(protocol.MessageTypeWarning, format, args) }
func (s *server) fail(format string, args ...any)   { s.show(protocol.MessageTypeError, format, args) }

func (s *server) show(kind protocol.MessageType, format string, args []any) {
	message := text.Printable(fmt.Sprintf(format, args...))
	s.log.Info(message)
	s.notify(protocol.MethodWindowShowMessage, &protocol.ShowMessageParams{Type: kind, Message: "fixpack: " + message})
}

func (s *server) notify(method string, params any) {
	if err := s.conn.Notify(s.lifetime, method, params); err != nil {
		s.log.Debug("could not notify the client", zap.String("method", method), zap.Error(err))
	}
}

// ask sends a request whose answer does not matter, without waiting for it.
func (s *server) ask(method string, params any) {
	s.spawn(method, func(ctx context.Context) {
		if _, err := s.conn.Call(ctx, method, params, nil); err != nil {
			s.log.Debug("the client refused a request", zap.String("method", method), zap.Error(err))
		}
	})
}

// warnOnce is for a trouble that would otherwise be reported at each keystroke.
func (s *server) warnOnce(message string) {
	if _, shown := s.warned.LoadOrStore(message, true); !shown {
		s.warn("%s", message)
	}
}

// warnOfAll shows several warnings as one message.
func (s *server) warnOfAll(warnings []string) {
	if len(warnings) > 0 {
		s.warn("%s", excerpt(strings.Join(warnings, "\n"), 5))
	}
}

// excerpt returns the first lines of s, none of them very long, and says how many more there are.
func excerpt(s string, limit int) string {
	const longest = 240
	lines := text.Lines(s)
	var shown []string
	for _, line := range lines[:min(limit, len(lines))] {
		if line = text.TrimEOL(line); len(line) > longest {
			line = strings.ToValidUTF8(line[:longest], "") + "…"
		}
		shown = append(shown, line)
	}
	if more := len(lines) - limit; more > 0 {
		shown = append(shown, fmt.Sprintf("… and %d more", more))
	}
	return strings.Join(shown, "\n")
}
