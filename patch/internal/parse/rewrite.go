package parse

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/plainjson"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/patch/internal/hunk"
)

// A Body is new content for a hunk.
type Body struct {
	// Lines take the place of the hunk's own.
	Lines []hunk.Line
	// At is the number of the file's lines above them.
	At int
	// IsNumbered asks for that number to be written, although the hunk had none. V4A and compact blocks cannot have one.
	IsNumbered bool
}

// Rewrite returns src with a new body for h, which is a hunk of its section s. The hunk keeps its format, its
// markers and its indent, and all other text stays as it is. It reports false if the format cannot hold the body.
func Rewrite(src string, s *Section, h *hunk.Hunk, body Body) (string, bool) {
	if body.IsNumbered && (s.Format == V4A || s.Format == Compact) {
		return "", false
	}
	if s.Format == Compact {
		return src[:h.JSONStart] + compactBlock(body) + src[h.JSONEnd:], true
	}
	p := newParser(src)
	p.indent = p.indentOf(s, h)
	var rows []string
	if s.Format == SearchReplace {
		rows = searchReplaceRows(h, body)
	} else {
		rows = p.headerRows(s, h, body)
		for _, line := range body.Lines {
			rows = append(rows, string(line.Op)+line.Text)
		}
	}
	if s.Format != Unified {
		rows = append(rows, h.Notes()...)
	}
	start := p.offset(h.PatchLine - 1)
	last := p.rows[h.PatchEndLine-1]
	for i, row := range rows {
		if row != "" {
			rows[i] = p.indent + row
		}
	}
	return src[:start] + strings.Join(rows, text.EOL(src[start:])) + src[last.offset+len(last.text):], true
}

// headerRows returns the @@ lines of a V4A or unified hunk. A diff's numbers are made to fit the new body.
// Its heading is dropped, as it may name another of the hunk's places.
func (p *parser) headerRows(s *Section, h *hunk.Hunk, body Body) (rows []string) {
	for row := h.PatchLine - 1; row < h.Lines[0].PatchLine-1; row++ {
		rows = append(rows, p.lineAt(row))
	}
	if s.Format != Unified {
		return rows
	}
	if numbers, _ := parseHunkHeader(rows[0]); numbers == nil && !body.IsNumbered {
		return rows
	}
	shift := 0 // what the hunks above add to the file
	if h.Numbers != nil {
		shift = h.Numbers.New - h.Numbers.Old
	}
	lines := hunk.Hunk{Lines: body.Lines}
	rows = []string{fmt.Sprintf("@@ -%s +%s @@",
		text.HunkRange(body.At, body.At+len(lines.Old())),
		text.HunkRange(max(0, body.At+shift), max(0, body.At+shift)+len(lines.New())))}
	for _, marker := range h.Markers {
		rows = append(rows, "@@ "+marker)
	}
	return rows
}

func searchReplaceRows(h *hunk.Hunk, body Body) []string {
	lines := hunk.Hunk{Lines: body.Lines}
	rows := hunk.SearchReplaceLines(lines.Old(), lines.New())
	if body.IsNumbered || h.Numbers != nil {
		rows = slices.Insert(rows, 1, fmt.Sprintf(":start_line:%d", body.At+1), rooSeparator)
	}
	return rows
}

// compactBlock returns a block that has a hash, since that tells it from others with the same first and last line.
func compactBlock(body Body) string {
	lines := hunk.Hunk{Lines: body.Lines}
	old := lines.Old()
	count := len(old) - 2
	if count < 0 {
		count = 1
	}
	replacement := strings.Join(lines.New(), "\n")
	if added := lines.New(); len(added) > 0 && added[len(added)-1] == "" {
		replacement += "\n" // or the empty line would be lost
	}
	quote := func(s string) string { return strings.TrimSpace(string(plainjson.MustMarshal(s, ""))) }
	return fmt.Sprintf("[%s, %d, %s, %s, %s]", quote(old[0]), count, quote(old[len(old)-1]), quote(replacement), quote(hunk.Hash(old)))
}
