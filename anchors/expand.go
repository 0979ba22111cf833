package anchors

import (
	"slices"
	"strings"
)

// shortestPart is the fewest letters that count as a word within another.
const shortestPart = 3

// expand returns, for each concept, the terms of the index that may stand for it.
func (q *query) expand(vocabulary map[term][]hit) [][]reading {
	found := make([]expansion, len(q.concepts))
	for i, c := range q.concepts {
		found[i] = expansion{vocabulary, map[term]float64{}}
		for _, r := range c.readings {
			found[i].addKin(q.thesaurus, r)
		}
		found[i].addAbbreviations(c.word)
		found[i].addParts(c.word)
		if i > 0 {
			q.addJoined(found[i-1], found[i], q.concepts[i-1], c)
		}
	}
	for t := range vocabulary {
		for i := range q.concepts {
			if sound := q.concepts[i].sound; sound == nil {
				found[i].addCompound(t, q.concepts[i].readings[0].term)
			} else if sound.soundsLike(t) {
				found[i].add(t, sameSound)
			}
		}
	}
	readings := make([][]reading, len(found))
	for i, e := range found {
		for _, t := range sortedKeys(e.weights) {
			readings[i] = append(readings[i], reading{t, e.weights[t]})
		}
	}
	return readings
}

// An expansion collects the readings of one concept.
type expansion struct {
	vocabulary map[term][]hit
	weights    map[term]float64
}

func (e expansion) knows(t term) bool { return len(e.vocabulary[t]) > 0 }

func (e expansion) add(t term, weight float64) {
	if e.knows(t) {
		e.weights[t] = max(e.weights[t], weight)
	}
}

// addKin adds a reading, its other forms, and the words of like meaning in all their forms.
func (e expansion) addKin(t *thesaurus, r reading) {
	e.add(r.term, r.weight)
	for _, kin := range t.related[r.term] {
		e.add(kin.term, r.weight*kin.weight)
		for _, next := range t.related[kin.term] {
			if kin.weight == otherForm || next.weight == otherForm {
				e.add(next.term, r.weight*kin.weight*next.weight)
			}
		}
	}
}

// addAbbreviations adds conn for connection.
func (e expansion) addAbbreviations(word string) {
	for end := shortestPart + 1; end < len(word)-1; end++ {
		e.add(term(word[:end]), likeMeaning)
	}
}

// addParts adds roll and over for a rollover that the code never spells as one word.
func (e expansion) addParts(word string) {
	if e.knows(termOf(word)) || isKorean(word) || len(word) > longestTerm {
		return
	}
	for cut := shortestPart; cut <= len(word)-shortestPart; cut++ {
		if parts := []term{termOf(word[:cut]), termOf(word[cut:])}; !slices.ContainsFunc(parts, func(t term) bool { return !e.knows(t) }) {
			e.add(parts[0], likeMeaning)
			e.add(parts[1], likeMeaning)
		}
	}
}

// addJoined adds filename for both words of "file name".
func (q *query) addJoined(firstFound, secondFound expansion, first, second concept) {
	for _, head := range []string{first.word, string(first.readings[0].term)} {
		joined := termOf(head + string(second.readings[0].term))
		firstFound.add(joined, otherForm)
		secondFound.add(joined, otherForm)
	}
}

// addCompound adds t if it is part and another word run together, as getaddrinfo
// and urlopen are, or if the stemmer has merely cut the two at different places.
func (e expansion) addCompound(t, part term) {
	const longStem = 5
	if len(part) < shortestPart || len(t) <= len(part) || t[0] != part[0] && t[len(t)-1] != part[len(part)-1] {
		return
	}
	if rest, ok := strings.CutPrefix(string(t), string(part)); ok && (len(part) >= longStem || e.isWord(rest) || e.isWord(strings.TrimPrefix(rest, "e"))) {
		e.add(t, partOfWord)
	} else if rest, ok := strings.CutSuffix(string(t), string(part)); ok && (len(part) >= longStem || e.isWord(rest)) {
		e.add(t, partOfWord)
	}
}

func (e expansion) isWord(s string) bool {
	return len(s) >= shortestPart && (e.knows(term(s)) || e.knows(termOf(s)))
}
