package hunk

import (
	"slices"
	"strings"
)

// Models miscount the marks in "<<<<<<< SEARCH", so any length in this range is accepted. Longer
// delimiters must all have the same length, which lets a block hold lines that look like delimiters.
const (
	shortestDelimiter = 5
	usualDelimiter    = 7
	LongestDelimiter  = 9
)

// A Delimiter is one of the three lines that frame a SEARCH/REPLACE block.
type Delimiter struct {
	// mark is aider's character, which is the one that we write, and otherMark is Cline's.
	mark, otherMark string
	word            string
}

// The delimiters, in the order in which a block has them.
var (
	Search  = Delimiter{"<", "-", "SEARCH"}
	Divider = Delimiter{"=", "=", ""}
	Replace = Delimiter{">", "+", "REPLACE"}
)

// Length returns how many marks line has if it is this delimiter, or else 0.
func (d Delimiter) Length(line string) int {
	rest := strings.TrimLeft(line, d.mark)
	if rest == line {
		rest = strings.TrimLeft(line, d.otherMark)
	}
	n := len(line) - len(rest)
	if n < shortestDelimiter || strings.TrimSuffix(strings.TrimSpace(rest), ">") != d.word {
		return 0
	}
	return n
}

// SearchReplace formats a block under its path.
func SearchReplace(path string, before, after []string) string {
	return pathLine(path) + "\n" + strings.Join(SearchReplaceLines(before, after), "\n") + "\n"
}

// SearchReplaceLines returns the lines of a block. It lengthens the delimiters if a line
// of before or after could be mistaken for one.
func SearchReplaceLines(before, after []string) []string {
	length := delimiterLength(before, after)
	line := func(d Delimiter) []string {
		return []string{strings.TrimSpace(strings.Repeat(d.mark, length) + " " + d.word)}
	}
	return slices.Concat(line(Search), before, line(Divider), after, line(Replace))
}

// delimiterLength returns the number of marks to use so that no line of the block reads as a delimiter.
func delimiterLength(before, after []string) int {
	taken := map[int]bool{}
	for _, line := range slices.Concat(before, after) {
		n := max(Search.Length(line), Divider.Length(line), Replace.Length(line))
		taken[n] = true
		if shortestDelimiter <= n && n <= LongestDelimiter {
			taken[usualDelimiter] = true
		}
	}
	n := usualDelimiter
	for taken[n] {
		n = max(n, LongestDelimiter) + 1
	}
	return n
}

// pathLine puts backticks around a path that could be read as prose.
func pathLine(path string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./"
	dot := strings.LastIndexByte(path, '.')
	isPlain := strings.Trim(strings.ReplaceAll(path, "-", ""), plain) == "" && !strings.HasPrefix(path, "-")
	hasExtension := 0 <= dot && dot+1 < len(path) && path[dot+1] >= 'A'
	if isPlain && hasExtension {
		return path
	}
	return "`" + path + "`"
}
