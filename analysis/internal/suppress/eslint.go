package suppress

import (
	"strings"

	"github.com/fixpack/fixpack/internal/lazy"
	"github.com/fixpack/fixpack/internal/syntax"
)

var (
	eslintComment = lazy.Regexp(`(?s)^\s*(eslint(?:-disable(?:-next-line|-line)?|-enable)?)(?:\s+(.*))?$`)
	eslintReason  = lazy.Regexp(`\s-{2,}\s`)
	// eslintRuleOff matches `no-eval: "off"`, `"no-eval": 0` and `complexity: ["off", 5]`.
	eslintRuleOff = lazy.Regexp(`([\w@/-]+)["']?\s*:\s*\[?\s*["']?(?:off|0)\b`)
)

var eslintForm = &form{tool: "ESLint", reasonMark: " -- "}

// readESLint reads the "eslint-disable" comments, "eslint-enable", and rules that "/* eslint … */" turns off.
func readESLint(s *source) []directive {
	var found []directive
	for c := range s.commentsWith("eslint") {
		content, isBlock := strings.CutPrefix(c.text, "/*")
		if isBlock {
			content = strings.TrimSuffix(content, "*/")
		} else {
			content = strings.TrimPrefix(content, "//")
		}
		words := eslintReason().Split(content, 2)[0]
		match := eslintComment().FindStringSubmatch(words)
		if match == nil {
			continue
		}
		if d, ok := s.eslintDirective(c, isBlock, match[1], match[2]); ok {
			d.spelling = spelling{form: eslintForm, comment: c.Span, names: eslintNames(match[1], match[2]), rest: content[len(words):]}
			found = append(found, d)
		}
	}
	return found
}

// eslintDirective reports false for a comment that silences nothing.
func (s *source) eslintDirective(c comment, isBlock bool, action, list string) (directive, bool) {
	names := eslintNames(action, list)
	selects := withESLintName(names)
	switch {
	case action == "eslint-disable-line":
		return s.onLine(c, selects, len(names) > 0), true
	case action == "eslint-disable-next-line":
		span, ok := s.nextLineSpan(c)
		return directive{selects: selects, span: span}, ok
	case !isBlock:
		return directive{}, false // ESLint accepts the others only in block comments
	case action == "eslint-disable":
		return directive{selects: selects, kind: rangeStart, span: syntax.Span{Start: c.Start, End: endOfFile}, rangeKey: "eslint"}, true
	case action == "eslint-enable":
		return directive{selects: selects, kind: rangeEnd, span: c.Span, rangeKey: "eslint"}, true
	}
	return directive{selects: selects, kind: wholeFile}, len(names) > 0
}

// eslintNames returns the rules in a comment's list. Of the settings after a plain "eslint", it takes those that are off.
func eslintNames(action, list string) (names []string) {
	if action != "eslint" {
		return splitList(list)
	}
	for _, setting := range eslintRuleOff().FindAllStringSubmatch(list, -1) {
		names = append(names, setting[1])
	}
	return names
}

// withESLintName selects the named rules or, with no names, every rule that another linter has too.
func withESLintName(names []string) selector {
	if len(names) == 0 {
		return hasAlias
	}
	var aliases []string
	for _, name := range names {
		// typescript-eslint has its own versions of some of ESLint's rules.
		aliases = append(aliases, strings.TrimPrefix(strings.Trim(name, `"'`), "@typescript-eslint/"))
	}
	return withAlias(aliases...)
}
