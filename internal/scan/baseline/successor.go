package baseline

import (
	"cmp"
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
	names := c.renamedScopes()
	olds := scopesOf(slices.Concat(c.earlier, c.departed))
	index := lineIndex[int]{}
	sizes := make([]int, len(olds))
	for i, old := range olds {
		body := old.body(names)
		index.add(i, body)
		sizes[i] = body.total()
	}

	type candidate struct {
		old      int
		path     string
		likeness float64
	}
	var candidates []candidate
	for _, now := range scopesOf(c.present) {
		if c.before.linesByScope()[now.path] != nil {
			continue
		}
		body := now.body(names)
		size := body.total()
		for i, shared := range index.shared(body, once) {
			likeness := shareOf(shared, size, sizes[i])
			if lastName(olds[i].path) == lastName(now.path) {
				likeness += sameNameBonus
			}
			if likeness > 0.5 {
				candidates = append(candidates, candidate{i, now.path, likeness})
			}
		}
	}

	slices.SortFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.likeness, a.likeness), cmp.Compare(a.old, b.old), cmp.Compare(a.path, b.path))
	})
	successors := map[scopeIn]string{}
	isTaken := map[string]bool{}
	for _, best := range candidates {
		if successors[olds[best.old]] == "" && !isTaken[best.path] {
			successors[olds[best.old]] = best.path
			isTaken[best.path] = true
		}
	}
	return successors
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
