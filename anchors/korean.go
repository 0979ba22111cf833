package anchors

import (
	"slices"
	"strings"
	"sync"
)

// A Korean word is one or more stems, each followed by any number of suffixes: 추가+해+주+세요.
// A suffix is a particle or an ending. Particles follow nouns. Endings follow verbs, and the
// nouns that become verbs with 하다 or 되다.
const (
	particles = `이 가 은 는 을 를 의 에 에서 에게 한테 께 로 으로 로서 로써 와 과 랑 이랑 하고 도 만 까지 부터 마다 보다 처럼
		나 이나 라도 조차 밖에 들 별 순 용 당 시 때 중 후 전 뒤 내 간 인 일 임 이면 면 이고 이다 입니다 라는 이라는 라고 대로`
	endings = `하 해 했 한 할 함 합 되 돼 됐 된 될 됨 됩 시키 시켜 시킨 시킬 시켰 적 화 성 있 않 못 어 아 여 었 았 였 겠 으 지 져 졌 진 질
		다 니다 습 고 게 기 음 도록 며 서 야 요 자 라 려 던 데 거나 니 세요 십시오 시오 주 줘 준 줄 줍 래 까 봐 보 싶 므로 는지 더니 지만 면서 네 죠 드 립 드려 놓 놔 냐 버리 버려 두 둬`
	// locationSuffixes end a phrase that says where or when: 가입 시, 저장할 때, 목록에서.
	locationSuffixes = `시 때 에 에서 중 후 뒤 하면 해도`
)

// maxSyllables bounds the search for a word's stems.
const maxSyllables = 24

// A koreanStem is an entry of the Korean lexicon, or a word that the lexicon lacks without its suffixes.
type koreanStem struct {
	korean string
	// english are its translations, likeliest first.
	english   []string
	isVerb    bool
	inLexicon bool
	// wholeWord is set for a word that the lexicon lacks. It includes the suffixes, because
	// what looks like one may be the word's own last syllable.
	wholeWord string
}

// A koreanStemmer finds the stems in Korean words.
type koreanStemmer struct {
	// tables map each form of a stem to the stem. The first table that has a form wins.
	tables    []map[string]koreanStem
	particles map[string]bool
	// suffixes are the particles and the endings.
	suffixes map[string]bool
}

var loadKorean = sync.OnceValue(func() *koreanStemmer {
	entries := map[string][]string{}
	for line := range dataLines(koreanLexicon) {
		spellings, english, _ := strings.Cut(line, "=")
		for spelling := range strings.SplitSeq(strings.TrimSpace(spellings), ",") {
			entries[spelling] = strings.Fields(english)
		}
	}
	k := koreanStemmer{particles: setOf(particles), suffixes: setOf(particles + " " + endings)}
	return k.withEntries(entries)
})

