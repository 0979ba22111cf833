package suppress

import (
	"regexp"
	"strings"

	"github.com/fixpack/fixpack/internal/lazy"
)

var (
	lineNoqa = lazy.Regexp(`#\s*(?i:noqa)([^#]*)`)
	fileNoqa = lazy.Regexp(`#\s*(?:ruff|flake8)\s*:\s*(?i:noqa)([^#]*)`)
	// noqaCodes matches the codes that open a list. A reason may follow them.
	noqaCodes = lazy.Regexp(`^(?:[\s,]*[A-Z]+[0-9]+)+\b`)
	noqaCode  = lazy.Regexp(`[A-Z]+[0-9]+`)
)

var noqaForm = &form{tool: "Ruff or flake8", reasonMark: "  # "}

// readNoqa reads the "# noqa" of Ruff and flake8, and "# ruff: noqa", which counts only on a line of its own.
func readNoqa(s *source) []directive {
	var found []directive
	for c := range s.commentsWith("noqa") {
		if spelled, ok := parseNoqa(fileNoqa(), c); ok && s.isAlone(c) {
			found = append(found, directive{spelling: spelled, selects: withNoqaCode(spelled.names), kind: wholeFile})
		} else if spelled, ok := parseNoqa(lineNoqa(), c); ok {
			d := s.onJoinedLines(c, withNoqaCode(spelled.names), len(spelled.names) > 0)
			d.spelling = spelled
			found = append(found, d)
		}
	}
	return found
}

// parseNoqa reads a comment of that pattern. It reports false where Ruff calls
// the directive invalid, as it does "noqa-foo" and "noqa: why".
func parseNoqa(pattern *regexp.Regexp, c comment) (spelling, bool) {
	match := pattern.FindStringSubmatchIndex(c.text)
	if match == nil {
		return spelling{}, false
	}
	words := c.text[match[2]:match[3]]
	rest := strings.TrimLeft(words, " \t")
	rest, hasList := strings.CutPrefix(rest, ":")
	list := noqaCodes().FindString(rest)
	end := match[3] - len(rest) + len(list)
	if hasList {
		return c.spelling(noqaForm, noqaCode().FindAllString(list, -1), end), list != ""
	}
	// With no colon, as in "# noqa E501", codes limit nothing. Nor are they a reason.
	spaceFollows := rest == "" || rest != words
	return c.spelling(noqaForm, nil, end), spaceFollows
}

func withNoqaCode(codes []string) selector {
	if len(codes) == 0 {
		return everyRule
	}
	return withAlias(codes...)
}
