// Package gate holds the gates: rules that limit a function's complexity, parameters,
// nesting and length. They are the same in every language: [syntax.Gates] says what
// each kind of node means, and one walk reads it.
package gate

import (
	"fmt"

	"github.com/fixpack/fixpack/analysis/internal/rule"
	"github.com/fixpack/fixpack/internal/syntax"
)

// Rules lists the gates.
var Rules = []*rule.Rule{complexity, parameters, nesting, functionLength}

// A function is a definition or a function literal, with its language's table.
type function struct {
	node, body syntax.Node
	flows      syntax.Table[syntax.KindFlow]
}

// eachFunction turns the check of a function into a rule's Check. A limit of zero means that the gate is off.
func eachFunction(limit func(*rule.Settings) int, check func(p *rule.Pass, f function, limit int)) func(*rule.Pass, syntax.Node) {
	return func(p *rule.Pass, n syntax.Node) {
		if limit(p.Settings) <= 0 {
			return
		}
		f := function{n, n.Field("body"), tableOf(p.Language)}
		if f.flows.At(n).Of(n)&syntax.Defines != 0 && f.body.Exists() {
			check(p, f, limit(p.Settings))
		}
	}
}

// walk visits the function's decisions and blocks, but not those of the functions within it.
func (f function) walk(visit func(syntax.Node, syntax.Flow)) {
	f.body.Walk(func(n syntax.Node) bool {
		kind := f.flows.At(n)
		if kind.Usual == 0 {
			return true
		}
		flow := kind.Of(n)
		if flow&(syntax.Decides|syntax.Nests) != 0 {
			visit(n, flow)
		}
		return flow&(syntax.Defines|syntax.Inert) == 0
	})
}

// overLimit returns the report that the function is over a limit. measure completes the sentence "Function 'f' has …".
// The span is only the function's header, so that an editor does not underline all of it.
func (f function) overLimit(p *rule.Pass, measure string, measured, limit int, advice []rule.Advice) rule.Report {
	subject := "An anonymous function"
	span := syntax.Span{Start: f.node.Start(), End: max(f.node.Start(), f.body.Previous().End())}
	scopes := p.Scopes()
	i := syntax.ScopeAt(scopes, span.End-1)
	// The scope is this function's own, and not one around it, if their bodies begin together.
	isOwnScope := i >= 0 && span.End <= scopes[i].Body && scopes[i].Body <= f.body.Start()+1
	if isOwnScope {
		subject = "Function '" + scopes[i].Name + "'"
		span.Start = scopes[i].Header
	} else if name := f.node.Field("name"); name.Exists() {
		subject = "Function '" + name.Text() + "'"
	}
	return rule.Report{
		Span: span, Message: fmt.Sprintf("%s has %s (max: %d).", subject, measure, limit),
		Measured: measured, Limit: limit, Advice: advice,
	}
}

func advise(span syntax.Span, format string, args ...any) rule.Advice {
	return rule.Advice{Text: fmt.Sprintf(format, args...), Spans: []syntax.Span{span}}
}
