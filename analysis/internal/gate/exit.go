package gate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/analysis/internal/rule"
	"github.com/fixpack/fixpack/internal/syntax"
)

// An exit is a statement such as "return", which would mean something else in another function.
// Code that holds one cannot be extracted as it stands.
type exit struct {
	syntax.Span
	keyword string
	// target is where the statement begins that a break, continue or goto refers to. Code that
	// holds that statement too can be extracted. It is wholeFunction for the other exits.
	target int
}

const wholeFunction = -1

// exitKeywords gives the keyword of each kind of node that is an exit. The grammars agree on these names.
var exitKeywords = map[string]string{
	"return_statement": "return", "return_expression": "return", "co_return_statement": "co_return",
	"yield": "yield", "yield_expression": "yield", "yield_statement": "yield", "co_yield_statement": "co_yield",
	"break_statement": "break", "break_expression": "break",
	"continue_statement": "continue", "continue_expression": "continue",
	"goto_statement":  "goto",
	"try_expression":  "?", // Rust's early return
	"defer_statement": "defer",
}

var (
	loopKinds = []string{
		"for_statement", "for_in_statement", "enhanced_for_statement", "for_range_loop", "while_statement", "do_statement",
		"for_expression", "while_expression", "loop_expression",
	}
	// switchKinds are those that a break leaves. A match of Python or Rust is not among them.
	switchKinds = []string{"switch_statement", "switch_expression", "expression_switch_statement", "type_switch_statement", "select_statement"}
	labelKinds  = []string{"statement_identifier", "label_name", "label"}
)

// exits holds a function's exits in source order.
type exits []exit

// findExits returns the function's exits, but not those of the functions within it.
func (f function) findExits() exits {
	var found exits
	labels := map[string]int{}    // where the statement with each label begins
	forward := map[string][]int{} // the indexes of the gotos whose label is still to come
	f.body.Walk(func(n syntax.Node) bool {
		if f.flows.At(n).Of(n)&syntax.Defines != 0 || n.Kind() == "lambda" || n.Kind() == "async_block" {
			return false
		}
		if label, start := labelDefinedBy(n); label != "" {
			labels[label] = start
			for _, i := range forward[label] {
				found[i].target = start
			}
			delete(forward, label)
		}
		e := exit{Span: n.Span(), keyword: exitKeyword(n), target: wholeFunction}
		if e.keyword == "" {
			return true
		}
		if label := labelNamedBy(n); label == "" {
			e.target = targetOf(n)
		} else if start, isDefined := labels[label]; isDefined {
			e.target = start
		} else {
			forward[label] = append(forward[label], len(found))
		}
		found = append(found, e)
		return true
	})
	return found
}

// exitKeyword returns the keyword of n if it is an exit, and else "".
func exitKeyword(n syntax.Node) string {
	if n.Named() {
		return exitKeywords[n.Kind()]
	}
	// The arguments of a Rust macro are bare tokens.
	if n.Kind() == "return" && n.Parent().Kind() == "token_tree" {
		return "return"
	}
	return ""
}

// labelDefinedBy returns the label that n gives to a statement, or "", and where that statement begins.
func labelDefinedBy(n syntax.Node) (label string, start int) {
	switch {
	case n.Kind() == "labeled_statement":
		return n.First().Text(), max(n.Start(), n.First().NextNamed().Start())
	case n.Kind() == "label" && exitKeyword(n.Parent()) == "": // in Rust it is a part of its loop
		return n.Text(), n.Parent().Start()
	}
	return "", 0
}

// labelNamedBy returns the label to which the exit n jumps, or "".
func labelNamedBy(n syntax.Node) string {
	first := n.First()
	isJavaLabel := first.Kind() == "identifier" && (n.Kind() == "break_statement" || n.Kind() == "continue_statement")
	if isJavaLabel || slices.Contains(labelKinds, first.Kind()) {
		return first.Text()
	}
	return ""
}

// targetOf returns the target of an exit that has no label.
func targetOf(n syntax.Node) int {
	var kinds []string
	switch {
	case n.Kind() == "yield_statement": // Java's gives the value of a switch
		kinds = switchKinds
	case exitKeyword(n) == "break":
		kinds = slices.Concat(loopKinds, switchKinds)
	case exitKeyword(n) == "continue":
		kinds = loopKinds
	default:
		return wholeFunction
	}
	for ; n.Exists(); n = n.Parent() {
		// The "else" of a Python loop is outside that loop.
		if slices.Contains(kinds, n.Parent().Kind()) && n.Kind() != "else_clause" {
			return n.Parent().Start()
		}
	}
	return wholeFunction
}

// leaving returns the first exit of each keyword that leaves the code in span.
func (all exits) leaving(span syntax.Span) (first []exit) {
	from, _ := slices.BinarySearchFunc(all, span.Start, func(e exit, start int) int { return cmp.Compare(e.Start, start) })
	for _, e := range all[from:] {
		if e.Start >= span.End {
			break
		}
		staysInside := span.Start <= e.target && e.target < span.End
		if !staysInside && !slices.ContainsFunc(first, func(other exit) bool { return other.keyword == e.keyword }) {
			first = append(first, e)
		}
	}
	return first
}

// leave reports whether an exit leaves the code in span.
func (all exits) leave(span syntax.Span) bool { return len(all.leaving(span)) > 0 }

// adviseExtracting is like advise, for advice to make a function of the code in span.
// It adds a sentence on the exits that the code holds, if it has any.
func (all exits) adviseExtracting(span syntax.Span, format string, args ...any) rule.Advice {
	advice := advise(span, format, args...)
	var held, remedies []string
	for _, e := range all.leaving(span) {
		held = append(held, "a `"+e.keyword+"` on {lines}")
		advice.Spans = append(advice.Spans, e.Span)
		if !slices.Contains(remedies, e.remedy()) {
			remedies = append(remedies, e.remedy())
		}
	}
	if len(held) > 0 {
		advice.Text += " It holds " + strings.Join(held, " and ") + ", so " + strings.Join(remedies, ", and ") + "."
	}
	return advice
}

// remedy says what to do about the exit when its code is extracted.
func (e exit) remedy() string {
	switch {
	case e.keyword == "defer":
		return "keep the `defer` in the caller, or it would run sooner"
	case strings.HasSuffix(e.keyword, "yield") && e.target == wholeFunction:
		return "make the new function a generator whose values the caller yields"
	}
	return "have the new function tell the caller when to leave"
}
