package linter

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/process"
	"github.com/fixpack/fixpack/internal/text"
)

var goVet = adapter{
	program: "go",
	// With -trimpath from GOFLAGS, the build cache could answer with the report for another checkout.
	flags: []string{"vet", "-json", "-trimpath=false"},
	refused: []string{
		"-fix", "--fix", "-diff", "--diff", "-json", "--json", "-overlay", "--overlay", "-mod=mod", "--mod=mod", "-C",
	},
	configFiles:    []string{"go.mod"},
	install:        "https://go.dev/dl",
	readsUnsaved:   true,
	checksPackages: true,
	tidy:           gofmt,
	syntaxErrors:   []string{goTypeError},
	check:          checkWithGoVet,
	ruleURL:        goVetRuleURL,
	describe:       describeGoVetRule,
}

// A vetRun is go vet at work on one module.
type vetRun struct {
	*job
	module  *goModule
	overlay *goOverlay
}

func checkWithGoVet(ctx context.Context, j *job) error {
	_, unsaved := j.savedAndUnsaved()
	overlay, err := newGoOverlay(unsaved)
	if err != nil {
		return &Error{Linter: j.linter.Name, Problem: "cannot be given the unsaved text (" + err.Error() + ")", Remedy: "save the file"}
	}
	defer overlay.remove()
	for _, module := range goModules(j) {
		r := vetRun{j, module, overlay}
		if err := r.ignoreUnbuilt(ctx); err != nil {
			return err
		}
		if err := r.vet(ctx); err != nil {
			return err
		}
	}
	for _, doc := range j.documents {
		finishGoFixes(doc)
	}
	noticeIfAllIgnored(j)
	return nil
}

// document returns the document that go names, by its own path or its stand-in's, or nil.
func (r vetRun) document(name string) *document {
	abs := r.module.absolute(name)
	return cmp.Or(r.overlay.document(abs), r.job.document(abs))
}

// ignoreUnbuilt leaves out the files that build constraints exclude. go vet says nothing of such a
// file, and checks no package at all if one of them has no other.
func (r vetRun) ignoreUnbuilt(ctx context.Context) error {
	built := map[*document]bool{}
	list := []string{"list", "-e", "-find", "-json=Dir,GoFiles,CgoFiles,TestGoFiles,XTestGoFiles,InvalidGoFiles,Error"}
	for _, patterns := range batches(r.module.patterns()) {
		command := r.command(slices.Concat(list, goBuildFlags(r.linter.Args), r.overlay.flags(), patterns)...)
		command.Dir = r.module.dir
		out, err := r.run(ctx, command, 0)
		if err != nil {
			return err
		}
		packages, err := decodeAll[goListedPackage](out.Stdout)
		if err != nil || len(packages) == 0 {
			return r.unreadable(out, err)
		}
		for _, p := range packages {
			if p.Dir == "" {
				return r.failed(process.Output{Stderr: []byte(p.Error.Err)}, "could not find a package")
			}
			for _, name := range slices.Concat(p.GoFiles, p.CgoFiles, p.TestGoFiles, p.XTestGoFiles, p.InvalidGoFiles) {
				built[r.document(filepath.Join(p.Dir, name))] = true
			}
		}
	}
	for folder, documents := range r.module.packages {
		for _, doc := range documents {
			doc.ignored = !built[doc]
		}
		if !slices.ContainsFunc(documents, func(doc *document) bool { return built[doc] }) {
			delete(r.module.packages, folder)
		}
	}
	return nil
}

// A goListedPackage is an entry in the output of "go list".
type goListedPackage struct {
	Dir                                                          string
	GoFiles, CgoFiles, TestGoFiles, XTestGoFiles, InvalidGoFiles []string
	Error                                                        struct{ Err string }
}

