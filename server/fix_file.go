package server

import (
	"context"
	"fmt"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/server/internal/action"
	"github.com/fixpack/fixpack/server/internal/session"
)

type fileArguments struct {
	URI uri.URI `json:"uri"`
}

// fixFile applies what is decided AUTO in a document. If nothing is, it says what else can be fixed, which an action could not.
func (s *server) fixFile(ctx context.Context, snap *session.Snapshot, args *fileArguments) (commandResult, error) {
	data := &actionData{Request: action.Request{Do: action.DoFixAll}, URI: args.URI}
	p, err := s.makeEdit(ctx, snap, editRequest{build: s.actionBuilder(ctx, data), click: data})
	if err != nil {
		return s.client.showFailure(err), nil
	}
	if len(p.Edit.Changes) > 0 {
		return success(fmt.Sprintf("Fixed %s.", text.Count(p.Edit.CountFixed(), "finding"))), nil
	}
	v, err := s.session.RequireView(ctx, s.session.Snapshot(), args.URI)
	if err != nil {
		return s.client.showFailure(err), nil
	}
	m := whyNothingIsFixed(v)
	s.client.send(m)
	return success(m.Message), nil
}

func whyNothingIsFixed(v *session.View) message {
	offered := actionData{Request: action.Request{Do: action.DoFixOffered}, URI: v.Document.Key, Review: reviewAlways}
	fixable := 0
	for _, plan := range action.PlansOf(v, offered.Request) {
		fixable += len(plan.Members)
	}
	inform := func(format string, args ...any) message {
		return newMessage(protocol.MessageTypeInfo, fmt.Sprintf(format, args...))
	}
	switch name := v.Document.Name(); {
	case v.File == nil:
		return inform("%s is not a file that fixpack checks.", name)
	case v.File.Protected():
		return inform("The policy does not let fixpack edit %s.", name)
	case fixable == 0:
		return inform("Nothing in %s has a fix to apply.", name)
	}
	m := inform("Nothing in %s is fixed unasked, but you can review the fixes of %s.", v.Document.Name(), text.Count(fixable, "finding"))
	m.Actions = []protocol.Command{newCommand("Review", commandApplyAction, offered)}
	return m
}
