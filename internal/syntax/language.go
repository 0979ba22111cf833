package syntax

import (
	"path"
	"slices"
	"strings"

	"github.com/smacker/go-tree-sitter/bash"
	"github.com/smacker/go-tree-sitter/c"
	"github.com/smacker/go-tree-sitter/cpp"
	"github.com/smacker/go-tree-sitter/golang"
	"github.com/smacker/go-tree-sitter/java"
	"github.com/smacker/go-tree-sitter/javascript"
	"github.com/smacker/go-tree-sitter/python"
	"github.com/smacker/go-tree-sitter/rust"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"

	"github.com/fixpack/fixpack/internal/text"
)

// A Language says how to recognise and parse one kind of file.
type Language struct {
	Name string
	// Comment begins a line comment; Markdown has none.
	Comment string

	extensions   []string
	interpreters []string // as a shebang names them, less any version
	grammar      func() *grammar
	nextCut      func(src string, from cut) cut // nil: a file is one piece
	parse        func(*Piece)
	scopes       scopeReader
	// frames are the surroundings in which a block of lines may parse on its own.
	frames []frame
	// sketchy says that the grammar rejects too much valid code to refuse a patch on its word.
	sketchy bool
	// hasMacros says that the grammar's errors are often a preprocessor's work.
	hasMacros bool
}

// YAML and Markdown have no grammar here: the one needs a C++ compiler, and the
// scanners of both overrun their buffers on deep nesting.
var languages = []*Language{
	{
		Name: "python", Comment: "#", extensions: []string{".py", ".pyi", ".pyw"}, interpreters: []string{"python", "pypy"},
		grammar: lazyGrammar(python.GetLanguage), nextCut: nextPythonCut, parse: parsePython, scopes: pythonScope, frames: pythonFrames,
	},
	{
		Name: "go", Comment: "//", extensions: []string{".go"},
		grammar: lazyGrammar(golang.GetLanguage), parse: parseGo, scopes: goScope, frames: goFrames,
	},
	{
		Name: "javascript", Comment: "//", extensions: []string{".js", ".jsx", ".mjs", ".cjs"}, interpreters: []string{"node"},
		grammar: lazyGrammar(javascript.GetLanguage), parse: parseNewer(newerScript), scopes: scriptScope, frames: scriptFrames,
	},
	{
		Name: "typescript", Comment: "//", extensions: []string{".ts", ".mts", ".cts"},
		grammar: lazyGrammar(typescript.GetLanguage), parse: parseNewer(newerTypeScript), scopes: scriptScope, frames: scriptFrames,
	},
	{
		Name: "tsx", Comment: "//", extensions: []string{".tsx"},
		grammar: lazyGrammar(tsx.GetLanguage), parse: parseNewer(newerTypeScript), scopes: scriptScope, frames: scriptFrames,
	},
	{
		Name: "java", Comment: "//", extensions: []string{".java"},
		grammar: lazyGrammar(java.GetLanguage), parse: parseNewer(newerJava), scopes: javaScope, frames: javaFrames,
	},
	{
		Name: "rust", Comment: "//", extensions: []string{".rs"},
		grammar: lazyGrammar(rust.GetLanguage), parse: parseNewer(newerRust), scopes: rustScope, frames: rustFrames,
	},
	{
		Name: "c", Comment: "//", extensions: []string{".c"},
		grammar: lazyGrammar(c.GetLanguage), parse: parseC, scopes: cScope, frames: cFrames, hasMacros: true,
	},
	{
		// A .h file may be either language, and the C++ grammar reads both.
		Name: "cpp", Comment: "//", extensions: []string{".cpp", ".cc", ".cxx", ".c++", ".hpp", ".hh", ".hxx", ".h"},
		grammar: lazyGrammar(cpp.GetLanguage), parse: parseC, scopes: cScope, frames: cFrames, hasMacros: true,
	},
	{
		Name: "shell", Comment: "#", extensions: []string{".sh", ".bash"}, interpreters: []string{"sh", "bash", "dash", "ash", "ksh"},
		grammar: lazyGrammar(bash.GetLanguage), parse: parsePlainly, scopes: shellScope, sketchy: true,
	},
	{Name: "yaml", Comment: "#", extensions: []string{".yml", ".yaml"}},
	{Name: "markdown", extensions: []string{".md", ".markdown"}},
}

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
		return findLanguage(func(l *Language) bool { return slices.Contains(l.extensions, ext) })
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
