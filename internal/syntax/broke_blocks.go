package syntax

import (
	"slices"
	"sort"
	"strings"

	"github.com/fixpack/fixpack/internal/text"
)

// A frame is code to put around a block of lines so that it parses as a file, such as a class around a method.
type frame struct{ above, below string }

// A blockCheck parses the changed blocks of a file on their own, away from the errors that
// it had before. A block is a line with those indented under it. Indentation finds the blocks
// because the tree cannot: one unknown word can make a single error of the rest of the file.
type blockCheck struct {
	lang          *Language
	before, after *text.Mapper
	changes       []text.Change
	// In the comments and strings of the new text, indentation means nothing.
	comments, strings []Span
}

// A lineRange is the lines of the new text from start up to end.
type lineRange struct{ start, end int }

// brokenBlock returns an error in a block that parsed on its own before the change, and no longer does.
func brokenBlock(before, after *File) (Error, bool) {
	c := blockCheck{
		lang:     after.Language,
		before:   text.NewMapper(before.Text),
		after:    text.NewMapper(after.Text),
		changes:  text.DiffLines(text.Lines(before.Text), text.Lines(after.Text)),
		comments: after.Comments(),
		strings:  after.Strings(),
	}
	return c.search(lineRange{0, c.after.LineCount()}, 0)
}

// search checks each run of changed blocks. Where one did not parse before either, it goes on to the smaller blocks within.
func (c *blockCheck) search(within lineRange, depth int) (Error, bool) {
	const maxDepth = 16
	if depth > maxDepth {
		return Error{}, false
	}
	blocks := c.split(within)
	for i := 0; i < len(blocks); i++ {
		if !c.changed(blocks[i]) {
			continue
		}
		first := i
		for i+1 < len(blocks) && c.changed(blocks[i+1]) {
			i++
		}
		run := lineRange{blocks[first].start, blocks[i].end}
		if depth > 0 && c.isNew(run) && !c.hasValidNeighbour(blocks, first, i) {
			continue
		}
		// A changed line can also move the border with the block above or below.
		withAbove := lineRange{blocks[max(first-1, 0)].start, run.end}
		withBelow := lineRange{run.start, blocks[min(i+1, len(blocks)-1)].end}
		e, broke, known := c.judgeFirst(run, withAbove, withBelow)
		if broke {
			return e, true
		}
		if known {
			continue
		}
		for _, block := range blocks[first : i+1] {
			if e, broke := c.searchBlock(block, depth); broke {
				return e, true
			}
		}
	}
	return Error{}, false
}

// searchBlock checks one block or, if that settles nothing, the blocks within it.
func (c *blockCheck) searchBlock(block lineRange, depth int) (Error, bool) {
	// A new inner block may continue a neighbour that the grammar does not know, and so not parse alone.
	if c.isNew(block) && depth > 0 {
		return Error{}, false
	}
	if e, broke, known := c.judge(block); known {
		return e, broke
	}
	for _, body := range c.bodies(block) {
		if e, broke := c.search(body, depth+1); broke {
			return e, true
		}
	}
	return Error{}, false
}

// hasValidNeighbour reports whether the block above first or below last parses. If neither does,
// they may be lines of a kind for which there is no frame, such as parameters.
func (c *blockCheck) hasValidNeighbour(blocks []lineRange, first, last int) bool {
	return first > 0 && c.parses(c.newText(blocks[first-1])) || last+1 < len(blocks) && c.parses(c.newText(blocks[last+1]))
}

// judgeFirst judges each range in turn, and returns the first answer that is known.
func (c *blockCheck) judgeFirst(choices ...lineRange) (e Error, broke, known bool) {
	for _, l := range slices.Compact(choices) {
		e, broke, known = c.judge(l)
		if known {
			break
		}
	}
	return e, broke, known
}

// judge says whether the change broke some lines. That is not known if they did not parse before.
func (c *blockCheck) judge(l lineRange) (e Error, broke, known bool) {
	before, after := c.oldText(l), c.newText(l)
	if c.parses(after) {
		return Error{}, false, true
	}
	if c.cutsChange(l.start) || c.cutsChange(l.end) {
		return Error{}, false, false
	}
	for _, f := range c.lang.frames {
		if len(c.errorsIn(f, before)) > 0 {
			continue
		}
		e = c.errorsIn(f, after)[0]
		e.Offset = min(max(e.Offset-len(f.above), 0), len(after))
		if c.lang.hasMacros && blamesMacro(before, after, e) {
			return Error{}, false, true
		}
		e.Offset += c.after.LineStart(l.start)
		return e, true, true
	}
	return Error{}, false, false
}

