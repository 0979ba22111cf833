package anchors

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"
)

// An Index holds the anchors of many files, ready to be ranked. The zero value is
// empty. Its methods may be called from any goroutine; Set parses outside the lock,
// so files can be added in parallel.
type Index struct {
	mu       sync.RWMutex
	docs     map[string]*document
	postings invertedIndex
	// entryCount is the number of anchors in docs, and totalLength the sum of their lengths.
	entryCount, totalLength int
}

// An invertedIndex lists, for each term, the files that have it.
type invertedIndex map[term][]termInFile

type termInFile struct {
	doc      *document
	postings postingList
}

// Options adjust one ranking.
type Options struct {
	// Limit is the most suggestions to return. Zero means all.
	Limit int
	// Lexicon gives, for a Korean or English word, the words that the code uses for it.
	Lexicon map[string][]string
	// Keep, if not nil, says which anchors may be suggested.
	Keep func(file string, a Anchor) bool
	// Read, if not nil, returns the text of a file in the index, which keeps none. The first 50 suggestions
	// then have their signatures, lines, callers and tests. It may not call the index's methods.
	Read func(path string) (string, error)
}

// A Suggestion is an anchor that a request may be about.
type Suggestion struct {
	// File is the path that was given to [Index.Set].
	File string `json:"file"`
	// Anchor is the anchor's name.
	Anchor string `json:"anchor"`
	// Kind says what it stands for.
	Kind Kind `json:"kind"`
	// Scope is the path of its class, function, heading or key, as in [Anchor]. It is empty for a whole file.
	Scope string `json:"scope"`
	// Line is the anchor's first line, counted from 1.
	Line int `json:"line"`
	// EndLine is its last line.
	EndLine int `json:"end_line"`
	// Score is the sum of the points in Rationale. Higher is better, and it may be negative.
	Score float64 `json:"score"`
	// Wrapper says that the anchor covers the file's other anchors, for which it loses points.
	Wrapper bool `json:"wrapper"`
	// Markers are the texts of the @@ lines that select the anchor in a V4A patch.
	Markers []string `json:"markers"`
	// Signature is the start of its definition, on one line, or the line of its heading or key.
	Signature string `json:"signature,omitempty"`
	// Lines are up to three of its lines that have the most of the request.
	Lines []MatchingLine `json:"lines,omitempty"`
	// Callers are up to five places outside the tests that call it. They are found by name, so some may be missing.
	Callers []Call `json:"callers,omitempty"`
	// Tests are up to five places in tests that call it.
	Tests []Call `json:"tests,omitempty"`
	// Rationale has a line for each part of the score, which begins with its points.
	Rationale []string `json:"rationale"`
}

// Omission returns why some anchors of a file in the index are left out, such as a limit on nesting, or else "".
func (ix *Index) Omission(path string) string {
	ix.mu.RLock()
	defer ix.mu.RUnlock()
	if doc := ix.docs[path]; doc != nil {
		return doc.omission
	}
	return ""
}

// Set adds a file, or replaces what the index knew of it. Paths use "/". A file that
// is empty, binary or over 10 MB has no anchors.
func (ix *Index) Set(path, src string) { ix.add(buildDocument(path, src)) }

// Delete forgets a file.
func (ix *Index) Delete(path string) {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	ix.remove(path)
}

// A Result lists the anchors and the files that share a word with a request.
type Result struct {
	// Suggestions are the anchors, best first. Ties go by path and line.
	Suggestions []Suggestion `json:"suggestions"`
	// Files are the files, best first. They help with a change that belongs in no one
	// anchor, such as a new feature.
	Files []FileSuggestion `json:"files"`
}

// Suggest ranks the anchors and the files for a request.
func (ix *Index) Suggest(request string, opts Options) Result {
	q := parseRequest(request, opts.Lexicon)
	ix.mu.RLock()
	defer ix.mu.RUnlock()
	r := newRanking(ix, q)
	sorted := r.scoreAndSort(opts.Keep)
	chosen := atMost(opts.Limit, sorted)
	suggestions := r.suggestions(chosen)
	if opts.Read != nil {
		r.addDetails(ix, suggestions, chosen, opts.Read)
	}
	return Result{suggestions, r.rankFiles(sorted, opts.Limit)}
}

// RankNames ranks the anchors of one file by their names alone, for a caller that does not
// have the file's text. It scores as [Index.Suggest] does. Ties go by the order of names.
func RankNames(request string, names []string, opts Options) []Suggestion {
	b := newBuilder("")
	for i, wrapper := range wrappersByName(names) {
		name := names[i]
		fileName, own := cutFileName(name, names)
		b.addEntry(entry{Anchor: Anchor{Name: name, Kind: Block, Wrapper: wrapper, Markers: []string{name}}}, own, "")
		b.addName(i, inFileName, b.tokenizer.terms(fileName))
	}
	var ix Index
	ix.add(b.finish())
	opts.Read = nil
	return ix.Suggest(request, opts).Suggestions
}

// cutFileName splits an anchor's name after its first word if all the names begin with
// that word, which is then taken for the file's name. Otherwise all of it is the anchor's own.
func cutFileName(name string, all []string) (fileName, own string) {
	fileName, own, _ = strings.Cut(name, "_")
	beginsOtherwise := func(other string) bool { return !strings.HasPrefix(other+"_", fileName+"_") }
	if own == "" || slices.ContainsFunc(all, beginsOtherwise) {
		return "", name
	}
	return fileName, own
}

func (ix *Index) add(doc *document) {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	if ix.docs == nil {
		ix.docs = map[string]*document{}
		ix.postings = invertedIndex{}
	}
	ix.remove(doc.path)
	ix.docs[doc.path] = doc
	ix.updateTotals(doc, +1)
	for t, postings := range doc.terms() {
		ix.postings[t] = append(ix.postings[t], termInFile{doc, postings})
	}
}

// remove forgets a file. The caller holds the lock.
func (ix *Index) remove(path string) {
	doc, ok := ix.docs[path]
	if !ok {
		return
	}
	delete(ix.docs, path)
	ix.updateTotals(doc, -1)
	for t := range doc.terms() {
		ix.postings[t] = slices.DeleteFunc(ix.postings[t], func(f termInFile) bool { return f.doc == doc })
		if len(ix.postings[t]) == 0 {
			delete(ix.postings, t)
		}
	}
}

// updateTotals adds doc to the totals for a sign of +1, and subtracts it for -1.
func (ix *Index) updateTotals(doc *document, sign int) {
	ix.entryCount += sign * len(doc.entries)
	for i := range doc.entries {
		ix.totalLength += sign * doc.entries[i].length
	}
}

func sortedKeys[K cmp.Ordered, V any](m map[K]V) []K { return slices.Sorted(maps.Keys(m)) }
