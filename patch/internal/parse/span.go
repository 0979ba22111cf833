package parse

// beginSpan starts a span for the block at the next row, unless that continues the last span.
// A span must mean alone what it means in its document, so it takes in the path and any cd above it.
func (p *parser) beginSpan(format string) {
	first := p.at
	if len(p.fences) > 0 {
		first = p.fences[0].row
	}
	for i := range p.fences {
		p.fences[i].holdsPatch = true
	}
	if f := p.innermost(); f != nil && f.command != nil && f.command.dir != "" {
		first = min(first, p.shell.row)
	}
	leansOnLast := false
	if format == SearchReplace || format == Compact || isMarker(p.line()) {
		name, row, _ := p.nameAbove()
		if name.Path == "" && name.Preferred != "" {
			row = p.gap.lines[len(p.gap.lines)-1].row // which may be a file's name
		}
		first = min(first, row)
		leansOnLast = format != Compact && (name.Path == "" || name.Source >= Implied)
	}
	if n := len(p.spans) - 1; n >= 0 {
		last := p.spans[n]
		adjoins := len(p.fences) == 0 && p.follows(format) && len(p.gap.lines) == 0
		if last.End > p.offset(first) || adjoins || last.Format == format && leansOnLast {
			return
		}
	}
	p.spans = append(p.spans, Span{Start: p.offset(first), Line: first + 1, Format: format})
}

// extendSpan makes the last span reach up to a row.
func (p *parser) extendSpan(row int) { p.spans[len(p.spans)-1].End = p.offset(row) }

// skipBroken moves past a block that began at from and did not parse, to the end of
// its fence or the next line that could open another.
func (p *parser) skipBroken(from int) {
	isBlock := p.at > from || p.follows(V4A) || p.follows(Unified)
	p.at = max(p.at, from+1)
	if !isBlock || len(p.spans) == 0 {
		return
	}
	for p.more() && !p.closesFence(p.rows[p.at].text) && !p.opensEnvelope() && (len(p.fences) > 0 || p.line() != "") {
		p.at++
	}
	p.extendSpan(p.at)
}
