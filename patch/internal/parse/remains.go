package parse

import (
	"regexp"
	"strings"

	"github.com/fixpack/fixpack/patch/internal/hunk"
	"github.com/fixpack/fixpack/patch/internal/lazy"
	"github.com/fixpack/fixpack/patch/internal/refusal"
)

// The checks in this file decide that a line outside every block is prose. A line that
// looks like part of an edit refuses the whole answer, or only half of it would be applied.

const (
	writeBlock = "write the block as <<<<<<< SEARCH, ======= and >>>>>>> REPLACE, each alone on its line"
	writeDiff  = "write it as a unified diff, with --- and +++ lines and each hunk under an @@ line, none of them quoted"
	writeAny   = "write this edit in the same format as the others, or leave it out"
)

// editMarks are the marks of edits that no reader took: other dialects, and ours when quoted or misspelt.
var editMarks = []struct {
	pattern func() *regexp.Regexp
	remedy  string
}{
	{lazy.Regexp(`(?i)^(?:<{2,}|>{2,}|\+{3,}|(?:&[lg]t;){3,})\s*(?:search|replace|find|original|updated|head|old|new|before|after)[\s>:]*$`), writeBlock},
	{lazy.Regexp(`^(?:[-=]{3,}|\[|<)/?\s*(?:SEARCH|REPLACE|FIND|ORIGINAL|UPDATED)\b|^\**(?:SEARCH|REPLACE|FIND)(?: WITH)?\**:?\**$`), writeBlock},
	{lazy.Regexp(`(?i)^-{3,}\s*(?:search|replace)$|^(?:<{4,}|>{4,})(?:\s|$)|^:start_line:`), writeBlock},
	{lazy.Regexp("(?:^|[^`\"'])(?:<{5,}|-{5,}) ?SEARCH$"), writeBlock},
	{lazy.Regexp(`^@@(?:@|\s|-\d|(?:def|class|func|function|fn) )|^\+\+\+ \S|^--- (?:a/|/dev/null)|^diff --(?:git|cc|combined) `), writeDiff},
	{lazy.Regexp(`^\*\*\* \d+(?:,\d+)? \*\*\*\*$|^\d+(?:,\d+)?[acd]\d+(?:,\d+)?$`), writeDiff}, // context and plain diffs
	{lazy.Regexp(`^\*{2,} ?(?:(?:Update|Add|Delete) File: *[^\s*]|Begin Patch\b)|(?i:^\*{3} ?(?:\w+ file|(?:move|rename) \w+):)|Begin Patch\\n`),
		"write *** Update File: PATH, *** Add File: PATH or *** Delete File: PATH at the start of a line, and *** Move to: PATH right under an Update"},
	{lazy.Regexp(`^<(?:write_to_file|insert_content|search_and_replace|edit_file|create_file|str_replace\w*|search|replace|(?:old|new)_(?:str|string|text|code))[ >]`), writeAny},
	{lazy.Regexp(`(?i)(?:^|[{,] ?)"(?:old_?(?:str|string|text))" ?:|<parameter name="(?:old_str|new_str|content"|file_text")`), writeAny},
	{lazy.Regexp(`"(?:file_?)?[pP]ath" ?:.*"(?:content|file_text|search|replace|diff|patch)" ?:`), writeAny},
	{lazy.Regexp(`\[".*", ?\d+, ?".*", ?".*"\]`), "start a compact block on a line of its own"},
}

var (
	// quoting matches what a quotation or a fence puts before the first line of an edit.
	quoting       = lazy.Regexp("^(?:> |```+\\w* |<(?:source|code|pre|diff|content)>)+")
	listOfStrings = lazy.Regexp(`^\[+\s*["'“‘].*,.*\],?$`)
	listMarker    = lazy.Regexp(`^(?:[-*]|\d+\.) `)
)

// withoutQuoting returns line without the marks that may hide an edit in it.
func withoutQuoting(line string) string {
	line = line[len(quoting().FindString(line)):]
	if strings.Count(line, "`") == 1 {
		return strings.Trim(line, "`") // a code span of several lines
	}
	return line
}

// checkMarks refuses a line that has the marks of an edit.
func (p *parser) checkMarks(line string) *refusal.Error {
	if hunk.Replace.Length(line) > 0 {
		return syntaxError(p.at, "this block has no start: put <<<<<<< SEARCH on a line of its own above it")
	}
	line = withoutQuoting(line)
	if !p.follows(V4A) && !p.follows(Unified) && strings.HasPrefix(line, "-") && strings.HasPrefix(withoutQuoting(p.lineAt(p.at+1)), "+") {
		return strayChange(p.at, line)
	}
	if tag := pathTag().FindStringSubmatch(line); tag != nil && tag[2] != "" && !strings.HasSuffix(line, "/>") && !p.opensFenceOrBlock(p.skipBlanks(p.at+1)) {
		return syntaxError(p.at, "this tag has text for %s, but no patch: %s", refusal.Show(tag[2]), writeAny)
	}
	if n := len(p.gap.lines); n > 0 && listOfStrings().MatchString(line) && isFileName(pathAlone(p.gap.lines[n-1].text)) && len(p.fences) == 0 {
		return syntaxError(p.at, "this looks like a compact block, but is none: write %s", blockShape)
	}
	line = line[len(listMarker().FindString(line)):]
	for _, marks := range editMarks {
		if marks.pattern().MatchString(line) {
			return syntaxError(p.at, "%s looks like part of an edit, but cannot be read as one: %s", refusal.Quote(line), marks.remedy)
		}
	}
	return nil
}

