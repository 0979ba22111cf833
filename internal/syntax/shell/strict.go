package shell

import (
	"mvdan.cc/sh/v3/syntax"

	"github.com/fixpack/fixpack/internal/syntax/flat"
)

// overlookedFault returns the first error that the library lets pass and a shell does not, or nil.
// Each is what a bad patch leaves: an "else" too many, or a function that has lost its "{".
func overlookedFault(file *syntax.File, dialect syntax.LangVariant) (fault *Fault) {
	depth := 0
	syntax.Walk(file, func(n syntax.Node) bool {
		switch n := n.(type) {
		case nil: // Walk has left a node
			depth--
			return false
		case *syntax.CallExpr:
			if fault == nil && len(n.Assigns) == 0 && (n.Args[0].Lit() == "else" || n.Args[0].Lit() == "in") {
				fault = &Fault{Offset: offsetOf(n.Pos()), Message: "`" + n.Args[0].Lit() + "` cannot begin a command"}
			}
		case *syntax.FuncDecl:
			if fault == nil && isSimple(n.Body) && dialect == syntax.LangBats {
				fault = &Fault{Offset: offsetOf(n.Pos()), Message: "a function's body must be in braces"}
			}
		}
		// Walk recurses, and a chain of operators may be of any length.
		if depth > flat.MaxDepth {
			return false
		}
		depth++
		return true
	})
	return fault
}

// isSimple reports whether a statement begins with a simple command.
func isSimple(s *syntax.Stmt) bool {
	switch (*leftmost(&s)).Cmd.(type) {
	case *syntax.CallExpr, *syntax.DeclClause, *syntax.LetClause, *syntax.FuncDecl:
		return true
	}
	return false
}
