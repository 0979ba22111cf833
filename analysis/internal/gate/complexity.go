package gate

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/fixpack/fixpack/analysis/internal/rule"
	"github.com/fixpack/fixpack/internal/syntax"
)

var complexity = &rule.Rule{
	Doc: rule.Doc{
		ID: "AST-C101-COMPLEXITY", Languages: gated,
		Severity: rule.Medium, Complexity: 0.8,
		Summary: "A function whose cyclomatic complexity is above `max_complexity` (10).",
		Why: "Each path through a function needs a test and a reader's attention. The count is 1, plus 1 for each " +
			"`if`, `else if`, loop, `case` and `catch`, and for the `else` of a Python `try` or a Rust `let`. " +
			"A plain `else`, a `default`, `finally`, `&&`, `||`, `?:` and comprehensions add nothing, and labels that share a body count once. " +
			"That is Ruff's C901, except that an inner function or a closure is counted on its own. " +
			"The severity is medium just over the cap, and high from 1.5 times the cap.",
		Example: "def grade(n):\n" +
			"    if n > 97: return 'A+'\n    if n > 93: return 'A'\n    if n > 90: return 'A-'\n" +
			"    if n > 87: return 'B+'\n    if n > 83: return 'B'\n    if n > 80: return 'B-'\n" +
			"    if n > 77: return 'C+'\n    if n > 73: return 'C'\n    if n > 70: return 'C-'\n" +
			"    if n > 60: return 'D'\n    return 'F'\n",
		UseInstead: "GRADES = [\n    (97, 'A+'), (93, 'A'), (90, 'A-'), (87, 'B+'), (83, 'B'),\n" +
			"    (80, 'B-'), (77, 'C+'), (73, 'C'), (70, 'C-'), (60, 'D'),\n]\n\n\n" +
			"def grade(n):\n    for limit, letter in GRADES:\n        if n > limit:\n            return letter\n    return 'F'\n",
		Fix:        "None. The Fix Packet names the blocks to extract, by their lines.",
		References: []string{"https://docs.astral.sh/ruff/rules/complex-structure"},
	},
	Aliases: []string{"C901", "R1260", "COMPLEXITY", "GOCYCLO", "CYCLOP"},
	Kinds:   functionKinds,
	Check:   eachFunction(func(s *rule.Settings) int { return s.MaxComplexity }, checkComplexity),
}

// highFrom is the multiple of the cap from which a function's complexity has a high severity.
const highFrom = 1.5

func checkComplexity(p *rule.Pass, f function, limit int) {
	measured := 1
	f.walk(func(_ syntax.Node, r syntax.Flow) {
		if r&syntax.Decides != 0 {
			measured++
		}
	})
	if measured <= limit {
		return
	}
	report := f.overLimit(p, fmt.Sprintf("cyclomatic complexity of %d", measured), measured, limit, simplifyAdvice(f, measured, limit))
	if float64(measured) >= highFrom*float64(limit) {
		report.Severity = rule.High
	}
	p.Report(report)
}

// An extraction is statements that could become a function, and the decisions that would go with them.
type extraction struct {
	syntax.Span
	what      string
	decisions int
}

// simplifyAdvice says how to bring the function down to the limit, with as few extractions as it can.
// Each function that it tells to extract is itself within the limit.
func simplifyAdvice(f function, measured, limit int) (advice []rule.Advice) {
	const maxAdvice = 5
	blocks := f.outline()
	for _, b := range blocks {
		if b.ownDecisions >= limit && b.ownDecisions > 2 && len(advice) < maxAdvice {
			advice = append(advice, advise(b.node.Span(),
				"The %s on {lines} has %d branches of its own: replace it with a look-up table, or split it by kind of case.", b.name(), b.ownDecisions))
			measured -= b.ownDecisions
		}
	}
	exits := f.findExits()
	chosen, _ := chooseExtractions(blocks, measured-limit, limit, nil)
	// Code with no exit can be moved as it stands. That is better, if it takes no more steps.
	if plain, enough := chooseExtractions(blocks, measured-limit, limit, exits); enough && len(plain) <= len(chosen) {
		chosen = plain
	}
	for _, e := range chosen[:min(len(chosen), maxAdvice-len(advice))] {
		measured -= e.decisions
		advice = append(advice, exits.adviseExtracting(e.Span,
			"Extract the %s on {lines} into a function of its own: that takes the complexity down by %d, to %d.", e.what, e.decisions, measured))
	}
	if measured > limit {
		advice = append(advice, advise(f.node.Span(), "Go on splitting the function on {lines} until no part is above %d.", limit))
	}
	return advice
}

// chooseExtractions returns the fewest extractions that take away excess decisions, and whether there are
// enough to do so. None of them is left by one of the exits in avoid.
func chooseExtractions(blocks []block, excess, limit int, avoid exits) (chosen []extraction, enough bool) {
	options := extractions(blocks, limit-1, false, avoid)
	if len(options) > 0 && options[0].decisions < excess {
		options = extractions(blocks, limit-1, true, avoid)
	}
	for _, e := range options {
		if excess <= 0 {
			break
		}
		excess -= e.decisions
		chosen = append(chosen, e)
	}
	return chosen, excess <= 0
}

// extractions returns the outermost blocks that have at most maxDecisions and none of the exits in avoid, largest first.
// If joinNeighbours is set, blocks in the same list of statements are taken together as far as they fit.
func extractions(blocks []block, maxDecisions int, joinNeighbours bool, avoid exits) (all []extraction) {
	var lastList syntax.Node // the statement list of the last extraction, while that can still grow
	// taken says of each block that it, or one around it, can be extracted.
	taken := make([]bool, len(blocks))
	for i, b := range blocks {
		if b.parent >= 0 && taken[b.parent] {
			taken[i] = true
			continue
		}
		if b.decisions > maxDecisions || avoid.leave(b.node.Span()) {
			lastList = syntax.Node{}
			continue
		}
		taken[i] = true
		if b.decisions == 0 {
			continue
		}
		if joinNeighbours && lastList == b.statementList() {
			last := &all[len(all)-1]
			joined := syntax.Span{Start: last.Start, End: b.node.End()}
			if last.decisions+b.decisions <= maxDecisions && !avoid.leave(joined) {
				last.Span = joined
				last.what = "statements"
				last.decisions += b.decisions
				continue
			}
		}
		all = append(all, extraction{b.node.Span(), b.name(), b.decisions})
		lastList = b.statementList()
	}
	slices.SortStableFunc(all, func(a, b extraction) int { return cmp.Compare(b.decisions, a.decisions) })
	return all
}
