package server

import (
	"context"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.uber.org/zap"
)

const (
	kindFixAll          = protocol.CodeActionKindSourceFixAll + ".fixpack"
	kindOrganizeImports = protocol.CodeActionKindSourceOrganizeImports + ".fixpack"
)

var actionKinds = []protocol.CodeActionKind{
	protocol.CodeActionKindQuickFix, kindFixAll, kindOrganizeImports, protocol.CodeActionKindRefactorRewrite,
}

// An offer is a code action before its edit is built.
type offer struct {
	title     string
	kind      protocol.CodeActionKind
	preferred bool
	// settles holds the diagnostics that it answers.
	settles []protocol.Diagnostic
	// It has either an intent, which [server.build] turns into an edit, or a command.
	intent  *intent
	command protocol.Command
}

// A selection is the part of a document for which actions are wanted.
type selection struct {
	// start and end are byte offsets; the lines count from 0, and both belong to it.
	start, end          int
	firstLine, lastLine int
	only                []protocol.CodeActionKind
	// unasked says that the cursor has only moved here.
	unasked bool
}

// wants reports whether the client asked for a kind, or for one above it.
func (sel selection) wants(kind protocol.CodeActionKind) bool {
	return len(sel.only) == 0 || slices.ContainsFunc(sel.only, func(only protocol.CodeActionKind) bool {
		return only == "" || only == kind || strings.HasPrefix(string(kind), string(only)+".")
	})
}

// names reports whether the client asked for this very kind, or for a menu of all kinds.
func (sel selection) names(kind protocol.CodeActionKind) bool {
	return len(sel.only) == 0 || slices.Contains(sel.only, kind)
}

func (v *view) selection(params *protocol.CodeActionParams) selection {
	from, to := v.offsetAt(params.Range.Start), v.offsetAt(params.Range.End)
	start, end := min(from, to), max(from, to)
	unasked := params.Context.TriggerKind == protocol.CodeActionTriggerKindAutomatic
	// Whole lines are selected up to the start of the next one.
	return selection{start, end, v.Line(start), v.Line(max(start, end-1)), params.Context.Only, unasked}
}

func (s *server) codeAction(ctx context.Context, snap *snapshot, params *protocol.CodeActionParams) ([]protocol.CommandOrCodeAction, error) {
	actions := []protocol.CommandOrCodeAction{}
	v, err := s.freshView(ctx, snap, params.TextDocument.URI)
	if v == nil || err != nil {
		return actions, err
	}
	sel := v.selection(params)
	for _, o := range slices.Concat(
		s.quickFixes(v, sel),
		pinOffers(ctx, v, sel),
		s.noteOffers(ctx, v, sel),
		markerOffers(v, sel),
		sourceOffers(v, sel),
	) {
		if !sel.wants(o.kind) {
			continue
		}
		if o.intent != nil {
			o.intent.URI = v.key
			o.intent.Version = v.version
		}
		if !s.client.takesActions {
			actions = append(actions, o.asCommand())
		} else if action, err := s.action(ctx, v, o); err == nil {
			actions = append(actions, &action)
		} else {
			s.log.Debug("dropped an action", zap.String("title", o.title), zap.Error(err))
		}
	}
	return actions, ctx.Err()
}

// asCommand returns the offer in the only form that the oldest clients know.
func (o offer) asCommand() *protocol.Command {
	if o.intent == nil {
		return &o.command
	}
	return new(command(o.title, commandApplyAction, o.intent))
}

// action builds the edit at once for a client that will not ask for it later.
func (s *server) action(ctx context.Context, v *view, o offer) (protocol.CodeAction, error) {
	action := protocol.CodeAction{Title: o.title, Kind: &o.kind, Diagnostics: o.settles, Command: o.command}
	if o.preferred {
		action.IsPreferred = new(true)
	}
	if o.intent == nil {
		return action, nil
	}
	if s.client.resolves {
		action.Data = encode(o.intent)
		return action, nil
	}
	p, err := s.build(ctx, v, o.intent)
	if err != nil {
		return action, err
	}
	if action.Edit, err = s.workspaceEdit(p); err == nil {
		s.expect(p)
	}
	return action, err
}
