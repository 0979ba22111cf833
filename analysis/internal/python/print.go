package python

import (
	"slices"
	"strings"

	"github.com/fixpack/fixpack/analysis/internal/rule"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

var printInSource = &rule.Rule{
	Doc: rule.Doc{
		ID: "PY-Q202-PRINT-IN-SRC", Languages: inPython,
		Severity: rule.Low, Complexity: 0.4, Safety: rule.Review,
		Summary: "`print` in library code.",
		Why: "Callers cannot silence or redirect what a library prints. Calls with `file=`, `__main__` blocks, tests and programs are left " +
			"alone. A program has a shebang, is `__main__.py`, lies under `scripts/` or `bin/`, or reads its arguments " +
			"with `sys.argv`, argparse, optparse, getopt, Click, Typer or the like.",
		Example:    "def load(path):\n    print(\"loading\", path)\n",
		UseInstead: "import logging\n\nlogger = logging.getLogger(__name__)\n\n\ndef load(path):\n    logger.info(\"loading %s\", path)\n",
		Fix:        "Calls `info` on the module's logger, and adds one if there is none. There is no fix for `sep`, `end`, `flush` or `*args`.",
		References: []string{
			"https://docs.python.org/3/howto/logging.html",
			"https://docs.astral.sh/ruff/rules/print",
		},
	},
	Aliases: []string{"T201", "T001"},
	Kinds:   []string{"call"},
	Check:   checkPrint,
}

func checkPrint(p *rule.Pass, call syntax.Node) {
	function := callee(p, call, func(method string) bool { return method == "print" })
	if function != "builtins.print" || isTest(p) || isProgram(p) {
		return
	}
	args := argumentsOf(call)
	if args.hasDoubleStar || args.keyword("file").Exists() || isInsideBlock(p, call, "main", isMainBlock) {
		return
	}
	p.Report(rule.Report{Span: call.Span(), Message: "print in library code cannot be silenced by its callers", Fix: logInstead(p, call, args)})
}

func isMainBlock(block syntax.Node) bool {
	return slices.ContainsFunc(conditions(block), func(condition syntax.Node) bool {
		operator := condition.Field("operators").Kind()
		isComparison := operator == "==" || operator == "in"
		return isComparison && mentions(condition, "__name__") && strings.Contains(condition.Text(), "__main__")
	})
}

func logInstead(p *rule.Pass, call syntax.Node, args arguments) *rule.Fix {
	if args.hasStar || len(args.keywords) > 0 {
		return nil
	}
	logger, needs, ok := loggerAt(p, call)
	if !ok {
		return nil
	}
	edits := []text.Edit{rule.Replace(call.First().Span(), logger+".info")}
	if count := len(args.positional); count == 0 {
		edits = append(edits, args.add(p, `""`)...)
	} else if count > 1 {
		first := args.positional[0]
		separator := " "
		if indent, ownLine := indentOf(p.Text, first.Start()); ownLine {
			separator = p.EOL + indent
		}
		edits = append(edits, rule.Insert(first.Start(), `"%s`+strings.Repeat(" %s", count-1)+`",`+separator))
	}
	return &rule.Fix{Title: "Use " + logger + ".info", Edits: edits, Needs: needs}
}

// loggerAt returns the name of a module logger that code at a node can use.
// If the file has none, needs holds the import and the definition to add.
func loggerAt(p *rule.Pass, at syntax.Node) (name string, needs []string, ok bool) {
	for _, name := range p.Global(loggerNames) {
		if _, owner := lookUp(p, at, name); owner < 0 {
			return name, nil, inFunction(p, at) || isAssignedAbove(p, at, name)
		}
	}
	if value := resolveName(p, p.Root(), "logging"); value != "logging" && value != "builtins.logging" {
		return "", nil, false
	}
	for _, name := range []string{"logger", "_logger"} {
		if values, _ := lookUp(p, at, name); values == nil {
			return name, []string{importPrefix + "logging", loggerNames + name}, true
		}
	}
	return "", nil, false
}

// isAssignedAbove reports whether a top-level statement above the node assigns name.
func isAssignedAbove(p *rule.Pass, at syntax.Node, name string) bool {
	end, offset := rule.FromFile(p, loggerNames+name, func(file *syntax.File) int {
		for _, part := range file.Parts {
			for statement := range part.Root().Children() {
				if !part.Member && statement.First().Field("left").Text() == name {
					return part.Offset + statement.End()
				}
			}
		}
		return len(file.Text)
	})
	return end <= offset+at.Start()
}
