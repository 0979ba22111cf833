package patch

import (
	"slices"

	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/patch/internal/hunk"
	"github.com/fixpack/fixpack/patch/internal/parse"
	"github.com/fixpack/fixpack/patch/internal/place"
	"github.com/fixpack/fixpack/patch/internal/source"
)

// tryBatchSection adds a V4A section to the file's batch, and reports whether it could.
//
// Each section applies to the result of the sections before it, but rebuilding the text for each
// of thousands of sections is too slow. So a section is batched with the earlier ones when that
// cannot change the outcome: each of its hunks has one exact match, which they do not affect.
func (t *transaction) tryBatchSection(f *file, s *parse.Section) bool {
	isPlainUpdate := s.Format == parse.V4A && s.Action == parse.Update && s.MoveTo == ""
	holdsBlocks := len(f.pending) > 0 && !f.holdsSections
	if !isPlainUpdate || holdsBlocks || checkEditable(f, s) != nil {
		return false
	}
	placements := make([]*place.Placement, len(s.Hunks))
	for i, h := range s.Hunks {
		pl := t.search(f, h)
		if !pl.PlaceIfUnique() || f.interferesWith(pl) {
			return false
		}
		placements[i] = pl
	}
	if !f.holdsSections {
		f.holdsSections = true
		f.changedLines = map[int]bool{}
		f.changedWords = map[string]bool{}
	}
	for _, pl := range placements {
		f.addSection(pl)
	}
	return true
}

// interferesWith reports whether applying the batch could move a hunk to another place, or leave it none.
func (b *batch) interferesWith(pl *place.Placement) bool {
	old := pl.Old()
	if old.Start == old.End {
		old = source.Range{Start: old.Start - 1, End: old.End + 1}
	}
	for line := old.Start; line < old.End; line++ {
		if b.changedLines[line] {
			return true
		}
	}
	for _, marker := range pl.Hunk.Markers {
		words := text.Words(marker)
		if len(words) > 1 {
			words = words[1:] // skip the keyword, such as def
		}
		if slices.ContainsFunc(words, func(word string) bool { return b.changedWords[word] && word != "self" }) {
			return true
		}
	}
	return slices.ContainsFunc(pl.Hunk.Old(), func(line string) bool { return b.addsLine(line, source.Exact) })
}

// addSection adds one hunk of a V4A section, and records what it changes for interferesWith.
func (b *batch) addSection(pl *place.Placement) {
	b.add(pl)
	changed := pl.Changed()
	if removesLines(pl) && changed.End < b.placer.File.Len() {
		// This line gets a new neighbour, and so may be part of a new match.
		b.addedLines[addedLine{source.Exact, b.placer.File.Line(changed.End)}] = true
	}
	if len(pl.Hunk.New()) > len(pl.Hunk.Old()) {
		changed = source.Range{Start: changed.Start - 1, End: changed.End + 1}
	}
	for line := changed.Start; line < changed.End; line++ {
		b.changedLines[line] = true
	}
	for _, line := range pl.Hunk.Lines {
		for _, word := range text.Words(line.Text) {
			b.changedWords[word] = b.changedWords[word] || line.Op != hunk.Keep
		}
	}
}
