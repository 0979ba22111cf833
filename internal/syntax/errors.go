package syntax

import (
	"errors"
	"fmt"
	"go/parser"
	"go/scanner"
	"go/token"
)

// An Error is a place where the text does not parse.
type Error struct {
	Offset  int
	Message string
}

// Errors returns the file's syntax errors in order.
func (f *File) Errors() []Error {
	var all []Error
	for _, part := range f.Parts {
		for _, e := range part.Errors {
			all = append(all, Error{part.Offset + e.Offset, e.Message})
		}
	}
	return all
}

// Broke returns a syntax error that after has and before had not. It counts broken
// pieces, not errors, whose number within a piece is an accident of recovery.
func Broke(before, after *File) (Error, bool) {
	if after.Language.sketchy {
		return Error{}, false
	}
	if after.Language.hasMacros {
		return brokeC(before, after)
	}
	wasBroken := map[string]bool{}
	surplus := 0
	for _, part := range before.Parts {
		if len(part.Errors) > 0 {
			wasBroken[part.Text] = true
			surplus--
		}
	}
	var fresh []Error
	for _, part := range after.Parts {
		if len(part.Errors) > 0 {
			surplus++
			if !wasBroken[part.Text] {
				fresh = append(fresh, Error{part.Offset + part.Errors[0].Offset, part.Errors[0].Message})
			}
		}
	}
	if surplus <= 0 || len(fresh) == 0 {
		return Error{}, false
	}
	return fresh[0], true
}

// treeErrors returns the places where the parser skipped text or made a token up.
func treeErrors(p *Piece) []Error {
	if len(p.nodes) == 0 {
		return []Error{{0, "the parser gave up"}}
	}
	var found []Error
	for i := int32(0); int(i) < len(p.nodes); i++ {
		switch n := &p.nodes[i]; {
		case int(n.symbol) >= len(p.grammar.kinds):
			found = append(found, Error{int(n.start), "invalid syntax"})
			i = n.after - 1
		case n.flags&isMissing != 0:
			found = append(found, Error{int(n.start), fmt.Sprintf("missing %q", Node{p, i}.Kind())})
		}
	}
	return found
}

// parseGo takes its errors from Go's own parser, which knows the language as it is today.
func parseGo(p *Piece) {
	parsePlainly(p)
	p.Errors = nil
	_, err := parser.ParseFile(token.NewFileSet(), "", legible(p.Text), parser.SkipObjectResolution)
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		for _, e := range list {
			p.Errors = append(p.Errors, Error{e.Pos.Offset, e.Msg})
		}
	}
}
