package baseline

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/text"
)

// lineCounts holds how often a text has each of its lines.
type lineCounts map[string]int

// countLines counts the lines of src that have a word in them, without the space at their ends.
func countLines(src string) lineCounts {
	counts := lineCounts{}
	for line := range text.EachLine(src) {
		if hasWord(line) {
			counts[trimLine(line)]++
		}
	}
	return counts
}

// without returns the lines that are left once those of other are taken away.
func (c lineCounts) without(other lineCounts) lineCounts {
	left := lineCounts{}
	for line, n := range c {
		if n > other[line] {
			left[line] = n - other[line]
		}
	}
	return left
}

func (c lineCounts) total() (sum int) {
	for _, n := range c {
		sum += n
	}
	return sum
}

// likeness returns the share of their lines that two texts have in common, from 0 to 1.
func (c lineCounts) likeness(other lineCounts) float64 {
	shared := 0
	for line, n := range c {
		shared += min(n, other[line])
	}
	return shareOf(shared, c.total(), other.total())
}

// shareOf returns what part of two texts with a and b lines the shared ones are. Two empty texts are alike.
func shareOf(shared, a, b int) float64 {
	if a+b == 0 {
		return 1
	}
	return float64(2*shared) / float64(a+b)
}

// departed returns the old findings whose code is no longer in the file.
func (m Move) departed() []*record {
	lost := countLines(m.Before.Text.src).without(countLines(m.Now.src))
	return slices.DeleteFunc(recordsOf(m.Before), func(r *record) bool {
		line := r.text.lines[r.line()]
		hasOnlyMovedInFile := hasWord(line) && lost[line] == 0
		return hasOnlyMovedInFile || !r.hasLeft(m.Now)
	})
}

// Losses are the lines that a project's changed files have lost. They show where another file's new lines come from.
// Git cannot tell that of a file that it does not track yet, nor of a part of a file. The zero value is ready to use.
type Losses struct {
	byLine map[string][]loss
	// deleted holds the number of lines of each file that is gone.
	deleted map[string]int
}

// A loss is how many copies of a line one file has lost.
type loss struct {
	path  string
	count int
}

// Add takes in the change of one file.
func (l *Losses) Add(rel, before, now string, isDeleted bool) {
	if l.byLine == nil {
		l.byLine = map[string][]loss{}
		l.deleted = map[string]int{}
	}
	lost := countLines(before).without(countLines(now))
	for line, n := range lost {
		l.byLine[line] = append(l.byLine[line], loss{rel, n})
	}
	if isDeleted {
		l.deleted[rel] = lost.total()
	}
}

// shared returns, by file, the sum of what weigh makes of each of the gained lines that the file has lost.
func (l *Losses) shared(gained lineCounts, weigh func(line string) int) map[string]int {
	sums := map[string]int{}
	for line, n := range gained {
		for _, lost := range l.byLine[line] {
			sums[lost.path] += min(n, lost.count) * weigh(line)
		}
	}
	return sums
}

// RenamedFrom returns the deleted file that a new one with the text src is most like, or "" if none is half the same.
func (l *Losses) RenamedFrom(rel, src string) string {
	lines := countLines(src)
	total := lines.total()
	shared := l.shared(lines, func(string) int { return 1 })
	var best string
	var bestScore float64
	for old, size := range l.deleted {
		score := shareOf(shared[old], total, size)
		hasSameName := path.Base(old) == path.Base(rel)
		// An empty file is like any other empty one, so there only the name tells.
		if score < 0.5 || total == 0 && !hasSameName {
			continue
		}
		if hasSameName {
			score += 0.01
		}
		if cmp.Or(cmp.Compare(score, bestScore), strings.Compare(best, old)) > 0 {
			best = old
			bestScore = score
		}
	}
	return best
}

// Sources returns the files from which more than a trifle may have come into a file, sorted.
func (l *Losses) Sources(before, now string) []string {
	const leastBytes = 16
	shared := l.shared(countLines(now).without(countLines(before)), func(line string) int { return len(line) })
	maps.DeleteFunc(shared, func(_ string, bytes int) bool { return bytes < leastBytes })
	return slices.Sorted(maps.Keys(shared))
}
