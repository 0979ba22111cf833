package analysis

import (
	"errors"

	"github.com/fixpack/fixpack/analysis/internal/rule"
	"github.com/fixpack/fixpack/analysis/internal/suppress"
	"github.com/fixpack/fixpack/internal/text"
)

// ErrTooManyFindings is the error for a text that has more than 100,000 findings. Those that comments suppress do not count.
var ErrTooManyFindings = errors.New("it has more than the limit of 100,000 findings; split it, " +
	"or list it in the policy under suppressions.paths, or under suppressions.rules for the rule that it keeps breaking")

// A reportLimit bounds the reports that one analysis holds. Ten megabytes of text can have millions, which would take gigabytes.
//
// The first [text.MaxFindings] are kept unseen. Past those it drops what comments silence, which takes the
// directives of the whole file, and counts the rest. So it holds twice the limit at most, and refuses no file within it.
type reportLimit struct {
	context *rule.Context
	checker *checker
	// kept counts the reports so far, less those that were dropped as silenced.
	kept int
	// across holds the directives that reach between pieces, once they are needed.
	across *suppress.Set

	// These are about the piece of pass.
	pass   *rule.Pass
	inside *suppress.Set
}

// isExceeded reports whether the file is known to have too many findings. If it is false, it may still have.
func (l *reportLimit) isExceeded() bool { return l.kept > 2*text.MaxFindings }

// keeps reports whether a report of the pass is to be kept.
func (l *reportLimit) keeps(pass *rule.Pass, r *report) bool {
	if l.isExceeded() || l.kept >= text.MaxFindings && l.isSilenced(pass, r) {
		return false
	}
	l.kept++
	return true
}

func (l *reportLimit) isSilenced(pass *rule.Pass, r *report) bool {
	if l.across == nil {
		l.across = suppress.Across(l.context.File.Parts, func(part int) suppress.Piece { return l.directivesOf(part, pass) })
	}
	if l.pass != pass {
		l.pass = pass
		l.inside = pass.Suppressions.Inside()
	}
	// What is kept of this piece now depends on the others.
	_, offset := pass.File()
	return r.isSilencedBy(l.inside, 0) || r.isSilencedBy(l.across, offset)
}

// directivesOf reads the directives of the part at an index, unless they are those of the current pass.
func (l *reportLimit) directivesOf(part int, current *rule.Pass) suppress.Piece {
	piece := l.context.File.Parts[part].Piece
	if piece == current.Piece {
		return current.Suppressions
	}
	facts, _ := l.checker.prepare(piece)
	pass := l.context.NewPass(part, facts)
	return readSuppressions(pass, text.NewMapper(pass.Text))
}
