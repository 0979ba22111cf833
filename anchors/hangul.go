package anchors

// A syllable is a Hangul block taken apart. Each part is its index in Unicode's order.
type syllable struct{ initial, vowel, final rune }

const (
	vowelCount = 21
	finalCount = 28

	initialL, initialS, initialSilent = 5, 9, 11

	vowelA, vowelEo, vowelYeo, vowelO, vowelWa = 0, 4, 6, 8, 9
	vowelU, vowelWo, vowelEu, vowelI           = 13, 14, 18, 20

	finalN, finalL, finalM, finalB, finalSS = 4, 8, 16, 17, 20
)

func split(r rune) syllable {
	r -= '가'
	return syllable{r / (vowelCount * finalCount), r / finalCount % vowelCount, r % finalCount}
}

func (s syllable) with(final rune) string {
	return string('가' + (s.initial*vowelCount+s.vowel)*finalCount + final)
}

// conjugate returns the shapes that a verb's root takes where an ending fuses with
// its last syllable: 바꾸 becomes 바꾼, 바꿀, 바꿔, 바꿨 and so on.
func conjugate(root string) []string {
	runes := []rune(root)
	head, end := runes[:len(runes)-1], runes[len(runes)-1]
	last := split(end)
	if !isHangul(end) || last.final != 0 && last.final != finalL {
		return []string{root}
	}
	forms := []string{root}
	for _, final := range []rune{0, finalN, finalL, finalM, finalB} {
		forms = append(forms, string(head)+last.with(final))
	}
	if last.final == finalL {
		return forms
	}
	fusedHead, fused := fuse(head, end)
	return append(forms, fusedHead+fused.with(0), fusedHead+fused.with(finalSS))
}

// fuse returns a root that ends in a vowel as it is before 아 or 어.
func fuse(head []rune, end rune) (string, syllable) {
	last := split(end)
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
		before := split(head[len(head)-1])
		if before.vowel == vowelA || before.vowel == vowelO {
			last.vowel = vowelA
		}
		if end == '르' { // 자르 becomes 잘라
			return string(head[:len(head)-1]) + before.with(finalL), last
		}
	}
	return string(head), last
}
