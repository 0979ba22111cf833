// Package packs decides what to do about findings. It scores each one (R*), groups
// related ones into packs by recipe, merges their fixes into plans, and explains why.
//
// The result depends only on the findings and the options. A pack scores higher than its
// members, because fixes that belong together are worth one interruption. A high score never
// overrides a fix's safety, and joining a pack never lowers the decision on a finding.
//
// Findings of other linters, which have a Source, are decided mostly by that linter: what its own
// --fix would do unasked is AUTO, and all else that it reports is at least SUGGEST.
package packs

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"sync"

	"github.com/fixpack/fixpack/analysis"
)

// A Set holds the verdicts and packs that [Find] computed. It is safe for concurrent reading.
type Set struct {
	// Entries has one entry for each finding, in the findings' order.
	Entries []Entry
	// Packs are in the order of [Compare].
	Packs []*Pack

	opts Options
}

// An Entry is a finding with what was decided about it.
type Entry struct {
	// Finding points into the slice that was given to [Find].
	*analysis.Finding
	// Alone is the verdict on the finding by itself. See also [Entry.Outcome].
	Alone Verdict
	// Pack is the pack that the finding is a member of, or nil.
	Pack *Pack

	set     *Set
	setting *ruleSetting // shared by the findings of a rule
	// claimed says that no later recipe may take the finding.
	claimed bool
}

// A Pack is the findings of one recipe in one context.
type Pack struct {
	// ID is a hash of Context and the recipe's ID, so it survives edits.
	ID string
	// Recipe is the recipe that formed the pack.
	Recipe Recipe
	// Context names the code that the members share: "app/api.py::Client.fetch", "app/api.py", or "." for the project.
	Context string
	// Members are the pack's findings, in the order in which [Find] was given them.
	Members []*Entry
	// Cohesion is the share of the recipe's rules that have a finding in the pack, from 0 to 1.
	// An entry that stands for several rules counts once.
	Cohesion float64
	// Verdict is the score of the pack as a whole, and the decision on it.
	Verdict
	// Plan holds the members' fixes. It is nil if no member has a fix to apply, or if Overlap is set.
	Plan *Plan
	// Overlap says that two of the fixes change the same text, so they cannot be applied as one edit.
	// It is never set if one of the fixes is a linter's, as those are applied in rounds: see [Plan.Files].
	Overlap bool

	planID       string
	rulesPresent int
	// The explanation of every member quotes the pack's, so that is built only once.
	explainOnce sync.Once
	explanation Explanation
}

// Find scores and groups findings, which may come from several files. The findings of one file must
// be adjacent and in source order. The set points into the slice, so do not change it afterwards.
func Find(findings []analysis.Finding, opts Options) *Set {
	return FindInFiles([][]analysis.Finding{findings}, opts)
}

// FindInFiles is like [Find] for findings that are in a list for each file. It saves the copy that joining those would make.
func FindInFiles(files [][]analysis.Finding, opts Options) *Set {
	count := 0
	for _, findings := range files {
		count += len(findings)
	}
	s := &Set{Entries: make([]Entry, 0, count), opts: opts}
	for _, findings := range files {
		for i := range findings {
			s.Entries = append(s.Entries, Entry{Finding: &findings[i], set: s})
		}
	}
	settings := map[ruleKey]*ruleSetting{}
	for i := range s.Entries {
		e := &s.Entries[i]
		rule := ruleOf(e.Finding)
		setting, known := settings[rule]
		if !known {
			setting = new(opts.settingOf(rule))
			settings[rule] = setting
		}
		e.setting = setting
		e.claimed = setting.mode == Off
		e.Alone = e.decide()
	}
	for _, recipe := range opts.Recipes {
		s.formPacks(recipe, settings)
	}
	slices.SortStableFunc(s.Packs, Compare)
	return s
}

// Compare orders packs by cohesion, highest first, and then alphabetically by context and by recipe ID.
func Compare(a, b *Pack) int {
	return cmp.Or(cmp.Compare(b.Cohesion, a.Cohesion), strings.Compare(a.Context, b.Context), strings.Compare(a.Recipe.ID, b.Recipe.ID))
}

// Outcome returns the verdict that counts for the finding. That is its pack's verdict, unless the finding's
// own decision is higher (AUTO is above SUGGEST), or the pack's plan does not hold its fix.
func (e *Entry) Outcome() Verdict {
	if e.followsPack() {
		return e.Pack.Verdict
	}
	return e.Alone
}

// followsPack reports whether the pack's verdict takes the place of the finding's own.
func (e *Entry) followsPack() bool {
	p := e.Pack
	switch {
	case p == nil || p.Overlap || !e.set.opts.PreferPacks:
		return false
	case !p.Decision.Reaches(e.Alone.Decision):
		return false
	case e.Alone.By == BySkiplist:
		return p.By == BySkiplist
	case p.Decision == Auto:
		return e.Fixable()
	}
	return true
}

// Fixable reports whether the finding has a fix that its rule's mode allows.
func (e *Entry) Fixable() bool {
	return e.Fix != nil && e.setting.mode != DetectOnly && e.setting.mode != Off
}

// shortHash returns the first 12 hex digits of the SHA-256 of the parts, joined.
func shortHash(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "")))
	return hex.EncodeToString(sum[:6])
}
