package anchors

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/text"
)

// These keep the details short enough for a model to read, and quick to find.
const (
	maxDetailed       = 50
	maxMatchingLines  = 3
	maxLineBytes      = 160
	maxSignatureBytes = 300
)

// A MatchingLine is a line of an anchor that has words of the request.
type MatchingLine struct {
	// Line counts from 1.
	Line int `json:"line"`
	// Text is the line without its indentation. A long one is cut short.
	Text string `json:"text"`
}

// A fileReader reads each file at most once. A file that cannot be read is empty.
type fileReader struct {
	read  func(path string) (string, error)
	files map[string][]string
}

// lines returns the lines from first to last, which count from 1, as far as the file has them.
func (f fileReader) lines(path string, first, last int) []string {
	lines, known := f.files[path]
	if !known {
		if src, err := f.read(path); err == nil {
			lines = text.Lines(strings.TrimPrefix(src, text.BOM))
		}
		f.files[path] = lines
	}
	last = min(last, len(lines))
	if first < 1 || first > last {
		return nil
	}
	return lines[first-1 : last]
}

// addDetails fills in what suggestions have only with [Options.Read]. chosen are their candidates.
func (r *ranking) addDetails(ix *Index, suggestions []Suggestion, chosen []*candidate, read func(string) (string, error)) {
	chosen = atMost(maxDetailed, chosen)
	files := fileReader{read, map[string][]string{}}
	graph := newCallGraph(ix, chosen, files)
	for i, c := range chosen {
		s := &suggestions[i]
		s.Signature = signatureOf(c, files)
		s.Lines = r.matchingLines(c, files)
		s.Callers, s.Tests = graph.callsOf(c)
	}
}

// signatureOf returns a candidate's signature on one line.
func signatureOf(c *candidate, files fileReader) string {
	var signature strings.Builder
	for _, line := range files.lines(c.doc.path, c.signatureLine, c.signatureEndLine) {
		line = strings.TrimSpace(line)
		if signature.Len() > 0 && !strings.HasSuffix(signature.String(), "(") && !strings.HasPrefix(line, ")") {
			signature.WriteByte(' ')
		}
		signature.WriteString(line)
	}
	return text.Shorten(strings.TrimSuffix(signature.String(), " {"), maxSignatureBytes)
}

// matchingLines returns the lines of c's own text that have the most of the request, in the file's order.
func (r *ranking) matchingLines(c *candidate, files fileReader) (best []MatchingLine) {
	z := newTokenizer()
	innermost := innermostByLine(c.doc.entries)
	worth := map[int]float64{}
	for i, content := range files.lines(c.doc.path, c.Line, c.EndLine) {
		line := c.Line + i
		inSignature := c.signatureLine <= line && line <= c.signatureEndLine
		if innermost[line] != c.index || inSignature || strings.Contains(content, markerKeyword) {
			continue
		}
		terms := z.terms(content)
		for _, m := range c.matches {
			if slices.Contains(terms, m.variant.term) {
				worth[line] += r.worth(m)
			}
		}
		if worth[line] > 0 {
			best = append(best, MatchingLine{line, text.Shorten(strings.TrimSpace(content), maxLineBytes)})
		}
	}
	slices.SortStableFunc(best, func(a, b MatchingLine) int { return cmp.Compare(worth[b.Line], worth[a.Line]) })
	best = atMost(maxMatchingLines, best)
	slices.SortFunc(best, func(a, b MatchingLine) int { return cmp.Compare(a.Line, b.Line) })
	return best
}
