package python

import (
	"slices"
	"strings"

	"github.com/fixpack/fixpack/analysis/internal/rule"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

var assertInSource = &rule.Rule{
	Doc: rule.Doc{
		ID: "PY-Q201-ASSERT-IN-NONTEST", Languages: inPython,
		Severity: rule.Low, Complexity: 0.4, Safety: rule.Review,
		Summary: "`assert` outside tests.",
		Why: "`python -O` removes every `assert`, and the check with it. Tests are `test_*.py`, `*_test.py`, `*_tests.py`, `tests.py`, `conftest.py`, " +
			"and files under `test/` or `tests/`. `TYPE_CHECKING` blocks are left alone.",
		Example:    "def withdraw(amount):\n    assert amount > 0, \"not positive\"\n",
		UseInstead: "def withdraw(amount):\n    if amount <= 0:\n        raise ValueError(\"not positive\")\n",
		Fix:        "Writes `if not …: raise AssertionError(…)`, unless the statement shares its line with another.",
		References: []string{
			"https://docs.python.org/3/reference/simple_stmts.html#the-assert-statement",
			"https://docs.astral.sh/ruff/rules/assert",
		},
	},
	Aliases: []string{"S101", "B101"},
	Kinds:   []string{"assert_statement"},
	Check:   checkAssert,
}

func checkAssert(p *rule.Pass, statement syntax.Node) {
	if isTest(p) || isInsideBlock(p, statement, "type checking", isTypeChecking) {
		return
	}
	p.Report(rule.Report{Span: statement.Span(), Message: "assert is removed by python -O", Fix: raiseInstead(p, statement)})
}

func isTypeChecking(block syntax.Node) bool {
	return slices.ContainsFunc(conditions(block), func(condition syntax.Node) bool {
		return condition.Text() == "TYPE_CHECKING" || condition.Field("attribute").Text() == "TYPE_CHECKING"
	})
}

func raiseInstead(p *rule.Pass, statement syntax.Node) *rule.Fix {
	indent, ok := ownsLine(p.Text, statement)
	if !ok || !isBuiltin(p, statement, "AssertionError") {
		return nil
	}
	condition := statement.First()
	raise := "raise AssertionError"
	if message := condition.Next().Next(); message.Kind() == "parenthesized_expression" {
		raise += message.Text()
	} else if message.Exists() {
		raise += "(" + message.Text() + ")"
	}
	edits := []text.Edit{rule.Replace(statement.Span(), raise)}
	if condition.Kind() != "false" {
		// The condition is left in place, so that fixes within it do not overlap this one.
		before, kept, after := negate(condition)
		edits = []text.Edit{
			{Start: statement.Start(), End: kept.Start(), New: "if " + before},
			{Start: kept.End(), End: statement.End(), New: after + ":" + p.EOL + indent + indentUnit(p.Text, statement) + raise},
		}
	}
	return &rule.Fix{Title: "Raise AssertionError instead", Edits: edits}
}

// negate says how to write the opposite of condition: which part of it to keep, and what to put before and after that.
func negate(condition syntax.Node) (before string, kept syntax.Node, after string) {
	switch condition.Kind() {
	case "not_operator":
		return "", condition.Field("argument"), ""
	case "identifier", "attribute", "call", "subscript", "parenthesized_expression", "tuple":
		return "not ", condition, ""
	}
	return "not (", condition, ")"
}

// ownsLine returns a statement's indentation, and reports whether it has its logical line to itself.
func ownsLine(src string, statement syntax.Node) (indent string, ok bool) {
	indent, ok = indentOf(src, statement.Start())
	above := text.TrimEOL(src[:statement.Start()-len(indent)])
	return indent, ok && !strings.HasSuffix(above, `\`) && statement.Next().Kind() != ";"
}

// indentUnit returns one level of indentation, as the statement's own block has it. The default is four spaces.
func indentUnit(src string, statement syntax.Node) string {
	inner, _ := indentOf(src, statement.Start())
	outer, _ := indentOf(src, statement.Parent().Parent().Start())
	if step, ok := strings.CutPrefix(inner, outer); ok && step != "" && statement.Parent().Kind() == "block" {
		return step
	}
	if strings.HasSuffix(inner, "\t") {
		return "\t"
	}
	return "    "
}
