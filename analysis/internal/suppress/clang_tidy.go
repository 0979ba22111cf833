package suppress

import (
	"path"
	"slices"

	"github.com/fixpack/fixpack/internal/lazy"
	"github.com/fixpack/fixpack/internal/syntax"
)

var clangTidyComment = lazy.Regexp(`\bNOLINT(NEXTLINE|BEGIN|END)?\b(?:\(([^)]*)\))?`)

// clangTidyChecks are the checks that do the work of the gates, which are all the rules that C and C++ have.
var clangTidyChecks = []string{"readability-function-size", "readability-function-cognitive-complexity"}

var clangTidyForm = &form{tool: "clang-tidy", reasonMark: ": "}

// readClangTidy reads "NOLINT", "NOLINTNEXTLINE", and "NOLINTBEGIN" up to "NOLINTEND".
func readClangTidy(s *source) []directive {
	var found []directive
	for c := range s.commentsWith("nolint") {
		match := clangTidyComment().FindStringSubmatch(c.text)
		if match == nil {
			continue
		}
		patterns := splitList(match[2])
		selects := hasAlias
		if len(patterns) > 0 && !slices.ContainsFunc(patterns, matchesClangTidyCheck) {
			selects = noRule
		}
		d := directive{selects: selects, rangeKey: "clang-tidy " + match[2]}
		switch match[1] {
		case "":
			d = s.onLine(c, selects, len(patterns) > 0)
		case "NEXTLINE":
			d.span = s.lineSpan(c.line+1, s.pastDecorators(c.line+1))
		case "BEGIN":
			d.kind = rangeStart
			d.span = syntax.Span{Start: c.Start, End: endOfFile}
		case "END":
			d.kind = rangeEnd
			d.span = c.Span
		}
		d.spelling = c.spelling(clangTidyForm, patterns, clangTidyComment().FindStringIndex(c.text)[1])
		found = append(found, d)
	}
	return found
}

func matchesClangTidyCheck(pattern string) bool {
	return slices.ContainsFunc(clangTidyChecks, func(check string) bool {
		matches, _ := path.Match(pattern, check) // a bad pattern names nothing
		return matches
	})
}
