package rule

import (
	"github.com/fixpack/fixpack/analysis/internal/suppress"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

// A Context is what the passes over one file share.
type Context struct {
	// Path is the file's path from the project's root, with forward slashes.
	Path string
	// Settings come from the policy.
	Settings *Settings
	// File is the whole parsed file.
	File *syntax.File
	// Globals holds the values that the file's pieces export under each name.
	Globals map[string][]string

	eolOfFile string         // set on first use
	memo      map[string]any // the results of FromFile, by key
}

// A Pass shows one piece to the rules and collects their reports.
type Pass struct {
	// Piece is the text and tree to check. The offsets in reports count from its start.
	*syntax.Piece
	// Path is the file's path from the project's root, with forward slashes.
	Path string
	// Language is the file's language.
	Language *syntax.Language
	// Settings come from the policy.
	Settings *Settings
	// Facts is what the language's Prepare returned.
	Facts any
	// First says that the piece begins the file.
	First bool
	// Last says that the piece ends the file.
	Last bool
	// Script says that the file begins with a shebang.
	Script bool
	// EOL is the line end for new lines.
	EOL string
	// Suppressions holds the directives in the piece's comments.
	Suppressions suppress.Piece
	// Report records a finding.
	Report func(Report)

	context *Context
	offset  int
	outcome Outcome
}

// An Outcome is what a pass could not do, and what its reports depended on beyond the piece.
type Outcome struct {
	// Warnings say why a rule could not do all its work.
	Warnings []string
	// Asked holds the names that were looked up with Global.
	Asked map[string]bool
	// ReadFile says that File or FromFile was called, so an edit anywhere may change the reports.
	ReadFile bool
}

// NewPass returns the pass for the file's part at index.
func (c *Context) NewPass(index int, facts any) *Pass {
	part := c.File.Parts[index]
	return &Pass{
		Piece: part.Piece, Path: c.Path, Language: c.File.Language, Settings: c.Settings, Facts: facts,
		First: index == 0, Last: index == len(c.File.Parts)-1, Script: HasShebang(c.File.Text), EOL: c.eol(part),
		context: c, offset: part.Offset,
	}
}

// FileEOL returns the line end for new lines in all pieces, or "" in a language whose pieces each have their own.
func (c *Context) FileEOL() string {
	if c.eolOfFile == "" && !c.File.Language.PiecesStandAlone {
		c.eolOfFile = text.EOL(c.File.Text)
	}
	return c.eolOfFile
}

// eol takes the line end from the file, from the piece or, for a last line that has none, from the line above.
func (c *Context) eol(part syntax.Part) string {
	if eol := c.FileEOL(); eol != "" {
		return eol
	}
	if text.LineEnd(part.Text, 0) < len(part.Text) {
		return text.EOL(part.Text)
	}
	above := c.File.Text[:part.Offset]
	return text.EOL(above[len(text.TrimEOL(above)):])
}

// HasShebang reports whether src begins with "#!".
func HasShebang(src string) bool { return syntax.Interpreter(src) != "" }

// Warn tells the user that a rule's findings are missing, and why.
func (p *Pass) Warn(message string) { p.outcome.Warnings = append(p.outcome.Warnings, message) }

// Outcome returns what the pass has collected.
func (p *Pass) Outcome() *Outcome { return &p.outcome }

// Global returns the values that the file's pieces bind to name, in order and without repeats.
func (p *Pass) Global(name string) []string {
	if p.outcome.Asked == nil {
		p.outcome.Asked = map[string]bool{}
	}
	p.outcome.Asked[name] = true
	return p.context.Globals[name]
}

// File returns the whole file and the piece's offset in it. The piece is then checked again after every edit.
func (p *Pass) File() (file *syntax.File, offset int) {
	p.outcome.ReadFile = true
	return p.context.File, p.offset
}

// FromFile returns the result of compute for the whole file, and the piece's offset in the file. The result is
// cached under key for one analysis. A piece whose rules call FromFile is checked again after every edit.
func FromFile[T any](p *Pass, key string, compute func(*syntax.File) T) (result T, offset int) {
	file, offset := p.File()
	c := p.context
	if _, ok := c.memo[key]; !ok {
		if c.memo == nil {
			c.memo = map[string]any{}
		}
		c.memo[key] = compute(file)
	}
	return c.memo[key].(T), offset
}
