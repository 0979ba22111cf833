package analysis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/analysis/internal/suppress"
	"github.com/fixpack/fixpack/internal/fingerprint"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

// An assembler turns the pieces' reports into findings, with positions in the file.
type assembler struct {
	result *Result
	broken brokenCode
	// additions caches what the language's Provide returned for each need.
	additions map[string]addition
}

// An addition is the edits that add what a fix needs, such as an import. ok is false if it cannot be added.
type addition struct {
	edits []Edit
	ok    bool
}

// assemble fills in the findings and warnings from the results of the pieces.
func (r *Result) assemble() {
	count := 0
	for _, pr := range r.pieceResults {
		r.Warnings = append(r.Warnings, pr.warnings...)
		count += len(pr.reports)
	}
	if count == 0 {
		return
	}
	a := assembler{result: r, broken: findBrokenCode(r.file), additions: map[string]addition{}}
	r.Findings = make([]Finding, 0, count)
	keys := make([]fingerprint.Key, 0, count)
	across := suppress.Across(r.file.Parts, func(i int) suppress.Piece { return r.pieceResults[i].suppressions })
	line := 1
	for i, pr := range r.pieceResults {
		advice := pr.adviceAt(line)
		for j := range pr.reports {
			if found := &pr.reports[j]; !found.isSilencedBy(across, r.file.Parts[i].Offset) {
				f := a.finding(found, r.file.Parts[i].Offset, line)
				f.Advice = advice[j]
				r.Findings = append(r.Findings, f)
				keys = append(keys, fingerprint.Key{Rule: f.Rule, Scope: cmp.Or(f.Function, f.Class), Snippet: found.snippet})
			}
		}
		line += pr.lineCount
	}
	for i, id := range fingerprint.IDs(r.checker.path, keys) {
		r.Findings[i].ID = id
	}
}

// finding returns the finding for a report whose piece begins at that offset and line.
func (a *assembler) finding(r *report, offset, line int) Finding {
	file := a.result.file
	f := Finding{
		Rule: r.rule.ID, Path: a.result.checker.path, Message: r.Message,
		Severity: cmp.Or(r.Severity, r.rule.Severity), Complexity: r.rule.Complexity,
		Start: offset + r.Start, End: offset + r.End,
		Line: line + r.line, Column: r.column + 1, EndLine: line + r.endLine, EndColumn: r.endColumn + 1,
		Measured: r.Measured, Limit: r.Limit,
	}
	f.clampToLastLine(file.Text)
	// A byte order mark takes up no column.
	if f.Line == 1 && strings.HasPrefix(file.Text, text.BOM) {
		f.Column = max(1, f.Column-1)
		if f.EndLine == 1 {
			f.EndColumn = max(1, f.EndColumn-1)
		}
	}
	f.Function, f.Class = syntax.EnclosingNames(file.Scopes(), f.Start)
	if r.Fix != nil && !a.broken.covers(f.Start) {
		f.Fix = a.fix(r, offset)
	}
	return f
}

// clampToLastLine moves a position after the final line end, where there is no line, to the end of the last one.
func (f *Finding) clampToLastLine(src string) {
	if f.End < len(src) || f.EndColumn > 1 || f.EndLine == 1 {
		return
	}
	body := text.TrimEOL(src)
	lastLine := body[strings.LastIndexAny(body, "\r\n")+1:]
	f.EndLine--
	f.EndColumn = 1 + text.UTF32.Width(lastLine)
	if f.Line > f.EndLine {
		f.Line, f.Column = f.EndLine, f.EndColumn
	}
}

// fix returns a report's fix with offsets in the file, and with the imports that it needs.
// It returns nil if one of those cannot be added.
func (a *assembler) fix(r *report, offset int) *Fix {
	edits := make([]Edit, len(r.Fix.Edits))
	for i, edit := range r.Fix.Edits {
		edits[i] = Edit{Start: offset + edit.Start, End: offset + edit.End, New: edit.New}
	}
	for _, need := range r.Fix.Needs {
		added := a.provide(need)
		if !added.ok {
			return nil
		}
		edits = append(edits, added.edits...)
	}
	if len(edits) > 1 {
		merged, ok := text.Merge(edits)
		if !ok {
			return nil
		}
		edits = merged
	}
	return &Fix{Title: r.Fix.Title, Safety: cmp.Or(r.Fix.Safety, r.rule.Safety), Edits: edits}
}

// provide asks the language for the edits that meet a need, once for each need.
func (a *assembler) provide(need string) addition {
	added, known := a.additions[need]
	if !known {
		c := a.result.checker
		added.edits, added.ok = c.language.Provide(a.result.file, &c.settings, need)
		a.additions[need] = added
	}
	return added
}

// placedAdvice is the advice of each report of a piece, with the line numbers that it has while the piece begins at line.
type placedAdvice struct {
	line      int
	sentences [][]string
}

// adviceAt returns the advice of each report, if the piece begins at that line. Most edits move no piece to another line.
func (pr *pieceResult) adviceAt(line int) [][]string {
	if len(pr.reports) == 0 {
		return nil
	}
	if known := pr.advice.Load(); known != nil && known.line == line {
		return known.sentences
	}
	sentences := make([][]string, len(pr.reports))
	for i := range pr.reports {
		sentences[i] = slices.Clip(pr.reports[i].adviceAt(line))
	}
	pr.advice.Store(&placedAdvice{line, sentences})
	return sentences
}

// adviceAt returns the report's advice with each "{lines}" filled in. The piece begins at that line.
func (r *report) adviceAt(line int) []string {
	var sentences []string
	ranges := r.adviceLines
	for _, advice := range r.Advice {
		sentence := advice.Text
		for _, lines := range ranges[:len(advice.Spans)] {
			where := fmt.Sprintf("lines %d-%d", line+lines.first, line+lines.last)
			if lines.first == lines.last {
				where = fmt.Sprintf("line %d", line+lines.first)
			}
			sentence = strings.Replace(sentence, "{lines}", where, 1)
		}
		sentences = append(sentences, sentence)
		ranges = ranges[len(advice.Spans):]
	}
	return sentences
}
