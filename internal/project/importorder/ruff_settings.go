package importorder

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// RuffSettings are what one of Ruff's settings files, with those that it extends, says about files and rules.
type RuffSettings struct {
	// Dir is the folder of the settings file, from the root.
	Dir string
	// Excludes match the files that Ruff does not lint, apart from its defaults.
	Excludes []RuffPattern
	// MaxComplexity is mccabe.max-complexity, or 0 if that is not set.
	MaxComplexity int

	preview    bool
	selections []ruleSelection // one for each file, the extended ones first
	ignores    []fileIgnore
}

// A ruleSelection holds the selectors with which one file turns rules on and off.
type ruleSelection struct {
	selected, ignored []string
	startsAfresh      bool // the file has "select", which replaces all that it inherits
}

// A fileIgnore is an entry of per-file-ignores.
type fileIgnore struct {
	pattern   RuffPattern
	selectors []string
}

// RuffSettings returns the Ruff settings that govern a file, or nil if it has none within the root.
func (r *Reader) RuffSettings(file string) *RuffSettings {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.projectOf(r.ruff, path.Dir(file)).ruff
}

// newRuffSettings merges a chain of files. A key in a later file replaces the same key
// in an earlier one, except that the "extend-" keys add up.
func newRuffSettings(dir string, chain []ruffFile) *RuffSettings {
	s := &RuffSettings{Dir: dir}
	var exclude, lintExclude []RuffPattern
	var ignores []fileIgnore
	for _, file := range chain {
		lint := file.lint()
		if value, set := file.settings["exclude"]; set {
			exclude = ruffPatterns(file.dir, value, true)
		}
		if value, set := subtable(file.settings, "lint")["exclude"]; set {
			lintExclude = ruffPatterns(file.dir, value, false)
		}
		if entries := subtable(lint, "per-file-ignores"); entries != nil {
			ignores = fileIgnores(file.dir, entries)
		}
		if limit, set := subtable(lint, "mccabe")["max-complexity"].(int64); set {
			s.MaxComplexity = int(limit)
		}
		if preview, set := lint["preview"].(bool); set {
			s.preview = preview
		}
		s.Excludes = append(s.Excludes, ruffPatterns(file.dir, file.settings["extend-exclude"], true)...)
		s.ignores = append(s.ignores, fileIgnores(file.dir, subtable(lint, "extend-per-file-ignores"))...)
		s.selections = append(s.selections, ruleSelection{
			selected:     slices.Concat(asList(lint["select"]), asList(lint["extend-select"])),
			ignored:      slices.Concat(asList(lint["ignore"]), asList(lint["extend-ignore"])),
			startsAfresh: lint["select"] != nil,
		})
	}
	s.Excludes = slices.Concat(exclude, s.Excludes, lintExclude)
	s.ignores = slices.Concat(ignores, s.ignores)
	return s
}

func ruffPatterns(dir string, globs any, matchesFolders bool) (patterns []RuffPattern) {
	for _, glob := range asList(globs) {
		patterns = append(patterns, RuffPattern{Dir: dir, Glob: glob, matchesFolders: matchesFolders})
	}
	return patterns
}

func fileIgnores(dir string, entries table) (ignores []fileIgnore) {
	for _, glob := range slices.Sorted(maps.Keys(entries)) {
		ignores = append(ignores, fileIgnore{RuffPattern{Dir: dir, Glob: glob}, asList(entries[glob])})
	}
	return ignores
}

// A RuffRule is one of Ruff's rules, with the ways in which a selector can name it.
type RuffRule struct {
	// Code is as in "T201", Name as in "print", and Category as in "restriction".
	Code, Name, Category string
	// Preview says that the rule runs only in Ruff's preview mode.
	Preview bool
}

// narrowest returns how narrowly the narrowest of selectors names the rule, or 0 if none does.
func (r RuffRule) narrowest(selectors []string) (narrowness int) {
	const byAll, byCategory = 1, 2
	for _, selector := range selectors {
		switch {
		case selector == "ALL":
			narrowness = max(narrowness, byAll)
		case selector == r.Category:
			narrowness = max(narrowness, byCategory)
		case selector == r.Name:
			narrowness = max(narrowness, byCategory+len(r.Code))
		case r.isInFamily(selector):
			narrowness = max(narrowness, byCategory+len(selector))
		}
	}
	return narrowness
}

// isInFamily reports whether a selector is the rule's code, or a start of it that Ruff accepts. "B" is none for BLE001.
func (r RuffRule) isInFamily(selector string) bool {
	letters := strings.TrimRight(r.Code, "0123456789")
	return strings.HasPrefix(r.Code, selector) && (len(selector) >= len(letters) || selector == "PL")
}

// Selection reports whether the settings turn a rule on, and whether they turn it off with "ignore".
// Both are false for a rule that is left to Ruff's defaults, which differ between its versions.
func (s *RuffSettings) Selection(rule RuffRule) (selected, ignored bool) {
	for _, selection := range s.selections {
		on, off := rule.narrowest(selection.selected), rule.narrowest(selection.ignored)
		if selection.startsAfresh || on > 0 || off > 0 {
			// The narrower selector wins, and "ignore" wins a tie.
			selected = on > off
			ignored = off > 0 && !selected
		}
	}
	return selected && (s.preview || !rule.Preview), ignored
}

// IgnoredIn returns the patterns of per-file-ignores that turn a rule off.
func (s *RuffSettings) IgnoredIn(rule RuffRule) (patterns []RuffPattern) {
	for _, ignore := range s.ignores {
		if rule.narrowest(ignore.selectors) > 0 {
			patterns = append(patterns, ignore.pattern)
		}
	}
	return patterns
}

// A RuffPattern is a path pattern in Ruff's settings.
type RuffPattern struct {
	// Dir is the folder of the file that holds it, from the root.
	Dir string
	// Glob is the pattern as it was written. One that begins with "!" matches the files that the rest does not.
	Glob string

	// matchesFolders is true of "exclude" and "extend-exclude". The other keys are compared with files alone.
	matchesFolders bool
}

// Matches reports whether the pattern covers a file, by its path from the root or by its last name.
func (p RuffPattern) Matches(file string) bool {
	glob, negated := strings.CutPrefix(p.Glob, "!")
	byPath := hideSlashes(path.Join(p.Dir, glob))
	for name := file; name != "." && name != p.Dir; name = path.Dir(name) {
		if doublestar.MatchUnvalidated(byPath, hideSlashes(name)) || doublestar.MatchUnvalidated(hideSlashes(glob), path.Base(name)) {
			return !negated
		}
		if !p.matchesFolders {
			break
		}
	}
	return negated
}
