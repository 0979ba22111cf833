package analysis

import (
	"slices"
	"sort"
	"strings"

	"github.com/fixpack/fixpack/analysis/internal/rule"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

// reportHits reports the hits that begin in the pass's piece. index is q's among the checker's queries.
func (q *Query) reportHits(pass *rule.Pass, place placeInRun, index int) {
	hits := place.run.outcomes[index].hits
	from := sort.Search(len(hits), func(i int) bool { return hits[i].Start >= place.offset })
	for _, h := range hits[from:] {
		if h.Start >= place.offset+len(pass.Text) {
			break
		}
		pass.Report(q.report(pass, place, h))
	}
}

// report returns the report of a hit that begins in the pass's piece.
func (q *Query) report(p *rule.Pass, place placeInRun, h queryHit) rule.Report {
	src := place.run.text
	captured := func(index int) string {
		span, _ := h.match.Span(index)
		return src[span.Start:span.End]
	}
	span := syntax.Span{Start: h.Start - place.offset, End: h.End - place.offset}
	report := rule.Report{
		Span:    span,
		Message: strings.TrimSpace(q.message.expand(" ", func(index int) string { return abbreviate(captured(index)) })),
	}
	// A match of a whole class spans several pieces.
	if p.Language.PiecesStandAlone {
		report.End = min(span.End, len(p.Text))
	}
	if q.replacement != nil {
		lines := place.run.lines()
		indent := text.Indent(src[lines.LineStart(lines.Line(h.Start)):h.Start])
		if code := q.replacement.expand(p.EOL+indent, captured); code != src[h.Start:h.End] {
			report.Fix = replaceWith(code, span)
		}
	}
	return report
}

// span returns what a match reports, as [QueryRule.Query] describes it.
func (q *Query) span(m syntax.Match) syntax.Span {
	if span, ok := m.Span(slices.Index(q.query.Captures, "match")); ok {
		return span
	}
	shown := slices.DeleteFunc(slices.Clone(m), func(c syntax.Capture) bool { return q.query.Captures[c.Index][0] == '_' })
	if len(shown) == 0 {
		shown = m
	}
	span := shown[0].Span
	for _, c := range shown {
		span.Start = min(span.Start, c.Start)
		span.End = max(span.End, c.End)
	}
	return span
}

func replaceWith(code string, span syntax.Span) *rule.Fix {
	title := "Replace with " + abbreviate(code)
	if code == "" {
		title = "Remove it"
	}
	return &rule.Fix{Title: title, Edits: []Edit{rule.Replace(span, code)}}
}

// abbreviate returns the start of some code, to quote on one line.
func abbreviate(code string) string {
	const maxLength = 60
	start := code[:min(len(code), maxLength)]
	start = start[:text.LineEnd(start, 0)]
	if len(start) < len(code) {
		return strings.ToValidUTF8(start, "") + "…"
	}
	return code
}
