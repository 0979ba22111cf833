package golang

import (
	"slices"

	"github.com/fixpack/fixpack/analysis/internal/lexical"
	"github.com/fixpack/fixpack/analysis/internal/rule"
	"github.com/fixpack/fixpack/internal/syntax"
)

// A binding is what a declared name is known to hold.
type binding struct {
	// importPath is set for the name of an imported package.
	importPath string
	// value is the initialiser or, for the first name of "a, err := f()", the call.
	value        syntax.Node
	declaredType syntax.Node
	// reassigned says that the name is given another value somewhere.
	reassigned bool
	// selected holds the fields and methods that the file uses on it.
	selected map[string]bool
	// calls are those of its methods. They are kept only for a top-level name.
	calls []methodCall
}

// A methodCall is a call, with the symbols of the piece that it is in.
type methodCall struct {
	node    syntax.Node
	method  string
	symbols *pieceSymbols
}

// pieceSymbols holds the declarations and uses of names in one piece.
type pieceSymbols struct {
	root syntax.Node
	// locals is nil until the piece has been read.
	locals lexical.Table[*binding]
	// uses holds what the piece does with each name that is not local.
	uses map[string]*binding
}

// A symbolTable resolves the names in one piece, and turns to the file for those that are not local.
type symbolTable struct {
	*pieceSymbols
	pass *rule.Pass
}

func isName(n syntax.Node) bool { return n.Kind() == "identifier" || n.Kind() == "package_identifier" }

// of returns the binding of an identifier. For any other expression it returns an empty binding.
func (s symbolTable) of(expression syntax.Node) *binding {
	b, value := s.resolve(expression)
	switch {
	case b != nil:
		return b
	case value == sharedVariable:
		return s.shared(expression.Text())
	case value == otherName:
		return &binding{}
	}
	return &binding{importPath: value}
}

// resolve returns the binding of a local identifier, or else what the file exports under its name.
func (s symbolTable) resolve(expression syntax.Node) (local *binding, exported string) {
	if !isName(expression) {
		return nil, ""
	}
	// A node of another piece is part of a top-level variable's value, where nothing is local.
	if s.root.Contains(expression) {
		if b := s.local(expression.Text(), expression.Start()); b != nil {
			return b, ""
		}
	}
	return nil, s.topLevelValue(expression.Text())
}

// member returns "net/http.Get" for the expression http.Get, whatever the import is called, and otherwise "".
func (s symbolTable) member(expression syntax.Node) string {
	name := memberName(expression)
	if name == "" {
		return ""
	}
	if path := s.of(expression.First()).importPath; path != "" {
		return path + "." + name
	}
	return ""
}

// memberName returns "Get" for the expression or type http.Get, and "" for one with no dot.
func memberName(expression syntax.Node) string {
	if kind := expression.Kind(); kind != "selector_expression" && kind != "qualified_type" {
		return ""
	}
	return expression.Field("field").Text() + expression.Field("name").Text()
}

// unwrap returns what is inside brackets, & and *.
func unwrap(n syntax.Node) syntax.Node {
	for {
		kind := n.Kind()
		isAddress := kind == "unary_expression" && n.Field("operator").Kind() == "&"
		if !isAddress && kind != "parenthesized_expression" && kind != "pointer_type" {
			return n
		}
		n = n.First()
	}
}

// local returns the binding of a name at offset, or nil if no function around it declares the name.
func (s *pieceSymbols) local(name string, offset int) *binding {
	s.read()
	b, _ := s.locals.Lookup(name, offset)
	return b
}

// usesOf returns what the piece does with a name where it is not local.
func (s *pieceSymbols) usesOf(name string) *binding {
	s.read()
	if s.uses[name] == nil {
		s.uses[name] = &binding{}
	}
	return s.uses[name]
}

// read fills in the declarations and uses, the first time that it is called.
func (s *pieceSymbols) read() {
	if s.locals != nil {
		return
	}
	var found []lexical.Declaration[*binding]
	s.root.Walk(func(n syntax.Node) bool {
		eachDeclared(n, func(name string, b *binding) {
			// A local name is visible after its declaration.
			if scope := scopeOf(n); scope != s.root {
				found = append(found, lexical.Declaration[*binding]{Name: name, Scope: syntax.Span{Start: n.End(), End: scope.End()}, Meaning: b})
			}
		})
		return true
	})
	s.locals = lexical.NewTable(found)
	s.uses = map[string]*binding{}
	s.root.Walk(s.noteUse)
}

func (s *pieceSymbols) noteUse(node syntax.Node) bool {
	switch node.Kind() {
	case "assignment_statement":
		for target := range node.Field("left").Children() {
			if isName(target) {
				s.bindingOrUses(target).reassigned = true
			}
		}
	case "selector_expression":
		s.noteSelector(node)
	}
	return true
}

func (s *pieceSymbols) noteSelector(selector syntax.Node) {
	operand, field := selector.First(), selector.Field("field").Text()
	if isName(operand) {
		b := s.bindingOrUses(operand)
		if b.selected == nil {
			b.selected = map[string]bool{}
		}
		b.selected[field] = true
	}
	if receiver := unwrap(operand); selector.Role() == "function" && isName(receiver) && s.local(receiver.Text(), receiver.Start()) == nil {
		uses := s.usesOf(receiver.Text())
		uses.calls = append(uses.calls, methodCall{selector.Parent(), field, s})
	}
}

func (s *pieceSymbols) bindingOrUses(name syntax.Node) *binding {
	if b := s.local(name.Text(), name.Start()); b != nil {
		return b
	}
	return s.usesOf(name.Text())
}

// eachDeclared visits the names that n declares, each with a new binding.
func eachDeclared(n syntax.Node, visit func(name string, b *binding)) {
	declared, values := declaredBy(n)
	for i, name := range declared {
		b := &binding{declaredType: n.Field("type")}
		if i < len(values) {
			b.value = values[i]
		}
		visit(name.Text(), b)
	}
}

// declaredBy returns the names that n declares, and their initialisers.
func declaredBy(n syntax.Node) (declared, values []syntax.Node) {
	switch n.Kind() {
	case "short_var_declaration":
		return slices.Collect(n.Field("left").Children()), slices.Collect(n.Field("right").Children())
	case "range_clause", "receive_statement":
		if n.Child(":=").Exists() {
			declared = slices.Collect(n.Field("left").Children())
		}
	case "expression_list":
		if n.Role() == "alias" {
			declared = slices.Collect(n.Children())
		}
	case "var_spec", "const_spec", "type_spec", "parameter_declaration", "variadic_parameter_declaration":
		for child := range n.Children() {
			if child.Role() == "name" {
				declared = append(declared, child)
			}
		}
		values = slices.Collect(n.Field("value").Children())
	}
	return declared, values
}

// scopeOf returns the node at whose end a declaration's names go out of scope.
func scopeOf(declaration syntax.Node) syntax.Node {
	for n := declaration.Parent(); ; n = n.Parent() {
		switch n.Kind() {
		case "block", "if_statement", "for_statement", "expression_switch_statement", "type_switch_statement",
			"expression_case", "type_case", "communication_case", "default_case",
			"function_declaration", "method_declaration", "func_literal", "function_type", "method_elem", "method_spec":
			return n
		}
		if !n.Parent().Exists() {
			return n
		}
	}
}

func importSpecs(root syntax.Node) (specs []syntax.Node) {
	root.Walk(func(n syntax.Node) bool {
		if n.Kind() == "import_spec" {
			specs = append(specs, n)
		}
		return n == root || n.Kind() == "import_declaration" || n.Kind() == "import_spec_list"
	})
	return specs
}
