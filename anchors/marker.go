package anchors

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/fixpack/fixpack/internal/text"
)

const (
	keyword     = "ANCHOR:"
	startSuffix = "_START"
	endSuffix   = "_END"
)

// A marker is one comment that opens or closes an anchor.
type marker struct {
	name  string
	opens bool
	line  int // from 0
}

// A pair is the two markers of one anchor.
type pair struct {
	name        string
	first, last int // lines, from 0
}

// A ProblemKind says what is wrong with a marker.
type ProblemKind string

// The kinds of problem. An unpaired marker makes no anchor; the other two still do.
const (
	Unpaired  ProblemKind = "unpaired"
	Crossed   ProblemKind = "crossed"
	Duplicate ProblemKind = "duplicate"
)

// A Problem is a fault in a file's markers.
type Problem struct {
	Kind ProblemKind
	// Name is the anchor's, and Line, from 1, is the marker's.
	Name    string
	Line    int
	Message string
}

// Check returns the problems with a file's markers, in line order.
func Check(path, src string) []Problem {
	// This runs on every keystroke, and most files need no parse to be cleared.
	if !strings.Contains(src, keyword) {
		return nil
	}
	_, problems := pairMarkers(readSource(path, src).markers())
	return problems
}

// parseMarker reads a comment, with its delimiters, that holds a marker and no
// other words. So prose that quotes a marker is not one.
func parseMarker(comment string) (m marker, ok bool) {
	before, after, _ := strings.Cut(comment, keyword)
	label, closer, _ := strings.Cut(after, "===")
	opener, ruled := strings.CutSuffix(strings.TrimSpace(before), "===")
	opener = strings.TrimSpace(strings.TrimRight(opener, "="))
	label, closed := strings.TrimSpace(label), len(label) < len(after)
	if !ruled || !closed || !isOpener(opener) || !isDelimiter(closer) || strings.ContainsFunc(label, unicode.IsSpace) {
		return m, false
	}
	if m.name, m.opens = strings.CutSuffix(label, startSuffix); !m.opens {
		m.name = strings.TrimSuffix(label, endSuffix)
	}
	return m, m.name != "" && m.name != label
}

func isOpener(s string) bool {
	return s == `"` || strings.EqualFold(s, "REM") || s != "" && isDelimiter(s)
}

func isDelimiter(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return isWordRune(r) || r == '`' || r == '"' })
}

// pairMarkers matches each END with the latest open START of its name, and returns
// the pairs in the order of their STARTs.
func pairMarkers(markers []marker) (pairs []pair, problems []Problem) {
	open := map[string][]int{}
	for _, m := range markers {
		switch starts := open[m.name]; {
		case m.opens:
			open[m.name] = append(starts, m.line)
		case len(starts) > 0:
			pairs = append(pairs, pair{m.name, starts[len(starts)-1], m.line})
			open[m.name] = starts[:len(starts)-1]
		default:
			problems = append(problems, problem(Unpaired, m.name, m.line, "ends but never starts: add its START marker above, or delete this one"))
		}
	}
	for name, starts := range open {
		for _, line := range starts {
			problems = append(problems, problem(Unpaired, name, line, "starts but never ends: add its END marker below, or delete this one"))
		}
	}
	slices.SortFunc(pairs, func(a, b pair) int { return cmp.Compare(a.first, b.first) })
	problems = slices.Concat(problems, duplicates(pairs), crossings(pairs))
	slices.SortStableFunc(problems, func(a, b Problem) int { return cmp.Compare(a.Line, b.Line) })
	return pairs, problems
}

func duplicates(pairs []pair) (problems []Problem) {
	firstLine := map[string]int{}
	for _, p := range pairs {
		if line, taken := firstLine[p.name]; taken {
			problems = append(problems, problem(Duplicate, p.name, p.first, fmt.Sprintf("is already marked at line %d: rename one of them", line+1)))
		} else {
			firstLine[p.name] = p.first
		}
	}
	return problems
}

func crossings(pairs []pair) (problems []Problem) {
	var open []pair
	for _, p := range pairs {
		for len(open) > 0 && open[len(open)-1].last < p.first {
			open = open[:len(open)-1]
		}
		if n := len(open) - 1; n >= 0 && open[n].last < p.last {
			fault := fmt.Sprintf("starts inside %s but ends after it: move this marker above line %d", text.Printable(open[n].name), open[n].last+1)
			problems = append(problems, problem(Crossed, p.name, p.last, fault))
			continue
		}
		open = append(open, p)
	}
	return problems
}

func problem(kind ProblemKind, name string, line int, fault string) Problem {
	return Problem{Kind: kind, Name: name, Line: line + 1, Message: "Anchor " + text.Printable(name) + " " + fault + "."}
}
