package shell

import (
	"bytes"
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

func (b *builder) items(items []syntax.Node, field string) {
	for _, item := range items {
		b.item(item, field)
	}
}

// item adds a word, an assignment or a redirection. Only a word gets the field.
func (b *builder) item(item syntax.Node, field string) {
	switch n := item.(type) {
	case *syntax.Word:
		b.word(n, field)
	case *syntax.Assign:
		b.assignment(n, "")
	case *syntax.Redirect:
		b.open("file_redirect", "", offsetOf(n.Pos()))
		b.skipTo(offsetOf(n.OpPos) + len(n.Op.String()))
		b.word(n.Word, "")
		b.close()
		if n.Op == syntax.Hdoc || n.Op == syntax.DashHdoc {
			b.pending = append(b.pending, n)
		}
	}
}

func (b *builder) assignment(a *syntax.Assign, field string) {
	if a.Naked { // as in "local -r name"
		b.variable(a.Name, a.Index, "")
		b.word(a.Value, "")
		return
	}
	b.open("variable_assignment", field, offsetOf(a.Pos()))
	b.variable(a.Name, a.Index, "name")
	b.word(a.Value, "value")
	if a.Array != nil {
		b.open("array", "value", offsetOf(a.Array.Pos()))
		for _, element := range a.Array.Elems {
			b.operands(element.Index)
			b.word(element.Value, "")
		}
		b.closeAt(offsetOf(a.Array.End()))
	}
	if a.Value == nil && a.Array == nil {
		b.advance(b.at + bytes.IndexByte(b.src[b.at:], '=') + 1)
	}
	b.close()
}

// variable adds a name, with its subscript if it has one.
func (b *builder) variable(name *syntax.Lit, index syntax.ArithmExpr, field string) {
	if index == nil || name == nil {
		b.name(name, "variable_name", field)
		return
	}
	b.open("subscript", field, offsetOf(name.Pos()))
	b.name(name, "variable_name", "name")
	b.operands(index)
	b.closeAt(offsetOf(index.End()) + len("]"))
}

// name adds a literal, which may be nil.
func (b *builder) name(literal *syntax.Lit, kind, field string) {
	if literal != nil {
		b.advance(offsetOf(literal.Pos()))
		b.leaf(kind, field, b.endOf(literal))
	}
}

// word adds a word, which may be nil.
func (b *builder) word(w *syntax.Word, field string) {
	if w == nil || len(w.Parts) == 0 {
		return
	}
	if len(w.Parts) > 1 {
		b.open("concatenation", field, offsetOf(w.Pos()))
		defer b.close()
		field = ""
	}
	for _, part := range w.Parts {
		b.part(part, field)
	}
}

func (b *builder) part(part syntax.WordPart, field string) {
	if b.isFull() {
		return
	}
	b.advance(offsetOf(part.Pos()))
	switch p := part.(type) {
	case *syntax.SglQuoted:
		b.leaf("raw_string", field, offsetOf(p.End()))
		return
	case *syntax.DblQuoted:
		b.push("string", field)
		for _, inner := range p.Parts {
			if literal, ok := inner.(*syntax.Lit); ok {
				b.name(literal, "string_content", "")
			} else {
				b.part(inner, "")
			}
		}
	case *syntax.ParamExp:
		b.expansion(p, field)
	case *syntax.ArithmExp:
		b.push("arithmetic_expansion", field)
		b.operands(p.X)
	case *syntax.CmdSubst:
		b.push("command_substitution", field)
		b.statements(p.Stmts, "")
	case *syntax.ProcSubst:
		b.push("process_substitution", field)
		b.statements(p.Stmts, "")
	default:
		b.leaf("word", field, b.endOf(p))
		return
	}
	b.closeAt(b.endOf(part))
}

// expansion opens the node of $name or ${…}, and adds its children.
func (b *builder) expansion(p *syntax.ParamExp, field string) {
	if p.Short {
		b.push("simple_expansion", field)
		b.variable(p.Param, p.Index, "")
		return
	}
	b.push("expansion", field)
	b.skipTo(b.at + len("${"))
	if p.Excl || p.Length {
		b.token(operators, "operator", b.at+1)
	}
	b.variable(p.Param, p.Index, "")
	b.token(operators, "operator", offsetOf(p.Rbrace))
	switch {
	case p.Exp != nil:
		b.word(p.Exp.Word, "")
	case p.Repl != nil:
		b.word(p.Repl.Orig, "")
		b.word(p.Repl.With, "")
	case p.Slice != nil:
		b.operands(p.Slice.Offset, p.Slice.Length)
	}
}

// operands adds the words in expressions of arithmetic or of "[[", with no nodes for the operators.
// It does not recurse, since a chain of operators may be of any length.
func (b *builder) operands(expressions ...syntax.Node) {
	todo := slices.Clone(expressions) // the next is last
	slices.Reverse(todo)
	for len(todo) > 0 {
		next := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		switch e := next.(type) {
		case *syntax.Word:
			b.word(e, "")
		case *syntax.BinaryArithm:
			todo = append(todo, e.Y, e.X)
		case *syntax.BinaryTest:
			todo = append(todo, e.Y, e.X)
		case *syntax.UnaryArithm:
			todo = append(todo, e.X)
		case *syntax.UnaryTest:
			todo = append(todo, e.X)
		case *syntax.ParenArithm:
			todo = append(todo, e.X)
		case *syntax.ParenTest:
			todo = append(todo, e.X)
		}
	}
}
