package suppress

import (
	"github.com/fixpack/fixpack/internal/lazy"
	"github.com/fixpack/fixpack/internal/syntax"
)

// biomeComment captures the suffix of a "biome-ignore" comment, and what it names before its reason.
var biomeComment = lazy.Regexp(`^/[/*]\s*biome-ignore(-all|-start|-end)?\s+([^:]+):`)

// biomeCategory captures the rule's name in "lint/security/noGlobalEval".
var biomeCategory = lazy.Regexp(`\blint/\w+/(\w+)`)

// eslintNameOfBiomeRule holds Biome's rules that fixpack has too. Their aliases are ESLint's names.
var eslintNameOfBiomeRule = map[string]string{
	"noGlobalEval":                "no-eval",
	"noEmptyBlockStatements":      "no-empty",
	"useMaxParams":                "max-params",
	"noExcessiveLinesPerFunction": "max-lines-per-function",
}

var biomeForm = &form{tool: "Biome", reasonMark: ": "}

// readBiome reads the "biome-ignore" comments. Only those that name a rule silence one of ours.
func readBiome(s *source) []directive {
	var found []directive
	for c := range s.commentsWith("biome-ignore") {
		match := biomeComment().FindStringSubmatch(c.text)
		if match == nil {
			continue
		}
		var aliases []string
		for _, category := range biomeCategory().FindAllStringSubmatch(match[2], -1) {
			aliases = append(aliases, eslintNameOfBiomeRule[category[1]])
		}
		d := directive{spelling: c.spelling(biomeForm, splitList(match[2]), len(match[0])), selects: withAlias(aliases...), rangeKey: "biome"}
		switch match[1] {
		case "-all":
			d.kind = wholeFile
		case "-start":
			d.kind = rangeStart
			d.span = syntax.Span{Start: c.Start, End: endOfFile}
		case "-end":
			d.kind = rangeEnd
			d.span = c.Span
		default:
			span, ok := s.nextLineSpan(c)
			if !ok {
				continue
			}
			d.span = span
		}
		found = append(found, d)
	}
	return found
}
