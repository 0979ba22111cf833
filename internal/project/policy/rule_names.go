package policy

import (
	"slices"
	"strings"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/project/catalog"
	"github.com/fixpack/fixpack/internal/rulename"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/packs"
)

// LinterOf returns the linter whose prefix a rule's ID or name has: "go-vet" for "VET-printf" and for "vet".
// It may be a known tool, one with a table in the policy, or an imported one, and need not be switched on.
func (p *Policy) LinterOf(rule string) (name string, ok bool) {
	if p.hasRule(rule) {
		return "", false
	}
	upper := strings.ToUpper(strings.TrimSuffix(rule, rulename.Wildcard))
	for _, candidate := range p.linterNames() {
		prefix := catalog.Prefix(candidate)
		// An imported tool's prefix may go on from another's, as ESLINT-VUE does. The longer one is meant.
		if strings.HasPrefix(upper+"-", prefix+"-") && len(prefix) > len(catalog.Prefix(name)) {
			name = candidate
		}
	}
	return name, name != ""
}

// linterNames returns the linters whose rules the policy can name.
func (p *Policy) linterNames() []string {
	names := catalog.Names()
	for _, l := range p.declared {
		names = append(names, l.Name)
	}
	return append(names, p.imported...)
}

// hasRule reports whether id is that of a built-in rule or one of the project's own.
func (p *Policy) hasRule(id string) bool {
	return slices.ContainsFunc(p.Rules, func(r analysis.Rule) bool { return r.ID == id })
}

// Knows reports whether name stands for any rule, fixpack's or a linter's.
func (p *Policy) Knows(name string) bool { return len(p.resolveAll(name)) > 0 }

// StandsFor reports whether name stands for the rule with that ID.
func (p *Policy) StandsFor(name, rule string) bool {
	return slices.ContainsFunc(p.resolveAll(name), func(resolved string) bool {
		return resolved == rule || !p.hasRule(rule) && !p.hasRule(resolved) && rulename.Matches(resolved, rule)
	})
}

// Runs reports whether name stands for a rule of fixpack's that is not off or has a twin,
// or for rules of a linter that is switched on or imported.
func (p *Policy) Runs(name string, imported []string) bool {
	return slices.ContainsFunc(p.resolveAll(name), func(resolved string) bool {
		linter, isLinterRule := p.LinterOf(resolved)
		if !isLinterRule {
			hasTwin := func(l *Linter) bool {
				return catalog.Named(l.Name) != nil && catalog.Named(l.Name).Twins[resolved] != nil
			}
			return p.Packs.Mode(resolved) != packs.Off || slices.ContainsFunc(p.Linters, hasTwin)
		}
		return slices.Contains(imported, linter) || slices.ContainsFunc(p.Linters, func(l *Linter) bool { return l.Name == linter })
	})
}

func (p *Policy) resolveAll(name string) (resolved []string) {
	for _, alternative := range alternativesOf(name) {
		resolved = append(resolved, p.resolve(alternative)...)
	}
	return resolved
}

// SeverityOf returns the severity that [severity] gives the rule with that ID, or else reported.
func (p *Policy) SeverityOf(rule string, reported analysis.Severity) analysis.Severity {
	if len(p.Packs.Severities) == 0 {
		return reported
	}
	severity, ok := p.Packs.Severities[rule]
	if !ok && !p.hasRule(rule) {
		severity, ok = rulename.Lookup(p.Packs.Severities, rule)
	}
	if !ok {
		return reported
	}
	return severity
}

// DropsLinterRule reports whether the findings of a linter's rule are left out in the file
// at rel, because the rule's mode is "off" or suppressions.rules covers it there.
func (p *Policy) DropsLinterRule(rel, rule string) bool {
	for name, paths := range p.suppressedByRule {
		if !rulename.Matches(name, rule) {
			continue
		}
		if _, ok := paths.match(rel); ok {
			return true
		}
	}
	return p.Packs.LinterMode(rule) == packs.Off
}

// asRuleNames reads a list of rule names, and returns what resolve makes of each, without repeats.
func (v value) asRuleNames(resolve func(item value, name string) []string) []string {
	var all []string
	for _, item := range v.asList(`a list of rules, such as ["PY-S101"]`) {
		name, ok := item.asString()
		if !ok {
			continue
		}
		for _, resolved := range resolve(item, name) {
			if !slices.Contains(all, resolved) {
				all = append(all, resolved)
			}
		}
	}
	return all
}

