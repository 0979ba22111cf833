package server

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/fixpack/fixpack/internal/app"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/server/internal/action"
	"github.com/fixpack/fixpack/server/internal/session"
)

// checksTitle is that of the progress. The Neovim plugin knows the progress by it.
const checksTitle = "Applying with checks"

// checksArguments name the plans to apply: one, or else all that are proposed in a document or in its project.
type checksArguments struct {
	URI uri.URI `json:"uri"`
	// Plan is the ID of a plan, pack or finding.
	Plan string `json:"plan,omitzero"`
	// Project widens "all" from the document to its project.
	Project bool       `json:"project,omitzero"`
	Review  reviewMode `json:"review,omitzero"`
}

type checksResult struct {
	commandResult
	// Kept and LeftOut hold the IDs of plans.
	Kept    []string `json:"kept"`
	LeftOut []string `json:"left_out"`
	// Runs counts the times that the checks were run.
	Runs int `json:"runs"`
	// Text has the output of each check that kept something from being written.
	Text string `json:"text,omitzero"`
}

// applyWithChecks writes to disk the plans that pass the project's checks. The editor then
// reloads the files. An edit of its buffers would race with its reloading of each trial.
func (s *server) applyWithChecks(ctx context.Context, snap *session.Snapshot, args *checksArguments) (checksResult, error) {
	request := action.CheckedRequest{Overlay: snap.Overlay(snap.WorkspaceRootFor(args.URI)), Plan: args.Plan}
	if !args.Project {
		v, err := s.session.RequireView(ctx, snap, args.URI)
		if err != nil {
			s.client.showFailure(err)
			return newChecksResult(nil, err), nil
		}
		request.Overlay = v.Overlay()
		request.Path = v.Location.Path
	}
	return s.runChecks(ctx, request, args.Review), nil
}

// runChecks carries out a request with progress, and shows the result.
func (s *server) runChecks(ctx context.Context, request action.CheckedRequest, review reviewMode) checksResult {
	task := s.beginTask(ctx, checksTitle)
	request.Progress = task.report
	var accepted *session.Proposal // the request starts over once its commands are trusted
	request.Review = func(p *session.Proposal) error {
		if accepted != nil && accepted.HasSameEffect(p) {
			return nil
		}
		accepted = p
		return s.client.review(task.ctx, p, review, "Apply with Checks")
	}
	verified, err := action.ApplyWithChecks(task.ctx, s.session, request)
	task.end()
	result := newChecksResult(verified, err)
	if errors.Is(err, errDiscarded) {
		return result
	}
	m := newMessage(protocol.MessageTypeWarning, result.Message)
	if result.Success && result.Text == "" {
		m.Type = protocol.MessageTypeInfo
	}
	if err == nil && len(verified.Edit.Changes) > 0 {
		m.Files = changedFiles(request.Overlay, verified.Edit.Changes)
		m.Actions = undoButton(request.Overlay, verified.Edit.Journal)
	}
	s.client.send(m)
	if result.Text == "" {
		return result
	}
	if _, opened := s.openPreview(ctx, "text", result.Text); !opened {
		s.client.Warn("%s", result.Text)
	}
	return result
}

func newChecksResult(verified *app.VerifiedFixes, err error) checksResult {
	result := checksResult{Kept: []string{}, LeftOut: []string{}}
	if errors.Is(err, context.Canceled) {
		err = errors.New("the checks were cancelled, and nothing was applied")
	}
	if err != nil {
		result.commandResult = failure(err)
		if failed, ok := errors.AsType[*app.CheckError](err); ok {
			result.Message = failed.Summary()
			result.Text = text.Printable(failed.Error())
		}
		return result
	}
	result.commandResult = commandResult{Success: len(verified.LeftOut) == 0, Message: verified.Summary()}
	result.Runs = verified.Runs
	for _, plan := range verified.Fixes.Plans {
		result.Kept = append(result.Kept, plan.ID)
	}
	var details []string
	for _, left := range verified.LeftOut {
		result.LeftOut = append(result.LeftOut, left.Plan.ID)
		first := left.Plan.Members[0]
		details = append(details, fmt.Sprintf("Left out %s at %s:%d: %s\n%s\n", left.Plan.ID, text.ShowPath(first.Path), first.Line, left.Plan.Title(), left.Reason()))
		if left.Failure != nil {
			details = append(details, left.Failure.Output+"\n")
		}
	}
	for _, failure := range verified.Flaky {
		details = append(details, app.FlakyWarning(failure)+"\n", failure.Output+"\n")
	}
	result.Text = text.Printable(strings.Join(details, "\n"))
	return result
}
