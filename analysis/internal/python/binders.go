package python

import (
	"sync"

	"github.com/fixpack/fixpack/analysis/internal/rule"
	"github.com/fixpack/fixpack/internal/syntax"
)

// A binder records the names that one kind of node binds in scope s, and reports
// whether the node's descendants are still to be visited.
type binder func(n *symbolTable, node syntax.Node, s int) bool

// binderTable is filled on first use. It cannot have an initialiser, because the binders refer to it.
var binderTable struct {
	sync.Once
	syntax.Table[binder]
}

func binders() syntax.Table[binder] {
	binderTable.Do(func() {
		binderTable.Table = syntax.NewTable(syntax.Named("python"), map[string]binder{
			"function_definition":      (*symbolTable).function,
			"lambda":                   (*symbolTable).function,
			"class_definition":         (*symbolTable).class,
			"list_comprehension":       (*symbolTable).comprehension,
			"set_comprehension":        (*symbolTable).comprehension,
			"dictionary_comprehension": (*symbolTable).comprehension,
			"generator_expression":     (*symbolTable).comprehension,
			"import_statement":         (*symbolTable).imports,
			"import_from_statement":    (*symbolTable).imports,
			"assignment":               (*symbolTable).assignment,
			"augmented_assignment":     (*symbolTable).loopOrUpdate,
			"for_statement":            (*symbolTable).loopOrUpdate,
			"for_in_clause":            (*symbolTable).loopOrUpdate,
			"named_expression":         (*symbolTable).walrus,
			"as_pattern":               (*symbolTable).alias,
			"case_pattern":             (*symbolTable).capture,
			"except_clause":            (*symbolTable).handler,
			"ERROR":                    (*symbolTable).brokenLine,
			"attribute":                (*symbolTable).attribute,
			"call":                     (*symbolTable).call,
			"global_statement":         (*symbolTable).globalOrNonlocal,
			"nonlocal_statement":       (*symbolTable).globalOrNonlocal,
		})
	})
	return binderTable.Table
}

func (n *symbolTable) function(node syntax.Node, s int) bool {
	inner := n.definition(functionScope, node, s)
	for parameter := range node.Field("parameters").Children() {
		n.bind(inner, parameter.Find("identifier").Text(), unknown)
	}
	n.brokenParameters(node.Child("ERROR"), inner)
	return false
}

func (n *symbolTable) class(node syntax.Node, s int) bool {
	n.definition(classScope, node, s)
	return false
}

// definition visits a header in scope s and the body in a new scope, which it returns.
func (n *symbolTable) definition(kind scopeKind, node syntax.Node, s int) int {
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
	inner := n.openScope(kind, body, s)
	// The locals of a function that is defined in an except block are no fallbacks.
	outerDepth := n.fallbackDepth
	n.fallbackDepth = 0
	n.visit(body, inner)
	n.fallbackDepth = outerDepth
	return inner
}

func (n *symbolTable) comprehension(node syntax.Node, s int) bool {
	inner := n.openScope(comprehensionScope, node, s)
	for child := range node.Children() {
		n.visit(child, inner)
	}
	return false
}

func (n *symbolTable) imports(node syntax.Node, s int) bool {
	statement := readImport(node)
	for _, name := range statement.names {
		if name.name == "*" {
			n.exports = append(n.exports, rule.Binding{Name: starImports, Value: statement.module})
		} else {
			bound, value := statement.binding(name)
			n.bind(s, bound, value)
			n.noteWatchedImport(bound, value)
		}
	}
	return false
}

func (n *symbolTable) assignment(node syntax.Node, s int) bool {
	// An annotation alone, as in "session: Session", gives the name no value.
	if right := node.Field("right"); right.Exists() {
		n.target(node.Field("left"), s, valueOf(right))
	}
	return true
}

func (n *symbolTable) loopOrUpdate(node syntax.Node, s int) bool {
	n.target(node.Field("left"), s, unknown)
	return true
}

func (n *symbolTable) walrus(node syntax.Node, s int) bool {
	for n.scopes[s].kind == comprehensionScope {
		s = n.scopes[s].parent
	}
	n.target(node.Field("name"), s, valueOf(node.Field("value")))
	return true
}

// alias binds the name after "as" in a with statement or an except clause.
func (n *symbolTable) alias(node syntax.Node, s int) bool {
	n.target(node.Child("as").Next(), s, valueOf(node.First()))
	return true
}

// capture binds the names that the pattern of a case clause captures.
func (n *symbolTable) capture(node syntax.Node, s int) bool {
	node.Walk(func(part syntax.Node) bool {
		if part.Kind() != "identifier" {
			return true
		}
		// "Color.RED" and the class in "Point(x)" are looked up, not bound.
		standsAlone := part.Previous().Kind() != "." && !part.Next().Exists()
		if standsAlone && part.Parent().Next().Kind() != "(" {
			n.bind(s, part.Text(), unknown)
		}
		return true
	})
	return false
}

// handler visits an except clause. Where it may stand in for a failed import, what it binds is a fallback.
func (n *symbolTable) handler(node syntax.Node, s int) bool {
	mayReplaceImport := n.scopes[s].kind == moduleScope || mentions(node.First(), "ImportError", "ModuleNotFoundError")
	for child := range node.Children() {
		if child.Kind() == "block" && mayReplaceImport {
			n.fallbackDepth++
			n.visit(child, s)
			n.fallbackDepth--
		} else {
			n.visit(child, s)
		}
	}
	return false
}

// globalOrNonlocal records the names of a global or nonlocal statement.
func (n *symbolTable) globalOrNonlocal(node syntax.Node, s int) bool {
	if n.outerNames == nil {
		n.outerNames = map[scopedName]string{}
	}
	for name := range node.Children() {
		n.outerNames[scopedName{s, name.Text()}] = node.Kind()
	}
	return false
}

// target binds the names that an assignment to node binds.
func (n *symbolTable) target(node syntax.Node, s int, value string) {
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

// valueOf returns the value to record for a name that is assigned expression.
func valueOf(expression syntax.Node) string {
	switch expression.Kind() {
	case "none":
		return fallback
	case "call":
		// No rule asks about other results. Recording them would change the exports at more edits, and so cost more re-checks.
		switch callee := expression.Field("function"); {
		case callee.Kind() == "identifier", isFactory(callee.Field("attribute").Text()):
			return callPrefix + callee.Text()
		}
	}
	return unknown
}

// isFactory reports whether name makes an object that a rule follows: an HTTP session or a logger.
func isFactory(name string) bool {
	return name == "Session" || name == "session" || name == "Client" || name == "AsyncClient" || name == "getLogger"
}
