package hunk

import "strings"

// Notes are lines that begin with a backslash, as git's one does. They say what lines
// of text cannot, and are written only where the rules for keeping bytes would guess wrong.
const (
	NoNewlineNote = `\ No newline at end of file`

	endsNote    = `\ Line ends: `
	newlineNote = `\ Final newline: `
	bomNote     = `\ Byte order mark: `
)

var (
	endNames  = strings.NewReplacer("\r\n", "CRLF", "\n", "LF", "\r", "CR")
	namedEnds = strings.NewReplacer("CRLF", "\r\n", "LF", "\n", "CR", "\r")
)

// IsEndsNote reports whether line is the note that gives the ends of a hunk's added lines.
func IsEndsNote(line string) bool { return strings.HasPrefix(line, endsNote) }

// Notes returns the notes that follow the hunk in V4A and SEARCH/REPLACE.
func (h *Hunk) Notes() (notes []string) {
	var ends []string
	for _, line := range h.Lines {
		if line.Op == Add && line.End != "" {
			ends = append(ends, endNames.Replace(line.End))
		}
	}
	if len(ends) > 0 {
		notes = append(notes, endsNote+strings.Join(ends, " "))
	}
	if h.FinalNewline != AsItIs {
		notes = append(notes, newlineNote+h.FinalNewline.String())
	}
	if h.BOM != AsItIs {
		notes = append(notes, bomNote+h.BOM.String())
	}
	return notes
}

func (w Wish) String() string { return [...]string{"", "yes", "no"}[w] }

// ReadNote takes in one of the lines that Notes returns, and reports false for any other.
func (h *Hunk) ReadNote(note string) bool {
	for _, wish := range []Wish{Present, Absent} {
		switch note {
		case newlineNote + wish.String():
			h.FinalNewline = wish
			return true
		case bomNote + wish.String():
			h.BOM = wish
			return true
		}
	}
	names, ok := strings.CutPrefix(note, endsNote)
	return ok && h.readEnds(strings.Fields(names))
}

func (h *Hunk) readEnds(names []string) bool {
	for i := range h.Lines {
		if line := &h.Lines[i]; line.Op == Add {
			if len(names) == 0 || names[0] != "LF" && names[0] != "CRLF" && names[0] != "CR" {
				return false
			}
			line.End, names = namedEnds.Replace(names[0]), names[1:]
		}
	}
	return len(names) == 0
}
