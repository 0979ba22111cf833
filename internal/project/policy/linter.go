package policy

import (
	"path"
	"slices"
	"strings"
	"time"

	"github.com/fixpack/fixpack/internal/project/catalog"
	"github.com/fixpack/fixpack/internal/syntax"
)

// The placeholders in a command. Each stands for paths from the folder in which the command runs.
const (
	FilesPlaceholder = "{files}" // in a linter's: a whole argument, which becomes one argument for each file
	FilePlaceholder  = "{file}"  // in a formatter's: an argument or a part of one
)

// The time limits of a command whose table has no timeout.
const (
	DefaultLinterTimeout    = 300 * time.Second
	DefaultFormatterTimeout = 30 * time.Second
)

// A Linter is a linter that is switched on: a table under [linters], or a name given to --linter.
type Linter struct {
	// Name is its key under [linters]. It is a known tool if [catalog.Named] has that name.
	Name string
	// Args are further arguments for a known tool.
	Args []string
	// Command is another tool's program and arguments, among them [FilesPlaceholder].
	// For a known tool it is optional, and holds the program and its leading arguments.
	Command []string
	// Format is that of another tool's report: "sarif" or "rdjson". It is empty for a known tool.
	Format string
	// Columns is the unit of the columns in another tool's report: "bytes", "code-points" or "utf-16".
	// It is empty where the report is to be believed.
	Columns string
	// Dir is the folder in which the linter runs, from the root. It is the policy's folder,
	// "." for a named policy, and the working directory for --linter.
	Dir string
	// Timeout is how long one run may take. It is never zero.
	Timeout time.Duration

	files Patterns // empty for a known tool that gets its default files
}

// Covers reports whether the linter gets the file at rel. language is nil if fixpack knows none for the file.
func (l *Linter) Covers(rel string, language *syntax.Language) bool {
	tool := catalog.Named(l.Name)
	if tool == nil || len(l.files.list) > 0 {
		return l.files.Covers(rel)
	}
	if language != nil && slices.Contains(tool.Languages, language.Name) {
		return true
	}
	return slices.Contains(tool.Extensions, strings.ToLower(path.Ext(rel)))
}

// A Formatter is an entry of [[formatters]]: a program that reads a file's text and prints it formatted.
type Formatter struct {
	// Command is the program and its arguments, which may hold [FilePlaceholder].
	Command []string
	// Dir is the folder in which it runs, as for a [Linter].
	Dir string
	// Timeout is how long one run may take. It is never zero.
	Timeout time.Duration

	files Patterns
}

// Covers reports whether the formatter is for the file at rel.
func (f *Formatter) Covers(rel string) bool {
	return f.files.Covers(rel)
}