// goBuildFlags returns those of go vet's arguments that decide which files are built. "go list" refuses the others.
func goBuildFlags(args []string) (flags []string) {
	for i, arg := range args {
		name, _, hasValue := strings.Cut(arg, "=")
		switch strings.Replace(name, "--", "-", 1) {
		case "-race", "-msan", "-asan":
			flags = append(flags, arg)
		case "-tags", "-mod", "-modfile":
			flags = append(flags, arg)
			if !hasValue && i+1 < len(args) {
				flags = append(flags, args[i+1])
			}
		}
	}
	return flags
}

// decodeAll decodes JSON values that follow one another.
func decodeAll[T any](data []byte) ([]T, error) {
	var values []T
	for decoder := json.NewDecoder(bytes.NewReader(data)); ; {
		var value T
		switch err := decoder.Decode(&value); {
		case errors.Is(err, io.EOF):
			return values, nil
		case err != nil:
			return nil, err
		}
		values = append(values, value)
	}
}

// vet checks the module's packages. One that does not load stops the check of all, so it goes again without those.
func (r vetRun) vet(ctx context.Context) error {
	for len(r.module.packages) > 0 {
		loaded := true
		for _, patterns := range batches(r.module.patterns()) {
			command := r.checkCommand(slices.Concat(r.overlay.flags(), patterns)...)
			command.Dir = r.module.dir
			out, err := r.run(ctx, command, 0, 1)
			if err != nil {
				return err
			}
			if err := r.read(out); err != nil {
				return err
			}
			// The errors of a package that was loaded come under a heading with its name.
			loaded = loaded && (out.ExitCode == 0 || bytes.Contains(append([]byte("\n"), out.Stderr...), []byte("\n# ")))
		}
		dropped := r.module.dropBrokenPackages(r.job)
		if loaded {
			return nil
		}
		if !dropped {
			return &Error{Linter: r.linter.Name, Problem: "could not load the packages", Remedy: `fix what "go build ./..." reports`}
		}
	}
	return nil
}

// A vetReport holds diagnostics, or an analyzer's error, by package and then by analyzer.
type vetReport map[string]map[string]json.RawMessage

type vetDiagnostic struct {
	Position string `json:"posn"`
	End      string `json:"end"`
	Message  string `json:"message"`
	// Fixes are alternatives.
	Fixes []struct {
		Message string `json:"message"`
		Edits   []struct {
			Filename string `json:"filename"`
			Start    int    `json:"start"`
			End      int    `json:"end"`
			New      string `json:"new"`
		} `json:"edits"`
	} `json:"suggested_fixes"`
}

// read reports the diagnostics and the compiler's errors from one run.
func (r vetRun) read(out process.Output) error {
	inStderr, prose := splitVetOutput(string(out.Stderr))
	reports, err := decodeAll[vetReport](append(slices.Clip(out.Stdout), inStderr...))
	if err != nil || len(reports) == 0 && out.ExitCode == 0 {
		return r.unreadable(out, err)
	}
	if out.ExitCode != 0 {
		if err := r.readErrors(prose); err != nil {
			return err
		}
	}
	for _, report := range reports {
		for _, analyzers := range report {
			for _, analyzer := range slices.Sorted(maps.Keys(analyzers)) {
				var diagnostics []vetDiagnostic
				if json.Unmarshal(analyzers[analyzer], &diagnostics) != nil {
					return r.failed(process.Output{Stderr: analyzers[analyzer]}, "could not run its analyzer %s", analyzer)
				}
				for _, d := range diagnostics {
					if err := r.add(analyzer, d); err != nil {
						return err
					}
				}
			}
		}
	}
	return nil
}

// splitVetOutput takes apart standard error, where go vet put its JSON before Go 1.26.
func splitVetOutput(stderr string) (reports, prose string) {
	var inJSON, outside strings.Builder
	to := &outside
	for line := range strings.Lines(stderr) {
		bare := text.TrimEOL(line)
		if bare == "{" || bare == "{}" {
			to = &inJSON
		}
		to.WriteString(line)
		if bare == "}" || bare == "{}" {
			to = &outside
		}
	}
	return inJSON.String(), outside.String()
}

