package parse

import (
	"strings"

	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/patch/internal/hunk"
)

// Pin returns src with markers in place of those of the hunk that holds a line.
// It reports false if there is no hunk at that line that can have markers.
func Pin(src string, line int, markers []string) (string, bool) {
	if len(markers) == 0 {
		return "", false
	}
	p := readLeniently(src)
	for _, s := range p.sections {
		takesMarkers := (s.Format == V4A || s.Format == Unified) && s.Action == Update
		for _, h := range s.Hunks {
			if takesMarkers && h.PatchLine <= line && line <= h.PatchEndLine {
				return p.pin(src, s, h, markers), true
			}
		}
	}
	return "", false
}

func (p *parser) pin(src string, s *Section, h *hunk.Hunk, markers []string) string {
	first := h.PatchLine - 1
	p.indent = p.indentOf(s, h)
	end := first
	for next := first; strings.HasPrefix(p.lineAt(next), "@@"); next = p.skipBlanks(end) {
		end = next + 1
	}
	eol := text.EOL(src[p.offset(first):])
	var lines strings.Builder
	if s.Format == Unified {
		// The numbers stay, as their counts say where the hunk ends. Text right after them
		// would be only a hint, so the markers go on lines of their own.
		numbers, _, _ := strings.Cut(p.lineAt(first)[len("@@"):], "@@")
		if parseRange(numbers) != nil {
			lines.WriteString(p.indent + "@@ " + strings.TrimSpace(numbers) + " @@" + eol)
		} else {
			lines.WriteString(p.indent + "@@ ... @@ " + markers[0] + eol)
			markers = markers[1:]
		}
	}
	for _, marker := range markers {
		lines.WriteString(p.indent + "@@ " + marker + eol)
	}
	return src[:p.offset(first)] + lines.String() + src[p.offset(end):]
}

// indentOf returns the indent that was taken off the rows of a hunk.
func (p *parser) indentOf(s *Section, h *hunk.Hunk) string {
	first := p.rows[h.PatchLine-1].text
	// The hunk's first row is its @@ line, unless it is a context line that only looks like one.
	startsWithHeader := len(h.Lines) == 0 || h.Lines[0].PatchLine > h.PatchLine
	if startsWithHeader && strings.HasPrefix(strings.TrimLeft(first, " \t"), "@@") {
		return text.Indent(first)
	}
	return text.Indent(p.rows[s.PatchLine-1].text)
}
