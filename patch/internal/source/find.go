package source

import "slices"

// Find returns, in order, each line at which pattern starts and lies within r.
// The pattern is not empty. It takes time linear in r, however lines repeat.
func (f *File) Find(pattern []string, tier Tier, r Range) []int {
	r = Range{max(r.Start, 0), min(r.End, f.Len())}
	if r.End-r.Start < len(pattern) {
		return nil
	}
	keys := make([]string, len(pattern))
	for i, line := range pattern {
		keys[i] = tier.Key(line)
	}
	// An index costs about as much as this many scans.
	const scansPerIndex = 12
	if f.index != nil || f.scanned > scansPerIndex*f.Len() {
		if found, ok := f.lookUp(pattern, keys, tier, r); ok {
			return found
		}
	}
	f.scanned += r.End - r.Start
	return f.scan(keys, tier, r)
}

// Effort returns about how many lines the searches so far have read.
func (f *File) Effort() int { return f.scanned }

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
	all := f.index[Typography.Key(line)]
	from, _ := slices.BinarySearch(all, int32(r.Start))
	to, _ := slices.BinarySearch(all, int32(max(r.Start, r.End)))
	return all[from:to]
}

// lookUp tries the places of the pattern's rarest line, unless a scan would be quicker.
func (f *File) lookUp(pattern, keys []string, tier Tier, r Range) (found []int, ok bool) {
	var rarest []int32
	shift := 0
	for i, line := range pattern {
		places := f.Occurrences(line, Range{r.Start + i, r.End - len(pattern) + i + 1})
		if i == 0 || len(places) < len(rarest) {
			rarest, shift = places, i
		}
		if len(rarest) <= 1 {
			break
		}
	}
	if len(rarest)*len(pattern) > 2*(r.End-r.Start) {
		return nil, false
	}
	f.scanned += len(rarest) + len(pattern)
	for _, place := range rarest {
		at, same := int(place)-shift, 0
		for same < len(keys) && keys[same] == tier.Key(f.Line(at+same)) {
			same++
		}
		if same == len(keys) {
			found = append(found, at)
		}
	}
	return found, true
}

// scan is the search of Knuth, Morris and Pratt, with lines for letters.
func (f *File) scan(keys []string, tier Tier, r Range) (found []int) {
	border := make([]int, len(keys)+1)
	advance := func(matched int, key string) int {
		for matched > 0 && (matched == len(keys) || keys[matched] != key) {
			matched = border[matched]
		}
		if keys[matched] == key {
			matched++
		}
		return matched
	}
	for i := 1; i < len(keys); i++ {
		border[i+1] = advance(border[i], keys[i])
	}
	matched := 0
	for i := r.Start; i < r.End; i++ {
		if matched = advance(matched, tier.Key(f.Line(i))); matched == len(keys) {
			found = append(found, i+1-matched)
		}
	}
	return found
}
