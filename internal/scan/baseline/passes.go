package baseline

import (
	"maps"
	"slices"
)

// pairUnchanged pairs the findings whose lines and function are the same, whatever the indent.
func (c *comparison) pairUnchanged() {
	keyAt := func(line int, r *record) key {
		k := key{message: r.message(nil), scope: r.scope(), line: line}
		if r.lastLine() > r.line() {
			k.code = r.text.code(r.line()+1, r.lastLine(), nil)
		}
		return k
	}
	c.pairBy(c.earlier, func(r *record) (key, bool) {
		return keyAt(r.line(), r), true
	}, func(r *record) (key, bool) {
		line, isUnchanged := c.lines.oldLine(r.line())
		return keyAt(line, r), isUnchanged
	})
}

// pairWithinScopes pairs the findings that have moved within their function, or along with it.
func (c *comparison) pairWithinScopes() {
	c.pairBy(c.earlier, func(r *record) (key, bool) {
		return c.keyIn(r.scope(), r), !c.isMended(r)
	}, func(r *record) (key, bool) {
		return c.keyIn(r.scope(), r), true
	})
}

// keyIn returns the key of a finding that is, or has come to be, in some scope.
// The gate of a function with a name follows that function, whatever becomes of its code.
func (c *comparison) keyIn(scope string, r *record) key {
	if r.isGateOfScope() {
		return key{scope: scope}
	}
	k := c.keyByCode(r)
	k.scope = scope
	return k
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
		for _, move := range c.Moves {
			maps.Copy(c.renamed, onOneSide(move.Before.Text.scopeNames(), move.Now.scopeNames()))
		}
	}
	return c.renamed
}

// pairWithinSuccessors pairs the findings of functions that have another name, or that have come from another file.
func (c *comparison) pairWithinSuccessors() {
	c.successors = c.findSuccessors()
	c.pairBy(slices.Concat(c.earlier, c.departed), func(r *record) (key, bool) {
		successor := c.successors[r.scopeIn()]
		return c.keyIn(successor, r), successor != "" && (r.text != c.before || r.isGate() || r.hasLeft(c.now))
	}, func(r *record) (key, bool) {
		return c.keyIn(r.scope(), r), true
	})
}

// mayLeaveScope reports whether an old finding can be in a function that is neither its own nor that one's successor.
func (c *comparison) mayLeaveScope(old *record) bool {
	return !old.isGate() && !old.isOnRenamedHeader(c.renamedScopes())
}

// pairInPlace pairs the findings whose line has been edited or wrapped anew. Either they
// mark much the same words, or the line differs only by the call of something that was renamed.
func (c *comparison) pairInPlace() {
	names := c.renamedScopes()
	calls := onOneSide(c.before.calledNames(), c.now.calledNames())
	maps.DeleteFunc(calls, func(name string, _ bool) bool { return !c.Renames.isOutside(name, c.path) })
	maps.Copy(calls, names)
	byLine := c.earlierByLine()
	for _, r := range c.present {
		line, hasOrigin := c.lines.origin(r.Start)
		if !hasOrigin {
			continue
		}
		c.pairWithFirst(r, byLine[ruleAtLine{r.Rule, line}], func(old *record) bool {
			return r.marksTheSameAs(old, names) || c.before.code(old.line(), old.lastLine(), calls) == c.now.code(r.line(), r.lastLine(), calls)
		})
	}
}

// pairOverlapping pairs the findings that span lines, such as a block of imports, if they have an unchanged line in common.
func (c *comparison) pairOverlapping() {
	byLine := c.earlierByLine()
	for _, r := range c.present {
		for line := r.line(); line <= r.lastLine() && !r.isPaired; line++ {
			if oldLine, isUnchanged := c.lines.oldLine(line); isUnchanged && hasWord(c.now.lines[line]) {
				c.pairWithFirst(r, byLine[ruleAtLine{r.Rule, oldLine}], func(old *record) bool { return r.marksTheSameAs(old, c.renamedScopes()) })
			}
		}
	}
}

type ruleAtLine struct {
	rule string
	line int
}

// earlierByLine returns the old findings that have no partner, under each line that they span.
func (c *comparison) earlierByLine() map[ruleAtLine][]*record {
	byLine := map[ruleAtLine][]*record{}
	for _, r := range c.earlier {
		for line := r.line(); line <= r.lastLine(); line++ {
			byLine[ruleAtLine{r.Rule, line}] = append(byLine[ruleAtLine{r.Rule, line}], r)
		}
	}
	return byLine
}

// pairWithFirst pairs a finding with the first of some old ones at its place that says the same, and that fits.
// A diff may take a common line such as "except:" for that of another function, so the function has to agree too.
func (c *comparison) pairWithFirst(r *record, candidates []*record, fits func(old *record) bool) {
	const maxTries = 100 // a minified file has thousands of findings on one line
	names := c.renamedScopes()
	tries := 0
	for _, old := range candidates {
		if old.isPaired {
			continue
		}
		if old.message(names) == r.message(names) && fits(old) && c.canBeIn(old, r.scope()) {
			c.pair(old, r)
			return
		}
		if tries++; tries == maxTries {
			return
		}
	}
}

// canBeIn reports whether an old finding of the file can be in the present scope with that path.
func (c *comparison) canBeIn(old *record, scope string) bool {
	if old.scope() == scope {
		return true
	}
	isSuccessor := scope != "" && c.successors[old.scopeIn()] == scope
	return (isSuccessor || c.mayLeaveScope(old)) && old.hasLeft(c.now)
}

// pairWholeFile pairs the findings that are about no particular code, such as a missing docstring at the top.
func (c *comparison) pairWholeFile() {
	keyOf := func(r *record) (key, bool) { return key{message: r.message(nil)}, r.isAboutWholeFile() }
	c.pairBy(c.earlier, keyOf, keyOf)
}

// pairMovedLines pairs the findings whose lines have gone to another function. A line that was
// mended where it stands has not moved, so the same mistake made anew elsewhere is new.
func (c *comparison) pairMovedLines() {
	c.pairBy(c.earlier, func(r *record) (key, bool) {
		return c.keyByCode(r), c.mayLeaveScope(r) && r.hasLeft(c.now)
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
		c.pairBy(c.departed, keyOf, func(r *record) (key, bool) {
			k, ok := keyOf(r)
			return k, ok && r.hasArrived(c.before)
		})
	}
}
