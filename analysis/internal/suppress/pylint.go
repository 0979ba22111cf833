package suppress

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/lazy"
)

var (
	pylintComment = lazy.Regexp(`\bpylint:\s*([^;#]+)`)
	pylintAction  = lazy.Regexp(`\b(?:skip-file|(disable-next|disable|enable)\s*=\s*((?:[\w-]+\s*,\s*)*[\w-]+))`)
	classHeader   = lazy.Regexp(`^\s*class\b`)
)

// pylintMessages gives Pylint's codes and names for our rules, by the rules' Ruff codes.
var pylintMessages = map[string][]string{
	"BLE001":  {"W0718", "broad-exception-caught", "W0703", "broad-except"},
	"C901":    {"R1260", "too-complex"},
	"E722":    {"W0702", "bare-except"},
	"I001":    {"C0411", "wrong-import-order"},
	"PLR0913": {"R0913", "too-many-arguments"},
	"PLR1702": {"R1702", "too-many-nested-blocks"},
	"PLW1510": {"W1510", "subprocess-run-check"},
	"S102":    {"W0122", "exec-used"},
	"S113":    {"W3101", "missing-timeout"},
	"S307":    {"W0123", "eval-used"},
	"W291":    {"C0303", "trailing-whitespace"},
	"W292":    {"C0304", "missing-final-newline"},
	"W391":    {"C0305", "trailing-newlines"},
}

var pylintForm = &form{tool: "Pylint", reasonMark: "  # "}

// readPylint reads "# pylint: disable=…", "enable=…", "disable-next=…" and "skip-file".
func readPylint(s *source) []directive {
	var found []directive
	for c := range s.commentsWith("pylint:") {
		words := pylintComment().FindStringIndex(c.text)
		if words == nil {
			continue
		}
		for match := range matchesIn(pylintAction(), c.text[words[0]:words[1]]) {
			names := splitList(match[2])
			d := s.pylintDirective(c, match[1], names)
			// Pylint would take any word before a "#" or a ";" for the name of a message.
			d.spelling = c.spelling(pylintForm, names, words[1])
			found = append(found, d)
		}
	}
	return found
}

func (s *source) pylintDirective(c comment, action string, names []string) directive {
	selects := withPylintName(names)
	here := s.python()[c.line]
	indent := len(s.before(c))
	if here.continues || !s.isAlone(c) {
		indent = here.indent
	}
	rangeKey := fmt.Sprint("pylint", indent)
	switch {
	case action == "": // skip-file
		return directive{selects: withPylintName([]string{"all"}), kind: wholeFile}
	case action == "disable-next":
		return directive{selects: selects, span: s.lineSpan(c.line+1, c.line+1)}
	case action == "enable":
		return directive{selects: selects, kind: rangeEnd, span: c.Span, rangeKey: rangeKey}
	case s.isAlone(c) && !here.continues:
		return s.restOfBlock(c.line, indent, selects, rangeKey)
	case classHeader().MatchString(s.before(c)):
		// On the line of a "class" it applies to the body too, unlike on that of a "def" or "if".
		return s.restOfBlock(c.line, indent+1, selects, rangeKey)
	}
	return s.onJoinedLines(c, selects, true)
}

// withPylintName selects by code, by name, by the letter of a category, or "all".
func withPylintName(names []string) selector {
	return withAliasThat(func(alias string) bool {
		known := pylintMessages[alias]
		return known != nil && slices.ContainsFunc(names, func(name string) bool {
			category := known[0][:1]
			return name == "all" || name == category || slices.Contains(known, name) || slices.Contains(known, strings.ToUpper(name))
		})
	})
}
