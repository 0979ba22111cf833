package linter

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/lazy"
	"github.com/fixpack/fixpack/internal/process"
	"github.com/fixpack/fixpack/internal/text"
)

// golangciOtherOutputs are the reports that a configuration can send to a file, or mix into the one that is read.
var golangciOtherOutputs = []string{
	"--output.text.path", "--output.tab.path", "--output.html.path", "--output.checkstyle.path",
	"--output.code-climate.path", "--output.junit-xml.path", "--output.teamcity.path", "--output.sarif.path",
}

var golangciLint = adapter{
	program: "golangci-lint",
	flags:   golangciFlags(),
	refused: append([]string{
		"--fix", "--output.json.path", "--show-stats", "--path-mode", "--path-prefix", "--issues-exit-code",
		"--cpu-profile-path", "--mem-profile-path", "--trace-path", "--modules-download-mode=mod",
	}, golangciOtherOutputs...),
	configFiles:    []string{".golangci.yml", ".golangci.yaml", ".golangci.toml", ".golangci.json", "go.mod"},
	install:        "version 2.1 or later, from https://golangci-lint.run",
	checksPackages: true,
	tidy:           gofmt,
	syntaxErrors:   []string{goTypeError},
	check:          checkWithGolangci,
	ignore:         ignoreForGolangci,
	ignoreInFile:   ignoreInFileForGolangci,
	ruleURL:        golangciRuleURL,
	describe:       describeGolangciLinter,
}

func golangciFlags() []string {
	flags := []string{
		"run", "--fix=false", "--allow-parallel-runners", "--issues-exit-code=1",
		// By default it leaves out findings that resemble others.
		"--max-issues-per-linter=0", "--max-same-issues=0", "--uniq-by-line=false",
		"--output.json.path=stdout", "--show-stats=false", "--path-mode=abs", "--path-prefix=",
	}
	for _, output := range golangciOtherOutputs {
		flags = append(flags, output+"=")
	}
	return flags
}

// golangciErrorLogged is the exit status of a run that printed a report but met an error.
const golangciErrorLogged = 7

type golangciReport struct {
	Issues []golangciIssue
	Report *struct {
		Error    string
		Warnings []struct{ Text string }
	}
}

type golangciIssue struct {
	FromLinter, Text, Severity string
	Pos                        struct {
		Filename     string
		Line, Column int
	}
	SuggestedFixes []struct {
		Message   string
		TextEdits []struct {
			Pos, End int
			NewText  []byte
		}
	}
}

// A golangciRun is golangci-lint at work on one module.
type golangciRun struct {
	*job
	module *goModule
}

func checkWithGolangci(ctx context.Context, j *job) error {
	for _, module := range goModules(j) {
		if err := (golangciRun{j, module}).lint(ctx); err != nil {
			return err
		}
	}
	for _, doc := range j.documents {
		finishGoFixes(doc)
		separateRivalFixes(doc)
	}
	noticeIfAllIgnored(j)
	return nil
}

// lint checks the module's packages. If one does not compile, or has no file for this system, golangci-lint
// reports nothing else on any, so it goes again without those.
func (r golangciRun) lint(ctx context.Context) error {
	for len(r.module.packages) > 0 {
		count := len(r.module.packages)
		var issues []golangciIssue
		for _, patterns := range batches(r.module.patterns()) {
			found, err := r.issues(ctx, patterns)
			if err != nil {
				return err
			}
			issues = append(issues, found...)
		}
		if err := r.addCompileErrors(issues); err != nil {
			return err
		}
		if len(r.module.packages) < count {
			continue
		}
		for _, issue := range issues {
			if err := r.add(issue); err != nil {
				return err
			}
		}
		return nil
	}
	return nil
}

// issues runs golangci-lint once.
func (r golangciRun) issues(ctx context.Context, patterns []string) ([]golangciIssue, error) {
	command := r.checkCommand(patterns...)
	command.Dir = r.module.dir
	command.Env = golangciCache(r.module.root)
	out, err := r.run(ctx, command, 0, 1, golangciErrorLogged)
	if err != nil {
		return nil, err
	}
	report, err := parseGolangciReport(out.Stdout)
	if err != nil {
		return nil, r.unreadable(out, err)
	}
	// It stops at an error, and if it has an issue by then, the exit status does not show that it did.
	if report.Report.Error != "" || out.ExitCode == golangciErrorLogged {
		if !r.dropUnbuiltPackages(string(out.Stderr)) {
			return nil, r.failed(out, "could not check every package")
		}
		return nil, nil
	}
	if out.ExitCode == 1 && len(report.Issues) == 0 {
		return nil, r.failed(out, "exited with status 1 and reported nothing")
	}
	for _, warning := range report.Report.Warnings {
		// A linter that crashes only earns a warning.
		if strings.Contains(warning.Text, "Can't run linter") {
			return nil, r.failed(out, "could not run one of its linters")
		}
		r.notice(warning.Text)
	}
	return report.Issues, nil
}

func parseGolangciReport(stdout []byte) (*golangciReport, error) {
	var report golangciReport
	if err := json.Unmarshal(stdout, &report); err != nil {
		return nil, err
	}
	if report.Report == nil {
		return nil, errors.New(`it has no "Report"`)
	}
	return &report, nil
}

