package anchors

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"
)

// A request is read up to these limits, which bound the time that it takes.
const (
	longestRequest = 4096 // bytes
	mostConcepts   = 40
)

// How much less than another a word of the request may count.
const (
	lightWord = 0.3
	// verbWord is for the verb, which tells what is to be done more than where.
	verbWord = 0.75
	// laterWord is lost with each word before it, down to lastWord: a request leads with its subject.
	laterWord, lastWord = 0.012, 0.8
	// partDamping keeps a name of four words from counting as four independent ones.
	partDamping = 0.4
)

// A concept is one word of a request, and the terms that may stand for it in code.
type concept struct {
	// word is as the request has it, and readings[0] is its plain meaning.
	word     string
	readings []reading
	// weight is how much the word says about the code that is meant.
	weight float64
	// place says that the word tells where the change goes, as in "at sign-up".
	place bool
	// sound is set for a Korean word that the lexicon lacks.
	sound *loanword
}

// A query is a request taken apart.
type query struct {
	*thesaurus
	korean   *koreanReader
	lexicon  map[term][]string
	concepts []concept
	mentions []mention
	// verb is what the request does, and roles are those of all its words.
	verb, roles role
}

var patterns = sync.OnceValue(func() (p struct{ noise, prefix, code *regexp.Regexp }) {
	p.noise = regexp.MustCompile(`(?i)https?://\S+|#\d+|^\W*[a-z]+-\d+\b\W*`)
	p.prefix = regexp.MustCompile(`(?i)^\s*(?:(?:feat|fix|bugfix|chore|perf|refactor|style|bug|enh|maint)(?:\(([^)]*)\))?!?:|([\w./, -]{1,40}):\s|\[([^]]*)\])`)
	// The last choice is a capital in mid-sentence, as in "close the Session".
	p.code = regexp.MustCompile("`[^`]+`|" + `[\w.]*(?:\w\.\w|_|[a-z][A-Z]|[A-Z]{2}[a-z]{2})[\w.]*|[\w.]+\(|\b [A-Z][a-z][\w.]*`)
	return p
})

func parseRequest(request string, lexicon map[string][]string) *query {
	q := &query{thesaurus: loadThesaurus(), korean: loadKorean(), lexicon: map[term][]string{}}
	q.learn(lexicon)
	request = patterns().noise.ReplaceAllString(norm.NFC.String(request[:min(len(request), longestRequest)]), " ")
	q.mentions = findMentions(request)

	// In "fix(auth): …" and "net/http: …", the prefix names a place.
	if match := patterns().prefix.FindStringSubmatch(request); match != nil && len(match[0]) < len(request) {
		q.read(strings.Join(match[1:], " "))
		q.markPlaces(0)
		request = request[len(match[0]):]
	}
	first := len(q.concepts)
	q.read(request)
	q.findVerb(q.concepts[first:])
	q.dropRepeats()
	q.discount()
	return q
}

func (q *query) learn(lexicon map[string][]string) {
	korean := map[string][]string{}
	for _, key := range sortedKeys(lexicon) {
		meanings := wordList(strings.Join(lexicon[key], " "))
		if word := norm.NFC.String(key); isKorean(word) {
			korean[word] = meanings
		} else {
			q.lexicon[termOf(word)] = meanings
		}
	}
	q.korean = q.korean.extend(korean)
}

// read adds the concepts of each clause of s.
func (q *query) read(s string) {
	for clause := range strings.FieldsFuncSeq(s, func(r rune) bool { return strings.ContainsRune(",;—\n", r) }) {
		list, inPlace, phrase := wordList(clause), false, len(q.concepts)
		for len(list) > 0 {
			before, used := len(q.concepts), 0
			if isKorean(list[0]) {
				used = q.readKorean(list, phrase)
			} else {
				used, inPlace = q.readEnglish(list, inPlace)
			}
			if list = list[used:]; len(q.concepts) > before {
				phrase = before
			}
		}
	}
}

