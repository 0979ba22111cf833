package text

import (
	"strings"

	"github.com/fixpack/fixpack/internal/lazy"
)

// InertWords returns plain words as one line of Markdown. A word that could be
// read as markup or as a link is put in a code span.
func InertWords(s string) string {
	words := strings.Split(OneLine(s), " ")
	for i, word := range words {
		if strings.ContainsAny(word, "\\`*_[]<>&~|#$@") || strings.Contains(word, "://") || strings.Contains(word, "www.") {
			words[i] = CodeSpan(word)
		}
	}
	return strings.Join(words, " ")
}

var (
	quotedCode = lazy.Regexp("`[^`]+`")
	// wordWithCode matches a word, in which a space between backticks counts as a letter.
	wordWithCode = lazy.Regexp("(?:`[^`]+`|[^ `])+")
)

// InertMessage is like [InertWords], but what stands between backticks is code, as linters mean it.
// That holds only if the backticks pair up.
func InertMessage(s string) string {
	message := OneLine(s)
	if strings.Contains(message, "``") || strings.Count(message, "`")%2 != 0 {
		return InertWords(s)
	}
	return wordWithCode().ReplaceAllStringFunc(message, func(word string) string {
		if outside := quotedCode().ReplaceAllString(word, " "); InertWords(outside) != outside {
			return CodeSpan(word)
		}
		return word
	})
}

var webAddress = lazy.Regexp(`^https?://[\w.~:/?#@%&=+,-]+$`)

// InertLink returns an address that another program gave as Markdown. It is a link only if it is plainly one to the web.
func InertLink(address string) string {
	if webAddress().MatchString(address) {
		return "<" + address + ">"
	}
	return CodeSpan(address)
}
