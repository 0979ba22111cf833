package baseline

import (
	"maps"
	"slices"
)

// pairUnchanged pairs the findings whose line and function are the same, whatever the indent.
func (c *comparison) pairUnchanged() {
	c.pairBy(c.earlier, func(r *record) (key, bool) {
		return key{message: r.message(nil), scope: r.scope(), line: r.line()}, true
	}, func(r *record) (key, bool) {
		line, isUnchanged := c.lines.oldLine(r.line())
		return key{message: r.message(nil), scope: r.scope(), line: line}, isUnchanged
	})
}

// pairWithinScopes pairs the findings that have moved within their function, or along with it.
func (c *comparison) pairWithinScopes() {
	keyOf := func(r *record) (key, bool) {
		k := c.keyByCode(r)
		k.scope = r.scope()
		return k, true
	}
	c.pairBy(c.earlier, keyOf, keyOf)
}

// keyByCode returns the key of a finding wherever its lines are.
func (c *comparison) keyByCode(r *record) key {
	names := c.renamedScopes()
	return key{message: r.message(names), code: r.text.code(r.line(), r.lastLine(), names)}
}

// renamedScopes returns the names of the functions and classes that only one side has. Passes read them all as one word.
func (c *comparison) renamedScopes() wordSet {
	if c.renamed == nil {
		c.renamed = onOneSide(c.before.scopeNames(), c.now.scopeNames())
		for _, move := range c.moves {
			maps.Copy(c.renamed, onOneSide(move.Before.Text.scopeNames(), move.Now.scopeNames()))
		}
	}
	return c.renamed
}

// pairInPlace pairs the findings whose line has been edited or wrapped anew, or whose function has another name.
// Either the flagged words are the same, or the line differs only by a call of something that was renamed elsewhere.
func (c *comparison) pairInPlace() {
	names := c.renamedScopes()
	calls := onOneSide(c.before.calledNames(), c.now.calledNames())
	maps.Copy(calls, names)
	for _, codeOf := range []func(*record) string{
		func(r *record) string { return r.flaggedWords(names) },
		func(r *record) string { return r.text.code(r.line(), r.line(), calls) },
	} {
		c.pairBy(c.earlier, func(r *record) (key, bool) {
			return key{message: r.message(names), code: codeOf(r), line: r.line()}, true
		}, func(r *record) (key, bool) {
			line, ok := c.lines.origin(r.Start)
			return key{message: r.message(names), code: codeOf(r), line: line}, ok
		})
	}
}

// pairOverlapping pairs the findings that span lines, such as a block of imports, if they have an unchanged line in common.
func (c *comparison) pairOverlapping() {
	type ruleAtLine struct {
		rule string
		line int
	}
	spanning := map[ruleAtLine][]*record{}
	for _, r := range c.earlier {
		for line := r.line(); line <= r.lastLine(); line++ {
			spanning[ruleAtLine{r.Rule, line}] = append(spanning[ruleAtLine{r.Rule, line}], r)
		}
	}
	names := c.renamedScopes()
	for _, r := range c.present {
		isPartner := func(old *record) bool { return !old.isPaired && old.message(names) == r.message(names) }
		for line := r.line(); line <= r.lastLine() && !r.isPaired; line++ {
			oldLine, isUnchanged := c.lines.oldLine(line)
			candidates := spanning[ruleAtLine{r.Rule, oldLine}]
			if i := slices.IndexFunc(candidates, isPartner); i >= 0 && isUnchanged && hasWord(c.now.lines[line]) {
				c.pair(candidates[i], r)
			}
		}
	}
}

// pairWholeFile pairs the findings that are about no particular code, such as a missing docstring at the top.
func (c *comparison) pairWholeFile() {
	keyOf := func(r *record) (key, bool) { return key{message: r.message(nil)}, r.isAboutWholeFile() }
	c.pairBy(c.earlier, keyOf, keyOf)
}

// pairGates pairs the gates of functions that have kept their names, whatever has become of their code.
func (c *comparison) pairGates() {
	keyOf := func(r *record) (key, bool) { return key{scope: r.scope()}, r.isGate() }
	c.pairBy(c.earlier, keyOf, keyOf)
}

// pairMovedLines pairs the findings whose lines have gone to another function. A line that was
// mended where it stands has not moved, so the same mistake made anew elsewhere is new.
func (c *comparison) pairMovedLines() {
	c.pairBy(c.earlier, func(r *record) (key, bool) {
		return c.keyByCode(r), !r.isGate() && c.lines.hasLeft(r)
	}, func(r *record) (key, bool) {
		return c.keyByCode(r), true
	})
}

// pairFromOtherFiles pairs the findings that have come from another file. One line alone proves
// little there, so it must have brought along its function's name, or the line before or after it.
func (c *comparison) pairFromOtherFiles() {
	names := c.renamedScopes()
	for _, companionOf := range []func(*record) string{
		func(r *record) string { return lastName(r.scope()) },
		func(r *record) string { return r.text.neighbour(r.line(), -1, names) },
		func(r *record) string { return r.text.neighbour(r.lastLine(), +1, names) },
	} {
		keyOf := func(r *record) (key, bool) {
			k := c.keyByCode(r)
			k.scope = companionOf(r)
			return k, k.scope != "" && !r.isGate()
		}
		c.pairBy(c.departed, keyOf, keyOf)
	}
}

// pairMovedGates pairs the gates of functions that have another name or are in another file, if most of their lines are the same.
func (c *comparison) pairMovedGates() {
	candidates := slices.DeleteFunc(slices.Concat(c.earlier, c.departed), func(r *record) bool { return !r.isGate() })
	bodies := make([]lineCounts, len(candidates))
	for i, old := range candidates {
		bodies[i] = old.body(c.renamedScopes())
	}
	for _, r := range c.present {
		if !r.isGate() {
			continue
		}
		body := r.body(c.renamedScopes())
		var partner *record
		best := 0.5
		for i, old := range candidates {
			if old.isPaired || old.Rule != r.Rule {
				continue
			}
			if likeness := body.likeness(bodies[i]); likeness > best {
				partner = old
				best = likeness
			}
		}
		if partner != nil {
			c.pair(partner, r)
		}
	}
}
