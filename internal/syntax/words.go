package syntax

// leadingWord returns the word that s begins with, which may be empty.
func leadingWord(s string) string { return s[:wordLength(s)] }

func wordLength(s string) (n int) {
	for n < len(s) && isWordByte(s[n]) {
		n++
	}
	return n
}

func isWordByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '_' || c >= 0x80
}
