package baseline

import (
	"sort"

	"github.com/fixpack/fixpack/internal/text"
)

// An alignment says which lines of a text were there before. Where lines have changed, it compares their tokens.
type alignment struct {
	before, now *Text
	changes     []text.Change
	// hunks holds, by its index, each change whose tokens have been compared.
	hunks map[int]*hunk
	// deleted holds the old lines of all changes. It is nil until it is needed.
	deleted map[string]bool
}

func align(before, now *Text) *alignment {
	return &alignment{before: before, now: now, changes: text.DiffLines(before.lines, now.lines), hunks: map[int]*hunk{}}
}

// changeAt returns the index of the first change that ends after a present line, and reports whether it holds that line.
func (a *alignment) changeAt(line int) (index int, holds bool) {
	index = sort.Search(len(a.changes), func(i int) bool { return a.changes[i].NewEnd > line })
	return index, index < len(a.changes) && a.changes[index].NewStart <= line
}

// oldLine returns the number that a present line had, and reports false if the line has changed.
func (a *alignment) oldLine(line int) (old int, isUnchanged bool) {
	i, isChanged := a.changeAt(line)
	if i > 0 {
		line += a.changes[i-1].OldEnd - a.changes[i-1].NewEnd
	}
	return line, !isChanged
}

// hadLine reports whether a present line is unchanged, or has only been moved.
func (a *alignment) hadLine(line int) bool {
	if a.deleted == nil {
		a.deleted = map[string]bool{}
		for _, change := range a.changes {
			for _, deleted := range a.before.lines[change.OldStart:change.OldEnd] {
				a.deleted[deleted] = true
			}
		}
	}
	_, isUnchanged := a.oldLine(line)
	return isUnchanged || a.deleted[a.now.lines[line]]
}

// origin returns the old line of the code at a present offset, and reports false if that code is new.
func (a *alignment) origin(offset int) (oldLine int, ok bool) {
	line := a.now.mapper.Line(offset)
	i, isChanged := a.changeAt(line)
	if !isChanged {
		return a.oldLine(line)
	}
	h := a.hunk(i)
	// The token at the offset may be the one that was edited, so the rest of its line counts too, and then the start.
	next := sort.SearchInts(h.offsets, offset)
	for t := next; t < len(h.offsets) && h.offsets[t] < a.now.mapper.LineEnd(line); t++ {
		if h.origins[t] >= 0 {
			return h.origins[t], true
		}
	}
	for t := next - 1; t >= 0 && h.offsets[t] >= a.now.mapper.LineStart(line); t-- {
		if h.origins[t] >= 0 {
			return h.origins[t], true
		}
	}
	return 0, false
}

// A hunk is a run of changed lines, compared token by token.
type hunk struct {
	// offsets holds the start of each present token, and origins the old line that it comes from, or -1.
	offsets, origins []int
}

func (a *alignment) hunk(index int) *hunk {
	if h := a.hunks[index]; h != nil {
		return h
	}
	change := a.changes[index]
	oldTokens, oldOffsets := a.before.tokens(change.OldStart, change.OldEnd)
	newTokens, newOffsets := a.now.tokens(change.NewStart, change.NewEnd)
	h := &hunk{offsets: newOffsets}
	end := text.Change{OldStart: len(oldTokens), OldEnd: len(oldTokens)}
	old := 0
	for _, edit := range append(text.DiffLines(oldTokens, newTokens), end) {
		for ; old < edit.OldStart; old++ {
			h.origins = append(h.origins, a.before.mapper.Line(oldOffsets[old]))
		}
		old = edit.OldEnd
		for range edit.NewEnd - edit.NewStart {
			h.origins = append(h.origins, -1)
		}
	}
	a.hunks[index] = h
	return h
}

// tokens returns the tokens of the lines from first up to end, and their offsets.
func (t *Text) tokens(first, end int) (tokens []string, offsets []int) {
	for line := first; line < end; line++ {
		for offset, token := range tokensOf(t.mapper.LineText(line)) {
			tokens = append(tokens, token)
			offsets = append(offsets, t.mapper.LineStart(line)+offset)
		}
	}
	return tokens, offsets
}
