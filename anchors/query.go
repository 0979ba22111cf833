package anchors

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/fixpack/fixpack/internal/words"
)

// A request is read up to these limits, which bound the time that it takes.
const (
	maxRequestBytes = 4096
	maxQueryWords   = 40
)

// A word of the request has a weight of 1, unless one of these lowers it.
const (
	// commonWordWeight is for words such as "fix", which many requests have.
	commonWordWeight = 0.3
	// verbWeight is for the word in the verb's position, which tells what to do more than where.
	verbWeight = 0.4
)

// locatives are the stop words after which a request says where the change goes.
var locatives = strings.Fields("at in on inside within during when while after before upon for")

// A query is a parsed request.
type query struct {
	thesaurus *thesaurus
	korean    *koreanStemmer
	// lexicon has the English entries of [Options.Lexicon]. The Korean ones are in korean.
	lexicon  map[term][]string
	words    []queryWord
	mentions []mention
	// roles is the set of the roles of all its words.
	roles role
	// intent is what kind of request it is.
	intent intent
}

// A queryWord is one word of a request, or one stem of a Korean word.
type queryWord struct {
	// text is the word in lower case, not stemmed and not translated.
	text string
	// variants are its own term and its translations, likeliest first. expand finds more.
	variants []variant
	// weight is how much the word says about the code that is meant.
	weight float64
	// isLocation says that the word tells where the change goes, as in "at sign-up".
	isLocation bool
	// isPrefix says that it is in the prefix of a commit subject, as in "fix(auth): …".
	isPrefix bool
	// loanword is set for a Korean word that the lexicon lacks.
	loanword *loanword
}

// term returns the word's likeliest meaning.
func (w *queryWord) term() term { return w.variants[0].term }

type requestPatterns struct {
	// noise matches URLs and ticket numbers.
	noise *regexp.Regexp
	// prefix matches the start of a commit subject: "fix(auth):", "net/http: " or "[mail]".
	prefix *regexp.Regexp
	// code matches a name that is written as code. A capital in mid-sentence counts, as in "close the Session".
	code *regexp.Regexp
}

var patterns = sync.OnceValue(func() requestPatterns {
	return requestPatterns{
		noise:  regexp.MustCompile(`(?i)https?://\S+|#\d+|^\W*[a-z]+-\d+\b\W*`),
		prefix: regexp.MustCompile(`(?i)^\s*(?:(?:feat|fix|bugfix|chore|perf|refactor|style|bug|enh|maint)(?:\(([^)]*)\))?!?:|([\w./, -]{1,40}):\s|\[([^]]*)\])`),
		code:   regexp.MustCompile("`[^`]+`|" + `[\w.]*(?:\w\.\w|_|[a-z][A-Z]|[A-Z]{2}[a-z]{2})[\w.]*|[\w.]+\(|\b [A-Z][a-z][\w.]*`),
	}
})

func parseRequest(request string, lexicon map[string][]string) *query {
	q := &query{thesaurus: loadThesaurus(), korean: loadKorean(), lexicon: map[term][]string{}}
	q.addLexicon(lexicon)
	request = norm.NFC.String(request[:min(len(request), maxRequestBytes)])
	request = patterns().noise.ReplaceAllString(request, " ")
	q.mentions = findMentions(request)

	// In "fix(auth): …" and "net/http: …", the prefix says where the change goes.
	if prefix := patterns().prefix.FindStringSubmatch(request); prefix != nil && len(prefix[0]) < len(request) {
		q.addWords(strings.Join(prefix[1:], " "))
		for i := range q.words {
			q.words[i].isPrefix = true
		}
		request = request[len(prefix[0]):]
	}
	afterPrefix := len(q.words)
	q.addWords(request)
	q.applyRoles()
	discountVerb(q.words[afterPrefix:])
	q.intent = findIntent(request)
	q.mergeRepeats()
	return q
}

func (q *query) addLexicon(lexicon map[string][]string) {
	korean := map[string][]string{}
	for _, key := range sortedKeys(lexicon) {
		meanings := words.List(strings.Join(lexicon[key], " "))
		if word := norm.NFC.String(key); words.IsKorean(word) {
			korean[word] = meanings
		} else {
			q.lexicon[termOf(word)] = meanings
		}
	}
	q.korean = q.korean.withEntries(korean)
}

// addWords adds the words of s. It goes clause by clause, as a location ends with its clause.
func (q *query) addWords(s string) {
	for clause := range strings.FieldsFuncSeq(s, func(r rune) bool { return strings.ContainsRune(",;—\n", r) }) {
		q.addClause(words.List(clause))
	}
}

func (q *query) addClause(rest []string) {
	inLocation := false
	start := len(q.words)
	for len(rest) > 0 {
		var used int
		if words.IsKorean(rest[0]) {
			used = q.addKorean(rest, start)
		} else {
			used, inLocation = q.addEnglish(rest, inLocation)
		}
		rest = rest[used:]
	}
}

