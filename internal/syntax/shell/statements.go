package shell

import (
	"bytes"
	"cmp"
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/fixpack/fixpack/internal/syntax/flat"
)

// flatten returns the flat tree of a script whose code ends at end. Any text after that is one node.
func flatten(src []byte, statements []*syntax.Stmt, end int) ([]flat.Node, error) {
	b := &builder{src: src, parent: -1}
	b.push("program", "")
	b.statements(statements, "")
	b.advance(end)
	if b.at < len(src) {
		b.payload()
	}
	b.close()
	if b.tooDeep {
		return nil, flat.TooDeep
	}
	return b.nodes, nil
}

// payload adds the rest of the text, which is not code. Lines that look like comments count as such, since one may be a marker.
func (b *builder) payload() {
	b.push("payload", "")
	for b.at < len(b.src) {
		b.skipTo(len(b.src) - len(bytes.TrimLeft(b.src[b.at:], " \t\r\n")))
		if end := lineEnd(b.src, b.at); b.at < end && b.src[b.at] == '#' {
			b.leaf("comment", "", end)
		} else {
			b.skipTo(end)
		}
	}
	b.close()
}

func (b *builder) statements(statements []*syntax.Stmt, field string) {
	for _, s := range statements {
		b.advance(offsetOf(s.Pos()))
		index := len(b.nodes)
		b.statement(s, field)
		if len(b.pending) > 0 && index < len(b.nodes) {
			b.adoptDocuments(int32(index))
		}
	}
}

// adoptDocuments makes the pending here-documents part of the statement at index, if that is the last on its line.
func (b *builder) adoptDocuments(index int32) {
	rest := bytes.TrimLeft(b.src[b.at:], " \t")
	if len(rest) == 0 || !isOneOf(rest[0], "#\r\n") {
		return
	}
	b.parent = index
	b.depth++
	b.advance(lineEnd(b.src, b.at))
	if b.hasDocumentBefore(b.at + len("\r\n")) {
		b.documents()
	}
	b.close()
}

// statement adds a command with its "!" and its redirections. A ";" or "&" after it is no part of it.
func (b *builder) statement(s *syntax.Stmt, field string) {
	if b.isFull() {
		return
	}
	s = withFunctionFirst(s)
	if s.Negated {
		b.open("negated_command", field, offsetOf(s.Pos()))
		defer b.close()
		field = ""
	}
	within, after := splitRedirects(s)
	if len(after) > 0 {
		b.open("redirected_statement", field, startOfCommand(s))
		defer b.close()
		field = "body"
	}
	if call, ok := s.Cmd.(*syntax.CallExpr); ok {
		b.call(call, within, field)
	} else {
		b.items(within, "")
		b.command(s.Cmd, field)
	}
	b.items(after, "")
}

// withFunctionFirst corrects the library's reading of "f() { a; } && b", in which all of the list is the body of f.
func withFunctionFirst(s *syntax.Stmt) *syntax.Stmt {
	function, ok := s.Cmd.(*syntax.FuncDecl)
	if !ok {
		return s
	}
	whole := function.Body
	first := leftmost(&whole)
	for list := whole; list != *first; list = list.Cmd.(*syntax.BinaryCmd).X {
		list.Position = s.Position
	}
	function.Body = *first
	*first = s
	return whole
}

// leftmost returns the place of the first command of a list or pipeline, or s itself if it holds neither.
func leftmost(s **syntax.Stmt) **syntax.Stmt {
	for {
		list, ok := (*s).Cmd.(*syntax.BinaryCmd)
		if !ok {
			return s
		}
		s = &list.X
	}
}

// splitRedirects returns the redirections that come before the end of a statement's command, and those after it.
func splitRedirects(s *syntax.Stmt) (within, after []syntax.Node) {
	for _, redirect := range s.Redirs {
		if s.Cmd != nil && s.Cmd.End().After(redirect.Pos()) {
			within = append(within, redirect)
		} else {
			after = append(after, redirect)
		}
	}
	return within, after
}

// startOfCommand returns where a statement with redirections begins, less any "!".
func startOfCommand(s *syntax.Stmt) int {
	start := offsetOf(s.Redirs[0].Pos())
	if s.Cmd != nil {
		start = min(start, offsetOf(s.Cmd.Pos()))
	}
	return start
}

// call adds a simple command, or assignments that stand alone.
func (b *builder) call(call *syntax.CallExpr, redirects []syntax.Node, field string) {
	items := slices.Concat(redirects, asNodes(call.Assigns), asNodes(call.Args))
	if len(call.Args) == 0 && len(items) == 1 {
		b.assignment(call.Assigns[0], field)
		return
	}
	slices.SortStableFunc(items, func(x, y syntax.Node) int { return cmp.Compare(x.Pos().Offset(), y.Pos().Offset()) })
	kind := "variable_assignments"
	var name syntax.Node
	if len(call.Args) > 0 {
		kind = kindOfCall(call.Args)
		name = call.Args[0]
	}
	b.open(kind, field, offsetOf(items[0].Pos()))
	for _, item := range items {
		if item == name {
			b.item(item, "name")
		} else {
			b.item(item, "argument")
		}
	}
	b.close()
}

