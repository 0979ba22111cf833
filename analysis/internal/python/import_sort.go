package python

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/analysis/internal/rule"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

var importSort = &rule.Rule{
	Doc: rule.Doc{
		ID: "PY-I101-IMPORT-SORT", Languages: inPython,
		Severity: rule.Low, Complexity: 0.2, Safety: rule.Guarded, OrganizesImports: true,
		Summary: "An import block out of isort's default order.",
		Why: "One order makes imports easy to find and avoids merge conflicts. A block that Ruff accepts is never a finding: " +
			"Ruff's and isort's first-party settings, skipped files and `isort:` comments are honoured, and the rule " +
			"reports nothing where a project configures another order, has a setting that is not understood, or leaves `I001` out of Ruff's rules.",
		Example:    "import shutil\nimport csv\n",
		UseInstead: "import csv\nimport shutil\n",
		Fix: "Orders statements and names, and separates sections; comments travel with their import, but those that open " +
			"the file stay. It does not merge or re-wrap statements. It moves no import past a comment such as `pylint: disable`, and none under `fmt: off`. " +
			"There is no fix where the order decides what a name means. " +
			"It is `review` where the project's own modules change places, since they may import each other in a circle.",
		References: []string{
			"https://peps.python.org/pep-0008/#imports",
			"https://docs.astral.sh/ruff/rules/unsorted-imports",
		},
	},
	Aliases: []string{"I001"},
	Kinds:   []string{"module", "block"},
	Check:   checkImports,
}

func checkImports(p *rule.Pass, suite syntax.Node) {
	// A half-typed import has no place in the order yet.
	if p.Settings.Imports.Off || len(p.Errors) > 0 {
		return
	}
	if hasTooManyImports(p, suite) {
		p.Warn(p.Path + ": the order of imports is not checked: they are past the limit of 1 MB in one place")
		return
	}
	for _, block := range importBlocks(p.Piece, suite, &p.Settings.Imports) {
		span := syntax.Span{Start: block[0].node.Start(), End: block[len(block)-1].node.End()}
		if !isSorted(p.Text, block) && !isSortingOff(p, span.Start) {
			p.Report(rule.Report{Span: span, Block: true, Message: "imports are not sorted", Fix: sortBlock(p, block)})
		}
	}
}

// hasTooManyImports reports whether a suite's imports are too long to be sorted, which takes a hundred times their size in memory.
func hasTooManyImports(p *rule.Pass, suite syntax.Node) bool {
	const maxSize = 1 << 20
	if len(p.Text) <= maxSize {
		return false
	}
	size := 0
	for statement := range suite.Children() {
		if isImport(statement) {
			size += len(statement.Text())
		}
	}
	return size > maxSize
}

// isSorted reports whether the block is in order. An entry may belong to either of two
// sections, and it is enough that one choice of sections puts the block in order.
func isSorted(src string, block []importEntry) bool {
	var possible []section // the sections that the entry before can be in
	for i := range block {
		e := &block[i]
		if !slices.Equal(e.names, e.written) {
			return false
		}
		previous := possible
		possible = slices.DeleteFunc([]section{e.section, e.otherSection}, func(s section) bool {
			canFollow := func(before section) bool {
				if before == s {
					return compareStatements(&block[i-1].importStatement, &e.importStatement) <= 0
				}
				return before < s && hasBlankLine(src, e.above)
			}
			return i > 0 && !slices.ContainsFunc(previous, canFollow)
		})
		if len(possible) == 0 {
			return false
		}
	}
	return true
}

func hasBlankLine(src string, above syntax.Span) bool {
	return slices.ContainsFunc(text.Lines(src[above.Start:above.End]), isBlank)
}

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }

func sortBlock(p *rule.Pass, block []importEntry) *rule.Fix {
	block[0].above.Start = attachedCommentsStart(p.Piece, block[0].lines.Start, p.First)
	sorted := slices.Clone(block)
	slices.SortStableFunc(sorted, func(a, b importEntry) int {
		return cmp.Or(cmp.Compare(a.section, b.section), compareStatements(&a.importStatement, &b.importStatement))
	})
	if commentsForbid(p, block, sorted) || orderMatters(block, sorted) {
		return nil
	}
	var out strings.Builder
	for i, e := range sorted {
		comments := slices.DeleteFunc(text.Lines(p.Text[e.above.Start:e.above.End]), isBlank)
		if i > 0 {
			out.WriteString(p.EOL)
			// Ruff also sets a comment off with a blank line.
			if e.section != sorted[i-1].section || len(comments) > 0 {
				out.WriteString(p.EOL)
			}
		}
		out.WriteString(strings.Join(comments, "") + e.text(p.Piece))
	}
	whole := syntax.Span{Start: block[0].above.Start, End: block[len(block)-1].lines.End}
	fix := &rule.Fix{Title: "Sort imports", Edits: []text.Edit{rule.Replace(whole, out.String())}}
	if reordersOwnImports(sorted) {
		fix.Safety = rule.Review
	}
	return fix
}

// attachedCommentsStart returns the start of the comments directly above a line, which move with its statement.
// Comments that open the file, and positional ones such as "pylint: disable", are not among them.
func attachedCommentsStart(piece *syntax.Piece, lineStart int, opensFile bool) int {
	start := lineStart
	for _, comment := range slices.Backward(commentsIn(piece, syntax.Span{End: lineStart})) {
		indent, alone := indentOf(piece.Text, comment.Start)
		if !alone || text.NextLine(piece.Text, comment.End) != start || isPositional(piece.Text[comment.Start:comment.End]) {
			break
		}
		start = comment.Start - len(indent)
	}
	if opensFile && !slices.ContainsFunc(text.Lines(piece.Text[:start]), isCodeOrBlank) {
		return lineStart
	}
	return start
}

func isCodeOrBlank(line string) bool {
	line = strings.TrimPrefix(line, text.BOM)
	return line != "" && !strings.HasPrefix(line, "#")
}

// orderMatters reports whether sorting could leave a name bound to something else.
func orderMatters(block, sorted []importEntry) bool {
	final := map[string]string{}
	for _, e := range block {
		for _, n := range e.written {
			name, value := e.binding(n)
			final[name] = value
		}
	}
	seen := map[string]bool{}
	for _, e := range slices.Backward(sorted) {
		for _, n := range slices.Backward(e.names) {
			name, value := e.binding(n)
			if !seen[name] && final[name] != value {
				return true
			}
			seen[name] = true
		}
	}
	return crossesStar(block, sorted)
}

// crossesStar reports whether a statement changes sides with a star import, which may bind any name.
func crossesStar(block, sorted []importEntry) bool {
	return crosses(block, sorted, func(e importEntry) bool { return len(e.names) > 0 && e.names[0].name == "*" })
}

// crosses reports whether sorting moves an entry for which isFixed is true, or moves another entry past it.
func crosses(block, sorted []importEntry, isFixed func(importEntry) bool) bool {
	latest := 0 // the furthest start among the statements sorted so far
	for i, e := range sorted {
		latest = max(latest, e.lines.Start)
		moved := e.node != block[i].node
		overtaken := latest != e.lines.Start
		if (moved || overtaken) && isFixed(e) {
			return true
		}
	}
	return false
}

// reordersOwnImports reports whether sorting changes the order in which the project's own modules are loaded.
// They may import each other in a circle, which works in one order only.
func reordersOwnImports(sorted []importEntry) bool {
	previous := -1
	for _, e := range sorted {
		if e.section != firstParty && e.section != localFolder {
			continue
		}
		if e.lines.Start < previous {
			return true
		}
		previous = e.lines.Start
	}
	return false
}
