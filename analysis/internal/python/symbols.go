package python

import (
	"slices"
	"sort"
	"strings"

	"github.com/fixpack/fixpack/analysis/internal/rule"
	"github.com/fixpack/fixpack/internal/syntax"
)

// What a name holds is recorded as a string, its value:
//
//	import os.path as p      p is "os.path"
//	s = requests.Session()   s is "()requests.Session", with the callee as it is written
//	s = None                 s is fallback
//	s = anything + else      s is unknown
const (
	unknown = ""
	// fallback is the value of None, and of a name that an except block binds in place of an import, as in
	// "except ImportError: requests = None". It is ignored when the name has another value too.
	fallback   = "?"
	callPrefix = "()"
)

// A piece exports the names that it binds at module level. It also exports facts about the file,
// under these keys, which no identifier can equal. Rules read both with Pass.Global.
const (
	// starImports lists the modules that are imported with *.
	starImports = "*"
	// classPrefix + name is set if a top-level class binds name. The class's body may span several pieces.
	classPrefix = "class "
	// importPrefix + "os.path" lists the names under which the file imports os.path.
	importPrefix = "import "
	// loggerNames lists the module's variables that hold a result of getLogger.
	loggerNames = "logger "
	// usedPathPrefix + "sys.argv" is set if the file uses that one of watchedPaths. Each has a key
	// of its own, because a key keeps only its first few values.
	usedPathPrefix = "used path "
	// usedGlobalPrefix + "argv" lists expressions that end so and may be watched paths too, but whose first name
	// another piece binds. "system.argv" is one, if the file says "import sys as system".
	usedGlobalPrefix = "used global "
)

type scopeKind int

const (
	moduleScope scopeKind = iota
	classScope
	functionScope
	comprehensionScope
)

// A scope is a region in which names are looked up. Scope 0 is the piece's top level.
type scope struct {
	kind   scopeKind
	node   syntax.Node // the body
	parent int
	depth  int
}

type scopedName struct {
	scope int
	name  string
}

// A symbolTable holds the scopes of one piece and the names that they bind. It is the pass's Facts.
type symbolTable struct {
	scopes []scope // in source order
	values map[scopedName][]string
	// outerNames holds the names that are declared global or nonlocal, with the node kind of that statement.
	outerNames map[scopedName]string
	exports    []rule.Binding
	// fallbackDepth counts the except blocks around the node being visited whose bindings are fallbacks.
	fallbackDepth int
	// watched holds the expressions that may be uses of one of watchedPaths.
	watched []syntax.Node

	// The other fields are caches for the rules.
	lastCall   syntax.Node // see callee
	lastCallee string
	lastTry    tryBlock            // see tryBlockOf
	uses       map[int]identifiers // by scope; see classifyUses
	answers    map[answerKey]int
	blockSpans map[string][]syntax.Span // see isInsideBlock
}

func buildSymbolTable(piece *syntax.Piece) (any, []rule.Binding) {
	n := &symbolTable{
		scopes: []scope{{kind: moduleScope, node: piece.Root(), parent: -1}},
		values: map[scopedName][]string{},
	}
	if piece.Member {
		n.scopes[0].kind = classScope
	}
	n.visit(piece.Root(), 0)
	n.exportUses()
	if turnsToolOff(piece) {
		n.exports = append(n.exports, rule.Binding{Name: offCommentKey})
	}
	return n, n.exports
}

// visit records the bindings under root, which lies in scope s.
func (n *symbolTable) visit(root syntax.Node, s int) {
	root.Walk(func(node syntax.Node) bool {
		binder := binders().At(node)
		return binder == nil || binder(n, node, s)
	})
}

// openScope adds the scope of body, within parent, and returns its index.
func (n *symbolTable) openScope(kind scopeKind, body syntax.Node, parent int) int {
	// Python cannot compile code that nests this deep. Treating the deeper scopes as one keeps look-ups short.
	const maxDepth = 200
	depth := n.scopes[parent].depth + 1
	if depth > maxDepth {
		return parent
	}
	n.scopes = append(n.scopes, scope{kind, body, parent, depth})
	return len(n.scopes) - 1
}

// bind records that name gets value in scope s, or in the scope to which global or nonlocal sends it.
func (n *symbolTable) bind(s int, name, value string) {
	if n.fallbackDepth > 0 {
		value = fallback
	}
	switch n.outerNames[scopedName{s, name}] {
	case "global_statement":
		n.export(name, value)
		return
	case "nonlocal_statement":
		s = n.enclosingBinder(s, name)
	}
	switch sc := n.scopes[s]; {
	case sc.kind == moduleScope:
		n.export(name, value)
		return
	case n.isTopLevelClass(s):
		n.exports = append(n.exports, rule.Binding{Name: classPrefix + name})
	}
	// Of three values, at most one is the fallback, so the name is already ambiguous. See soleValue.
	const maxValues = 3
	key := scopedName{s, name}
	if len(n.values[key]) < maxValues && !slices.Contains(n.values[key], value) {
		n.values[key] = append(n.values[key], value)
	}
}

// export makes a module-level binding known to the file's other pieces.
func (n *symbolTable) export(name, value string) {
	n.exports = append(n.exports, rule.Binding{Name: name, Value: value})
	if callee, isCall := strings.CutPrefix(value, callPrefix); isCall {
		if strings.HasSuffix(callee, "getLogger") {
			n.exports = append(n.exports, rule.Binding{Name: loggerNames, Value: name})
		}
	} else if value != unknown && value != fallback {
		n.exports = append(n.exports, rule.Binding{Name: importPrefix + value, Value: name})
	}
}

func (n *symbolTable) isTopLevelClass(s int) bool {
	sc := n.scopes[s]
	return sc.kind == classScope && (sc.parent < 0 || n.scopes[sc.parent].kind == moduleScope)
}

// enclosingBinder returns the scope that a nonlocal name in s refers to, going by the bindings seen so far.
func (n *symbolTable) enclosingBinder(s int, name string) int {
	for outer := n.scopes[s].parent; outer > 0; outer = n.scopes[outer].parent {
		if n.values[scopedName{outer, name}] != nil {
			return outer
		}
	}
	return s
}

// scopeOf returns the innermost scope that holds node.
func (n *symbolTable) scopeOf(node syntax.Node) int {
	s := sort.Search(len(n.scopes)-1, func(i int) bool { return n.scopes[i+1].node.Start() > node.Start() })
	for s > 0 && !n.scopes[s].node.Contains(node) {
		s = n.scopes[s].parent
	}
	return s
}
