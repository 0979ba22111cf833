package fix

import (
	"bytes"
	"slices"

	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/packs"
)

// withoutOverlaps returns the plans that can be applied together, and their merged edits.
// Of two that overlap, the earlier is kept. size is the length of the file's text.
func withoutOverlaps(plans []*packs.Plan, size int) ([]*packs.Plan, []text.Edit) {
	if edits, ok := text.Merge(editsOf(plans)); ok {
		return plans, edits
	}
	taken := editMap{cells: make([]byte, 2*size+1), edits: map[text.Edit]bool{}}
	var kept []*packs.Plan
	for _, plan := range plans {
		if edits := plan.Files[0].Edits; !slices.ContainsFunc(edits, taken.conflicts) {
			taken.add(edits)
			kept = append(kept, plan)
		}
	}
	edits, _ := text.Merge(editsOf(kept))
	return kept, edits
}

func editsOf(plans []*packs.Plan) []text.Edit {
	var edits []text.Edit
	for _, plan := range plans {
		edits = append(edits, plan.Files[0].Edits...)
	}
	return edits
}

// An editMap marks the parts of a text that edits have taken. With it, checking a new
// edit costs only that edit's length, however many others there are.
type editMap struct {
	// Cell 2i is the point before byte i, where text can be inserted. Cell 2i+1 is byte i.
	cells []byte
	// edits holds those that are marked. The same edit twice is no conflict.
	edits map[text.Edit]bool
}

// The values of a cell that is not free.
const (
	replaced = 1 + iota
	insertedAt
)

func (m editMap) conflicts(edit text.Edit) bool {
	switch {
	case m.edits[edit]:
		return false
	case edit.Start == edit.End:
		return m.cells[2*edit.Start] == replaced
	}
	inside := m.cells[2*edit.Start+1 : 2*edit.End]
	return bytes.Count(inside, []byte{0}) < len(inside)
}

func (m editMap) add(edits []text.Edit) {
	for _, edit := range edits {
		if m.edits[edit] {
			continue
		}
		m.edits[edit] = true
		if edit.Start == edit.End {
			m.cells[2*edit.Start] = insertedAt
		}
		for i := 2*edit.Start + 1; i < 2*edit.End; i++ {
			m.cells[i] = replaced
		}
	}
}
