package linter

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/lazy"
	"github.com/fixpack/fixpack/internal/process"
	"github.com/fixpack/fixpack/internal/text"
)

var shellcheck = adapter{
	program: "shellcheck",
	// The older "json" format counts a tab as up to eight columns.
	flags:        []string{"--format", "json1"},
	refused:      []string{"--format", "-f", "--list-optional"},
	switches:     "ax",
	configFiles:  shellCheckConfigNames,
	install:      "apt install shellcheck, or brew install shellcheck",
	readsUnsaved: true,
	syntaxErrors: []string{"SC1072"},
	check:        checkWithShellCheck,
	ignore:       ignoreForShellCheck,
	ignoreInFile: ignoreInFileForShellCheck,
	ruleURL:      shellCheckRuleURL,
}

var shellCheckConfigNames = []string{".shellcheckrc", "shellcheckrc"}

var shellCheckCounting = counting{unit: text.UTF32}

// shellCheckBadConfiguration is the code with which ShellCheck says that it could not read a .shellcheckrc.
const shellCheckBadConfiguration = 1134

// A shellCheckComment is an entry of ShellCheck's report.
type shellCheckComment struct {
	File      string `json:"file"`
	Line      int    `json:"line"`
	Column    int    `json:"column"`
	EndLine   int    `json:"endLine"`
	EndColumn int    `json:"endColumn"`
	Level     string `json:"level"`
	Code      int    `json:"code"`
	Message   string `json:"message"`
	Fix       struct {
		Replacements []shellCheckReplacement `json:"replacements"`
	} `json:"fix"`
}

type shellCheckReplacement struct {
	Line      int    `json:"line"`
	Column    int    `json:"column"`
	EndLine   int    `json:"endLine"`
	EndColumn int    `json:"endColumn"`
	Text      string `json:"replacement"`
	// Precedence is higher for a replacement that belongs nearer to its token.
	Precedence int `json:"precedence"`
	// InsertionPoint is "beforeStart" for one that follows its token, and "afterEnd" for one that leads it.
	InsertionPoint string `json:"insertionPoint"`
}

// checkWithShellCheck shows unsaved texts to ShellCheck in a mirror of the project. On standard input
// a script has no name, which decides its dialect, its .shellcheckrc and where the files that it sources are.
func checkWithShellCheck(ctx context.Context, j *job) error {
	dir := j.dir
	if _, unsaved := j.savedAndUnsaved(); len(unsaved) > 0 {
		m, err := newMirror(j.root, unsaved, shellCheckConfigNames)
		if err != nil {
			return temporaryFilesFailed(j.linter, err)
		}
		defer m.remove()
		dir, err = m.folder(j.linter.Dir)
		if err != nil {
			return temporaryFilesFailed(j.linter, err)
		}
	}
	for _, paths := range batches(j.arguments(j.documents)) {
		command := j.checkCommand(slices.Concat(paths, sourcedScripts(j, paths))...)
		command.Dir = dir
		out, err := j.run(ctx, command, 0, 1)
		if err != nil {
			return err
		}
		if err := readShellCheck(j, out, paths); err != nil {
			return err
		}
	}
	return nil
}

