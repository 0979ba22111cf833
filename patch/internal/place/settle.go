package place

import (
	"slices"

	"github.com/fixpack/fixpack/patch/internal/hunk"
	"github.com/fixpack/fixpack/patch/internal/refusal"
)

// Settle gives each hunk that is not yet refused its one place, or refuses it.
func (p *Placer) Settle(placements []*Placement) {
	// Blocks that change nothing take no part below, and keep the first place that they fit.
	for _, pl := range placements {
		if pl.Refusal == nil {
			pl.At = pl.candidates[0]
		}
	}
	live := slices.DeleteFunc(slices.Clone(placements), func(pl *Placement) bool { return pl.Refusal != nil || isIdleBlock(pl) })
	// Lines are appended wherever their hunk stands, so it says nothing of the others' order.
	slices.SortStableFunc(live, func(a, b *Placement) int { return appends(a) - appends(b) })
	if !p.inOrder(live, false) && !p.inOrder(live, true) {
		p.inAnyOrder(live)
	}
	p.refuseRepeats(live)
	for _, pl := range live {
		if pl.Refusal == nil && pl.shape.changes {
			pl.Refusal = p.adapt(pl)
		}
	}
}

// isIdleBlock reports whether pl is a SEARCH/REPLACE or compact block that changes nothing. Unlike
// a hunk of context, which aims the next one, it says nothing about the others' places.
func isIdleBlock(pl *Placement) bool {
	return pl.Hunk.Unmarkable && !pl.Hunk.Changes() || pl.Hunk.Block != nil && !pl.shape.changes
}

func appends(pl *Placement) int {
	if pl.Hunk.AtEnd && pl.shape.length == 0 {
		return 1
	}
	return 0
}

// inOrder reports whether the hunks can follow each other as in the patch, and if so
// settles them. Any such way lies between the earliest and the latest, so there is
// just one if those two agree.
func (p *Placer) inOrder(live []*Placement, crowded bool) bool {
	earliest := make([]int, len(live))
	for i, pl := range live {
		if i > 0 {
			earliest[i], _ = slices.BinarySearch(pl.candidates, live[i-1].At+distance(live[i-1].shape, pl.shape, crowded))
		}
		if earliest[i] == len(pl.candidates) {
			return false
		}
		pl.At = pl.candidates[earliest[i]]
	}
	possible := make([][]int, len(live))
	for i, pl := range slices.Backward(live) {
		end := len(pl.candidates)
		if i+1 < len(live) {
			next := possible[i+1]
			end, _ = slices.BinarySearch(pl.candidates, next[len(next)-1]-distance(pl.shape, live[i+1].shape, crowded)+1)
		}
		possible[i] = pl.candidates[earliest[i]:end]
	}
	for i, pl := range live {
		if len(possible[i]) > 1 && pl.shape.changes && !p.FirstMatch {
			pl.Refusal = p.ambiguous(pl, possible[i])
		}
	}
	return true
}

// refuseRepeats refuses an insertion that the patch makes twice at one place.
func (p *Placer) refuseRepeats(live []*Placement) {
	byGap := map[int]*Placement{}
	for _, pl := range live {
		if pl.Refusal != nil || !pl.shape.changes || pl.shape.removes() {
			continue
		}
		gap := pl.At + pl.shape.from
		if other := byGap[gap]; other != nil && slices.Equal(textsOf(pl.lines, hunk.Add), textsOf(other.lines, hunk.Add)) {
			pl.Refusal = overlap(pl, other, gap)
		}
		byGap[gap] = pl
	}
}

func textsOf(lines []hunk.Line, op hunk.Op) (texts []string) {
	for _, line := range lines {
		if line.Op == op {
			texts = append(texts, line.Text)
		}
	}
	return texts
}

func overlap(pl, other *Placement, line int) *refusal.Error {
	if other.Hunk.PatchLine > pl.Hunk.PatchLine {
		pl, other = other, pl
	}
	return refusal.New(refusal.Overlap, pl.Hunk.PatchLine,
		"this hunk and the one at patch line %d both need line %d: make them one hunk, or leave out the one that repeats the other", other.Hunk.PatchLine, line+1)
}
