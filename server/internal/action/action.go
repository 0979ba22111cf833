// Package action knows what can be done at a selection in a document. It has no LSP types.
//
// [Offers] lists the actions cheaply, each with a [Request]. [Build] turns a request into
// an edit later, on the document as it is then.
package action

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/app"
	"github.com/fixpack/fixpack/patch"
	"github.com/fixpack/fixpack/server/internal/patchdoc"
	"github.com/fixpack/fixpack/server/internal/session"
)

// A Kind is the category of an action. Kinds nest by dots, so "source" takes in "source.fixAll".
type Kind string

// The kinds of fixpack's actions.
const (
	QuickFix        Kind = "quickfix"
	Rewrite         Kind = "refactor.rewrite"
	FixAll          Kind = "source.fixAll.fixpack"
	OrganizeImports Kind = "source.organizeImports.fixpack"
)

// maxOffers bounds each part of a menu, for when a whole file is selected.
const maxOffers = 32

// A Selection is the part of a document for which actions are wanted.
type Selection struct {
	// Start and End are byte offsets.
	Start, End int
	// Only holds the kinds that the client asks for. If it is empty, it asks for all.
	Only []Kind
	// Automatic says that the user did not ask, but only moved the cursor here.
	Automatic bool
}

// wants reports whether the client asked for a kind, or for one that takes it in.
func (sel Selection) wants(kind Kind) bool {
	return len(sel.Only) == 0 || slices.ContainsFunc(sel.Only, func(only Kind) bool {
		return only == "" || only == kind || strings.HasPrefix(string(kind), string(only)+".")
	})
}

// wantsExactly reports whether the client asked for this very kind, or for a menu of all kinds.
func (sel Selection) wantsExactly(kind Kind) bool {
	return len(sel.Only) == 0 || slices.Contains(sel.Only, kind)
}

// lines returns the first and the last selected line, from 0. A selection of whole
// lines ends at the start of the next one, which does not count.
func (sel Selection) lines(v *session.View) (first, last int) {
	return v.Document.Lines.Line(sel.Start), v.Document.Lines.Line(max(sel.Start, sel.End-1))
}

// An Offer is an action before its edit is built.
type Offer struct {
	// Title is what the menu shows.
	Title string
	// Kind is its category.
	Kind Kind
	// Preferred marks the action that an editor's "auto fix" takes.
	Preferred bool
	// Finding is the one that it answers, or nil.
	Finding *analysis.Finding
	// Hunk is the one whose diagnostic it answers, or nil.
	Hunk *patchdoc.Hunk
	// Request says what it is to do.
	Request Request
}

// An Operation is what an action does.
type Operation string

// The operations. Two edit no document, and so are not for [Build]: DoSkipPack is
// for [Skip], and DoFixWithChecks for [ApplyWithChecks].
const (
	DoFix             Operation = "fix"
	DoFixWithChecks   Operation = "fix-with-checks"
	DoIgnore          Operation = "ignore"
	DoIgnoreInFile    Operation = "ignore-in-file"
	DoTurnOff         Operation = "turn-off"
	DoSkipPack        Operation = "skip-pack"
	DoFixEverywhere   Operation = "fix-everywhere"
	DoFixAll          Operation = "fix-all"
	DoFixOffered      Operation = "fix-offered"
	DoFixSafe         Operation = "fix-safe"
	DoOrganizeImports Operation = "organize-imports"
	DoPin             Operation = "pin"
	DoMark            Operation = "mark"
	DoMarkAll         Operation = "mark-all"
	DoMoveNote        Operation = "move-note"
	DoDraftPatch      Operation = "draft-patch"
)

// RunsLinters reports whether the operation applies plans to the document, whose linters then check the result.
func (op Operation) RunsLinters() bool {
	return slices.Contains([]Operation{DoFix, DoFixAll, DoFixSafe, DoOrganizeImports}, op)
}

// ReachesOtherFiles reports whether the operation's edit may change files besides its document.
func (op Operation) ReachesOtherFiles() bool {
	return slices.Contains([]Operation{DoFixEverywhere, DoMoveNote, DoDraftPatch, DoTurnOff}, op)
}

