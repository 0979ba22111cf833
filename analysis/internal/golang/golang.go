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
var Language = rule.Language{Provide: addImport}

var inGo = []string{"go"}

// withImport turns a check into a rule's Check that runs on the files, tests apart, that name a package.
func withImport(path string, check func(*rule.Pass, *names)) func(*rule.Pass, syntax.Node) {
	return func(p *rule.Pass, root syntax.Node) {
		if !strings.HasSuffix(p.Path, "_test.go") && strings.Contains(p.Text, `"`+path+`"`) {
			file, _ := rule.FromFile(p, "names", func(*syntax.File) *names { return declarations(root) })
			check(p, file)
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

// addImport puts a standard package in order into the group of imports that holds net/http.
func addImport(file *syntax.File, _ *rule.Settings, path string) ([]text.Edit, bool) {
	src, quoted := file.Text, `"`+path+`"`
	var before syntax.Node
	for _, spec := range importSpecs(file.Parts[0].Root()) {
		spelled := spec.Field("path").Text()
		follows := before.Exists() && text.NextLine(src, before.End()) == text.LineStart(src, spec.Start())
		if spelled == `"net/http"` || follows && spelled < quoted && spec.Parent() == before.Parent() {
			before = spec
		}
	}
	end := text.LineEnd(src, before.End())
	if rest := strings.TrimSpace(src[before.End():end]); !before.Exists() || rest != "" && !strings.HasPrefix(rest, "//") {
		return nil, false
	}
	line := text.Indent(src[text.LineStart(src, before.Start()):])
	if before.Parent().Kind() != "import_spec_list" {
		line += "import "
	}
	return []text.Edit{rule.Insert(end, text.EOL(src)+line+quoted)}, true
}
