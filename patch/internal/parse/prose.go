package parse

import (
	"strings"

	"github.com/fixpack/fixpack/patch/internal/hunk"
	"github.com/fixpack/fixpack/patch/internal/refusal"
)

// prose is what the parser remembers of the text between blocks.
type prose struct {
	// fences are open: a Markdown fence, a heredoc, or the one in the other.
	fences []fence
	// above is the last line of text since the last block, which may name a file.
	above    string
	aboveRow int
	// lastFormat is that of the last block, until a fence opens or closes.
	lastFormat string
	// blankSince and proseSince tell what has come after that block.
	blankSince, proseSince bool
}

// A fence is a Markdown fence or a shell heredoc.
type fence struct {
	row        int
	closer     string
	info       string
	heredoc    bool
	holdsPatch bool
}

func (p *parser) endBlock(format string) {
	p.prose = prose{fences: p.fences, lastFormat: format}
}

func (p *parser) readProse() *refusal.Error {
	line := strings.TrimSpace(p.rows[p.at].text)
	switch opened, opens := p.opensFence(line); {
	case line == "":
		p.blankSince = true
	case p.closesFence(line):
		if p.fences[0].holdsPatch {
			p.extendSpan(p.at + 1)
		}
		p.prose = prose{fences: p.fences[:len(p.fences)-1]}
	case opens:
		p.fences, p.lastFormat = append(p.fences, opened), ""
	default:
		if err := p.checkRemains(line); err != nil {
			return err
		}
		p.above, p.aboveRow, p.proseSince = line, p.at, true
	}
	p.at++
	return nil
}

func (p *parser) opensFence(line string) (fence, bool) {
	if command, word, ok := strings.Cut(line, "<<"); ok && len(p.fences) < 2 && isPatchCommand(command) {
		word, _, _ = strings.Cut(strings.TrimLeft(word, "- "), " ")
		word = strings.Trim(word, `'"\`)
		return fence{row: p.at, closer: word, heredoc: true}, word != "" && !strings.ContainsFunc(word, isNotWordRune)
	}
	if len(p.fences) > 0 {
		return fence{}, false
	}
	line = strings.TrimLeft(line, "-*0123456789. ") // a fence may open a list item
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return fence{}, false
	}
	info := strings.TrimLeft(line, line[:1])
	return fence{row: p.at, closer: line[:len(line)-len(info)], info: strings.TrimSpace(info)}, !strings.Contains(info, "`")
}

func isPatchCommand(command string) bool {
	return !strings.Contains(command, "`") && (strings.Contains(command, "patch") || strings.Contains(command, "git apply"))
}

func (p *parser) closesFence(line string) bool {
	if len(p.fences) == 0 {
		return false
	}
	f := p.fences[len(p.fences)-1]
	rest, ok := strings.CutPrefix(strings.TrimSpace(line), f.closer)
	if f.heredoc {
		return ok && strings.Trim(rest, `'")]`) == ""
	}
	return ok && strings.Trim(rest, f.closer[:1]) == ""
}

// checkRemains refuses a line of prose that looks like part of a patch.
func (p *parser) checkRemains(line string) *refusal.Error {
	switch {
	case hunk.Replace.Length(line) > 0:
		return syntaxError(p.at, "this block has no start: put <<<<<<< SEARCH on a line of its own above it")
	case strings.HasPrefix(line, moveTo):
		return syntaxError(p.at, "%s must come right after %s", moveTo, updateFile)
	case p.isStrayChange(line) && p.lastFormat == V4A && !p.proseSince:
		return syntaxError(p.at, "this change follows a blank line, which ends a hunk: put an @@ marker above it, or start the blank line with a space")
	case p.isStrayChange(line) && p.lastFormat != "":
		return syntaxError(p.aboveRowOr(p.at), "this line breaks a hunk in two: start each line of a hunk with a space, - or +, and each hunk with @@")
	case p.isStrayChange(line):
		return syntaxError(p.at, "this change comes before any @@ marker: put one above it")
	}
	return nil
}

func (p *parser) aboveRowOr(row int) int {
	if p.proseSince {
		return p.aboveRow
	}
	return row
}

// isStrayChange reports whether the next row is an added or removed line outside any hunk.
func (p *parser) isStrayChange(line string) bool {
	if line[0] != '+' && line[0] != '-' || strings.Trim(line, "-") == "" && len(line) > 1 {
		return false
	}
	afterHunk := p.lastFormat == V4A || p.lastFormat == Unified
	if len(p.fences) > 0 {
		// With no hunk yet, the fence must claim to hold a diff, or a YAML list would count.
		language, _, _ := strings.Cut(p.fences[0].info, " ")
		return afterHunk || language == "diff" || language == "patch"
	}
	if !afterHunk {
		return p.lastFormat == "" && !isBullet(line) && p.leadsToMarker()
	}
	return !p.blankSince || !p.proseSince && p.lastFormat == V4A || !isBullet(line) && !strings.HasPrefix(line, "--")
}

// leadsToMarker reports whether the next row is the last change above an @@ line.
func (p *parser) leadsToMarker() bool {
	i := p.at + 1
	for i < len(p.rows) && (p.lineAt(i) == "" || p.lineAt(i)[0] == ' ') {
		i++
	}
	return isMarker(p.lineAt(i))
}

// isBullet reports whether line could be an item of a Markdown list.
func isBullet(line string) bool {
	return len(line) > 2 && (line[0] == '-' || line[0] == '+') && line[1] == ' ' && line[2] != ' '
}

// finish refuses a text that stops in a fence, or in the middle of a block's first line.
func (p *parser) finish() *refusal.Error {
	if len(p.fences) > 0 {
		f := p.fences[len(p.fences)-1]
		return cutOff(f.row, "this fence", refusal.Show(f.closer))
	}
	for _, opener := range []string{beginPatch, updateFile, addFile, deleteFile, "<<<<<<< SEARCH", "diff --git ", "@@", "```", `["`, `{"path"`} {
		if p.above != "" && p.above != "***" && p.above != "*" && strings.HasPrefix(opener, p.above) {
			return syntaxError(p.aboveRow, "the answer is cut off at the start of a block: send all of it")
		}
	}
	if strings.HasPrefix(p.above, "--- ") && !strings.HasSuffix(p.above, "---") && p.lastFormat == Unified {
		return syntaxError(p.aboveRow, "the answer is cut off in a file header: send all of it")
	}
	return nil
}
