package write

import (
	"iter"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/patch/internal/hunk"
	"github.com/fixpack/fixpack/patch/internal/source"
)

// V4A writes the enveloped form, which other tools read too.
var V4A = Format{Lacks: lacksMode, Join: envelope, attempts: (*draft).v4a}

func lacksMode(c Change) string {
	if c.Mode != 0 {
		return "a file's mode"
	}
	return ""
}

func envelope(sections ...string) string {
	return "*** Begin Patch\n" + strings.Join(sections, "") + "*** End Patch\n"
}

func (d *draft) v4a() iter.Seq[string] {
	return func(yield func(string) bool) {
		header := "*** Update File: " + d.From + "\n"
		if d.To != d.From {
			header += "*** Move to: " + d.To + "\n"
		}
		switch {
		case d.Deleted:
			yield("*** Delete File: " + d.From + "\n")
		case d.Created:
			var out strings.Builder
			writeHunk(&out, d.hunk(d.whole()[0], true))
			yield("*** Add File: " + d.To + "\n" + out.String())
		case d.Before == d.After:
			yield(header)
		default:
			_ = yield(header+d.v4aHunks(d.groups(d.isUniqueUnderMarkers, true), true)) &&
				yield(header+d.v4aHunks(d.groups(d.isUniqueInFile, true), false)) &&
				yield(header+d.v4aHunks(d.whole(), false))
		}
	}
}

// isUniqueUnderMarkers lets markers stand in for context. That is safe only with no
// context at all, since a hunk that has some outlives a marker that matches nothing.
// The scopes are taken by name, as they would be if their signatures had changed.
func (d *draft) isUniqueUnderMarkers(g group) bool {
	if len(g.changes) == 1 && g.Range == g.changed() && g.Start < g.End {
		if names, _ := d.before.Enclosing(g.Range); len(names) > 0 {
			var ranges []source.Range
			for _, r := range d.before.Select(names).Regions {
				ranges = append(ranges, source.Range{Start: r.Start - (g.End - g.Start), End: r.End + g.End - g.Start})
			}
			return d.isUnique(g, source.Union(ranges)...) || d.isUniqueInFile(g)
		}
	}
	return d.isUniqueInFile(g)
}

func (d *draft) v4aHunks(groups []group, marked bool) string {
	var out strings.Builder
	for i, g := range groups {
		var markers []string
		if around := g.changed(); marked && around.Start < around.End {
			_, markers = d.before.Enclosing(around)
		} else if marked && around.Start > 0 {
			_, markers = d.before.Enclosing(source.Range{Start: around.Start - 1, End: around.End + 1})
		}
		for _, marker := range markers {
			out.WriteString("@@ " + marker + "\n")
		}
		if len(markers) == 0 {
			out.WriteString("@@\n")
		}
		writeHunk(&out, d.hunk(g, i == 0))
	}
	return out.String()
}

func writeHunk(out *strings.Builder, h *hunk.Hunk) {
	// The final newline is said as git says it: by a note on the side that lacks one.
	unended, side := -1, map[hunk.Wish]hunk.Op{hunk.Present: hunk.Remove, hunk.Absent: hunk.Add}[h.FinalNewline]
	for i, line := range slices.Backward(h.Lines) {
		if line.Op == side {
			unended, h.FinalNewline = i, hunk.AsItIs
			break
		}
	}
	for i, line := range h.Lines {
		out.WriteByte(byte(line.Op))
		out.WriteString(line.Text)
		out.WriteByte('\n')
		if i == unended {
			out.WriteString(hunk.NoNewlineNote + "\n")
		}
	}
	for _, note := range h.Notes() {
		out.WriteString(note + "\n")
	}
}
