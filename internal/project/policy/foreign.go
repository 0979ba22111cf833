package policy

import (
	"maps"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/project/catalog"
	"github.com/fixpack/fixpack/internal/text"
)

// isForeign reports whether a policy.toml belongs to another tool: it has keys,
// none of them is one that only fixpack would use, and it is not fixpack's list of linters either.
func (r *reader) isForeign(top value) bool {
	entries := top.entries()
	return len(entries) > 0 && !slices.ContainsFunc(entries, r.belongsToFixpack) && !r.configuresOnlyLinters(entries)
}

// sharedSections are the sections whose names other tools commonly use too, apart from "rules".
var sharedSections = []string{"linters", "formatters", "severity", "checks", "scope"}

// configuresOnlyLinters reports whether the entries at the top of a file are all sections of
// fixpack's, perhaps misspelt, and one of [sharedSections] holds what fixpack would put there.
func (r *reader) configuresOnlyLinters(entries []value) bool {
	return !slices.ContainsFunc(entries, r.resemblesNoSection) && slices.ContainsFunc(entries, r.isFilledOurWay)
}

func (r *reader) resemblesNoSection(entry value) bool {
	return text.Resembling(entry.key, slices.Sorted(maps.Keys(r.sections()))) == ""
}

// isFilledOurWay reports whether an entry is one of [sharedSections], and holds what fixpack would put there.
func (r *reader) isFilledOurWay(entry value) bool {
	switch entry.key {
	case "linters":
		return slices.ContainsFunc(entry.entries(), looksLikeLinter)
	case "formatters":
		return slices.ContainsFunc(entry.items(), looksLikeFormatter)
	case "checks":
		return slices.ContainsFunc(entry.items(), looksLikeCheck)
	case "scope":
		return slices.ContainsFunc(entry.entries(), func(inner value) bool { return text.Resembling(inner.key, []string{"new_since"}) != "" })
	case "severity":
		return slices.ContainsFunc(entry.entries(), r.looksLikeSeverity)
	}
	return false
}

// looksLikeLinter reports whether a table is one of fixpack's under [linters], perhaps with a mistake in it.
func looksLikeLinter(table value) bool {
	if !hasOnlyKeys(table, linterKeys(&Linter{}, new(bool))) {
		return false
	}
	command, format := table.child("command"), table.child("format").raw
	if command.mentions(FilesPlaceholder) || format == "sarif" || format == "rdjson" {
		return true
	}
	if catalog.Named(table.key) != nil {
		_, isShellLine := command.raw.(string)
		return !isShellLine && format == nil
	}
	isMisspelt := text.Resembling(table.key, catalog.Names()) != ""
	return isMisspelt && len(table.entries()) == 0
}

func looksLikeFormatter(table value) bool {
	command := table.child("command")
	isComplete := len(command.items()) > 0 && table.child("files").exists()
	return hasOnlyKeys(table, formatterKeys(&Formatter{})) && (isComplete || command.mentions(FilePlaceholder))
}

func looksLikeCheck(table value) bool {
	return hasOnlyKeys(table, checkKeys(&Check{})) && table.child("command").exists()
}

// looksLikeSeverity reports whether an entry under [severity] names rules as fixpack does. A lone word such
// as "eslint" or "go" may be any tool's key, so it counts only in capitals.
func (r *reader) looksLikeSeverity(entry value) bool {
	name := alternativesOf(entry.key)[0]
	inCapitals := name == strings.ToUpper(name) && name != strings.ToLower(name)
	isDistinct := strings.Contains(name, "-") || inCapitals
	_, isText := entry.raw.(string)
	return isText && isDistinct && len(r.policy.resolve(name)) > 0
}

// hasOnlyKeys reports whether v is a table with no unknown key.
func hasOnlyKeys(v value, known keyReaders) bool {
	return v.isTable() && !slices.ContainsFunc(v.entries(), func(entry value) bool { return known[entry.key] == nil })
}

// mentions reports whether v, or an item of it, is a string with that placeholder in it.
func (v value) mentions(placeholder string) bool {
	return v.holds(placeholder) || slices.ContainsFunc(v.items(), func(item value) bool { return item.holds(placeholder) })
}

// belongsToFixpack reports whether an entry at the top of a file shows that the file is a fixpack policy.
func (r *reader) belongsToFixpack(entry value) bool {
	if r.isFixpackKey(entry.key) {
		return true
	}
	// A section with a mistyped name is recognised by the keys in it. The name of a
	// section does not count there: [other.modes] may be any tool's.
	for _, inner := range entry.entries() {
		if !r.isSection(inner.key) && r.isFixpackKey(inner.key) {
			return true
		}
	}
	return looksLikeRule(entry) || slices.ContainsFunc(entry.items(), looksLikeRule)
}

// isFixpackKey reports whether key is the name of a section, a setting or a rule,
// and is not one that other tools commonly use too.
func (r *reader) isFixpackKey(key string) bool {
	if key == "rules" || key == "enabled" || key == "context" || slices.Contains(sharedSections, key) {
		return false
	}
	namesRule := strings.Contains(key, "-") && r.policy.RulesNamed(key) != nil
	return r.isSection(key) || r.sectionOf(key) != "" || namesRule
}

func (r *reader) isSection(key string) bool { return r.sections()[key] != nil }

// looksLikeRule reports whether a table is an entry of fixpack's [[rules]],
// perhaps with keys misspelt or one left out.
func looksLikeRule(table value) bool {
	has := map[string]bool{}
	for _, entry := range table.entries() {
		has[intendedRuleKey(entry.key)] = true
	}
	if has["query"] && has["language"] {
		return true
	}
	missing := slices.DeleteFunc(slices.Clone(requiredRuleKeys), func(key string) bool { return has[key] })
	hasUnknownKey := has[""]
	return len(missing) == 1 && !hasUnknownKey
}

// warnForeign adds a warning that says why the file is taken for another tool's.
func (r *reader) warnForeign(top value) {
	entries := top.entries()
	first := entries[0]
	if i := slices.IndexFunc(entries, r.resemblesNoSection); i >= 0 && slices.ContainsFunc(entries, r.isFilledOurWay) {
		entries[i].warnAtKey("unknown key %q, so this file is taken for another tool's and ignored; if it is fixpack's, remove that key", entries[i].key)
		return
	}
	if slices.Contains(sharedSections, first.key) {
		first.warnAtKey("%q is not written as fixpack's is, so this file is taken for another tool's and ignored; fixpack reads tables such as [linters.ruff], [[formatters]] and [severity]", first.key)
		return
	}
	if first.key == "rules" {
		first.warnAtKey("no entry of %q has fixpack's keys (%s), so this file is taken for another tool's and ignored", first.key, strings.Join(requiredRuleKeys, ", "))
		return
	}
	first.warnAtKey("unknown key %q (the nearest is %q); as no key here is fixpack's, this file is taken for another tool's and ignored",
		first.key, text.Nearest(first.key, slices.Sorted(maps.Keys(r.sections()))))
}
