package merge

import (
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/text"
)

// CarryWhatFits is [Carry] for a caller that cannot refuse. It makes each part of the change
// whose lines target has left alone, and keeps target's own text wherever it has not.
// isWhole reports whether no part had to be passed over.
func CarryWhatFits(base, changed, target string) (merged string, isWhole bool) {
	if merged, conflictLine := Carry(base, changed, target); conflictLine == 0 {
		return merged, true
	}
	m := merger{base: text.Lines(base), changed: text.Lines(changed), target: text.Lines(target)}
	edits := text.DiffLines(m.base, m.target)
	var lines []string
	shift, copied := 0, 0 // as in merge
	isWhole = true
	for _, c := range text.DiffLines(m.base, m.changed) {
		for len(edits) > 0 && edits[0].OldEnd <= c.OldStart && !m.clash(c, edits[0]) {
			shift = edits[0].NewEnd - edits[0].OldEnd
			edits = edits[1:]
		}
		if len(edits) > 0 && m.clash(c, edits[0]) {
			isWhole = isWhole && m.alreadyMade(c, edits[0])
			continue
		}
		lines = append(lines, m.target[copied:c.OldStart+shift]...)
		lines = append(lines, m.changed[c.NewStart:c.NewEnd]...)
		copied = c.OldEnd + shift
	}
	return strings.Join(append(lines, m.target[copied:]...), ""), isWhole
}

// clash reports whether the change c cannot be made beside edit, which is one of the target's own.
func (m *merger) clash(c, edit text.Change) bool {
	if c.OldEnd < edit.OldStart || edit.OldEnd < c.OldStart {
		return false
	}
	if c.OldStart < edit.OldEnd && edit.OldStart < c.OldEnd {
		return true
	}
	// The two only touch. That is safe unless it would repeat lines, or join two into one.
	ours := strings.Join(m.changed[c.NewStart:c.NewEnd], "")
	theirs := strings.Join(m.target[edit.NewStart:edit.NewEnd], "")
	isUnended := func(lines string) bool { return lines != "" && text.TrimEOL(lines) == lines }
	repeats := ours != "" && strings.Contains("\n"+theirs, "\n"+ours)
	return repeats || slices.ContainsFunc([]string{ours, theirs}, isUnended)
}
