package anchors

import (
	_ "embed"
	"iter"
	"strings"
	"sync"
)

var (
	//go:embed lexicon/english.txt
	englishLexicon string
	//go:embed lexicon/korean.txt
	koreanLexicon string
	//go:embed lexicon/roles.txt
	roleLexicon string
)

// A role is what a word does in a request or a name, apart from naming things, or a set
// of those. lexicon/roles.txt explains each and lists its words.
type role uint16

const (
	common role = 1 << iota
	shows
	visual
	handles
	holdsHandlers
	checks
	aboutProse
	aboutSettings
	auxiliary
)

// A thesaurus holds what is known of English words.
type thesaurus struct {
	// related has each term's other forms and synonyms.
	related map[term][]variant
	roles   map[term]role
}

var loadThesaurus = sync.OnceValue(func() *thesaurus {
	t := &thesaurus{related: map[term][]variant{}, roles: map[term]role{}}
	for line := range dataLines(englishLexicon) {
		t.addGroup(strings.Fields(line))
	}
	roleNamed := map[string]role{
		"common": common, "shows": shows, "visual": visual, "handles": handles, "handlers": holdsHandlers,
		"checks": checks, "prose": aboutProse, "settings": aboutSettings, "auxiliary": auxiliary,
	}
	for line := range dataLines(roleLexicon) {
		name, list, _ := strings.Cut(line, " = ")
		for word := range strings.FieldsSeq(list) {
			t.roles[termOf(word)] |= roleNamed[name]
		}
	}
	return t
})

// rolesOf returns the set of the roles of some terms.
func (t *thesaurus) rolesOf(terms []term) (roles role) {
	for _, each := range terms {
		roles |= t.roles[each]
	}
	return roles
}

// addGroup relates each word on a line of english.txt to the others. The first field is
// "=" for forms of one word, and "~" for synonyms.
func (t *thesaurus) addGroup(fields []string) {
	weight := synonym
	if fields[0] == "=" {
		weight = otherForm
	}
	var group []term
	for _, word := range fields[1:] {
		group = append(group, termOf(word))
	}
	for _, from := range group {
		for _, to := range group {
			if from != to {
				t.related[from] = append(t.related[from], variant{to, weight})
			}
		}
	}
}

// maxSecondPartBytes is the length of the longest second word that joinWords accepts.
const maxSecondPartBytes = len("down")

// joinWords returns the one term that two words make, if the thesaurus has it: logout
// for "logging out", and email for "e-mail".
func (t *thesaurus) joinWords(first term, second string) (term, bool) {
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
			line = strings.TrimSpace(line)
			if line == "" || line[0] == '#' {
				continue
			}
			if !yield(line) {
				return
			}
		}
	}
}
