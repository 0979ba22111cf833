package server

import (
	"context"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
	"go.uber.org/zap"

	"github.com/fixpack/fixpack/server/internal/action"
	"github.com/fixpack/fixpack/server/internal/session"
)

var actionKinds = []protocol.CodeActionKind{
	protocol.CodeActionKind(action.QuickFix),
	protocol.CodeActionKind(action.FixAll),
	protocol.CodeActionKind(action.OrganizeImports),
	protocol.CodeActionKind(action.Rewrite),
}

// actionData is what an action carries to the client and back: a request, and the document that it is for.
type actionData struct {
	action.Request
	URI uri.URI `json:"uri"`
	// Title and Review are for an action that is carried out by a command.
	Title  string     `json:"title,omitzero"`
	Review reviewMode `json:"review,omitzero"`
}

func (s *server) codeAction(ctx context.Context, snap *session.Snapshot, params *protocol.CodeActionParams) ([]protocol.CommandOrCodeAction, error) {
	actions := []protocol.CommandOrCodeAction{}
	view := s.session.View
	if isOnSave(params) {
		if s.session.IsSavingEdit(snap, snap.Documents[params.TextDocument.URI]) {
			return actions, nil
		}
		view = s.session.ViewForSave
	}
	v, err := view(ctx, snap, params.TextDocument.URI)
	if v == nil || err != nil {
		return actions, err
	}
	for _, offer := range action.Offers(ctx, s.session, v, selectionOf(s.client, v, params)) {
		offer.Request.OnSave = isOnSave(params)
		converted, err := s.convertOffer(ctx, v, offer)
		if err != nil {
			s.log.Debug("dropped an action", zap.String("title", offer.Title), zap.Error(err))
			continue
		}
		actions = append(actions, converted)
	}
	return actions, ctx.Err()
}

// isOnSave reports whether the client asks by itself for source actions only, as VS Code does when it saves a file.
func isOnSave(params *protocol.CodeActionParams) bool {
	isOther := func(kind protocol.CodeActionKind) bool { return !strings.HasPrefix(string(kind), "source") }
	only := params.Context.Only
	return params.Context.TriggerKind == protocol.CodeActionTriggerKindAutomatic && len(only) > 0 && !slices.ContainsFunc(only, isOther)
}

func selectionOf(c *client, v *session.View, params *protocol.CodeActionParams) action.Selection {
	from := c.offsetAt(v.Document.Lines, params.Range.Start)
	to := c.offsetAt(v.Document.Lines, params.Range.End)
	sel := action.Selection{
		Start:     min(from, to),
		End:       max(from, to),
		Automatic: params.Context.TriggerKind == protocol.CodeActionTriggerKindAutomatic,
	}
	for _, kind := range params.Context.Only {
		sel.Only = append(sel.Only, action.Kind(kind))
	}
	return sel
}

// convertOffer returns an offer in the best form that the client takes: an action whose
// edit it asks for later, an action with its edit, or a bare command.
func (s *server) convertOffer(ctx context.Context, v *session.View, offer action.Offer) (protocol.CommandOrCodeAction, error) {
	data := actionData{Request: offer.Request, URI: v.Document.Key}
	command, err := commandFor(s.client.can, v, offer)
	if err != nil {
		return nil, err
	}
	if !s.client.can.codeActionLiterals {
		if command == nil {
			command = new(newCommand(offer.Title, commandApplyAction, data))
		}
		return command, nil
	}
	converted := &protocol.CodeAction{
		Title:       offer.Title,
		Kind:        new(protocol.CodeActionKind(offer.Kind)),
		Diagnostics: diagnosticsAnsweredBy(s.client, v, offer),
	}
	if offer.Preferred {
		converted.IsPreferred = new(true)
	}
	switch {
	case command != nil:
		converted.Command = *command
	case s.client.can.resolveEdits:
		converted.Data = encode(data)
	default:
		p, err := action.Build(ctx, s.session, v, offer.Request)
		if err != nil {
			return nil, err
		}
		converted.Edit, err = s.client.workspaceEdit(p)
		if err != nil {
			return nil, err
		}
		s.session.Expect(p)
	}
	return converted, nil
}

// commandFor returns the command that carries out an offer, or nil if the offer can be an edit.
func commandFor(can capabilities, v *session.View, offer action.Offer) (*protocol.Command, error) {
	key := v.Document.Key
	switch req := offer.Request; {
	case req.Do == action.DoSkipPack:
		return new(newCommand(offer.Title, commandSkipPack, skipArguments{URI: key, Pack: req.ID})), nil
	case req.Do == action.DoFixWithChecks:
		return new(newCommand(offer.Title, commandApplyWithChecks, checksArguments{URI: key, Plan: req.ID})), nil
	case req.Do.ReachesOtherFiles() && can.review:
		// As an action's own edit it would be made unseen, and VS Code would save every file in it.
		data := actionData{Request: req, URI: key, Title: offer.Title, Review: reviewHidden}
		if req.Do == action.DoDraftPatch {
			data.Review = reviewNever // the draft is opened, and changes no code
		}
		return new(newCommand(offer.Title, commandApplyAction, data)), nil
	case req.Do == action.DoFixEverywhere && !can.resolveEdits:
		// This client wants its edits at once, and the project is too much to scan each time that a menu opens.
		return new(newCommand(offer.Title, commandApplyPlan, planArguments{URI: key, Plan: req.ID, Everywhere: true})), nil
	case req.Do.RunsLinters() && !can.resolveEdits && can.applyEdit && !req.OnSave && v.File.FixWaitsForSlowLinter():
		// Building each fix of a menu would run that linter several times.
		return new(newCommand(offer.Title, commandApplyAction, actionData{Request: req, URI: key})), nil
	case req.Do == action.DoDraftPatch && !slices.Contains(can.fileOperations, protocol.ResourceOperationKindCreate):
		// This client cannot create files, so the server will write the draft itself.
		_, creation, err := action.DraftFile(v, req)
		return new(newCommand(offer.Title, commandApplyPatch, applyPatchArguments{Patch: &creation, URI: key})), err
	}
	return nil, nil
}

func diagnosticsAnsweredBy(c *client, v *session.View, offer action.Offer) []protocol.Diagnostic {
	switch {
	case offer.Finding != nil:
		return []protocol.Diagnostic{findingDiagnostic(c, c.ranges(v.Document.Lines), v.File, offer.Finding)}
	case offer.Hunk != nil:
		return []protocol.Diagnostic{hunkDiagnostic(c, v, *offer.Hunk)}
	}
	return nil
}
