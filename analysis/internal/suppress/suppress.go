// Package suppress reads the comments that silence findings: fixpack's own, and those of
// the linters that have the same rules. Such a comment is a directive, and each tool's syntax
// for them is a dialect, with a file of its own. A directive covers the code that it would
// cover in that tool, and counts only in the languages that the tool checks.
//
// The package also tells how each directive is written: which rules it names, and what reason it gives.
package suppress

import (
	"math"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

// A dialect finds one tool's directives in a piece.
type dialect func(*source) []directive

// dialects holds the other tools' dialects. [syntax.Language.Linters] says which count in a language.
var dialects = map[syntax.Linter]dialect{
	syntax.Flake8:     readNoqa,
	syntax.Ruff:       readRuff,
	syntax.Bandit:     readBandit,
	syntax.Pylint:     readPylint,
	syntax.ShellCheck: readShellCheck,
	syntax.GoLinters:  readGoLinters,
	syntax.ESLint:     readESLint,
	syntax.Biome:      readBiome,
	syntax.ClangTidy:  readClangTidy,
	syntax.Mypy:       readPythonTypes,
	syntax.TypeScript: readTypeScript,
}

// A Rule is what a directive can name.
type Rule struct {
	// ID is the rule's full ID.
	ID string
	// Aliases are other linters' codes for the rule, in upper case.
	Aliases []string
}

// A selector reports whether a directive is about a rule.
type selector func(Rule) bool

func everyRule(Rule) bool { return true }

func noRule(Rule) bool { return false }

// hasAlias selects the rules that another linter has too.
func hasAlias(r Rule) bool { return len(r.Aliases) > 0 }

// withAlias selects the rules that have one of the codes, in any case.
func withAlias(codes ...string) selector {
	return withAliasThat(func(alias string) bool {
		return slices.ContainsFunc(codes, func(code string) bool { return strings.EqualFold(code, alias) })
	})
}

func withAliasThat(matches func(alias string) bool) selector {
	return func(r Rule) bool { return slices.ContainsFunc(r.Aliases, matches) }
}

// A directive is one suppression, with offsets in its piece.
type directive struct {
	spelling
	selects selector
	kind    kind
	// span is the text in which findings must begin to be silenced.
	span syntax.Span
	// rangeKey links a rangeStart to the rangeEnd that can end it: the two have the same key.
	rangeKey string
	// indent, if not zero, is the indentation of the Python block at whose end a rangeStart ends by itself.
	indent int
}

// A kind says which findings a directive silences, given its span.
type kind int

const (
	// local silences the findings that begin in its span.
	local kind = iota
	// anyLine also silences a finding that begins above its span and goes on into it.
	// Linters differ in which line of a call they point at, and formatters move comments within it.
	anyLine
	// lastLine is anyLine for a comment that names no rule: the finding must end in its span.
	lastLine
	// wholeFile silences findings anywhere, and has no span.
	wholeFile
	// rangeStart silences its span, which may go on past the piece. A rangeEnd within the span cuts it short.
	rangeStart
	rangeEnd
)

// endOfFile ends a span that does not end in its piece.
const endOfFile = math.MaxInt32

// A Piece holds the directives of one piece of a file.
type Piece struct {
	inside   []directive
	crossing []directive // those that may reach other pieces
	own      []directive // those of fixpack's own comments, which are in one of the other lists too
}

// Read finds the directives among a piece's comments. In a language with no grammar,
// reaches may give the end of the text that a comment applies to.
func Read(lang *syntax.Language, piece *syntax.Piece, lines *text.Mapper, comments []syntax.Span, reaches map[syntax.Span]int) Piece {
	var p Piece
	if len(comments) == 0 {
		return p
	}
	s := &source{Piece: piece, language: lang, lines: lines, comments: comments, reaches: reaches}
	s.lowerComments = joinInLowerCase(piece.Text, comments)
	p.own = readFixpack(s)
	p.add(p.own)
	for _, linter := range lang.Linters {
		p.add(dialects[linter](s))
	}
	return p
}

func (p *Piece) add(directives []directive) {
	for _, d := range directives {
		switch d.kind {
		case wholeFile, rangeStart, rangeEnd:
			p.crossing = append(p.crossing, d)
		default:
			p.inside = append(p.inside, d)
		}
	}
}

// Inside returns the directives that end within the piece. Their offsets are the piece's.
func (p Piece) Inside() *Set { return &Set{directives: p.inside} }

// Across returns the directives that can reach from one piece into others. Their offsets are
// the file's. pieceAt returns the result of Read for the part at an index.
func Across(parts []syntax.Part, pieceAt func(int) Piece) *Set {
	set := &Set{}
	blockEnds := map[int]int{} // by indentation, so that a class is walked once
	for i, part := range parts {
		for _, d := range pieceAt(i).crossing {
			d.span.Start += part.Offset
			switch {
			case d.span.End != endOfFile:
				d.span.End += part.Offset
			case d.indent > 0:
				if blockEnds[d.indent] <= part.Offset {
					blockEnds[d.indent] = endOfBlock(parts, i, d.indent)
				}
				d.span.End = blockEnds[d.indent]
			}
			set.directives = append(set.directives, d)
		}
	}
	return set
}
