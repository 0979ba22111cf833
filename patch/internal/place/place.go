// Package place decides where a file's hunks go, and makes the new text.
//
// There are three steps. [Placer.Search] finds the candidate places of each hunk.
// [Placer.Place] looks for the one way to give every hunk a place. [Placer.NewText] applies them.
// No step guesses: if a hunk could go to two places, it is refused with advice on how to choose one.
package place

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/patch/internal/hunk"
	"github.com/fixpack/fixpack/patch/internal/refusal"
	"github.com/fixpack/fixpack/patch/internal/source"
)

// A Placer places hunks in one text.
type Placer struct {
	// File is the text to place hunks in.
	File *source.File
	// FirstMatch takes the earliest of several placements instead of refusing.
	FirstMatch bool

	// The caches make a thousand equal hunks cost no more than one.
	findCache   map[findKey][]int
	searchCache map[string]*Placement
	// explained counts the refusals that have asked for a detailed explanation.
	explained int
}

type findKey struct {
	pattern string
	tier    source.Tier
	within  source.Range
}

// A Placement is the state of one hunk: its candidate places after Search, and its place after Place.
type Placement struct {
	// Hunk is the hunk as it was parsed.
	Hunk *hunk.Hunk
	// At is the line at which the hunk's old lines start, once it is placed.
	At int
	// Tier is the strictest tier at which the old lines matched.
	Tier source.Tier
	// Warning describes a doubt about the place that does not refuse the hunk, or is "".
	Warning string
	// Refusal says why the hunk cannot be applied, or is nil.
	Refusal *refusal.Error

	// lines start as the hunk's lines. A compact block's old lines are filled in,
	// and added lines are adapted to the file.
	lines  []hunk.Line
	extent extent
	// candidates are the possible values of At, in order.
	candidates []int
	// possible holds the values of At between which an ambiguous hunk could not choose.
	// blocks holds the same for a compact block, whose length may differ from place to place.
	possible []int
	blocks   []source.Range
}

// Old returns the lines of the file that a placed hunk's old lines matched.
func (pl *Placement) Old() source.Range {
	return source.Range{Start: pl.At, End: pl.At + pl.extent.length}
}

// Changed returns the lines that a placed hunk changes or, for an insertion, the line beside it.
func (pl *Placement) Changed() source.Range { return pl.extent.changedAt(pl.At) }

// New returns the lines that a placed hunk leaves in the file instead of its old lines.
func (pl *Placement) New() []string {
	return (&hunk.Hunk{Lines: pl.lines}).New()
}

// Lines returns the lines of a placed hunk. For a compact block, they include the lines that it replaces.
func (pl *Placement) Lines() []hunk.Line { return pl.lines }

// PlaceIfUnique places a hunk without regard to other hunks, and reports whether it could.
// The hunk must change something, and match exactly in just one place.
func (pl *Placement) PlaceIfUnique() bool {
	isUnique := pl.Refusal == nil && pl.Warning == "" && pl.Tier == source.Exact && len(pl.candidates) == 1
	if !isUnique || !pl.extent.changes || pl.Hunk.AtEnd {
		return false
	}
	pl.At = pl.candidates[0]
	return true
}

// Apply places hunks in a file and returns its new text, or the first refusal.
func Apply(f *source.File, hunks []*hunk.Hunk) (string, *refusal.Error) {
	p := &Placer{File: f, explained: mostExplained}
	placements := make([]*Placement, len(hunks))
	for i, h := range hunks {
		placements[i] = p.Search(h)
		if placements[i].Refusal != nil {
			return "", placements[i].Refusal
		}
	}
	p.Place(placements)
	for _, pl := range placements {
		if pl.Refusal != nil {
			return "", pl.Refusal
		}
	}
	return p.NewText(placements), nil
}

// Search finds the places that h could go, or refuses it.
func (p *Placer) Search(h *hunk.Hunk) *Placement {
	key := h.Key()
	if cached := p.searchCache[key]; cached != nil {
		return cached.copyFor(h)
	}
	if p.searchCache == nil {
		p.searchCache = map[string]*Placement{}
	}
	pl := p.searchUncached(h)
	p.searchCache[key] = pl.copyFor(h) // a copy, because Place changes pl
	return pl
}

// copyFor returns a copy of a search result for h, which is equal to pl's hunk.
func (pl *Placement) copyFor(h *hunk.Hunk) *Placement {
	result := *pl
	result.Hunk = h
	if h.Compact == nil {
		result.lines = h.Lines
	}
	if pl.Refusal != nil {
		// The details refer to patch lines of the first hunk, so only the summary is repeated.
		summary, _, _ := strings.Cut(pl.Refusal.Message, "\n")
		result.Refusal = refusal.New(pl.Refusal.Code, h.PatchLine, "%s", summary)
	}
	return &result
}

func (p *Placer) searchUncached(h *hunk.Hunk) *Placement {
	pl := &Placement{Hunk: h, lines: h.Lines, extent: extentOf(h.Lines)}
	switch {
	case h.Compact != nil:
		pl.Refusal = p.searchCompact(pl)
	case pl.extent.length == 0:
		pl.Refusal = p.searchInsertion(pl)
	default:
		pl.Refusal = p.searchLines(pl)
	}
	return pl
}

// find is a cached File.Find over several sorted ranges that do not overlap. The caller must not change the result.
func (p *Placer) find(pattern []string, tier source.Tier, ranges []source.Range) (found []int) {
	if len(pattern) == 0 {
		return nil
	}
	if p.findCache == nil {
		p.findCache = map[findKey][]int{}
	}
	joined := strings.Join(pattern, "\n")
	for _, r := range ranges {
		key := findKey{joined, tier, r}
		places, known := p.findCache[key]
		if !known {
			places = p.File.Find(pattern, tier, r)
			p.findCache[key] = places
		}
		if len(ranges) == 1 {
			return slices.Clip(places)
		}
		found = append(found, places...)
	}
	return found
}

func unmatchedMarkerWarning(marker string, line int) string {
	return fmt.Sprintf("the marker %s matches nothing, so the hunk went to line %d, the only place that its context fits", refusal.Quote("@@ "+marker), line+1)
}
