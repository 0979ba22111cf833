// Package golang holds the Go rules, one to a file. They see one file and no types,
// so they follow a value only from its declaration to its uses by name.
package golang

import (
	"strings"

	"github.com/fixpack/fixpack/analysis/internal/rule"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

// Rules lists the Go rules.
var Rules = []*rule.Rule{httpNoTimeout, commandError}

// Language holds Go's hooks.
var Language = rule.Language{Prepare: prepare, Provide: addImport}

var inGo = []string{"go"}

// withImport turns check into a rule's Check that skips tests, and files that do not import path.
func withImport(path string, check func(*rule.Pass, symbolTable)) func(*rule.Pass, syntax.Node) {
	key := importsKey + `"` + path + `"`
	return func(p *rule.Pass, _ syntax.Node) {
		if !strings.HasSuffix(p.Path, "_test.go") && p.Global(key) != nil {
			check(p, symbolTable{p.Facts.(*pieceSymbols), p})
		}
	}
}

// eachMethodCall visits every call of the form receiver.method(…).
func eachMethodCall(root syntax.Node, visit func(call, receiver syntax.Node, method string)) {
	root.Walk(func(n syntax.Node) bool {
		if n.Kind() != "call_expression" {
			return true
		}
		if callee := n.Field("function"); callee.Kind() == "selector_expression" {
			visit(n, callee.Field("operand"), callee.Field("field").Text())
		}
		return true
	})
}

// addImport returns the edit that imports a standard package. It goes in alphabetical order among the imports
// on the lines directly below "net/http". It reports false if more code follows on the line where it would go.
func addImport(file *syntax.File, _ *rule.Settings, path string) ([]text.Edit, bool) {
	src := file.Text
	quoted := `"` + path + `"`
	var before syntax.Node // the import after which the new one goes
	// The first piece has all the imports.
	for _, spec := range importSpecs(file.Parts[0].Root()) {
		written := spec.Field("path").Text()
		onNextLine := before.Exists() && text.NextLine(src, before.End()) == text.LineStart(src, spec.Start())
		inSameGroup := onNextLine && spec.Parent() == before.Parent()
		if written == `"net/http"` || (inSameGroup && written < quoted) {
			before = spec
		}
	}
	if !before.Exists() {
		return nil, false
	}
	end := text.LineEnd(src, before.End())
	if rest := strings.TrimSpace(src[before.End():end]); rest != "" && !strings.HasPrefix(rest, "//") {
		return nil, false
	}
	line := text.Indent(src[text.LineStart(src, before.Start()):])
	if before.Parent().Kind() != "import_spec_list" {
		line += "import "
	}
	return []text.Edit{rule.Insert(end, text.EOL(src)+line+quoted)}, true
}
