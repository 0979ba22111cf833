package linter

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/lazy"
	"github.com/fixpack/fixpack/internal/parallel"
	"github.com/fixpack/fixpack/internal/process"
	"github.com/fixpack/fixpack/internal/text"
)

var ruff = adapter{
	program: "ruff",
	// A configuration with "fix = true" or "fix-only = true" makes a plain check write files.
	flags: []string{"check", "--no-fix", "--no-fix-only", "--force-exclude", "--no-cache", "--output-format", "json"},
	refused: []string{
		"--fix", "--fix-only", "--diff", "--add-noqa", "--add-ignore", "--watch", "-w", "--output-file", "-o",
		"--output-format", "--statistics", "--show-files", "--show-settings", "--silent", "-s", "--stdin-filename",
		"@", // a file of further arguments, which could hold any of these
	},
	switches:     "enqv",
	unset:        []string{"RUFF_OUTPUT_FILE", "RUFF_OUTPUT_FORMAT"},
	configFiles:  []string{"ruff.toml", ".ruff.toml", "pyproject.toml"},
	install:      "pip install ruff",
	readsUnsaved: true,
	isQuick:      true,
	syntaxErrors: []string{ruffSyntaxError, "E999"},
	check:        checkWithRuff,
	ignore:       ignoreForRuff,
	ignoreInFile: ignoreInFileForRuff,
	ruleURL:      ruffRuleURL,
	describe:     describeRuffRule,
}

var ruffCounting = counting{unit: text.UTF32, skipsBOM: true, breaksAtCR: true}

// The codes with which Ruff says that it could not check a file.
const (
	ruffSyntaxError = "invalid-syntax"
	ruffIOError     = "E902"
)

// A ruffDiagnostic is an entry of Ruff's JSON report.
type ruffDiagnostic struct {
	Code     string       `json:"code"` // null for a rule with only a name, and for an older Ruff's syntax errors
	Name     string       `json:"name"`
	Message  string       `json:"message"`
	URL      string       `json:"url"`
	Filename string       `json:"filename"`
	Cell     int          `json:"cell"` // in a notebook, the cell in which rows count
	Start    ruffLocation `json:"location"`
	End      ruffLocation `json:"end_location"`
	Fix      *ruffFix     `json:"fix"`
}

type ruffFix struct {
	Message       string `json:"message"`
	Applicability string `json:"applicability"`
	Edits         []struct {
		Content string       `json:"content"`
		Start   ruffLocation `json:"location"`
		End     ruffLocation `json:"end_location"`
	} `json:"edits"`
}

type ruffLocation struct {
	Row    int `json:"row"`
	Column int `json:"column"`
}

func (l ruffLocation) position() position { return position{l.Row, l.Column} }

// A ruffRun is a job for Ruff, with the two facts that Ruff's report leaves out.
type ruffRun struct {
	*job
	categories       func() map[string]string // by rule code
	makesUnsafeFixes func() bool
}

func checkWithRuff(ctx context.Context, j *job) error {
	// The list of rules is fetched while Ruff starts on the files, and given up if no finding needs it.
	ctx, cancel := context.WithCancel(ctx)
	r := ruffRun{
		job:              j,
		categories:       sync.OnceValue(func() map[string]string { return ruffCategories(ctx, j) }),
		makesUnsafeFixes: sync.OnceValue(func() bool { return ruffMakesUnsafeFixes(ctx, j) }),
	}
	go r.categories()
	defer r.categories()
	defer cancel()

	saved, unsaved := j.savedAndUnsaved()
	for _, paths := range batches(j.arguments(saved)) {
		if err := r.checkFiles(ctx, paths); err != nil {
			return err
		}
	}
	if err := parallel.ForEach(ctx, len(unsaved), nil, func(i int) error { return r.checkText(ctx, unsaved[i]) }); err != nil {
		return err
	}
	for _, doc := range j.documents {
		// Among findings that start together, Ruff's order differs between a file and standard input.
		slices.SortFunc(doc.findings, func(a, b analysis.Finding) int {
			if a.Start != b.Start {
				return cmp.Compare(a.Start, b.Start)
			}
			return cmp.Or(cmp.Compare(b.End, a.End), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Message, b.Message))
		})
		linkDeletions(doc)
	}
	return nil
}

// checkFiles checks saved files.
func (r ruffRun) checkFiles(ctx context.Context, paths []string) error {
	command := r.checkCommand(paths...)
	isCacheOption := func(arg string) bool { return setsOption(arg, "--no-cache") || setsOption(arg, "--cache-dir") }
	if r.cacheDir != "" && !slices.ContainsFunc(r.linter.Args, isCacheOption) {
		command.Args[slices.Index(command.Args, "--no-cache")] = "--cache-dir=" + filepath.Join(r.cacheDir, "ruff")
	}
	out, err := r.run(ctx, command, 0, 1)
	if err != nil {
		return err
	}
	if strings.Contains(string(out.Stderr), ruffFoundNoFiles) {
		for _, name := range paths {
			r.document(name).ignored = true
		}
	}
	return r.read(out, r.document)
}

