package linter

import (
	"bytes"
	"cmp"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/text"
)

var eslintCounting = counting{unit: text.UTF16, skipsBOM: true, breaksAtCR: true, breaksAtSeparators: true}

// The codes that fixpack gives to the messages that come from no rule.
const (
	eslintSyntaxError     = "syntax-error"
	eslintUnusedDirective = "unused-disable-directive"
	eslintOtherMessage    = "inline-config"
)

// isESLintItself reports whether code is one of those, and so has no page and cannot be disabled.
func isESLintItself(code string) bool {
	return code == eslintSyntaxError || code == eslintUnusedDirective || code == eslintOtherMessage
}

// An eslintResult is what ESLint says about one file.
type eslintResult struct {
	FilePath string          `json:"filePath"`
	Messages []eslintMessage `json:"messages"`

	rules map[string]any // the report's data on each rule, whose shape is up to the rule's author
}

type eslintMessage struct {
	RuleID      string     `json:"ruleId"`
	Fatal       bool       `json:"fatal"`
	Severity    int        `json:"severity"` // 1 for a warning, 2 for an error
	Message     string     `json:"message"`
	Line        int        `json:"line"`
	Column      int        `json:"column"`
	EndLine     int        `json:"endLine"`
	EndColumn   int        `json:"endColumn"`
	Fix         *eslintFix `json:"fix"`
	Suggestions []struct {
		Description string    `json:"desc"`
		Fix         eslintFix `json:"fix"`
	} `json:"suggestions"`
}

type eslintFix struct {
	Range [2]int `json:"range"`
	Text  string `json:"text"`
}

// parseESLintReport finds the report, which is one line, among whatever the configuration and plugins have printed.
func parseESLintReport(stdout []byte) ([]eslintResult, error) {
	start := bytes.LastIndex(stdout, []byte(`{"results":[`))
	if start < 0 {
		return nil, errors.New("it holds no results")
	}
	line, _, _ := bytes.Cut(stdout[start:], []byte("\n"))
	var report struct {
		Results  []eslintResult `json:"results"`
		Metadata struct {
			Rules map[string]any `json:"rulesMeta"`
		} `json:"metadata"`
	}
	if err := decodeReport(line, &report); err != nil {
		return nil, err
	}
	for i := range report.Results {
		report.Results[i].rules = report.Metadata.Rules
	}
	return report.Results, nil
}

// isIgnored reports whether the result only says that the configuration leaves the file out.
func (r eslintResult) isIgnored() bool {
	return len(r.Messages) == 1 && r.Messages[0].RuleID == "" && strings.HasPrefix(r.Messages[0].Message, "File ignored")
}

// ruleData returns the string that keys lead to in the data on a rule, or "".
func (r eslintResult) ruleData(rule string, keys ...string) string {
	value := r.rules[rule]
	for _, key := range keys {
		object, _ := value.(map[string]any)
		value = object[key]
	}
	found, _ := value.(string)
	return found
}

// add reports the messages in a document's result.
func (r eslintRun) add(doc *document, result eslintResult) error {
	if result.isIgnored() {
		doc.ignored = true
		return nil
	}
	// Node.js and Go count bytes that are not UTF-8 in different ways, so an edit could miss its place.
	takesFixes := len(result.Messages) > 0 && utf8.ValidString(doc.Text)
	for _, m := range result.Messages {
		f := analysis.Finding{
			Message:  m.Message,
			URL:      result.ruleData(m.RuleID, "docs", "url"),
			Severity: m.severity(result.ruleData(m.RuleID, "type")),
		}
		var err error
		f.Start, f.End, err = m.span(doc)
		if err != nil {
			return r.misplaced(doc, err)
		}
		if takesFixes {
			f.Fix, f.Advice = m.fix(doc)
		}
		r.report(doc, m.code(), f)
	}
	return nil
}

func (m *eslintMessage) code() string {
	switch {
	case m.RuleID != "":
		return m.RuleID
	case m.Fatal:
		return eslintSyntaxError
	case strings.HasPrefix(m.Message, "Unused eslint-"):
		return eslintUnusedDirective
	}
	return eslintOtherMessage
}

// severity goes by the level that the project gave the rule and, among errors, by the rule's type.
func (m *eslintMessage) severity(ruleType string) analysis.Severity {
	switch {
	case m.Fatal:
		return analysis.High
	case m.Severity < 2 || ruleType == "layout":
		return analysis.Low
	case ruleType == "problem":
		return analysis.High
	}
	return analysis.Medium
}

// span returns the message's place. A rule makes up its own columns, and some are outside the line.
// A message about the whole file may have no line at all.
func (m *eslintMessage) span(doc *document) (start, end int, err error) {
	positions := doc.positions(eslintCounting)
	start, err = positions.nearest(position{cmp.Or(m.Line, 1), m.Column})
	if err != nil || m.EndLine == 0 {
		return start, start, err
	}
	end, err = positions.nearest(position{m.EndLine, m.EndColumn})
	return start, max(start, end), err
}

// fix returns the fix that "eslint --fix" would make or, if there is none, the first suggestion.
// Further suggestions are alternatives, and become advice.
func (m *eslintMessage) fix(doc *document) (fix *analysis.Fix, advice []string) {
	if m.Fix != nil {
		fix = m.convert(doc, *m.Fix, "Fix this "+m.code()+" problem", analysis.Safe)
		if fix != nil {
			fix.Title = cmp.Or(describeEdit(doc.Text, fix.Edits[0]), fix.Title) // ESLint gives such a fix no words
		}
		return fix, nil
	}
	if len(m.Suggestions) == 0 {
		return nil, nil
	}
	for _, other := range m.Suggestions[1:] {
		advice = append(advice, other.Description)
	}
	first := m.Suggestions[0]
	return m.convert(doc, first.Fix, strings.TrimSuffix(first.Description, "."), analysis.Review), advice
}

// convert returns one of the message's fixes, or nil if its range does not fit the text or splits a character.
func (m *eslintMessage) convert(doc *document, fix eslintFix, title string, safety analysis.Safety) *analysis.Fix {
	positions := doc.positions(eslintCounting)
	start, startErr := positions.fromUnits(fix.Range[0])
	if fix.Range[0] == -1 {
		start, startErr = 0, nil // the byte order mark
	}
	end, endErr := positions.fromUnits(fix.Range[1])
	if startErr != nil || endErr != nil || end < start {
		return nil
	}
	edit := analysis.Edit{Start: start, End: end, New: fix.Text}
	// Most rules write LF in any file. These two choose line ends on purpose.
	if !strings.HasSuffix(m.RuleID, "linebreak-style") && m.RuleID != "prettier/prettier" {
		edit.New = withLineEndsOf(doc.Text, fix.Text)
	}
	return &analysis.Fix{Title: title, Safety: safety, Edits: []analysis.Edit{edit}}
}

// describeEdit says what a small edit does, as in "Replace `var` with `let`". It returns "" for one that is too large, or only moves space.
func describeEdit(src string, edit analysis.Edit) string {
	const longest = 30
	old, added := strings.TrimSpace(src[edit.Start:edit.End]), strings.TrimSpace(edit.New)
	switch {
	case old == added || max(len(old), len(added)) > longest || strings.ContainsAny(old+added, "\r\n`"):
		return ""
	case old == "":
		return "Insert `" + added + "`"
	case added == "":
		return "Remove `" + old + "`"
	}
	return "Replace `" + old + "` with `" + added + "`"
}
