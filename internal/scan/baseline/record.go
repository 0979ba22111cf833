package baseline

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/lazy"
	"github.com/fixpack/fixpack/internal/project/catalog"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

// A record is a finding that waits for its partner on the other side.
type record struct {
	*analysis.Finding
	path     string
	text     *Text
	index    int // among its version's findings
	isPaired bool
}

func recordsOf(v Version) []*record {
	records := make([]*record, len(v.Findings))
	for i := range v.Findings {
		records[i] = &record{Finding: &v.Findings[i], path: v.Path, text: v.Text, index: i}
	}
	return records
}

// line and lastLine count from 0.
func (r *record) line() int     { return r.text.mapper.Line(r.Start) }
func (r *record) lastLine() int { return r.text.mapper.Line(max(r.Start, r.End-1)) }

// scope returns the path of the function or class around the finding, or "".
func (r *record) scope() string { return syntax.WithoutRepeatNumbers(cmp.Or(r.Function, r.Class)) }

// message returns the finding's message without what may change while the finding stays the same:
// numbers, as in "redefined from line 12", and the names in renamed.
func (r *record) message(renamed wordSet) string {
	var b strings.Builder
	for _, token := range tokensOf(plainLine(r.Message)) {
		if isDigit(token[0]) || renamed[token] {
			token = anyName
		}
		b.WriteString(token)
	}
	return b.String()
}

// flaggedWords returns the words from the finding's start to its end, in lower case. That leaves out what formatters change.
func (r *record) flaggedWords(renamed wordSet) (words []string) {
	for _, token := range tokensOf(r.text.src[r.Start:min(r.End, r.Start+maxCode)]) {
		if hasWord(token) {
			words = append(words, strings.ToLower(renamed.read(token)))
		}
	}
	return words
}

// marksTheSameAs reports whether a finding can be an old one at the same place. It can if words have only been added, as
// to an import, or only removed. A replaced word makes another finding of eval(a), but not of a long block.
func (r *record) marksTheSameAs(old *record, renamed wordSet) bool {
	const longBlock, leastShare = 4, 0.8
	if r.isGate() {
		return true
	}
	before, now := old.flaggedWords(renamed), r.flaggedWords(renamed)
	kept := len(before)
	for _, change := range text.DiffLines(before, now) {
		kept -= change.OldEnd - change.OldStart
	}
	isLong := old.lastLine()-old.line()+1 >= longBlock
	return kept == min(len(before), len(now)) || isLong && shareOf(kept, len(before), len(now)) >= leastShare
}

// isAboutWholeFile reports whether the finding stands where it does only because it has to stand somewhere.
func (r *record) isAboutWholeFile() bool {
	isAtEdge := r.End <= len(text.BOM) && r.Column == 1 && r.EndColumn == 1 || r.End == len(r.text.src)
	return isAtEdge && !hasWord(r.text.src[r.Start:r.End]) || catalog.IsFileGate(r.Source, r.Rule)
}

// isGate reports whether the finding's rule limits a figure.
func (r *record) isGate() bool {
	return r.Measured > 0 || catalog.IsGate(r.Source, r.Rule)
}

// isGateOfScope reports whether the finding is the gate of the function or class that it is in, and not of an anonymous function there.
func (r *record) isGateOfScope() bool {
	return r.isGate() && !r.isAboutWholeFile() && r.isOnHeader()
}

// isOnHeader reports whether the finding is on a line that names its function or class.
func (r *record) isOnHeader() bool { return wordsOf(r.text.lines[r.line()])[lastName(r.scope())] }

// firstFigure finds the first number that is no part of a name.
var firstFigure = lazy.Regexp(`(?:^|[\s(])(\d+)\b`)

// figure returns what a gate measured, or 0 for any other rule. A linter tells it only in its message:
// the Measured of its finding is that of a built-in twin, which may count otherwise.
func (r *record) figure() int {
	if r.Source == "" || !r.isGate() {
		return r.Measured
	}
	match := firstFigure().FindStringSubmatch(r.Message)
	if match == nil {
		return 0
	}
	n, _ := strconv.Atoi(match[1]) // a number that is too large gives the largest
	return n
}

// isOnRenamedHeader reports whether the finding is on the line that names its function, and only one side has that name.
// Such a line looks like the first of any other function, so it says nothing of where the finding has gone.
func (r *record) isOnRenamedHeader(renamed wordSet) bool {
	return renamed[lastName(r.scope())] && r.isOnHeader()
}

// hasArrived reports whether the function of a present finding has its line more often than in the earlier text.
func (r *record) hasArrived(before *Text) bool {
	line := r.text.lines[r.line()]
	scope := r.text.scopeOfLine(r.line())
	return r.text.linesByScope()[scope][line] > before.linesByScope()[scope][line]
}

// hasLeft reports whether the line of an old finding is gone from its function in the present text.
// It is not if that function has gained a line with most of its words, since then it was edited where it stood.
func (r *record) hasLeft(now *Text) bool {
	line := r.text.lines[r.line()]
	scope := r.text.scopeOfLine(r.line())
	had, has := r.text.linesByScope()[scope], now.linesByScope()[scope]
	if hasWord(line) && has[line] >= had[line] {
		return false
	}
	for other, count := range has {
		if count > had[other] && resembles(other, line) {
			return false
		}
	}
	return true
}
