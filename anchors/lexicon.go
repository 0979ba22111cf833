package anchors

import (
	_ "embed"
	"iter"
	"strings"
	"sync"

	"github.com/kljensen/snowball/english"
)

var (
	//go:embed lexicon/english.txt
	englishLexicon string
	//go:embed lexicon/korean.txt
	koreanLexicon string
	//go:embed lexicon/roles.txt
	roleLexicon string
)

// A term is a word as the index knows it: in lower case, and stemmed.
type term string

// longestTerm is in bytes. Past it lie hashes and base64.
const longestTerm = 40

func termOf(word string) term {
	// The stemmer leaves short words as they are, and those would keep their file's text alive.
	return term(strings.Clone(english.Stem(word, true)))
}

// A reading is a term that may stand for a word of the request, and how likely it is to.
type reading struct {
	term   term
	weight float64
}

// How much a match counts, by how the code's word is related to the request's.
const (
	sameWord    = 1.0
	otherForm   = 0.9
	sameSound   = 0.8
	laterSense  = 0.75 // a translation other than the first
	partOfWord  = 0.6
	likeMeaning = 0.5
)

// A role is what a word does in a request or a name, apart from naming things.
type role uint16

const (
	filler role = 1 << iota
	light
	locative
	creates
	changes
	deletes
	shows
	handles
	visual
	vague
	sideline
)

// A thesaurus holds what is known of English words.
type thesaurus struct {
	related map[term][]reading
	roles   map[term]role
	// fillers go by spelling: "on" is one, and "one", with the same stem, need not be.
	fillers map[string]role
}

var loadThesaurus = sync.OnceValue(func() *thesaurus {
	t := &thesaurus{related: map[term][]reading{}, roles: map[term]role{}, fillers: map[string]role{}}
	for line := range dataLines(englishLexicon) {
		t.relate(strings.Fields(line))
	}
	names := map[string]role{
		"filler": filler, "light": light, "locative": locative | filler, "creates": creates, "changes": changes, "deletes": deletes,
		"shows": shows, "handles": handles, "visual": visual, "vague": vague, "sideline": sideline,
	}
	for line := range dataLines(roleLexicon) {
		name, list, _ := strings.Cut(line, " = ")
		for word := range strings.FieldsSeq(list) {
			if r := names[name]; r&filler != 0 {
				t.fillers[word] |= r
			} else {
				t.roles[termOf(word)] |= r
			}
		}
	}
	return t
})

// relate records a line of english.txt.
func (t *thesaurus) relate(fields []string) {
	weight := likeMeaning
	if fields[0] == "=" {
		weight = otherForm
	}
	for _, from := range fields[1:] {
		for _, to := range fields[1:] {
			if from, to := termOf(from), termOf(to); from != to {
				t.related[from] = append(t.related[from], reading{to, weight})
			}
		}
	}
}

// phrasal returns the one term that two words make, as "logging out" and "e-mail" do.
func (t *thesaurus) phrasal(first term, second string) (term, bool) {
	switch second {
	case "up", "in", "out", "on", "off", "down", "mail":
		joined := termOf(string(first) + second)
		return joined, t.related[joined] != nil
	}
	return "", false
}

// dataLines yields the lines of a lexicon that are neither empty nor comments.
func dataLines(data string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.Lines(data) {
			if line = strings.TrimSpace(line); line != "" && line[0] != '#' && !yield(line) {
				return
			}
		}
	}
}
