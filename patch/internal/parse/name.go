package parse

import (
	"path"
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
	// MustBePath says that an alternative that exists can refuse the section, but not take it.
	MustBePath bool
	// Preferred is meant before Path if there is such a file: the whole line above a block, or a diff's old name.
	Preferred string
	// IsDoubtful says that Path may have words or marks of a title in it, so it will not do for a new file.
	IsDoubtful bool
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
	// Mentioned is the only path anywhere in the last sentence. It counts where nothing else gives a file.
	Mentioned
)

// A Mention is a word of prose.
type Mention struct {
	Word string
	// IsName says that it reads as the name of a file even if there is no such file.
	IsName bool
	// IsPlace says that the block is said to be in it, as in "Now in `deploy`:". That may be a function or a file.
	IsPlace bool
}

// nameAbove reads the gap for the file of a block that has no header. It also returns
// the row of the line that gives the path, or else that of the block.
func (p *parser) nameAbove() (name Name, row int, err *refusal.Error) {
	lines := p.gap.lines
	name.Inherits = !p.gap.newCall
	if len(lines) == 0 {
		return name, p.at, nil
	}
	if last := lines[len(lines)-1]; !last.isExample {
		name.Preferred, _ = undecorate(last.text)
	}
	at, title := findTitle(lines)
	if at < 0 {
		name.Mentions = mentionsIn(lines)
		return name, p.at, nil
	}
	at, title, err = weighTitles(lines, at, title)
	name.Path, name.Source, name.IsDoubtful = title.path, title.source, title.isDoubtful
	if title.source >= Implied {
		name.Mentions = mentionsIn(lines)
	} else {
		name.Mentions = mentionsIn(lines[at+1:])
	}
	if hasPathSuffix(name.Path, name.Preferred) && name.Path != name.Preferred {
		name.Preferred = ""
	}
	if folder := folderIn(lines[at:]); folder != "" && !strings.ContainsAny(title.path, `/\`) {
		err = syntaxError(lines[at].row, "%s may be in the folder %s or at the root: put its whole path alone on the line above the block", refusal.Quote(title.path), refusal.Quote(folder))
	}
	return name, lines[at].row, err
}

// weighTitles compares the last title of a gap with the one before it, and returns the one that counts.
func weighTitles(lines []proseLine, at int, last title) (int, title, *refusal.Error) {
	earlierAt, earlier := findTitle(lines[:at])
	if earlierAt < 0 || earlier.source >= Implied || earlier.path == last.path {
		return at, last, nil
	}
	isAdjacent := earlierAt == at-1
	isList := isAdjacent && last.isItem && earlier.isItem
	switch {
	case isList:
		return at, last, bothStandAbove(lines[at].row, earlier, last)
	case !earlier.isFileName() || hasPathSuffix(last.path, earlier.path):
		return at, last, nil
	case hasPathSuffix(earlier.path, last.path) && (isAdjacent || last.source != Stated):
		return earlierAt, earlier, nil // "### src/a.py", and then "Update a.py:" or ```python title="a.py"
	case last.isCode || last.source == Mentioned:
		return earlierAt, earlier, nil // "### a.py", and then "`User.save`" or a description
	case last.source == Implied || isAdjacent && last.source == Stated && !earlier.isItem && pathAlone(lines[earlierAt].text) != "":
		return at, last, bothStandAbove(lines[at].row, earlier, last)
	}
	return at, last, nil
}

func bothStandAbove(row int, a, b title) *refusal.Error {
	return syntaxError(row, "both %s and %s stand above this block: leave only the path of its file", refusal.Quote(a.path), refusal.Quote(b.path))
}

