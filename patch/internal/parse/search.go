package parse

import (
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/patch/internal/hunk"
	"github.com/fixpack/fixpack/patch/internal/refusal"
)

func (p *parser) readSearchReplace() *refusal.Error {
	s := p.addSection(SearchReplace, p.nameAbove())
	open := p.at
	divider, err := p.findRules()
	if err != nil {
		return err
	}
	before, after := p.linesBetween(open, divider), p.linesBetween(divider, p.at)
	p.at++
	h := &hunk.Hunk{PatchLine: open + 1, Unmarkable: true, Lines: hunk.Between(before, after)}
	if hunk.IsEndsNote(p.line()) {
		h.Lines = hunk.Append(hunk.Append(nil, hunk.Remove, before), hunk.Add, after)
	}
	oldRow := open + 1
	for i := range h.Lines {
		if h.Lines[i].Op != hunk.Add {
			oldRow++
		}
		h.Lines[i].PatchLine = oldRow
	}
	for h.ReadNote(p.line()) {
		p.at++
	}
	h.PatchEndLine, s.Hunks = p.at, []*hunk.Hunk{h}
	if len(before) == 0 {
		s.Action = Create
	}
	return nil
}

// findRules moves to the REPLACE rule of the block that opens at the next row, and returns its divider's row.
func (p *parser) findRules() (divider int, err *refusal.Error) {
	open, length := p.at, hunk.Search.Length(p.line())
	fits := func(n int) bool { return n == length || n > 0 && max(n, length) <= hunk.LongestRule }
	var exact, loose []int
	for p.at++; !fits(hunk.Replace.Length(p.line())); p.at++ {
		if !p.more() || fits(hunk.Search.Length(p.line())) {
			return 0, cutOff(open, "this SEARCH block", ">>>>>>> REPLACE")
		}
		if n := hunk.Divider.Length(p.line()); n == length {
			exact = append(exact, p.at)
		} else if fits(n) {
			loose = append(loose, p.at)
		}
	}
	if len(exact) == 0 {
		exact = loose
	}
	switch len(exact) {
	case 0:
		return 0, syntaxError(open, "this block has no ======= line between its old and its new lines")
	case 1:
		return exact[0], nil
	}
	return 0, syntaxError(exact[1], "this block has several ======= lines, so its old and new lines cannot be told apart: "+
		"keep one, or if the others are the file's own, write the block's three rules with 10 marks each")
}

func (p *parser) linesBetween(above, below int) (lines []string) {
	for row := above + 1; row < below; row++ {
		lines = append(lines, splitLines(p.lineAt(row)+"\n")...)
	}
	return lines
}

// splitLines returns the lines of s without their ends.
func splitLines(s string) []string {
	lines := text.Lines(s)
	for i, line := range lines {
		lines[i] = text.TrimEOL(line)
	}
	return lines
}