// readErrors turns the reasons for a failed run into findings. Unless each is in one of the job's files, it is an error.
func (r vetRun) readErrors(prose string) error {
	found, others := parseGoErrors(prose)
	isElsewhere := func(e goCompileError) bool { return r.document(e.file) == nil }
	if len(found) == 0 || len(others) > 0 || slices.ContainsFunc(found, isElsewhere) {
		failure := r.failed(process.Output{Stderr: []byte(prose)}, "could not check every package")
		failure.Remedy = "fix what it reports"
		return failure
	}
	for _, e := range found {
		reportCompileError(r.job, r.document(e.file), e.position, e.message)
	}
	return nil
}

func (r vetRun) add(analyzer string, d vetDiagnostic) error {
	at, _, ok := parseGoPosition(d.Position)
	doc := r.document(at.file)
	if !ok || filepath.Ext(at.file) != ".go" {
		// It is in assembly, say, or a //line comment has moved it to the grammar that the file was made from.
		r.notice(d.Position + ": " + d.Message)
		return nil
	}
	if doc == nil {
		return nil
	}
	marked, err := goSpan(doc, at.position)
	if err != nil {
		return r.misplaced(doc, err)
	}
	if to, _, ok := parseGoPosition(d.End); ok && to.file == at.file {
		if end, err := doc.positions(goCounting).offset(to.position); err == nil && end > marked.start {
			marked.end = end
		}
	}
	f := analysis.Finding{Message: d.Message, URL: goVetRuleURL(analyzer), Severity: analysis.Medium, Start: marked.start, End: marked.end}
	// A file can be checked twice: with its package's tests, and without.
	if slices.ContainsFunc(doc.findings, func(old analysis.Finding) bool { return old.Start == f.Start && old.Message == f.Message }) {
		return nil
	}
	f.Fix = r.firstFix(doc, d)
	for _, other := range d.Fixes[min(1, len(d.Fixes)):] {
		f.Advice = append(f.Advice, "Another way: "+other.Message)
	}
	r.report(doc, analyzer, f)
	return nil
}

// firstFix returns the fix that "go vet -fix" would make, or nil if there is none or it changes another file.
func (r vetRun) firstFix(doc *document, d vetDiagnostic) *analysis.Fix {
	if len(d.Fixes) == 0 {
		return nil
	}
	var edits []analysis.Edit
	for _, edit := range d.Fixes[0].Edits {
		if r.document(edit.Filename) != doc {
			return nil
		}
		edits = append(edits, analysis.Edit{Start: edit.Start, End: edit.End, New: withLineEndsOf(doc.Text, edit.New)})
	}
	return goFix(doc, cmp.Or(d.Fixes[0].Message, d.Message), analysis.Safe, edits)
}

// goVetAnalyzers are those that come with Go. A tool given by -vettool may have others.
var goVetAnalyzers = strings.Fields(`appends asmdecl assign atomic bools buildtag cgocall composites copylocks defers
	directive errorsas framepointer hostport httpresponse ifaceassert loopclosure lostcancel nilfunc printf shift
	sigchanyzer slog stdmethods stdversion stringintconv structtag testinggoroutine tests timeformat unmarshal
	unreachable unsafeptr unusedresult waitgroup`)

func goVetRuleURL(analyzer string) string {
	if !slices.Contains(goVetAnalyzers, analyzer) {
		return ""
	}
	if analyzer == "composites" || analyzer == "copylocks" {
		analyzer = strings.TrimSuffix(analyzer, "s") // as their packages are called
	}
	return "https://pkg.go.dev/golang.org/x/tools/go/analysis/passes/" + analyzer
}

func describeGoVetRule(ctx context.Context, j *job, analyzer string) (string, error) {
	out, err := j.run(ctx, j.command("tool", "vet", "help", analyzer))
	if err != nil || out.ExitCode != 0 {
		return "", err
	}
	return plain(string(out.Stdout)), nil
}
