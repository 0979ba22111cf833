package anchors

import (
	"cmp"
	"math"
	"slices"
)

// A ranking is one query against one state of an index.
type ranking struct {
	query *query
	// idf has, for each word of the query, its inverse document frequency among anchors times its weight.
	idf []float64
	// totalIDF is the sum of idf, and locationIDF its sum over the words that say where the change goes.
	totalIDF, locationIDF float64
	// termWeights says how well each term of the index stands for a word of the query, from 0 to 1.
	termWeights map[term]float64
	// meanLength is the mean number of terms in an anchor's own text.
	meanLength float64
	files      map[*document]*fileMatches
	candidates []*candidate
	// auxiliaryFiles counts, for a word such as "test", the matching files whose paths it marks.
	auxiliaryFiles map[term]int
}

// fileMatches holds the matches in one file.
type fileMatches struct {
	// byEntry has an element for each of the file's anchors, which is nil if that has no match.
	byEntry []*candidate
	// totalStrength has, for each word of the query, the sum of its matches' strengths in the file.
	totalStrength []float64
	// bestWorth has, for each word, the highest worth among those matches.
	bestWorth []float64
	// hasHandler says that the name of one of its anchors has a word such as "handle".
	hasHandler bool
}

// A candidate is an anchor that shares a word with the request.
type candidate struct {
	doc  *document
	file *fileMatches
	*entry
	// index is the entry's in doc.entries.
	index int
	// matches has the best match of each word that has one, in the request's order.
	matches []match
	// relevance is the part of score that is for what the anchor has in common with the request.
	relevance, score float64
	bonuses          []bonus
}

// A match is a word of the query that was found in an anchor.
type match struct {
	// word is an index into query.words.
	word    int
	variant *variant
	posting posting
	// strength, times the word's idf, gives the points for the match.
	strength float64
}

func newRanking(ix *Index, q *query) *ranking {
	r := &ranking{
		query:          q,
		termWeights:    map[term]float64{},
		meanLength:     max(1, float64(ix.totalLength)/float64(max(1, ix.entryCount))),
		files:          map[*document]*fileMatches{},
		auxiliaryFiles: map[term]int{},
	}
	for word, variants := range q.expand(ix.postings) {
		r.matchWord(ix, word, variants)
	}
	for word, idf := range r.idf {
		r.totalIDF += idf
		if q.words[word].isLocation {
			r.locationIDF += idf
		}
	}
	for _, c := range r.candidates {
		for _, m := range c.matches {
			c.file.totalStrength[m.word] += m.strength
			c.file.bestWorth[m.word] = max(c.file.bestWorth[m.word], r.worth(m))
		}
	}
	return r
}

// matchWord finds the matches of one word of the query, and appends its idf.
func (r *ranking) matchWord(ix *Index, word int, variants []variant) {
	wordWeight := r.query.words[word].weight
	highest := 0.0
	for _, v := range variants {
		highest = max(highest, v.weight)
	}
	frequency := 0.0
	for i := range variants {
		v := &variants[i]
		r.termWeights[v.term] = max(r.termWeights[v.term], v.weight*wordWeight)
		anchors := r.matchVariant(word, v, ix.postings[v.term])
		// A variant counts in proportion to the best one. By its own weight, a word for which
		// the code has only synonyms would seem rare.
		share := v.weight / highest
		frequency += anchors * share * share
	}
	r.idf = append(r.idf, wordWeight*r.query.lengthFactor()*inverseFrequency(frequency, ix.entryCount))
}

// inverseFrequency is BM25's inverse document frequency, with two changes. It counts as if the index had
// a few more anchors, or in an index of three even a word that only one has would be worth next to nothing.
// And it is flattened, because a request's rarest word is often one that the change has yet to bring in.
func inverseFrequency(frequency float64, anchors int) float64 {
	const (
		extraAnchors = 10.0
		flattening   = 0.6
	)
	return math.Pow(math.Log((float64(anchors)+extraAnchors)/(min(frequency, float64(anchors))+0.5)), flattening)
}

