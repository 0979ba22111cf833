// Package text holds what every other package needs to know about text: lines,
// positions, edits, differences and how to show it safely.
//
// Text is the raw bytes of a file. It may hold a byte order mark, any mix of LF,
// CRLF and lone CR, and bytes that are not UTF-8; nothing here normalises it.
package text

import (
	"iter"
	"slices"
	"strings"
	"unicode"
)

// MaxSource is the size in bytes of the largest file that is analysed or patched.
const MaxSource = 10 << 20

// MaxFindings is the most findings that fixpack's rules, or one linter, may report in one file.
const MaxFindings = 100_000

// BOM is the UTF-8 byte order mark.
const BOM = "\uFEFF"

// IsBinary reports whether s holds a NUL byte.
func IsBinary(s string) bool { return strings.IndexByte(s, 0) >= 0 }

// IsWordRune reports whether r is a letter, a digit or an underscore.
func IsWordRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// Words returns the runs of word runes in s.
func Words(s string) []string {
	return strings.FieldsFunc(s, func(r rune) bool { return !IsWordRune(r) })
}

// Lines splits s into lines, each with its line end. A final line end starts no new line.
func Lines(s string) []string {
	return slices.AppendSeq(make([]string, 0, strings.Count(s, "\n")+1), EachLine(s))
}

// EachLine yields what Lines returns.
func EachLine(s string) iter.Seq[string] {
	return func(yield func(string) bool) {
		// Most files have no CR, and there a vectorised search finds the line ends.
		hasCR := strings.IndexByte(s, '\r') >= 0
		for rest := s; rest != ""; {
			n := len(rest)
			if hasCR {
				n = NextLine(rest, 0)
			} else if lf := strings.IndexByte(rest, '\n'); lf >= 0 {
				n = lf + 1
			}
			if !yield(rest[:n]) {
				return
			}
			rest = rest[n:]
		}
	}
}

// appendLineStarts appends base plus the offset that follows each line end in s.
func appendLineStarts(starts []int, s string, base int) []int {
	for line := range EachLine(s) {
		base += len(line)
		if line[len(line)-1] == '\n' || line[len(line)-1] == '\r' {
			starts = append(starts, base)
		}
	}
	return starts
}

// LineStartAfterBOM is like [LineStart], except that the first line begins after any byte order mark.
func LineStartAfterBOM(s string, offset int) int {
	start := LineStart(s, offset)
	if start == 0 && strings.HasPrefix(s, BOM) {
		return len(BOM)
	}
	return start
}

// LineStart returns the offset at which the line that holds offset begins.
func LineStart(s string, offset int) int {
	for offset > 0 && s[offset-1] != '\n' && s[offset-1] != '\r' {
		offset--
	}
	return offset
}

// LineEnd returns the offset of the first line end at or after offset, or len(s).
func LineEnd(s string, offset int) int {
	for offset < len(s) && s[offset] != '\n' && s[offset] != '\r' {
		offset++
	}
	return offset
}

// NextLine returns the offset at which the line after offset begins, or len(s).
func NextLine(s string, offset int) int {
	end := LineEnd(s, offset)
	if strings.HasPrefix(s[end:], "\r\n") {
		return end + 2
	}
	return min(end+1, len(s))
}

// EOL returns the first line end in s, or LF if there is none.
func EOL(s string) string {
	if end := LineEnd(s, 0); end < len(s) {
		return s[end:NextLine(s, end)]
	}
	return "\n"
}

// TrimEOL returns line without its line end.
func TrimEOL(line string) string {
	return strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
}

// Indent returns the spaces and tabs that line begins with.
func Indent(line string) string {
	n := 0
	for n < len(line) && (line[n] == ' ' || line[n] == '\t') {
		n++
	}
	return line[:n]
}

// Common returns the lengths of the longest prefix that a and b share, and of
// the longest suffix that the rest of them shares.
func Common(a, b string) (prefix, suffix int) {
	// Whole blocks compare many times faster than single bytes.
	const block = 256
	for min(len(a), len(b))-prefix >= block && a[prefix:prefix+block] == b[prefix:prefix+block] {
		prefix += block
	}
	for prefix < min(len(a), len(b)) && a[prefix] == b[prefix] {
		prefix++
	}
	i, j := len(a), len(b)
	for min(i, j)-prefix >= block && a[i-block:i] == b[j-block:j] {
		i, j = i-block, j-block
	}
	for min(i, j) > prefix && a[i-1] == b[j-1] {
		i, j = i-1, j-1
	}
	return prefix, len(a) - i
}
