package anchors

import (
	"cmp"
	"fmt"
	"strings"
	"sync"
)

// unstemmed gives the word for each term that the lexicons use: message for messag.
var unstemmed = sync.OnceValue(func() map[term]string {
	shortest := map[term]string{}
	for line := range dataLines(englishLexicon + koreanLexicon) {
		for _, word := range words(line) {
			if isKorean(word) {
				continue
			}
			if t := termOf(word); shortest[t] == "" || len(word) < len(shortest[t]) {
				shortest[t] = word
			}
		}
	}
	return shortest
})

// describe says where a word of the request was found, and in what form.
func (r *ranking) describe(m match) string {
	c := r.concepts[m.concept]
	word := fmt.Sprintf("%q", c.word)
	if m.term != termOf(c.word) && string(m.term) != c.word {
		word += fmt.Sprintf(" (as %q)", cmp.Or(unstemmed()[m.term], string(m.term)))
	}
	var places []string
	for i, place := range []string{"its name", "a value that it defines", "its parent's name", "the file's name", "the folder's name", "a caller's name"} {
		if m.labels&(1<<i) != 0 {
			places = append(places, place)
		}
	}
	for f, place := range []string{inCode: "code", inString: "strings", inComment: "comments"} {
		if m.counts[f] > 0 {
			places = append(places, fmt.Sprintf("%s ×%d", place, m.counts[f]))
		}
	}
	return word + " in " + strings.Join(places, ", ")
}

// String returns the verb that a role stands for.
func (r role) String() string {
	switch {
	case r&creates != 0:
		return "creates"
	case r&deletes != 0:
		return "deletes"
	case r&shows != 0:
		return "shows"
	}
	return "changes"
}
