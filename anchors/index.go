package anchors

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/fixpack/fixpack/internal/text"
)

// An Index holds the anchors of many files, ready to be ranked. The zero value is
// empty. Its methods may be called from any goroutine; Set parses outside the lock,
// so files can be added in parallel.
type Index struct {
	mu   sync.RWMutex
	docs map[string]*document
	hits map[term][]hit
	// entries and length are totals over docs.
	entries, length int
}

// Options adjust one ranking.
type Options struct {
	// Limit is the most suggestions to return. Zero means all.
	Limit int
	// Lexicon gives, for a Korean or English word, the words that the code uses for it.
	Lexicon map[string][]string
}

// A Suggestion is an anchor that a request may be about. The fields that it shares
// with [Anchor] mean the same.
type Suggestion struct {
	File    string   `json:"file"`
	Anchor  string   `json:"anchor"`
	Scope   string   `json:"scope"`
	Line    int      `json:"line"`
	EndLine int      `json:"end_line"`
	Score   float64  `json:"score"`
	Wrapper bool     `json:"wrapper"`
	Markers []string `json:"markers"`
	// Rationale has a line for each part of the score, which begins with its points.
	Rationale []string `json:"rationale"`
}

// Set adds a file, or replaces what the index knew of it. Paths use "/". A file that
// is binary or over 10 MB has no anchors.
func (ix *Index) Set(path, src string) {
	if len(src) > text.MaxSource || text.IsBinary(src) {
		src = ""
	}
	ix.add(buildDocument(path, src))
}

// Delete forgets a file.
func (ix *Index) Delete(path string) {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	ix.remove(path)
}

// A Result is what shares a word with a request, best first. Ties go by path and line.
type Result struct {
	Suggestions []Suggestion `json:"suggestions"`
	// Files are for a change that has no single anchor, such as a new feature.
	Files []FileSuggestion `json:"files"`
}

// Suggest ranks the anchors and the files for a request.
func (ix *Index) Suggest(request string, opts Options) Result {
	q := parseRequest(request, opts.Lexicon)
	ix.mu.RLock()
	defer ix.mu.RUnlock()
	r := newRanking(ix, q)
	ordered := r.ordered()
	return Result{r.explain(atMost(opts.Limit, ordered)), bestFiles(ordered, opts.Limit)}
}

// RankNames is [Index.Suggest] for one file's anchors of which only the names are known.
// Ties go by the order of names.
func RankNames(request string, names []string, opts Options) []Suggestion {
	b := newBuilder("")
	for i, wrapper := range wrappersByName(names) {
		// What all the names begin with is the file's stem.
		stem, own, _ := strings.Cut(names[i], "_")
		if own == "" || slices.ContainsFunc(names, func(name string) bool { return !strings.HasPrefix(name+"_", stem+"_") }) {
			stem, own = "", names[i]
		}
		b.addEntry(entry{Anchor: Anchor{Name: names[i], Wrapper: wrapper, Markers: []string{names[i]}}}, own, "")
		b.label(i, b.termsOf(stem), inFileName)
	}
	var ix Index
	ix.add(b.finish())
	return ix.Suggest(request, opts).Suggestions
}

func (ix *Index) add(b *builder) {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	if ix.docs == nil {
		ix.docs, ix.hits = map[string]*document{}, map[term][]hit{}
	}
	ix.remove(b.path)
	ix.docs[b.path] = b.document
	ix.tally(b.document, 1)
	for t, hits := range b.hits {
		ix.hits[t] = append(ix.hits[t], hits...)
	}
}

func (ix *Index) remove(path string) {
	doc, ok := ix.docs[path]
	if !ok {
		return
	}
	delete(ix.docs, path)
	ix.tally(doc, -1)
	for _, t := range doc.terms {
		if ix.hits[t] = slices.DeleteFunc(ix.hits[t], func(h hit) bool { return h.doc == doc }); len(ix.hits[t]) == 0 {
			delete(ix.hits, t)
		}
	}
}

func (ix *Index) tally(doc *document, sign int) {
	ix.entries += sign * len(doc.entries)
	for i := range doc.entries {
		ix.length += sign * doc.entries[i].length
	}
}

func sortedKeys[K cmp.Ordered, V any](m map[K]V) []K { return slices.Sorted(maps.Keys(m)) }