// A Request is what an action is to do. It goes to the client and comes back when the user
// picks the action. It names its target in terms that survive edits elsewhere, never by an offset.
type Request struct {
	// Do is the operation.
	Do Operation `json:"do"`
	// Version is the document's when the action was offered.
	Version int32 `json:"version"`
	// ID names the plan, pack, finding or hunk. For a note it is the note's text.
	ID string `json:"id,omitzero"`
	// Findings holds the IDs of a pack's findings, in case the pack changes meanwhile.
	Findings []string `json:"findings,omitzero"`
	// OnSave says that a save is waiting for the edit, so that only quick linters may take part.
	OnSave bool `json:"on_save,omitzero"`
	// Line counts from 1. It tells two equal hunks or notes apart, and holds only at Version.
	Line int `json:"line,omitzero"`
	// Pin is the place that a hunk is to be pinned to.
	Pin *app.Pin `json:"pin,omitzero"`
	// Anchor is the one that is to be marked, or that a note is to go to.
	Anchor *AnchorRef `json:"aim,omitzero"`
}

// ErrStale is the error for a request whose target can no longer be found.
var ErrStale error = &patch.Error{
	Code:    patch.NotFound,
	Message: "the code that this action was for has changed or is gone, so nothing was edited; ask for the action again",
}

// Offers returns the actions of the wanted kinds at a selection, in the order of the menu.
func Offers(ctx context.Context, s *session.Session, v *session.View, sel Selection) []Offer {
	offers := slices.Concat(
		quickFixOffers(v, sel),
		pinOffers(ctx, v, sel),
		noteOffers(ctx, s, v, sel),
		markerOffers(v, sel),
		sourceOffers(v, sel),
	)
	for i := range offers {
		offers[i].Request.Version = v.Document.Version
	}
	return offers
}

// Build works out a request on the document as it is now.
func Build(ctx context.Context, s *session.Session, v *session.View, req Request) (*session.Proposal, error) {
	p, err := build(ctx, s, v, req)
	if err != nil {
		return nil, err
	}
	// Every edit is journalled, or Revert would take back an older one.
	p.Edit.Command = cmp.Or(p.Edit.Command, JournalCommand+" "+string(req.Do))
	if p.Summary == "" && p.OpenAfter == "" && !p.StaysIn(v.Document.Key) {
		p.Summary = summaryOf(p.Edit)
	}
	return p, nil
}

func build(ctx context.Context, s *session.Session, v *session.View, req Request) (*session.Proposal, error) {
	switch req.Do {
	case DoFix:
		return buildFix(ctx, s, v, req)
	case DoIgnore:
		return buildIgnore(v, req)
	case DoIgnoreInFile:
		return buildIgnoreInFile(v, req)
	case DoTurnOff:
		return buildTurnOff(v, req)
	case DoFixEverywhere:
		return buildFixEverywhere(ctx, s, v, req)
	case DoFixAll, DoFixSafe, DoFixOffered, DoOrganizeImports:
		return buildSourceAction(ctx, s, v, req)
	case DoPin:
		return buildPin(ctx, v, req)
	case DoMark, DoMarkAll:
		return buildMarkers(v, req)
	case DoMoveNote:
		return buildMoveNote(v, req)
	case DoDraftPatch:
		return buildDraft(ctx, v, req)
	}
	return nil, fmt.Errorf("fixpack offers no action %q", req.Do)
}

// proposeTexts proposes new texts for files. Such an edit leaves no receipt.
func proposeTexts(v *session.View, changes ...patch.Change) (*session.Proposal, error) {
	overlay := v.Overlay()
	edit, err := overlay.App().PrepareTexts(changes...)
	if err != nil {
		return nil, err
	}
	return overlay.Propose(edit), nil
}

// changeTo returns the change that gives the document a new text.
func changeTo(v *session.View, after string) patch.Change {
	return patch.Change{Path: v.Location.Path, Before: v.Text(), After: after}
}
