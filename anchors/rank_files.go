package anchors

import (
	"cmp"
	"math"
	"slices"
)

// A FileSuggestion is a file that a request may be about.
type FileSuggestion struct {
	// File is the path that was given to [Index.Set].
	File string `json:"file"`
	// Score is that of the first of Anchors, plus a quarter of the second's and a
	// sixteenth of the third's, plus some points for words of the request that only its other anchors have.
	Score float64 `json:"score"`
	// Anchors are the names of its best anchors, at most three.
	Anchors []string `json:"anchors"`
}

// rankFiles ranks the files of candidates, which must be sorted best first.
func (r *ranking) rankFiles(candidates []*candidate, limit int) []FileSuggestion {
	const (
		maxAnchors = 3
		decay      = 0.25
	)
	files := []FileSuggestion{}
	indexOf := map[*document]int{}
	for _, c := range candidates {
		i, seen := indexOf[c.doc]
		if !seen {
			indexOf[c.doc] = len(files)
			files = append(files, FileSuggestion{c.doc.path, math.Round(100*(c.score+r.pointsBeside(c))) / 100, []string{c.Name}})
			continue
		}
		f := &files[i]
		if len(f.Anchors) < maxAnchors && c.score > 0 {
			f.Score += math.Pow(decay, float64(len(f.Anchors))) * c.score
			f.Score = math.Round(100*f.Score) / 100
			f.Anchors = append(f.Anchors, c.Name)
		}
	}
	slices.SortFunc(files, func(a, b FileSuggestion) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.File, b.File))
	})
	return atMost(limit, files)
}

// pointsBeside returns the points for the words of the request that c lacks and its file has.
// A new feature is often made of parts that lie side by side, of which no anchor has all.
func (r *ranking) pointsBeside(c *candidate) (points float64) {
	missing := slices.Clone(c.file.bestWorth)
	for _, m := range c.matches {
		missing[m.word] = 0
	}
	for _, worth := range missing {
		points += requestCoveredPoints * worth / r.totalIDF
	}
	return points
}

// atMost returns the first limit elements of list, or all of it for a limit of 0.
func atMost[T any](limit int, list []T) []T {
	if limit <= 0 || limit > len(list) {
		return list
	}
	return list[:limit]
}
