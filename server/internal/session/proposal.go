package session

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"go.lsp.dev/uri"

	"github.com/fixpack/fixpack/internal/app"
	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/internal/workspace"
	"github.com/fixpack/fixpack/patch"
)

// A Proposal is an edit that is ready to be sent to the editor.
type Proposal struct {
	// Overlay holds the texts that the edit was built on.
	Overlay *Overlay
	// Edit has the changes. Unless its Command is empty, it is journalled once the editor has made it.
	Edit *app.Edit
	// Title says what the edit is to do, as the heading of its review.
	Title string
	// Caveat, if not empty, is shown in a review only.
	Caveat string
	// Summary, if not empty, tells the user in one sentence that the edit is made. Its files are listed with that.
	Summary string
	// Notices are shown to the user in a review, and once the edit is made.
	Notices []string
	// OpenAfter, if not empty, is the path of a file that is opened then.
	OpenAfter string

	// settings are the root's as they were when the edit was built.
	settings *project.Settings
	// stamps are those of its files that are not open, by absolute path.
	stamps map[string]workspace.Stamp
}

// Propose returns the proposal to make an edit that the overlay's App has prepared.
func (o *Overlay) Propose(edit *app.Edit) *Proposal {
	o.App().NoteNewFolders(edit)
	p := &Proposal{Overlay: o, Edit: edit, settings: o.Root.Project.Watched(), stamps: map[string]workspace.Stamp{}}
	for _, change := range edit.Changes {
		for _, path := range []string{change.Path, OldPath(change)} {
			if file := o.Root.Abs(path); o.Document(path) == nil {
				p.stamps[file] = workspace.StampOf(file)
			}
		}
	}
	return p
}

// OldPath returns the path that held a change's old text.
func OldPath(change patch.Change) string { return cmp.Or(change.MovedFrom, change.Path) }

// DocumentOf returns the open document that one of the proposal's changes starts from, or nil.
func (p *Proposal) DocumentOf(change patch.Change) *Document {
	return p.Overlay.Document(OldPath(change))
}

// TouchesOpenDocument reports whether one of the proposal's files is open in the editor.
func (p *Proposal) TouchesOpenDocument() bool {
	return slices.ContainsFunc(p.Edit.Changes, func(change patch.Change) bool { return p.DocumentOf(change) != nil })
}

// StaysIn reports whether the proposal changes nothing but the text of one document.
func (p *Proposal) StaysIn(key uri.URI) bool {
	return !slices.ContainsFunc(p.Edit.Changes, func(change patch.Change) bool {
		doc := p.DocumentOf(change)
		return doc == nil || doc.Key != key || !onlyEditsText(change)
	})
}

func onlyEditsText(change patch.Change) bool {
	return !change.Created && !change.Deleted && change.MovedFrom == ""
}

// StartsFromResultOf reports whether the proposal changes the same files as an earlier one, which are just as that one left them.
func (p *Proposal) StartsFromResultOf(earlier *Proposal) bool {
	return slices.EqualFunc(p.Edit.Changes, earlier.Edit.Changes, func(now, then patch.Change) bool {
		return now.Path == then.Path && sameLines(now.Before, then.After) && now.Before != then.Before
	})
}

// HasSameEffect reports whether the diffs of two proposals are the same but for their line numbers.
func (p *Proposal) HasSameEffect(other *Proposal) bool {
	return slices.EqualFunc(p.Edit.Changes, other.Edit.Changes, func(a, b patch.Change) bool {
		return app.DescribeChange(a) == app.DescribeChange(b) && slices.Equal(diffLines(a), diffLines(b))
	})
}

// diffLines returns the lines of a change's diff, with their context and without the headers of its hunks.
func diffLines(change patch.Change) []string {
	diff := text.Unified("", "", strings.Join(bareLines(change.Before), "\n"), strings.Join(bareLines(change.After), "\n"))
	return slices.DeleteFunc(text.Lines(diff), func(line string) bool { return strings.HasPrefix(line, "@@") })
}

// isOutdated reports whether something that the proposal was built on has changed: a document, a file or the policy.
func (p *Proposal) isOutdated(now *Snapshot) bool {
	if p.haveDocumentsChanged(now) || p.settings != p.Overlay.Root.Project.Watched() {
		return true
	}
	return workspace.AnyChanged(p.stamps) || slices.ContainsFunc(p.Edit.Changes, p.startsFromOlderFile)
}

// startsFromOlderFile reports whether a closed file was edited while its change was being built, before its stamp was taken.
func (p *Proposal) startsFromOlderFile(change patch.Change) bool {
	if change.Created || change.Deleted || p.DocumentOf(change) != nil {
		return false
	}
	src, err := p.Overlay.Root.Project.Root().Read(OldPath(change))
	return err == nil && src != change.Before
}

// haveDocumentsChanged reports whether a file of the proposal has been edited, opened or closed since it was built.
func (p *Proposal) haveDocumentsChanged(now *Snapshot) bool {
	if now == p.Overlay.snapshot {
		return false
	}
	overlayNow := now.Overlay(p.Overlay.Root)
	return slices.ContainsFunc(p.Edit.Changes, func(change patch.Change) bool {
		if doc := p.DocumentOf(change); doc != nil {
			return now.Documents[doc.Key] != doc
		}
		return overlayNow.Document(OldPath(change)) != nil
	})
}

// isJournalled is false for an edit of an untitled buffer, and where a journal would
// litter a folder that is no project. A revert has its journal already.
func (p *Proposal) isJournalled() bool {
	if p.Edit.Reverts() != "" {
		return true
	}
	isUntitled := func(change patch.Change) bool {
		doc := p.DocumentOf(change)
		return doc != nil && p.Overlay.snapshot.LocationOf(doc).Abs == ""
	}
	hasRun := p.Edit.Command != "" && len(p.Edit.Changes) > 0
	return hasRun && !p.Overlay.Root.Standalone && !slices.ContainsFunc(p.Edit.Changes, isUntitled)
}

// ErrKeptChanging is the error for an edit that was out of date each time that it had been built.
var ErrKeptChanging = &patch.Error{Code: app.CodeChanged, Message: "the text kept changing while the edit was built; try again"}

// BuildOnLatest builds a proposal, and builds it again if the user typed meanwhile.
// That is needed because VS Code applies an action's edit whatever version it names.
func (s *Session) BuildOnLatest(snap *Snapshot, build func(*Snapshot) (*Proposal, error)) (*Proposal, error) {
	const attempts = 4
	for range attempts {
		p, err := build(snap)
		if err != nil && !errors.Is(err, ErrKeptChanging) {
			return nil, err
		}
		snap = s.Snapshot()
		if err == nil && !p.haveDocumentsChanged(snap) {
			return p, nil
		}
	}
	return nil, ErrKeptChanging
}
