package gate

import (
	"strings"
	"sync"

	"github.com/fixpack/fixpack/internal/syntax"
)

// A role is what a node means to the gates.
type role uint8

const (
	defines role = 1 << iota // a function, which is measured on its own
	decides                  // one more path through the function
	nests                    // a statement that holds others
	inert                    // holds no statement, so a walk can pass over it

	branches = decides | nests
)

// A part is the role of a kind of node, less any that a particular node is excused from.
type part struct {
	role    role
	excused func(syntax.Node) role
}

func (p part) playedBy(n syntax.Node) role {
	if p.excused == nil {
		return p.role
	}
	return p.role &^ p.excused(n)
}

func only(r role, holds func(syntax.Node) bool) part {
	return part{r, func(n syntax.Node) role {
		if holds(n) {
			return 0
		}
		return r
	}}
}

// conditional is an if statement. In a chain of else-ifs, each decides but only the first nests.
var conditional = part{branches, func(n syntax.Node) role {
	if n.Role() == "alternative" || n.Parent().Kind() == "else_clause" {
		return nests
	}
	return 0
}}

// functionKinds holds every kind that defines a function in one of the tables.
var functionKinds = []string{
	"function_definition", "function_declaration", "generator_function_declaration", "function_expression",
	"generator_function", "arrow_function", "method_definition", "method_declaration", "func_literal",
	"constructor_declaration", "compact_constructor_declaration", "lambda_expression", "function_item", "closure_expression",
}

// partsOf returns a language's table.
func partsOf(language string) map[string]part {
	function, decision, loop, block := part{role: defines}, part{role: decides}, part{role: branches}, part{role: nests}
	switch language {
	case "python":
		return map[string]part{
			"function_definition": function, "expression_statement": {role: inert}, "return_statement": {role: inert},
			"if_statement": loop, "elif_clause": decision, "for_statement": loop, "while_statement": loop,
			"try_statement": block, "except_clause": decision, "except_group_clause": decision,
			"else_clause":     only(decides, func(n syntax.Node) bool { return n.Parent().Kind() == "try_statement" }),
			"match_statement": block, "case_clause": only(decides, isRefutableCase),
		}
	case "go":
		return map[string]part{
			"function_declaration": function, "method_declaration": function, "func_literal": function,
			"if_statement": conditional, "for_statement": loop,
			"expression_switch_statement": block, "type_switch_statement": block, "select_statement": block,
			"expression_case": decision, "type_case": decision, "communication_case": decision,
		}
	case "java":
		return map[string]part{
			"method_declaration": function, "constructor_declaration": function, "compact_constructor_declaration": function, "lambda_expression": function,
			"if_statement": conditional, "for_statement": loop, "enhanced_for_statement": loop, "while_statement": loop, "do_statement": loop,
			"try_statement": block, "try_with_resources_statement": block, "catch_clause": decision,
			"switch_expression": block, "switch_label": only(decides, isLastJavaLabel),
		}
	case "rust":
		return map[string]part{
			"function_item": function, "closure_expression": function,
			"if_expression": conditional, "for_expression": loop, "while_expression": loop, "loop_expression": loop,
			"let_declaration": only(branches, func(n syntax.Node) bool { return n.Field("alternative").Exists() }),
			// A match is exhaustive, so its last arm is an else.
			"match_expression": block, "match_arm": only(decides, hasLaterSibling),
		}
	case "c", "cpp":
		return map[string]part{
			"function_definition": only(defines, hasParameterList), "lambda_expression": function,
			"if_statement": conditional, "for_statement": loop, "for_range_loop": loop, "while_statement": loop,
			"do_statement":  only(branches, repeats),
			"try_statement": block, "catch_clause": decision, "switch_statement": block, "case_statement": only(decides, isLastLabel),
		}
	}
	return map[string]part{ // JavaScript and TypeScript
		"function_declaration": function, "generator_function_declaration": function, "function_expression": function,
		"generator_function": function, "arrow_function": function, "method_definition": function,
		"if_statement": conditional, "for_statement": loop, "for_in_statement": loop, "while_statement": loop, "do_statement": loop,
		"try_statement": block, "catch_clause": decision, "switch_statement": block, "switch_case": only(decides, isLastLabel),
	}
}

var tables sync.Map // by *syntax.Language

func tableOf(lang *syntax.Language) syntax.Table[part] {
	table, ok := tables.Load(lang)
	if !ok {
		table, _ = tables.LoadOrStore(lang, syntax.NewTable(lang, partsOf(lang.Name)))
	}
	return table.(syntax.Table[part])
}

func hasLaterSibling(n syntax.Node) bool { return n.NextNamed().Exists() }

// isRefutableCase is false of a last "case _:" or "case name:", which is an else.
func isRefutableCase(n syntax.Node) bool {
	pattern := n.First()
	return hasLaterSibling(n) || pattern.Next().Kind() != ":" || !matchesAnything(pattern)
}

func matchesAnything(pattern syntax.Node) bool {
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

// isLastLabel is true of a case that has statements. Labels that share them are one path, as "case 1, 2" is in Go.
func isLastLabel(n syntax.Node) bool {
	return n.Field("value").Exists() && hasLaterSibling(n.Child(":"))
}

func isLastJavaLabel(n syntax.Node) bool {
	next := n.NextNamed()
	return !strings.HasSuffix(n.Text(), "default") && next.Exists() && next.Kind() != "switch_label"
}

// hasParameterList is false of "class EXPORT Name {", which the grammar takes for a function.
func hasParameterList(n syntax.Node) bool { return parameterList(n).Exists() }

// repeats is false of "do { … } while (0)", which only groups statements.
func repeats(n syntax.Node) bool {
	condition := n.Field("condition").First().Text()
	return condition != "0" && condition != "false"
}
