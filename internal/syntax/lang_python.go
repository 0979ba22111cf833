package syntax

import (
	"github.com/fixpack/fixpack/internal/lazy"
	"github.com/fixpack/fixpack/internal/syntax/python"
	"github.com/fixpack/fixpack/internal/syntax/treesitter"
)

var pythonLanguage = &Language{
	Name: "python",
	FileType: FileType{
		Extensions:     []string{".py", ".pyi", ".pyw"},
		RareExtensions: []string{".pyw"},
		Literals:       pythonLiterals,
		dots:           map[string]Dots{".py": DotsMayBeBody, ".pyi": DotsAreText},
	},
	EditorIDs:    map[string]string{"python": ".py"},
	interpreters: []string{"python", "pypy"},

	Comment:           "#",
	HasCodingLine:     true,
	HasDocstrings:     true,
	HasIndentedBlocks: true,
	NamedAboveCode:    true,
	PiecesStandAlone:  true,

	Linters:      []Linter{Flake8, Ruff, Bandit, Pylint, Mypy},
	Gates:        pythonGates,
	SortsImports: true,
	// Ruff checks generated files too, and our findings should be the ones that it would show.
	ChecksGeneratedFiles: true,

	grammar: treesitter.PythonGrammar,
	names:   python.Names,
	parse:   parsePython,
	nextCut: nextPythonCut,
	scopes:  pythonScope,
	frames:  []frame{{}, {"async def f():\n", ""}},

	memberFrame: "class A:\n",
	classKinds:  []string{"decorated_definition", "class_definition", "block"},

	keepsToDialect: keepsToPythonDialect,
}

var pythonLiterals = lazy.Regexp(hashComments + tripleQuotes + shortStrings)

func parsePython(p *Piece) {
	result := python.Parse(p.Text, p.Member)
	if result.Limit != nil {
		p.limit = result.Limit
		p.Errors = []Error{GaveUp(p.limit)}
		return
	}
	p.nodes = result.Nodes
	p.Comments = fromPythonSpans(result.Comments)
	p.Strings = fromPythonSpans(result.Strings)
	p.OpenString = result.OpenString
	for _, e := range result.Errors {
		p.Errors = append(p.Errors, Error(e))
	}
}

func fromPythonSpans(spans []python.Span) []Span {
	converted := make([]Span, len(spans))
	for i, span := range spans {
		converted[i] = Span(span)
	}
	return converted
}

func nextPythonCut(src string, from cut) cut {
	start, member := python.NextCut(src, from.start, from.member)
	return cut{start: start, member: member}
}

var pythonGates = &Gates{
	Kinds: map[string]KindFlow{
		"function_definition": asFunction, "expression_statement": asInert, "return_statement": asInert,
		"if_statement": asBranch, "elif_clause": asDecision, "for_statement": asBranch, "while_statement": asBranch,
		"try_statement": asBlock, "except_clause": asDecision, "except_group_clause": asDecision,
		"else_clause":     asDecision.when(func(n Node) bool { return n.Parent().Kind() == "try_statement" }),
		"match_statement": asBlock, "case_clause": asDecision.when(isRefutableCase),
	},
	ListedFirst: true,
	isReceiver: func(parameter Node) bool {
		name := parameterName(parameter).Text()
		return name == "self" || name == "cls"
	},
	countNames: func(parameter Node) int {
		if kind := parameter.Kind(); kind == "keyword_separator" || kind == "positional_separator" {
			return 0 // a lone * or /
		}
		return 1
	},
}

// isRefutableCase is false of a last "case _:" or "case name:", which is an else.
func isRefutableCase(n Node) bool {
	pattern := n.First()
	return hasLaterSibling(n) || pattern.Next().Kind() != ":" || !matchesAnything(pattern)
}

func matchesAnything(pattern Node) bool {
	switch pattern.Kind() {
	case "_":
		return true
	case "dotted_name":
		return pattern.First().Span() == pattern.Span()
	case "tuple_pattern":
		return !pattern.Child(",").Exists() && matchesAnything(pattern.First())
	case "case_pattern", "as_pattern", "union_pattern":
		for alternative := range pattern.Tokens() {
			if matchesAnything(alternative) {
				return true
			}
		}
	}
	return false
}

func pythonScope(n Node) (s Scope) {
	switch n.Kind() {
	case "function_definition":
		s = defineByFields(Function, n)
	case "class_definition":
		s = defineByFields(Class, n)
	default:
		return s
	}
	if colon := n.Child(":"); colon.Exists() {
		s.Body = colon.End()
	}
	if n.Parent().Kind() == "decorated_definition" {
		s.Start = n.Parent().Start()
	}
	return s
}
