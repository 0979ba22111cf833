package syntax

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/lazy"
	"github.com/fixpack/fixpack/internal/syntax/shell"
	"github.com/fixpack/fixpack/internal/syntax/treesitter"
)

var shellLanguage = &Language{
	Name: "shell",
	FileType: FileType{
		Extensions:         []string{".sh", ".bash"},
		FenceNames:         []string{"sh", "bash", "shell"},
		Literals:           shellLiterals,
		IgnoresIndentation: true,
		IsShell:            true,
	},
	EditorIDs:    map[string]string{"shellscript": ".sh", "sh": ".sh", "bash": ".sh"},
	interpreters: []string{"sh", "bash", "dash", "ash", "ksh"},

	Comment: "#",

	Linters:          []Linter{ShellCheck},
	ReportsOnShebang: true,

	grammar:           treesitter.BashGrammar,
	names:             shell.Names,
	parse:             parseShell,
	scopes:            shellScope,
	stringKinds:       []string{"string", "raw_string", "heredoc_body"},
	stopsAtFirstError: true,
}

var shellLiterals = lazy.Regexp(hashComments + hereDocument + longStrings)

// IsShellScript reports whether a file has the usual extension of a shell script.
func IsShellScript(file string) bool { return path.Ext(file) == ".sh" }

func parseShell(p *Piece) {
	src := sanitize(p.Text)
	if strings.Contains(p.Text, "\n") {
		// To a shell, a lone CR is a part of a word, as in a script that strips them from its input.
		for at, c := range src {
			if c == '\n' && p.Text[at] == '\r' && at+1 < len(src) {
				src[at] = '_'
			}
		}
	}
	tree, limit := shell.Parse(src, Interpreter(p.Text))
	p.nodes = tree.Nodes
	p.limit = limit
	p.OpenString = tree.OpenString
	readTree(p)
	if fault := tree.Fault; fault != nil && !fault.Doubtful {
		p.Errors = append(p.Errors, Error{fault.Offset, fault.Message})
	}
	for _, offset := range tree.Skipped {
		p.Errors = append(p.Errors, Error{offset, skippedText})
	}
	slices.SortStableFunc(p.Errors, func(a, b Error) int { return cmp.Compare(a.Offset, b.Offset) })
}

// brokeFirst is [Broke] where the parser stops at its first error. An old error hides all others, and so turns the guard off.
func brokeFirst(before, after *File) (Error, bool) {
	errs := after.Errors()
	i := slices.IndexFunc(errs, Error.Certain)
	if i < 0 || len(before.Errors()) > 0 {
		return Error{}, false
	}
	return errs[i], true
}

func shellScope(n Node) Scope {
	if n.Kind() != "function_definition" {
		return Scope{}
	}
	return defineByFields(Function, n)
}
