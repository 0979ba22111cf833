package server

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/fixpack/fixpack/internal/text"
)

// A diffLine is one line of a diff.
type diffLine struct {
	// sign is '-', '+', ' ', or '…' for lines that are left out.
	sign rune
	// text has its line end, if it has one.
	text string
	// opposite is the line that it replaces or is replaced by, or "".
	opposite string
}

// A diffPart is changed lines that are shown together.
type diffPart struct {
	// start and end are the old lines that it covers, from 0.
	start, end int
	lines      []diffLine
}

// diffExcerpt shows a change in room lines of a hover at most, and reports whether that is all of it.
// What is changed at one finding comes first: line is the finding's, from 0, and edits are those of its fix.
func diffExcerpt(before, after string, edits []text.Edit, line, room int) (excerpt string, isAll bool) {
	parts := diffParts(before, after)
	total := 0
	for _, part := range parts {
		total += len(part.lines)
	}
	// A line that is only moved would seem to be added and removed for no reason, unless the lines between are shown too.
	oldLines := text.Lines(before)
	if total <= room && (!movesLine(parts) || len(withContext(parts, oldLines, room)) <= room) {
		return showDiffLines(withContext(parts, oldLines, room-total)), true
	}
	room-- // for the line that says what is left out
	var lines []diffLine
	for _, part := range nearestParts(parts, editedLine(before, edits, line), room) {
		lines = append(lines, part.lines...)
	}
	if len(lines) == total {
		return showDiffLines(lines), false
	}
	return showDiffLines(lines) + "\n… and " + text.Count(total-len(lines), "more line"), false
}

// isOneSided reports whether the part only adds lines, or only removes them.
func (part diffPart) isOneSided() bool {
	return part.lines[0].sign == part.lines[len(part.lines)-1].sign
}

// movesLine reports whether a line that is not blank is both removed and added.
func movesLine(parts []diffPart) bool {
	signs := map[string]rune{}
	for _, part := range parts {
		for _, line := range part.lines {
			if sign, seen := signs[line.text]; seen && sign != line.sign && strings.TrimSpace(line.text) != "" {
				return true
			}
			signs[line.text] = line.sign
		}
	}
	return false
}

// editedLine returns the line nearest to a finding's that its fix edits. A fix may be far from its finding, as an added import is.
func editedLine(src string, edits []text.Edit, line int) int {
	if len(edits) == 0 {
		return line
	}
	lines := text.NewMapper(src)
	var candidates []int
	for _, edit := range edits {
		candidates = append(candidates, min(max(line, lines.Line(edit.Start)), lines.Line(edit.End)))
	}
	distance := func(other int) int { return max(other-line, line-other) }
	return slices.MinFunc(candidates, func(a, b int) int { return cmp.Compare(distance(a), distance(b)) })
}

// diffParts returns the changes between two texts. Where lines are replaced one for one, each pair is a part.
func diffParts(before, after string) (parts []diffPart) {
	oldLines, newLines := text.Lines(before), text.Lines(after)
	for _, c := range text.DiffLines(oldLines, newLines) {
		removed, added := oldLines[c.OldStart:c.OldEnd], newLines[c.NewStart:c.NewEnd]
		if len(removed) != len(added) {
			parts = append(parts, newDiffPart(c.OldStart, removed, added))
			continue
		}
		for i := range removed {
			parts = append(parts, newDiffPart(c.OldStart+i, removed[i:i+1], added[i:i+1]))
		}
	}
	return parts
}

func newDiffPart(start int, removed, added []string) diffPart {
	part := diffPart{start: start, end: start + len(removed)}
	addSide := func(sign rune, side, other []string) {
		for i, line := range side {
			shown := diffLine{sign: sign, text: line}
			if i < len(other) {
				shown.opposite = other[i]
			}
			part.lines = append(part.lines, shown)
		}
	}
	addSide('-', removed, added)
	addSide('+', added, removed)
	return part
}

