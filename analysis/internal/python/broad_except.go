package python

import (
	"slices"
	"strings"

	"github.com/fixpack/fixpack/analysis/internal/rule"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

var broadExcept = &rule.Rule{
	Doc: rule.Doc{
		ID: "PY-E201-BROAD-EXCEPT", Languages: inPython,
		Severity: rule.Medium, Complexity: 0.5, Safety: rule.Guarded,
		Summary: "`except:` or `except BaseException` that does not raise again.",
		Why: "Such a handler also swallows Ctrl+C, `sys.exit` and task cancellation, so the program cannot be stopped. " +
			"A handler is left alone if earlier handlers catch both `KeyboardInterrupt` and `SystemExit`, and raise again or exit.",
		Example:    "try:\n    work()\nexcept:\n    pass\n",
		UseInstead: "try:\n    work()\nexcept Exception:\n    pass\n",
		Fix: "Catches `Exception` instead. That is `guarded` only for a bare `except:` that just logs or falls back to a value. " +
			"It is `review` for `BaseException`, in tests, where the handler calls anything else or an earlier handler catches an interrupt, " +
			"and where the `try` block raises, awaits, yields, waits, loops with `while` or runs other code, as `exec` does. " +
			"There is no fix where the code seems to count on catching more: it names such an exception, exits, " +
			"passes the error to a future, or an earlier handler already catches `Exception`.",
		References: []string{
			"https://docs.python.org/3/library/exceptions.html#exception-hierarchy",
			"https://docs.astral.sh/ruff/rules/bare-except",
		},
	},
	Aliases: []string{"E722", "BLE001", "B001", "B036", "W0702"},
	Kinds:   []string{"except_clause", "except_group_clause"},
	Check:   checkExcept,
}

var (
	interrupts = []string{"KeyboardInterrupt", "SystemExit"}
	// "except Exception" does not catch these.
	outsideException = []string{"KeyboardInterrupt", "SystemExit", "GeneratorExit", "CancelledError", "BaseExceptionGroup"}

	// These calls run code that may exit, or wait until someone presses Ctrl+C.
	interruptibleCalls = []string{
		"exec", "eval", "__import__", "import_module", "exec_module", "run_path", "run_module", "main", "excepthook", "throw",
		"input", "raw_input", "getpass", "sleep", "wait", "pause", "serve_forever", "run_forever", "run_until_complete", "mainloop",
	}
	// These calls log a line or make a value. They neither clean up nor look at the exception.
	fallbackCalls = []string{
		"print", "debug", "info", "warn", "warning", "error", "format",
		"bool", "bytes", "dict", "float", "int", "list", "repr", "set", "str", "tuple",
	}
)

func checkExcept(p *rule.Pass, handler syntax.Node) {
	colon := handler.Child(":")
	body := handler.Child("block")
	isBare := handler.First() == body || !handler.First().Exists()
	base := findCaught(p, handler, "BaseException")
	catchesEverything := isBare || base.Exists()
	if !colon.Exists() || !catchesEverything || raises(body) {
		return
	}
	above := handlersAbove(handler)
	swallowed, passedOn := traceInterrupts(p, above)
	if passedOn == len(interrupts) {
		return
	}
	header := "except BaseException"
	edit := rule.Replace(base.Span(), "Exception")
	if isBare {
		header = "bare except"
		edit = rule.Insert(colon.Previous().End(), " Exception")
	}
	report := rule.Report{
		Span:    syntax.Span{Start: handler.Start(), End: colon.End()},
		Message: header + " also swallows " + strings.Join(swallowed, " and "),
	}
	if len(swallowed) == 0 {
		report.Message += "GeneratorExit and task cancellation"
	}
	if !isBuiltin(p, handler, "Exception") || needsBroadCatch(p, handler, above) {
		report.Advice = []rule.Advice{{
			Text:  "Name the exceptions that the handler on {lines} is meant for, or end it with raise.",
			Spans: []syntax.Span{handler.Span()},
		}}
		p.Report(report)
		return
	}
	report.Fix = &rule.Fix{Title: "Catch Exception instead", Edits: []text.Edit{edit}}
	// Whoever names BaseException, or handles one of the interrupts, has chosen what to catch.
	isChosen := !isBare || len(swallowed) < len(interrupts)
	if isChosen || isTest(p) || !onlyFallsBack(body) || tryBlockOf(p, handler).isInterruptible {
		report.Fix.Safety = rule.Review
	}
	p.Report(report)
}

// handlersAbove returns the earlier handlers of the same try statement.
func handlersAbove(handler syntax.Node) (above []syntax.Node) {
	// The limit keeps a try statement with thousands of handlers linear.
	const maxHandlers = 100
	for clause := range handler.Parent().Children() {
		if clause == handler || len(above) == maxHandlers {
			break
		}
		if clause.Kind() == handler.Kind() {
			above = append(above, clause)
		}
	}
	return above
}

// traceInterrupts returns the interrupts that none of the handlers catches.
// passedOn counts those whose handler raises again or exits.
func traceInterrupts(p *rule.Pass, handlers []syntax.Node) (uncaught []string, passedOn int) {
	for _, interrupt := range interrupts {
		i := slices.IndexFunc(handlers, func(handler syntax.Node) bool { return findCaught(p, handler, interrupt).Exists() })
		if i < 0 {
			uncaught = append(uncaught, interrupt)
		} else if body := handlers[i].Child("block"); raises(body) || mentions(body, "exit", "_exit") {
			passedOn++
		}
	}
	return uncaught, passedOn
}

// findCaught returns the node at which a handler's header names a builtin exception, alone or in a tuple.
func findCaught(p *rule.Pass, handler syntax.Node, exception string) (found syntax.Node) {
	handler.First().Walk(func(n syntax.Node) bool {
		switch n.Kind() {
		case "as_pattern", "tuple", "parenthesized_expression", "expression_list":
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
		found = found || kind == "raise" // the keyword, which a line with a syntax error has too
		return !found && kind != "function_definition" && kind != "class_definition" && kind != "expression_statement"
	})
	return found
}

// needsBroadCatch reports whether the code seems to rely on the handler catching more than Exception.
func needsBroadCatch(p *rule.Pass, handler syntax.Node, above []syntax.Node) bool {
	return mentions(handler, outsideException...) ||
		mentions(handler.Child("block"), "BaseException", "Exception", "set_exception", "_exit") ||
		tryBlockOf(p, handler).exits ||
		// After "except Exception", a second one would never run.
		slices.ContainsFunc(above, func(earlier syntax.Node) bool { return findCaught(p, earlier, "Exception").Exists() })
}

// onlyFallsBack reports whether a handler's body only logs or falls back to a value, so that an interrupt may skip it.
// Any other call may roll back, release a lock, or report the exception to whoever waits for it.
func onlyFallsBack(body syntax.Node) bool {
	only := !mentions(body, "exc_info")
	body.Walk(func(n syntax.Node) bool {
		if n.Kind() == "call" && !slices.Contains(fallbackCalls, calledName(n)) {
			only = false
		}
		return only
	})
	return only
}

// A tryBlock is what the handlers of one try statement need to know of its block.
type tryBlock struct {
	statement syntax.Node
	// exits says that the block names a way to exit, or one of outsideException.
	exits bool
	// isInterruptible says that such an exception may be a usual way for the block to end.
	isInterruptible bool
}

func tryBlockOf(p *rule.Pass, handler syntax.Node) tryBlock {
	last := &symbolsOf(p).lastTry
	if statement := handler.Parent(); statement != last.statement {
		body := statement.Field("body")
		*last = tryBlock{
			statement:       statement,
			exits:           mentions(body, outsideException...) || mentions(body, "BaseException", "exit", "quit", "parse_args", "parse_known_args"),
			isInterruptible: isInterruptible(body),
		}
	}
	return *last
}

func isInterruptible(block syntax.Node) (found bool) {
	block.Walk(func(n syntax.Node) bool {
		switch n.Kind() {
		// Cancellation arrives at an await, and GeneratorExit at a yield. A class that is raised may have any base.
		case "await", "async", "yield", "raise_statement", "while_statement":
			found = true
		case "call":
			// f(*args) is how a runner calls code that it knows nothing about.
			args := argumentsOf(n)
			forwardsArguments := args.hasStar && len(args.positional) == 0
			found = found || forwardsArguments || slices.Contains(interruptibleCalls, calledName(n))
		}
		return !found
	})
	return found
}
