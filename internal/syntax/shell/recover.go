package shell

import (
	"bytes"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A line is the span of a line of the script, less its indent and its line end.
type line struct{ start, end int }

// recover leaves lines out until the rest of a half-typed script parses, and notes them in tree. If that
// takes too long, it keeps the statements above the fault. It also returns where the code that it kept ends.
func (p *parser) recover(tree *Tree, statements []*syntax.Stmt, fault *Fault) (kept []*syntax.Stmt, end int) {
	const maxSkipped = 10
	for len(tree.Skipped) < maxSkipped && !p.isSpent() {
		culprit := p.findCulprit(fault)
		if culprit.start == culprit.end {
			break
		}
		tree.Skipped = append(tree.Skipped, culprit.start)
		tree.OpenString = tree.OpenString || opensString(p.faultAlone(culprit))
		p.skip(culprit)
		statements, fault = p.parseLeniently()
		if fault == nil {
			return statements, len(p.src)
		}
	}
	if last := len(statements) - 1; last >= 0 {
		end = offsetOf(statements[last].Pos())
	}
	// Even the statements above the last may be incomplete, if a here-document of theirs is.
	statements, fault = p.attempt(p.src[:end], p.dialect)
	if fault != nil {
		statements = nil
		end = 0
	}
	tree.Skipped = append(tree.Skipped, end)
	return statements, end
}

// findCulprit returns a line without which the script parses, or else the line of the fault.
func (p *parser) findCulprit(fault *Fault) line {
	own := p.lineAt(fault.Offset)
	if p.parsesWithout(own) {
		return own
	}
	for _, suspect := range p.suspectsAbove(own) {
		if !p.isSpent() && p.parsesWithout(suspect) {
			return suspect
		}
	}
	return own
}

// suspectsAbove returns lines that open something. A lost "fi" or quote is noticed only further down.
// Those that open a string come first, since they are few. Otherwise the nearest do.
func (p *parser) suspectsAbove(below line) []line {
	const maxLines, maxOfAKind = 2000, 10
	var quotes, blocks []line
	for range maxLines {
		start := lineStart(p.src, below.start)
		if start == 0 {
			break
		}
		below = p.lineAt(start - 1)
		switch fault := p.faultAlone(below); {
		case opensString(fault):
			quotes = append(quotes, below)
		case fault != nil && fault.atEnd:
			blocks = append(blocks, below)
		}
	}
	return slices.Concat(quotes[:min(len(quotes), maxOfAKind)], blocks[:min(len(blocks), maxOfAKind)])
}

// faultAlone returns the fault that a line has if it is parsed alone, or nil.
func (p *parser) faultAlone(l line) *Fault {
	_, fault := p.attempt(p.textOf(l), p.dialect)
	return fault
}

func opensString(fault *Fault) bool {
	return fault != nil && (strings.Contains(fault.Message, "closing quote") || strings.Contains(fault.Message, "here-document"))
}

func (p *parser) parsesWithout(l line) bool {
	saved := bytes.Clone(p.textOf(l))
	p.skip(l)
	_, fault := p.attempt(p.src, p.dialect)
	copy(p.src[l.start:], saved)
	return fault == nil
}

// skip overwrites a line with ":", the command that does nothing, since a block may not be empty.
// A line that is only that already becomes blank, for where no command may stand.
func (p *parser) skip(l line) {
	content := p.textOf(l)
	wasSkipped := string(bytes.TrimSpace(content)) == ":"
	fill(content, ' ')
	if !wasSkipped && len(content) > 0 {
		content[0] = ':'
	}
}

func (p *parser) textOf(l line) []byte { return p.src[l.start:l.end] }

func (p *parser) lineAt(offset int) line {
	start := lineStart(p.src, offset)
	end := lineEnd(p.src, start)
	return line{end - len(bytes.TrimLeft(p.src[start:end], " \t")), end}
}
