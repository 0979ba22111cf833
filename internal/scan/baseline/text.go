package baseline

import (
	"iter"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

// maxCode bounds the bytes by which findings are compared, so that thousands on one minified line stay cheap.
const maxCode = 1000

// A Text is a file's text, ready to be compared. It is safe for concurrent use.
type Text struct {
	src    string
	mapper *text.Mapper
	// lines are as plainLine returns them.
	lines []string

	scopes       func() []syntax.Scope
	linesByScope func() map[string]lineCounts
	lineCounts   func() lineCounts
	scopeNames   func() wordSet
	calledNames  func() wordSet
}

// NewText prepares src. scopes returns its functions and classes, and is called only if lines alone do not decide.
func NewText(src string, scopes func() []syntax.Scope) *Text {
	t := &Text{src: src, mapper: text.NewMapper(src), scopes: sync.OnceValue(scopes)}
	t.lines = make([]string, t.mapper.LineCount())
	for i := range t.lines {
		t.lines[i] = plainLine(t.mapper.LineText(i))
	}
	t.linesByScope = sync.OnceValue(t.groupLines)
	t.lineCounts = sync.OnceValue(func() lineCounts { return countLines(src) })
	t.scopeNames = sync.OnceValue(t.collectScopeNames)
	t.calledNames = sync.OnceValue(t.collectCalls)
	return t
}

// plainLine returns a line without the space at its ends, and with one kind of quote.
func plainLine(line string) string {
	return strings.ReplaceAll(strings.TrimSpace(strings.TrimPrefix(line, text.BOM)), "'", `"`)
}

// scopeOfLine returns the path of the innermost function or class in which a line begins, or "".
func (t *Text) scopeOfLine(line int) string {
	i := syntax.ScopeAt(t.scopes(), t.mapper.LineStart(line)+len(text.Indent(t.mapper.LineText(line))))
	if i < 0 {
		return ""
	}
	return syntax.WithoutRepeatNumbers(t.scopes()[i].Path)
}

func (t *Text) groupLines() map[string]lineCounts {
	byScope := map[string]lineCounts{}
	for i, line := range t.lines {
		scope := t.scopeOfLine(i)
		if byScope[scope] == nil {
			byScope[scope] = lineCounts{}
		}
		byScope[scope][line]++
	}
	return byScope
}

func (t *Text) collectScopeNames() wordSet {
	names := wordSet{}
	for _, scope := range t.scopes() {
		names[lastName(syntax.WithoutRepeatNumbers(scope.Path))] = true
	}
	return names
}

func (t *Text) collectCalls() wordSet {
	names := wordSet{}
	for offset, token := range tokensOf(t.src) {
		if strings.HasPrefix(t.src[offset+len(token):], "(") && hasWord(token) {
			names[token] = true
		}
	}
	return names
}

// code returns what [codeOf] makes of the lines from first to last.
func (t *Text) code(first, last int, renamed wordSet) string {
	var b strings.Builder
	for line := first; line <= last && b.Len() < maxCode; line++ {
		b.WriteString(codeOf(t.lines[line], renamed))
	}
	return b.String()
}

// codeOf returns a line without its space, and with one word for all the names in renamed.
func codeOf(line string, renamed wordSet) string {
	var b strings.Builder
	for _, token := range tokensOf(line[:min(len(line), maxCode)]) {
		b.WriteString(renamed.read(token))
	}
	return b.String()
}

// neighbour returns the code of the nearest line with a word in it, below a line if step is +1 and above it if -1.
func (t *Text) neighbour(line, step int, renamed wordSet) string {
	for line += step; 0 <= line && line < len(t.lines); line += step {
		if hasWord(t.lines[line]) {
			return t.code(line, line, renamed)
		}
	}
	return ""
}

// lastName returns "fetch" for "Client.fetch".
func lastName(path string) string { return path[strings.LastIndexByte(path, '.')+1:] }

// tokensOf yields the words of s, and each other character that is not a space, with their offsets.
func tokensOf(s string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for start := 0; start < len(s); {
			r, size := utf8.DecodeRuneInString(s[start:])
			if text.IsWordRune(r) {
				size = len(s[start:]) - len(strings.TrimLeftFunc(s[start:], text.IsWordRune))
			}
			if !unicode.IsSpace(r) && !yield(start, s[start:start+size]) {
				return
			}
			start += size
		}
	}
}

func isDigit(c byte) bool   { return '0' <= c && c <= '9' }
func hasWord(s string) bool { return strings.ContainsFunc(s, text.IsWordRune) }

// anyName stands for a word that is not to be compared.
const anyName = "\x00"

type wordSet map[string]bool

func wordsOf(line string) wordSet {
	words := wordSet{}
	for _, token := range tokensOf(line[:min(len(line), maxCode)]) {
		if hasWord(token) {
			words[token] = true
		}
	}
	return words
}

// shared counts the words that both sets have.
func (s wordSet) shared(other wordSet) (count int) {
	for word := range s {
		if other[word] {
			count++
		}
	}
	return count
}

// read returns a word, or anyName if it is in the set.
func (s wordSet) read(word string) string {
	if s[word] {
		return anyName
	}
	return word
}

// onOneSide returns the words that are in one of two sets, but not in both.
func onOneSide(a, b wordSet) wordSet {
	words := wordSet{}
	for _, set := range []wordSet{a, b} {
		for word := range set {
			if a[word] != b[word] {
				words[word] = true
			}
		}
	}
	return words
}
