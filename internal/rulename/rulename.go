// Package rulename says which of a linter's rules a name in a policy stands for. fixpack has no
// list of those rules, so the names cannot be expanded to IDs beforehand, as those of its own are.
// The package also guesses which of its own a mistyped name means.
package rulename

import (
	"cmp"
	"strings"
)

const (
	// Wildcard at the end of a name stands for any text.
	Wildcard = "*"
	// Or separates alternatives, as in "RUFF-UP006|RUFF-UP035".
	Or = "|"
)

// Matches reports whether name stands for the linter's rule with that ID. It ignores case. A name is one of:
//
//	ESLINT-no-var     an ID
//	RUFF              a tool
//	RUFF-UP, RUFF-C4  a family of numbered rules
//	ESLINT-prefer-*   the start of an ID
//	RUFF-I|RUFF-F401  alternatives
func Matches(name, rule string) bool {
	for alternative := range strings.SplitSeq(name, Or) {
		if matchesOne(alternative, rule) {
			return true
		}
	}
	return false
}

func matchesOne(name, rule string) bool {
	start, hasWildcard := strings.CutSuffix(name, Wildcard)
	if len(start) > len(rule) || !strings.EqualFold(start, rule[:len(start)]) {
		return false
	}
	rest := rule[len(start):]
	switch {
	case hasWildcard, rest == "":
		return true
	case !strings.Contains(name, "-"):
		return rest[0] == '-'
	case strings.EqualFold(name, "RUFF-PL"):
		// Ruff reads PL as all four of Pylint's families: PLC, PLE, PLR and PLW.
		return isNumbered(rule)
	}
	// Only digits may follow a family's name, so that "RUFF-F" has F401 but not FURB101.
	return isNumbered(rule) && strings.Trim(rest, digits) == ""
}

const (
	digits   = "0123456789"
	capitals = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

// isNumbered reports whether an ID ends in a code of capitals and then digits, as "SHELLCHECK-SC2086" does.
func isNumbered(rule string) bool {
	code := rule[strings.LastIndexByte(rule, '-')+1:]
	letters := strings.TrimRight(code, digits)
	return letters != "" && letters != code && strings.Trim(letters, capitals) == ""
}

// Lookup returns the value of the most specific name that stands for a linter's rule.
func Lookup[V any](byName map[string]V, rule string) (value V, found bool) {
	var best string
	for name := range byName {
		if Matches(name, rule) && (!found || compareSpecificity(name, best) > 0) {
			best = name
			found = true
		}
	}
	if found {
		value = byName[best]
	}
	return value, found
}

// compareSpecificity orders two names of one rule, the less specific first. That is the one which
// spells out less of the ID or, as with "RUFF-F*" and "RUFF-F", the one with a wildcard.
func compareSpecificity(a, b string) int {
	return cmp.Or(
		cmp.Compare(len(strings.TrimSuffix(a, Wildcard)), len(strings.TrimSuffix(b, Wildcard))),
		cmp.Compare(len(b), len(a)),
		strings.Compare(a, b), // they differ only in case, and the order of a map must not decide
	)
}
