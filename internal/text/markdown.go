package text

import (
	"regexp"
	"strings"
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

var quotedCode = regexp.MustCompile("`[^`]+`")

// InertMessage is like [InertWords], but what stands between backticks is code, as linters mean it.
// That holds only if the backticks pair up, and all outside them is plain words.
func InertMessage(s string) string {
	message := OneLine(s)
	words := quotedCode.ReplaceAllString(message, " ")
	if strings.Contains(message, "``") || InertWords(words) != words {
		return InertWords(s)
	}
	return message
}

var webAddress = regexp.MustCompile(`^https?://[\w.~:/?#@%&=+,-]+$`)

// InertLink returns an address that another program gave as Markdown. It is a link only if it is plainly one to the web.
func InertLink(address string) string {
	if webAddress.MatchString(address) {
		return "<" + address + ">"
	}
	return CodeSpan(address)
}
