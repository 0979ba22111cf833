package anchors

import (
	"strings"

	"github.com/fixpack/fixpack/internal/words"
)

// A term is a word as the index knows it: in lower case, and stemmed.
type term string

// maxTermBytes keeps hashes and base64 out of the index.
const maxTermBytes = 40

// termOf stems an English word that is in lower case.
func termOf(word string) term { return term(words.Stem(word)) }

func isIdentifierRune(r rune) bool { return words.IsRune(r) || r == '_' }

// A tokenizer turns the text of a file into terms.
type tokenizer struct {
	thesaurus *thesaurus
	// cache has the terms of each word seen so far, as stemming is slow.
	cache map[string][]term
}

func newTokenizer() tokenizer {
	return tokenizer{loadThesaurus(), map[string][]term{}}
}

func (z tokenizer) terms(s string) (terms []term) {
	z.eachTerm(s, func(_ int, t term) { terms = append(terms, t) })
	return terms
}

// eachTerm calls visit with each term of s and the offset of its word.
func (z tokenizer) eachTerm(s string, visit func(offset int, t term)) {
	// The latest term is held back, as the next word may join it: "log" and "out" make "logout".
	var pending term
	pendingAt := 0
	for at, word := range words.Split(s) {
		if len(word) <= maxSecondPartBytes && pending != "" {
			if joined, ok := z.thesaurus.joinWords(pending, strings.ToLower(word)); ok {
				pending = joined
				continue
			}
		}
		if pending != "" {
			visit(pendingAt, pending)
		}
		pending, pendingAt = "", at
		if terms := z.termsOfWord(word); len(terms) > 0 {
			for _, t := range terms[:len(terms)-1] {
				visit(at, t)
			}
			pending = terms[len(terms)-1]
		}
	}
	if pending != "" {
		visit(pendingAt, pending)
	}
}

// termsOfWord returns one term for an English word, and none for a stop word. It translates
// a Korean word, so that a request in either language finds it.
func (z tokenizer) termsOfWord(word string) []term {
	terms, ok := z.cache[word]
	if ok {
		return terms
	}
	if words.IsKorean(word) {
		terms = translate(word)
	} else if lower := strings.ToLower(word); len(word) <= maxTermBytes && !words.IsStop(lower) {
		terms = []term{termOf(lower)}
	}
	z.cache[word] = terms
	return terms
}

// translate returns the first translation of each stem in a Korean word. A stem that the lexicon lacks stays Korean.
func translate(word string) (terms []term) {
	for _, s := range loadKorean().stems(word) {
		if !s.inLexicon {
			terms = append(terms, term(s.korean))
		} else if len(s.english) > 0 {
			terms = append(terms, termOf(s.english[0]))
		}
	}
	return terms
}
