package linter

import (
	"slices"
	"strings"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/lazy"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

// disableNextLine matches a line that holds only ESLint's comment, up to the end of its list of rules.
var disableNextLine = lazy.Regexp(`^\s*(?://|\{?/\*)\s*eslint-disable-next-line\s+[@\w][@\w./-]*(?:\s*,\s*[@\w][@\w./-]*)*`)

// A scriptPlace says what a comment would be at some point in JavaScript or TypeScript.
type scriptPlace int

const (
	inCode      scriptPlace = iota // a comment
	amongJSX                       // text on the page, unless it is in braces
	inJSXText                      // the same, and even in braces it would change the spaces around it
	insideToken                    // part of a string, a template, a comment or a word
)

// ignoreForESLint writes "eslint-disable-next-line" above the finding's line. Where no comment can
// stand there, as within a template literal, it writes "eslint-disable-line" right before the finding.
func ignoreForESLint(code string, f analysis.Finding, language *syntax.Language, src string) (analysis.Edit, bool) {
	if language == nil {
		language = syntax.Detect(f.Path, src)
	}
	if !isScript(language) || isESLintItself(code) || !eslintRuleName().MatchString(code) {
		return analysis.Edit{}, false
	}
	start := text.LineStartAfterBOM(src, f.Start)
	if strings.HasPrefix(src[start:], "#!") {
		return analysis.Edit{}, false
	}
	file := syntax.Parse(language, src)
	above, aboveStart := lineAbove(src, f.Start)
	// For ESLint these two characters end a line, so the line above ours is not above the finding.
	if !strings.ContainsAny(src[start:max(start, f.Start)], "\u2028\u2029") {
		if existing := disableNextLine().FindString(above); existing != "" && syntax.Covers(file.Comments(), aboveStart+len(existing)-1) {
			return insertion(aboveStart+len(existing), ", "+code), true
		}
		switch placeInScript(file, start+len(text.Indent(src[start:]))) {
		case inCode:
			return insertAbove(src, f.Start, "// eslint-disable-next-line "+code), true
		case amongJSX:
			return insertAbove(src, f.Start, "{/* eslint-disable-next-line "+code+" */}"), true
		}
	}
	switch placeInScript(file, f.Start) {
	case inCode:
		return insertion(f.Start, "/* eslint-disable-line "+code+" */ "), true
	case amongJSX:
		return insertion(f.Start, "{/* eslint-disable-line "+code+" */}"), true
	}
	return analysis.Edit{}, false
}

// placeInScript returns the kind of place that lies just before offset.
func placeInScript(file *syntax.File, offset int) scriptPlace {
	part := file.Parts[file.PartAt(offset)]
	offset -= part.Offset
	// around becomes the innermost node that offset lies strictly within.
	around := part.Root().At(offset)
	for around.Parent().Exists() && firstWord(around) >= offset {
		around = around.Parent()
	}
	switch {
	case around.Kind() == "jsx_element" || isJSXText(around):
		before := len(strings.TrimRight(part.Text[:offset], " \t\r\n")) - 1
		after := len(part.Text) - len(strings.TrimLeft(part.Text[offset:], " \t\r\n"))
		if isJSXText(part.Root().At(before)) && isJSXText(part.Root().At(after)) {
			return inJSXText
		}
		return amongJSX
	case slices.Contains([]string{"string", "template_string", "template_literal_type", "regex", "ERROR"}, around.Kind()):
		return insideToken
	case around.IsComment() || around.Parent().Exists() && isLeaf(around):
		return insideToken
	}
	return inCode
}

// firstWord returns where n's text starts. After a JSX tag, the grammar counts the space before a token as part of it.
func firstWord(n syntax.Node) int {
	return n.End() - len(strings.TrimLeft(n.Text(), " \t\r\n"))
}

func isJSXText(n syntax.Node) bool {
	return n.Kind() == "jsx_text" || n.Kind() == "html_character_reference"
}

func isLeaf(n syntax.Node) bool {
	for range n.Tokens() {
		return false
	}
	return true
}
