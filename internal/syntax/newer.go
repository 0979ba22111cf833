package syntax

import (
	"bytes"
	"regexp"
	"sync"

	"github.com/fixpack/fixpack/internal/text"
)

// A rewrite turns valid syntax that a grammar does not know into its nearest older form. Each group
// of the pattern is replaced by the older text, cut or padded with spaces to the same length, so that
// offsets stay the same. For example, "await using x" becomes "const       x".
type rewrite struct{ pattern, older string }

// parseNewer returns a parser that, where the grammar finds errors, tries the rewrites on the lines around them.
// Valid code then has a whole tree and no errors, so it gets its fixes and patches to it are not refused.
func parseNewer(rewrites []rewrite) func(*Piece) {
	patterns := sync.OnceValue(func() (all []*regexp.Regexp) {
		for _, r := range rewrites {
			all = append(all, regexp.MustCompile(r.pattern))
		}
		return all
	})
	return func(p *Piece) {
		// One error can hide the next.
		const rounds = 3
		src := sanitize(p.Text)
		p.nodes, p.limit = p.parseInFrame(src, p.frame)
		for round := 0; round < rounds && treeErrors(p) != nil; round++ {
			regions, size := errorRegions(p)
			changed := false
			for _, region := range regions {
				for i, pattern := range patterns() {
					replaced := replaceGroups(src[region.Start:region.End], pattern, rewrites[i].older)
					changed = changed || replaced
				}
			}
			if !changed {
				break
			}
			retry := &Piece{Text: p.Text, names: p.names}
			retry.nodes, retry.limit = p.parseInFrame(src, p.frame)
			if _, left := errorRegions(retry); len(retry.nodes) == 0 || left >= size {
				break
			}
			p.nodes = retry.nodes
			p.troublesGrammar = true
		}
		readTree(p)
	}
}

// errorRegions returns the lines of each error with one more on either side, and a size that
// grows with the number and length of the errors.
func errorRegions(p *Piece) (regions []Span, size int) {
	p.Root().Walk(func(n Node) bool {
		if n.Kind() != "ERROR" && !n.isMissing() {
			return true
		}
		size += 1 + n.End() - n.Start()
		last := len(regions) - 1
		if last < 0 || n.Start() > regions[last].End {
			above := text.TrimEOL(p.Text[:text.LineStart(p.Text, n.Start())])
			regions = append(regions, Span{Start: text.LineStart(above, len(above))})
			last++
		}
		if n.End() > regions[last].End || regions[last].End == 0 {
			regions[last].End = text.NextLine(p.Text, text.NextLine(p.Text, n.End()))
		}
		return false
	})
	return regions, size
}

// replaceGroups overwrites each group of each match with older, cut or padded to fit.
func replaceGroups(src []byte, pattern *regexp.Regexp, older string) (changed bool) {
	for _, match := range pattern.FindAllSubmatchIndex(src, -1) {
		for bounds := match[2:]; len(bounds) > 0; bounds = bounds[2:] {
			if bounds[0] >= 0 {
				copy(src[bounds[0]:bounds[1]], append([]byte(older), bytes.Repeat([]byte{' '}, bounds[1]-bounds[0])...))
				changed = true
			}
		}
	}
	return changed
}
