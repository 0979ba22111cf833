package gate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/analysis/internal/rule"
	"github.com/fixpack/fixpack/internal/syntax"
)

var functionLength = &rule.Rule{
	Doc: rule.Doc{
		ID: "AST-C104-FUNCTION-LENGTH", Languages: gated,
		Severity: rule.Medium, Complexity: 0.6,
		Summary: "A function with more lines of code than `max_function_lines`. Off until that is set.",
		Why: "A long function does several things, which are hard to read and test apart. Blank lines, comments, decorators and the bodies of inner functions " +
			"are not counted, and a string that spans lines counts as one.",
		Example: "def report(path):\n    rows = load(path)\n    rows = clean(rows)\n    totals = add_up(rows)\n    page = render(totals)\n    send(page)\n",
		UseInstead: "def read_totals(path):\n    rows = load(path)\n    rows = clean(rows)\n    return add_up(rows)\n\n\n" +
			"def report(path):\n    page = render(read_totals(path))\n    send(page)\n",
		Fix:        "None. The Fix Packet names the block to extract, by its lines.",
		References: []string{"https://eslint.org/docs/latest/rules/max-lines-per-function"},
	},
	Aliases: []string{"MAX-LINES-PER-FUNCTION", "FUNLEN"},
	Kinds:   functionKinds,
	Check:   eachFunction(func(s *rule.Settings) int { return s.MaxFunctionLines }, checkLength),
}

func checkLength(p *rule.Pass, f function, limit int) {
	measured := f.countLines(p, f.node)
	if measured <= limit {
		return
	}
	p.Report(f.overLimit(p, fmt.Sprintf("%d lines of code", measured), measured, limit, []rule.Advice{shortenAdvice(p, f, measured, limit)}))
}

// shortenAdvice names the longest block whose extraction brings the function within the limit.
// It prefers one that no exit leaves.
func shortenAdvice(p *rule.Pass, f function, measured, limit int) rule.Advice {
	type candidate struct {
		block
		lines int
	}
	var candidates []candidate
	for _, b := range f.outline() {
		if b.parent >= 0 {
			continue
		}
		if lines := f.countLines(p, b.node); lines > 1 && lines < limit && measured-lines < limit {
			candidates = append(candidates, candidate{b, lines})
		}
	}
	if len(candidates) == 0 {
		return advise(f.body.Span(), "Split the body on {lines} into steps, each a function of at most %d lines.", limit)
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.lines, a.lines) })
	exits := f.findExits()
	firstWithoutExit := slices.IndexFunc(candidates, func(c candidate) bool { return !exits.leave(c.node.Span()) })
	best := candidates[max(0, firstWithoutExit)]
	return exits.adviseExtracting(best.node.Span(),
		"Extract the %s on {lines}, which is %d lines of code, into a function of its own.", best.name(), best.lines)
}

// countLines counts the lines of code in n, a part of the function: those on which a token begins.
// A string counts as one token, and so does the body of an inner function.
func (f function) countLines(p *rule.Pass, n syntax.Node) (lines int) {
	end := -1 // the end of the token before
	n.Walk(func(n syntax.Node) bool {
		if n.IsComment() || isDecorator(n) {
			return false
		}
		isInnerBody := n != f.body && n.Role() == "body" && f.flows.At(n.Parent()).Usual&syntax.Defines != 0
		if !isInnerBody && hasTokens(n) && !isString(p, n) {
			return true
		}
		if strings.TrimSpace(n.Text()) == "" { // Go's grammar has a token for a line end
			return false
		}
		beginsLine := end < 0 || (!isInnerBody && strings.ContainsAny(p.Text[end:max(end, n.Start())], "\r\n"))
		if beginsLine {
			lines++
		}
		end = n.End()
		return false
	})
	return lines
}

// isDecorator reports whether n is a decorator, or an annotation such as Java's @Override.
func isDecorator(n syntax.Node) bool {
	kind := n.Kind()
	return kind == "decorator" || (strings.HasSuffix(kind, "annotation") && kind != "type_annotation")
}

func hasTokens(n syntax.Node) bool {
	for range n.Tokens() {
		return true
	}
	return false
}

func isString(p *rule.Pass, n syntax.Node) bool {
	return strings.Contains(n.Kind(), "string") && n.Kind() != "concatenated_string" && syntax.Covers(p.Strings, n.Start())
}