func kindOfCall(words []*syntax.Word) string {
	switch name := words[0].Lit(); {
	case name == "[" && words[len(words)-1].Lit() == "]":
		return "test_command"
	case name == "unset":
		return "declaration_command"
	}
	return "command"
}

// command adds any command but a simple one.
func (b *builder) command(command syntax.Command, field string) {
	if command == nil {
		return
	}
	open := func(kind string) { b.open(kind, field, offsetOf(command.Pos())) }
	switch c := command.(type) {
	case *syntax.BinaryCmd:
		if c.Op == syntax.AndStmt || c.Op == syntax.OrStmt {
			open("list")
		} else {
			open("pipeline")
		}
		b.statement(c.X, "")
		b.statement(c.Y, "")
	case *syntax.Block:
		open("compound_statement")
		b.statements(c.Stmts, "")
		b.advance(offsetOf(c.End()))
	case *syntax.Subshell:
		open("subshell")
		b.statements(c.Stmts, "")
		b.advance(offsetOf(c.End()))
	case *syntax.FuncDecl:
		open("function_definition")
		b.name(c.Name, "word", "name")
		b.statement(c.Body, "body")
	case *syntax.TestDecl:
		open("function_definition") // Bats makes a function of each test, but one with no name of ours
		b.word(c.Description, "")
		b.statement(c.Body, "body")
	case *syntax.IfClause:
		open("if_statement")
		b.branches(c)
	case *syntax.WhileClause:
		open("while_statement")
		b.statements(c.Cond, "condition")
		b.loopBody(c.DoPos, c.Do, c.End())
	case *syntax.ForClause:
		b.forLoop(c, open)
	case *syntax.CaseClause:
		open("case_statement")
		b.cases(c)
	case *syntax.TestClause:
		open("test_command")
		b.operands(c.X)
		b.advance(offsetOf(c.End()))
	case *syntax.ArithmCmd:
		open("test_command")
		b.operands(c.X)
		b.advance(offsetOf(c.End()))
	case *syntax.DeclClause:
		open("declaration_command")
		b.name(c.Variant, "word", "")
		b.items(asNodes(c.Args), "")
	case *syntax.LetClause:
		open("command")
		b.leaf("word", "name", b.at+len("let"))
		b.open("arithmetic_expansion", "argument", offsetOf(c.Exprs[0].Pos()))
		b.operands(asNodes(c.Exprs)...)
		b.closeAt(b.endOf(c))
	case *syntax.TimeClause:
		open("prefixed_command")
		b.skipTo(b.at + len("time"))
		if c.Stmt != nil {
			b.statement(c.Stmt, "")
		}
	case *syntax.CoprocClause:
		open("prefixed_command")
		b.word(c.Name, "")
		b.statement(c.Stmt, "")
	default:
		open("command") // a form that a later version of the library adds
		b.skipTo(offsetOf(c.End()))
	}
	b.close()
}

// branches adds the parts of an if statement. The library nests each elif in the one before, but here they are siblings.
func (b *builder) branches(c *syntax.IfClause) {
	b.statements(c.Cond, "condition")
	b.statements(c.Then, "")
	for branch := c.Else; branch != nil; branch = branch.Else {
		kind := "else_clause"
		if branch.ThenPos.IsValid() {
			kind = "elif_clause"
		}
		b.open(kind, "", offsetOf(branch.Pos()))
		b.statements(branch.Cond, "condition")
		b.statements(branch.Then, "")
		b.close()
	}
	b.advance(offsetOf(c.End()))
}

func (b *builder) forLoop(c *syntax.ForClause, open func(kind string)) {
	switch loop := c.Loop.(type) {
	case *syntax.WordIter:
		open("for_statement")
		b.name(loop.Name, "variable_name", "variable")
		b.items(asNodes(loop.Items), "value")
	case *syntax.CStyleLoop:
		open("c_style_for_statement")
		b.open("arithmetic_expansion", "", offsetOf(loop.Pos()))
		b.operands(loop.Init, loop.Cond, loop.Post)
		b.closeAt(offsetOf(loop.End()))
	}
	b.loopBody(c.DoPos, c.Do, c.End())
}

func (b *builder) loopBody(start syntax.Pos, statements []*syntax.Stmt, end syntax.Pos) {
	b.open("do_group", "body", offsetOf(start))
	b.statements(statements, "")
	b.closeAt(offsetOf(end))
}

func (b *builder) cases(c *syntax.CaseClause) {
	b.word(c.Word, "value")
	for _, item := range c.Items {
		b.open("case_item", "", offsetOf(item.Pos()))
		b.items(asNodes(item.Patterns), "value")
		b.statements(item.Stmts, "")
		if item.OpPos.IsValid() {
			b.advance(offsetOf(item.End()))
		}
		b.close()
	}
	b.advance(offsetOf(c.End()))
}

func asNodes[T syntax.Node](list []T) []syntax.Node {
	nodes := make([]syntax.Node, len(list))
	for i, n := range list {
		nodes[i] = n
	}
	return nodes
}