// checkText checks one document through standard input.
func (r ruffRun) checkText(ctx context.Context, doc *document) error {
	if !utf8.ValidString(doc.Text) {
		// Ruff would fail as a whole. For a saved file it gives this finding.
		r.report(doc, ruffIOError, analysis.Finding{Message: ruffNotUTF8, URL: ruffRuleURL("io-error"), Severity: analysis.High})
		return nil
	}
	command := r.checkCommand("--stdin-filename", r.argument(doc), "-")
	command.Stdin = doc.Text
	out, err := r.run(ctx, command, 0, 1)
	if err != nil {
		return err
	}
	return r.read(out, func(string) *document { return doc })
}

// ruffFoundNoFiles begins Ruff's warning when its configuration excludes all the files of a batch.
const ruffFoundNoFiles = "No Python files found"

// ruffNotUTF8 is Ruff's message for a file in another encoding.
const ruffNotUTF8 = "stream did not contain valid UTF-8"

// read takes in the output of one check. documentOf finds the document that a diagnostic names.
func (r ruffRun) read(out process.Output, documentOf func(name string) *document) error {
	var diagnostics []ruffDiagnostic
	if err := decodeReport(out.Stdout, &diagnostics); err != nil {
		return r.unreadable(out, err)
	}
	if diagnostics == nil || len(diagnostics) == 0 && out.ExitCode != 0 {
		return r.unreadable(out, errors.New("it lists nothing"))
	}
	if err := r.readWarnings(out); err != nil {
		return err
	}
	for i := range diagnostics {
		d := &diagnostics[i]
		doc := documentOf(d.Filename)
		switch {
		case d.Code == ruffIOError && d.Message != ruffNotUTF8:
			return r.failed(out, "could not read %s (%s)", text.ShowPath(d.Filename), d.Message)
		case d.Name == "panic" || d.Code == "panic":
			return r.failed(out, "crashed on %s (%.200s)", text.ShowPath(d.Filename), d.Message)
		case doc == nil && d.Filename == "":
			return r.unreadable(out, errors.New("a finding names no file"))
		case doc == nil:
			continue // the policy's args name further files
		}
		if err := r.add(doc, d); err != nil {
			return r.misplaced(doc, err)
		}
	}
	return nil
}

// ruffWarning matches a message on Ruff's standard error, with the indented lines that go on from it.
var ruffWarning = lazy.Regexp(`(?m)^(?:warning|error): (.*(?:\n[ \t].*)*)`)

// readWarnings turns Ruff's warnings into notices. With E902 off, one is the only sign that a file was skipped.
func (r ruffRun) readWarnings(out process.Output) error {
	for _, match := range ruffWarning().FindAllStringSubmatch(plain(string(out.Stderr)), -1) {
		warning := strings.Join(strings.Fields(match[1]), " ")
		switch {
		case strings.HasSuffix(warning, ruffNotUTF8):
			// The project has chosen not to fail on such a file, and many keep one among their tests.
			r.notice(warning)
		case strings.HasPrefix(warning, "Failed to lint"), strings.HasPrefix(warning, "Panicked while linting"):
			return r.failed(out, "skipped a file")
		case strings.HasPrefix(warning, ruffFoundNoFiles):
			// The caller is told by the documents that are ignored.
		default:
			r.notice(warning)
		}
	}
	return nil
}

// add reports a diagnostic as a finding.
func (r ruffRun) add(doc *document, d *ruffDiagnostic) (err error) {
	code := cmp.Or(d.Code, d.Name, ruffSyntaxError)
	f := analysis.Finding{Message: d.Message, URL: d.URL, Severity: ruffSeverity(code, r.categories()[code])}
	if d.Cell > 0 {
		// A notebook's text is JSON, in which these rows and columns mean nothing.
		f.Message = fmt.Sprintf("%s (cell %d, line %d)", d.Message, d.Cell, d.Start.Row)
		r.report(doc, code, f)
		return nil
	}
	f.Start, f.End, err = doc.positions(ruffCounting).span(d.Start.position(), d.End.position())
	if err != nil {
		return err
	}
	if d.Fix != nil && d.Fix.Applicability == "displayonly" && d.Fix.Message != "" {
		f.Advice = []string{d.Fix.Message}
	}
	if d.Fix != nil && d.Fix.Applicability != "displayonly" {
		f.Fix, err = r.fix(doc, d)
		if err != nil {
			return err
		}
	}
	r.report(doc, code, f)
	return nil
}

// fix converts a diagnostic's fix. Ruff has already given the new text the file's line ends.
func (r ruffRun) fix(doc *document, d *ruffDiagnostic) (*analysis.Fix, error) {
	edits := make([]analysis.Edit, len(d.Fix.Edits))
	for i, edit := range d.Fix.Edits {
		start, end, err := doc.positions(ruffCounting).span(edit.Start.position(), edit.End.position())
		if err != nil {
			return nil, err
		}
		edits[i] = analysis.Edit{Start: start, End: end, New: edit.Content}
	}
	safety := analysis.Review
	if d.Fix.Applicability == "safe" || d.Fix.Applicability == "unsafe" && r.makesUnsafeFixes() {
		safety = analysis.Safe
	}
	return newFix(cmp.Or(d.Fix.Message, d.Message), safety, edits)
}
