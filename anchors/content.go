package anchors

import (
	"math"
	"strings"

	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

// A regionCursor finds the innermost region at an offset. It must be asked for offsets in rising order.
type regionCursor struct {
	regions []region
	// next is the first region that has not begun, and open is a stack of those that have.
	next int
	open []int
}

// at returns the index of the innermost region that holds offset, or -1.
func (c *regionCursor) at(offset int) int {
	for c.next < len(c.regions) && c.regions[c.next].span.Start <= offset {
		c.open = append(c.open, c.next)
		c.next++
	}
	for len(c.open) > 0 {
		top := c.open[len(c.open)-1]
		if offset < c.regions[top].span.End {
			return top
		}
		c.open = c.open[:len(c.open)-1]
	}
	return -1
}

// indexText counts each word of the file for the innermost anchor around it.
func (b *builder) indexText(o *outline, fieldAt func(offset int) field) {
	regions := regionCursor{regions: o.regions}
	for line := range o.lines.LineCount() {
		if o.isMarker(line) {
			continue
		}
		start := o.lines.LineStart(line)
		b.tokenizer.eachTerm(o.lines.LineText(line), func(offset int, t term) {
			if i := regions.at(start + offset); i >= 0 {
				b.addOccurrence(i, fieldAt(start+offset), t)
			}
		})
	}
}

// addOccurrence counts t once in entry i.
func (b *builder) addOccurrence(i int, f field, t term) {
	p := b.postingFor(t, i)
	if p.counts[f] < math.MaxUint8 {
		p.counts[f]++
	}
	b.doc.entries[i].length++
}

// fieldFinder returns a function that tells the kind of text at an offset. A docstring counts as a comment.
func (s *source) fieldFinder() func(offset int) field {
	var quoted, docstrings []syntax.Span
	if s.file != nil {
		quoted = s.file.Strings()
		docstrings = s.file.Docstrings()
	}
	return func(offset int) field {
		switch {
		case syntax.Covers(s.comments, offset) || syntax.Covers(docstrings, offset):
			return inComment
		case syntax.Covers(quoted, offset):
			return inString
		}
		return inCode
	}
}

// indexConstants records each name that is assigned outside any function as a name of the anchor
// around it. That lets a whole file win a request about one of its settings.
func (b *builder) indexConstants(o *outline, fieldAt func(offset int) field) {
	if b.doc.content == documentation {
		return
	}
	regions := regionCursor{regions: o.regions}
	for line := range o.lines.LineCount() {
		content := o.lines.LineText(line)
		name := assignedName(content)
		if name == "" {
			continue
		}
		offset := o.lines.LineStart(line) + len(o.indent(line))
		scope := syntax.ScopeAt(o.scopes, offset)
		inFunction := scope >= 0 && o.scopes[scope].Kind != syntax.Class
		i := regions.at(offset)
		if i < 0 || inFunction || fieldAt(offset) != inCode {
			continue
		}
		_, value, _ := strings.Cut(content, name)
		c := constant{name: strings.Clone(name), terms: b.tokenizer.terms(name), isNumber: hasNumber(value)}
		b.doc.entries[i].constants = append(b.doc.entries[i].constants, c)
		b.addName(i, inConstant, c.terms)
	}
}

// hasNumber reports whether some word of s begins with a digit.
func hasNumber(s string) bool {
	for _, word := range identifiers(s) {
		if '0' <= word[0] && word[0] <= '9' {
			return true
		}
	}
	return false
}

// assignedName returns the name that a line gives a value to, as in "x = 1",
// "export const x: T = 1", "x: 1," and "#define x 1". It returns "" for any other line.
func assignedName(line string) string {
	if rest, ok := strings.CutPrefix(line, "#define "); ok {
		name, _, _ := strings.Cut(rest, " ")
		return name
	}
	end := strings.IndexAny(line, "=:")
	if end < 0 || text.Indent(line) == line[:end] || strings.ContainsAny(line[:end], "(.[<>!") {
		return ""
	}
	fields := strings.Fields(line[:end])
	if len(fields) == 0 || strings.HasSuffix(line, ":") {
		return ""
	}
	return strings.Trim(fields[len(fields)-1], `"'`)
}
