package parse

// beginSpan starts a span for the block at the next row, unless that continues the last span.
func (p *parser) beginSpan(format string) {
	first := p.at
	if len(p.fences) > 0 {
		first, p.fences[0].holdsPatch = p.fences[0].row, true
	}
	if name := p.nameAbove(); p.above != "" && (name.Path != "" || len(name.Mentions) > 0) && p.takesNameAbove(format) {
		first = min(first, p.aboveRow)
	}
	if n := len(p.spans) - 1; n >= 0 {
		last := p.spans[n]
		adjoins := len(p.fences) == 0 && p.lastFormat == format && !p.proseSince
		if last.End > p.offset(first) || adjoins || last.Format == format && p.leansOnLast(format) {
			return
		}
	}
	p.spans = append(p.spans, Span{Start: p.offset(first), Line: first + 1, Format: format})
}

func (p *parser) takesNameAbove(format string) bool {
	return format == SearchReplace || format == Compact || isMarker(p.line())
}

// leansOnLast reports whether the next block takes its path from the block before,
// and so cannot be applied without it.
func (p *parser) leansOnLast(format string) bool {
	return (format == SearchReplace || isMarker(p.line())) && p.nameAbove().Path == ""
}

// extendSpan makes the last span reach up to a row.
func (p *parser) extendSpan(row int) { p.spans[len(p.spans)-1].End = p.offset(row) }

// skipBroken moves past a block that began at from and did not parse, to the end of
// its fence or the next line that could open another.
func (p *parser) skipBroken(from int) {
	p.at = max(p.at, from+1)
	if p.lastFormat == "" {
		return
	}
	for p.more() && !p.closesFence(p.rows[p.at].text) && !p.opensEnvelope() && (len(p.fences) > 0 || p.line() != "") {
		p.at++
	}
	p.extendSpan(p.at)
}
