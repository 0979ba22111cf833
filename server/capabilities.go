package server

import (
	"encoding/json"
	"slices"

	"go.lsp.dev/protocol"

	"github.com/fixpack/fixpack/internal/text"
)

// capabilities are what the client said that it can do.
type capabilities struct {
	// encoding is the unit of the columns in positions, and encodingName is its name in LSP.
	encoding     text.Encoding
	encodingName protocol.PositionEncodingKind

	// codeActionLiterals says that it knows code actions as such. Otherwise each must be a command.
	codeActionLiterals bool
	// resolveEdits says that it hands an action's data back, to ask for its edit.
	resolveEdits bool

	pullDiagnostics    bool
	refreshDiagnostics bool
	refreshCodeLens    bool
	markdown           bool
	applyEdit          bool
	versionedEdits     bool
	fileOperations     []protocol.ResourceOperationKind
	configuration      bool
	watchFiles         bool
	showDocument       bool
	progress           bool
	// impliesFinalNewline says that its buffers are lists of lines, with no position after the last line's end.
	impliesFinalNewline bool

	// review says that it shows an edit before that is made, and saves the files that the user cannot see afterwards.
	review bool
	// messages says that it takes fixpack/message in place of window/showMessage.
	messages bool
}

func newCapabilities(params *protocol.InitializeParams) capabilities {
	document := orZero(params.Capabilities.TextDocument)
	workspace := orZero(params.Capabilities.Workspace)
	window := orZero(params.Capabilities.Window)
	actions := orZero(document.CodeAction)
	edits := orZero(workspace.WorkspaceEdit)
	hoverFormats := orZero(document.Hover).ContentFormat
	encoding, encodingName := chooseEncoding(orZero(params.Capabilities.General).PositionEncodings)
	var experimental struct {
		Fixpack struct{ Review, Messages bool }
	}
	_ = json.Unmarshal(params.Capabilities.Experimental, &experimental) // anything else there is for other servers
	return capabilities{
		encoding:           encoding,
		encodingName:       encodingName,
		codeActionLiterals: actions.CodeActionLiteralSupport.CodeActionKind.ValueSet != nil,
		resolveEdits:       orZero(actions.DataSupport) && slices.Contains(actions.ResolveSupport.Properties, "edit"),
		pullDiagnostics:    document.Diagnostic != nil,
		refreshDiagnostics: orZero(orZero(workspace.Diagnostics).RefreshSupport),
		refreshCodeLens:    orZero(orZero(workspace.CodeLens).RefreshSupport),
		markdown:           len(hoverFormats) == 0 || slices.Contains(hoverFormats, protocol.MarkupKindMarkdown),
		applyEdit:          orZero(workspace.ApplyEdit),
		// File operations travel among the versioned edits, and Neovim declares only the operations.
		versionedEdits:      orZero(edits.DocumentChanges) || len(edits.ResourceOperations) > 0,
		fileOperations:      edits.ResourceOperations,
		configuration:       orZero(workspace.Configuration),
		watchFiles:          orZero(orZero(workspace.DidChangeWatchedFiles).DynamicRegistration),
		showDocument:        orZero(window.ShowDocument).Support,
		progress:            orZero(window.WorkDoneProgress),
		impliesFinalNewline: params.ClientInfo.Name == "Neovim",
		review:              experimental.Fixpack.Review,
		messages:            experimental.Fixpack.Messages,
	}
}

// chooseEncoding takes the first encoding on offer that it knows, since they come in the client's order of preference.
func chooseEncoding(offered []protocol.PositionEncodingKind) (text.Encoding, protocol.PositionEncodingKind) {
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
