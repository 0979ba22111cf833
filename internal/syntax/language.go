package syntax

import (
	"path"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/syntax/flat"
	"github.com/fixpack/fixpack/internal/syntax/treesitter"
	"github.com/fixpack/fixpack/internal/text"
)

// languages is the registry. The entries are in the lang_NAME.go files. Messages list them in this order.
var languages = []*Language{
	pythonLanguage, goLanguage, javaScriptLanguage, typeScriptLanguage, tsxLanguage, javaLanguage,
	rustLanguage, cLanguage, cppLanguage, shellLanguage, yamlLanguage, markdownLanguage,
}

// A Language holds all that fixpack knows about a language that it analyses. Other packages
// ask it for a fact, and never compare its name. The zero value of a field is the usual case.
type Language struct {
	// Name is what policies, settings and rules call the language.
	Name string
	// FileType holds the extensions, and the facts that patches need.
	FileType
	// EditorIDs maps each language ID that editors send to the extension that such a file would have.
	EditorIDs map[string]string
	// interpreters are the programs that a shebang may name, less any version.
	interpreters []string

	// Comment begins a line comment. It is empty if the language has none.
	Comment string
	// BlockComment is set where fixpack reads or writes a comment that has a closing delimiter.
	BlockComment Delimiters
	// needsBlockComments reports whether a line comment may be an error in the file at a path.
	needsBlockComments func(file string) bool
	// AdjacentCommentsAreDocs says that a comment right above a definition documents it, so
	// that any other comment needs a blank line after it.
	AdjacentCommentsAreDocs bool
	// HasCodingLine says that a comment in the first two lines may declare the file's encoding.
	HasCodingLine bool
	// HasDocstrings says that a triple-quoted string at the start of a body is documentation.
	HasDocstrings bool
	// HasIndentedBlocks says that a block has no closing token, and ends where its indentation does.
	HasIndentedBlocks bool
	// HasHashHeadings says that a line such as "## Usage" is a heading, and no comment.
	HasHashHeadings bool
	// HasCodeFences says that a file may quote code between lines of ``` or ~~~.
	HasCodeFences bool
	// PiecesStandAlone says that a piece bounds what a syntax error spoils, and what a query's match underlines.
	// In other languages pieces serve speed alone, and those reach as far as they would in the whole file.
	PiecesStandAlone bool
	// NamedAboveCode says that an answer copied from a chat page often has Name above a block of code.
	NamedAboveCode bool

	// Linters are the other tools whose suppression comments count in this language.
	Linters []Linter
	// Gates tells the gates how to measure a function. It is nil if they do not apply.
	Gates *Gates
	// SortsImports says that the analysis of a file needs the project's import settings.
	SortsImports bool
	// ChecksGeneratedFiles says that a generated file gets findings like any other.
	ChecksGeneratedFiles bool
	// MayBeMinified says that a file counts as generated if it looks minified.
	MayBeMinified bool
	// ReportsOnShebang says that a finding about a whole script is shown on its shebang.
	ReportsOnShebang bool
	// GapReason explains code that did not parse but may be valid. If it is empty, a general phrase does.
	GapReason string

	// grammar is nil for a language with no syntax tree. Then the fields below are not used.
	grammar func() *treesitter.Grammar
	// names is set where a parser in Go makes the tree. The grammar then serves only for query rules.
	names *flat.Names
	// parse gives a piece its tree, errors, comments and strings.
	parse func(*Piece)
	// nextCut finds where the next piece begins. If it is nil, a file is one piece.
	nextCut func(src string, from cut) cut
	// frameOf returns the code that stands in for the text around a piece. If it is nil, no piece needs any.
	frameOf func(src string, piece, next cut) frame
	// memberFrame is what tree-sitter needs above a member for a query, in a language with no frameOf.
	memberFrame string
	// classKinds are the kinds of node that reach over several pieces where a class is cut into its members.
	classKinds []string
	// findErrors, if set, gives the errors of one or more pieces in place of the grammar.
	findErrors func(f frame, src string) []Error
	// scopes tells which nodes are definitions.
	scopes scopeReader
	// stringKinds are the kinds of node that hold text, and not code. [readTree] looks for them.
	stringKinds []string
	// frames are the surroundings in which a block of lines may parse on its own.
	frames []frame
	// stopsAtFirstError says that only a text's first error is known, and that the tree around it is a guess.
	stopsAtFirstError bool
	// hasMacros says that the grammar's errors are often a preprocessor's work.
	hasMacros bool
	// isUnknownDialect reports whether a file is in a dialect of which the grammar rejects much.
	isUnknownDialect func(*File) bool
	// keepsToDialect reports whether all that is newly wrong in after is more of a dialect that before is written in.
	keepsToDialect func(before, after *File) bool
}