func setOf(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

// withEntries returns a stemmer that also knows entries, and prefers them.
func (k *koreanStemmer) withEntries(entries map[string][]string) *koreanStemmer {
	nouns, verbs := map[string]koreanStem{}, map[string]koreanStem{}
	for _, key := range sortedKeys(entries) {
		korean := strings.TrimSuffix(strings.ReplaceAll(key, " ", ""), "하다")
		stem := koreanStem{korean: korean, english: entries[key], inLexicon: true}
		root, isVerb := strings.CutSuffix(korean, "다")
		if !isVerb || root == "" {
			nouns[korean] = stem
			continue
		}
		stem.isVerb = true
		for _, form := range conjugate(root) {
			verbs[form] = stem
		}
	}
	extended := *k
	extended.tables = append([]map[string]koreanStem{nouns, verbs}, k.tables...)
	return &extended
}

// stems returns the stems of a word: 로그인실패시 has 로그인 and 실패.
func (k *koreanStemmer) stems(word string) []koreanStem {
	syllables := []rune(word)
	if len(syllables) <= maxSyllables {
		if found, ok := k.segment(syllables); ok {
			return found
		}
	}
	return k.guessStems(syllables)
}

// segment splits all of word into stems of the lexicon and their suffixes, and prefers
// long stems. It reports false if there is no such split.
func (k *koreanStemmer) segment(word []rune) ([]koreanStem, bool) {
	// stemsFrom[i] has the stems of word[i:], or nil if that cannot be split. It is filled from the end.
	stemsFrom := make([][]koreanStem, len(word)+1)
	stemsFrom[len(word)] = []koreanStem{}
	for i := len(word) - 1; i >= 0; i-- {
		for end := len(word); end > i && stemsFrom[i] == nil; end-- {
			stemsFrom[i] = k.segmentAt(word[i:end], word[end:], stemsFrom[end:])
		}
	}
	return stemsFrom[0], stemsFrom[0] != nil
}

// segmentAt returns the stems of head followed by rest, if head is a stem and rest is its suffixes
// and then more stems. Otherwise it returns nil. stemsFrom[i] has the stems of rest[i:].
func (k *koreanStemmer) segmentAt(head, rest []rune, stemsFrom [][]koreanStem) []koreanStem {
	for _, table := range k.tables {
		stem, ok := table[string(head)]
		if !ok {
			continue
		}
		// A noun of one syllable takes only particles. With an ending it is more likely some other word: 표준, 분기.
		allowed := k.suffixes
		if len(head) == 1 && !stem.isVerb {
			allowed = k.particles
		}
		for _, length := range suffixRunLengths(rest, allowed) {
			if stemsFrom[length] != nil {
				return append([]koreanStem{stem}, stemsFrom[length]...)
			}
		}
	}
	return nil
}

// suffixRunLengths returns, shortest first, each n for which s[:n] is nothing but suffixes.
// That includes 0. If all of s is suffixes, it returns only len(s).
func suffixRunLengths(s []rune, suffixes map[string]bool) []int {
	const maxSuffixSyllables = 3
	lengths := []int{0}
	for end := 1; end <= len(s); end++ {
		beginsSuffix := func(start int) bool { return end-start <= maxSuffixSyllables && suffixes[string(s[start:end])] }
		if slices.ContainsFunc(lengths, beginsSuffix) {
			lengths = append(lengths, end)
		}
	}
	if lengths[len(lengths)-1] == len(s) {
		return []int{len(s)}
	}
	return lengths
}

func (k *koreanStemmer) isAllSuffixes(s []rune) bool {
	return suffixRunLengths(s, k.suffixes)[0] == len(s)
}

// guessStems is for a word that segment cannot split. It returns the word without its suffixes,
// which may match a Korean comment, and then the stems of two or more syllables that are in it.
func (k *koreanStemmer) guessStems(word []rune) (found []koreanStem) {
	word = word[:min(len(word), maxSyllables)]
	if len(word) < 2 || k.isAllSuffixes(word) {
		return nil
	}
	end := 2
	for !k.isAllSuffixes(word[end:]) {
		end++
	}
	found = append(found, koreanStem{korean: string(word[:end]), wholeWord: string(word)})
	for at := 0; at < end; {
		stem, length := k.longestStem(word[at:])
		if length >= 2 {
			found = append(found, stem)
		}
		at += max(1, length)
	}
	return found
}

// longestStem returns the longest stem that s begins with, and how many syllables it takes, or 0.
func (k *koreanStemmer) longestStem(s []rune) (koreanStem, int) {
	for length := min(len(s), maxSyllables); length > 0; length-- {
		for _, table := range k.tables {
			if stem, ok := table[string(s[:length])]; ok {
				return stem, length
			}
		}
	}
	return koreanStem{}, 0
}

// isOneWord reports whether two words are one with a space in it, as 비밀 번호를 is. For that,
// a stem must reach two syllables into the second word, or to its end.
func (k *koreanStemmer) isOneWord(first, second string) bool {
	joined := []rune(first + second)
	_, length := k.longestStem(joined)
	return length > len([]rune(first))+1 || length == len(joined)
}

// hasLocationSuffix reports whether word ends in one of locationSuffixes. 는 or 도 may follow that: 시에는.
func hasLocationSuffix(word string) bool {
	bare := strings.TrimRight(word, "는도")
	for suffix := range strings.FieldsSeq(locationSuffixes) {
		if strings.HasSuffix(word, suffix) || strings.HasSuffix(bare, suffix) {
			return true
		}
	}
	return false
}
