// Package merge carries a change over to a text that has moved on.
//
// It is a three-way merge by lines that would rather refuse than guess. Where
// git trusts one diff, this also asks whether another equally good diff would
// put the change somewhere else, as happens in repetitive code.
package merge

import (
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/text"
)

// Carry makes in target the change that turns from into to. If target's own
// differences from from get in the way, conflict is the line of target,
// counted from 1, where they do; otherwise it is 0.
func Carry(from, to, target string) (merged string, conflict int) {
	switch target {
	case from, to:
		return to, 0
	}
	m := merger{from: text.Lines(from), to: text.Lines(to), target: text.Lines(target), count: map[string]int{}}
	for _, line := range m.from {
		m.count[line]++
	}
	m.changes = text.DiffLines(m.from, m.to)

	lines, conflict := m.merge(text.DiffLines(m.from, m.target))
	if conflict > 0 {
		return "", conflict
	}
	other, conflict := m.merge(diffFromEnd(m.from, m.target))
	if conflict > 0 {
		return "", conflict
	}
	if differences := text.DiffLines(lines, other); len(differences) > 0 {
		return "", differences[0].OldStart + 1
	}
	return strings.Join(lines, ""), 0
}

// diffFromEnd breaks every tie the other way than [text.DiffLines] does.
func diffFromEnd(a, b []string) []text.Change {
	a, b = slices.Clone(a), slices.Clone(b)
	slices.Reverse(a)
	slices.Reverse(b)
	changes := text.DiffLines(a, b)
	slices.Reverse(changes)
	for i, c := range changes {
		changes[i] = text.Change{
			OldStart: len(a) - c.OldEnd, OldEnd: len(a) - c.OldStart,
			NewStart: len(b) - c.NewEnd, NewEnd: len(b) - c.NewStart,
		}
	}
	return changes
}

type merger struct {
	from, to, target []string
	changes          []text.Change  // from from to to
	count            map[string]int // of each line in from
}

// merge applies the changes to target, given how target drifted from from.
func (m *merger) merge(drift []text.Change) (lines []string, conflict int) {
	shift, copied := 0, 0 // target's line numbers less from's; lines of target dealt with
	for _, c := range m.changes {
		margin := m.margin(c)
		for len(drift) > 0 && drift[0].OldEnd+margin <= c.OldStart {
			shift, drift = drift[0].NewEnd-drift[0].OldEnd, drift[1:]
		}
		if len(drift) > 0 && drift[0].OldStart < c.OldEnd+margin {
			if !m.same(c, drift[0]) {
				return nil, drift[0].NewStart + 1
			}
			shift, drift = drift[0].NewEnd-drift[0].OldEnd, drift[1:]
			continue
		}
		lines = append(lines, m.target[copied:c.OldStart+shift]...)
		lines = append(lines, m.to[c.NewStart:c.NewEnd]...)
		copied = c.OldEnd + shift
	}
	return append(lines, m.target[copied:]...), 0
}

// same reports whether the drift d has made the change c already.
func (m *merger) same(c, d text.Change) bool {
	return c.OldStart == d.OldStart && c.OldEnd == d.OldEnd &&
		slices.Equal(m.to[c.NewStart:c.NewEnd], m.target[d.NewStart:d.NewEnd])
}

// margin returns how many lines on each side of c must be untouched.
func (m *merger) margin(c text.Change) int {
	old, replacement := m.from[c.OldStart:c.OldEnd], m.to[c.NewStart:c.NewEnd]
	unique := func(line string) bool { return m.count[line] == 1 }
	visible := func(line string) bool { return strings.TrimSpace(line) != "" }
	switch {
	case slices.ContainsFunc(old, visible) && !slices.ContainsFunc(old, unique):
		return 2 // only their neighbours tell these lines from their twins
	case len(old) != len(replacement):
		return 1 // a line added next to a block may belong to it
	case text.TrimEOL(replacement[len(old)-1]) == replacement[len(old)-1]:
		return 1 // with no line end, it would run into whatever was appended
	}
	return 0
}
