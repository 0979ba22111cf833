package linter

import (
	"strings"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/text"
)

// insertion returns the edit that puts words at offset.
func insertion(offset int, words string) analysis.Edit {
	return analysis.Edit{Start: offset, End: offset, New: words}
}

// insertAbove returns the edit that puts lines above the one that holds offset, and indents them like it.
func insertAbove(src string, offset int, lines ...string) analysis.Edit {
	edit := insertion(text.LineStartAfterBOM(src, offset), "")
	for _, line := range lines {
		edit.New += text.Indent(src[edit.Start:]) + line + text.EOL(src)
	}
	return edit
}

// lineAbove returns the line before the one that holds offset, and its start. Above the first line it is empty.
func lineAbove(src string, offset int) (line string, start int) {
	above := text.TrimEOL(src[:text.LineStart(src, offset)])
	start = text.LineStart(above, len(above))
	return above[start:], start
}

// nextCodeLine returns the start of the first line, from the one that starts at offset, that is
// neither blank nor a "#" comment.
func nextCodeLine(src string, offset int) int {
	for line := range text.EachLine(src[offset:]) {
		if words := strings.TrimSpace(line); words != "" && !strings.HasPrefix(words, "#") {
			break
		}
		offset += len(line)
	}
	return offset
}
