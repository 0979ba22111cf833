package session

import (
	"sync"
	"time"
)

// expectedSaves are the saves that an editor makes by itself after an edit. To LSP they look like
// the user's own, but a fix on such a save would be a change that nobody has seen or asked for.
type expectedSaves struct {
	byFile sync.Map // from an absolute path to an expectedSave
}

type expectedSave struct {
	text  string
	until time.Time
}

func (saves *expectedSaves) forget(file string) { saves.byFile.Delete(file) }

// ExpectSaves says that the editor may save a proposal's files by itself, within some time from now.
// A later call for the same files takes the place of this one.
func (s *Session) ExpectSaves(p *Proposal, within time.Duration) {
	for _, change := range p.Edit.Changes {
		s.saves.byFile.Store(p.Overlay.Root.Abs(change.Path), expectedSave{text: change.After, until: time.Now().Add(within)})
	}
}

// ExpectNoSaves says that from now on any save of a proposal's files is the user's.
func (s *Session) ExpectNoSaves(p *Proposal) {
	for _, change := range p.Edit.Changes {
		s.saves.forget(p.Overlay.Root.Abs(change.Path))
	}
}

// IsSavingEdit reports whether a save of the document, which may be nil, only completes an edit of ours.
func (s *Session) IsSavingEdit(snap *Snapshot, doc *Document) bool {
	if doc == nil {
		return false
	}
	found, ok := s.saves.byFile.Load(snap.LocationOf(doc).Abs)
	if !ok {
		return false
	}
	save := found.(expectedSave)
	return time.Now().Before(save.until) && sameLines(doc.Text(), save.text)
}
