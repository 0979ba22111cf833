package place

import (
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/patch/internal/hunk"
	"github.com/fixpack/fixpack/patch/internal/refusal"
	"github.com/fixpack/fixpack/patch/internal/source"
)

// An indentPair is how one old line is indented in the hunk and in the file.
type indentPair struct {
	inHunk, inFile  string
	patchLine, line int
}

// A mapping turns the hunk's indents into the file's: width*times/over + offset.
type mapping struct {
	tabWidth, times, over, offset int
}

func (m mapping) apply(indent string) int {
	return source.Width(indent, m.tabWidth)*m.times/m.over + m.offset
}

func (m mapping) explains(pair indentPair) bool {
	return m.apply(pair.inHunk) == source.Width(pair.inFile, m.tabWidth)
}

// through returns m with the offset that explains pair.
func (m mapping) through(pair indentPair) mapping {
	m.offset += source.Width(pair.inFile, m.tabWidth) - m.apply(pair.inHunk)
	return m
}

// An indenter shifts the added lines of one hunk.
type indenter struct {
	pairs []indentPair
	added []string // the indents of added lines that are not blank
	// echoes are the lines that a compact block's replacement repeats. It may mean to shift them, so they only break ties.
	echoes []indentPair
	source.Style
}

// reindent shifts added lines by as much as the old lines differ from the file's.
func (p *Placer) reindent(pl *Placement) *refusal.Error {
	in, differs := p.newIndenter(pl)
	if !differs || len(in.added) == 0 {
		return nil
	}
	m, ok := in.choose()
	if !ok && p.File.IndentationMatters() {
		return in.refuse(pl.Hunk, m)
	}
	old := -1
	for i := range pl.lines {
		line := &pl.lines[i]
		switch {
		case line.Op == hunk.Add && hunk.IsBlank(line.Text):
			line.Text = ""
		case line.Op == hunk.Add:
			indent := text.Indent(line.Text)
			if !ok {
				m = m.through(in.nearest(indent, max(old, 0)))
			}
			line.Text = in.spell(max(0, m.apply(indent)), m.tabWidth) + line.Text[len(indent):]
		case pl.vouchesFor(i):
			old++
		}
	}
	return nil
}

// vouchesFor reports whether the ith line is an old one whose indent the patch gives.
func (pl *Placement) vouchesFor(i int) bool {
	return pl.lines[i].Op != hunk.Add && !hunk.IsBlank(pl.lines[i].Text) && (pl.Hunk.Block == nil || i == 0 || i == pl.shape.length-1)
}

func (p *Placer) newIndenter(pl *Placement) (in indenter, differs bool) {
	at, tabs, spaces := pl.At, false, false
	for i, line := range pl.lines {
		if pl.vouchesFor(i) {
			pair := indentPair{text.Indent(line.Text), text.Indent(p.File.Line(at)), line.PatchLine, at}
			in.pairs, differs = append(in.pairs, pair), differs || pair.inHunk != pair.inFile
			tabs, spaces = tabs || strings.HasPrefix(pair.inFile, "\t"), spaces || strings.HasPrefix(pair.inFile, "  ")
		}
		if line.Op != hunk.Add {
			at++
		} else if !hunk.IsBlank(line.Text) {
			in.added = append(in.added, text.Indent(line.Text))
		}
	}
	if differs {
		in.echoes, in.Style = pl.echoes(), p.File.Style()
		in.Tabs = tabs || !spaces && in.Tabs
	}
	return in, differs
}

func (pl *Placement) echoes() (pairs []indentPair) {
	if pl.Hunk.Block == nil || pl.shape.length < 3 {
		return nil
	}
	unseen := map[string]string{}
	for _, line := range pl.lines[1 : pl.shape.length-1] {
		unseen[strings.TrimSpace(line.Text)] = text.Indent(line.Text)
	}
	for _, line := range pl.lines[pl.shape.length:] {
		if indent, ok := unseen[strings.TrimSpace(line.Text)]; ok && !hunk.IsBlank(line.Text) {
			pairs = append(pairs, indentPair{inHunk: text.Indent(line.Text), inFile: indent})
		}
	}
	return pairs
}

