package anchors

import "github.com/fixpack/fixpack/internal/words"

// A syllable is a Hangul character split into its letters: an initial consonant, a vowel and
// a final consonant. Each is an index in Unicode's order, and a final of 0 means none.
type syllable struct{ initial, vowel, final rune }

const (
	vowelCount = 21
	finalCount = 28
)

// The indices of the letters that the rules for verbs and loanwords name.
const (
	initialL      = 5  // ㄹ
	initialS      = 9  // ㅅ
	initialSilent = 11 // ㅇ

	vowelA   = 0  // ㅏ
	vowelEo  = 4  // ㅓ
	vowelYeo = 6  // ㅕ
	vowelO   = 8  // ㅗ
	vowelWa  = 9  // ㅘ
	vowelU   = 13 // ㅜ
	vowelWo  = 14 // ㅝ
	vowelEu  = 18 // ㅡ
	vowelI   = 20 // ㅣ

	noFinal = 0
	finalN  = 4  // ㄴ
	finalL  = 8  // ㄹ
	finalM  = 16 // ㅁ
	finalB  = 17 // ㅂ
	finalSS = 20 // ㅆ
)

func decompose(r rune) syllable {
	r -= '가'
	return syllable{r / (vowelCount * finalCount), r / finalCount % vowelCount, r % finalCount}
}

// withFinal returns the character that s makes with another final consonant.
func (s syllable) withFinal(final rune) string {
	return string('가' + (s.initial*vowelCount+s.vowel)*finalCount + final)
}

// conjugate returns a verb's root, and the forms that it takes where an ending merges into
// its last syllable: 바꾸 becomes 바꾼, 바꿀, 바꿔, 바꿨 and so on.
func conjugate(root string) []string {
	runes := []rune(root)
	head, end := runes[:len(runes)-1], runes[len(runes)-1]
	last := decompose(end)
	forms := []string{root}
	if !words.IsHangul(end) || last.final != noFinal && last.final != finalL {
		return forms
	}
	for _, final := range []rune{noFinal, finalN, finalL, finalM, finalB} {
		forms = append(forms, string(head)+last.withFinal(final))
	}
	if last.final == finalL {
		return forms
	}
	newHead, newLast := contract(head, end)
	return append(forms, newHead+newLast.withFinal(noFinal), newHead+newLast.withFinal(finalSS))
}

// contract merges the ending 아 or 어 into a root that ends in a vowel: 바꾸 becomes 바꿔.
// It takes and returns the root in two parts, of which the second is the last syllable.
func contract(head []rune, end rune) (string, syllable) {
	last := decompose(end)
	switch last.vowel {
	case vowelI:
		last.vowel = vowelYeo
	case vowelU:
		last.vowel = vowelWo
	case vowelO:
		last.vowel = vowelWa
	case vowelEu:
		last.vowel = vowelEo
		if len(head) == 0 {
			break
		}
		before := decompose(head[len(head)-1])
		if before.vowel == vowelA || before.vowel == vowelO {
			last.vowel = vowelA
		}
		if end == '르' { // 자르 becomes 잘라
			return string(head[:len(head)-1]) + before.withFinal(finalL), last
		}
	}
	return string(head), last
}
