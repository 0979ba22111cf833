package linter

import (
	"context"
	"path"
	"strings"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/lazy"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

// biomeCode returns the code for one of Biome's categories: "noVar" for "lint/suspicious/noVar".
// The group is left out because it changes when a rule leaves the nursery, and a name is unique without it.
func biomeCode(category string) string {
	if strings.HasPrefix(category, "lint/") {
		return category[strings.LastIndex(category, "/")+1:]
	}
	return category
}

// biomeMessage adds a rule's whole name to its message, since Biome's configuration and comments need the group.
func biomeMessage(message, category string) string {
	if strings.HasPrefix(category, "lint/") {
		return message + " (" + category + ")"
	}
	return message
}

var (
	// biomeCategoryInMessage captures what [biomeMessage] added.
	biomeCategoryInMessage = lazy.Regexp(`\((lint/\w+/\w+)\)$`)
	// biomeRuleName matches a lint rule's name, and not a category such as "parse".
	biomeRuleName = lazy.Regexp(`^(?:no|use)[A-Z]\w*$`)
	capitalLetter = lazy.Regexp(`[A-Z]`)
)

func biomeRuleURL(code string) string {
	if !biomeRuleName().MatchString(code) {
		return ""
	}
	return "https://biomejs.dev/linter/rules/" + strings.ToLower(capitalLetter().ReplaceAllString(code, "-$0"))
}

func describeBiomeRule(ctx context.Context, j *job, code string) (string, error) {
	// "biome explain" has other topics too.
	if !biomeRuleName().MatchString(code) {
		return "", nil
	}
	out, err := j.run(ctx, j.command("explain", code))
	if err != nil || out.ExitCode != 0 {
		return "", err
	}
	return plain(string(out.Stdout)), nil
}

// ignoreForBiome writes "biome-ignore" above the finding's line. Biome refuses one with no reason.
func ignoreForBiome(_ string, f analysis.Finding, language *syntax.Language, src string) (analysis.Edit, bool) {
	category := biomeCategoryInMessage().FindStringSubmatch(f.Message)
	start := text.LineStartAfterBOM(src, f.Start)
	if category == nil || strings.HasPrefix(src[start:], "#!") {
		return analysis.Edit{}, false
	}
	directive := "biome-ignore " + category[1] + ": intended"
	switch strings.ToLower(path.Ext(f.Path)) {
	case ".css":
		inComment := strings.LastIndex(src[:start], "/*") > strings.LastIndex(src[:start], "*/")
		return insertAbove(src, f.Start, "/* "+directive+" */"), !inComment
	case ".graphql", ".gql":
		return insertAbove(src, f.Start, "# "+directive), strings.Count(src[:start], `"""`)%2 == 0
	case ".jsonc":
		return insertAbove(src, f.Start, "// "+directive), true
	}
	if language == nil {
		language = syntax.Detect(f.Path, src)
	}
	// Plain JSON has no comments.
	if !isScript(language) {
		return analysis.Edit{}, false
	}
	switch placeInScript(syntax.Parse(language, src), start+len(text.Indent(src[start:]))) {
	case inCode:
		return insertAbove(src, f.Start, "// "+directive), true
	case amongJSX:
		return insertAbove(src, f.Start, "{/* "+directive+" */}"), true
	}
	return analysis.Edit{}, false
}
