package pipeline

import (
	"bytes"
	"slices"

	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/packs"
)

// compatible returns those plans for a text of that size that can be applied together,
// and their merged edits. Of two that overlap, the earlier is kept.
func compatible(plans []*packs.Plan, size int) ([]*packs.Plan, []text.Edit) {
	if edits, ok := text.Merge(editsOf(plans)); ok {
		return plans, edits
	}
	taken := claims{cells: make([]byte, 2*size+1), edits: map[text.Edit]bool{}}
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

// claims are the parts of a text that edits need, so that a new edit is checked in the
// time of its own length. Cell 2i is the gap before byte i, and cell 2i+1 is that byte.
type claims struct {
	cells []byte
	edits map[text.Edit]bool
}

const (
	replaced = 1 + iota
	insertedAt
)

func (c claims) conflicts(edit text.Edit) bool {
	switch {
	case c.edits[edit]:
		return false
	case edit.Start == edit.End:
		return c.cells[2*edit.Start] == replaced
	}
	inside := c.cells[2*edit.Start+1 : 2*edit.End]
	return bytes.Count(inside, []byte{0}) < len(inside)
}

func (c claims) add(edits []text.Edit) {
	for _, edit := range edits {
		if c.edits[edit] {
			continue
		}
		c.edits[edit] = true
		if edit.Start == edit.End {
			c.cells[2*edit.Start] = insertedAt
		}
		for i := 2*edit.Start + 1; i < 2*edit.End; i++ {
			c.cells[i] = replaced
		}
	}
}
