package datafile

import (
	"strings"

	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/syntax/flat"
	"github.com/fixpack/fixpack/internal/text"
)

// The libraries bound nesting, but not memory, and take some hundred bytes for each value. So the signs that can begin
// a value are counted first. Those in strings and comments count too, since only a parse can tell them apart.
const (
	maxYAMLSigns = 1_000_000
	maxTOMLSigns = 1_500_000
)

// yamlLimit returns the limit that a YAML text passes, or nil.
func yamlLimit(src string) error {
	signs := 0
	for at := range len(src) {
		switch src[at] {
		case ',', '[', '{':
			signs += 2 // the library may hold all the tokens within brackets at once
		case '-', ':', '?':
			if at+1 == len(src) || src[at+1] <= ' ' {
				signs++
			}
		}
	}
	if signs > maxYAMLSigns {
		return whyTooMany(src)
	}
	return nil
}

// tomlLimit returns the limit that a TOML text passes, or nil.
func tomlLimit(src string) error {
	signs := 0
	dots := 0 // in what may be one key, where each makes a table within the last
	for at := range len(src) {
		switch src[at] {
		case '.':
			signs++
			dots++
		case ',', '=', '[', '{':
			signs++
			dots = 0
		case '\n':
			dots = 0
		}
		if dots > flat.MaxDepth {
			return flat.TooDeep
		}
	}
	if signs > maxTOMLSigns {
		return whyTooMany(src)
	}
	return nil
}

// hasTooManyKeys reports whether the TOML library would take minutes to look for repeated keys. It compares
// each key with all before it in its table, and each table with all keys since the last in an array of tables.
func hasTooManyKeys(src string) bool {
	const maxComparisons = 1 << 30
	var comparisons, inTable, inAll int
	for line := range text.EachLine(src) {
		switch line = strings.TrimSpace(line); {
		case strings.HasPrefix(line, "[["):
			inTable = 0
			inAll = 0
		case strings.HasPrefix(line, "[") && strings.HasSuffix(line, "]"):
			inTable = 0
			inAll++
			comparisons += inAll
		case strings.Contains(line, "=") && !strings.HasPrefix(line, "{"):
			inTable++
			inAll++
			comparisons += inTable
		}
	}
	return comparisons > maxComparisons
}

// whyTooMany names the limit for a text with too many signs. If its brackets nest too deep as well, that says more.
func whyTooMany(src string) error {
	depth := 0
	for at := range len(src) {
		switch src[at] {
		case '[', '{':
			depth++
		case ']', '}':
			depth--
		}
		if depth > flat.MaxDepth {
			return flat.TooDeep
		}
	}
	return flat.TooLarge
}

func gaveUp(limit error) *syntax.Error {
	e := syntax.GaveUp(limit)
	return &e
}

// newError returns the error for a library's message. One about its limit on nesting is no fault in the text.
func newError(offset int, message string) *syntax.Error {
	if strings.Contains(message, "exceeded max depth") || strings.Contains(message, "nested more than the maximum") {
		return gaveUp(flat.TooDeep)
	}
	return &syntax.Error{Offset: offset, Message: message}
}
