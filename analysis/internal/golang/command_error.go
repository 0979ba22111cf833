package golang

import (
	"slices"
	"sort"
	"strings"

	"github.com/fixpack/fixpack/analysis/internal/rule"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

var commandError = &rule.Rule{
	Doc: rule.Doc{
		ID: "GO-S201-COMMAND-ERROR", Languages: inGo,
		Severity: rule.High, Complexity: 0.25, Safety: rule.Review,
		Summary: "An `os/exec` command that is run with its error dropped.",
		Why: "The program goes on as if a missing or failed command had worked. `out, _ := cmd.Output()` counts; " +
			"`_ = cmd.Run()`, or a comment that says \"ignore\", shows that it is meant. A command whose `ProcessState` is read, " +
			"a `Wait` that only reaps the process, and tests are left alone.",
		Example:    "package build\n\nimport \"os/exec\"\n\nfunc clean() error {\n\texec.Command(\"make\", \"clean\").Run()\n\treturn nil\n}\n",
		UseInstead: "package build\n\nimport \"os/exec\"\n\nfunc clean() error {\n\treturn exec.Command(\"make\", \"clean\").Run()\n}\n",
		Fix:        "Returns the error, where the function returns just an `error`. Check that a failure should stop it.",
		References: []string{"https://pkg.go.dev/os/exec#Cmd.Run"},
	},
	Aliases: []string{"ERRCHECK", "G104"},
	Check:   withImport("os/exec", checkCommands),
}

func checkCommands(p *rule.Pass, symbols symbolTable) {
	eachMethodCall(p.Root(), func(call, receiver syntax.Node, method string) {
		hasOutput := method == "Output" || method == "CombinedOutput"
		runsCommand := hasOutput || method == "Run" || method == "Start" || method == "Wait"
		if !runsCommand || !dropsError(call) {
			return
		}
		b := symbols.of(receiver)
		if !isCommand(symbols, receiver, b) || b.selected["ProcessState"] || hasIgnoreComment(p, call) {
			return
		}
		if method == "Wait" && onlyReaps(call, b) {
			return
		}
		report := rule.Report{Span: call.Span(), Message: "the command's error is dropped, so a failure goes unnoticed"}
		report.Fix = returnError(p, call, hasOutput)
		if report.Fix == nil {
			report.Advice = []rule.Advice{{Text: "Check the error of the command on {lines}, and return or log it.", Spans: []syntax.Span{call.Span()}}}
		}
		p.Report(report)
	})
}

// onlyReaps reports whether a call of Wait seems meant only to free the process:
// the file uses the command's Process, as it does to kill it, or the call is in a goroutine of its own.
func onlyReaps(wait syntax.Node, command *binding) bool {
	return command.selected["Process"] || enclosingFunction(wait).Parent().Parent().Kind() == "go_statement"
}

// dropsError reports whether the call is a statement of its own, or the right side of "out, _ := …".
func dropsError(call syntax.Node) bool {
	if call.Parent().Kind() == "expression_statement" {
		return true
	}
	if call.Parent().Role() != "right" || call.Parent().Span() != call.Span() {
		return false
	}
	targets := slices.Collect(call.Parent().Parent().Field("left").Children())
	return len(targets) == 2 && targets[0].Text() != "_" && targets[1].Text() == "_"
}

// hasIgnoreComment reports whether a comment after the call, or on the line above, says "ignore" or "ignoring".
func hasIgnoreComment(p *rule.Pass, call syntax.Node) bool {
	const maxDistance = 200
	next := sort.Search(len(p.Comments), func(i int) bool { return p.Comments[i].Start > call.Start() })
	neighbours := p.Comments[max(next-1, 0):min(next+1, len(p.Comments))]
	return slices.ContainsFunc(neighbours, func(comment syntax.Span) bool {
		between := p.Text[min(call.End(), comment.Start):comment.Start]
		maxLineEnds := 0
		if comment.End <= call.Start() {
			between = p.Text[comment.End:call.Start()]
			maxLineEnds = 1
		}
		isNear := len(between) < maxDistance && strings.Count(between, "\n") <= maxLineEnds
		return isNear && strings.Contains(strings.ToLower(p.Text[comment.Start:comment.End]), "ignor")
	})
}

func enclosingFunction(n syntax.Node) syntax.Node {
	for ; n.Exists(); n = n.Parent() {
		switch n.Kind() {
		case "function_declaration", "method_declaration", "func_literal":
			return n
		}
	}
	return n
}

// isCommand reports whether receiver, whose binding is b, is an exec.Cmd.
func isCommand(symbols symbolTable, receiver syntax.Node, b *binding) bool {
	if b.declaredType.Exists() {
		return symbols.member(unwrap(b.declaredType)) == "os/exec.Cmd"
	}
	if b.value.Exists() {
		receiver = b.value
	}
	receiver = unwrap(receiver)
	constructor := symbols.member(receiver.Field("function"))
	return constructor == "os/exec.Command" || constructor == "os/exec.CommandContext" || symbols.member(receiver.Field("type")) == "os/exec.Cmd"
}

func returnError(p *rule.Pass, call syntax.Node, hasOutput bool) *rule.Fix {
	statement := call.Parent()
	before := strings.TrimRight(p.Text[:call.Start()], " \t")
	indent := p.Text[len(before):call.Start()]
	// A statement with a role is part of a header, as in "if cmd.Run(); done {".
	isPlainStatement := statement.Kind() == "expression_statement" && statement.Role() == ""
	beginsLine := strings.HasSuffix(before, "\n")
	if !isPlainStatement || !beginsLine || enclosingFunction(call).Field("result").Text() != "error" {
		return nil
	}
	opening := "if err := "
	if hasOutput {
		opening = "if _, err := "
	}
	closing := "; err != nil {" + p.EOL + indent + "\treturn err" + p.EOL + indent + "}"
	return &rule.Fix{Title: "Return the error", Edits: []text.Edit{rule.Insert(call.Start(), opening), rule.Insert(call.End(), closing)}}
}
