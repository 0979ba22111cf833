package baseline

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
)

// departed returns the old findings whose code is no longer in the file.
func (m Move) departed() []*record {
	lost := m.Before.Text.lineCounts().without(m.Now.lineCounts())
	return slices.DeleteFunc(recordsOf(m.Before), func(r *record) bool {
		line := r.text.lines[r.line()]
		hasOnlyMovedInFile := hasWord(line) && lost[line] == 0
		return hasOnlyMovedInFile || !r.hasLeft(m.Now)
	})
}

// Losses are the lines that a project's changed files have lost. They show where another file's new lines come from.
// Git cannot tell that of a file that it does not track yet, nor of a part of a file. The zero value is ready to use.
type Losses struct {
	lost lineIndex[string]
	// deleted holds the number of lines of each file that is gone.
	deleted map[string]int
	renames Renames
}

// Renames holds, for each word that the changed lines of some files have only lost or only gained, the paths of those files.
// If a function is renamed, both of its names are among them.
type Renames map[string][]string

// isOutside reports whether a name has come or gone in another file than the one at rel.
func (r Renames) isOutside(name, rel string) bool {
	return slices.ContainsFunc(r[name], func(path string) bool { return path != rel })
}

// Renames returns the names that may have changed.
func (l *Losses) Renames() Renames { return l.renames }

// Add takes in the change of one file.
func (l *Losses) Add(rel, before, now string, isDeleted bool) {
	if l.lost == nil {
		l.lost = lineIndex[string]{}
		l.deleted = map[string]int{}
		l.renames = Renames{}
	}
	had, has := countLines(before), countLines(now)
	lost := had.without(has)
	if !isDeleted {
		for word := range onOneSide(lost.words(), has.without(had).words()) {
			l.renames[word] = append(l.renames[word], rel)
		}
	}
	l.lost.add(rel, lost)
	if isDeleted {
		l.deleted[rel] = lost.total()
	}
}

// RenamedFrom returns the deleted file that a new one with the text src is most like, or "" if none is half the same.
func (l *Losses) RenamedFrom(rel, src string) string {
	lines := countLines(src)
	total := lines.total()
	shared := l.lost.shared(lines, once)
	var best string
	var bestScore float64
	for old, size := range l.deleted {
		score := shareOf(shared[old], total, size)
		hasSameName := path.Base(old) == path.Base(rel)
		// An empty file is like any other empty one, so there only the name or the folder tells.
		if score < 0.5 || total == 0 && !hasSameName && path.Dir(old) != path.Dir(rel) {
			continue
		}
		if hasSameName {
			score += sameNameBonus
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
	shared := l.lost.shared(countLines(now).without(countLines(before)), func(line string) int { return len(line) })
	maps.DeleteFunc(shared, func(_ string, bytes int) bool { return bytes < leastBytes })
	return slices.Sorted(maps.Keys(shared))
}
