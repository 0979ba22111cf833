package text

import (
	"sort"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// A Change says that the old lines from OldStart up to OldEnd became the new
// lines from NewStart up to NewEnd.
type Change struct {
	OldStart, OldEnd, NewStart, NewEnd int
}

// Diff returns small edits that turn before into after. None splits a character or a CRLF.
func Diff(before, after string) []Edit {
	a, b := Lines(before), Lines(after)
	aAt, bAt := lineOffsets(a), lineOffsets(b)
	var edits []Edit
	for _, c := range DiffLines(a, b) {
		// Line by line where the lines pair up, so that the cursor stays put between them.
		for c.OldEnd-c.OldStart > 1 && c.OldEnd-c.OldStart == c.NewEnd-c.NewStart {
			edits = appendNarrowed(edits, aAt[c.OldStart], a[c.OldStart], b[c.NewStart])
			c.OldStart, c.NewStart = c.OldStart+1, c.NewStart+1
		}
		edits = appendNarrowed(edits, aAt[c.OldStart], before[aAt[c.OldStart]:aAt[c.OldEnd]], after[bAt[c.NewStart]:bAt[c.NewEnd]])
	}
	return edits
}

func lineOffsets(lines []string) []int {
	offsets := make([]int, len(lines)+1)
	for i, line := range lines {
		offsets[i+1] = offsets[i] + len(line)
	}
	return offsets
}

// appendNarrowed appends the edit from before, which stands at offset, to after.
func appendNarrowed(edits []Edit, offset int, before, after string) []Edit {
	if before == after {
		return edits
	}
	prefix, suffix := Common(before, after)
	for !isBoundary(before, prefix) || !isBoundary(after, prefix) {
		prefix--
	}
	for !isBoundary(before, len(before)-suffix) || !isBoundary(after, len(after)-suffix) {
		suffix--
	}
	return append(edits, Edit{offset + prefix, offset + len(before) - suffix, after[prefix : len(after)-suffix]})
}

func isBoundary(s string, at int) bool {
	return at == 0 || at == len(s) || utf8.RuneStart(s[at]) && s[at-1:at+1] != "\r\n"
}

// DiffLines returns the changes from a to b, in order and apart from each other.
func DiffLines(a, b []string) []Change {
	d := differ{a: a, b: b}
	d.compare(Change{0, len(a), 0, len(b)}, 0)
	return d.changes
}

// The library's search gives up after some dozens of changes and returns the rest as one.
// A differ then cuts the input at lines that both sides share (patience diff).
type differ struct {
	a, b    []string
	changes []Change
}

func (d *differ) compare(c Change, depth int) {
	const smallEnough, deepEnough = 80, 4
	c = d.trim(c)
	oldLines, newLines := c.OldEnd-c.OldStart, c.NewEnd-c.NewStart
	if oldLines == 0 || newLines == 0 || oldLines+newLines == 2 {
		d.add(c)
		return
	}
	found, changed := lcs.DiffLines(d.a[c.OldStart:c.OldEnd], d.b[c.NewStart:c.NewEnd]), 0
	for _, f := range found {
		changed += f.End - f.Start + f.ReplEnd - f.ReplStart
	}
	if changed > smallEnough && depth < deepEnough {
		if anchors := d.anchors(c); len(anchors) > 0 {
			for _, anchor := range anchors {
				d.compare(Change{c.OldStart, anchor.old, c.NewStart, anchor.new}, depth+1)
				c.OldStart, c.NewStart = anchor.old+1, anchor.new+1
			}
			d.compare(c, depth+1)
			return
		}
	}
	for _, f := range found {
		d.add(Change{c.OldStart + f.Start, c.OldStart + f.End, c.NewStart + f.ReplStart, c.NewStart + f.ReplEnd})
	}
}

func (d *differ) trim(c Change) Change {
	for c.OldStart < c.OldEnd && c.NewStart < c.NewEnd && d.a[c.OldStart] == d.b[c.NewStart] {
		c.OldStart, c.NewStart = c.OldStart+1, c.NewStart+1
	}
	for c.OldStart < c.OldEnd && c.NewStart < c.NewEnd && d.a[c.OldEnd-1] == d.b[c.NewEnd-1] {
		c.OldEnd, c.NewEnd = c.OldEnd-1, c.NewEnd-1
	}
	return c
}

func (d *differ) add(c Change) {
	last := len(d.changes) - 1
	switch {
	case c.OldStart == c.OldEnd && c.NewStart == c.NewEnd:
	case last >= 0 && d.changes[last].OldEnd == c.OldStart:
		d.changes[last].OldEnd, d.changes[last].NewEnd = c.OldEnd, c.NewEnd
	default:
		d.changes = append(d.changes, c)
	}
}

type linePair struct{ old, new int }

// anchors pairs the lines that occur equally often on both sides, the nth with the
// nth, and keeps the longest run of pairs that is in order. Asking for lines that
// occur once, as is usual, finds nothing in repetitive code.
func (d *differ) anchors(c Change) []linePair {
	type occurrences struct{ surplus, next int }
	byLine := make(map[string]occurrences, c.NewEnd-c.NewStart)
	following := make([]int, c.NewEnd-c.NewStart)
	for j := c.NewEnd - 1; j >= c.NewStart; j-- {
		seen := byLine[d.b[j]]
		following[j-c.NewStart] = seen.next
		byLine[d.b[j]] = occurrences{seen.surplus + 1, j}
	}
	for _, line := range d.a[c.OldStart:c.OldEnd] {
		if seen, ok := byLine[line]; ok {
			byLine[line] = occurrences{seen.surplus - 1, seen.next}
		}
	}
	var pairs []linePair
	for i := c.OldStart; i < c.OldEnd; i++ {
		if seen, ok := byLine[d.a[i]]; ok && seen.surplus == 0 {
			pairs = append(pairs, linePair{i, seen.next})
			byLine[d.a[i]] = occurrences{0, following[seen.next-c.NewStart]}
		}
	}
	return longestIncreasing(pairs)
}

func longestIncreasing(pairs []linePair) []linePair {
	var tails []int // tails[n] ends the best run of n+1 pairs
	previous := make([]int, len(pairs))
	for i, pair := range pairs {
		n := sort.Search(len(tails), func(n int) bool { return pairs[tails[n]].new > pair.new })
		if n > 0 {
			previous[i] = tails[n-1]
		}
		if n == len(tails) {
			tails = append(tails, i)
		}
		tails[n] = i
	}
	run := make([]linePair, len(tails))
	for n := len(tails) - 1; n >= 0; n-- {
		run[n] = pairs[tails[n]]
		if n > 0 {
			tails[n-1] = previous[tails[n]]
		}
	}
	return run
}
