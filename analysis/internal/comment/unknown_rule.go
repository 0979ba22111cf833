// Package comment holds the rules about fixpack's own suppression comments, which are the same in every language.
package comment

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/analysis/internal/rule"
	"github.com/fixpack/fixpack/analysis/internal/suppress"
	"github.com/fixpack/fixpack/internal/lazy"
	"github.com/fixpack/fixpack/internal/rulename"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

// Rules lists the rules about comments.
var Rules = []*rule.Rule{unknownRule}

var unknownRule = &rule.Rule{
	Doc: rule.Doc{
		ID: "IGN-E101-UNKNOWN-RULE", Languages: everyLanguage(),
		Severity: rule.Medium, Complexity: 0.5,
		Summary: "A `fixpack: ignore` comment that names no known rule.",
		Why: "An unknown name silences nothing, though a reader will think that it does. The built-in rules and the project's own are known, " +
			"whether or not they are switched on, and so is any prefix of their IDs that ends at a hyphen. " +
			"A linter's rule, such as `RUFF-F401`, is reported too, since only that linter's own comment silences it.",
		Example:    "total = add_up(rows)  # fixpack: ignore[PY-Q230] -- the rows are our own\n",
		UseInstead: "total = add_up(rows)  # fixpack: ignore[PY-Q203] -- the rows are our own\n",
		Fix:        "None. The message names the nearest ID.",
		References: []string{"https://docs.astral.sh/ruff/rules/invalid-rule-code"},
	},
	Check: checkNames,
}

func everyLanguage() (names []string) {
	for _, lang := range syntax.Languages() {
		names = append(names, lang.Name)
	}
	return names
}

func checkNames(p *rule.Pass, _ syntax.Node) {
	messages := map[string]string{} // by name, as the search for the nearest ID is slow
	for _, name := range p.Suppressions.OwnNames(p.Text) {
		isEllipsis := strings.Trim(name.Text, ".…") == "" // in a comment about these comments
		if isEllipsis || slices.ContainsFunc(p.Settings.Rules, name.Selects) {
			continue
		}
		if messages[name.Text] == "" {
			messages[name.Text] = describeUnknown(name.Text, p.Settings.Rules)
		}
		p.Report(rule.Report{Span: name.Span, Message: messages[name.Text]})
	}
}

// linterComments gives the comment that silences a linter's rule, by the prefix that its IDs have in fixpack.
var linterComments = map[string]string{
	"RUFF":       "# noqa",
	"ESLINT":     "// eslint-disable-next-line",
	"BIOME":      "// biome-ignore",
	"SHELLCHECK": "# shellcheck disable",
	"GOLANGCI":   "//nolint",
	"VET":        "",
}

// bareCode matches a linter's code as its own comments have it, such as "F401" or "SC2086".
var bareCode = lazy.Regexp(`^[A-Z]+[0-9]{3,4}$`)

func describeUnknown(name string, rules []suppress.Rule) string {
	const longestShown = 60
	shown := text.Shorten(text.OneLine(name), longestShown)
	prefix, _, _ := strings.Cut(strings.ToUpper(name), "-")
	if comment, isLinters := linterComments[prefix]; isLinters {
		if comment == "" {
			return fmt.Sprintf("%s is a linter's rule, which no comment silences; use the policy's [suppressions]", shown)
		}
		return fmt.Sprintf("%s is a linter's rule, which this comment does not silence; use %q", shown, comment)
	}
	var ids []string
	for _, r := range rules {
		if slices.Contains(r.Aliases, strings.ToUpper(name)) {
			return fmt.Sprintf("%s is another linter's name for %s, and silences nothing here", shown, r.ID)
		}
		ids = append(ids, r.ID)
	}
	message := fmt.Sprintf("unknown rule %s silences nothing; the nearest is %s", shown, rulename.Nearest(name, ids))
	if bareCode().MatchString(name) {
		message += ", and a linter's rule needs that linter's own comment"
	}
	return message
}
