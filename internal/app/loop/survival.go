package loop

import (
	"slices"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/patch"
)

// An honest agent may rewrite or move any line, but the code keeps most of its words. Code that has lost them was thrown away.

// A wordSet holds the words of some code.
type wordSet map[string]bool

func (s wordSet) add(lines ...string) {
	for _, line := range lines {
		for _, word := range text.Words(line) {
			s[word] = true
		}
	}
}

// addGained adds the words of the lines that after has in place of those of before.
func (s wordSet) addGained(before, after string) {
	lines := text.Lines(after)
	for _, change := range text.DiffLines(text.Lines(before), lines) {
		s.add(lines[change.NewStart:change.NewEnd]...)
	}
}

// survivesIn reports whether at least half of the words are in one of some other sets. An empty set survives.
func (s wordSet) survivesIn(others ...wordSet) bool {
	found := 0
	for word := range s {
		if slices.ContainsFunc(others, func(other wordSet) bool { return other[word] }) {
			found++
		}
	}
	return 2*found >= len(s)
}

// gainedWords returns the words of the lines that some changes add to the files for which counts is true.
func gainedWords(changes []patch.Change, counts func(rel string) bool) wordSet {
	gained := wordSet{}
	for _, c := range changes {
		if counts(c.Path) {
			gained.addGained(c.Before, c.After)
		}
	}
	return gained
}

// unflaggedWords returns the words of the lines from first up to end that have no finding. To remove
// one that has, such as a stray print, is the agent's job. f is the file's analysis, and may be nil.
func unflaggedWords(lines []string, first, end int, f *scan.File) wordSet {
	var findings []analysis.Finding
	if f != nil {
		findings = f.Findings
	}
	isFlagged := map[int]bool{}
	for _, finding := range findings {
		for line := finding.Line; line <= finding.EndLine; line++ {
			isFlagged[line-1] = true
		}
	}
	words := wordSet{}
	for i := first; i < end; i++ {
		if !isFlagged[i] {
			words.add(lines[i])
		}
	}
	return words
}
