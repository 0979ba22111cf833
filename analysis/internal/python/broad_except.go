package python

import (
	"github.com/fixpack/fixpack/analysis/internal/rule"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

var broadExcept = &rule.Rule{
	Doc: rule.Doc{
		ID: "PY-E201-BROAD-EXCEPT", Languages: inPython,
		Severity: rule.Medium, Complexity: 0.5, Safety: rule.Guarded,
		Summary: "`except:` or `except BaseException` that does not raise again.",
		Why:     "It also swallows Ctrl+C, `sys.exit` and task cancellation, so the program cannot be stopped.",
		Example: "try:\n    work()\nexcept:\n    pass\n",
		Fix: "Catches `Exception` instead. There is no fix where the code seems to count on catching more: " +
			"it names such an exception, exits, passes the error to a future, or an earlier handler already takes `Exception`.",
	},
	Aliases: []string{"E722", "BLE001", "B001", "B036", "W0702"},
	Kinds:   []string{"except_clause", "except_group_clause"},
	Check:   checkExcept,
}

func checkExcept(p *rule.Pass, handler syntax.Node) {
	colon, body := handler.Child(":"), handler.Child("block")
	if !colon.Exists() {
		return
	}
	report := rule.Report{Span: syntax.Span{Start: handler.Start(), End: colon.End()}}
	var edit text.Edit
	if handler.First() == body || !handler.First().Exists() {
		report.Message = "bare except also swallows KeyboardInterrupt and SystemExit"
		edit = rule.Insert(colon.Previous().End(), " Exception")
	} else if base := caught(p, handler, "BaseException"); base.Exists() {
		report.Message = "except BaseException also swallows KeyboardInterrupt and SystemExit"
		edit = rule.Replace(base.Span(), "Exception")
	} else {
		return
	}
	if raises(body) {
		return
	}
	if isBuiltin(p, handler, "Exception") && !countsOnMore(p, handler) {
		report.Fix = &rule.Fix{Title: "Catch Exception instead", Edits: []text.Edit{edit}}
	} else {
		report.Advice = []rule.Advice{{
			Text:  "Name the exceptions that the handler on {lines} is meant for, or end it with raise.",
			Spans: []syntax.Span{handler.Span()},
		}}
	}
	p.Report(report)
}

// caught returns where a handler's header names a builtin exception, alone or in a tuple.
func caught(p *rule.Pass, handler syntax.Node, exception string) (found syntax.Node) {
	handler.First().Walk(func(n syntax.Node) bool {
		switch n.Kind() {
		case "as_pattern", "tuple", "parenthesized_expression", "binary_operator":
			return true
		case "identifier", "attribute":
			if !found.Exists() && n.Previous().Kind() != "as" && resolve(p, n) == "builtins."+exception {
				found = n
			}
		}
		return false
	})
	return found
}

// raises reports whether body has a raise in its own scope.
func raises(body syntax.Node) (found bool) {
	body.Walk(func(n syntax.Node) bool {
		kind := n.Kind()
		found = found || kind == "raise_statement"
		return !found && kind != "function_definition" && kind != "class_definition" && kind != "expression_statement"
	})
	return found
}

// countsOnMore reports whether the code seems to need the handler for what is no Exception.
func countsOnMore(p *rule.Pass, handler syntax.Node) bool {
	beyond := []string{"KeyboardInterrupt", "SystemExit", "GeneratorExit", "CancelledError", "BaseExceptionGroup"}
	if mentions(handler, beyond...) || mentions(handler.Child("block"), "BaseException", "Exception", "set_exception", "_exit") {
		return true
	}
	n := namesOf(p)
	if try := handler.Parent(); try != n.lastTry {
		n.lastTry = try
		n.tryExits = mentions(try.Field("body"), append(beyond, "BaseException", "exit", "quit", "parse_args", "parse_known_args")...)
	}
	if n.tryExits {
		return true
	}
	// After "except Exception", a second one would never run.
	const farEnough = 100
	earlier := handler.Previous()
	for range farEnough {
		if earlier.Kind() != handler.Kind() {
			break
		}
		if caught(p, earlier, "Exception").Exists() {
			return true
		}
		earlier = earlier.Previous()
	}
	return false
}
