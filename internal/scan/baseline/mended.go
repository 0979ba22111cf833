package baseline

import (
	"sort"

	"github.com/fixpack/fixpack/internal/text"
)

// An old finding is mended if its line has been edited where it stood, and the finding is gone from it.
// It then accounts for nothing: the same mistake on an equal line further on is a new one.

// isMended reports whether an old finding's line has made way for a new one that is like it, and has no such finding.
func (c *comparison) isMended(old *record) bool {
	changes := c.lines.changes
	i := sort.Search(len(changes), func(i int) bool { return changes[i].OldEnd > old.line() })
	if i == len(changes) || old.line() < changes[i].OldStart {
		return false
	}
	// In a long change, the line that stands for this one is at about the same distance from the start.
	const reach = 50
	first := changes[i].NewStart + old.line() - changes[i].OldStart
	for line := max(first-reach, changes[i].NewStart); line < min(first+reach, changes[i].NewEnd); line++ {
		if c.isMendedOn(line, old) {
			return true
		}
	}
	return false
}

// isMendedAbove is like isMended for a line that the diff has matched with its equal further on. The mended line
// then looks inserted. With it comes the start of another block, or the line that used to follow the old one.
func (c *comparison) isMendedAbove(old *record) bool {
	changes := c.lines.changes
	i := sort.Search(len(changes), func(i int) bool { return changes[i].OldEnd >= old.line() })
	if i == len(changes) || changes[i].OldStart != old.line() || changes[i].OldEnd != old.line() || old.line() == 0 {
		return false
	}
	first, end := changes[i].NewStart, changes[i].NewEnd
	indentOf := func(line int) int { return len(text.Indent(c.now.mapper.LineText(line))) }
	opensBlock := hasWord(c.now.lines[end-1]) && indentOf(end-1) < indentOf(first) && c.now.lines[end-1] != c.before.lines[old.line()-1]
	next := old.line() + 1
	losesNext := i+1 < len(changes) && changes[i+1].OldStart == next && changes[i+1].OldEnd > next
	hasNext := losesNext && end > first+1 && c.now.lines[first+1] == c.before.lines[next]
	return (opensBlock || hasNext) && c.isMendedOn(first, old)
}

func (c *comparison) isMendedOn(line int, old *record) bool {
	now := c.now.lines[line]
	return !c.flagged[ruleAtLine{old.Rule, line}] && resembles(now, c.before.lines[old.line()]) && c.before.lineCounts()[now] == 0
}

// resembles reports whether a line has most of the words of an old one.
func resembles(line, old string) bool {
	words := wordsOf(old)
	return 2*words.shared(wordsOf(line)) > len(words)
}
