package analysis

import (
	"slices"

	"github.com/fixpack/fixpack/analysis/internal/comment"
	"github.com/fixpack/fixpack/analysis/internal/gate"
	"github.com/fixpack/fixpack/analysis/internal/golang"
	"github.com/fixpack/fixpack/analysis/internal/javascript"
	"github.com/fixpack/fixpack/analysis/internal/markdown"
	"github.com/fixpack/fixpack/analysis/internal/python"
	"github.com/fixpack/fixpack/analysis/internal/rule"
	"github.com/fixpack/fixpack/analysis/internal/shell"
	"github.com/fixpack/fixpack/analysis/internal/yaml"
)

// A Rule describes a check. It has these fields:
//
//	// ID names the rule, as in "PY-S101-UNSAFE-HTTP".
//	ID string
//	// Languages are the names of the languages that the rule checks.
//	Languages []string
//	// Summary says what the rule finds, in Markdown.
//	Summary string
//	// Why says why that matters and what is left alone, in Markdown.
//	Why string
//	// Example is code that has the finding, in the first of Languages.
//	Example string
//	// UseInstead is the Example, written so that it has no finding.
//	UseInstead string
//	// Fix says what the fix does and when there is none, in Markdown.
//	Fix string
//	// References are the URLs of pages that say more.
//	References []string
//	// Severity is that of the rule's findings. A rule that grades them gives the lowest.
//	Severity Severity
//	// Complexity is the effort of the change, from 0 to 1.
//	Complexity float64
//	// Safety is that of the usual fix, or "" for a rule that has none.
//	Safety Safety
//	// Always says that the fix applies whatever R* is, unless a policy says otherwise.
//	Always bool
//	// OrganizesImports says that the fix sorts imports. Editors offer it as "Organize imports".
//	OrganizesImports bool
type Rule = rule.Doc

// Rules returns the built-in rules.
func Rules() []Rule {
	var docs []Rule
	for _, r := range builtinRules() {
		doc := r.Doc
		doc.Languages = slices.Clone(doc.Languages)
		doc.References = slices.Clone(doc.References)
		docs = append(docs, doc)
	}
	return docs
}

// ruleFolders has a line for each folder of built-in rules, in the order in which they are listed.
var ruleFolders = []struct {
	rules []*rule.Rule
	// hooks, if the folder has any, serve the languages of its first rule.
	hooks *rule.Language
}{
	{python.Rules, &python.Language},
	{gate.Rules, nil},
	{shell.Rules, &shell.Language},
	{yaml.Rules, &yaml.Language},
	{markdown.Rules, &markdown.Language},
	{javascript.Rules, &javascript.Language},
	{golang.Rules, &golang.Language},
	{comment.Rules, nil},
}

func builtinRules() (rules []*rule.Rule) {
	for _, folder := range ruleFolders {
		rules = append(rules, folder.rules...)
	}
	return rules
}

// languages holds the hooks of the languages that have any, by name.
var languages = hooksByLanguage()

func hooksByLanguage() map[string]rule.Language {
	hooks := map[string]rule.Language{}
	for _, folder := range ruleFolders {
		if folder.hooks == nil {
			continue
		}
		for _, name := range folder.rules[0].Languages {
			hooks[name] = *folder.hooks
		}
	}
	return hooks
}
