// Package baseline tells which of a file's findings an earlier version of the project had too.
// It compares findings, not changed lines: an import that a change elsewhere has left unused is new,
// and a finding in code that was only moved, re-indented or renamed is not.
//
// Each old finding accounts for one present finding at most. They are paired in passes, the
// surest first, so that of three look-alikes where there were two, the right one is left over.
package baseline

import (
	"slices"

	"github.com/fixpack/fixpack/analysis"
)

// A Version is one text of a file, with what was found in it.
type Version struct {
	// Path is where the file is, or was.
	Path string
	// Text is the file's.
	Text *Text
	// Findings have their lines and scopes filled in.
	Findings []analysis.Finding
	// CheckedBy names the linters whose findings are complete, with "" for fixpack's own rules. It matters only
	// in an earlier version. A finding of any other linter counts as old if its line was there.
	CheckedBy []string
}

// A Move is another file that has lost lines which the file in question has gained.
type Move struct {
	// Before is that file as it was.
	Before Version
	// Now is what is left of it. It is empty if the file is gone.
	Now *Text
}

// Elsewhere is what the project's other changed files add to a comparison. The zero value adds nothing.
type Elsewhere struct {
	// Moves are those of the files from which code has come.
	Moves []Move
	// Renames are the names that other files have lost or gained.
	Renames Renames
	// Claims, if not nil, are shared with the comparisons of the other files.
	Claims *Claims
}

// Old reports, for each of now's findings, whether it was there before.
func Old(before, now Version, elsewhere Elsewhere) []bool {
	c := newComparison(before, now, elsewhere)
	for _, pass := range []func(){
		c.pairUnchanged,
		c.pairWithinScopes,
		c.pairWithinSuccessors,
		c.pairInPlace,
		c.pairOverlapping,
		c.pairWholeFile,
		c.pairMovedLines,
		c.pairFromOtherFiles,
	} {
		if c.dropUnpairable(); len(c.present) == 0 {
			break
		}
		pass()
	}
	return c.isOld
}

// A comparison is the pairing of one file's findings.
type comparison struct {
	before, now *Text
	lines       *alignment
	path        string // the present one
	Elsewhere
	// flagged holds the lines at which the present findings begin.
	flagged map[ruleAtLine]bool
	// earlier holds the file's old findings that have no partner yet, and departed those that left other files.
	earlier, departed []*record
	// present holds the present findings that have none.
	present []*record
	isOld   []bool
	// renamed is nil until a pass needs it.
	renamed wordSet
	// successors holds the present path of old scopes that have another. It is nil until its pass.
	successors map[scopeIn]string
}

func newComparison(before, now Version, elsewhere Elsewhere) *comparison {
	c := &comparison{
		before: before.Text, now: now.Text, lines: align(before.Text, now.Text), path: now.Path, Elsewhere: elsewhere,
		flagged: map[ruleAtLine]bool{},
		earlier: recordsOf(before), isOld: make([]bool, len(now.Findings)),
	}
	for _, move := range elsewhere.Moves {
		c.departed = append(c.departed, move.departed()...)
	}
	for _, r := range recordsOf(now) {
		c.flagged[ruleAtLine{r.Rule, r.line()}] = true
		if slices.Contains(before.CheckedBy, r.Source) {
			c.present = append(c.present, r)
		} else {
			c.isOld[r.index] = c.lines.hadLine(r.line())
		}
	}
	isTaken := func(old *record) bool { return c.Claims.isTaken(old, c.path) }
	c.earlier = slices.DeleteFunc(c.earlier, func(old *record) bool { return isTaken(old) || c.isMendedAbove(old) })
	c.departed = slices.DeleteFunc(c.departed, isTaken)
	return c
}

// dropUnpairable takes out the findings that have a partner, and the present ones whose rule has none left to give.
// While a user types, that is all of them after the first pass.
func (c *comparison) dropUnpairable() {
	isPaired := func(r *record) bool { return r.isPaired }
	c.earlier = slices.DeleteFunc(c.earlier, isPaired)
	c.departed = slices.DeleteFunc(c.departed, isPaired)
	hasSpare := map[string]bool{}
	for _, r := range slices.Concat(c.earlier, c.departed) {
		hasSpare[r.Rule] = true
	}
	c.present = slices.DeleteFunc(c.present, func(r *record) bool { return r.isPaired || !hasSpare[r.Rule] })
}

// pair records that two findings are one. A gate ratchets: its finding is new again once its figure has grown.
func (c *comparison) pair(earlier, present *record) {
	c.Claims.take(earlier, c.path)
	earlier.isPaired = true
	present.isPaired = true
	c.isOld[present.index] = present.figure() <= earlier.figure()
}

// A key is all that two findings of one rule must have in common to be paired in some pass.
type key struct {
	message, scope, code string
	line                 int
}

// A keyFunc returns a finding's key, and reports false if the finding has no part in the pass.
type keyFunc func(*record) (key, bool)

// pairBy pairs present findings with those of some earlier ones that have the same rule and key, in source order.
func (c *comparison) pairBy(earlier []*record, earlierKey, presentKey keyFunc) {
	type ruleAndKey struct {
		rule string
		key  key
	}
	waiting := map[ruleAndKey][]*record{}
	for _, r := range earlier {
		if k, ok := earlierKey(r); ok && !r.isPaired {
			waiting[ruleAndKey{r.Rule, k}] = append(waiting[ruleAndKey{r.Rule, k}], r)
		}
	}
	for _, r := range c.present {
		k, ok := presentKey(r)
		if partners := waiting[ruleAndKey{r.Rule, k}]; ok && !r.isPaired && len(partners) > 0 {
			c.pair(partners[0], r)
			waiting[ruleAndKey{r.Rule, k}] = partners[1:]
		}
	}
}