// checkStrayChange refuses an added or removed line that is in no hunk.
func (p *parser) checkStrayChange(line string) *refusal.Error {
	afterHunk := p.follows(V4A) || p.follows(Unified)
	switch {
	case !p.isChange(line, afterHunk):
		return nil
	case !afterHunk || !p.gap.tail.isOpen:
		return strayChange(p.at, line)
	case len(p.gap.lines) > 0:
		return syntaxError(p.gap.lines[len(p.gap.lines)-1].row, "this line breaks a hunk in two: start each line of a hunk with a space, - or +, and each hunk with @@")
	}
	return syntaxError(p.at, "this change follows a blank line, which ends a hunk: put an @@ marker above it, or start the blank line with a space")
}

func strayChange(row int, line string) *refusal.Error {
	return syntaxError(row, "%s looks like a change, but is in no hunk: put it in one, under an @@ marker, or if it is prose, start it otherwise", refusal.Quote(line))
}

// addedLine matches a line that starts with + and is neither an item of a list nor a sum.
var addedLine = lazy.Regexp(`^\+(?:[\pL_@#/<"'}\t]|  )`)

// isChange reports whether the next row, which is line, adds or removes a line.
func (p *parser) isChange(line string, afterHunk bool) bool {
	if line[0] != '+' && line[0] != '-' || strings.Trim(line, "-") == "" && len(line) > 1 {
		return false
	}
	next := p.lineAt(p.at + 1)
	if addedLine().MatchString(line) || line[0] == '-' && strings.HasPrefix(next, "+") {
		return true
	}
	if f := p.innermost(); f != nil {
		// With no hunk yet, the fence must claim to hold a diff, or a YAML list would count.
		return afterHunk || f.language() == "diff" || f.language() == "patch" || strings.HasPrefix(line, "+ ") && statement().MatchString(line[2:]) && p.lineAt(p.at) == p.rows[p.at].text
	}
	if !afterHunk {
		return !isBullet(line) && p.leadsToMarker()
	}
	// Right after a hunk even a bullet may be one of its lines. Only End Patch rules that out.
	if t := p.gap.tail; len(p.gap.lines) == 0 && (t.isOpen || t.format == Unified && (p.at == t.end || line[0] == '+')) {
		return true
	}
	return !isBullet(line) && !strings.HasPrefix(line, "--")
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

var (
	// diffChatter matches what diff tools and apply_patch write between and after files.
	diffChatter = lazy.Regexp(`^(?:diff -|Index: |={20}|Only in |File .* while file |Common subdirectories: |\*\*\* End Patch|Property changes on: )`)
	// statement matches what a statement has and a sentence lacks.
	statement = lazy.Regexp("^[^`]*(?:[{};]$|^[\\w.\\[\\]]+ ?[-+:]?= ?\\S|^[a-z_][\\w. ]*\\w\\(.*\\):?$)|^(?:import|from|return|class|def|func|package|#include) [^ ]+(?:$| import )")
)

// checkTail looks at the first line of text after a block, which may be a line of that
// block that lost its + or strayed past its closing mark.
func (p *parser) checkTail(line string) *refusal.Error {
	t, f := p.gap.tail, p.innermost()
	if diffChatter().MatchString(line) || p.closesWrapper(line) || p.introducesBlock(line) {
		return nil
	}
	isFenced := f != nil && (!f.isShell() || f.command != nil)
	adjoins := p.at == t.end
	var belongs bool
	switch {
	case t.isOpen:
		belongs = adjoins || isFenced || statement().MatchString(line) || p.paysOwedLines(t)
	case t.format == Unified:
		belongs = adjoins && isFenced || (adjoins || isFenced) && statement().MatchString(line)
	case isFenced && statement().MatchString(line):
		return syntaxError(p.at, "%s stands in the fence of a block, but after its end: put it inside the block, or leave it out", refusal.Quote(line))
	}
	if belongs {
		return syntaxError(p.at, "%s follows a hunk, and may be a line of it that lost its prefix: start it with a space, - or +, or else put the patch in a fence of its own", refusal.Quote(line))
	}
	return nil
}

// closesWrapper reports whether line starts to close the tags that prose above has opened. Any other tag may be HTML that lost its +.
func (p *parser) closesWrapper(line string) bool {
	name, _, _ := strings.Cut(strings.TrimPrefix(line, "]]>"), ">")
	return line == "]]>" || strings.HasPrefix(name, "</") && p.openTags[name[len("</"):]]
}

// introducesBlock reports whether line is a path, or the dots that stand for skipped lines, above another block.
func (p *parser) introducesBlock(line string) bool {
	next := strings.TrimSpace(p.lineAt(p.skipBlanks(p.at + 1)))
	if line == "..." {
		return isMarker(next)
	}
	opens := isMarker(next) || isFileHeader(next) || hunk.Search.Length(next) > 0 || strings.HasPrefix(next, "--- ") || strings.HasPrefix(next, gitHeader)
	return opens && readTitle(line).isFileName()
}

// paysOwedLines reports whether the text from the end of a short hunk up to some blank line
// is just as long as what the header's counts lack.
func (p *parser) paysOwedLines(t *tail) bool {
	if t.owedOld == t.owedNew {
		return false // models often leave out the last lines of context
	}
	end := t.end + max(t.owedOld, t.owedNew)
	return p.at < end && end <= len(p.rows) && p.lineAt(end-1) != "" && (p.lineAt(end) == "" || isMarker(p.lineAt(end)) || p.isNamePair(end))
}
