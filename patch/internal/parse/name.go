package parse

import (
	"slices"
	"strings"

	"github.com/fixpack/fixpack/patch/internal/refusal"
)

// A Name is all that an answer says about the file of a section. It may say nothing.
// Only the caller knows which files exist, so the last word is the caller's.
type Name struct {
	// Path is the file that a header, a title or a sentence names.
	Path   string
	Source Source
	// IsExact says that Path is spelled with escapes, so that a backslash in it is no folder.
	IsExact bool
	// Alternatives are other ways to read a diff's header, such as with its prefix kept.
	Alternatives []string
	// Line is the line above the block, less its Markdown. If a file has that name, it is meant.
	Line string
	// Mentions are the words after Path, or after the last block, that might name some other file.
	Mentions []Mention
	// Inherits says that with no Path the file is that of the section before.
	Inherits bool
}

// A Source is how firmly a path is given.
type Source int

// The sources.
const (
	// Stated is a path in a header, or alone on its line.
	Stated Source = iota
	// Introduced is a path after a few set words, as in "Now in a.py:".
	Introduced
	// Implied is a path that ends a sentence, as in "Raise the limit in a.py:". Such a
	// sentence may also speak of another file: "Use the limit that is set in a.py:".
	Implied
)

// A Mention is a word of prose.
type Mention struct {
	Word string
	// IsName says that it reads as the name of a file even if there is no such file.
	IsName bool
}

// nameAbove reads the gap for the file of a block that has no header. It also returns
// the row of the line that gives the path, or else that of the block.
func (p *parser) nameAbove() (name Name, row int, err *refusal.Error) {
	lines := p.gap.lines
	name.Inherits = !p.gap.newCall
	if len(lines) == 0 {
		return name, p.at, nil
	}
	last := lines[len(lines)-1]
	if !last.isExample {
		name.Line, _ = undecorate(last.text)
	}
	at, title := findTitle(lines)
	if at < 0 {
		name.Mentions = mentionsIn(lines)
		return name, p.at, nil
	}
	name.Path, name.Source, name.Mentions = title.path, title.source, mentionsIn(lines[at+1:])
	rivalAt, rival := findTitle(lines[:at])
	isAdjacent := rivalAt >= 0 && rivalAt == at-1 && rival.source != Implied
	switch {
	case title.source == Implied:
		name.Mentions = mentionsIn(lines)
		if rival.isFileName() && !hasPathSuffix(rival.path, title.path) {
			err = bothStandAbove(lines[at].row, rival, title)
		}
	case title.source == Introduced || !isAdjacent || rival.path == title.path:
	case title.isItem && rival.isItem:
		err = bothStandAbove(lines[at].row, rival, title)
	case hasPathSuffix(rival.path, title.path):
		name.Path, name.Line = rival.path, "" // "src/a.py" above ```python title="a.py"
		at = rivalAt
	case rival.isFileName() && !rival.isItem && !hasPathSuffix(title.path, rival.path):
		err = bothStandAbove(lines[at].row, rival, title)
	}
	return name, lines[at].row, err
}

func bothStandAbove(row int, a, b title) *refusal.Error {
	return syntaxError(row, "both %s and %s stand above this block: leave only the path of its file", refusal.Quote(a.path), refusal.Quote(b.path))
}

// findTitle returns the last of lines that names a file for what follows it, or -1.
// Right above a block less will do than further up, where an item may be one of a list of files.
func findTitle(lines []proseLine) (int, title) {
	for i, line := range slices.Backward(lines) {
		t, isLast := readTitle(line.text), i == len(lines)-1
		switch {
		case line.isExample || t.path == "":
		case isLast || t.isFileName() && t.source != Implied && !endsList(lines[:i+1]):
			return i, t
		}
	}
	return -1, title{}
}

// endsList reports whether the last of lines is a bullet, or a numbered item right after another.
func endsList(lines []proseLine) bool {
	n := len(lines) - 1
	if !readTitle(lines[n].text).isItem {
		return false
	}
	return !isNumbered(lines[n].text) || n > 0 && isNumbered(lines[n-1].text)
}

func isNumbered(line string) bool { return listNumber.MatchString(line) }

// hasPathSuffix reports whether name is short, or short inside some folders.
func hasPathSuffix(name, short string) bool {
	return name == short || strings.HasSuffix(name, "/"+short)
}

// MayMean reports whether a word of prose could be the file at path, with or without its folders.
func MayMean(word, path string) bool {
	return hasPathSuffix(path, strings.TrimPrefix(strings.ReplaceAll(word, `\`, "/"), "./"))
}

// mentionsIn returns each word of lines once.
func mentionsIn(lines []proseLine) (mentions []Mention) {
	const mostWordsBefore = 3
	seen := map[Mention]bool{}
	add := func(m Mention) {
		if !seen[m] {
			seen[m] = true
			mentions = append(mentions, m)
		}
	}
	for i, line := range lines {
		// A lone word above a block, as in "### deploy", is a name unless it is one of the usual links.
		bare, _ := undecorate(line.text)
		isLoneWord := i == len(lines)-1 && !line.isExample && plainWord.MatchString(bare) && !isLeadIn(bare)
		words := pathWords(line.text)
		for n, word := range words {
			add(Mention{Word: word, IsName: isFileName(word) || isLoneWord && word == bare})
			// "Notes.md" may be only the end of "Release Notes.md".
			for first := n - 1; first >= max(0, n-mostWordsBefore) && hasKnownExtension(word); first-- {
				name := strings.Join(words[first:n+1], " ")
				add(Mention{Word: name, IsName: first > 0 && isCapitalized(name) && isSpacedName(name)})
			}
		}
	}
	return mentions
}
