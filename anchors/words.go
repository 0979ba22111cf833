package anchors

import (
	"iter"
	"unicode"
	"unicode/utf8"
)

func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9'
	}
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

func wordList(s string) (list []string) {
	for _, word := range words(s) {
		list = append(list, word)
	}
	return list
}

func isHangul(r rune) bool { return '가' <= r && r <= '힣' }

// words yields the words of s with their offsets. It splits at punctuation, at changes
// of case and at the edges of Korean: "parseHTTPHeader_v2를" has parse, HTTP, Header, v2 and 를.
func words(s string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		start, previous := -1, rune(0)
		for at, r := range s {
			inWord := isWordRune(r)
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

// beginsWord reports whether r, with which rest begins, starts a new word after previous.
func beginsWord(previous, r rune, rest string) bool {
	if !unicode.IsUpper(r) {
		return isHangul(r) != isHangul(previous)
	}
	if !unicode.IsUpper(previous) {
		return true
	}
	// The last capital of a run begins the next word, except in the likes of URLs and IPv6.
	rest = rest[utf8.RuneLen(r):]
	next, size := utf8.DecodeRuneInString(rest)
	afterNext, _ := utf8.DecodeRuneInString(rest[size:])
	return unicode.IsLower(next) && (next != 's' && next != 'v' || unicode.IsLower(afterNext))
}

// isKorean reports whether a word, as words splits them, is in Hangul.
func isKorean(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return isHangul(first)
}
