package session

import (
	"maps"
	"slices"
	"sync"
)

// maxMadeFixes bounds the texts that are kept for one document.
const maxMadeFixes = 16

// A fixHistory knows which fixes the user has undone in a document, so that a save does not make them again.
// LSP does not tell of an undo. But an undo passes through the very text that the fix started from.
type fixHistory struct {
	mu   sync.Mutex
	made []madeFix // oldest first
	// undone holds the IDs of findings.
	undone map[string]bool
}

// A madeFix is one edit that fixed findings in the document.
type madeFix struct {
	before   string
	findings []string
	// journal is the ID of its run, or "".
	journal string
}

func (h *fixHistory) add(fix madeFix) {
	if len(fix.findings) == 0 {
		return
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.made = append(h.made, fix)
	h.made = slices.Delete(h.made, 0, max(0, len(h.made)-maxMadeFixes))
}

// observe is shown each text that the document takes on.
func (h *fixHistory) observe(src string) {
	h.markUndone(func(fix madeFix) bool { return sameButForEnd(fix.before, src) })
}

// revert is told of each run that is reverted, which may have kept later edits. The ID may be empty.
func (h *fixHistory) revert(journal string) {
	h.markUndone(func(fix madeFix) bool { return journal != "" && fix.journal == journal })
}

func (h *fixHistory) markUndone(isUndone func(madeFix) bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, fix := range h.made {
		if !isUndone(fix) {
			continue
		}
		if h.undone == nil {
			h.undone = map[string]bool{}
		}
		for _, id := range fix.findings {
			h.undone[id] = true
		}
	}
}

// UndoneFixes returns the IDs of the findings whose fixes the user has undone since the document was opened.
// It forgets those that are gone, so that the same mistake is fixed if it is made anew.
func (v *View) UndoneFixes() map[string]bool {
	h := &v.Document.cache.fixes
	h.mu.Lock()
	defer h.mu.Unlock()
	// A linter that is late has not said that its findings are gone.
	if len(h.undone) > 0 && len(v.StillRunning) == 0 && v.File.Gap == nil && !v.isOvertaken {
		present := map[string]bool{}
		for _, finding := range v.File.Findings {
			present[finding.ID] = true
		}
		maps.DeleteFunc(h.undone, func(id string, _ bool) bool { return !present[id] })
	}
	return maps.Clone(h.undone)
}