// Delimiters are the two ends of a block comment.
type Delimiters struct {
	// Open begins the comment.
	Open string
	// Close ends it.
	Close string
}

// A Linter is another tool whose suppression comments fixpack reads.
type Linter int

// The linters. Package analysis/internal/suppress has a reader for each.
const (
	Flake8 Linter = iota // "# noqa", which Ruff reads too
	Ruff
	Bandit
	Pylint
	ShellCheck
	GoLinters // golangci-lint and the linters that it runs
	ESLint
	Biome
	ClangTidy
	Mypy       // and Python's other type checkers
	TypeScript // the compiler
)

// Languages returns every language.
func Languages() []*Language { return slices.Clone(languages) }

// Named returns the language of that name, or nil.
func Named(name string) *Language {
	return findLanguage(func(l *Language) bool { return l.Name == name })
}

// Detect returns a file's language by its extension or, where it has none, by its
// shebang. It returns nil for any other file.
func Detect(file, src string) *Language {
	if ext := strings.ToLower(path.Ext(file)); ext != "" {
		return findLanguage(func(l *Language) bool { return slices.Contains(l.Extensions, ext) })
	}
	program := Interpreter(src)
	return findLanguage(func(l *Language) bool { return slices.Contains(l.interpreters, program) })
}

// Interpreter returns the program that src's shebang names, less any version, or "".
func Interpreter(src string) string {
	src, ok := strings.CutPrefix(strings.TrimPrefix(src, text.BOM), "#!")
	if !ok {
		return ""
	}
	for word := range strings.FieldsSeq(src[:text.LineEnd(src, 0)]) {
		if name := path.Base(word); name != "env" && word[0] != '-' && !strings.Contains(word, "=") {
			return strings.TrimRight(name, "0123456789.")
		}
	}
	return ""
}

func findLanguage(match func(*Language) bool) *Language {
	if i := slices.IndexFunc(languages, match); i >= 0 {
		return languages[i]
	}
	return nil
}

// HasScopes reports whether l has a grammar, and so trees and scopes.
func (l *Language) HasScopes() bool { return l != nil && l.grammar != nil }

// treeNames returns the names of the kinds and fields in l's trees.
func (l *Language) treeNames() *flat.Names {
	if l.names != nil {
		return l.names
	}
	return &l.grammar().Names
}

// ExtensionForEditorID returns the extension that a file would have whose editor gives
// it that language ID: ".tsx" for "typescriptreact". It returns "" for an unknown ID.
func ExtensionForEditorID(id string) string {
	for _, l := range languages {
		if extension, ok := l.EditorIDs[id]; ok {
			return extension
		}
	}
	return ""
}

// PortableComment returns words as a comment on one line, in a form that every compiler of the file accepts.
func (l *Language) PortableComment(file, words string) string {
	if l.needsBlockComments != nil && l.needsBlockComments(file) {
		return l.BlockComment.Open + " " + words + " " + l.BlockComment.Close
	}
	return l.Comment + " " + words
}
