// Package markdown parses the blocks of a Markdown file. Emphasis and links are never parsed.
package markdown

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	source "github.com/yuin/goldmark/text"

	"github.com/fixpack/fixpack/internal/syntax/flat"
	"github.com/fixpack/fixpack/internal/text"
)

// Parse returns the tree of src's blocks, and the offset past any byte order mark and front
// matter. A file that passes a [flat.Limit] has no blocks.
func Parse(src string) (root ast.Node, body int, limit error) {
	body = BodyStart(src)
	if limit = limitOf(src); limit != nil {
		return ast.NewDocument(), len(src), limit
	}
	blocks := parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...))
	return blocks.Parse(source.NewReader(parserInput(src, body))), body, nil
}

// A Heading is the title of a section.
type Heading struct {
	// Title is its text as it is written, on one line.
	Title string
	// Level is 1 for "#", 2 for "##", and so on.
	Level int
	// Offset is where the title begins.
	Offset int
}

// Headings returns the headings that have a title and are in no list or quote, in order. The error is that of [Parse].
func Headings(src string) (headings []Heading, limit error) {
	root, _, limit := Parse(src)
	for n := root.FirstChild(); n != nil; n = n.NextSibling() {
		heading, ok := n.(*ast.Heading)
		if !ok || heading.Lines().Len() == 0 {
			continue
		}
		lines := heading.Lines()
		start, end := lines.At(0).Start, lines.At(lines.Len()-1).Stop
		if title := strings.Join(strings.Fields(src[start:end]), " "); title != "" {
			headings = append(headings, Heading{Title: title, Level: heading.Level, Offset: start})
		}
	}
	return headings, limit
}

// parserInput returns src as goldmark should see it, with the same offsets. What lies before the body
// becomes blank lines, and lone CRs, which goldmark does not know, become LFs.
func parserInput(src string, body int) []byte {
	out := append(bytes.Repeat([]byte{'\n'}, body), src[body:]...)
	for at, c := range out {
		if c == '\r' && !bytes.HasPrefix(out[at:], []byte("\r\n")) {
			out[at] = '\n'
		}
	}
	return out
}

// limitOf returns the limit that src passes, or nil. goldmark has none of its own. It is quadratic in the
// depth of lists and quotes, and takes some hundred bytes for each block, and some for each line and each block around it.
func limitOf(src string) error {
	const maxDepth, maxBlocks, levelsPerBlock = 200, 500_000, 16
	blocks := 0
	deepest := 0 // a bound on the depth of the list or quote that is open
	afterBlank := false
	for line := range text.EachLine(src) {
		content := strings.TrimLeft(line, " \t>-+*.)0123456789")
		prefix := line[:len(line)-len(content)]
		markers := strings.Count(prefix, ">")
		for range strings.FieldsSeq(strings.ReplaceAll(prefix, ">", " ")) {
			markers++
		}
		if markers > maxDepth {
			return flat.TooDeep
		}
		isBlank := strings.TrimSpace(line) == ""
		if afterBlank && !isBlank && prefix == "" {
			deepest = 0
		}
		afterBlank = isBlank
		deepest = max(deepest, 2*markers+len(text.Indent(prefix)))
		blocks += 1 + markers + deepest/levelsPerBlock
		if blocks > maxBlocks {
			return flat.TooLarge
		}
	}
	return nil
}

// BodyStart returns the offset past any byte order mark and front matter.
func BodyStart(src string) int {
	start := text.LineStartAfterBOM(src, 0)
	fence := strings.TrimRight(src[start:text.LineEnd(src, start)], " \t")
	if fence != "---" && fence != "+++" {
		return start
	}
	for at := text.NextLine(src, start); at < len(src); at = text.NextLine(src, at) {
		if strings.TrimRight(src[at:text.LineEnd(src, at)], " \t") == fence {
			return text.NextLine(src, at)
		}
	}
	return start
}