// worth returns the idf of a match's word, lowered if the anchor has only a word like it.
func (r *ranking) worth(m match) float64 { return r.idf[m.word] * m.variant.weight }

// matchVariant adds a match for each of a variant's postings, and returns how many anchors have the
// variant. One in a test or a document counts for little, as those repeat the words that tell code apart.
func (r *ranking) matchVariant(word int, v *variant, files []termInFile) (anchors float64) {
	const minorShare = 0.1
	for _, f := range files {
		file := r.fileFor(f.doc)
		share := 1.0
		if len(f.doc.auxiliaryTerms) > 0 || f.doc.content == documentation {
			share = minorShare
		}
		for p := range f.postings.all(len(f.doc.entries)) {
			anchors += share
			c := r.candidateFor(f.doc, file, int(p.entry))
			c.addMatch(match{word, v, p, v.weight * r.strength(c.entry, p, &r.query.words[word])})
		}
	}
	return anchors
}

// fileFor returns the record of a file's matches, and adds one if there is none.
func (r *ranking) fileFor(doc *document) *fileMatches {
	file := r.files[doc]
	if file == nil {
		file = &fileMatches{
			byEntry:       make([]*candidate, len(doc.entries)),
			totalStrength: make([]float64, len(r.query.words)),
			bestWorth:     make([]float64, len(r.query.words)),
		}
		for i := range doc.entries {
			file.hasHandler = file.hasHandler || doc.entries[i].nameRoles&handles != 0
		}
		r.files[doc] = file
		for _, t := range doc.auxiliaryTerms {
			r.auxiliaryFiles[t]++
		}
	}
	return file
}

// candidateFor returns the candidate for one of a file's entries, and adds one if there is none.
func (r *ranking) candidateFor(doc *document, file *fileMatches, index int) *candidate {
	if file.byEntry[index] == nil {
		c := &candidate{doc: doc, file: file, entry: &doc.entries[index], index: index}
		file.byEntry[index] = c
		r.candidates = append(r.candidates, c)
	}
	return file.byEntry[index]
}

// addMatch keeps m unless its word has a match that is as strong. Matches must come word by word.
func (c *candidate) addMatch(m match) {
	last := len(c.matches) - 1
	if last < 0 || c.matches[last].word != m.word {
		c.matches = append(c.matches, m)
	} else if m.strength > c.matches[last].strength {
		c.matches[last] = m
	}
}

// scoreAndSort scores the candidates that keep accepts, and returns them best first. keep may be nil.
func (r *ranking) scoreAndSort(keep func(string, Anchor) bool) []*candidate {
	if keep != nil {
		r.candidates = slices.DeleteFunc(r.candidates, func(c *candidate) bool { return !keep(c.doc.path, c.Anchor) })
	}
	for _, c := range r.candidates {
		r.score(c, nil)
	}
	slices.SortFunc(r.candidates, byScore)
	// A bonus only adds points, so the shortlist stays ahead of the rest.
	shortlist := atMost(shortlistSize, r.candidates)
	r.rewardCallees(shortlist)
	r.rewardTextSources(shortlist)
	slices.SortFunc(shortlist, byScore)
	r.followIntent()
	slices.SortFunc(r.candidates, byScore)
	return r.candidates
}

func byScore(a, b *candidate) int {
	if a.score != b.score {
		return cmp.Compare(b.score, a.score)
	}
	return cmp.Or(cmp.Compare(a.doc.path, b.doc.path), cmp.Compare(a.index, b.index))
}

// suggestions returns a suggestion for each of chosen. It scores them again to get their
// rationales, which would be slow to write for every candidate.
func (r *ranking) suggestions(chosen []*candidate) []Suggestion {
	suggestions := make([]Suggestion, len(chosen))
	for i, c := range chosen {
		suggestions[i] = Suggestion{
			File: c.doc.path, Anchor: c.Name, Kind: c.Kind, Scope: c.Scope, Line: c.Line, EndLine: c.EndLine,
			Score: c.score, Wrapper: c.Wrapper, Markers: append([]string{}, c.Markers...),
		}
		r.score(c, &suggestions[i].Rationale)
	}
	return suggestions
}
