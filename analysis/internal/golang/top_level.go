package golang

import (
	"maps"
	"path"
	"strings"

	"github.com/fixpack/fixpack/analysis/internal/rule"
	"github.com/fixpack/fixpack/internal/syntax"
)

// This file carries names from one piece of a file to another.

// These are the keys of the exports that are not names. Each has a space, which no name has.
const (
	// importsKey, followed by a quoted path, holds the names by which the file imports that path.
	importsKey = "imports "
	// defaultsKey, followed by a name p, has a value if the file assigns to "p.Default…", or to a field of that.
	defaultsKey = "sets defaults of "
)

// The value that is exported under a name is an import's path, or one of these.
const (
	// sharedVariable is a top-level variable that a rule may care about. See [symbolTable.shared].
	sharedVariable = " shared"
	otherName      = " other"
)

// prepare returns a piece's symbols, which are read on first use, and what it declares for the whole file.
func prepare(piece *syntax.Piece) (facts any, exports []rule.Binding) {
	symbols := &pieceSymbols{root: piece.Root()}
	for _, spec := range importSpecs(piece.Root()) {
		written := spec.Field("path").Text()
		importPath := strings.Trim(written, "\"`")
		name := path.Base(importPath)
		if alias := spec.Field("name"); alias.Exists() {
			name = alias.Text()
		}
		exports = append(exports, rule.Binding{Name: name, Value: importPath, Replaces: true}, rule.Binding{Name: importsKey + written, Value: name})
	}
	eachTopLevelName(piece.Root(), func(name string, b *binding) {
		if mayBeReported(b) {
			exports = append(exports, rule.Binding{Name: name, Value: sharedVariable, Replaces: true})
		} else if name == "time" { // a fix needs that name for the package
			exports = append(exports, rule.Binding{Name: name, Value: otherName, Replaces: true})
		}
	})
	if strings.Contains(piece.Text, ".Default") {
		for _, name := range ownersOfSetDefaults(symbols) {
			exports = append(exports, rule.Binding{Name: defaultsKey + name})
		}
	}
	return symbols, exports
}

// eachTopLevelName visits the variables, constants, types and functions that a piece declares at the top level.
func eachTopLevelName(root syntax.Node, visit func(name string, b *binding)) {
	root.Walk(func(n syntax.Node) bool {
		switch n.Kind() {
		case "var_spec", "const_spec", "type_spec":
			eachDeclared(n, visit)
		case "function_declaration":
			visit(n.Field("name").Text(), &binding{})
		case "source_file", "ERROR", "var_declaration", "var_spec_list", "const_declaration", "type_declaration":
			return true
		}
		return false
	})
}

// mayBeReported reports whether a variable looks like a command, a request, or a client with no timeout.
// It goes by the names alone, as a piece does not know the file's imports when it is prepared.
func mayBeReported(b *binding) bool {
	value := unwrap(b.value)
	for _, n := range []syntax.Node{unwrap(b.declaredType), value, value.Field("function"), value.Field("type")} {
		switch memberName(n) {
		case "Cmd", "Command", "CommandContext", "NewRequest", "DefaultClient":
			return true
		}
	}
	return memberName(value.Field("type")) == "Client" && setsNoLimit(value)
}

// ownersOfSetDefaults returns each p of an assignment to "p.Default…", or to a field of that, unless p is local.
func ownersOfSetDefaults(symbols *pieceSymbols) (names []string) {
	symbols.root.Walk(func(n syntax.Node) bool {
		if n.Kind() != "assignment_statement" {
			return true
		}
		for target := n.Field("left").First(); target.Exists(); target = target.First() {
			if owner := target.First(); strings.HasPrefix(memberName(target), "Default") && isName(owner) && symbols.local(owner.Text(), owner.Start()) == nil {
				names = append(names, owner.Text())
			}
		}
		return true
	})
	return names
}

// topLevelValue returns what is exported under a name, or "".
func (s symbolTable) topLevelValue(name string) string {
	values := s.pass.Global(name)
	if len(values) == 0 {
		return ""
	}
	return values[0]
}

// shared returns the binding of a top-level variable, with its uses in all the file's pieces.
// The piece that asks is then checked again after every edit, so only the few that [mayBeReported] are shared.
func (s symbolTable) shared(name string) *binding {
	variables, _ := rule.FromFile(s.pass, "shared variables", sharedVariables)
	return variables[name]
}

// sharedVariables returns the bindings of the file's shared variables, by name. It reads each piece at most once.
func sharedVariables(file *syntax.File) map[string]*binding {
	variables := map[string]*binding{}
	for _, part := range file.Parts {
		eachTopLevelName(part.Root(), func(name string, b *binding) {
			if mayBeReported(b) {
				b.selected = map[string]bool{}
				variables[name] = b
			}
		})
	}
	for _, part := range file.Parts {
		if !mayMention(part.Text, variables) {
			continue
		}
		symbols := &pieceSymbols{root: part.Root()}
		symbols.read()
		for name, uses := range symbols.uses {
			if b := variables[name]; b != nil {
				b.reassigned = b.reassigned || uses.reassigned
				b.calls = append(b.calls, uses.calls...)
				maps.Copy(b.selected, uses.selected)
			}
		}
	}
	return variables
}

// mayMention reports false only if src has none of the names. To search for many would cost more than to read the piece.
func mayMention(src string, variables map[string]*binding) bool {
	const few = 16
	if len(variables) > few {
		return true
	}
	for name := range variables {
		if strings.Contains(src, name) {
			return true
		}
	}
	return false
}
