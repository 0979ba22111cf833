package anchors

import (
	"cmp"
	"math"
	"slices"
)

// A ranking is one query against one state of an index.
type ranking struct {
	*query
	// rarity is each concept's inverse frequency among anchors, times its weight.
	rarity []float64
	// meanings says, for each term, how well it stands for the request's best-fitting word.
	meanings   map[term]float64
	meanLength float64
	files      map[*document]*fileMatches
	candidates []*candidate
	// sidelined counts the matching files that have each sideline mark.
	sidelined map[term]int
}

// fileMatches gathers the evidence in one file.
type fileMatches struct {
	// byEntry is nil for an anchor with no match.
	byEntry []*candidate
	// total is, for each concept, the strength of its matches in all the file's anchors.
	total []float64
}

// A candidate is an anchor that shares a word with the request.
type candidate struct {
	doc  *document
	file *fileMatches
	*entry
	order int
	// matches has the best match of each concept that has one, in the request's order.
	matches []match
	score   float64
}

// A match is a concept found in an anchor.
type match struct {
	concept int
	*reading
	*hit
	// strength is in units of the concept's rarity.
	strength float64
}

func newRanking(ix *Index, q *query) *ranking {
	r := &ranking{query: q, meanings: map[term]float64{}, files: map[*document]*fileMatches{}, sidelined: map[term]int{}}
	r.meanLength = max(1, float64(ix.length)/float64(max(1, ix.entries)))
	for i, readings := range q.expand(ix.hits) {
		frequency, likeliest := 0.0, 0.0
		for _, reading := range readings {
			likeliest = max(likeliest, reading.weight)
		}
		for j := range readings {
			reading, hits := &readings[j], ix.hits[readings[j].term]
			r.meanings[reading.term] = max(r.meanings[reading.term], reading.weight*q.concepts[i].weight)
			// Relative to the likeliest, or a word that the code has only synonyms for would seem rare.
			share := reading.weight / likeliest
			frequency += r.collect(i, reading, hits) * share * share
		}
		r.rarity = append(r.rarity, q.concepts[i].weight*rarity(frequency, ix.entries))
	}
	for _, c := range r.candidates {
		for _, m := range c.matches {
			c.file.total[m.concept] += m.strength
		}
	}
	return r
}

// rarity is BM25's inverse document frequency, as if the index had a few more anchors:
// among three, even a word that only one has would be worth next to nothing.
func rarity(frequency float64, entries int) float64 {
	return math.Log((float64(entries) + unseenAnchors) / (min(frequency, float64(entries)) + 0.5))
}

// collect records one reading's hits, and returns how many anchors have it.
func (r *ranking) collect(concept int, reading *reading, hits []hit) (frequency float64) {
	var file *fileMatches
	for i := range hits {
		h := &hits[i]
		if i == 0 || h.doc != hits[i-1].doc {
			file = r.fileOf(h.doc)
		}
		if h.counts != [fieldCount]uint8{} || h.labels&^inCaller != 0 {
			frequency++
		}
		m := match{concept, reading, h, reading.weight * r.strength(h, r.concepts[concept].place)}
		r.candidateOf(file, h).offer(m)
	}
	return frequency
}

func (r *ranking) fileOf(doc *document) *fileMatches {
	file := r.files[doc]
	if file == nil {
		file = &fileMatches{make([]*candidate, len(doc.entries)), make([]float64, len(r.concepts))}
		r.files[doc] = file
		for _, mark := range doc.sidelines {
			r.sidelined[mark]++
		}
	}
	return file
}

func (r *ranking) candidateOf(file *fileMatches, h *hit) *candidate {
	if file.byEntry[h.entry] == nil {
		c := &candidate{doc: h.doc, file: file, entry: &h.doc.entries[h.entry], order: int(h.entry)}
		file.byEntry[h.entry] = c
		r.candidates = append(r.candidates, c)
	}
	return file.byEntry[h.entry]
}

// offer keeps m unless its concept has a stronger match already.
func (c *candidate) offer(m match) {
	if last := len(c.matches) - 1; last < 0 || c.matches[last].concept != m.concept {
		c.matches = append(c.matches, m)
	} else if m.strength > c.matches[last].strength {
		c.matches[last] = m
	}
}

// ordered scores the candidates, and returns them best first.
func (r *ranking) ordered() []*candidate {
	for _, c := range r.candidates {
		c.score = r.score(c, nil)
	}
	slices.SortFunc(r.candidates, func(a, b *candidate) int {
		if a.score != b.score {
			return cmp.Compare(b.score, a.score)
		}
		return cmp.Or(cmp.Compare(a.doc.path, b.doc.path), cmp.Compare(a.order, b.order))
	})
	return r.candidates
}

// explain returns a suggestion, with its rationale, for each of chosen.
func (r *ranking) explain(chosen []*candidate) []Suggestion {
	suggestions := make([]Suggestion, len(chosen))
	for i, c := range chosen {
		suggestions[i] = Suggestion{
			File: c.doc.path, Anchor: c.Name, Scope: c.Scope, Line: c.Line, EndLine: c.EndLine,
			Score: c.score, Wrapper: c.Wrapper, Markers: append([]string{}, c.Markers...),
		}
		r.score(c, &suggestions[i].Rationale)
	}
	return suggestions
}