// readEnglish reads the first of list, and returns how many words it took and whether
// the next one goes on naming a place.
func (q *query) readEnglish(list []string, inPlace bool) (int, bool) {
	word := strings.ToLower(list[0])
	if r := q.fillers[word]; r != 0 {
		return 1, r&locative != 0 || inPlace && slices.Contains([]string{"a", "an", "the"}, word)
	}
	t, used := termOf(word), 1
	if len(list) > 1 {
		if joined, ok := q.phrasal(t, strings.ToLower(list[1])); ok {
			t, word, used = joined, string(joined), 2
		}
	}
	c := concept{word: word, readings: []reading{{t, sameWord}}, weight: 1, place: inPlace}
	for _, meaning := range q.lexicon[t] {
		c.readings = append(c.readings, reading{termOf(meaning), sameWord})
	}
	q.concepts = append(q.concepts, c)
	return used, inPlace
}

// readKorean reads the first of list, and returns how many words it took. The last
// word that meant anything has its concepts from phrase on.
func (q *query) readKorean(list []string, phrase int) (used int) {
	word, used := list[0], 1
	if len(list) > 1 && q.korean.joins(word, list[1]) {
		word, used = word+list[1], 2
	}
	stems := q.korean.stems(word)
	if len(stems) > 0 {
		phrase = len(q.concepts)
	}
	for _, s := range stems {
		if c := koreanConcept(s); len(s.english) > 0 || !s.known {
			q.concepts = append(q.concepts, c)
		}
	}
	// 표시 and 캐시 end as 가입시 does.
	if closesPlace(word) && (len(stems) == 0 || !strings.HasSuffix(word, stems[len(stems)-1].korean)) {
		q.markPlaces(phrase)
	}
	return used
}

func koreanConcept(s stem) concept {
	c := concept{word: s.korean, weight: 1}
	if !s.known {
		c.sound = new(soundOut(s.korean, s.written))
	}
	weight := sameWord
	for _, meaning := range s.english {
		c.readings = append(c.readings, reading{termOf(meaning), weight})
		weight = laterSense
	}
	c.readings = append(c.readings, reading{term(s.korean), sameWord})
	return c
}

func (q *query) markPlaces(from int) {
	for i := from; i < len(q.concepts); i++ {
		q.concepts[i].place = true
	}
}

// findVerb looks where each language puts the verb: first in English, last in Korean.
// With no verb of another kind there, a request asks for a change.
func (q *query) findVerb(concepts []concept) {
	q.verb = changes
	for i := range q.concepts {
		c := &q.concepts[i]
		q.roles |= q.roleOf(c)
		if q.roleOf(c)&light != 0 {
			c.weight = lightWord
		}
	}
	if len(concepts) == 0 {
		return
	}
	verb := &concepts[0]
	if last := &concepts[len(concepts)-1]; isKorean(last.word) {
		verb = last
	}
	if r := q.roleOf(verb) & (creates | changes | deletes | shows); r != 0 {
		q.verb, verb.weight = r, lightWord
	} else if len(concepts) > 1 {
		verb.weight = min(verb.weight, verbWord)
	}
}

// discount lowers the weights of the parts of a mentioned name, and of later words.
func (q *query) discount() {
	shares := map[string]float64{}
	for _, m := range q.mentions {
		parts := wordList(m.name)
		for _, part := range parts {
			shares[strings.ToLower(part)] = math.Pow(float64(len(parts)), -partDamping)
		}
	}
	for i := range q.concepts {
		c := &q.concepts[i]
		if share, isPart := shares[c.word]; isPart {
			c.weight = min(c.weight, share)
		}
		c.weight *= max(lastWord, 1-laterWord*float64(i))
	}
}

func (q *query) roleOf(c *concept) role { return q.thesaurus.roles[c.readings[0].term] }

func (q *query) dropRepeats() {
	var kept []concept
	for _, c := range q.concepts {
		i := slices.IndexFunc(kept, func(k concept) bool { return k.readings[0] == c.readings[0] })
		if i >= 0 {
			kept[i].weight, kept[i].place = max(kept[i].weight, c.weight), kept[i].place || c.place
		} else if len(kept) < mostConcepts {
			kept = append(kept, c)
		}
	}
	q.concepts = kept
}
