package linter

import (
	"go/ast"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/lazy"
	"github.com/fixpack/fixpack/internal/text"
)

// standardPackages gives the import path of each standard package that linters' fixes are known to call, by its name.
var standardPackages = map[string]string{
	"bytes": "bytes", "cmp": "cmp", "context": "context", "errors": "errors", "filepath": "path/filepath", "fmt": "fmt",
	"hex": "encoding/hex", "http": "net/http", "io": "io", "maps": "maps", "os": "os", "slices": "slices",
	"strconv": "strconv", "strings": "strings", "time": "time",
}

// qualifier captures "strconv" in "strconv.Itoa", but nothing in "a.b.Field".
var qualifier = lazy.Regexp(`(?:^|[^\w.])([a-z]\w*)\.[A-Z]`)

// addMissingImports deals with fixes that call a package which the file does not import, as errorlint's and
// perfsprint's do. They do not compile as they come. Those that need one standard package all get the same
// edit, which is made only once. One that needs another package is left for review.
func addMissingImports(src string, file *ast.File, fixable []*analysis.Finding) {
	identifiers := map[string]bool{}
	for node := range ast.Preorder(file) {
		if ident, ok := node.(*ast.Ident); ok {
			identifiers[ident.Name] = true
		}
	}
	missing := map[*analysis.Finding][]string{}
	for _, f := range fixable {
		missing[f] = slices.DeleteFunc(newQualifiers(src, f.Fix), func(name string) bool {
			isImported := slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return importName(spec) == name })
			// The linter may have seen to it, perhaps in a finding of its own.
			addsImport := func(e analysis.Edit) bool {
				return strings.Contains(e.New, `"`+name+`"`) || strings.Contains(e.New, "/"+name+`"`)
			}
			return isImported || anyEdit(fixable, addsImport)
		})
	}
	for _, f := range fixable {
		for _, name := range missing[f] {
			switch importPath := standardPackages[name]; {
			case importPath != "":
				edits := append(slices.Clone(f.Fix.Edits), importEdit(src, file, strconv.Quote(importPath)))
				if fix, err := newFix(f.Fix.Title, f.Fix.Safety, edits); err == nil {
					f.Fix = fix
					continue
				}
			case identifiers[name]:
				continue // it is a variable
			}
			f.Fix.Safety = analysis.Review
			f.Advice = append(f.Advice, "The fix uses "+name+", which this file may have to import.")
		}
	}
}

// newQualifiers returns the names that a fix writes before a dot, and that the lines which it changes do not have.
func newQualifiers(src string, fix *analysis.Fix) (names []string) {
	for _, edit := range fix.Edits {
		old := span{edit.Start, edit.End}.lines(src).in(src)
		for _, match := range qualifier().FindAllStringSubmatch(edit.New, -1) {
			if name := match[1]; !strings.Contains(old, name) && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// importEdit returns the edit that imports a quoted path: in order in the first group of imports, if there is one.
func importEdit(src string, file *ast.File, quoted string) analysis.Edit {
	offset := func(pos token.Pos) int { return int(pos - file.FileStart) }
	isOnOwnLine := func(pos token.Pos) bool {
		return strings.TrimSpace(src[text.LineStart(src, offset(pos)):offset(pos)]) == ""
	}
	eol := text.EOL(src)
	var group *ast.GenDecl
	if len(file.Decls) > 0 {
		group, _ = file.Decls[0].(*ast.GenDecl)
	}
	// A group of one may be about to go whole.
	if group != nil && group.Tok == token.IMPORT && len(group.Specs) > 1 {
		for _, spec := range file.Imports {
			if spec.End() < group.Rparen && isOnOwnLine(spec.Pos()) && spec.Path.Value > quoted {
				return insertAbove(src, offset(spec.Pos()), quoted)
			}
		}
		if isOnOwnLine(group.Rparen) {
			return insertion(text.LineStart(src, offset(group.Rparen)), "\t"+quoted+eol)
		}
	}
	return insertion(text.LineEnd(src, offset(file.Name.End())), eol+eol+"import "+quoted)
}