// withContext returns the lines of all parts, and uses so many spare lines to make them clearer. Lines that are
// only added or only removed get the line above them, and a gap between two parts gets a mark.
func withContext(parts []diffPart, oldLines []string, spare int) (lines []diffLine) {
	shownUpTo := 0
	for i, part := range parts {
		switch gap := part.start - shownUpTo; {
		case spare == 0 || gap == 0:
		case i > 0 && gap > 1:
			lines = append(lines, diffLine{sign: '…'})
			spare--
		case i > 0 || part.isOneSided() && strings.TrimSpace(oldLines[part.start-1]) != "":
			lines = append(lines, diffLine{sign: ' ', text: oldLines[part.start-1]})
			spare--
		}
		lines = append(lines, part.lines...)
		shownUpTo = part.end
	}
	return lines
}

// nearestParts returns, in the file's order, the parts nearest to a line that fit in room lines. The nearest is cut to fit.
// Beside a replaced line, lines that are only added or removed elsewhere would say too little, and are left out.
func nearestParts(parts []diffPart, line, room int) []diffPart {
	distance := func(part diffPart) int { return max(0, part.start-line, line-max(part.start, part.end-1)) }
	slices.SortStableFunc(parts, func(a, b diffPart) int { return cmp.Compare(distance(a), distance(b)) })
	chosen := []diffPart{parts[0].cut(line, room)}
	room -= len(chosen[0].lines)
	for _, part := range parts[1:] {
		if len(part.lines) <= room && (!part.isOneSided() || parts[0].isOneSided()) {
			chosen = append(chosen, part)
			room -= len(part.lines)
		}
	}
	slices.SortStableFunc(chosen, func(a, b diffPart) int { return cmp.Compare(a.start, b.start) })
	return chosen
}

// cut returns room lines of the part at most. They are of both its sides, and begin as near to an old line as they can.
func (part diffPart) cut(line, room int) diffPart {
	removed, added := part.lines[:part.end-part.start], part.lines[part.end-part.start:]
	addedRoom := min(len(added), max(room-len(removed), (room+1)/2))
	take := func(side []diffLine, count int) []diffLine {
		first := max(0, min(line-part.start, len(side)-count))
		return side[first:min(first+count, len(side))]
	}
	part.lines = slices.Concat(take(removed, room-addedRoom), take(added, addedRoom))
	return part
}

// showDiffLines writes each line within the hover's width, without the indentation that all share.
func showDiffLines(lines []diffLine) string {
	indent := -1
	for _, line := range lines {
		if own := len(text.Indent(displayed(line.text))); strings.TrimSpace(line.text) != "" && (indent < 0 || own < indent) {
			indent = own
		}
	}
	margin := strings.Repeat(" ", max(0, indent))
	var shown []string
	for _, line := range lines {
		own := strings.TrimPrefix(displayed(line.text), margin)
		opposite := strings.TrimPrefix(displayed(line.opposite), margin)
		if line.opposite != "" && own == opposite && line.text == text.TrimEOL(line.text) {
			own += " (no newline at the end)"
		}
		if isAllBlank := indent < 0; isAllBlank && own == "" && line.sign != '…' {
			own = "(blank line)"
		}
		shown = append(shown, string(line.sign)+aroundDifference(own, opposite, hoverColumns-1))
	}
	return strings.Join(shown, "\n")
}

// displayed returns a line without its end, with tabs as spaces, and with a dot for each space at its end, which could not be seen.
func displayed(line string) string {
	line = strings.ReplaceAll(text.OneLine(text.TrimEOL(line)), "\t", "    ")
	code := strings.TrimRight(line, " ")
	return code + strings.Repeat("·", len(line)-len(code))
}

// aroundDifference cuts a line to so many columns. Its start goes too, if the place where it differs from its opposite would be lost.
func aroundDifference(line, opposite string, columns int) string {
	const lead = 24 // the bytes that are kept before the difference
	same, _ := text.Common(line, opposite)
	if max(text.Columns(line), text.Columns(opposite)) > columns && text.Columns(line[:same]) > columns/2 {
		start := max(0, same-lead)
		for !utf8.RuneStart(line[start]) {
			start--
		}
		line = "…" + line[start:]
	}
	return text.Clip(line, columns)
}

// shortExample returns code without its blank lines, or "" if it then takes more than room lines of a hover.
func shortExample(code string, room int) string {
	var lines []string
	for line := range text.EachLine(code) {
		if strings.TrimSpace(line) != "" {
			lines = append(lines, text.Clip(displayed(line), hoverColumns))
		}
	}
	if len(lines) > room {
		return ""
	}
	return strings.Join(lines, "\n")
}
