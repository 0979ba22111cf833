// Package hunk holds the representation of a change that all patch formats are parsed into and written from.
package hunk

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/text"
)

// An Op is what a hunk does with a line. Its value is the line's prefix in a diff.
type Op byte

// The operations.
const (
	Keep   Op = ' '
	Remove Op = '-'
	Add    Op = '+'
)

// A Line is one line of a hunk.
type Line struct {
	// Op says whether the line is context, removed or added.
	Op Op
	// Text is the line without its prefix and its line end.
	Text string
	// EOL is the line end that the patch specifies, or "" to use that of the neighbouring lines.
	// The EOLs of added lines are used only if those of the old lines match the file.
	EOL string
	// PatchLine is the line's number in the patch, counted from 1, or 0 if it is not known.
	PatchLine int
}

// A Presence says whether a file should have a final newline, or a BOM, after a hunk.
type Presence int8

// The values of Presence.
const (
	Unchanged Presence = iota
	Present
	Absent
)

// A Hunk is one change to a file, with the information that locates it.
type Hunk struct {
	// PatchLine is the hunk's first line in the patch, counted from 1.
	PatchLine int
	// PatchEndLine is its last line in the patch.
	PatchEndLine int
	// Markers are the texts of its @@ lines, outermost first.
	Markers []string
	// Heading is the text after a diff's line numbers: the last line above the hunk that looked
	// like a definition to the diff tool. The hunk need not lie inside that, so it is only a hint.
	Heading string
	// IsSearchReplace says that the hunk is a SEARCH/REPLACE block, which cannot have markers.
	IsSearchReplace bool
	// Lines are the context, removed and added lines, in order.
	Lines []Line
	// TrailingBlanks counts the empty lines after Lines. They are context if they match
	// the file, and otherwise only separate this hunk from the next.
	TrailingBlanks int
	// AtEnd says that the hunk must match at the end of the file.
	AtEnd bool
	// PrefersEnd picks the end of the file if the hunk matches there and elsewhere too. It is no
	// stricter because models write "No newline at end of file" under hunks that are nowhere near it.
	PrefersEnd bool
	// FinalNewline adds or removes the file's final newline, if the hunk reaches the end of the file.
	FinalNewline Presence
	// BOM adds or removes the file's byte order mark.
	BOM Presence
	// Numbers are the hunk's line numbers, or nil if it has none.
	Numbers *Numbers
	// OldBytes is the old side of a unified hunk exactly as the patch has it, line ends included.
	OldBytes string
	// NewBytes is the same for the new side.
	NewBytes string
	// Compact is set for a compact block. Lines then holds only the replacement.
	Compact *CompactBlock
	// JSONStart and JSONEnd are the byte offsets of a compact block in the patch. It may share its lines with others.
	JSONStart, JSONEnd int
}

// Numbers give the position of a hunk, as in a unified diff's @@ line.
type Numbers struct {
	// Old is the number of lines above the hunk before the patch.
	Old int
	// New is the number of lines above the hunk after the patch.
	New int
	// Trust says how far Old and New can be relied on.
	Trust Trust
}

// Trust says whether a hunk's line numbers still hold.
type Trust int8

// The degrees of trust.
const (
	NoHash      Trust = iota // the diff has no hash
	HashMatches              // the file is the one that the diff was made from
	Stale                    // the file has changed since: its hash differs, or earlier blocks have edited it
)

// A CompactBlock identifies the old lines of a compact block without listing them all.
type CompactBlock struct {
	// First is the first old line.
	First string
	// Last is the last old line.
	Last string
	// Count is either the number of lines between First and Last, or the total with both.
	Count int
	// Hash is the [Hash] of the old lines, or "" if the block gives none.
	Hash string
}

// Old returns the lines that the hunk looks for.
func (h *Hunk) Old() []string { return h.without(Add) }

// New returns the lines that it leaves in their place.
func (h *Hunk) New() []string { return h.without(Remove) }

func (h *Hunk) without(op Op) []string {
	lines := make([]string, 0, len(h.Lines))
	for _, line := range h.Lines {
		if line.Op != op {
			lines = append(lines, line.Text)
		}
	}
	return lines
}

// Key returns a string that two hunks share if they differ only in their position in the patch.
func (h *Hunk) Key() string {
	key := fmt.Appendf(nil, "%q %q %v %v %v %v %v %v %v %#v", h.Markers, h.Heading, h.IsSearchReplace, h.TrailingBlanks, h.AtEnd, h.PrefersEnd, h.FinalNewline, h.BOM, h.Numbers, h.Compact)
	for _, line := range h.Lines {
		key = fmt.Appendf(key, "%c%d %s%q", line.Op, len(line.Text), line.Text, line.EOL)
	}
	return string(key)
}

// Has reports whether the hunk does op to any line.
func (h *Hunk) Has(op Op) bool {
	return slices.ContainsFunc(h.Lines, func(line Line) bool { return line.Op == op })
}

// HasText is like Has, but ignores blank lines, which do not help to identify a place.
func (h *Hunk) HasText(op Op) bool {
	return slices.ContainsFunc(h.Lines, func(line Line) bool { return line.Op == op && !IsBlank(line.Text) })
}

// Changes reports whether the hunk is more than context.
func (h *Hunk) Changes() bool {
	return h.Has(Add) || h.Has(Remove) || h.Compact != nil || h.BOM != Unchanged || h.FinalNewline != Unchanged
}

// IsBlank reports whether line holds only white space.
func IsBlank(line string) bool { return strings.TrimSpace(line) == "" }

// Diff diffs before and after, and returns the result as hunk lines. Common lines are context.
func Diff(before, after []string) []Line {
	lines := make([]Line, 0, max(len(before), len(after)))
	at := 0
	for _, c := range text.DiffLines(before, after) {
		lines = Append(lines, Keep, before[at:c.OldStart])
		lines = Append(lines, Remove, before[c.OldStart:c.OldEnd])
		lines = Append(lines, Add, after[c.NewStart:c.NewEnd])
		at = c.OldEnd
	}
	return Append(lines, Keep, before[at:])
}

// Append appends a line with op for each of texts.
func Append(lines []Line, op Op, texts []string) []Line {
	for _, s := range texts {
		lines = append(lines, Line{Op: op, Text: s})
	}
	return lines
}

// HashLength is the number of hex digits in a compact block's hash.
const HashLength = 12

// Hash returns the hash that a compact block gives for its old lines.
func Hash(lines []string) string {
	sum := sha256.Sum256([]byte(strings.Join(lines, "\n")))
	return hex.EncodeToString(sum[:HashLength/2])
}
