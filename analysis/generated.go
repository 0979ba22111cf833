package analysis

import (
	"strings"

	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

// isGenerated reports whether a tool wrote the file, so that nobody should edit it.
// It is always false in a language whose generated files are checked.
func isGenerated(path string, file *syntax.File) bool {
	switch lang := file.Language; {
	case lang.ChecksGeneratedFiles:
		return false
	case lang.MayBeMinified && (strings.Contains(path, ".min.") || isMinified(file.Text)):
		return true
	}
	line, _ := generatedMarker(file.Text)
	return line > 0
}

// generatedMarker returns the comment at the top of src that calls it generated, and its line from 1. With none, line is 0.
func generatedMarker(src string) (line int, comment string) {
	const openingLines, openingBytes = 20, 4096
	lines := text.Lines(strings.TrimPrefix(src[:min(len(src), openingBytes)], text.BOM))
	for i, line := range lines[:min(len(lines), openingLines)] {
		line = strings.TrimSpace(line)
		isComment := line != "" && strings.ContainsRune("/*#<", rune(line[0]))
		if isComment && saysGenerated(strings.ToLower(line)) {
			return i + 1, line
		}
	}
	return 0, ""
}

func saysGenerated(comment string) bool {
	if strings.Contains(comment, "@generated") {
		return true
	}
	return strings.Contains(comment, "generated") && strings.Contains(comment, "do not edit")
}

// isMinified reports whether most of src is in very long lines. An average would miss a bundle with a long preamble.
func isMinified(src string) bool {
	const veryLong = 1000
	inLongLines := 0
	for line := range text.EachLine(src) {
		if len(line) > veryLong {
			inLongLines += len(line)
		}
	}
	return inLongLines > len(src)/2
}
