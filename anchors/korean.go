package anchors

import (
	"slices"
	"strings"
	"sync"
)

// Particles follow nouns, and endings follow verbs and the nouns that take 하다 or 되다.
// Several can follow one another: 추가+해+주+세요.
const (
	particles = `이 가 은 는 을 를 의 에 에서 에게 한테 께 로 으로 로서 로써 와 과 랑 이랑 하고 도 만 까지 부터 마다 보다 처럼
		나 이나 라도 조차 밖에 들 별 순 용 당 시 때 중 후 전 뒤 내 간 인 일 임 이면 면 이고 이다 입니다 라는 이라는 라고 대로`
	endings = `하 해 했 한 할 함 합 되 돼 됐 된 될 됨 됩 시키 시켜 시킨 시킬 시켰 적 화 성 있 않 못 어 아 여 었 았 였 겠 으 지 져 졌 진 질
		다 니다 습 고 게 기 음 도록 며 서 야 요 자 라 려 던 데 거나 니 세요 십시오 시오 주 줘 준 줄 줍 래 까 봐 보 싶 므로 는지 더니 지만 면서 네 죠 드 립 드려 놓 놔 냐 버리 버려 두 둬`
	// These close a phrase that says where or when: 가입 시, 저장할 때, 목록에서.
	placeWords = `시 때 에서 중 후 뒤 하면`
)

// longestWord, in syllables, bounds the search for a word's stems.
const longestWord = 24

// A stem is an entry of the Korean lexicon.
type stem struct {
	korean  string
	english []string
	verb    bool
	// known is false for what is left of an unlisted word without its particles.
	known bool
	// written is all of an unlisted word, as what looks like a particle may be its end.
	written string
}

// A koreanReader finds the stems in Korean words.
type koreanReader struct {
	// forms maps each way of writing a stem to it, and the first map to have one wins.
	forms              []map[string]stem
	particles, endings map[string]bool
}

var loadKorean = sync.OnceValue(func() *koreanReader {
	entries := map[string][]string{}
	for line := range dataLines(koreanLexicon) {
		spellings, english, _ := strings.Cut(line, "=")
		for spelling := range strings.SplitSeq(strings.TrimSpace(spellings), ",") {
			entries[spelling] = strings.Fields(english)
		}
	}
	r := koreanReader{particles: setOf(particles), endings: setOf(particles + " " + endings)}
	return r.extend(entries)
})

func setOf(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

// extend returns a reader that also knows entries, and prefers them.
func (r *koreanReader) extend(entries map[string][]string) *koreanReader {
	nouns, verbs := map[string]stem{}, map[string]stem{}
	for _, key := range sortedKeys(entries) {
		korean := strings.TrimSuffix(strings.ReplaceAll(key, " ", ""), "하다")
		entry := stem{korean: korean, english: entries[key], known: true}
		root, isVerb := strings.CutSuffix(korean, "다")
		if !isVerb || root == "" {
			nouns[korean] = entry
			continue
		}
		entry.verb = true
		for _, form := range conjugate(root) {
			verbs[form] = entry
		}
	}
	extended := *r
	extended.forms = append([]map[string]stem{nouns, verbs}, r.forms...)
	return &extended
}

// stems returns the stems of a word: 로그인실패시 has 로그인 and 실패.
func (r *koreanReader) stems(word string) []stem {
	syllables := []rune(word)
	if len(syllables) <= longestWord {
		if found, ok := r.parse(syllables); ok {
			return found
		}
	}
	return r.salvage(syllables)
}

// parse reads all of word as stems and what may follow them, the longest stem first.
func (r *koreanReader) parse(word []rune) ([]stem, bool) {
	// from[i] is the reading of word[i:], or nil if there is none.
	from := make([][]stem, len(word)+1)
	from[len(word)] = []stem{}
	for i := len(word) - 1; i >= 0; i-- {
		for end := len(word); end > i && from[i] == nil; end-- {
			from[i] = r.readAs(word[i:end], word[end:], from[end:])
		}
	}
	return from[0], from[0] != nil
}

// readAs returns head's stem and those of rest, given the readings of rest's suffixes.
func (r *koreanReader) readAs(head, rest []rune, readings [][]stem) []stem {
	for _, forms := range r.forms {
		entry, ok := forms[string(head)]
		if !ok {
			continue
		}
		// A noun of one syllable and an ending is more likely some other word: 표준, 분기.
		tails := r.endings
		if len(head) == 1 && !entry.verb {
			tails = r.particles
		}
		for _, skip := range tailLengths(rest, tails) {
			if readings[skip] != nil {
				return append([]stem{entry}, readings[skip]...)
			}
		}
	}
	return nil
}

// tailLengths returns the lengths of the runs of tails that s begins with: all of s
// first, if it is one, and then from the empty run up.
func tailLengths(s []rune, tails map[string]bool) []int {
	const longestTail = 3
	lengths := []int{0}
	for end := 1; end <= len(s); end++ {
		if slices.ContainsFunc(lengths, func(start int) bool { return end-start <= longestTail && tails[string(s[start:end])] }) {
			lengths = append(lengths, end)
		}
	}
	if lengths[len(lengths)-1] == len(s) {
		return []int{len(s)}
	}
	return lengths
}

// salvage reads a word that the lexicon cannot account for in full. It returns the
// word less its particles, which may match a Korean comment, and the longer stems in it.
func (r *koreanReader) salvage(word []rune) (found []stem) {
	word = word[:min(len(word), longestWord)]
	if len(word) < 2 || tailLengths(word, r.endings)[0] == len(word) {
		return nil
	}
	end := 2
	for tailLengths(word[end:], r.endings)[0] != len(word)-end {
		end++
	}
	found = append(found, stem{korean: string(word[:end]), written: string(word)})
	for at := 0; at < end; {
		entry, length := r.longestStem(word[at:])
		if length >= 2 {
			found = append(found, entry)
		}
		at += max(1, length)
	}
	return found
}

func (r *koreanReader) longestStem(s []rune) (stem, int) {
	for length := min(len(s), longestWord); length > 0; length-- {
		for _, forms := range r.forms {
			if entry, ok := forms[string(s[:length])]; ok {
				return entry, length
			}
		}
	}
	return stem{}, 0
}

// joins reports whether two words are one with a space in it, as 비밀 번호를 is.
func (r *koreanReader) joins(first, second string) bool {
	joined := []rune(first + second)
	_, length := r.longestStem(joined)
	return length > len([]rune(first))+1 || length == len(joined)
}

func closesPlace(word string) bool {
	for _, closer := range strings.Fields(placeWords) {
		if strings.HasSuffix(strings.TrimRight(word, "에는"), closer) {
			return true
		}
	}
	return false
}
