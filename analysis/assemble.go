package analysis

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/fixpack/fixpack/analysis/internal/suppress"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

// An assembler gives the units' reports their places in the file.
type assembler struct {
	*Result
	damage   damage
	provided map[string]provision
}

type provision struct {
	edits []Edit
	ok    bool
}

func (r *Result) assemble() {
	count := 0
	for _, u := range r.units {
		r.Warnings = append(r.Warnings, u.warnings...)
		count += len(u.reports)
	}
	if count == 0 {
		return
	}
	a := assembler{r, surveyDamage(r.file), map[string]provision{}}
	r.Findings = make([]Finding, 0, count)
	evidence := make([]string, 0, count)
	across := suppress.Across(r.file.Parts, func(i int) suppress.Piece { return r.units[i].suppressions })
	line := 1
	for i, u := range r.units {
		for j := range u.reports {
			if found := &u.reports[j]; !found.isSilencedBy(across, r.file.Parts[i].Offset) {
				r.Findings = append(r.Findings, a.finding(found, r.file.Parts[i].Offset, line))
				evidence = append(evidence, found.evidence)
			}
		}
		line += u.lineCount
	}
	assignIDs(r.Findings, evidence)
}

// finding places a report whose piece begins at that offset and line.
func (a *assembler) finding(r *report, offset, line int) Finding {
	f := Finding{
		Rule: r.rule.ID, Path: a.checker.path, Message: r.Message,
		Severity: r.rule.Severity, Complexity: r.rule.Complexity,
		Start: offset + r.Start, End: offset + r.End,
		Line: line + r.line, Column: r.column + 1, EndLine: line + r.endLine, EndColumn: r.endColumn + 1,
		Measured: r.Measured, Limit: r.Limit, Advice: r.adviceAt(line),
	}
	f.stayInside(a.file.Text)
	if f.Line == 1 && strings.HasPrefix(a.file.Text, text.BOM) {
		f.Column = max(1, f.Column-1)
		if f.EndLine == 1 {
			f.EndColumn = max(1, f.EndColumn-1)
		}
	}
	f.Function, f.Class = enclosing(a.file.Scopes(), f.Start)
	if r.Fix != nil && !a.damage.reaches(f.Start) {
		f.Fix = a.fix(r, offset)
	}
	return f
}

// stayInside moves a position after the final line end, where there is no line, to the end of the last one.
func (f *Finding) stayInside(src string) {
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

func enclosing(scopes []syntax.Scope, offset int) (function, class string) {
	for i := syntax.ScopeAt(scopes, offset); i >= 0; i = scopes[i].Parent {
		if scopes[i].Kind == syntax.Function {
			function = cmp.Or(function, scopes[i].Path)
		} else {
			class = cmp.Or(class, scopes[i].Path)
		}
	}
	return function, class
}

func (a *assembler) fix(r *report, offset int) *Fix {
	edits := make([]Edit, len(r.Fix.Edits))
	for i, edit := range r.Fix.Edits {
		edits[i] = Edit{Start: offset + edit.Start, End: offset + edit.End, New: edit.New}
	}
	for _, need := range r.Fix.Needs {
		given, known := a.provided[need]
		if !known {
			given.edits, given.ok = a.checker.language.Provide(a.file, &a.checker.settings, need)
			a.provided[need] = given
		}
		if !given.ok {
			return nil
		}
		edits = append(edits, given.edits...)
	}
	if len(edits) > 1 {
		var ok bool
		if edits, ok = text.Merge(edits); !ok {
			return nil
		}
	}
	return &Fix{Title: r.Fix.Title, Safety: cmp.Or(r.Fix.Safety, r.rule.Safety), Edits: edits}
}

// adviceAt words the advice of a report whose piece begins at that line.
func (r *report) adviceAt(line int) []string {
	var worded []string
	spans := r.adviceLines
	for _, advice := range r.Advice {
		words := advice.Text
		for _, span := range spans[:len(advice.Spans)] {
			lines := fmt.Sprintf("lines %d-%d", line+span[0], line+span[1])
			if span[0] == span[1] {
				lines = fmt.Sprintf("line %d", line+span[0])
			}
			words = strings.Replace(words, "{lines}", lines, 1)
		}
		worded, spans = append(worded, words), spans[len(advice.Spans):]
	}
	return worded
}
