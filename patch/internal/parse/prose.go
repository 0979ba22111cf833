package parse

import (
	"fmt"
	"strings"

	"github.com/fixpack/fixpack/patch/internal/hunk"
	"github.com/fixpack/fixpack/patch/internal/lazy"
	"github.com/fixpack/fixpack/patch/internal/refusal"
)

// A gap is all the text since the last block. It is kept whole, because any line of it
// may name the file of the next block.
type gap struct {
	// lines leave out blank lines and the marks of fences.
	lines []proseLine
	// tail describes the last block, until a fence opens or closes after it.
	tail *tail
	// newCall says that a tag such as </replace_in_file> has ended the last block's tool call.
	newCall bool
	// command is one whose quoted argument opens at the end of a line, and holds the next block.
	command *command
}

// A proseLine is a line of text that is no part of a patch, less the space around it.
type proseLine struct {
	text string
	row  int
	// isExample says that it stood in a fence with no patch, so it is no title.
	isExample bool
}

// A tail is what is known about the end of a block.
type tail struct {
	format string
	// end is the row after its last line of text.
	end int
	// isOpen says that neither a closing mark nor a count confirms that end.
	isOpen bool
	// owedOld and owedNew are the lines that a hunk's header counts and its body lacks.
	owedOld, owedNew int
}

var (
	// onlyTags matches a line of nothing but XML tags, as tool calls put around blocks.
	onlyTags   = lazy.Regexp(`^(?:\s*(?:</?[\w:-]+>|<!\[CDATA\[|\]\]>))+$`)
	openingTag = lazy.Regexp(`<([\w:-]+)[ >]`)
	// leftOutOfDiff matches what diff -r says in place of a file's hunks.
	leftOutOfDiff = lazy.Regexp(`^Only in .*: |^File .* is a .* while file .* is a `)
	// endOfCall matches the tags that close one file's part of a tool call.
	endOfCall = lazy.Regexp(`</(?:replace_in_file|apply_diff|file|edit|invoke)>`)
)

// readProse accounts for a row that opens no block.
func (p *parser) readProse() *refusal.Error {
	line := strings.TrimSpace(p.rows[p.at].text)
	var err *refusal.Error
	switch opened, opens := p.opensFence(line); {
	case line == "":
	case p.closesFence(line):
		p.closeFence()
	case opens:
		p.openFence(opened)
		err = p.checkMarks(line)
	case p.skipCommitMessage():
		return nil
	case len(p.fences) == 0 && reasoningTag().MatchString(line):
		return p.readReasoningTag(line)
	default:
		err = p.readText(line)
	}
	if err != nil {
		return err
	}
	p.at++
	return nil
}

func (p *parser) readText(line string) *refusal.Error {
	if err := p.checkMarks(line); err != nil {
		return err
	}
	if err := p.checkStrayChange(line); err != nil {
		return err
	}
	if isCommand, err := p.readCommand(line); isCommand || err != nil {
		return err
	}
	if p.gap.tail != nil && len(p.gap.lines) == 0 {
		if err := p.checkTail(line); err != nil {
			return err
		}
	}
	if leftOutOfDiff().MatchString(line) {
		p.warn("the diff leaves out a file, so that is not changed: %s", refusal.Quote(line))
	}
	for _, tag := range openingTag().FindAllStringSubmatch(line, -1) {
		p.openTags[tag[1]] = true
	}
	if onlyTags().MatchString(line) {
		p.gap.tail = nil
		if endOfCall().MatchString(line) && len(p.fences) == 0 {
			p.gap = gap{newCall: true}
		}
		return nil
	}
	p.gap.lines = append(p.gap.lines, proseLine{text: line, row: p.at})
	return nil
}

// warn notes something about the next row.
func (p *parser) warn(format string, args ...any) {
	p.warnings = append(p.warnings, fmt.Sprintf("patch line %d: ", p.at+1)+fmt.Sprintf(format, args...))
}

// endBlock starts a new gap after a block of that format.
func (p *parser) endBlock(format string) {
	t := p.tail
	t.format, t.end = format, p.at
	for t.end > 0 && hunk.IsBlank(p.rows[t.end-1].text) {
		t.end--
	}
	p.gap, p.tail = gap{tail: &t}, tail{}
	for i := range p.fences {
		p.fences[i].gapStart = 0
	}
}

// follows reports whether the next row comes after a block of that format, with no fence mark between.
func (p *parser) follows(format string) bool { return p.gap.tail != nil && p.gap.tail.format == format }

// finish refuses a text that stops in a fence, or at the start of a block.
func (p *parser) finish() *refusal.Error {
	if f := p.innermost(); f != nil {
		return cutOff(f.row, "this fence", refusal.Show(f.closer))
	}
	if len(p.gap.lines) == 0 {
		return nil
	}
	last := p.gap.lines[len(p.gap.lines)-1]
	if last.isExample || strings.Trim(last.text, "*-") == "" {
		return nil
	}
	for _, opener := range []string{beginPatch, updateFile, addFile, deleteFile, "<<<<<<< SEARCH", "------- SEARCH", gitHeader, "@@", "```", `["`, `{"path"`} {
		if strings.HasPrefix(opener, last.text) {
			return syntaxError(last.row, "the answer is cut off at the start of a block: send all of it")
		}
	}
	if strings.HasPrefix(last.text, "--- ") && !strings.HasSuffix(last.text, "---") && p.follows(Unified) {
		return syntaxError(last.row, "the answer is cut off in a file header: send all of it")
	}
	if path := pathAlone(last.text); len(p.gap.lines) == 1 && len(p.sections) > 0 && isFileName(path) && !isBullet(last.text) {
		return syntaxError(last.row, "the answer ends on the path %s with no block under it, so it may be cut off: send all of it", refusal.Quote(path))
	}
	return nil
}