// readShellCheck takes in what one run says about the files at paths.
func readShellCheck(j *job, out process.Output, paths []string) error {
	var report struct {
		Comments []shellCheckComment `json:"comments"`
	}
	if err := decodeReport(out.Stdout, &report); err != nil {
		return j.unreadable(out, err)
	}
	if report.Comments == nil || len(report.Comments) == 0 && out.ExitCode != 0 {
		return j.unreadable(out, errors.New("it lists nothing"))
	}
	for line := range strings.Lines(plain(string(out.Stderr))) {
		j.notice(strings.TrimSpace(line))
	}
	inBatch := map[*document]bool{}
	for _, path := range paths {
		inBatch[j.document(path)] = true
	}
	// With --check-sourced, a file's comments come again for each script that sources it.
	type key struct {
		doc     *document
		at      position
		message string
	}
	seen := map[key]bool{}
	for _, c := range report.Comments {
		if c.Code == shellCheckBadConfiguration {
			return j.failed(process.Output{Stderr: []byte(c.Message)}, "could not read its configuration")
		}
		if c.File == "" {
			return j.unreadable(out, errors.New("a finding names no file"))
		}
		k := key{j.document(c.File), position{c.Line, c.Column}, c.Message}
		if !inBatch[k.doc] || seen[k] {
			continue
		}
		seen[k] = true
		f, err := c.finding(k.doc)
		if err != nil {
			return j.misplaced(k.doc, err)
		}
		j.report(k.doc, fmt.Sprintf("SC%d", c.Code), f)
	}
	return nil
}

func (c *shellCheckComment) finding(doc *document) (f analysis.Finding, err error) {
	f = analysis.Finding{Message: strings.TrimSpace(c.Message), URL: shellCheckRuleURL(fmt.Sprintf("SC%d", c.Code))}
	switch c.Level {
	case "error":
		f.Severity = analysis.High
	case "warning":
		f.Severity = analysis.Medium
	default:
		f.Severity = analysis.Low
	}
	// ShellCheck parses a copy of what is in backquotes or a here-document, and its columns there can drift.
	positions := doc.positions(shellCheckCounting)
	f.Start, err = positions.nearest(position{c.Line, c.Column})
	if err != nil {
		return f, err
	}
	f.End, err = positions.nearest(position{c.EndLine, c.EndColumn})
	if err != nil {
		return f, err
	}
	f.End = max(f.Start, f.End)
	if edit, ok := shellCheckEdit(doc, c.Fix.Replacements); ok {
		f.Fix = &analysis.Fix{Title: strings.TrimSuffix(f.Message, "."), Safety: analysis.Review, Edits: []analysis.Edit{edit}}
	}
	return f, nil
}

// shellCheckEdit joins the replacements of a fix into one edit, and reports false if there are none or they
// do not fit the text. Left apart, they would mix with those of other fixes: in "$a$b", the quote that closes
// one variable and the quote that opens the next are equal edits, which count once.
func shellCheckEdit(doc *document, replacements []shellCheckReplacement) (analysis.Edit, bool) {
	// This is the order of insertions at one place: those that follow the token on the left, nearest
	// first, and then those that lead the token on the right, nearest last.
	slices.SortStableFunc(replacements, func(a, b shellCheckReplacement) int {
		if a.InsertionPoint != b.InsertionPoint {
			return cmp.Compare(b.InsertionPoint, a.InsertionPoint)
		}
		if a.InsertionPoint == "beforeStart" {
			return cmp.Compare(b.Precedence, a.Precedence)
		}
		return cmp.Compare(a.Precedence, b.Precedence)
	})
	var edits []analysis.Edit
	for _, r := range replacements {
		start, end, err := doc.positions(shellCheckCounting).span(position{r.Line, r.Column}, position{r.EndLine, r.EndColumn})
		if err != nil {
			return analysis.Edit{}, false
		}
		edits = append(edits, analysis.Edit{Start: start, End: end, New: withLineEndsOf(doc.Text, r.Text)})
	}
	fix, err := newFix("", analysis.Review, edits)
	if fix == nil || err != nil {
		return analysis.Edit{}, false
	}
	joined := insertion(fix.Edits[0].Start, "")
	for _, edit := range fix.Edits {
		joined.New += doc.Text[joined.End:edit.Start] + edit.New
		joined.End = edit.End
	}
	return joined, true
}

var shellCheckCode = lazy.Regexp(`^SC[0-9]{4}$`)

func shellCheckRuleURL(code string) string {
	if !shellCheckCode().MatchString(code) {
		return ""
	}
	return "https://www.shellcheck.net/wiki/" + code
}
