package place

import (
	"slices"
	"sort"
	"strings"

	"github.com/fixpack/fixpack/patch/internal/refusal"
)

// A puzzle is the search for ways to place hunks in any order. In general that takes
// exponential time, so it has a budget, and running out of it is a refusal.
type puzzle struct {
	// open are the hunks with a choice, and placed the others, in the file's order.
	open, placed []*Placement
	// twin is, for each open hunk, the last one before it that is just the same, or nil.
	// Swapping the two is no other way.
	twin  []*Placement
	ways  [][]int
	steps int
	// stuck and blocker are the first two hunks that were found to clash.
	stuck, blocker *Placement
	clashLine      int
}

const puzzleBudget = 2_000_000

func (p *Placer) inAnyOrder(live []*Placement) {
	z := &puzzle{}
	for _, pl := range afterContext(live) {
		if pl.At = pl.candidates[0]; len(pl.candidates) > 1 {
			z.open = append(z.open, pl)
		} else if other := z.clash(pl); other != nil {
			pl.Refusal = overlap(pl, other, max(pl.At+pl.shape.from, other.At+other.shape.from))
		} else {
			z.placed = slices.Insert(z.placed, z.position(pl), pl)
		}
	}
	if !p.FirstMatch {
		slices.SortStableFunc(z.open, func(a, b *Placement) int { return len(a.candidates) - len(b.candidates) })
	}
	z.findTwins()
	z.solve(0)
	switch {
	case len(z.ways) == 0 && z.stuck != nil:
		// The others have no place either, but one refusal says it best.
		z.stuck.Refusal = overlap(z.stuck, z.blocker, z.clashLine)
	case len(z.ways) == 0:
		z.open[0].Refusal = p.ambiguous(z.open[0], z.open[0].candidates)
	default:
		for i, pl := range z.open {
			pl.At = z.ways[0][i]
			if !p.FirstMatch && (len(z.ways) > 1 && z.ways[1][i] != pl.At || len(z.ways) == 1 && z.steps > puzzleBudget) {
				pl.Refusal = p.ambiguous(pl, pl.candidates)
			}
		}
	}
}

// afterContext returns the hunks that change something. One that follows a hunk of
// context alone was aimed by it, and stays after it whatever the order of the rest.
func afterContext(live []*Placement) (changing []*Placement) {
	for i, pl := range live {
		if !pl.shape.changes {
			pl.At = pl.candidates[0]
			continue
		}
		if i > 0 && !live[i-1].shape.changes {
			first, _ := slices.BinarySearch(pl.candidates, live[i-1].At-pl.shape.from)
			if pl.candidates = pl.candidates[first:]; len(pl.candidates) == 0 {
				pl.Refusal = refusal.New(refusal.NotFound, pl.Hunk.PatchLine,
					"this hunk matches nothing after line %d, where the context hunk before it stands: correct its lines, or leave that hunk out", live[i-1].At+1)
				continue
			}
		}
		changing = append(changing, pl)
	}
	return changing
}

func (z *puzzle) findTwins() {
	last := map[string]*Placement{}
	for _, pl := range z.open {
		var key strings.Builder
		for _, line := range pl.lines {
			key.WriteString(string(line.Op) + line.Text + "\n")
		}
		twin := last[key.String()]
		if twin != nil && (len(twin.candidates) != len(pl.candidates) || &twin.candidates[0] != &pl.candidates[0] && !slices.Equal(twin.candidates, pl.candidates)) {
			twin = nil
		}
		z.twin, last[key.String()] = append(z.twin, twin), pl
	}
}

// solve places the open hunks from the ith on, until it has two ways.
func (z *puzzle) solve(i int) {
	if i == len(z.open) {
		way := make([]int, i)
		for n, pl := range z.open {
			way[n] = pl.At
		}
		z.ways = append(z.ways, way)
		return
	}
	pl, candidates := z.open[i], z.open[i].candidates
	if twin := z.twin[i]; twin != nil {
		first, _ := slices.BinarySearch(candidates, twin.At+1)
		if candidates = candidates[first:]; len(candidates) == 0 && z.stuck == nil {
			z.stuck, z.blocker, z.clashLine = pl, twin, twin.At+twin.shape.from
		}
	}
	for _, pl.At = range candidates {
		if z.steps++; z.steps > puzzleBudget || len(z.ways) == 2 {
			return
		}
		if other := z.clash(pl); other == nil {
			n := z.position(pl)
			z.placed = slices.Insert(z.placed, n, pl)
			z.steps += len(z.placed) / 64
			z.solve(i + 1)
			z.placed = slices.Delete(z.placed, n, n+1)
		} else if z.stuck == nil {
			z.stuck, z.blocker, z.clashLine = pl, other, pl.At+pl.shape.from
		}
	}
}

// position returns where pl belongs among the placed hunks.
func (z *puzzle) position(pl *Placement) int {
	return sort.Search(len(z.placed), func(i int) bool { return byPlace(z.placed[i], pl) > 0 })
}

// byPlace orders hunks by where their changes lie.
func byPlace(a, b *Placement) int {
	if d := a.At + a.shape.from - b.At - b.shape.from; d != 0 {
		return d
	}
	return a.At + a.shape.to - b.At - b.shape.to
}

// clash returns a placed hunk that pl, where it is now, overlaps.
func (z *puzzle) clash(pl *Placement) *Placement {
	n := z.position(pl)
	if n > 0 && pl.At < z.placed[n-1].At+distance(z.placed[n-1].shape, pl.shape, true) {
		return z.placed[n-1]
	}
	if n < len(z.placed) && z.placed[n].At < pl.At+distance(pl.shape, z.placed[n].shape, true) {
		return z.placed[n]
	}
	return nil
}
