package syntax

import (
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/lazy"
	"github.com/fixpack/fixpack/internal/syntax/python"
	"github.com/fixpack/fixpack/internal/text"
)

// The tags of Jinja and Django. One that stands for a value spoils its line. One that
// stands for a statement or a comment has any indentation, and so spoils the lines below too.
var (
	valueTag     = lazy.Regexp(`\{\{.*\}\}`)
	statementTag = lazy.Regexp(`\{%.*%\}|\{#.*#\}`)
)

// An errorOnLine is an error without its place, so that it stays the same when lines are added above.
type errorOnLine struct{ message, line string }

func (e errorOnLine) isPython2() bool { return python.IsPython2(e.message) }

func (e errorOnLine) hasStatementTag() bool { return statementTag().MatchString(e.line) }

func (e errorOnLine) hasTag() bool { return e.hasStatementTag() || valueTag().MatchString(e.line) }

// keepsToPythonDialect lets a file of Python 2 gain more Python 2, and a template more tags.
func keepsToPythonDialect(before, after *File) bool {
	isPython2, isTemplate := false, false
	old := map[errorOnLine]int{}
	for _, part := range before.Parts {
		for _, e := range errorsOnLines(part.Piece) {
			isPython2 = isPython2 || e.isPython2()
			isTemplate = isTemplate || e.hasTag()
			old[e]++
		}
	}
	if !isPython2 && !isTemplate {
		return false
	}
	for _, part := range after.Parts {
		errs := errorsOnLines(part.Piece)
		// A tag at the margin also cuts off the rest of the piece above it.
		isCutOff := strings.HasPrefix(after.Text[part.Offset+len(part.Text):], "{%")
		if isTemplate && (isCutOff || slices.ContainsFunc(errs, errorOnLine.hasStatementTag)) {
			continue
		}
		for _, e := range errs {
			switch {
			case isPython2 && e.isPython2(), isTemplate && e.hasTag():
			case old[e] > 0:
				old[e]--
			default:
				return false
			}
		}
	}
	return true
}

func errorsOnLines(p *Piece) (errs []errorOnLine) {
	// Only so much is read on each side of an error, since one long line may have thousands.
	const reach = 200
	for _, e := range p.Errors {
		start := max(0, e.Offset-reach)
		near, at := p.Text[start:min(len(p.Text), e.Offset+reach)], e.Offset-start
		errs = append(errs, errorOnLine{e.Message, near[text.LineStart(near, at):text.LineEnd(near, at)]})
	}
	return errs
}
