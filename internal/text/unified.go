package text

import (
	"fmt"
	"slices"
	"strings"
)

// Unified returns the difference between two texts as git would print it, or "" if there is none.
func Unified(oldName, newName, before, after string) string {
	const context = 3
	// Diff tools end lines at LF only.
	a, b := slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after))
	changes := DiffLines(a, b)
	if len(changes) == 0 {
		return ""
	}
	var out strings.Builder
	fmt.Fprintf(&out, "--- %s\n+++ %s\n", oldName, newName)
	for len(changes) > 0 {
		n := 1 // the changes in this hunk: those whose context would touch
		for n < len(changes) && changes[n].OldStart-changes[n-1].OldEnd <= 2*context {
			n++
		}
		first, last := changes[0], changes[n-1]
		lead, trail := min(context, first.OldStart), min(context, len(a)-last.OldEnd)
		fmt.Fprintf(&out, "@@ -%s +%s @@\n",
			HunkRange(first.OldStart-lead, last.OldEnd+trail), HunkRange(first.NewStart-lead, last.NewEnd+trail))
		at := first.OldStart - lead
		for _, c := range changes[:n] {
			writeLines(&out, ' ', a[at:c.OldStart])
			writeLines(&out, '-', a[c.OldStart:c.OldEnd])
			writeLines(&out, '+', b[c.NewStart:c.NewEnd])
			at = c.OldEnd
		}
		writeLines(&out, ' ', a[at:at+trail])
		changes = changes[n:]
	}
	return out.String()
}

// HunkRange returns one side of an @@ header. Lines there count from 1, and an empty range names the line before it.
func HunkRange(start, end int) string {
	switch end - start {
	case 0:
		return fmt.Sprintf("%d,0", start)
	case 1:
		return fmt.Sprint(end)
	default:
		return fmt.Sprintf("%d,%d", start+1, end-start)
	}
}

func writeLines(out *strings.Builder, sign byte, lines []string) {
	for _, line := range lines {
		out.WriteByte(sign)
		out.WriteString(line)
		if !strings.HasSuffix(line, "\n") {
			out.WriteString("\n\\ No newline at end of file\n")
		}
	}
}
