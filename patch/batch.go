package patch

import (
	"slices"

	"github.com/fixpack/fixpack/patch/internal/hunk"
	"github.com/fixpack/fixpack/patch/internal/parse"
	"github.com/fixpack/fixpack/patch/internal/place"
	"github.com/fixpack/fixpack/patch/internal/refusal"
	"github.com/fixpack/fixpack/patch/internal/source"
)

// A batch is a group of hunks that are all placed in the same version of a file's text,
// and then applied together by flush.
type batch struct {
	placer  *place.Placer
	pending []*place.Placement
	// addedLines holds the lines that the pending hunks add, once for each tier. For a V4A section
	// it also holds, at the Exact tier, the line after a removal, which gets a new neighbour.
	addedLines map[addedLine]bool
	// newHash is the hash that a git diff gives for the result.
	newHash string

	// holdsSections says that the batch holds V4A sections rather than SEARCH/REPLACE or
	// compact blocks. The fields below are used only then.
	holdsSections bool
	// changedLines holds the lines of the file that the sections change or insert next to.
	changedLines map[int]bool
	// changedWords holds the words of the lines that the sections add or remove.
	changedWords map[string]bool
}

// An addedLine is an added line in the form that one tier compares.
type addedLine struct {
	tier source.Tier
	key  string
}

// applyHunks applies the hunks of one section, and reports whether none was refused.
func (t *transaction) applyHunks(f *file, s *parse.Section) bool {
	if t.applyVerbatim(f, s) {
		return true
	}
	setNumberTrust(f, s)
	for _, h := range s.Hunks {
		f.pending = append(f.pending, t.search(f, h))
	}
	f.newHash = s.NewHash
	return t.flush(f)
}

// search finds the candidate places of h in the current text of f.
func (t *transaction) search(f *file, h *hunk.Hunk) *place.Placement {
	if f.placer == nil {
		f.placer = &place.Placer{File: source.New(f.path, f.text), FirstMatch: t.FirstMatch}
	}
	pl := f.placer.Search(h)
	if t.trace != nil && t.forced != nil && t.forced.applies(t.numbers[h], f, pl) {
		f.placer.Force(pl, t.forced.place)
	}
	return pl
}

// addBlock adds a SEARCH/REPLACE or compact block to the file's batch. If the block may match
// the output of the pending blocks better than the current text, those are applied first.
func (t *transaction) addBlock(f *file, s *parse.Section) {
	if f.holdsSections {
		t.flush(f)
	}
	h := s.Hunks[0]
	if h.Numbers != nil && f.text != f.before {
		h.Numbers.Trust = hunk.Stale // earlier blocks may have moved the line that it names
	}
	pl := t.search(f, h)
	if pl.Refusal != nil && s.Fallback != nil {
		h = s.Fallback
		pl = t.search(f, h)
	}
	if (pl.Refusal != nil || pl.Tier > source.Exact) && f.mayBuildOn(pl) {
		t.flush(f)
		pl = t.search(f, h)
	}
	f.add(pl)
}

func (b *batch) add(pl *place.Placement) {
	b.pending = append(b.pending, pl)
	if b.addedLines == nil {
		b.addedLines = map[addedLine]bool{}
	}
	for _, line := range pl.Hunk.Lines {
		for _, tier := range source.Tiers {
			if line.Op == hunk.Add && pl.Refusal == nil {
				b.addedLines[addedLine{tier, tier.Key(line.Text)}] = true
			}
		}
	}
}

// mayBuildOn reports whether a block with no exact match might match, or match at a stricter
// tier, once the pending blocks are applied.
func (b *batch) mayBuildOn(pl *place.Placement) bool {
	old := pl.Hunk.Old()
	if block := pl.Hunk.Compact; block != nil {
		old = []string{block.First, block.Last}
	}
	tier := source.Typography // the loosest tier at which a match would be an improvement
	switch {
	case pl.Refusal == nil:
		tier = pl.Tier - 1
	case pl.Refusal.Code == string(Ambiguous):
		return false
	case pl.Hunk.Compact == nil && len(old) > 1 && slices.ContainsFunc(b.pending, removesLines):
		return true // a removal may bring its old lines next to each other
	}
	return slices.ContainsFunc(old, func(line string) bool { return b.addsLine(line, tier) })
}

// addsLine reports whether a pending hunk adds line, compared at tier. Blank lines do not count.
func (b *batch) addsLine(line string, tier source.Tier) bool {
	return !hunk.IsBlank(line) && b.addedLines[addedLine{tier, tier.Key(line)}]
}

// removesLines reports whether a hunk makes the file shorter.
func removesLines(pl *place.Placement) bool {
	return pl.Refusal == nil && len(pl.Hunk.New()) < pl.Old().End-pl.Old().Start
}

// flush places and applies the file's batch, and reports whether none of its hunks was refused.
func (t *transaction) flush(f *file) bool {
	b := f.batch
	f.batch = batch{}
	if len(b.pending) == 0 {
		return true
	}
	b.placer.Place(b.pending)
	after := b.placer.NewText(b.pending)
	f.matchesNewHash = hasHash(b.newHash, after)
	placed := true
	for _, pl := range b.pending {
		if pl.Refusal == nil && !f.matchesNewHash {
			if line := findPlaceholder(f.path, pl.Lines()); line != nil {
				pl.Refusal = refusal.New(string(Placeholder), pl.Hunk.PatchLine, "%s", describePlaceholder(line))
			}
		}
		t.record(f, b.placer, pl)
		if pl.Refusal != nil {
			placed = false
		}
		if block := pl.Hunk.Compact; block != nil && block.Hash == "" {
			f.unverified = true
		}
	}
	if f.origin != nil && f.tree == nil && f.text == f.origin.before {
		f.tree = b.placer.File.Parsed()
	}
	f.text = after
	return placed
}

// record adds the outcome of one hunk to t.hunks.
func (t *transaction) record(f *file, placer *place.Placer, pl *place.Placement) {
	if t.trace != nil {
		t.outcomes = append(t.outcomes, outcome{Placement: pl, placer: placer, number: t.numbers[pl.Hunk]})
	}
	h := Hunk{File: f.path, PatchLine: pl.Hunk.PatchLine, PatchEndLine: pl.Hunk.PatchEndLine, Markers: pl.Hunk.Markers}
	if pl.Hunk.Heading != "" {
		h.Markers = []string{pl.Hunk.Heading}
	}
	if pl.Refusal != nil {
		h.Refusal = publicError(f.path, pl.Refusal)
		t.hunks = append(t.hunks, h)
		return
	}
	if pl.Warning != "" {
		h.Warning = locate(f.path, h.PatchLine) + pl.Warning
	}
	h.Place.Line = pl.At + 1
	if t.wantsScopes {
		changed := pl.Changed()
		h.Place.Scope = placer.File.ScopeName(changed.Start)
		h.Place.Markers, _ = placer.File.Enclosing(changed)
	}
	if t.wantsTemplates && pl.Hunk.Compact != nil {
		h.Place.Template = placer.Template(pl.Old(), pl.New())
	}
	t.hunks = append(t.hunks, h)
}
