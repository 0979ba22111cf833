package server

import (
	"context"
	"fmt"
	"strings"

	"go.lsp.dev/uri"

	"github.com/fixpack/fixpack/internal/app"
	"github.com/fixpack/fixpack/internal/state"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/server/internal/action"
	"github.com/fixpack/fixpack/server/internal/session"
)

type revertArguments struct {
	URI     uri.URI    `json:"uri"`
	Journal string     `json:"journal"`
	Review  reviewMode `json:"review,omitzero"`
	// SkipNothing is for an Undo button, from which nobody expects a change of the team's skiplist.
	SkipNothing bool `json:"skipNothing,omitzero"`
}

// revert undoes a run in the open documents or, if it touched none of them, on disk.
func (s *server) revert(ctx context.Context, snap *session.Snapshot, args *revertArguments) (commandResult, error) {
	id := args.Journal
	build := func(snap *session.Snapshot) (*session.Proposal, error) {
		overlay := snap.Overlay(s.rootToRevert(snap, args))
		edit, err := overlay.App().PrepareRevert(id)
		if err != nil {
			return nil, err
		}
		id = edit.Reverts() // "the latest" must not come to mean another run while this one waits
		if args.SkipNothing {
			edit.SkipNothing()
		}
		return proposeRevert(overlay, edit, args.Review), nil
	}
	// The latest run is not in the journal until the editor has been seen to make it.
	if s.session.AwaitSentEdits(ctx) {
		snap = s.session.Snapshot()
	}
	p, err := s.makeEdit(ctx, snap, editRequest{build: build, review: args.Review})
	switch {
	case err != nil && args.Review != "":
		return s.client.showFailure(err), nil
	case err != nil:
		return failure(err), nil
	}
	s.session.Poll(false) // the skiplist may have changed
	return success(app.NewOutcome(p.Edit, nil, false).Message), nil
}

// rootToRevert returns the workspace's root, as for any command, unless the URI is in another
// repository in which a run is named, or in which the last edit was made.
func (s *server) rootToRevert(snap *session.Snapshot, args *revertArguments) *session.Root {
	own := snap.RootFor(args.URI)
	if !own.Standalone && (args.Journal != "" || own == s.lastEdited.Load()) {
		return own
	}
	return snap.WorkspaceRootFor(args.URI)
}

func proposeRevert(overlay *session.Overlay, edit *app.Edit, review reviewMode) *session.Proposal {
	run := edit.RevertedRun()
	p := overlay.Propose(edit)
	p.Title = fmt.Sprintf("Revert run %s: %s", run.ID, describeRun(run))
	if review == "" {
		return p // a program shows the result as it likes
	}
	switch skipped := edit.SkippedPacks(); {
	case len(edit.Changes) == 0:
		p.Caveat = "Its changes are no longer in the files, so it is only marked as reverted."
		p.Summary = fmt.Sprintf("Marked run %s as reverted, as its changes were no longer in the files.", run.ID)
	case skipped > 0:
		p.Caveat = fmt.Sprintf("This also puts %s on the skiplist; Unskip undoes that.", text.Count(skipped, "pack"))
		p.Summary = fmt.Sprintf("Reverted run %s in %s, and put %s on the skiplist.", run.ID, edit.Where(), text.Count(skipped, "pack"))
	default:
		p.Summary = fmt.Sprintf("Reverted run %s in %s.", run.ID, edit.Where())
	}
	return p
}

// describeRun says in a few words what a run did, as in "PY_HARDEN in app/api.py::fetch" or "patch in 3 files".
func describeRun(run *state.Entry) string {
	where := text.Count(len(run.Files), "file")
	if len(run.Files) == 1 {
		where = text.ShowPath(string(run.Files[0].Path))
	}
	switch {
	case run.Reverts != "":
		return fmt.Sprintf("revert of run %s in %s", run.Reverts, where)
	case len(run.Plans) == 1 && run.Plans[0].Recipe != "" && len(run.Files) == 1:
		return text.OneLine(run.Plans[0].Recipe + " in " + run.Plans[0].Context)
	case len(run.Plans) == 1 && run.Plans[0].Recipe != "":
		return text.OneLine(run.Plans[0].Recipe + " in " + where)
	case len(run.Plans) == 1 && !strings.Contains(run.Command, "patch"):
		return "a fix in " + where
	case len(run.Plans) > 1:
		return fmt.Sprintf("%d plans in %s", len(run.Plans), where)
	}
	return text.OneLine(strings.TrimPrefix(run.Command, action.JournalCommand+" ") + " in " + where)
}