// choose returns the mapping that explains every old line. Old lines of one depth fit
// many, so it takes the plainest that leaves the added lines on the file's levels. If none
// explains them all, it returns the one that explains most, and false.
func (in indenter) choose() (best mapping, ok bool) {
	bestScore := -1
	for _, m := range in.mappings() {
		m = m.through(in.pairs[0])
		score, onLevels, possible := 0, true, true
		for _, pair := range in.pairs {
			if m.explains(pair) {
				score += 4
			}
		}
		for _, indent := range in.added {
			possible = possible && m.apply(indent) >= 0
			onLevels = onLevels && (m.apply(indent)-m.apply(in.pairs[0].inHunk))%in.level(m) == 0
		}
		explainsAll := score == 4*len(in.pairs)
		if !slices.ContainsFunc(in.echoes, func(pair indentPair) bool { return !m.explains(pair) }) {
			score += 2
		}
		if onLevels && possible && (m.times == m.over || m.offset == 0 || in.hasTwoDepths()) {
			score++
		}
		if score > bestScore {
			best, bestScore, ok = m, score, explainsAll && possible
		}
	}
	return best, ok
}

// mappings lists the scales to try, plainest first.
func (in indenter) mappings() (all []mapping) {
	likely := max(in.Step, 2)
	if in.Tabs {
		likely = in.hunkStep()
	} else if in.Step == 0 {
		likely = 4
	}
	for _, tabWidth := range []int{likely, 4, 2, 8, 3} {
		all = append(all, mapping{tabWidth: tabWidth, times: 1, over: 1})
	}
	for _, scale := range [][2]int{{2, 1}, {1, 2}, {4, 3}, {3, 4}, {3, 2}, {2, 3}, {4, 1}, {1, 4}} {
		all = append(all, mapping{tabWidth: likely, times: scale[0], over: scale[1]})
	}
	return all
}

// hunkStep guesses how many spaces the hunk writes for a tab.
func (in indenter) hunkStep() int {
	first := in.pairs[0]
	step := 0
	for _, indent := range in.added {
		if d := max(len(indent)-len(first.inHunk), len(first.inHunk)-len(indent)); d > 1 && (step == 0 || d < step) {
			step = d
		}
	}
	// With nothing shifted, the first line gives it away.
	if tabs := strings.Count(first.inFile, "\t"); tabs > 0 && len(first.inHunk)%tabs == 0 {
		if width := len(first.inHunk) / tabs; (width == 2 || width == 4 || width == 8) && step%width == 0 && (width != 2 || step != 4 || tabs%2 == 1) {
			return width
		}
	}
	if step == 2 || step == 3 {
		return step
	}
	return 4
}

func (in indenter) level(m mapping) int {
	if in.Tabs {
		return m.tabWidth
	}
	return max(in.Step, 1)
}

func (in indenter) hasTwoDepths() bool {
	for _, pair := range in.pairs {
		if pair.inHunk != in.pairs[0].inHunk {
			return true
		}
	}
	return false
}

// nearest returns the old line to take an offset from where no one offset fits: the
// last one above at the same depth, or else the last one above.
func (in indenter) nearest(indent string, above int) indentPair {
	const nearby = 8
	for i := above; i >= max(0, above-nearby); i-- {
		if in.pairs[i].inHunk == indent {
			return in.pairs[i]
		}
	}
	return in.pairs[above]
}

func (in indenter) spell(width, tabWidth int) string {
	if in.Tabs {
		return strings.Repeat("\t", width/tabWidth) + strings.Repeat(" ", width%tabWidth)
	}
	return strings.Repeat(" ", width)
}

func (in indenter) refuse(h *hunk.Hunk, m mapping) *refusal.Error {
	first := in.pairs[0]
	err := refusal.New(refusal.NotFound, h.PatchLine,
		"this hunk matches at line %d but for its indentation, and no one shift gives the depth of its new lines: copy the file's indentation", first.line+1)
	err.Candidates = []refusal.Candidate{{Line: first.line + 1}}
	for _, pair := range in.pairs {
		if pair == first || !m.explains(pair) {
			err.Add("Line %d is indented by %s, and patch line %d by %s.", pair.line+1, describeIndent(pair.inFile), max(pair.patchLine, h.PatchLine), describeIndent(pair.inHunk))
		}
		if !m.explains(pair) {
			break
		}
	}
	return err
}
