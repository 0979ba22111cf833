package syntax

import "strings"

// The parser's time goes by tokens and by bytes. These steps save it both, and
// restoreTree makes up for them afterwards.

func (n *pyNotes) shorten() {
	n.shortenIndents()
	n.shortenStrings()
	for _, line := range n.lines {
		n.shortenNames(line)
	}
}

// shortenIndents leaves one space in four, if that keeps all depths apart.
func (n *pyNotes) shortenIndents() {
	const step = 4
	for _, line := range n.lines {
		if len(line.indent)%step != 0 || strings.Contains(line.indent, "\t") {
			return
		}
	}
	for _, line := range n.lines {
		n.drop(line.start-len(line.indent), line.start-len(line.indent)/step)
	}
}

// shortenStrings turns a plain string, which is two tokens and a rule, into the one token 00,
// where its neighbours show that a number could stand there too.
func (n *pyNotes) shortenStrings() {
	if len(n.piece.Errors) > 0 {
		return
	}
	for _, s := range n.piece.Strings {
		literal := n.piece.Text[s.Start:s.End]
		if !strings.ContainsAny(literal[:strings.IndexAny(literal, `"'`)], "fFtT") &&
			strings.IndexByte("\n([{,=:", n.neighbour(s.Start-1, -1)) >= 0 && strings.IndexByte("\n)]},:", n.neighbour(s.End, 1)) >= 0 {
			n.abbreviate(s.Start, s.End, '0')
		}
	}
}

// neighbour returns the first byte of code from an offset on, in a direction. The edge counts as a line end.
func (n *pyNotes) neighbour(at, direction int) byte {
	for ; 0 <= at && at < len(n.digest); at += direction {
		if c := n.digest[at]; c != 0 && c != ' ' {
			return c
		}
	}
	return '\n'
}

// shortenNames turns each dotted name, and each name that is longer than any keyword, into __.
func (n *pyNotes) shortenNames(line pyLine) {
	// In these a dotted name is no attribute.
	if line.word == "case" || strings.Contains(n.piece.Text[line.start:line.end], "import") {
		return
	}
	for at := line.start; at < line.end; at++ {
		if !isWordByte(n.digest[at]) {
			continue
		}
		end, dotted := n.nameEnd(at, line.end)
		if follows := at > 0 && n.digest[at-1] == '.'; !follows && (dotted || end-at > len("continue")) {
			n.abbreviate(at, end, '_')
		}
		for at = end; at < line.end && isWordByte(n.digest[at]); {
			at++
		}
	}
}

// nameEnd returns the end of the plain names, joined by dots, that begin at an offset.
func (n *pyNotes) nameEnd(start, limit int) (end int, dotted bool) {
	end = start
	for at := start; ; at++ {
		from, seen := at, byte(0)
		for ; at < limit && isWordByte(n.digest[at]); at++ {
			seen |= n.digest[at]
		}
		if at == from || seen >= 0x80 || n.digest[from] <= '9' || isKeyword(n.piece.Text[from:at]) {
			return end, dotted
		}
		if end, dotted = at, from > start; at == limit || n.digest[at] != '.' {
			return end, dotted
		}
	}
}

func isKeyword(word string) bool {
	return word == "None" || word == "True" || word == "False" || word == "async" || word == "await" || isReserved(word)
}

// abbreviate leaves two bytes of a span. A node takes its start from the first and its end from the second.
func (n *pyNotes) abbreviate(start, end int, with byte) {
	n.replace(start, end, with)
	n.digest[end-1] = with
}
