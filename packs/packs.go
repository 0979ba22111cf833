// Package packs decides what to do about findings. It scores each one (R*), groups
// related ones into packs by recipe, merges their fixes into plans, and explains why.
//
// It is a function of the findings and the options. A pack scores higher than its
// members, because fixes that belong together are worth one interruption; but a fix's
// safety caps every decision, and no finding is decided lower for having joined a pack.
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

// A Set is what [Find] made of some findings. It is safe for concurrent reading.
type Set struct {
	// Entries has one entry for each finding, in the findings' order.
	Entries []Entry
	// Packs are in the order of [Compare].
	Packs []*Pack

	opts Options
}

// An Entry is a finding with what was decided about it.
type Entry struct {
	*analysis.Finding
	// Alone is the verdict on the finding by itself. See also [Entry.Outcome].
	Alone Verdict
	// Pack is nil for a finding that is in none.
	Pack *Pack

	set     *Set
	setting ruleSetting
	claimed bool
}

// A Pack is the findings of one recipe in one context.
type Pack struct {
	// ID follows from Context and the recipe's ID, so it survives edits.
	ID     string
	Recipe Recipe
	// Context is as in "app/api.py::Client.fetch", "app/api.py", or "." for the project.
	Context string
	// Members are in the findings' order.
	Members []*Entry
	// Cohesion is the share of the recipe's rules that are present.
	Cohesion float64
	Verdict
	// Plan is nil if no member has a fix to apply, or if two fixes Overlap.
	Plan    *Plan
	Overlap bool

	planID       string
	rulesPresent int
	// The explanation is worded once, however many of the members ask.
	explainOnce sync.Once
	explanation Explanation
}

// Find scores and groups findings, which may be those of several files. Each file's
// must be together and in source order. The set refers to them, so do not change them.
func Find(findings []analysis.Finding, opts Options) *Set {
	s := &Set{Entries: make([]Entry, len(findings)), opts: opts}
	settings := map[string]ruleSetting{}
	for i := range findings {
		f := &findings[i]
		setting, known := settings[f.Rule]
		if !known {
			setting = opts.settingOf(f.Rule)
			settings[f.Rule] = setting
		}
		e := &s.Entries[i]
		*e = Entry{Finding: f, set: s, setting: setting, claimed: setting.mode == Off}
		e.Alone = e.judge()
	}
	for _, recipe := range opts.Recipes {
		s.gather(recipe, settings)
	}
	slices.SortStableFunc(s.Packs, Compare)
	return s
}

// Compare orders packs by cohesion down, then by context and recipe up.
func Compare(a, b *Pack) int {
	return cmp.Or(cmp.Compare(b.Cohesion, a.Cohesion), strings.Compare(a.Context, b.Context), strings.Compare(a.Recipe.ID, b.Recipe.ID))
}

// Outcome returns the verdict that counts for the finding: its pack's, or its own where
// that goes further or the pack has no plan that holds its fix.
func (e *Entry) Outcome() Verdict {
	if e.followsPack() {
		return e.Pack.Verdict
	}
	return e.Alone
}

func (e *Entry) followsPack() bool {
	p := e.Pack
	switch {
	case p == nil || p.Overlap || !e.set.opts.PreferPacks || !p.Decision.Reaches(e.Alone.Decision):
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
