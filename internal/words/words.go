// Package words splits code and prose into the words that a search matches, and stems them.
package words

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kljensen/snowball/english"
)

// IsRune reports whether r can be part of a word.
func IsRune(r rune) bool {
	if r < utf8.RuneSelf {
		lower := r | 0x20
		return 'a' <= lower && lower <= 'z' || '0' <= r && r <= '9'
	}
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

// List returns the words of s.
func List(s string) (list []string) {
	for _, word := range Split(s) {
		list = append(list, word)
	}
	return list
}

// Split yields the words of s with their offsets. It splits at punctuation, at changes
// of case and at the edges of Korean: "parseHTTPHeader_v2를" has parse, HTTP, Header, v2 and 를.
func Split(s string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		start := -1 // of the current word, if there is one
		var previous rune
		for at, r := range s {
			inWord := IsRune(r)
			if start >= 0 && (!inWord || beginsWord(previous, r, s[at:])) {
				if !yield(start, s[start:at]) {
					return
				}
				start = -1
			}
			if start < 0 && inWord {
				start = at
			}
			previous = r
		}
		if start >= 0 {
			yield(start, s[start:])
		}
	}
}

// beginsWord reports whether a new word starts between previous and r. rest is the text from r on.
func beginsWord(previous, r rune, rest string) bool {
	if !unicode.IsUpper(r) {
		return IsHangul(r) != IsHangul(previous)
	}
	if !unicode.IsUpper(previous) {
		return true
	}
	// The last capital of a run begins the next word, as in HTTPHeader, but not in URLs or IPv6.
	rest = rest[utf8.RuneLen(r):]
	next, size := utf8.DecodeRuneInString(rest)
	afterNext, _ := utf8.DecodeRuneInString(rest[size:])
	endsAcronym := (next == 's' || next == 'v') && !unicode.IsLower(afterNext)
	return unicode.IsLower(next) && !endsAcronym
}

// IsKorean reports whether a word is in Hangul. The first letter tells, as Split never mixes it with another script.
func IsKorean(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return IsHangul(first)
}

// IsHangul reports whether r is a Korean syllable.
func IsHangul(r rune) bool { return '가' <= r && r <= '힣' }

// Stem returns the stem of an English word that is in lower case.
func Stem(word string) string {
	// The stemmer returns a short word as it is, and without a copy that would keep its file's text in memory.
	return strings.Clone(english.Stem(word, true))
}
