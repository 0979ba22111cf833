package place

import (
	"github.com/fixpack/fixpack/patch/internal/hunk"
	"github.com/fixpack/fixpack/patch/internal/source"
)

// A shape says which of a hunk's old lines it changes. All but length count from its first old line.
type shape struct {
	length int
	// from and to are the gaps between which every change lies.
	from, to int
	// removeFrom and removeTo bound the removed lines, and are equal if there are none.
	removeFrom, removeTo int
	// textFrom and textTo are from and to, less blank lines that it removes at either edge.
	textFrom, textTo int
	changes          bool
}

func shapeOf(lines []hunk.Line) (s shape) {
	removesText := false
	for _, line := range lines {
		if line.Op != hunk.Keep && !s.changes {
			s.from, s.changes = s.length, true
		}
		if line.Op == hunk.Remove {
			if s.removeFrom == s.removeTo {
				s.removeFrom = s.length
			}
			s.removeTo = s.length + 1
			if !hunk.IsBlank(line.Text) {
				if !removesText {
					s.textFrom, removesText = s.length, true
				}
				s.textTo = s.length + 1
			}
		}
		if line.Op != hunk.Add {
			s.length++
		}
		if line.Op != hunk.Keep {
			s.to = s.length
		}
	}
	if !removesText || s.from < s.removeFrom {
		s.textFrom = s.from
	}
	if !removesText || s.to > s.removeTo {
		s.textTo = s.to
	}
	return s
}

func (s shape) removes() bool { return s.removeFrom < s.removeTo }

// changedAt returns the lines that a hunk at a place changes. An insertion goes with
// the line above it, unless all its context is below.
func (s shape) changedAt(at int) source.Range {
	r := source.Range{Start: at + s.textFrom, End: at + s.textTo}
	if r.Start == r.End && r.Start > 0 && (s.textFrom > 0 || s.length == 0) {
		r.Start--
	}
	r.End = max(r.End, r.Start+1)
	return r
}

// distance returns how far after a's first line b's must be, for b to follow a with
// nothing in common but context. Two insertions may share a gap only if crowded is set.
func distance(a, b shape, crowded bool) int {
	d := a.to - b.from
	if !crowded && a.from == a.to && b.from == b.to && a.changes && b.changes {
		d++
	}
	if a.removes() {
		d = max(d, a.removeTo)
	}
	if b.removes() {
		d = max(d, a.length-b.removeFrom)
	}
	if !a.changes && !b.removes() {
		d = max(d, a.length-b.from)
	}
	return d
}