// findTitle returns the last of lines that names a file for what follows it, or -1.
// Right above a block less will do than further up, where an item may be one of a list of files.
func findTitle(lines []proseLine) (int, title) {
	const farthest = 50
	level := len("#######") // of the highest heading so far, which ends the sections of titles above it
	for i := len(lines) - 1; i >= max(0, len(lines)-farthest); i-- {
		if lines[i].isExample {
			continue
		}
		t, own := readTitle(lines[i].text), headingLevel(lines[i].text)
		isInForce := t.isFileName() && t.source < Implied && !endsList(lines[:i+1]) && own < level
		if t.path != "" && (i == len(lines)-1 || isInForce) {
			return i, t
		}
		if own > 0 {
			level = min(level, own)
		}
	}
	return -1, title{}
}

func headingLevel(line string) int { return len(line) - len(strings.TrimLeft(line, "#")) }

// folderIn returns a folder that lines speak of, or "".
func folderIn(lines []proseLine) string {
	for _, line := range lines {
		if match := folderMention().FindStringSubmatch(line.text); match != nil && !line.isExample {
			return match[1] + match[2]
		}
	}
	return ""
}

// endsList reports whether the last of lines is a bullet, or a numbered item right after another.
func endsList(lines []proseLine) bool {
	n := len(lines) - 1
	if !readTitle(lines[n].text).isItem {
		return false
	}
	return !isNumbered(lines[n].text) || n > 0 && isNumbered(lines[n-1].text)
}

func isNumbered(line string) bool { return listNumber().MatchString(line) }

// hasPathSuffix reports whether name is short, or short inside some folders.
func hasPathSuffix(name, short string) bool {
	return name == short || strings.HasSuffix(name, "/"+short)
}

// MayMean reports whether a word of prose could be the file at name: with or without its folders
// and its extension, or as a folder that holds it.
func MayMean(word, name string) bool {
	word = strings.TrimPrefix(strings.ReplaceAll(word, `\`, "/"), "./")
	if strings.HasSuffix(word, "/") {
		return strings.Contains("/"+name, "/"+word)
	}
	return hasPathSuffix(name, word) || hasPathSuffix(strings.ToLower(strings.TrimSuffix(name, path.Ext(name))), strings.ToLower(word))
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
		// A lone word above a block, as in "### deploy", is a name unless it is a word such as "Then".
		bare, _ := undecorate(line.text)
		isLoneWord := i == len(lines)-1 && !line.isExample && plainWord().MatchString(bare) && !isLeadIn(bare)
		if folder := folderIn(lines[i : i+1]); folder != "" {
			add(Mention{Word: strings.TrimSuffix(folder, "/") + "/", IsName: true})
		}
		for _, module := range moduleMention().FindAllStringSubmatch(line.text, -1) {
			add(Mention{Word: module[1] + module[2], IsName: true})
		}
		if place := placeMention().FindStringSubmatch(line.text); place != nil && i == len(lines)-1 {
			add(Mention{Word: place[1], IsPlace: true})
		}
		words := pathWords(line.text)
		for n, word := range words {
			add(Mention{Word: word, IsName: isFileName(word) || isLoneWord && word == bare})
			// "Notes.md" may be only the end of "Release Notes.md".
			for first := n - 1; first >= max(0, n-mostWordsBefore) && hasKnownExtension(word); first-- {
				name := strings.Join(words[first:n+1], " ")
				add(Mention{Word: name, IsName: first > 0 && !slices.ContainsFunc(words[first:n+1], isLowerCase) && isSpacedName(name)})
			}
		}
	}
	return mentions
}

// noteTitle gives a section whose header has only "a.py" the title "src/a.py" above it as another reading.
func (p *parser) noteTitle(sections []*Section) {
	if len(sections) == 0 || len(p.gap.lines) == 0 {
		return
	}
	s, title := sections[0], readTitle(p.gap.lines[len(p.gap.lines)-1].text)
	if (s.Format == V4A || s.Format == Unified) && s.Path != "" && strings.HasSuffix(title.path, "/"+s.Path) {
		s.Alternatives = append(s.Alternatives, title.path)
	}
}
