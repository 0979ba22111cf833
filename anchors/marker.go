package anchors

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/internal/words"
)

const (
	markerKeyword = "ANCHOR:"
	startSuffix   = "_START"
	endSuffix     = "_END"
)

// A marker is one comment that opens or closes an anchor.
type marker struct {
	name  string
	opens bool
	line  int // from 0
}

// A markerPair is the two markers of one anchor.
type markerPair struct {
	name        string
	first, last int // lines, from 0
}

// A ProblemKind says what is wrong with a marker.
type ProblemKind string

// The kinds of problem. An unpaired marker makes no anchor; crossed and duplicate pairs still do.
const (
	// Unpaired is a START with no END, or an END with no START.
	Unpaired ProblemKind = "unpaired"
	// Crossed is a pair that starts inside another and ends after it.
	Crossed ProblemKind = "crossed"
	// Duplicate is a pair with the name of an earlier one.
	Duplicate ProblemKind = "duplicate"
)

// A Problem is a fault in a file's markers.
type Problem struct {
	// Kind says what is wrong.
	Kind ProblemKind
	// Name is the anchor's name.
	Name string
	// Line is the line of the faulty marker, counted from 1.
	Line int
	// Message is a sentence that states the fault and how to mend it.
	Message string
}

// Check returns the problems with a file's markers, in line order.
func Check(path, src string) []Problem {
	// This runs on every keystroke, so a file with no markers is not parsed.
	if !strings.Contains(src, markerKeyword) {
		return nil
	}
	_, problems := pairMarkers(readSource(path, src).markers())
	return problems
}

// parseMarker reads a comment, with its delimiters, that holds a marker and no
// other words. So prose that quotes a marker is not one.
func parseMarker(comment string) (m marker, ok bool) {
	before, after, _ := strings.Cut(comment, markerKeyword)
	opener, hasLeftBar := strings.CutSuffix(strings.TrimSpace(before), "===")
	label, closer, hasRightBar := strings.Cut(after, "===")
	if !hasLeftBar || !hasRightBar {
		return marker{}, false
	}
	opener = strings.TrimSpace(strings.TrimRight(opener, "="))
	label = strings.TrimSpace(label)
	if !isCommentOpener(opener) || !isPunctuation(closer) || strings.ContainsFunc(label, unicode.IsSpace) {
		return marker{}, false
	}
	if name, ok := strings.CutSuffix(label, startSuffix); ok {
		return marker{name: name, opens: true}, name != ""
	}
	name, ok := strings.CutSuffix(label, endSuffix)
	return marker{name: name}, ok && name != ""
}

// isCommentOpener reports whether s could begin a comment in some language.
func isCommentOpener(s string) bool {
	return s == `"` || strings.EqualFold(s, "REM") || s != "" && isPunctuation(s)
}

// isPunctuation reports whether s has no letter or digit, and no " or ` that could make the marker a quotation.
func isPunctuation(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return words.IsRune(r) || r == '`' || r == '"' })
}

// pairMarkers matches each END with the latest open START of its name, and returns
// the pairs in the order of their STARTs.
func pairMarkers(markers []marker) (pairs []markerPair, problems []Problem) {
	open := map[string][]int{}
	for _, m := range markers {
		starts := open[m.name]
		switch {
		case m.opens:
			open[m.name] = append(starts, m.line)
		case len(starts) > 0:
			pairs = append(pairs, markerPair{m.name, starts[len(starts)-1], m.line})
			open[m.name] = starts[:len(starts)-1]
		default:
			problems = append(problems, newProblem(Unpaired, m.name, m.line, "ends but never starts: add its START marker above, or delete this one"))
		}
	}
	for name, starts := range open {
		for _, line := range starts {
			problems = append(problems, newProblem(Unpaired, name, line, "starts but never ends: add its END marker below, or delete this one"))
		}
	}
	slices.SortFunc(pairs, func(a, b markerPair) int { return cmp.Compare(a.first, b.first) })
	problems = slices.Concat(problems, findDuplicates(pairs), findCrossings(pairs))
	slices.SortStableFunc(problems, func(a, b Problem) int { return cmp.Compare(a.Line, b.Line) })
	return pairs, problems
}

func findDuplicates(pairs []markerPair) (problems []Problem) {
	firstLine := map[string]int{}
	for _, p := range pairs {
		if line, taken := firstLine[p.name]; taken {
			problems = append(problems, newProblem(Duplicate, p.name, p.first, fmt.Sprintf("is already marked at line %d: rename one of them", line+1)))
		} else {
			firstLine[p.name] = p.first
		}
	}
	return problems
}

func findCrossings(pairs []markerPair) (problems []Problem) {
	var open []markerPair
	for _, p := range pairs {
		for len(open) > 0 && open[len(open)-1].last < p.first {
			open = open[:len(open)-1]
		}
		if n := len(open) - 1; n >= 0 && open[n].last < p.last {
			fault := fmt.Sprintf("starts inside %s but ends after it: move this marker above line %d", text.Printable(open[n].name), open[n].last+1)
			problems = append(problems, newProblem(Crossed, p.name, p.last, fault))
			continue
		}
		open = append(open, p)
	}
	return problems
}

// newProblem takes a line that counts from 0.
func newProblem(kind ProblemKind, name string, line int, fault string) Problem {
	return Problem{Kind: kind, Name: name, Line: line + 1, Message: "Anchor " + text.Printable(name) + " " + fault + "."}
}
