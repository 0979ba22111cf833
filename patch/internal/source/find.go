package source

import (
	"slices"
	"strings"
)

// Find returns, in order, the first line of each match of pattern that lies wholly within r.
// The pattern must not be empty. The time is linear in r, however repetitive the lines are.
func (f *File) Find(pattern []string, tier Tier, r Range) []int {
	return f.find(pattern, tier, r, f.Len())
}

// Count returns the number of matches that Find would return, but stops counting at two.
func (f *File) Count(pattern []string, tier Tier, r Range) int {
	return len(f.find(pattern, tier, r, 2))
}

// A query is a pattern converted to the keys of one tier, and the number of matches to stop at.
type query struct {
	keys  []string
	tier  Tier
	limit int
}

// find picks the quickest of three searches: the index once enough searching has been done to
// pay for it, a search for bytes before that, and a line by line scan if either finds too many leads.
func (f *File) find(pattern []string, tier Tier, r Range, limit int) []int {
	r = Range{max(r.Start, 0), min(r.End, f.Len())}
	if r.End-r.Start < len(pattern) {
		return nil
	}
	q := query{make([]string, len(pattern)), tier, limit}
	for i, line := range pattern {
		q.keys[i] = tier.Key(line)
	}
	f.scanned += len(pattern)
	// An index costs about as much as this many scans.
	const scansPerIndex = 12
	if f.index != nil || f.scanned > scansPerIndex*f.Len() {
		if found, ok := f.searchIndex(pattern, q, r); ok {
			return found
		}
	} else if found, ok := f.searchBytes(q, r); ok {
		return found
	}
	return f.searchKMP(q, r)
}

// LinesScanned returns roughly how many lines all searches so far have read.
func (f *File) LinesScanned() int { return f.scanned }

// Matches reports whether pattern starts at a line.
func (f *File) Matches(pattern []string, tier Tier, at int) bool {
	if at < 0 || at+len(pattern) > f.Len() {
		return false
	}
	for i, line := range pattern {
		if tier.Key(line) != tier.Key(f.Line(at+i)) {
			return false
		}
	}
	return true
}

// Occurrences returns the lines within r that equal line in the loosest tier. The caller must not change them.
func (f *File) Occurrences(line string, r Range) []int32 {
	if f.index == nil {
		f.index = make(map[string][]int32, f.Len()/2)
		for i := range f.Len() {
			key := Typography.Key(f.Line(i))
			f.index[key] = append(f.index[key], int32(i))
		}
	}
	return between(f.index[Typography.Key(line)], r)
}

// searchIndex checks each occurrence of the pattern's rarest line. It reports false if a scan would be quicker.
func (f *File) searchIndex(pattern []string, q query, r Range) (found []int, ok bool) {
	var rarest []int32
	shift := 0
	for i, line := range pattern {
		places := f.Occurrences(line, Range{r.Start + i, r.End - len(pattern) + i + 1})
		if i == 0 || len(places) < len(rarest) {
			rarest = places
			shift = i
		}
		if len(rarest) <= 1 {
			break
		}
	}
	if len(rarest)*len(pattern) > 2*(r.End-r.Start) {
		return nil, false
	}
	return f.verify(rarest, shift, q), true
}

// searchBytes checks each line that contains the bytes of the pattern's longest line, which is far
// quicker than comparing line by line. It reports false if there are too many such lines.
func (f *File) searchBytes(q query, r Range) (found []int, ok bool) {
	const linesPerLineScanned = 16
	longest := ""
	shift := 0 // the index of longest in the pattern
	for i, key := range q.keys {
		// Drop the indent: strings.Index is slow when the first byte is as common as a space.
		if key := Indentation.Key(key); len(key) > len(longest) {
			longest = key
			shift = i
		}
	}
	from, to := r.Start+shift, r.End-len(q.keys)+shift+1
	most := (r.End - r.Start) / (len(q.keys) + linesPerLineScanned)
	var places []int32
	if q.tier == Typography {
		places = slices.Clone(between(f.nonASCIILines(), Range{from, to}))
	}
	f.scanned += (to - from) / linesPerLineScanned
	for line := from; line < to && len(places) <= most; line++ {
		skipped := strings.Index(f.Body[f.Offset(line):f.Offset(to)], longest)
		if skipped < 0 {
			break
		}
		line = f.LineOf(f.Offset(line) + skipped)
		places = append(places, int32(line))
	}
	if len(places) > most {
		return nil, false
	}
	slices.Sort(places)
	return f.verify(slices.Compact(places), shift, q), true
}

// nonASCIILines returns the lines that are not ASCII. At the Typography tier they can match
// a key without containing its bytes.
func (f *File) nonASCIILines() []int32 {
	if f.nonASCII == nil {
		f.nonASCII = []int32{}
		for line := range f.Len() {
			if !isASCII(f.Body[f.Offset(line):f.Offset(line+1)]) {
				f.nonASCII = append(f.nonASCII, int32(line))
			}
		}
	}
	return f.nonASCII
}

// verify returns the start of each match of q. places are the lines at which q.keys[index] may stand.
func (f *File) verify(places []int32, index int, q query) (found []int) {
	for _, place := range places {
		if len(found) == q.limit {
			break
		}
		at := int(place) - index
		same := 0
		for same < len(q.keys) && q.keys[same] == q.tier.Key(f.Line(at+same)) {
			same++
		}
		f.scanned += same + 1
		if same == len(q.keys) {
			found = append(found, at)
		}
	}
	return found
}

// between returns the part of the sorted slice lines that lies in r.
func between(lines []int32, r Range) []int32 {
	from, _ := slices.BinarySearch(lines, int32(r.Start))
	to, _ := slices.BinarySearch(lines, int32(max(r.Start, r.End)))
	return lines[from:to]
}

// searchKMP is the Knuth-Morris-Pratt search, over lines instead of characters.
func (f *File) searchKMP(q query, r Range) (found []int) {
	border := make([]int, len(q.keys)+1)
	advance := func(matched int, key string) int {
		for matched > 0 && (matched == len(q.keys) || q.keys[matched] != key) {
			matched = border[matched]
		}
		if q.keys[matched] == key {
			matched++
		}
		return matched
	}
	for i := 1; i < len(q.keys); i++ {
		border[i+1] = advance(border[i], q.keys[i])
	}
	matched := 0
	for i := r.Start; i < r.End && len(found) < q.limit; i++ {
		f.scanned++
		matched = advance(matched, q.tier.Key(f.Line(i)))
		if matched == len(q.keys) {
			found = append(found, i+1-matched)
		}
	}
	return found
}
