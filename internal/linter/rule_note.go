package linter

import (
	"strings"
	"sync"

	"github.com/fixpack/fixpack/internal/lazy"
)

// A RuleNote is what a linter says of one of its rules. Either field may be empty.
type RuleNote struct {
	// Why is a paragraph on why the findings matter, as one line. Code stands between backticks.
	Why string
	// UseInstead is code that shows the remedy.
	UseInstead string
}

// ruffPages holds Ruff's page on each rule, by the rule's ID. They come with the list
// of rules that any run with findings fetches. No other linter tells why a rule matters.
var ruffPages sync.Map

var (
	ruffWhy        = lazy.Regexp(`(?s)## Why is this bad\?\s+(.*?)(?:\n\n|\n#|$)`)
	ruffUseInstead = lazy.Regexp("(?s)\nUse instead:\\s+```\\w*\n(.*?)```")
	// markdownLink captures the words of a link, or else is a code span, whose brackets are no link.
	markdownLink = lazy.Regexp("`[^`]+`|\\[((?:`[^`]+`|[^\\]`])+)\\](?:\\([^)]*\\)|\\[[^\\]]*\\])?")
)

// NoteOn returns what a linter that has run in this process says of a rule. It starts no program.
func NoteOn(ruleID string) (note RuleNote) {
	page, ok := ruffPages.Load(ruleID)
	if !ok {
		return note
	}
	if match := ruffWhy().FindStringSubmatch(page.(string)); match != nil {
		note.Why = withoutLinks(strings.Join(strings.Fields(match[1]), " "))
	}
	if match := ruffUseInstead().FindStringSubmatch(page.(string)); match != nil {
		note.UseInstead = match[1]
	}
	return note
}

// withoutLinks leaves only the words of the links in a line of Markdown.
func withoutLinks(markdown string) string {
	return markdownLink().ReplaceAllStringFunc(markdown, func(match string) string {
		if strings.HasPrefix(match, "`") {
			return match
		}
		return markdownLink().FindStringSubmatch(match)[1]
	})
}
