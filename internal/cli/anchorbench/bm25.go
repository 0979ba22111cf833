package anchorbench

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/fixpack/fixpack/anchors"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/internal/words"
)

// The usual parameters of Okapi BM25.
const (
	bm25K1 = 1.2
	bm25B  = 0.75
)

// A bm25 is the search that the ranking is compared with. Each anchor is a document, made of its
// path, its scope, and its text without that of the anchors inside it. It splits, stems and
// drops words as the ranking does, so that none of that counts to the ranking's credit.
type bm25 struct {
	mu    sync.Mutex
	files map[string][]bagOfWords
	// stems has the stem of each word seen so far, as stemming is slow.
	stems sync.Map
}

// A bagOfWords counts the stems in one anchor.
type bagOfWords struct {
	place
	counts map[string]int
	length int
}

// A place is an anchor in its file.
type place struct {
	file string
	anchors.Anchor
}

func newBM25() *bm25 { return &bm25{files: map[string][]bagOfWords{}} }

func (b *bm25) terms(s string) (terms []string) {
	for _, word := range words.Split(s) {
		word = strings.ToLower(word)
		if words.IsStop(word) {
			continue
		}
		stem, known := b.stems.Load(word)
		if !known {
			stem = words.Stem(word)
			b.stems.Store(strings.Clone(word), stem)
		}
		terms = append(terms, stem.(string))
	}
	return terms
}

// set adds a file, or replaces it.
func (b *bm25) set(file, src string) {
	list := anchors.List(file, src)
	bags := make([]bagOfWords, len(list))
	for i, anchor := range list {
		bags[i] = bagOfWords{place: place{file, anchor}, counts: map[string]int{}}
		bags[i].add(b.terms(file + " " + anchor.Scope))
	}
	lines := text.Lines(src)
	for line, owner := range ownersOfLines(list, lines) {
		if owner >= 0 {
			bags[owner].add(b.terms(lines[line]))
		}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.files[file] = bags
}

func (bag *bagOfWords) add(terms []string) {
	for _, t := range terms {
		bag.counts[t]++
	}
	bag.length += len(terms)
}

// ownersOfLines returns the index of the innermost anchor on each line, or -1. The comments
// right above a function count as its own.
func ownersOfLines(list []anchors.Anchor, lines []string) []int {
	owners := slices.Repeat([]int{-1}, len(lines))
	for i, anchor := range list {
		first := anchor.Line - 1
		for anchor.Kind == anchors.Function && first > 0 && looksLikeComment(lines[first-1]) {
			first--
		}
		for line := first; line < min(anchor.EndLine, len(lines)); line++ {
			owners[line] = i
		}
	}
	return owners
}

func looksLikeComment(line string) bool { return strings.IndexAny(strings.TrimSpace(line), "/*#") == 0 }

// search returns the anchors that share a word with the request, best first. It knows only
// of those that keep accepts, so the others do not count in its statistics either.
func (b *bm25) search(request string, keep func(file string, a anchors.Anchor) bool) []place {
	var bags []*bagOfWords
	totalLength := 0
	for file, inFile := range b.files {
		for i := range inFile {
			if keep(file, inFile[i].Anchor) {
				bags = append(bags, &inFile[i])
				totalLength += inFile[i].length
			}
		}
	}
	n := float64(len(bags))
	scores := map[*bagOfWords]float64{}
	for _, t := range slices.Compact(slices.Sorted(slices.Values(b.terms(request)))) {
		holders := slices.DeleteFunc(slices.Clone(bags), func(bag *bagOfWords) bool { return bag.counts[t] == 0 })
		idf := math.Log(1 + (n-float64(len(holders))+0.5)/(float64(len(holders))+0.5))
		for _, bag := range holders {
			count := float64(bag.counts[t])
			relativeLength := float64(bag.length) * n / float64(totalLength)
			scores[bag] += idf * count * (bm25K1 + 1) / (count + bm25K1*(1-bm25B+bm25B*relativeLength))
		}
	}
	bags = slices.DeleteFunc(bags, func(bag *bagOfWords) bool { return scores[bag] == 0 })
	slices.SortFunc(bags, func(x, y *bagOfWords) int {
		return cmp.Or(cmp.Compare(scores[y], scores[x]), cmp.Compare(x.file, y.file), cmp.Compare(x.Line, y.Line), cmp.Compare(x.Name, y.Name))
	})
	found := make([]place, len(bags))
	for i, bag := range bags {
		found[i] = bag.place
	}
	return found
}
