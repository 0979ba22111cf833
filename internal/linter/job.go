package linter

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/process"
	"github.com/fixpack/fixpack/internal/project/catalog"
	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/internal/workspace"
)

// A job is one copy of a linter's program, with the files that it is to check.
// Its methods may be called at once, as long as each document is left to one goroutine.
type job struct {
	linter    *policy.Linter
	adapter   *adapter
	root      string // absolute
	dir       string // the absolute folder in which the linter runs
	program   string // absolute
	prefix    string // what the IDs of its rules begin with, as in "RUFF-"
	cacheDir  string // where the linter may keep a cache, or ""
	documents []*document

	byPath     map[string]*document        // by absolute path
	byRealPath func() map[string]*document // the same, with symbolic links resolved

	mu      sync.Mutex
	notices []string
}

// newJobs shares out files among the copies of the linter's program. A monorepo may have several.
func newJobs(root string, l *policy.Linter, files []File) ([]*job, error) {
	a := adapterFor(l)
	locator := process.NewLocator(root, l.Dir)
	var programs []string
	filesOf := map[string][]File{}
	for _, file := range files {
		program, err := locator.Find(a.command(l)[0], path.Dir(file.Path))
		if err != nil {
			return nil, missingProgram(l, a)
		}
		if filesOf[program] == nil {
			programs = append(programs, program)
		}
		filesOf[program] = append(filesOf[program], file)
	}
	var jobs []*job
	for _, program := range programs {
		jobs = append(jobs, newJob(root, l, program, filesOf[program]))
	}
	return jobs, nil
}

func newJob(root string, l *policy.Linter, program string, files []File) *job {
	j := &job{
		linter: l, adapter: adapterFor(l), root: root, dir: filepath.Join(root, l.Dir), program: program,
		prefix: catalog.Prefix(l.Name) + "-", byPath: map[string]*document{},
	}
	for _, file := range files {
		doc := &document{File: file, abs: filepath.Join(root, file.Path)}
		j.documents = append(j.documents, doc)
		j.byPath[doc.abs] = doc
	}
	j.byRealPath = sync.OnceValue(func() map[string]*document {
		documents := map[string]*document{}
		for _, doc := range j.documents {
			documents[realPath(doc.abs)] = doc
		}
		return documents
	})
	return j
}

// realPath resolves the symbolic links in the folders of an absolute path, which need not exist.
func realPath(abs string) string {
	return filepath.Join(workspace.RealPath(filepath.Dir(abs)), filepath.Base(abs))
}

// document returns the document that a report names, or nil if the file is not one of the job's.
// name is absolute, or from the folder in which the linter runs.
func (j *job) document(name string) *document {
	if !filepath.IsAbs(name) {
		name = filepath.Join(j.dir, name)
	}
	if doc, ok := j.byPath[filepath.Clean(name)]; ok {
		return doc
	}
	// A tool learns its folder from the system, which resolves links.
	return j.byRealPath()[realPath(filepath.Clean(name))]
}

// argument returns a document's path from the folder in which the linter runs.
func (j *job) argument(doc *document) string { return pathArgument(j.dir, doc.abs) }

// pathArgument returns the path from dir to abs, in a form that no program takes for an option or a file of options.
func pathArgument(dir, abs string) string {
	rel, err := filepath.Rel(dir, abs)
	if err != nil {
		return abs
	}
	if strings.HasPrefix(rel, "-") || strings.HasPrefix(rel, "@") {
		return "." + string(filepath.Separator) + rel
	}
	return rel
}

// command returns the tool's command with only args after its leading arguments.
func (j *job) command(args ...string) process.Command {
	return process.Command{
		Program: j.program,
		Args:    slices.Concat(j.adapter.command(j.linter)[1:], args),
		Dir:     j.dir,
		Unset:   j.adapter.unset,
		Timeout: j.linter.Timeout,
	}
}

// checkCommand returns the tool's command with the adapter's flags, the policy's args, and then args.
func (j *job) checkCommand(args ...string) process.Command {
	return j.command(slices.Concat(j.adapter.flagsFor(j.linter), j.linter.Args, args)...)
}

// run runs a command. It is an error if the exit status is not among okCodes, unless there are none.
func (j *job) run(ctx context.Context, command process.Command, okCodes ...int) (process.Output, error) {
	out, err := process.Run(ctx, command)
	switch {
	case ctx.Err() != nil:
		return out, ctx.Err()
	case err != nil:
		return out, unfinished(j.linter.Name, tableOf(j.linter), command.Timeout, out, err)
	case len(okCodes) > 0 && !slices.Contains(okCodes, out.ExitCode):
		return out, j.failed(out, "exited with status %d", out.ExitCode)
	}
	return out, nil
}

// failed returns the error for a run that went wrong, with the tool's own words.
// The problem goes on from the linter's name.
func (j *job) failed(out process.Output, problem string, args ...any) *Error {
	return &Error{
		Linter:  j.linter.Name,
		Problem: text.OneLine(fmt.Sprintf(problem, args...)),
		Output:  quote(out),
		Remedy:  "check its configuration, and " + tableOf(j.linter) + " in the policy",
	}
}

// unreadable returns the error for output that is not the report that was asked for.
func (j *job) unreadable(out process.Output, cause error) *Error {
	if len(out.Stdout) == 0 {
		return j.failed(out, "exited with status %d and printed no report", out.ExitCode)
	}
	return j.failed(out, "printed a report that cannot be read (%v)", cause)
}

// misplaced returns the error for a report that does not fit a document's text.
func (j *job) misplaced(doc *document, cause error) *Error {
	return j.failed(process.Output{}, "gave a report that does not fit %s (%v)", text.ShowPath(doc.Path), cause)
}

// report adds a finding to a document. f needs its Message, Severity, Start and End, and any URL and Fix.
func (j *job) report(doc *document, code string, f analysis.Finding) {
	f.Rule = j.prefix + code
	f.Source = j.linter.Name
	f.Path = doc.Path
	f.Complexity = complexityOf(f.Fix)
	doc.findings = append(doc.findings, f)
}

// notice adds a warning for the user.
func (j *job) notice(message string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.notices = append(j.notices, j.linter.Name+": "+text.OneLine(message))
}

// addTo adds what the job has collected to result.
func (j *job) addTo(result *Result) {
	for _, doc := range j.documents {
		if doc.ignored {
			result.Ignored[doc.Path] = true
		}
		if len(doc.findings) > 0 {
			slices.SortStableFunc(doc.findings, func(a, b analysis.Finding) int { return cmp.Compare(a.Start, b.Start) })
			result.Findings[doc.Path] = doc.findings
		}
	}
	result.Notices = append(result.Notices, j.notices...)
	slices.Sort(result.Notices)
	result.Notices = slices.Compact(result.Notices)
}
