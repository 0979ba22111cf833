package session

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/patch"
)

const (
	// Clients ask for edits that they never apply, so only the latest are waited for, and not for ever.
	maxPending    = 32
	maxPendingAge = 10 * time.Minute
	// recordTimeout bounds the wait for another fixpack's lock, which holds up typing.
	recordTimeout = 3 * time.Second
)

// pendingEdits are the edits that the client has been given, and may or may not make. Neither
// a command nor the answer "applied: true" proves that it did. Only seeing the new text does.
type pendingEdits struct {
	mu    sync.Mutex
	edits []*pendingEdit // oldest first
	// isPaused keeps every edit from going out. See [Session.PauseEdits].
	isPaused atomic.Bool
}

type pendingEdit struct {
	proposal *Proposal
	sent     time.Time
	// unseen holds the changes whose result has not appeared yet.
	unseen []patch.Change
	// superseded says that a later edit, with the same result in some file, gets the credit.
	superseded bool
	state      flightState
	// expires ends the flight of an edit that is handed over or answered.
	expires time.Time
}

// Expect starts to look out for the text that a proposal gives. When all of it has appeared, the edit is journalled.
// It is for an edit that comes with a menu, and may never be chosen. For any other, see [Session.Reserve].
func (s *Session) Expect(p *Proposal) {
	s.pending.mu.Lock()
	defer s.pending.mu.Unlock()
	s.pending.add(p)
}

// add must be called with mu held.
func (pending *pendingEdits) add(p *Proposal) *pendingEdit {
	e := &pendingEdit{proposal: p, sent: time.Now(), unseen: slices.Clone(p.Edit.Changes)}
	if len(e.unseen) == 0 {
		return e
	}
	// Each holds whole texts, so those that can no longer be made must not pile up.
	excess := len(pending.edits) + 1 - maxPending
	pending.edits = slices.DeleteFunc(pending.edits, func(old *pendingEdit) bool {
		excess--
		return !old.isInFlight() && (excess >= 0 || old.isOvertakenBy(p))
	})
	pending.edits = append(pending.edits, e)
	return e
}

// isOvertakenBy reports whether a later proposal starts from a newer text of a file that e has yet to change.
func (e *pendingEdit) isOvertakenBy(later *Proposal) bool {
	if e.proposal.Overlay.Root != later.Overlay.Root {
		return false
	}
	return slices.ContainsFunc(e.unseen, func(change patch.Change) bool {
		was := e.proposal.Overlay.Document(change.Path)
		now := later.Overlay.Document(change.Path)
		isSameDocument := was != nil && now != nil && was.cache == now.cache
		return isSameDocument && now.Version > was.Version && now.Text() != was.Text()
	})
}

// ObserveDocument must be shown each text that a document takes on, so that it can confirm pending edits.
func (s *Session) ObserveDocument(doc *Document) {
	doc.cache.fixes.observe(doc.Text())
	s.confirm(func(p *Proposal, change patch.Change) bool {
		if change.Deleted {
			return false
		}
		if edited := p.Overlay.Document(change.Path); edited != nil && change.MovedFrom == "" {
			return edited.Key == doc.Key && showsChange(doc.Text(), change)
		}
		// The file was not open under this name, so the editor has loaded it for the edit.
		isSameFile := s.Snapshot().LocationOf(doc).Abs == p.Overlay.Root.Abs(change.Path)
		return isSameFile && sameLines(doc.Text(), change.After)
	})
}

// showsChange reports whether the text of an open document is the result of a change.
func showsChange(src string, change patch.Change) bool {
	return src == change.After || sameButForEnd(src, change.After) && !sameButForEnd(change.Before, change.After)
}

// sameButForEnd compares two texts without their last line end, which Neovim reports whether or not the file has it.
func sameButForEnd(a, b string) bool { return text.TrimEOL(a) == text.TrimEOL(b) }

// ObserveDisk confirms the changes that no document will show: those to files
// that the client creates, moves, deletes, or edits without telling the server.
func (s *Session) ObserveDisk() {
	s.confirm(func(p *Proposal, change patch.Change) bool {
		root := p.Overlay.Root.Project.Root()
		if root == nil || onlyEditsText(change) && p.DocumentOf(change) != nil {
			return false
		}
		src, err := root.Read(change.Path)
		if change.Deleted {
			return errors.Is(err, fs.ErrNotExist)
		}
		// sameLines ignores line ends, so a change of those alone would pass for made.
		isUntouched := onlyEditsText(change) && src == change.Before
		return err == nil && sameLines(src, change.After) && !isUntouched
	})
}

// confirm marks the changes for which isMade holds as seen, and completes each edit whose changes all are.
// It drops the edits that are superseded, or older than maxPendingAge.
func (s *Session) confirm(isMade func(*Proposal, patch.Change) bool) {
	s.pending.mu.Lock()
	defer s.pending.mu.Unlock()
	// Two proposals may give a file the same text. It then counts as the later one's doing.
	credited := map[string]bool{}
	for _, e := range slices.Backward(s.pending.edits) {
		e.unseen = slices.DeleteFunc(e.unseen, func(change patch.Change) bool {
			if e.state == held || !isMade(e.proposal, change) {
				return false
			}
			file := e.proposal.Overlay.Root.Abs(change.Path)
			e.superseded = e.superseded || credited[file]
			credited[file] = true
			return true
		})
	}
	var waiting []*pendingEdit
	for _, e := range s.pending.edits {
		switch {
		case e.superseded:
			continue
		case len(e.unseen) == 0:
			s.complete(e.proposal)
		case e.isInFlight() || time.Since(e.sent) <= maxPendingAge:
			waiting = append(waiting, e)
		}
	}
	s.pending.edits = waiting
}

// complete does what is due once the editor has made all of a proposal's changes.
func (s *Session) complete(p *Proposal) {
	journal := s.record(p)
	for _, change := range p.Edit.Changes {
		if change.Deleted || change.MovedFrom != "" {
			p.Overlay.Root.removed.Store(OldPath(change), change)
		} else if doc := p.DocumentOf(change); doc != nil {
			doc.cache.fixes.add(madeFix{before: change.Before, findings: p.Edit.FixedFindings(change.Path), journal: journal})
			doc.cache.fixes.revert(p.Edit.Reverts())
		}
	}
	s.opts.OnEditMade(p, journal)
}

// record journals a proposal that the editor has made, and returns the ID of its run, or "".
func (s *Session) record(p *Proposal) string {
	if !p.isJournalled() {
		return ""
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(s.opts.Background.Context()), recordTimeout)
	defer cancel()
	journal, err := p.Overlay.App().Record(ctx, p.Edit)
	if err != nil {
		s.opts.Client.Warn("the edit was made, but it could not be recorded: %v", err)
	}
	return journal
}

// sameLines compares two texts, allowing for what an editor does to a file that it loads:
// it takes off the BOM, and may make the line ends uniform or add a final one.
func sameLines(a, b string) bool { return slices.Equal(bareLines(a), bareLines(b)) }

// bareLines returns the lines of a text without a BOM and without their ends.
func bareLines(src string) []string {
	src = strings.TrimPrefix(src, text.BOM)
	if text.TrimEOL(src) == "" {
		return nil
	}
	lines := text.Lines(src)
	for i, line := range lines {
		lines[i] = text.TrimEOL(line)
	}
	return lines
}
