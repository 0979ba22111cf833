package syntax

import (
	"errors"
	"go/parser"
	"go/scanner"
	"go/token"
	"strings"

	"github.com/fixpack/fixpack/internal/lazy"
	"github.com/fixpack/fixpack/internal/syntax/flat"
	"github.com/fixpack/fixpack/internal/syntax/treesitter"
)

var goLanguage = &Language{
	Name: "go",
	FileType: FileType{
		Extensions:         []string{".go"},
		Literals:           lazy.Regexp(slashComments + "`[^`]*`|" + shortStrings),
		IgnoresIndentation: true,
	},
	EditorIDs: map[string]string{"go": ".go"},

	Comment:                 "//",
	AdjacentCommentsAreDocs: true,

	Linters:   []Linter{GoLinters},
	Gates:     goGates,
	GapReason: "valid syntax that fixpack does not know",

	grammar:     treesitter.GoGrammar,
	parse:       parseGo,
	nextCut:     nextGoCut,
	frameOf:     goFrame,
	findErrors:  goErrors,
	scopes:      goScope,
	stringKinds: []string{"interpreted_string_literal", "raw_string_literal"},
	frames:      []frame{{}, {"package p\n", ""}, {"package p\nfunc f() {\n", "}"}},
}

var goGates = &Gates{
	Kinds: map[string]KindFlow{
		"function_declaration": asFunction, "method_declaration": asFunction, "func_literal": asFunction,
		"if_statement": asIf, "for_statement": asBranch,
		"expression_switch_statement": asBlock, "type_switch_statement": asBlock, "select_statement": asBlock,
		"expression_case": asDecision, "type_case": asDecision, "communication_case": asDecision,
	},
	countNames: countGoNames,
}

// countGoNames returns 2 for "a, b int", and 1 for a type with no name.
func countGoNames(parameter Node) (count int) {
	if parameter.Kind() != "parameter_declaration" {
		return 1
	}
	for child := range parameter.Children() {
		if child.Role() == "name" {
			count++
		}
	}
	return max(count, 1)
}

// parseGo gives the grammar the last line end that it needs after some declarations. It needs no package clause.
func parseGo(p *Piece) {
	var f frame
	if !strings.HasSuffix(p.Text, "\n") {
		f.below = "\n"
	}
	p.nodes, p.limit = p.parseInFrame(sanitize(p.Text), f)
	readTree(p)
}

// goErrors asks Go's own parser, which knows the language as it is today. Of the frame it needs only the package clause.
func goErrors(f frame, src string) (found []Error) {
	_, err := parser.ParseFile(token.NewFileSet(), "", sanitize(f.above+src), parser.SkipObjectResolution)
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		for _, e := range list {
			if e.Msg == "exceeded max nesting depth" {
				return []Error{GaveUp(flat.TooDeep)}
			}
			found = append(found, Error{max(0, e.Pos.Offset-len(f.above)), e.Msg})
		}
	}
	return found
}

func goScope(n Node) (s Scope) {
	switch n.Kind() {
	case "function_declaration", "method_declaration":
		s = defineByFields(Function, n)
		s.owner = n.Field("receiver").Find("type_identifier").Text()
	case "type_spec", "type_alias":
		whole := n
		if n.Previous().Kind() == "type" {
			whole = n.Parent()
		}
		s = define(Class, n.Field("name").Text(), whole, n.Field("type").Find("{"))
	}
	return s
}
