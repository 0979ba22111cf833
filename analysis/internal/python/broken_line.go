package python

import (
	"github.com/fixpack/fixpack/internal/syntax"
)

// A line with a syntax error is an ERROR node that holds bare tokens. What it would bind and use is
// guessed from those. Otherwise a half-typed "from rich import print," would make a finding of every print in the file.

// brokenLine records what the tokens of an ERROR node seem to bind and to use.
func (n *symbolTable) brokenLine(node syntax.Node, s int) bool {
	var previous syntax.Node
	depth, afterImport := 0, false
	for token := range node.Tokens() {
		switch token.Kind() {
		case "(", "[", "{":
			depth++
		case ")", "]", "}":
			depth--
		case "import":
			afterImport = true
		case "identifier":
			if previous.Kind() == "." {
				break
			}
			next := token.Next().Kind()
			isAssigned := depth == 0 && next == "=" || !previous.Exists() && next == ":"
			if isAssigned || afterImport || previous.Kind() == "as" {
				n.bind(s, token.Text(), unknown)
			}
			n.brokenAttributes(token)
		}
		previous = token
	}
	return true
}

// brokenAttributes notes the watched paths, such as sys.argv, among the tokens that follow a name.
func (n *symbolTable) brokenAttributes(name syntax.Node) {
	// No watched path is longer.
	const maxAttributes = 2
	written := name.Text()
	for range maxAttributes {
		if name.Next().Kind() != "." {
			return
		}
		name = name.Next().Next()
		written += "." + name.Text()
		if isParserMethod(name.Text()) {
			n.exportUsedPath(anyParser)
		} else if watchedNames[name.Text()] {
			n.exportUsedGlobal(written)
		}
	}
}

// brokenParameters binds what seem to be the parameters in the ERROR node of a function's signature, if it has one.
func (n *symbolTable) brokenParameters(signature syntax.Node, s int) {
	for token := range signature.Tokens() {
		switch token.Kind() {
		case "(", ",", "*", "**":
			if name := token.Next(); name.Kind() == "identifier" {
				n.bind(s, name.Text(), unknown)
			}
		}
	}
}
