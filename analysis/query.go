package analysis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/analysis/internal/rule"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

// A QueryRule declares a team's own rule.
type QueryRule struct {
	// ID is letters, digits, '-' and '_', as in "TEAM-101-NO-SLEEP".
	ID string
	// Language is one that has a grammar: not YAML or Markdown.
	Language string
	// Query is in tree-sitter's query language, with the predicates #eq?, #match? and
	// #any-of? and their not- and any- forms. The finding is the node captured as @match
	// or, without one, the span of all captures whose names do not begin with '_'.
	Query string
	// Message says what is wrong. In it, @name or @{name} stands for a capture's text, and @@ for '@'.
	Message string
	// Severity is Medium by default.
	Severity Severity
	// Replacement, if set, takes the place of the finding's text. It names captures as Message does.
	Replacement *string
	// Safety is that of the replacement, and Review by default.
	Safety Safety
}

// A QueryError says why a [QueryRule] was refused.
type QueryError struct {
	// Field is "id", "language", "query", "message", "severity", "replacement" or "safety".
	Field string
	// Line is the line within that field's text, from 1.
	Line int
	// Message says what is wrong with the field.
	Message string
}

func (e *QueryError) Error() string {
	if e.Field == "query" {
		return fmt.Sprintf("line %d of the query: %s", e.Line, e.Message)
	}
	return e.Message
}

// A Query is a team's own rule, compiled. It is safe for concurrent use.
type Query struct {
	rule        *rule.Rule // with no Check
	doc         Rule
	query       *syntax.Query
	message     template
	replacement *template
}

// Rule describes the query as [Rules] describes the built-in ones.
func (q *Query) Rule() Rule {
	doc := q.doc
	doc.Languages = slices.Clone(doc.Languages)
	return doc
}

// CompileQuery checks and compiles a rule for [Options.Queries]. Its error is a *[QueryError].
func CompileQuery(r QueryRule) (*Query, error) {
	r.Severity = cmp.Or(r.Severity, Medium)
	r.Safety = cmp.Or(r.Safety, Review)
	if field, problem := r.validate(); problem != "" {
		return nil, &QueryError{field, 1, problem}
	}
	query, problem := syntax.CompileQuery(syntax.Named(r.Language), r.Query)
	if problem != nil {
		return nil, &QueryError{"query", text.NewMapper(r.Query).Line(problem.Offset) + 1, problem.Message}
	}
	q := &Query{doc: r.doc(), query: query}
	q.rule = &rule.Rule{Doc: q.doc}
	// A message may mention "@Override", so a name in it that is no capture is left as text.
	q.message, _ = parseTemplate(r.Message, query.Captures)
	if r.Replacement != nil {
		replacement, unknown := parseTemplate(*r.Replacement, query.Captures)
		if unknown != "" {
			return nil, &QueryError{"replacement", 1, fmt.Sprintf(
				"the replacement uses @%s, but the query captures only @%s; write @@ for a plain @", unknown, strings.Join(query.Captures, ", @"))}
		}
		q.replacement = &replacement
	}
	return q, nil
}

// validate returns the first field that is invalid and what is wrong with it, or two empty strings.
func (r QueryRule) validate() (field, problem string) {
	isBuiltin := func(b Rule) bool { return strings.HasPrefix(b.ID+"-", strings.ToUpper(r.ID)+"-") }
	switch {
	case r.ID == "" || strings.ContainsFunc(r.ID, func(c rune) bool { return c != '-' && !isWordRune(c) }):
		return "id", fmt.Sprintf(`the id %q must be letters, digits, - and _, as in "TEAM-101"`, r.ID)
	case slices.ContainsFunc(Rules(), isBuiltin):
		return "id", fmt.Sprintf(`the id %q names a built-in rule; choose a prefix of your own, as in "TEAM-101"`, r.ID)
	case !syntax.Named(r.Language).HasScopes():
		return "language", fmt.Sprintf("a query cannot run on %q; the languages are %s", r.Language, strings.Join(queryLanguages(), ", "))
	case strings.TrimSpace(r.Message) == "":
		return "message", "the rule needs a message that says what is wrong"
	case !slices.Contains([]Severity{Info, Low, Medium, High, Critical}, r.Severity):
		return "severity", fmt.Sprintf("the severity %q is none of info, low, medium, high, critical", r.Severity)
	case !slices.Contains([]Safety{Safe, Guarded, Review}, r.Safety):
		return "safety", fmt.Sprintf("the safety %q is none of safe, guarded, review", r.Safety)
	}
	return "", ""
}

func queryLanguages() (names []string) {
	for _, lang := range syntax.Languages() {
		if lang.HasScopes() {
			names = append(names, lang.Name)
		}
	}
	return names
}

func (r QueryRule) doc() Rule {
	doc := Rule{
		ID: r.ID, Languages: []string{r.Language}, Severity: r.Severity, Complexity: 0.5,
		Summary: r.Message, Why: "It is one of this project's own rules.",
	}
	if r.Replacement != nil {
		doc.Complexity = 0.25
		doc.Safety = r.Safety
		doc.Fix = "Removes the match."
		if *r.Replacement != "" {
			doc.Fix = "Replaces the match with " + text.CodeSpan(*r.Replacement) + "."
		}
	}
	return doc
}
