package place

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/patch/internal/hunk"
	"github.com/fixpack/fixpack/patch/internal/refusal"
	"github.com/fixpack/fixpack/patch/internal/source"
)

// searchCompact finds the place of a compact block, at the strictest tier at which its first line,
// last line, count and hash all match.
func (p *Placer) searchCompact(pl *Placement) *refusal.Error {
	h := pl.Hunk
	var wrongHash []source.Range
	for _, tier := range source.Tiers {
		fits := p.blockMatches(h.Compact, tier)
		verified := p.filterByHash(h.Compact, fits)
		if len(wrongHash) == 0 {
			wrongHash = fits
		}
		if err := p.refuseIfApplied(h, verified, tier); err != nil {
			return err
		}
		if len(verified) > 1 && !p.FirstMatch {
			pl.blocks = verified
			return p.withTemplates(h, verified, refusal.New(refusal.Ambiguous, h.PatchLine,
				"%d blocks have this first line, last line and count: start or end the block on a line that is unique, or finish one of these", len(verified)))
		}
		if len(verified) > 0 {
			p.expandCompact(pl, verified[0])
			pl.Tier = tier
			return nil
		}
	}
	if len(wrongHash) > 0 {
		return p.withTemplates(h, wrongHash, refusal.New(refusal.NotFound, h.PatchLine,
			"the first line, last line and count fit at line %d, but the hash does not, so the lines between have changed: read them again", wrongHash[0].Start+1))
	}
	return p.blockNotFound(h)
}

// expandCompact turns a compact block into an ordinary hunk that replaces the lines of r.
func (p *Placer) expandCompact(pl *Placement, r source.Range) {
	h := pl.Hunk
	// The first and last line stay as the block has them, which shows how its indentation differs from the file's.
	old := p.File.Lines(r)
	old[0] = h.Compact.First
	old[len(old)-1] = h.Compact.Last
	pl.lines = append(hunk.Append(nil, hunk.Remove, old), h.Lines...)
	if len(old) <= 2 && slices.Equal(old, h.New()) {
		pl.lines = hunk.Append(nil, hunk.Keep, old) // the block shows all its lines, and changes none
	}
	pl.extent = extentOf(pl.lines)
	pl.candidates = []int{r.Start}
}

// blockMatches returns the ranges that have b's first line, last line and count. It tries
// the count both as the block's total and as the number of lines between its first and last.
func (p *Placer) blockMatches(b *hunk.CompactBlock, tier source.Tier) (fits []source.Range) {
	f := p.File
	last := tier.Key(b.Last)
	for _, first := range p.find([]string{b.First}, tier, []source.Range{f.All()}) {
		for _, end := range []int{first + b.Count, first + b.Count + 2} {
			if first < end && end <= f.Len() && tier.Key(f.Line(end-1)) == last {
				fits = append(fits, source.Range{Start: first, End: end})
			}
		}
	}
	return fits
}

// filterByHash returns those of fits that have the block's hash, or all if it gives none.
// If hashing them would take too long it also returns all, so that the block is refused as ambiguous.
func (p *Placer) filterByHash(b *hunk.CompactBlock, fits []source.Range) []source.Range {
	const mostLines = 1 << 20
	isTooSlow := len(fits) > 2 && len(fits)*b.Count > mostLines
	if b.Hash == "" || isTooSlow && !p.FirstMatch {
		return fits
	}
	var verified []source.Range
	for _, r := range fits {
		if hunk.Hash(p.File.Lines(r)) == b.Hash {
			verified = append(verified, r)
			if p.FirstMatch {
				break
			}
		}
	}
	return verified
}

// refuseIfApplied refuses a compact block that has already been applied. fits are its matches at tier.
func (p *Placer) refuseIfApplied(h *hunk.Hunk, fits []source.Range, tier source.Tier) *refusal.Error {
	after := h.New()
	if !h.HasText(hunk.Add) || len(fits) > 1 {
		return nil
	}
	results := p.find(after, tier, []source.Range{p.File.All()})
	if len(fits) == 0 {
		// The replacement may be a part of the block, which a looser tier will find.
		isPart := len(results) > 0 && slices.ContainsFunc(p.blockMatches(h.Compact, source.Typography), func(r source.Range) bool {
			return r.Start <= results[0] && results[0]+len(after) <= r.End && len(after) < r.End-r.Start
		})
		if len(results) != 1 || isPart || p.isUnchangedPart(h, results[0], tier) {
			return nil
		}
		return p.alreadyApplied(h, results[0])
	}
	fit := fits[0]
	if extra := len(after) - (fit.End - fit.Start); extra > 0 {
		if at, all := allContained([]int{fit.Start}, results, extra); all {
			return p.alreadyApplied(h, at)
		}
	}
	// After a block has shrunk, its count may reach the next line that looks like its last.
	_, startsThere := slices.BinarySearch(results, fit.Start)
	if startsThere && h.Compact.Hash == "" && len(after) > 1 && tier.Key(after[len(after)-1]) == tier.Key(h.Compact.Last) {
		return p.alreadyApplied(h, fit.Start)
	}
	return nil
}

