package suppress

import (
	"go/ast"
	"slices"
	"strings"
)

var nolintForm = &form{tool: "golangci-lint", reasonMark: " // "}

// readNolint reads golangci-lint's "//nolint". It covers the lines of its group of comments, and
// whatever begins right below the group in the same column: a statement, a function or the file.
func readNolint(f goFile) []directive {
	type position struct{ line, column int }
	var found []directive
	above := map[position][]selector{} // the directives right above each position
	for _, group := range f.tree.Comments {
		line, column := f.lineAndColumn(group.Pos())
		lastLine, _ := f.lineAndColumn(group.End())
		for _, c := range group.List {
			linters, ok := parseNolint(c.Text)
			if !ok {
				continue
			}
			selects := withGoLinter(linters)
			_, reason, _ := strings.Cut(strings.TrimLeft(c.Text, "/"), "//")
			d := f.onLine(comment{line: line}, selects, len(linters) > 0)
			d.spelling = spelling{form: nolintForm, comment: f.spanOf(c), names: linters, rest: reason}
			d.span = f.lineSpan(line, lastLine)
			found = append(found, d)
			below := position{lastLine + 1, column}
			above[below] = append(above[below], selects)
		}
	}
	ast.Inspect(f.tree, func(n ast.Node) bool {
		if n == nil {
			return false
		}
		line, column := f.lineAndColumn(n.Pos())
		for _, selects := range above[position{line, column}] {
			found = append(found, directive{selects: selects, span: f.linesOf(n.Pos(), n.End())})
			if n == f.tree {
				found = append(found, onWholeFile(selects))
			}
		}
		return true
	})
	return found
}

// parseNolint returns the linters that a "//nolint" comment names, which are none if it is for all.
// It reports false for any other comment.
func parseNolint(comment string) (linters []string, ok bool) {
	rest, isNolint := strings.CutPrefix(strings.TrimLeft(comment, "/ "), "nolint")
	list, hasList := strings.CutPrefix(rest, ":")
	switch {
	case !isNolint:
		return nil, false
	case !hasList && rest != "" && rest[0] != ' ': // a longer word, such as "nolintlint"
		return nil, false
	case !hasList || strings.HasPrefix(list, "all"):
		return nil, true
	}
	list, _, _ = strings.Cut(list, "//")
	for name := range strings.SplitSeq(list, ",") {
		linters = append(linters, strings.ToLower(strings.TrimSpace(name)))
	}
	return linters, true
}

func withGoLinter(linters []string) selector {
	if len(linters) == 0 || slices.Contains(linters, "all") {
		return hasAlias
	}
	return withAliasThat(func(alias string) bool {
		if gosecCode().MatchString(alias) {
			alias = "gosec"
		}
		return slices.Contains(linters, strings.ToLower(alias))
	})
}
