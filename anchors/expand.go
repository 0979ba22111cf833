package anchors

import (
	"strings"

	"github.com/fixpack/fixpack/internal/words"
)

// A variant is a term that may stand for a word of the request in code.
type variant struct {
	term term
	// weight, from 0 to 1, is how likely it is to mean the same.
	weight float64
}

// The weights of variants, by how the code's word is related to the request's.
const (
	sameWord         = 1.0
	otherForm        = 0.9  // msg for message
	sameSound        = 0.8  // checksum for 체크섬
	laterTranslation = 0.75 // any but the lexicon's first
	partOfWord       = 0.6  // urlopen for open
	synonym          = 0.5
)

// minPartLength is the fewest letters that count as a word within another.
const minPartLength = 3

// expand returns, for each word of the query, its variants that are in the index.
func (q *query) expand(postings invertedIndex) [][]variant {
	expansions := make([]expansion, len(q.words))
	for i, w := range q.words {
		e := expansion{postings, map[term]float64{}}
		expansions[i] = e
		for _, v := range w.variants {
			e.addRelated(q.thesaurus, v)
		}
		e.addParts(w.text)
		if i == 0 {
			continue
		}
		for _, joined := range joinedTerms(&q.words[i-1], &q.words[i]) {
			expansions[i-1].add(joined, otherForm)
			e.add(joined, otherForm)
		}
	}
	for t := range postings {
		for i := range q.words {
			w := &q.words[i]
			if w.loanword == nil {
				expansions[i].addCompound(t, w.term())
			} else if w.loanword.soundsLike(t) {
				expansions[i].add(t, sameSound)
			}
		}
	}
	variants := make([][]variant, len(expansions))
	for i, e := range expansions {
		for _, t := range sortedKeys(e.weights) {
			variants[i] = append(variants[i], variant{t, e.weights[t]})
		}
	}
	return variants
}

// joinedTerms returns what two words may be when code writes them as one: filename for
// "file name". The first word is tried both as it is written and stemmed.
func joinedTerms(first, second *queryWord) [2]term {
	tail := string(second.term())
	return [2]term{termOf(first.text + tail), termOf(string(first.term()) + tail)}
}

// An expansion collects the variants of one word of the query.
type expansion struct {
	postings invertedIndex
	weights  map[term]float64
}

func (e expansion) isIndexed(t term) bool { return len(e.postings[t]) > 0 }

// add records t if it is in the index. A term that is added twice keeps the higher weight.
func (e expansion) add(t term, weight float64) {
	if e.isIndexed(t) {
		e.weights[t] = max(e.weights[t], weight)
	}
}

// addRelated adds v, its other forms and its synonyms. It goes a second step only where
// one of the two is a change of form, so it never adds a synonym's synonym.
func (e expansion) addRelated(t *thesaurus, v variant) {
	e.add(v.term, v.weight)
	for _, first := range t.related[v.term] {
		e.add(first.term, v.weight*first.weight)
		for _, second := range t.related[first.term] {
			if first.weight == otherForm || second.weight == otherForm {
				e.add(second.term, v.weight*first.weight*second.weight)
			}
		}
	}
}

// addParts splits a word that the index lacks into two that it has: roll and over for rollover.
func (e expansion) addParts(word string) {
	if e.isIndexed(termOf(word)) || words.IsKorean(word) || len(word) > maxTermBytes {
		return
	}
	for cut := minPartLength; cut <= len(word)-minPartLength; cut++ {
		head, tail := termOf(word[:cut]), termOf(word[cut:])
		if e.isIndexed(head) && e.isIndexed(tail) {
			e.add(head, synonym)
			e.add(tail, synonym)
		}
	}
}

// addCompound adds t if it begins or ends with part, as urlopen does with url and open.
// The rest of t must be a word too, unless part is too long to be there by chance. That
// also matches two forms of a word that the stemmer has cut at different places.
func (e expansion) addCompound(t, part term) {
	const longPart = 5
	if len(part) < minPartLength || len(t) <= len(part) {
		return
	}
	// This runs for every term of the index, and one byte at each end rules out most.
	if t[0] != part[0] && t[len(t)-1] != part[len(part)-1] {
		return
	}
	isLong := len(part) >= longPart
	if rest, ok := strings.CutPrefix(string(t), string(part)); ok {
		// The stemmer may have taken a final e off part, which t still has in its middle.
		if isLong || e.isWord(rest) || e.isWord(strings.TrimPrefix(rest, "e")) {
			e.add(t, partOfWord)
		}
	}
	if rest, ok := strings.CutSuffix(string(t), string(part)); ok && (isLong || e.isWord(rest)) {
		e.add(t, partOfWord)
	}
}

func (e expansion) isWord(s string) bool {
	return len(s) >= minPartLength && (e.isIndexed(term(s)) || e.isIndexed(termOf(s)))
}
