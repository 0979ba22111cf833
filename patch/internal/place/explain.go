package place

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/anchors"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/patch/internal/hunk"
	"github.com/fixpack/fixpack/patch/internal/refusal"
	"github.com/fixpack/fixpack/patch/internal/source"
)

const (
	// mostCandidates is the number of candidates that a refusal lists.
	mostCandidates = 10
	// mostShown is the number of candidates that its message shows in full.
	mostShown = 3
	// mostExplained is the number of a file's refusals that get more than a summary line.
	// It is limited because each explanation reads the whole file.
	mostExplained = 12
)

// spendExplanation counts one more detailed explanation, and reports whether it is within the limit.
func (p *Placer) spendExplanation() bool {
	p.explained++
	return p.explained <= mostExplained
}

func (p *Placer) ambiguous(pl *Placement, places []int) *refusal.Error {
	pl.possible = places
	err := refusal.New(refusal.Ambiguous, pl.Hunk.PatchLine, "this hunk fits %d places: add %s that only one of them has", len(places), pl.remedy())
	if p.spendExplanation() {
		p.listCandidates(err, pl.Hunk, places, pl.extent)
	}
	return err
}

func (pl *Placement) remedy() string {
	if pl.Hunk.IsSearchReplace {
		return "lines above or below"
	}
	return "@@ markers or context lines"
}

// listCandidates adds places to err, the likeliest first, each with the markers or context that would select it.
func (p *Placer) listCandidates(err *refusal.Error, h *hunk.Hunk, places []int, e extent) {
	for _, at := range p.rankPlaces(h, places, e) {
		c := refusal.Candidate{Line: at + 1, Scope: p.File.ScopeName(e.changedAt(at).Start), Markers: p.uniqueMarkers(h, at, e)}
		err.Candidates = append(err.Candidates, c)
		if len(c.Markers) > 0 && !h.IsSearchReplace {
			err.Add("  line %d%s: %s", c.Line, inScope(c.Scope), showMarkers(c.Markers))
		} else {
			err.Add("  line %d%s%s", c.Line, inScope(c.Scope), p.suggestContext(at, places, e.length))
		}
	}
	if len(places) > mostCandidates {
		err.Add("  and %d more", len(places)-mostCandidates)
	}
}

// rankPlaces returns the places to list, with those first whose surroundings best match the hunk's
// added lines. If there are too many places or the file is too large, it keeps the file's order.
func (p *Placer) rankPlaces(h *hunk.Hunk, places []int, e extent) (best []int) {
	const mostRanked, largestRanked = 200, 1 << 20
	if len(places) == 1 || len(places) > mostRanked || len(p.File.Body) > largestRanked {
		return places[:min(len(places), mostCandidates)]
	}
	lines := make([]int, len(places))
	for i, at := range places {
		lines[i] = e.changedAt(at).Start + 1
	}
	for _, i := range anchors.RankLines(strings.Join(textsOf(h.Lines, hunk.Add), "\n"), p.File.Path, p.File.Body, lines) {
		best = append(best, places[i])
	}
	return best[:min(len(best), mostCandidates)]
}

func inScope(scope string) string {
	if scope == "" {
		return ""
	}
	return ", in " + refusal.Show(scope)
}

func showMarkers(markers []string) string {
	shown := make([]string, len(markers))
	for i, marker := range markers {
		shown[i] = refusal.Quote("@@ " + marker)
	}
	return strings.Join(shown, " then ")
}

// uniqueMarkers returns markers with which h would match only at the given line, or nil.
func (p *Placer) uniqueMarkers(h *hunk.Hunk, at int, e extent) []string {
	quiet := &Placer{File: p.File, findCache: p.findCache, explained: mostExplained}
	for markers := range p.File.SuggestMarkers(e.changedAt(at)) {
		if len(p.File.MatchMarkers(markers).Regions) > mostCandidates {
			continue // too common to select one place, and slow to try
		}
		trial := *h
		trial.Markers = markers
		trial.Heading = ""
		trial.Numbers = nil
		if pl := quiet.Search(&trial); pl.Refusal == nil && pl.Warning == "" && slices.Equal(pl.candidates, []int{at}) {
			return markers
		}
	}
	return nil
}

// suggestContext returns advice to extend the hunk to the nearest line that tells the place at
// from the other places, or "" if there is no such line nearby.
func (p *Placer) suggestContext(at int, places []int, length int) string {
	const farthest, mostCompared = 30, 200
	f := p.File
	for step := 1; step <= farthest && len(places) <= mostCompared; step++ {
		for _, offset := range []int{-step, length + step - 1} {
			line := at + offset
			if line < 0 || line >= f.Len() || f.IsBlank(line) {
				continue
			}
			if !slices.ContainsFunc(places, func(other int) bool {
				return other != at && f.Matches([]string{f.Line(line)}, source.Exact, other+offset)
			}) {
				return fmt.Sprintf(": extend the hunk to line %d, %s", line+1, refusal.Quote(f.Line(line)))
			}
		}
	}
	return ""
}

// unknownMarker refuses a hunk because one of its markers matches nothing. It lists places, where
// the hunk's lines match. If there are none, it suggests the definition with the most similar name.
func (p *Placer) unknownMarker(h *hunk.Hunk, places []int, e extent) *refusal.Error {
	n := slices.Index(h.Markers, p.File.MatchMarkers(h.Markers).Unmatched[0])
	where := "in the file"
	if n > 0 {
		where = "inside " + showMarkers(h.Markers[n-1:n])
	}
	err := refusal.New(refusal.NotFound, h.PatchLine, "the marker %s matches nothing %s: name a definition or copy a line that is there", showMarkers(h.Markers[n:n+1]), where)
	if !p.spendExplanation() {
		return err
	}
	if len(places) > 0 {
		err.Add("The hunk's lines are at:")
		p.listCandidates(err, h, places, e)
	} else if known := p.File.Definitions(p.File.MatchMarkers(h.Markers[:n]).Regions); len(known) > 0 {
		marker := strings.TrimSpace(h.Markers[n])
		heads := make([]string, len(known))
		for i, line := range known {
			heads[i] = line
			if !strings.Contains(marker, "(") {
				heads[i], _, _ = strings.Cut(line, "(")
			}
		}
		err.Add("The nearest is %s.", showMarkers([]string{known[slices.Index(heads, text.Nearest(marker, heads))]}))
	}
	return err
}

func describeIndent(indent string) string {
	tabs := strings.Count(indent, "\t")
	switch spaces := len(indent) - tabs; {
	case tabs == 0:
		return text.Count(spaces, "space")
	case spaces == 0:
		return text.Count(tabs, "tab")
	default:
		return text.Count(tabs, "tab") + " and " + text.Count(spaces, "space")
	}
}