// resolveRecipeEntry is like [value.resolveRuleName], but keeps alternatives together, since they count once in cohesion.
func (v value) resolveRecipeEntry(name string) []string {
	// A recipe of "*" has an entry for each of fixpack's own rules. One more for the linters would lower its cohesion.
	resolved := slices.DeleteFunc(v.resolveRuleName(name), func(id string) bool { return id == rulename.Wildcard })
	if len(resolved) > 0 && strings.Contains(name, rulename.Or) {
		return []string{strings.Join(resolved, rulename.Or)}
	}
	return resolved
}

// resolveRuleName returns the IDs of fixpack's own rules that name stands for, and those of its alternatives
// that name a linter's rules. name is v's text or v's key, and v gets a warning if there is no such rule.
func (v value) resolveRuleName(name string) []string {
	var all []string
	for _, alternative := range alternativesOf(name) {
		resolved := v.reader.policy.resolve(alternative)
		if len(resolved) == 0 {
			v.warnUnknownRule(alternative)
		}
		all = append(all, resolved...)
	}
	return all
}

func alternativesOf(name string) []string {
	alternatives := strings.Split(name, rulename.Or)
	for i, alternative := range alternatives {
		if len(alternatives) > 1 {
			alternatives[i] = strings.TrimSpace(alternative)
		}
	}
	return alternatives
}

// resolve does the work of [value.resolveRuleName] for a name with no alternatives.
func (p *Policy) resolve(name string) []string {
	if name == rulename.Wildcard {
		return append(idsOf(p.Rules), name)
	}
	ids := idsOf(p.RulesNamed(name))
	linter, ok := p.LinterOf(name)
	if !ok || strings.Contains(strings.TrimSuffix(name, rulename.Wildcard), rulename.Wildcard) {
		return ids
	}
	// "VET" is the start of a team's rule VETO-1, and names go vet too only where the policy has that linter.
	if len(ids) > 0 && !slices.ContainsFunc(p.declared, func(l *Linter) bool { return l.Name == linter }) {
		return ids
	}
	// Only the policy knows that "AST-GREP" is a whole tool, and not the rule "GREP" of a tool "AST".
	if prefix := catalog.Prefix(linter); strings.EqualFold(strings.TrimSuffix(name, "-"), prefix) {
		name = prefix + "-" + rulename.Wildcard
	}
	return append(ids, name)
}

func idsOf(rules []analysis.Rule) []string {
	var ids []string
	for _, rule := range rules {
		ids = append(ids, rule.ID)
	}
	return ids
}

// warnUnknownRule warns of a name that stands for no rule, and guesses what was meant.
func (v value) warnUnknownRule(name string) {
	p := v.reader.policy
	if _, ok := p.LinterOf(name); ok {
		v.warnAtKey(`%q is ignored, as "*" can only end the name of a rule`, name)
		return
	}
	nearest := p.NearestRule(name)
	first, rest, hasHyphen := strings.Cut(name, "-")
	isLikeOurs := strings.Contains("-"+nearest+"-", "-"+strings.ToUpper(first)+"-") || text.Resembling(name, rulename.Spellings(nearest)) != ""
	if !hasHyphen || isLikeOurs || !linterName.MatchString(first) {
		v.warnAtKey("unknown rule %q is ignored; the nearest is %q", name, nearest)
		return
	}
	var prefixes []string
	for _, linter := range p.linterNames() {
		prefixes = append(prefixes, catalog.Prefix(linter))
	}
	if prefix := text.Resembling(strings.ToUpper(first), prefixes); prefix != "" {
		v.warnAtKey("unknown rule %q is ignored; the nearest is %q", name, prefix+"-"+rest)
		return
	}
	v.warnAtKey("unknown rule %q is ignored unless its linter's report is imported; if it is, add [linters.%s] with enabled = false, and otherwise the nearest is %q",
		name, strings.ToLower(first), nearest)
}

// readByRule reads a table whose keys name rules, such as [modes]. read gets each entry with what
// [value.resolveRuleName] makes of its key. A longer name is more specific, so it comes later.
func (v value) readByRule(read func(entry value, name string, rules []string)) {
	type named struct {
		entry value
		name  string
	}
	var all []named
	for _, entry := range v.asTable() {
		for _, name := range alternativesOf(entry.key) {
			all = append(all, named{entry, name})
		}
	}
	slices.SortStableFunc(all, func(a, b named) int { return len(a.name) - len(b.name) })
	for _, n := range all {
		read(n.entry, n.name, n.entry.resolveRuleName(n.name))
	}
}
