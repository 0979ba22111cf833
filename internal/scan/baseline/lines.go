package baseline

import (
	"maps"

	"github.com/fixpack/fixpack/internal/text"
)

// lineCounts holds how often a text has each of its lines.
type lineCounts map[string]int

// countLines counts the lines of src that have a word in them, as [plainLine] returns them.
func countLines(src string) lineCounts {
	counts := lineCounts{}
	for line := range text.EachLine(src) {
		if hasWord(line) {
			counts[plainLine(line)]++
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

func (c lineCounts) words() wordSet {
	words := wordSet{}
	for line := range c {
		maps.Copy(words, wordsOf(line))
	}
	return words
}

func (c lineCounts) total() (sum int) {
	for _, n := range c {
		sum += n
	}
	return sum
}

// shareOf returns what part of two texts with a and b lines the shared ones are, from 0 to 1. Two empty texts are alike.
func shareOf(shared, a, b int) float64 {
	if a+b == 0 {
		return 1
	}
	return float64(2*shared) / float64(a+b)
}

// sameNameBonus is added to such a share, so that of two texts that are equally alike, the one with the same name wins.
const sameNameBonus = 0.01

// A lineIndex holds, for each line, how often each of some texts has it. K tells the texts apart.
type lineIndex[K comparable] map[string]map[K]int

func (x lineIndex[K]) add(key K, lines lineCounts) {
	for line, n := range lines {
		if x[line] == nil {
			x[line] = map[K]int{}
		}
		x[line][key] = n
	}
}

// shared returns, for each text that has some of lines, the sum of what weigh makes of those.
func (x lineIndex[K]) shared(lines lineCounts, weigh func(line string) int) map[K]int {
	sums := map[K]int{}
	for line, n := range lines {
		for key, count := range x[line] {
			sums[key] += min(n, count) * weigh(line)
		}
	}
	return sums
}

// once weighs all lines the same.
func once(string) int { return 1 }
