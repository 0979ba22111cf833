package patch

import (
	"iter"
	"slices"

	"github.com/fixpack/fixpack/patch/internal/hunk"
	"github.com/fixpack/fixpack/patch/internal/parse"
	"github.com/fixpack/fixpack/patch/internal/source"
)

// freeLines returns the lines around a placed hunk that no other hunk changes, or may come to change once it is pinned.
// Context may be taken from those.
func freeLines(all []outcome, landed outcome) source.Range {
	own := landed.Old()
	free := landed.placer.File.All()
	for _, other := range all {
		if other.placer != landed.placer || other.number == landed.number {
			continue
		}
		var needed []source.Range
		if other.Refusal == nil {
			needed = append(needed, other.Changed())
		}
		for _, place := range other.Places() {
			needed = append(needed, other.ChangedAt(place))
		}
		for _, r := range needed {
			if r.End <= own.Start {
				free.Start = max(free.Start, r.End)
			} else if r.Start >= own.End {
				free.End = min(free.End, r.Start)
			}
		}
	}
	return free
}

// widenings yields the bodies that may tell a hunk's place from its others, the neatest first.
func widenings(landed outcome, free source.Range) iter.Seq[parse.Body] {
	const readable = 30 // the most lines of context on either side that are better than a line number
	f, own := landed.placer.File, landed.Old()
	near := source.Range{Start: max(free.Start, own.Start-readable), End: min(free.End, own.End+readable)}
	return func(yield func(parse.Body) bool) {
		// each yields the smallest ranges within bounds whose lines occur just once in a part of the file.
		each := func(bounds, part source.Range) bool {
			for _, r := range uniqueRanges(f, own, bounds, part) {
				if !yield(bodyOf(landed, r)) {
					return false
				}
			}
			return true
		}
		numbered := bodyOf(landed, own)
		numbered.IsNumbered = true
		// Lines that are unique only between the hunk's neighbours will do, where the order of the hunks says the rest.
		_ = each(near, f.All()) && each(near, free) && yield(numbered) && each(free, f.All()) && each(free, free) && each(f.All(), f.All())
	}
}

// uniqueRanges returns a few of the smallest ranges that hold own, lie within bounds, and whose lines occur just once in part.
// There are several since a hunk can fail for other reasons, such as looking as if it had been applied.
func uniqueRanges(f *source.File, own, bounds, part source.Range) (found []source.Range) {
	const enough = 4
	for step := 0; len(found) < enough; step += step/4 + 1 {
		start, end := max(bounds.Start, own.Start-step), min(bounds.End, own.End+step)
		// A blank line at the edge of a hunk is easily lost when the patch is copied.
		for start > bounds.Start && start < own.Start && f.IsBlank(start) {
			start--
		}
		for end < bounds.End && end > own.End && f.IsBlank(end-1) {
			end++
		}
		for _, r := range []source.Range{{Start: start, End: own.End}, {Start: own.Start, End: end}, {Start: start, End: end}} {
			if r.Start < r.End && !slices.Contains(found, r) && f.Count(f.Lines(r), source.Exact, part) == 1 {
				found = append(found, r)
			}
		}
		if start == bounds.Start && end == bounds.End {
			break
		}
	}
	return found
}

// bodyOf returns a placed hunk with context out to the ends of r. Its old lines are the
// file's own, and its new lines are as they would be written, so that all have one indentation.
func bodyOf(landed outcome, r source.Range) parse.Body {
	f, own := landed.placer.File, landed.Old()
	lines := hunk.Append(nil, hunk.Keep, f.Lines(source.Range{Start: r.Start, End: own.Start}))
	at := own.Start
	for _, line := range landed.Lines() {
		if line.Op != hunk.Add {
			line.Text = f.Line(at)
			at++
		}
		lines = append(lines, line)
	}
	return parse.Body{Lines: hunk.Append(lines, hunk.Keep, f.Lines(source.Range{Start: own.End, End: r.End})), At: r.Start}
}
