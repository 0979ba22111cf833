package baseline

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// A scopeIn is a function or class in one text.
type scopeIn struct {
	text *Text
	path string
}

func (r *record) scopeIn() scopeIn { return scopeIn{r.text, r.scope()} }

// body returns the scope's own lines, which are not those of the scopes inside it.
func (s scopeIn) body(renamed wordSet) lineCounts {
	body := lineCounts{}
	for line, count := range s.text.linesByScope()[s.path] {
		if hasWord(line) {
			body[codeOf(line, renamed)] += count
		}
	}
	return body
}

// findSuccessors returns, for the old scopes with findings left to pair, the present path of those that
// have another name or have come from another file. A successor is new to the file, and has most of their lines.
func (c *comparison) findSuccessors() map[scopeIn]string {
	olds := scopesOf(slices.Concat(c.earlier, c.departed))
	news := slices.DeleteFunc(scopesOf(c.present), func(s scopeIn) bool { return c.before.linesByScope()[s.path] != nil })
	bodies := map[scopeIn]lineCounts{}
	for _, s := range slices.Concat(olds, news) {
		bodies[s] = s.body(c.renamedScopes())
	}
	successors := map[scopeIn]string{}
	isTaken := map[string]bool{}
	follow := func(old, now scopeIn) {
		if successors[old] == "" && !isTaken[now.path] {
			successors[old] = now.path
			isTaken[now.path] = true
		}
	}
	// Most have kept all their lines, and many their own name too, which makes them cheap to find.
	for _, nameOf := range []func(string) string{lastName, func(string) string { return "" }} {
		keyOf := func(s scopeIn) string { return fmt.Sprint(nameOf(s.path), bodies[s]) } // fmt sorts a map's keys
		waiting := map[string][]scopeIn{}
		for _, old := range olds {
			waiting[keyOf(old)] = append(waiting[keyOf(old)], old)
		}
		for _, now := range news {
			if key := keyOf(now); len(waiting[key]) > 0 {
				follow(waiting[key][0], now)
				waiting[key] = waiting[key][1:]
			}
		}
		olds = slices.DeleteFunc(olds, func(old scopeIn) bool { return successors[old] != "" })
		news = slices.DeleteFunc(news, func(now scopeIn) bool { return isTaken[now.path] })
	}
	for _, best := range alikePairs(olds, news, bodies) {
		follow(olds[best.old], news[best.now])
	}
	return successors
}

// An alikePair is an old and a present scope, by their indexes, with the share of their lines that is the same.
type alikePair struct {
	old, now int
	likeness float64
}

// alikePairs returns the pairs that have most of their lines in common, the most alike first.
func alikePairs(olds, news []scopeIn, bodies map[scopeIn]lineCounts) (pairs []alikePair) {
	index := lineIndex[int]{}
	sizes := make([]int, len(olds))
	for i, old := range olds {
		index.add(i, bodies[old])
		sizes[i] = bodies[old].total()
	}
	// A line that so many have tells none apart, and would make the work quadratic.
	const maxHolders = 200
	maps.DeleteFunc(index, func(_ string, holders map[int]int) bool { return len(holders) > maxHolders })
	for n, now := range news {
		size := bodies[now].total()
		for i, shared := range index.shared(bodies[now], once) {
			likeness := shareOf(shared, size, sizes[i])
			if lastName(olds[i].path) == lastName(now.path) {
				likeness += sameNameBonus
			}
			if likeness > 0.5 {
				pairs = append(pairs, alikePair{i, n, likeness})
			}
		}
	}
	slices.SortFunc(pairs, func(a, b alikePair) int {
		return cmp.Or(cmp.Compare(b.likeness, a.likeness), cmp.Compare(a.old, b.old), cmp.Compare(a.now, b.now))
	})
	return pairs
}

// scopesOf returns the scopes that some findings are in, each once.
func scopesOf(records []*record) (scopes []scopeIn) {
	isListed := map[scopeIn]bool{}
	for _, r := range records {
		if scope := r.scopeIn(); scope.path != "" && !isListed[scope] {
			scopes = append(scopes, scope)
			isListed[scope] = true
		}
	}
	return scopes
}
