package text

import (
	"slices"
	"strings"
)

// Resembling is like [Nearest] for a word that may be meant for none of those known.
// It returns the first that word begins, or the one that it is a slip for, or "".
func Resembling(word string, known []string) string {
	if word == "" {
		return ""
	}
	if i := slices.IndexFunc(known, func(k string) bool { return strings.HasPrefix(k, word) }); i >= 0 {
		return known[i]
	}
	near := Nearest(word, known)
	if editDistance(strings.ToLower(word), strings.ToLower(near)) > min(max(2, len(word)/3), len(word)-1) {
		return ""
	}
	return near
}