// addEnglish adds the first word of rest, or the first two if they make one. It returns how
// many it used, and whether the next word is part of a location. A location begins after a
// word such as "in" or "when", and ends at the next stop word that is not an article.
func (q *query) addEnglish(rest []string, inLocation bool) (used int, nextInLocation bool) {
	word := strings.ToLower(rest[0])
	if words.IsStop(word) {
		isArticle := word == "a" || word == "an" || word == "the"
		return 1, slices.Contains(locatives, word) || inLocation && isArticle
	}
	t := termOf(word)
	used = 1
	if len(rest) > 1 {
		if joined, ok := q.thesaurus.joinWords(t, strings.ToLower(rest[1])); ok {
			t = joined
			word = string(joined)
			used = 2
		}
	}
	w := queryWord{text: word, variants: []variant{{t, sameWord}}, weight: 1, isLocation: inLocation}
	for _, meaning := range q.lexicon[t] {
		w.variants = append(w.variants, variant{termOf(meaning), sameWord})
	}
	q.words = append(q.words, w)
	return used, inLocation
}

// addKorean adds the stems of the first word of rest, or of the first two if they make one,
// and returns how many it used. Korean marks a location by a suffix, which may stand alone,
// as in 가입 시. The location is all of the clause so far, which begins at q.words[clause].
func (q *query) addKorean(rest []string, clause int) (used int) {
	word := rest[0]
	used = 1
	if len(rest) > 1 && q.korean.isOneWord(word, rest[1]) {
		word += rest[1]
		used = 2
	}
	stems := q.korean.stems(word)
	for _, s := range stems {
		if len(s.english) > 0 || !s.inLexicon {
			q.words = append(q.words, koreanQueryWord(s))
		}
	}
	// In 가입시 the 시 is a suffix, but in 표시 and 캐시 it is the end of the stem.
	endsInStem := len(stems) > 0 && strings.HasSuffix(word, stems[len(stems)-1].korean)
	if hasLocationSuffix(word) && !endsInStem {
		q.markAsLocation(clause)
	}
	return used
}

func koreanQueryWord(s koreanStem) queryWord {
	w := queryWord{text: s.korean, weight: 1}
	if !s.inLexicon {
		w.loanword = newLoanword(s.wholeWord, s.korean)
	}
	weight := sameWord
	for _, meaning := range s.english {
		w.variants = append(w.variants, variant{termOf(meaning), weight})
		weight = laterTranslation
	}
	w.variants = append(w.variants, variant{term(s.korean), sameWord})
	return w
}

// markAsLocation marks q.words[from:].
func (q *query) markAsLocation(from int) {
	for i := from; i < len(q.words); i++ {
		q.words[i].isLocation = true
	}
}

// applyRoles collects the roles of the words, and lowers the weights of the common ones.
func (q *query) applyRoles() {
	for i := range q.words {
		w := &q.words[i]
		roles := q.thesaurus.roles[w.term()]
		q.roles |= roles
		if roles&common != 0 && !w.isLocation {
			w.weight = commonWordWeight
		}
	}
}

// discountVerb lowers the weight of the verb, which is the first word in English and the last in Korean.
func discountVerb(sentence []queryWord) {
	if len(sentence) < 2 {
		return
	}
	verb := &sentence[0]
	if last := &sentence[len(sentence)-1]; words.IsKorean(last.text) {
		verb = last
	}
	verb.weight = min(verb.weight, verbWeight)
}

// mergeRepeats keeps one of each word, with the highest of its weights, and at most maxQueryWords in all.
func (q *query) mergeRepeats() {
	var kept []queryWord
	for _, w := range q.words {
		i := slices.IndexFunc(kept, func(k queryWord) bool { return k.variants[0] == w.variants[0] })
		if i >= 0 {
			kept[i].weight = max(kept[i].weight, w.weight)
			kept[i].isLocation = kept[i].isLocation || w.isLocation
		} else if len(kept) < maxQueryWords {
			kept = append(kept, w)
		}
	}
	q.words = kept
}

// has reports whether t is the likeliest meaning of one of the words.
func (q *query) has(t term) bool {
	return slices.ContainsFunc(q.words, func(w queryWord) bool { return w.term() == t })
}

// isAboutLooks reports whether the request has a word such as "show" or "button".
func (q *query) isAboutLooks() bool { return q.roles&(shows|visual) != 0 }

// lengthFactor makes each word of a long request count for less, as its words are not independent evidence.
func (q *query) lengthFactor() float64 {
	const damping = 0.4
	length := 0.0
	for _, w := range q.words {
		length += w.weight
	}
	return math.Pow(max(1, length), -damping)
}
