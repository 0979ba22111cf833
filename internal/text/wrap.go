package text

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// Columns returns how many columns of a terminal s takes. East Asian letters and emoji take two.
func Columns(s string) (columns int) {
	for _, r := range s {
		columns++
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			columns++
		}
	}
	return columns
}

// Clip cuts a line that takes more than so many columns, and ends it with "…".
func Clip(line string, columns int) string {
	if Columns(line) <= columns {
		return line
	}
	used := 0
	for i, r := range line {
		used += Columns(string(r))
		if used >= columns {
			return line[:i] + "…"
		}
	}
	return line
}

// WrappedLines returns how many lines s takes in a window of so many columns that breaks lines between words.
func WrappedLines(s string, columns int) (count int) {
	for line := range strings.SplitSeq(s, "\n") {
		count++
		used := -1 // the first word has no space before it
		for word := range strings.SplitSeq(line, " ") {
			if used > 0 && used+1+Columns(word) > columns {
				count++
				used = -1
			}
			used += 1 + Columns(word)
			for ; used > columns; used -= columns {
				count++
			}
		}
	}
	return count
}

// Sentences splits prose after each full stop that a space follows, except in code between backticks and after "e.g." or "i.e.".
func Sentences(prose string) (sentences []string) {
	start := 0
	inCode := false
	for i, r := range prose {
		if r == '`' {
			inCode = !inCode
		}
		end := i + utf8.RuneLen(r)
		if r != '.' || inCode || !strings.HasPrefix(prose[end:], " ") {
			continue
		}
		if sentence := prose[start:end]; !strings.HasSuffix(sentence, "e.g.") && !strings.HasSuffix(sentence, "i.e.") {
			sentences = append(sentences, sentence)
			start = end + 1
		}
	}
	return append(sentences, prose[start:])
}
