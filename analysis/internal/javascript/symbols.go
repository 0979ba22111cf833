package javascript

import (
	"slices"
	"strconv"
	"strings"

	"github.com/fixpack/fixpack/analysis/internal/lexical"
	"github.com/fixpack/fixpack/analysis/internal/rule"
	"github.com/fixpack/fixpack/internal/syntax"
)

// A binding is what a declared name is known to hold.
type binding struct {
	// module and export are set for an import or a require.
	module, export string
	// isRequest says that the variable's type or initialiser is a Request.
	isRequest bool
}

// fetchesKey is exported by a piece that may import a fetch. It has a space, which no name has.
const fetchesKey = "imports fetch"

// encode returns b as the value of an export. No source holds a NUL.
func (b binding) encode() string {
	if b == (binding{}) {
		return ""
	}
	return b.module + "\x00" + b.export + "\x00" + strconv.FormatBool(b.isRequest)
}

func decodeBinding(value string) (b binding) {
	b.module, value, _ = strings.Cut(value, "\x00")
	b.export, value, _ = strings.Cut(value, "\x00")
	b.isRequest = value == "true"
	return b
}

// pieceSymbols holds the names that are visible only within one piece. The table is built on first use.
type pieceSymbols struct{ locals lexical.Table[binding] }

// prepare returns a piece's symbols, and the names that it declares for the whole file.
func prepare(piece *syntax.Piece) (facts any, exports []rule.Binding) {
	if strings.Contains(piece.Text, "-fetch") || strings.Contains(piece.Text, "undici") {
		exports = append(exports, rule.Binding{Name: fetchesKey})
	}
	d := collector{skipsFunctions: true}
	d.collect(piece.Root())
	return &pieceSymbols{}, append(exports, d.topLevel...)
}

// lookUp returns what a name means at a node. It reports false if the file does not declare it.
func lookUp(p *rule.Pass, name string, at syntax.Node) (binding, bool) {
	symbols := p.Facts.(*pieceSymbols)
	if symbols.locals == nil {
		var d collector
		d.collect(p.Root())
		symbols.locals = lexical.NewTable(d.locals)
	}
	if b, ok := symbols.locals.Lookup(name, at.Start()); ok {
		return b, true
	}
	values := p.Global(name)
	if len(values) == 0 {
		return binding{}, false
	}
	return decodeBinding(values[0]), true
}

// isGlobal reports whether an expression is the global of that name, as "fetch" and "window.fetch" are.
func isGlobal(p *rule.Pass, expression syntax.Node, name string) bool {
	if expression.Kind() == "member_expression" && expression.Field("property").Text() == name {
		// What must not be shadowed is then the global object's name.
		expression = unwrap(expression.Field("object"))
		name = expression.Text()
		if !slices.Contains([]string{"window", "globalThis", "self", "global"}, name) {
			return false
		}
	}
	if expression.Kind() != "identifier" || expression.Text() != name {
		return false
	}
	_, declared := lookUp(p, name, expression)
	return !declared
}

// unwrap returns the expression inside brackets, casts and the "(0, f)" of an indirect call.
func unwrap(expression syntax.Node) syntax.Node {
	for {
		switch expression.Kind() {
		case "parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression":
			expression = expression.First()
		case "sequence_expression":
			operands := slices.Collect(expression.Children())
			expression = operands[len(operands)-1]
		default:
			return expression
		}
	}
}

// A collector gathers a piece's declarations during a walk.
type collector struct {
	// skipsFunctions leaves out the parameters and bodies of functions, which declare nothing at the top level.
	skipsFunctions bool

	topLevel []rule.Binding
	locals   []lexical.Declaration[binding]
	// functions and blocks are stacks of the scopes around the node being visited.
	functions, blocks []syntax.Node
}

func (d *collector) collect(root syntax.Node) {
	d.functions = []syntax.Node{root}
	d.blocks = []syntax.Node{root}
	root.Walk(func(n syntax.Node) bool {
		if !n.Named() {
			return true
		}
		d.functions = dropEnded(d.functions, n)
		d.blocks = dropEnded(d.blocks, n)
		d.visit(n, d.functions[len(d.functions)-1], d.blocks[len(d.blocks)-1])
		isSkipped := d.skipsFunctions && len(d.functions) > 1
		// "declare function fetch" describes the global, and hides nothing.
		return !isSkipped && n.Kind() != "ambient_declaration"
	})
}

