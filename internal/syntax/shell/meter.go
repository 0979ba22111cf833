package shell

import (
	"io"
	"runtime"

	"github.com/fixpack/fixpack/internal/syntax/flat"
)

const (
	// maxCalls is how deep the library's parser may recurse. A level of nesting takes up to about 30 calls.
	maxCalls = 10_000
	// maxWords bounds the library's tree, in which a word takes about 110 bytes.
	maxWords = 3_500_000
)

// A meter hands a script to the library's parser, which has no limits of its own, and stops one that passes ours.
// The parser reads a kilobyte at a time, from wherever it is in its recursion.
type meter struct {
	rest     []byte
	words    int
	previous byte
}

func (m *meter) Read(buffer []byte) (int, error) {
	var caller [1]uintptr
	if runtime.Callers(maxCalls, caller[:]) > 0 {
		return 0, flat.TooDeep
	}
	if len(m.rest) == 0 {
		return 0, io.EOF
	}
	n := copy(buffer, m.rest)
	m.rest = m.rest[n:]
	for _, c := range buffer[:n] {
		m.words += wordsAfter(m.previous, c)
		m.previous = c
	}
	if m.words > maxWords {
		return 0, flat.TooLarge
	}
	return n, nil
}

// wordsAfter returns the size, in words, of the most that can begin at the character c.
func wordsAfter(previous, c byte) int {
	switch c {
	case ' ', '\t':
		if previous == ' ' || previous == '\t' || previous == '\n' {
			return 0
		}
		return 1
	case '\n', ';', '&', '|', '(', '`': // a command
		return 3
	case '$', '<', '>', '=': // an expansion, a redirection or an assignment
		return 2
	case '"', '\'', '\\', '[', ',', '+', '-', '*', '/', '%', '^', '!', '?', ':', '~': // a part of a word, or an operand
		return 1
	}
	return 0
}
