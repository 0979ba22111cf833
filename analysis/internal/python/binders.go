package python

import (
	"sync"

	"github.com/fixpack/fixpack/analysis/internal/rule"
	"github.com/fixpack/fixpack/internal/syntax"
)

// A binder records the names that one kind of node binds in scope s, and reports
// whether the node's descendants are still to be visited.
type binder func(n *names, node syntax.Node, s int) bool

var binderTable struct {
	sync.Once
	syntax.Table[binder]
}

func binders() syntax.Table[binder] {
	binderTable.Do(func() {
		binderTable.Table = syntax.NewTable(syntax.Named("python"), map[string]binder{
			"function_definition":      (*names).function,
			"lambda":                   (*names).function,
			"class_definition":         (*names).class,
			"list_comprehension":       (*names).comprehension,
			"set_comprehension":        (*names).comprehension,
			"dictionary_comprehension": (*names).comprehension,
			"generator_expression":     (*names).comprehension,
			"import_statement":         (*names).imports,
			"import_from_statement":    (*names).imports,
			"assignment":               (*names).assignment,
			"augmented_assignment":     (*names).loopOrUpdate,
			"for_statement":            (*names).loopOrUpdate,
			"for_in_clause":            (*names).loopOrUpdate,
			"named_expression":         (*names).walrus,
			"as_pattern":               (*names).alias,
			"case_pattern":             (*names).capture,
			"except_clause":            (*names).handler,
			"attribute":                (*names).attribute,
			"call":                     (*names).call,
			"global_statement":         (*names).escape,
			"nonlocal_statement":       (*names).escape,
		})
	})
	return binderTable.Table
}

func (n *names) function(node syntax.Node, s int) bool {
	inner := n.definition(functionScope, node, s)
	for parameter := range node.Field("parameters").Children() {
		n.bind(inner, parameter.Find("identifier").Text(), unknown)
	}
	return false
}

func (n *names) class(node syntax.Node, s int) bool {
	n.definition(classScope, node, s)
	return false
}

// definition visits a header in scope s and the body in a new scope, which it returns.
func (n *names) definition(kind scopeKind, node syntax.Node, s int) int {
	if name := node.Field("name"); name.Exists() {
		n.bind(s, name.Text(), unknown)
	}
	body := node.Field("body")
	for child := range node.Children() {
		if child != body {
			n.visit(child, s)
		}
	}
	if !body.Exists() {
		body = node.Child(":")
	}
	inner, handlers := n.open(kind, body, s), n.handlers
	n.handlers = 0
	n.visit(body, inner)
	n.handlers = handlers
	return inner
}

func (n *names) comprehension(node syntax.Node, s int) bool {
	inner := n.open(comprehensionScope, node, s)
	for child := range node.Children() {
		n.visit(child, inner)
	}
	return false
}

func (n *names) imports(node syntax.Node, s int) bool {
	statement := readImport(node)
	for _, name := range statement.names {
		if name.name == "*" {
			n.exports = append(n.exports, rule.Binding{Name: starImports, Value: statement.module})
		} else {
			bound, value := statement.binding(name)
			n.bind(s, bound, value)
			n.importsWatched(bound, value)
		}
	}
	return false
}

func (n *names) assignment(node syntax.Node, s int) bool {
	// An annotation alone, as in "session: Session", gives the name no value.
	if right := node.Field("right"); right.Exists() {
		n.target(node.Field("left"), s, valueOf(right))
	}
	return true
}

func (n *names) loopOrUpdate(node syntax.Node, s int) bool {
	n.target(node.Field("left"), s, unknown)
	return true
}

func (n *names) walrus(node syntax.Node, s int) bool {
	for n.scopes[s].kind == comprehensionScope {
		s = n.scopes[s].parent
	}
	n.target(node.Field("name"), s, valueOf(node.Field("value")))
	return true
}

func (n *names) alias(node syntax.Node, s int) bool {
	n.target(node.Child("as").Next(), s, valueOf(node.First()))
	return true
}

func (n *names) capture(node syntax.Node, s int) bool {
	node.Walk(func(part syntax.Node) bool {
		if part.Kind() == "identifier" && part.Previous().Kind() != "." && !part.Next().Exists() && part.Parent().Next().Kind() != "(" {
			n.bind(s, part.Text(), unknown)
		}
		return true
	})
	return false
}

func (n *names) handler(node syntax.Node, s int) bool {
	catchesImport := n.scopes[s].kind == moduleScope || mentions(node.First(), "ImportError", "ModuleNotFoundError")
	for child := range node.Children() {
		if child.Kind() == "block" && catchesImport {
			n.handlers++
			n.visit(child, s)
			n.handlers--
		} else {
			n.visit(child, s)
		}
	}
	return false
}

func (n *names) escape(node syntax.Node, s int) bool {
	if n.escapes == nil {
		n.escapes = map[scopedName]string{}
	}
	for name := range node.Children() {
		n.escapes[scopedName{s, name.Text()}] = node.Kind()
	}
	return false
}

// target binds the names that an assignment to node binds.
func (n *names) target(node syntax.Node, s int, value string) {
	switch node.Kind() {
	case "identifier":
		n.bind(s, node.Text(), value)
	case "as_pattern_target":
		n.target(node.First(), s, value)
	case "pattern_list", "tuple_pattern", "list_pattern", "list_splat_pattern", "tuple", "list", "list_splat", "parenthesized_expression":
		for element := range node.Children() {
			n.target(element, s, unknown)
		}
	}
}

func valueOf(expression syntax.Node) string {
	switch expression.Kind() {
	case "none":
		return fallback
	case "call":
		// Only these results matter to a rule, and every other would only make exports churn.
		switch callee := expression.Field("function"); {
		case callee.Kind() == "identifier", isFactory(callee.Field("attribute").Text()):
			return callPrefix + callee.Text()
		}
	}
	return unknown
}

func isFactory(name string) bool {
	return name == "Session" || name == "session" || name == "Client" || name == "AsyncClient" || name == "getLogger"
}
