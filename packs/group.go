package packs

import (
	"cmp"
	"fmt"
	"slices"
)

// A contextKey identifies the function, class, file or run of lines in which findings are grouped.
// It is a struct so that no string is built for the many findings that join no pack.
type contextKey struct {
	path, scope string
	// fromLine and toLine are set where findings are grouped by runs of lines.
	fromLine, toLine int
}

// id returns the text of [Pack.Context].
func (k contextKey) id() string {
	switch {
	case k.toLine > 0:
		return fmt.Sprintf("%s::L%d-%d", k.path, k.fromLine, k.toLine)
	case k.scope != "":
		return k.path + "::" + k.scope
	}
	return k.path
}

func (o *Options) contextOf(e *Entry, context Context) contextKey {
	scope := cmp.Or(e.Function, e.Class)
	bucket := o.FunctionBucket
	switch context {
	case Project:
		return contextKey{path: "."}
	case File:
		return contextKey{path: e.Path}
	case Class:
		scope = e.Class
		bucket = o.ClassBucket
	}
	if bucket > 0 {
		from := e.Line / bucket * bucket
		return contextKey{path: e.Path, fromLine: from, toLine: from + bucket}
	}
	return contextKey{path: e.Path, scope: cmp.Or(scope, "<module>")}
}

// formPacks forms the packs of one recipe from the findings that no earlier one claimed.
func (s *Set) formPacks(recipe Recipe, rules map[ruleKey]*ruleSetting) {
	// Each rule of the recipe that has a finding, with the index of its entry in recipe.Rules.
	indexOfRule := map[ruleKey]int{}
	for rule := range rules {
		if i := rule.indexIn(recipe.Rules); i >= 0 {
			indexOfRule[rule] = i
		}
	}
	if len(indexOfRule) == 0 {
		return
	}
	var entries []*Entry
	for i := range s.Entries {
		e := &s.Entries[i]
		if e.claimed {
			continue
		}
		if _, ok := indexOfRule[ruleOf(e.Finding)]; ok {
			entries = append(entries, e)
		}
	}
	contexts := make([]contextKey, len(entries))
	for i, e := range entries {
		contexts[i] = s.opts.contextOf(e, recipe.Context)
	}
	if recipe.adoptsImports() {
		s.adoptImports(entries, contexts)
	}
	groups := map[contextKey][]*Entry{}
	for i, e := range entries {
		groups[contexts[i]] = append(groups[contexts[i]], e)
	}
	for key, members := range groups {
		s.formPack(recipe, indexOfRule, key, members)
	}
}

// adoptImports moves each file's module-level import findings into the context of the file's first pack.
// contexts[i] is the context of entries[i], and is changed in place.
func (s *Set) adoptImports(entries []*Entry, contexts []contextKey) {
	isImports := func(e *Entry) bool { return e.setting.organizesImports && e.Function == "" && e.Class == "" }
	if !slices.ContainsFunc(entries, isImports) {
		return
	}
	sizes := map[contextKey]int{}
	for _, key := range contexts {
		sizes[key]++
	}
	first := map[string]contextKey{}
	for i, e := range slices.Backward(entries) {
		if !isImports(e) && sizes[contexts[i]] >= s.opts.MinFindings {
			first[e.Path] = contexts[i]
		}
	}
	for i, e := range entries {
		if key, ok := first[e.Path]; ok && isImports(e) {
			contexts[i] = key
		}
	}
}

// formPack makes a pack of the findings in one context, if there are enough of them.
//
// The members of a skipped pack stay skipped even when too few are left to form it.
// Otherwise, fixing one by hand would get the others proposed again.
func (s *Set) formPack(recipe Recipe, indexOfRule map[ruleKey]int, key contextKey, members []*Entry) {
	// A project recipe claims its findings even when they form no pack. If that depended on the count
	// in other files, the editor and the command line would find different packs in this one.
	projectWide := recipe.Context == Project
	isPack := len(members) >= s.opts.MinFindings && (!projectWide || !s.opts.OneFile)
	if !isPack && !projectWide && len(s.opts.Skipped) == 0 {
		return
	}
	p := &Pack{Recipe: recipe, Context: key.id(), Members: members}
	p.ID = shortHash(p.Context, recipe.ID)
	skipped := s.opts.Skipped[p.ID]
	for _, e := range members {
		e.claimed = isPack || projectWide || skipped
		if skipped {
			e.Alone = e.Alone.overridden(Skip, BySkiplist)
		}
		if isPack {
			e.Pack = p
		}
	}
	if isPack {
		p.decideAndPlan(&s.opts, indexOfRule)
		s.Packs = append(s.Packs, p)
	}
}

// decideAndPlan fills in the pack's cohesion, verdict and plan from its members.
// indexOfRule gives the entry of the recipe's rules that names each member's rule.
func (p *Pack) decideAndPlan(opts *Options, indexOfRule map[ruleKey]int) {
	present := make([]bool, len(p.Recipe.Rules))
	var fixed []*Entry
	for _, e := range p.Members {
		if i := indexOfRule[ruleOf(e.Finding)]; !present[i] {
			present[i] = true
			p.rulesPresent++
		}
		skippedAlone := e.Alone.By == BySkiplist && !opts.Skipped[p.ID]
		if e.Fixable() && !skippedAlone {
			fixed = append(fixed, e)
		}
	}
	p.Cohesion = float64(p.rulesPresent) / float64(len(p.Recipe.Rules))
	files, ok := mergeFixes(fixed)
	p.Overlap = !ok
	p.Verdict = p.decide(opts, fixed)
	p.planID = packPlanID(p.ID, p.Members)
	if len(files) > 0 {
		p.Plan = &Plan{ID: p.planID, Pack: p, Members: fixed, Verdict: p.Verdict, Files: files}
	}
}