// isUnchangedPart reports whether the replacement matches at a line only because it repeats some of the
// block's old lines. That happens when the block is still in the file, but its count is wrong.
func (p *Placer) isUnchangedPart(h *hunk.Hunk, at int, tier source.Tier) bool {
	after := h.New()
	all := []source.Range{p.File.All()}
	firsts := p.find([]string{h.Compact.First}, tier, all)
	lasts := p.find([]string{h.Compact.Last}, tier, all)
	keepsBoth := tier.Key(after[0]) == tier.Key(h.Compact.First) && tier.Key(after[len(after)-1]) == tier.Key(h.Compact.Last)
	if keepsBoth || len(firsts) != 1 || len(lasts) != 1 {
		return false
	}
	first, last := firsts[0], lasts[0]
	return first <= at && at+len(after)-1 <= last && len(after) <= last-first
}

// blockNotFound refuses a compact block, and says whether its first line, its last line or its count is wrong.
func (p *Placer) blockNotFound(h *hunk.Hunk) *refusal.Error {
	b, f := h.Compact, p.File
	firsts, lasts := p.findStrictest(b.First), p.findStrictest(b.Last)
	if len(firsts) == 0 {
		err := refusal.New(refusal.NotFound, h.PatchLine, "the block's first line is not in the file: %s", refusal.Quote(b.First))
		return p.withTemplates(h, p.suggestBlock(err, b.First, 0, b.Count), err)
	}
	var blocks []source.Range
	for _, first := range firsts[:min(len(firsts), mostCandidates)] {
		// The last lines on either side of where the count points.
		n, _ := slices.BinarySearch(lasts, first+b.Count)
		for _, last := range lasts[max(0, n-1):min(len(lasts), n+1)] {
			if last >= first {
				blocks = append(blocks, source.Range{Start: first, End: last + 1})
			}
		}
	}
	if len(blocks) == 0 {
		err := refusal.New(refusal.NotFound, h.PatchLine, "the block's last line is not in the file after its first, line %d: %s", firsts[0]+1, refusal.Quote(b.Last))
		p.suggestBlock(err, b.Last, firsts[0], 0)
		return p.withTemplates(h, []source.Range{{Start: firsts[0], End: min(f.Len(), firsts[0]+b.Count+2)}}, err)
	}
	var counts []string
	for _, r := range blocks[:min(len(blocks), mostShown)] {
		count := r.End - r.Start - 2
		if count < 0 {
			count = 1
		}
		counts = append(counts, fmt.Sprintf("%d for lines %d-%d", count, r.Start+1, r.End))
	}
	return p.withTemplates(h, blocks, refusal.New(refusal.NotFound, h.PatchLine,
		"the block's first and last line are there, but its count of %d does not fit: it would be %s", b.Count, strings.Join(counts, ", or ")))
}

// findStrictest returns the matches of line at the strictest tier that has any.
func (p *Placer) findStrictest(line string) (found []int) {
	for _, tier := range source.Tiers {
		found = p.find([]string{line}, tier, []source.Range{p.File.All()})
		if len(found) > 0 {
			break
		}
	}
	return found
}

// suggestBlock adds to err the line that is most similar to missing, and returns a block that starts there.
func (p *Placer) suggestBlock(err *refusal.Error, missing string, from, count int) []source.Range {
	line, ok := p.mostSimilar(missing, []source.Range{{Start: from, End: p.File.Len()}})
	if !ok {
		return nil
	}
	err.Add("The nearest is line %d: %s", line+1, refusal.Quote(p.File.Line(line)))
	return []source.Range{{Start: line, End: min(p.File.Len(), line+count+2)}}
}

// withTemplates gives err a SEARCH/REPLACE block for each of blocks, to finish by hand.
func (p *Placer) withTemplates(h *hunk.Hunk, blocks []source.Range, err *refusal.Error) *refusal.Error {
	const longestTemplate, longestShown = 2000, 60
	if !p.spendExplanation() {
		return err
	}
	for i, r := range blocks[:min(len(blocks), mostCandidates)] {
		c := refusal.Candidate{Line: r.Start + 1, Scope: p.File.ScopeName(r.Start)}
		if r.End-r.Start <= longestTemplate {
			c.Template = p.Template(r, h.New())
		}
		err.Candidates = append(err.Candidates, c)
		if lines := strings.Count(c.Template, "\n"); i < mostShown && 0 < lines && lines <= longestShown {
			err.Add("For lines %d-%d%s:", r.Start+1, r.End, inScope(c.Scope))
			for line := range strings.SplitSeq(strings.TrimSuffix(c.Template, "\n"), "\n") {
				err.Add("%s", refusal.Show(line))
			}
		}
	}
	return err
}

// Template returns a SEARCH/REPLACE block that replaces r, with enough context to be unique.
// If no reasonable amount of context is enough, the block has none.
func (p *Placer) Template(r source.Range, replacement []string) string {
	const farthest = 100
	f := p.File
	wide := r
	for step := 1; wide != f.All() && f.Count(f.Lines(wide), source.Exact, f.All()) > 1; step += step/2 + 1 {
		if step > farthest {
			wide = r
			break
		}
		wide = source.Range{Start: max(0, r.Start-step), End: min(f.Len(), r.End+step)}
	}
	above := f.Lines(source.Range{Start: wide.Start, End: r.Start})
	below := f.Lines(source.Range{Start: r.End, End: wide.End})
	after := slices.Concat(above, replacement, below)
	return hunk.SearchReplace(f.Path, f.Lines(wide), after)
}
