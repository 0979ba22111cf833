package analysis

import (
	"cmp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/fixpack/fixpack/analysis/internal/rule"
	"github.com/fixpack/fixpack/analysis/internal/suppress"
	"github.com/fixpack/fixpack/internal/fingerprint"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

// A pieceResult is what the rules found in one piece. It holds no offset or line
// of the file, so later results can share it when the piece has moved.
type pieceResult struct {
	piece   *syntax.Piece
	exports []rule.Binding

	// These are what the reports depend on, besides the piece. See rule.Outcome.
	position piecePosition
	asked    map[string]bool
	readFile bool

	reports  []report
	warnings []string
	// loadGap is where loading stopped, in a language that has no grammar.
	loadGap      *syntax.Gap
	suppressions suppress.Piece
	// lineCount is the number of line ends in the piece.
	lineCount int
	// advice is the last answer of adviceAt.
	advice atomic.Pointer[placedAdvice]
}

// A piecePosition is what a piece's reports depend on in the file around it.
type piecePosition struct {
	// first and last say that the piece begins the file, and that it ends it.
	first, last bool
	// script says that the file has a shebang, and generated that a tool wrote it.
	script, generated bool
	// eol is the line end that the file gives to new lines in all its pieces, if it does.
	eol string
	// runs holds the piece's place in the runs of the team's queries.
	runs placesInRuns
}

// A report is a rule's report, with its lines and columns within the piece.
type report struct {
	rule.Report
	rule                             *rule.Rule
	line, column, endLine, endColumn int // from 0
	// adviceLines holds the lines of each span of the advice, in order.
	adviceLines []lineRange
	// snippet goes into the finding's ID.
	snippet string
}

// A lineRange holds the first and the last line of a span, from 0.
type lineRange struct{ first, last int }

// isCurrent reports whether the reports are still right, now that the piece is
// at that position and the file-wide names in changed have other values.
func (pr *pieceResult) isCurrent(at piecePosition, changed map[string]bool) bool {
	// A last line with no line end borrows the line end of the piece above.
	borrowsEOL := pr.lineCount == 0
	if pr.position != at || pr.readFile || borrowsEOL {
		return false
	}
	// Loop over the smaller of the two sets.
	few, many := changed, pr.asked
	if len(few) > len(many) {
		few, many = many, few
	}
	for name := range few {
		if many[name] {
			return false
		}
	}
	return true
}

// finish orders and locates the reports, and drops those that the piece's comments suppress.
func (pr *pieceResult) finish(pass *rule.Pass, lines *text.Mapper) {
	slices.SortStableFunc(pr.reports, func(a, b report) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), strings.Compare(a.rule.ID, b.rule.ID))
	})
	// A query's match of a whole class goes on into later pieces.
	if slices.ContainsFunc(pr.reports, func(r report) bool { return r.End > len(pass.Text) }) {
		lines = pr.followIntoLaterPieces(pass)
	}
	outcome := pass.Outcome()
	pr.asked = outcome.Asked
	pr.readFile = outcome.ReadFile
	pr.warnings = append(pr.warnings, outcome.Warnings...)
	starts, ends := lines.Cursor(text.UTF32), lines.Cursor(text.UTF32)
	for i := range pr.reports {
		r := &pr.reports[i]
		r.line, r.column = starts.Position(r.Start)
		r.endLine, r.endColumn = ends.Position(r.End)
		r.snippet = fingerprint.Snippet(lines.Text(), lines.LineStart(r.line), r.Start, r.End)
		for _, advice := range r.Advice {
			for _, span := range advice.Spans {
				r.adviceLines = append(r.adviceLines, lineRange{lines.Line(span.Start), lines.Line(max(span.Start, span.End-1))})
			}
		}
	}
	pr.suppressions = pass.Suppressions
	inside := pr.suppressions.Inside()
	pr.reports = slices.DeleteFunc(pr.reports, func(r report) bool { return r.isSilencedBy(inside, 0) })
}

// followIntoLaterPieces drops the reports that go on past the piece and are
// suppressed there. It returns the lines of the file from the piece's start.
func (pr *pieceResult) followIntoLaterPieces(pass *rule.Pass) *text.Mapper {
	file, offset := pass.File()
	end := offset + slices.MaxFunc(pr.reports, func(a, b report) int { return cmp.Compare(a.End, b.End) }).End
	for _, part := range file.Parts[file.PartAt(offset)+1 : file.PartAt(end-1)+1] {
		inside := suppress.Read(file.Language, part.Piece, text.NewMapper(part.Text), part.Comments, nil).Inside()
		pr.reports = slices.DeleteFunc(pr.reports, func(r report) bool { return r.isSilencedBy(inside, offset-part.Offset) })
	}
	return text.NewMapper(file.Text[offset:end])
}

// reuseResults returns, for each part, the old result for the same piece, or nil if the piece is new.
// The results before from, and from to on, are the old ones in their old order.
// replaced is what old had between those two runs.
func reuseResults(old []*pieceResult, parts []syntax.Part) (results []*pieceResult, from, to int, replaced []*pieceResult) {
	results = make([]*pieceResult, len(parts))
	to = len(parts)
	for from < to && len(old) > 0 && old[0].piece == parts[from].Piece {
		results[from] = old[0]
		old = old[1:]
		from++
	}
	for from < to && len(old) > 0 && old[len(old)-1].piece == parts[to-1].Piece {
		results[to-1] = old[len(old)-1]
		old = old[:len(old)-1]
		to--
	}
	byPiece := make(map[*syntax.Piece]*pieceResult, len(old))
	for _, pr := range old {
		byPiece[pr.piece] = pr
	}
	for i := from; i < to; i++ {
		results[i] = byPiece[parts[i].Piece]
	}
	return results, from, to, old
}

func exportsOf(pieceResults []*pieceResult) []rule.Binding {
	var all []rule.Binding
	for _, pr := range pieceResults {
		all = append(all, pr.exports...)
	}
	return all
}

// mergeBindings returns the distinct values of each name, in order.
func mergeBindings(bindings []rule.Binding) map[string][]string {
	// No rule can use a name that has this many values, so more need not be kept.
	const maxValues = 8
	globals := make(map[string][]string, len(bindings))
	for _, b := range bindings {
		switch values := globals[b.Name]; {
		case b.Replaces:
			globals[b.Name] = []string{b.Value}
		case len(values) < maxValues && !slices.Contains(values, b.Value):
			globals[b.Name] = append(values, b.Value)
		}
	}
	return globals
}

func changedNames(before, after map[string][]string) map[string]bool {
	names := map[string]bool{}
	for name, values := range after {
		if !slices.Equal(values, before[name]) {
			names[name] = true
		}
	}
	for name := range before {
		if after[name] == nil {
			names[name] = true
		}
	}
	return names
}
