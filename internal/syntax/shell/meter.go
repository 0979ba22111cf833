package shell

import (
	"io"
	"runtime"

	"github.com/fixpack/fixpack/internal/syntax/flat"
)

const (
	// maxCalls is how deep the library's parser may recurse. A level of nesting takes between 3 and 30 calls.
	maxCalls = 10_000
	// maxTokens bounds the library's tree, which takes up to about 200 bytes for each.
	maxTokens = 2_500_000
)

// A meter hands a script to the library's parser, which has no limits of its own, and stops one that passes ours.
// The parser reads a kilobyte at a time, from wherever it is in its recursion.
type meter struct {
	rest     []byte
	tokens   int
	previous byte
}

// endsToken holds the characters after which a word, a part of one or a command can begin.
const endsToken = " \t\n;&|()<>$`\"'\\=[{,+-*/%^!?:~"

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
		isIndent := c == m.previous && isOneOf(c, " \t")
		if !isIndent && isOneOf(c, endsToken) {
			m.tokens++
		}
		m.previous = c
	}
	if m.tokens > maxTokens {
		return 0, flat.TooLarge
	}
	return n, nil
}