// parses reports whether code has no error in at least one frame.
func (c *blockCheck) parses(code string) bool {
	return slices.ContainsFunc(c.lang.frames, func(f frame) bool { return len(c.errorsIn(f, code)) == 0 })
}

func (c *blockCheck) errorsIn(f frame, code string) []Error {
	parse := ParseWhole
	if c.lang.PiecesStandAlone {
		parse = Parse
	}
	return parse(c.lang, f.above+code+"\n"+f.below).Errors()
}

func (c *blockCheck) newText(l lineRange) string { return linesOf(c.after, l.start, l.end) }

func (c *blockCheck) oldText(l lineRange) string {
	return linesOf(c.before, c.oldLine(l.start), c.oldLine(l.end))
}

func (c *blockCheck) isNew(l lineRange) bool { return strings.TrimSpace(c.oldText(l)) == "" }

func linesOf(m *text.Mapper, start, end int) string {
	return m.Text()[m.LineStart(start):m.LineStart(end)]
}

// oldLine returns where a line of the new text was in the old. Removed lines go with the block above them.
func (c *blockCheck) oldLine(line int) int {
	i := sort.Search(len(c.changes), func(i int) bool { return c.changes[i].NewStart > line }) - 1
	if i < 0 || line == 0 {
		return line
	}
	change := c.changes[i]
	if line < change.NewEnd {
		return change.OldStart
	}
	return change.OldEnd + line - change.NewEnd
}

// cutsChange reports whether the start of a line lies amid lines that replaced others, and so has no place in the old text.
func (c *blockCheck) cutsChange(line int) bool {
	i := sort.Search(len(c.changes), func(i int) bool { return c.changes[i].NewEnd > line })
	return i < len(c.changes) && c.changes[i].NewStart < line && c.changes[i].OldStart < c.changes[i].OldEnd
}

func (c *blockCheck) changed(l lineRange) bool { return c.oldText(l) != c.newText(l) }

// split cuts a range into the blocks at the indentation of the first.
func (c *blockCheck) split(within lineRange) (blocks []lineRange) {
	start := within.start
	level := -1 // the indentation of the first line of code
	above := "" // the last line of code at that level
	for line := within.start; line < within.end; line++ {
		indent, code := c.code(line)
		if code == "" {
			continue
		}
		if level < 0 {
			level = indent
		} else if indent <= level && !continues(above, code) {
			blocks = append(blocks, lineRange{start, line})
			start = line
		}
		if indent <= level {
			above = code
		}
	}
	return append(blocks, lineRange{start, within.end})
}

// bodies returns the runs of a block's lines that are indented further than its first.
func (c *blockCheck) bodies(block lineRange) (bodies []lineRange) {
	start := -1 // of the run that is open, if one is
	level := -1 // the indentation of the first line of code
	for line := block.start; line < block.end; line++ {
		switch indent, code := c.code(line); {
		case code == "":
		case level < 0:
			level = indent
		case indent > level && start < 0:
			start = line
		case indent <= level && start >= 0:
			bodies = append(bodies, lineRange{start, line})
			start = -1
		}
	}
	if start >= 0 {
		bodies = append(bodies, lineRange{start, block.end})
	}
	return bodies
}

// code returns a line's indentation and the rest of it. The rest is "" if the line says nothing about blocks.
func (c *blockCheck) code(line int) (indent int, code string) {
	content := c.after.LineText(line)
	indent = len(text.Indent(content))
	start := c.after.LineStart(line)
	if Covers(c.comments, start+indent) || start > 0 && Covers(c.strings, start-1) {
		return indent, ""
	}
	return indent, content[indent:]
}

// continues reports whether a line belongs with the one above it at the same indentation.
func continues(above, line string) bool {
	switch leadingWord(line) {
	case "else", "elif", "except", "catch", "finally", "where":
		return true
	}
	isDecorator := strings.HasPrefix(above, "@") || strings.HasPrefix(above, "#[") || leadingWord(above) == "template"
	return isDecorator || strings.ContainsAny(line[:1], ")]}{>.|&?:,")
}
