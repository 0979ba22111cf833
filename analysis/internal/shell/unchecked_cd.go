package shell

import (
	"slices"
	"strings"

	"github.com/fixpack/fixpack/analysis/internal/rule"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

var uncheckedCd = &rule.Rule{
	Doc: rule.Doc{
		ID: "SH-S101-UNCHECKED-CD", Languages: inShell,
		Severity: rule.High, Complexity: 0.25, Safety: rule.Guarded,
		Summary: "A `cd` or `pushd` after which the script goes on whether or not it worked.",
		Why: "After a failed `cd`, the commands that follow run in the wrong folder. A script with `set -e` or a trap on `ERR` is left alone, " +
			"and so are `cd ..`, `cd /`, and a `cd` whose status is read or returned.",
		Example:    "#!/bin/sh\ncd \"$build\"\nrm -f ./*.o\n",
		UseInstead: "#!/bin/sh\ncd \"$build\" || exit\nrm -f ./*.o\n",
		Fix: "Adds `|| exit`, or `|| return` in a function. It is `review` where the script seems meant to go on: in a loop or " +
			"a trap's function, after `set +e`, and where the error message is discarded. It is also `review` where `exit` could end a shell that " +
			"sourced the file: one with no shebang, with a `return` outside functions, or with a comment that says it is sourced. " +
			"There is no fix for a `cd` at the end of an `&&` list.",
		References: []string{"https://www.shellcheck.net/wiki/SC2164"},
	},
	Aliases: []string{"SC2164"},
	Kinds:   []string{"command"},
	Check:   checkCd,
}

func checkCd(p *rule.Pass, command syntax.Node) {
	name, arguments := commandOf(command)
	if name != "cd" && name != "pushd" {
		return
	}
	if s := scriptOf(p); s.stopsOnError || s.functions[name] || cannotFail(texts(arguments)) {
		return
	}
	statement, afterAnd, ok := statementEndingIn(command)
	if !ok || !continuesUnchecked(statement) {
		return
	}
	report := rule.Report{Span: command.Span(), Message: "if this " + name + " fails, the script goes on in the wrong folder"}
	if afterAnd || statement.Child("heredoc").Exists() {
		report.Advice = []rule.Advice{{Text: "Stop the script if the " + name + " on {lines} fails or is not reached.", Spans: []syntax.Span{command.Span()}}}
	} else {
		report.Fix = stopOnFailure(p, statement)
	}
	p.Report(report)
}

// cannotFail reports whether the arguments are those of "cd", "cd ..", "cd /", "pushd -n" or the like.
func cannotFail(arguments []string) bool {
	if len(arguments) == 0 || slices.Contains(arguments, "-n") {
		return true
	}
	return len(arguments) == 1 && strings.Trim(arguments[0], `./"'`) == ""
}

// statementEndingIn returns the whole statement whose exit status is the command's, as "make && cd out" is for its cd.
// afterAnd says that the command follows "&&". ok is false if the script already deals with a failure,
// as in "cd out || exit" and "[ -d out ] && cd out", or if the command is in a pipeline.
func statementEndingIn(command syntax.Node) (statement syntax.Node, afterAnd, ok bool) {
	for statement = command; ; statement = statement.Parent() {
		switch parent := statement.Parent(); parent.Kind() {
		case "redirected_statement", "prefixed_command":
		case "list":
			left := parent.First()
			if statement == left || (parent.Child("&&").Exists() && isTest(left)) {
				return statement, false, false
			}
			afterAnd = afterAnd || parent.Child("&&").Exists()
		case "pipeline", "negated_command":
			return statement, false, false
		default:
			return statement, afterAnd, true
		}
	}
}

func isTest(n syntax.Node) bool {
	return n.Kind() == "test_command" || n.Field("name").Text() == "test"
}

// continuesUnchecked reports whether more commands run after a statement, and the first of them does not read $?.
func continuesUnchecked(statement syntax.Node) bool {
	const maxLength = 200
	for ; ; statement = statement.Parent() {
		after := statement.Next()
		for after.Kind() == ";" || after.Kind() == "comment" || after.Kind() == "heredoc" {
			after = after.Next()
		}
		switch after.Kind() {
		case "&", "then", "do_group", "&&", "||":
			return false
		case "done":
			return true
		case "elif_clause", "else_clause", "case_item":
			// Another branch does not run next. Look after the whole if or case.
		default:
			if after.Named() && after.Kind() != "file_redirect" && after.Kind() != "payload" {
				next := after.Text()[:min(len(after.Text()), maxLength)]
				return !strings.Contains(next[:text.LineEnd(next, 0)], "$?")
			}
		}
		switch statement.Parent().Kind() {
		case "", "function_definition", "subshell", "command_substitution", "process_substitution", "pipeline", "negated_command":
			return false
		}
	}
}

// stopOnFailure returns the fix that appends "|| exit", or "|| return" in a function.
func stopOnFailure(p *rule.Pass, statement syntax.Node) *rule.Fix {
	scope := enclosing(statement, "function_definition", "subshell", "command_substitution")
	addition := "|| exit"
	if scope.Kind() == "function_definition" {
		addition = "|| return"
	}
	fix := &rule.Fix{Title: "Add " + addition, Edits: []text.Edit{rule.Insert(statement.End(), " "+addition)}}
	s := scriptOf(p)
	mayEndShell := !scope.Exists() && (!p.Script || s.mayBeSourced)
	// In a loop, one bad folder would also stop all later iterations, unless only a subshell within the loop ends.
	loop := enclosing(statement, "do_group")
	endsLoop := loop.Exists() && (!scope.Exists() || scope.Contains(loop))
	if mayEndShell || endsLoop || s.isBestEffort(statement) {
		fix.Safety = rule.Review
	}
	return fix
}