// golangciCache returns the setting that gives a module a cache of its own, inside the usual one. That one
// goes by content, so in a second checkout golangci-lint would report the paths of the first.
func golangciCache(moduleRoot string) []string {
	const variable = "GOLANGCI_LINT_CACHE"
	dir := os.Getenv(variable)
	if dir == "" {
		userCache, err := os.UserCacheDir()
		if err != nil {
			return nil // golangci-lint will say what it lacks
		}
		dir = filepath.Join(userCache, "golangci-lint")
	}
	sum := sha256.Sum256([]byte(moduleRoot))
	return []string{variable + "=" + filepath.Join(dir, fmt.Sprintf("fixpack-%x", sum[:8]))}
}

// unbuiltPackage matches the log's line on a package with no files, and captures its folder, with Go's escapes.
var unbuiltPackage = lazy.Regexp(`(?m)build constraints exclude all Go files in (.*)"\r?$`)

// dropUnbuiltPackages takes the packages that the log says have no files out of the module, and reports whether
// there were any. It cannot be asked beforehand, since the build tags are in its configuration.
func (r golangciRun) dropUnbuiltPackages(log string) (dropped bool) {
	for _, match := range unbuiltPackage().FindAllStringSubmatch(log, -1) {
		named := strings.NewReplacer(`\\`, `\`, `\"`, `"`).Replace(match[1])
		for folder, documents := range r.module.packages {
			if r.document(filepath.Join(named, filepath.Base(documents[0].abs))) != documents[0] {
				continue
			}
			for _, doc := range documents {
				doc.ignored = true
			}
			delete(r.module.packages, folder)
			dropped = true
		}
	}
	return dropped
}

// addCompileErrors reports the issues of code that does not compile, and takes its packages out of the module.
// It is an error if a package is left that fails for a reason in none of the job's files.
func (r golangciRun) addCompileErrors(issues []golangciIssue) error {
	var elsewhere []string
	for _, issue := range issues {
		if issue.FromLinter != goTypeError {
			continue
		}
		found := []goCompileError{{goPosition{issue.Pos.Filename, position{issue.Pos.Line, issue.Pos.Column}}, issue.Text}}
		// The compiler's whole output comes as one issue, at the top of the package's first file.
		if inText, _ := parseGoErrors(issue.Text); strings.HasPrefix(issue.Text, ": # ") && len(inText) > 0 {
			found = inText
		}
		for _, e := range found {
			if doc := r.document(r.module.absolute(e.file)); doc != nil {
				reportCompileError(r.job, doc, e.position, strings.Join(strings.Fields(e.message), " "))
			} else {
				elsewhere = append(elsewhere, fmt.Sprintf("%s:%d: %s", e.file, e.line, e.message))
			}
		}
	}
	isBroken := slices.ContainsFunc(issues, func(issue golangciIssue) bool { return issue.FromLinter == goTypeError })
	if dropped := r.module.dropBrokenPackages(r.job); isBroken && !dropped {
		failure := r.failed(process.Output{Stderr: []byte(strings.Join(elsewhere, "\n"))}, "could not check every package")
		failure.Remedy = "fix what it reports"
		return failure
	}
	return nil
}

func (r golangciRun) add(issue golangciIssue) error {
	doc := r.document(r.module.absolute(issue.Pos.Filename))
	if filepath.Ext(issue.Pos.Filename) != ".go" {
		r.notice(fmt.Sprintf("%s:%d: %s (%s)", issue.Pos.Filename, issue.Pos.Line, issue.Text, issue.FromLinter))
		return nil
	}
	if doc == nil {
		return nil
	}
	marked, err := goSpan(doc, position{max(issue.Pos.Line, 1), issue.Pos.Column})
	if err != nil {
		return r.misplaced(doc, err)
	}
	r.report(doc, issue.FromLinter, analysis.Finding{
		Message:  issue.Text,
		URL:      golangciRuleURL(issue.FromLinter),
		Severity: cmp.Or(golangciSeverities[strings.ToLower(issue.Severity)], golangciSeverity(issue.FromLinter)),
		Start:    marked.start,
		End:      marked.end,
		Fix:      issue.fix(doc),
	})
	return nil
}

// fix returns the issue's first fix, or nil.
func (issue *golangciIssue) fix(doc *document) *analysis.Fix {
	if len(issue.SuggestedFixes) == 0 {
		return nil
	}
	// Of several alternatives, somebody has to choose.
	safety := analysis.Safe
	if len(issue.SuggestedFixes) > 1 {
		safety = analysis.Review
	}
	first := issue.SuggestedFixes[0]
	title := cmp.Or(first.Message, "Apply the fix from "+issue.FromLinter)
	var edits []analysis.Edit
	for _, edit := range first.TextEdits {
		if slices.Contains(golangciFormatters, issue.FromLinter) {
			edits = append(edits, formatterEdit(doc.Text, analysis.Edit{Start: edit.Pos, End: edit.End, New: string(edit.NewText)}))
		} else {
			edits = append(edits, analysis.Edit{Start: edit.Pos, End: edit.End, New: withLineEndsOf(doc.Text, string(edit.NewText))})
		}
	}
	return goFix(doc, title, safety, edits)
}

// formatterEdit restores what a formatter's edit loses in the report, which gives whole lines without the last one's end.
// Its line ends stay as they are, since gofmt's complaint about a file may be that it has CRLF.
func formatterEdit(src string, edit analysis.Edit) analysis.Edit {
	switch {
	case edit.New == "" && edit.Start == edit.End && edit.Start >= 0 && edit.End < len(src):
		edit.End = text.NextLine(src, edit.End) // a blank line goes
	case edit.New != "" && edit.End == len(src) && !strings.HasSuffix(edit.New, "\n"):
		edit.New += "\n"
	}
	return edit
}
