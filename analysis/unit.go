package analysis

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/analysis/internal/rule"
	"github.com/fixpack/fixpack/analysis/internal/suppress"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

// A unit is what the rules made of one piece. It holds no position in the file,
// so later results share it as it is.
type unit struct {
	piece   *syntax.Piece
	exports []rule.Binding

	place    place
	asked    map[string]bool
	readFile bool

	reports      []report
	warnings     []string
	loadGap      *syntax.Gap
	suppressions suppress.Piece
	lineCount    int
}

// A place is what a pass is told about the file around its piece.
type place struct{ first, last, script bool }

// A report is a rule's report with what can be worked out within the piece.
type report struct {
	rule.Report
	rule                             *rule.Rule
	line, column, endLine, endColumn int // from 0
	adviceLines                      [][2]int
	evidence                         string
}

// holds reports whether the unit's reports are still right at that place, after those names were rebound.
func (u *unit) holds(at place, rebound map[string]bool) bool {
	// A last line with no line end borrows the line end of the piece above.
	if borrowsEOL := u.lineCount == 0; u.place != at || u.readFile || borrowsEOL {
		return false
	}
	few, many := rebound, u.asked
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
func (u *unit) finish(pass *rule.Pass) {
	u.asked, u.readFile = pass.Outcome().Asked, pass.Outcome().ReadFile
	u.warnings = append(u.warnings, pass.Outcome().Warnings...)
	lines := text.NewMapper(u.piece.Text)
	u.lineCount = lines.LineCount() - 1
	slices.SortStableFunc(u.reports, func(a, b report) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), strings.Compare(a.rule.ID, b.rule.ID))
	})
	starts, ends := lines.Cursor(text.UTF32), lines.Cursor(text.UTF32)
	for i := range u.reports {
		r := &u.reports[i]
		r.line, r.column = starts.Position(r.Start)
		r.endLine, r.endColumn = ends.Position(r.End)
		r.evidence = evidence(lines, r)
		for _, advice := range r.Advice {
			for _, span := range advice.Spans {
				r.adviceLines = append(r.adviceLines, [2]int{lines.Line(span.Start), lines.Line(max(span.Start, span.End-1))})
			}
		}
	}
	if isGenerated(pass) {
		u.reports = nil
	}
	u.suppressions = readSuppressions(pass, lines)
	inside := u.suppressions.Inside()
	u.reports = slices.DeleteFunc(u.reports, func(r report) bool { return r.isSilencedBy(inside, 0) })
}

// matchUnits gives each part the old unit of the same piece, or nil. The parts outside
// from:to are the old ones in their old order; replaced is what stood between them.
func matchUnits(old []*unit, parts []syntax.Part) (units []*unit, from, to int, replaced []*unit) {
	units = make([]*unit, len(parts))
	for to = len(parts); from < to && len(old) > 0 && old[0].piece == parts[from].Piece; from++ {
		units[from], old = old[0], old[1:]
	}
	for ; from < to && len(old) > 0 && old[len(old)-1].piece == parts[to-1].Piece; to-- {
		units[to-1], old = old[len(old)-1], old[:len(old)-1]
	}
	byPiece := make(map[*syntax.Piece]*unit, len(old))
	for _, u := range old {
		byPiece[u.piece] = u
	}
	for i := from; i < to; i++ {
		units[i] = byPiece[parts[i].Piece]
	}
	return units, from, to, old
}

func exportsOf(units []*unit) []rule.Binding {
	var all []rule.Binding
	for _, u := range units {
		all = append(all, u.exports...)
	}
	return all
}

func mergeBindings(bindings []rule.Binding) map[string][]string {
	// A name with this many meanings has none that a rule could use.
	const enough = 8
	globals := make(map[string][]string, len(bindings))
	for _, b := range bindings {
		if values := globals[b.Name]; len(values) < enough && !slices.Contains(values, b.Value) {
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
