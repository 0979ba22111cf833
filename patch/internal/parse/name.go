package parse

import (
	"path"
	"strings"
	"unicode"
)

// nameAbove returns what the text above the next block, or its fence, says of its file.
func (p *parser) nameAbove() Name {
	name := readName(p.above)
	if name.Path == "" && len(p.fences) > 0 {
		// As in ```python title="a.py" and ```python:a.py.
		for word := range strings.FieldsFuncSeq(p.fences[0].info, func(r rune) bool { return strings.ContainsRune(` :="'`, r) }) {
			if looksLikePath(word) {
				return Name{Path: word}
			}
		}
	}
	return name
}

// readName reads a line that may be a path, a decorated path, or prose.
func readName(line string) Name {
	const longestPath = 1024
	if line == "" || len(line) > longestPath {
		return Name{}
	}
	bare, quoted := undecorate(line)
	switch {
	case bare == "":
		return Name{}
	case quoted && (line[0] == '`' && !strings.HasSuffix(line, ":") || looksLikePath(bare)):
		return Name{Path: bare}
	case looksLikePath(bare) && !strings.Contains(bare, " "):
		return Name{Path: bare}
	}
	// "Makefile" and "my notes.txt" are paths, but "Next" and "Change a.py" are not.
	name := Name{Guesses: []string{bare}, Mentions: mentions(line)}
	if n := len(name.Mentions); n > 0 {
		name.Introduced = strings.HasSuffix(strings.TrimRight(line, "`*\"'):"), name.Mentions[n-1])
	}
	isPunctuated := strings.HasSuffix(line, ":") || line[0] == '#' || isNotWordRune(rune(bare[len(bare)-1]))
	firstWord, _, spaced := strings.Cut(bare, " ")
	name.MayBeNew = !isPunctuated && (!spaced || looksLikePath(bare) && strings.Contains(firstWord, "/"))
	return name
}

// undecorate takes off what Markdown, a comment or a label puts around a path.
func undecorate(line string) (bare string, quoted bool) {
	for before := ""; before != line; {
		before = line
		if inner, ok := cutAround(line, "`"); ok && !strings.Contains(inner, "`") {
			return inner, true
		}
		for _, wrapper := range []string{"**", "*", `"`, "'"} {
			line, _ = cutAround(line, wrapper)
		}
		line = strings.TrimSuffix(strings.TrimSuffix(line, ":"), " -->")
		if label, rest, ok := strings.Cut(line, " "); ok && isLabel(label) {
			line = strings.TrimSpace(rest)
		}
	}
	return line, false
}

func cutAround(s, wrapper string) (string, bool) {
	if len(s) > 2*len(wrapper) && strings.HasPrefix(s, wrapper) && strings.HasSuffix(s, wrapper) {
		return s[len(wrapper) : len(s)-len(wrapper)], true
	}
	return s, false
}

func isLabel(word string) bool {
	switch strings.ToLower(strings.Trim(word, "*")) {
	case "file:", "path:", "filename:", "filepath:", "//", "-", "--", "<!--", "":
		return true
	}
	return strings.Trim(word, "#") == "" || strings.TrimLeft(word, "0123456789") == "."
}

func looksLikePath(word string) bool {
	extension := strings.TrimPrefix(path.Ext(word), ".")
	if extension != "" {
		return !strings.ContainsFunc(extension, func(r rune) bool { return isNotWordRune(r) && r != '-' && r != '+' }) &&
			strings.ContainsFunc(word, unicode.IsLetter)
	}
	return strings.Contains(word, "/") && !strings.ContainsAny(word, "<>") && !isNotWordRune(rune(word[len(word)-1]))
}

// mentions returns the words of a sentence that look like paths.
func mentions(line string) (paths []string) {
	for word := range strings.FieldsSeq(line) {
		if word = strings.TrimLeft(strings.TrimRight(word, "`*\"'),.:;"), "`*\"'("); looksLikePath(word) {
			paths = append(paths, word)
		}
	}
	return paths
}

func isNotWordRune(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
