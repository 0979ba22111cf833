package anchors

import (
	"math/bits"
	"slices"
	"strings"
	"sync"
)

// Korean programmers write many English words by their sound: 블루프린트, 체크섬, 어댑터.
// No lexicon can list them all, so a word that it lacks is sounded out against the
// words of the code.

// The ways in which English spells each Hangul letter, in Unicode's order of the letters.
// A dash is silence, and an empty place is a letter that loanwords do not use.
const (
	initialSpellings = `g gg gu gh|g k c|n nn kn|d dd th|d t|r rr l ll wr|m mm|b bb v|b p|s ss c sc sh th|s c th|-|j g dg z s|j z|ch tch t|c k ck cc ch q|t tt th|p pp f ff ph|h wh`
	vowelSpellings   = `a ar i y o|a ai|a ya|a|e er o or u ur ure a ar ir ou|e ea a ai ay|io ia ure u er|e ye|o or oa ow au aw a|wa ua wi|wa||o ow yo|u oo o ou ew ue|wo wor wa uo|we wa ue|wi ui ue wee i|u ew ue ou|- e||i e y ee ea ie ey a`
	finalSpellings   = `-|c k ck g|||n nn ne|||t d|l ll le||||||||m mm me mb mn|p pp b||t tt||ng n`
)

// cutEndings are what the stemmer may have taken off a word of the code.
var cutEndings = []string{"", "e", "s", "er", "or", "ing", "ion", "ation", "ator", "izer", "ment", "al", "ent", "ence"}

var spellings = sync.OnceValue(func() (s struct{ initials, vowels, finals [][]string }) {
	read := func(table string) (letters [][]string) {
		for letter := range strings.SplitSeq(table, "|") {
			ways := strings.Fields(letter)
			for i := range ways {
				ways[i] = strings.TrimPrefix(ways[i], "-")
			}
			letters = append(letters, ways)
		}
		return append(letters, make([][]string, finalCount)...)
	}
	s.initials, s.vowels, s.finals = read(initialSpellings), read(vowelSpellings), read(finalSpellings)
	return s
})

// A loanword is a Korean word as sounds: for each letter, the ways to spell it in English.
type loanword struct {
	letters [][]string
	// shortest is the fewest letters that the word may have. The rest may be particles.
	shortest int
}

const lettersPerSyllable = 3

// soundOut takes apart a word that was written as written and is at least stem.
func soundOut(stem, written string) loanword {
	w := loanword{shortest: lettersPerSyllable * len([]rune(stem))}
	var previous syllable
	for _, r := range written {
		s := split(r)
		initial, vowel := spellings().initials[s.initial], spellings().vowels[s.vowel]
		// One l is written twice (블루), and one vowel as two (페이지, 마운트).
		if s.initial == initialL && previous.final == finalL {
			initial = []string{""}
		}
		if s.initial == initialS && s.vowel == vowelYeo { // 파티션
			initial = append([]string{"t"}, initial...)
		}
		if s.initial == initialSilent && len(w.letters) > 0 && (s.vowel == vowelI || s.vowel == vowelU) {
			vowel = append([]string{""}, vowel...)
		}
		w.letters, previous = append(w.letters, initial, vowel, spellings().finals[s.final]), s
	}
	return w
}

// soundsLike reports whether t may be the word's English original.
func (w loanword) soundsLike(t term) bool {
	// Shorter words sound like too many Korean ones.
	const shortestOriginal = 4
	if len(t) < shortestOriginal || len(t) > longestTerm || advance(advance(1, string(t), w.letters[0]), string(t), w.letters[1]) == 0 {
		return false
	}
	english := strings.ReplaceAll(string(t), "x", "ks")
	if len(t) == shortestOriginal {
		return w.spells(english)
	}
	return slices.ContainsFunc(cutEndings, func(ending string) bool { return w.spells(english + ending) })
}

func (w loanword) spells(english string) bool {
	reached := uint64(1)
	for i, letter := range w.letters {
		if reached = advance(reached, english, letter); reached == 0 {
			break
		}
		if read := i + 1; read >= w.shortest && read%lettersPerSyllable == 0 && reached&(1<<len(english)) != 0 {
			return true
		}
	}
	return false
}

// advance returns the offsets in english that one more letter leads to, from those
// reached so far. Both are sets of bits.
func advance(reached uint64, english string, ways []string) (next uint64) {
	for ; reached != 0; reached &= reached - 1 {
		at := bits.TrailingZeros64(reached)
		for _, way := range ways {
			if strings.HasPrefix(english[at:], way) {
				next |= 1 << (at + len(way))
			}
		}
	}
	return next
}