// dropEnded pops the scopes that do not hold n off a stack.
func dropEnded(scopes []syntax.Node, n syntax.Node) []syntax.Node {
	for !scopes[len(scopes)-1].Contains(n) {
		scopes = scopes[:len(scopes)-1]
	}
	return scopes
}

// visit records what n declares. function and block are the innermost scopes of each kind around it.
func (d *collector) visit(n, function, block syntax.Node) {
	switch n.Kind() {
	case "function_declaration", "generator_function_declaration":
		d.declare(n.Field("name"), function, binding{})
		d.enterFunction(n)
	case "function_expression", "generator_function":
		d.declare(n.Field("name"), n, binding{})
		d.enterFunction(n)
	case "arrow_function", "method_definition":
		d.enterFunction(n)
	case "class_declaration":
		d.declare(n.Field("name"), block, binding{})
	case "statement_block", "for_statement", "switch_body":
		d.blocks = append(d.blocks, n)
	case "catch_clause":
		d.declare(n.Field("parameter"), n, binding{})
	case "for_in_statement":
		if n.Field("kind").Exists() {
			d.declare(n.Field("left"), n, binding{})
		}
	case "variable_declarator":
		if n.Parent().Kind() == "variable_declaration" { // "var", as opposed to "let" and "const"
			block = function
		}
		d.declare(n.Field("name"), block, bindingOf(n))
	case "import_statement":
		d.declareImports(n, block)
	}
}

func (d *collector) enterFunction(n syntax.Node) {
	d.functions = append(d.functions, n)
	if d.skipsFunctions {
		return
	}
	d.declare(n.Field("parameter"), n, binding{})
	for parameter := range n.Field("parameters").Children() {
		d.declare(parameter, n, binding{isRequest: namesRequest(parameter.Field("type"))})
	}
}

func bindingOf(declarator syntax.Node) binding {
	value := unwrap(declarator.Field("value"))
	if value.Kind() == "call_expression" && value.Field("function").Text() == "require" {
		return binding{module: unquote(value.Field("arguments").First()), export: "default"}
	}
	return binding{isRequest: namesRequest(declarator.Field("type")) || value.Field("constructor").Text() == "Request"}
}

func namesRequest(annotation syntax.Node) bool { return strings.Contains(annotation.Text(), "Request") }

// declare declares each name in a pattern such as "{a, b: c = 1}". whole is the binding of the pattern as a whole.
func (d *collector) declare(pattern, scope syntax.Node, whole binding) {
	pattern.Walk(func(n syntax.Node) bool {
		if n != pattern && declaresNothing(n) {
			return false
		}
		switch n.Kind() {
		case "identifier", "type_identifier", "shorthand_property_identifier_pattern":
			b := whole
			if n.Kind() != "identifier" {
				b = binding{module: whole.module, export: n.Text()}
			} else if n.Parent().Kind() == "pair_pattern" {
				b = binding{module: whole.module, export: n.Parent().Field("key").Text()}
			}
			d.add(n.Text(), scope, b)
		}
		return n.Kind() != "decorator"
	})
}

func (d *collector) add(name string, scope syntax.Node, b binding) {
	switch {
	case name == "": // the class that stands in for the text above a member
	case scope.Parent().Exists():
		d.locals = append(d.locals, lexical.Declaration[binding]{Name: name, Scope: scope.Span(), Meaning: b})
	default:
		d.topLevel = append(d.topLevel, rule.Binding{Name: name, Value: b.encode(), Replaces: true})
	}
}

// declaresNothing reports whether a part of a pattern is a default value, a key or a type.
func declaresNothing(n syntax.Node) bool {
	switch n.Role() {
	case "right", "key", "type":
		return true
	case "value":
		return n.Parent().Kind() != "pair_pattern"
	}
	return false
}

func (d *collector) declareImports(statement, scope syntax.Node) {
	module := unquote(statement.Field("source"))
	statement.Walk(func(n syntax.Node) bool {
		switch name, alias := n.Field("name"), n.Field("alias"); {
		case n.Kind() == "identifier":
			d.declare(n, scope, binding{module: module, export: "default"})
		case n.Kind() != "import_specifier":
			return true
		case alias.Exists():
			d.declare(alias, scope, binding{module: module, export: name.Text()})
		default:
			d.declare(name, scope, binding{module: module, export: name.Text()})
		}
		return false
	})
}

func unquote(n syntax.Node) string { return strings.Trim(n.Text(), `"'`) }
