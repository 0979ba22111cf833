package suppress

import (
	"fmt"
	"slices"

	"github.com/fixpack/fixpack/internal/lazy"
	"github.com/fixpack/fixpack/internal/syntax"
)

var ruffComment = lazy.Regexp(`#\s*ruff\s*:\s*(ignore|file-ignore|disable|enable)\s*\[\s*((?:[\w:-]+\s*,\s*)*[\w:-]*)\s*\]`)

// ruffNames maps the names of the rules that we share with Ruff to their codes. Ruff accepts either in the brackets.
var ruffNames = map[string]string{
	"assert":                           "S101",
	"bare-except":                      "E722",
	"blank-line-with-whitespace":       "W293",
	"blind-except":                     "BLE001",
	"complex-structure":                "C901",
	"exec-builtin":                     "S102",
	"missing-newline-at-end-of-file":   "W292",
	"print":                            "T201",
	"request-without-timeout":          "S113",
	"subprocess-run-without-check":     "PLW1510",
	"suspicious-eval-usage":            "S307",
	"too-many-arguments":               "PLR0913",
	"too-many-blank-lines":             "E303",
	"too-many-nested-blocks":           "PLR1702",
	"too-many-newlines-at-end-of-file": "W391",
	"trailing-whitespace":              "W291",
	"unsorted-imports":                 "I001",
}

var ruffForm = &form{tool: "Ruff", reasonMark: "  # "}

// readRuff reads "# ruff: ignore[…]", "file-ignore[…]", and "disable[…]" up to "enable[…]".
func readRuff(s *source) []directive {
	var found []directive
	for c := range s.commentsWith("ruff") {
		for match, end := range matchesIn(ruffComment(), c.text) {
			names := splitList(match[2])
			if d, ok := s.ruffDirective(c, match[1], names); ok && len(names) > 0 {
				d.spelling = c.spelling(ruffForm, names, end)
				found = append(found, d)
			}
		}
	}
	return found
}

// ruffDirective reports false for a comment that stands where Ruff does not accept it.
func (s *source) ruffDirective(c comment, action string, names []string) (directive, bool) {
	selects := withRuffName(names)
	indent := len(s.before(c))
	// An "enable" ends only a "disable" with the same list and the same indentation.
	rangeKey := fmt.Sprint("ruff", indent, names)
	switch {
	case action == "ignore" && s.isAlone(c):
		return directive{selects: selects, kind: anyLine, span: s.codeBelow(c)}, true
	case action == "ignore":
		return s.onJoinedLines(c, selects, true), true
	case !s.isAlone(c):
		// Ruff accepts the others only on a line of their own.
	case action == "file-ignore" && indent == 0:
		return directive{selects: selects, kind: wholeFile}, true
	case action == "disable" && s.isAlignedWithCode(c):
		return s.restOfBlock(c.line, indent, selects, rangeKey), true
	case action == "enable":
		return directive{selects: selects, kind: rangeEnd, span: c.Span, rangeKey: rangeKey}, true
	}
	return directive{}, false
}

func withRuffName(names []string) selector {
	return withAliasThat(func(alias string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return name == alias || ruffNames[name] == alias })
	})
}

// codeBelow returns c's line and the logical line below it or, within brackets, just the next line of code.
func (s *source) codeBelow(c comment) syntax.Span {
	here := s.python()[c.line]
	if here.continues {
		return s.lineSpan(c.line, here.nextCode)
	}
	return s.lineSpan(c.line, s.logicalEnd(here.nextCode))
}

// isAlignedWithCode reports whether c is indented as its block is, or stands where a block begins or ends.
func (s *source) isAlignedWithCode(c comment) bool {
	lines := s.python()
	here := lines[c.line]
	if here.indent == len(s.before(c)) {
		return true
	}
	return !here.continues && (here.nextCode == len(lines) || lines[here.nextCode].indent != here.indent)
}
