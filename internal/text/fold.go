package text

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Composed returns a name in the Unicode form in which people type it (NFC).
// There "é" is one character, but it is two in a name that macOS wrote (NFD).
func Composed(name string) string { return norm.NFC.String(name) }

// Folded returns a spelling that two names share if they differ only in letter case and Unicode form.
// They are then one file on macOS, and on Windows if only their case differs.
func Folded(name string) string {
	// Going through the capital brings together the letters that share one, such as σ and ς.
	return Composed(strings.Map(func(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }, Composed(name)))
}

// IsRespelling reports whether two names differ, but only in letter case and Unicode form.
func IsRespelling(a, b string) bool { return a != b && Folded(a) == Folded(b) }
