package text

import (
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Composed returns a name in the Unicode form in which people type it (NFC).
// There "é" is one character, but it is two in a name that macOS wrote (NFD).
func Composed(name string) string { return norm.NFC.String(name) }

// Folded returns a spelling that two names share if some disk of macOS or Windows takes them for one file.
// That is when they differ only in letter case, in Unicode form, or in invisible characters.
func Folded(name string) string {
	if !strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxASCII }) {
		return strings.ToLower(name)
	}
	// Windows compares capitals, one character at a time.
	capitals := strings.Map(func(r rune) rune {
		if IsInvisible(r) {
			return -1
		}
		return unicode.ToUpper(r)
	}, Composed(name))
	// APFS also takes "ß" for "ss", and a ligature for its letters.
	return Composed(cases.Fold().String(strings.ToLower(capitals)))
}

// IsInvisible reports whether r is one of the characters that HFS+ leaves out when it compares names.
func IsInvisible(r rune) bool { return r > unicode.MaxASCII && unicode.Is(unicode.Cf, r) }

// IsRespelling reports whether two names differ, but only in what [Folded] ignores.
func IsRespelling(a, b string) bool { return a != b && Folded(a) == Folded(b) }
