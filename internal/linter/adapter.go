package linter

import (
	"context"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/project/catalog"
	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/internal/syntax"
)

// An adapter is all that differs from one tool to the next. Only check is required, and syntaxErrors of a known tool.
type adapter struct {
	// program is the usual name of the tool's program. It is empty where the policy gives the whole command.
	program string
	// flags come after the program, and before the policy's args and the files.
	flags []string
	// refused are the options that would make the tool write a file or print something else than its report.
	refused []string
	// switches holds the letters of the short options with no value, which may stand before a refused one: "-qo".
	switches string
	// unset names the environment variables that would do the same.
	unset []string
	// configFiles are the names of the files from which the tool takes its settings.
	configFiles []string
	// install says how to get the program, as in "pip install ruff".
	install string
	// readsUnsaved says that check can be given files that are not saved.
	readsUnsaved bool
	// checksPackages says that a file's findings depend on the other files in its folder.
	checksPackages bool
	// isQuick says that a run on one file takes a few milliseconds.
	isQuick bool
	// syntaxErrors are the codes under which the tool reports a file that it cannot parse or compile.
	syntaxErrors []string

	// check runs the tool on the job's documents, and reports what it finds to the job.
	check func(ctx context.Context, j *job) error
	// tidy formats a text, for a tool whose fixes count on its fixer to do that afterwards.
	tidy func(src string) string
	// ignore returns the edit that suppresses f. code is f's rule without the prefix, here and below.
	ignore func(code string, f analysis.Finding, language *syntax.Language, src string) (analysis.Edit, bool)
	// ignoreInFile is like ignore for all of the rule's findings in the file, of which f is the first.
	ignoreInFile func(code string, f analysis.Finding, language *syntax.Language, src string) (analysis.Edit, bool)
	// ruleURL returns the address of a rule's page, or "".
	ruleURL func(code string) string
	// describe returns the tool's own text on a rule, or "". The job has no documents.
	describe func(ctx context.Context, j *job, code string) (string, error)
}

// knownTools holds the adapter of each tool in the catalog, by the tool's name.
var knownTools = map[string]*adapter{
	"ruff":          &ruff,
	"eslint":        &eslint,
	"shellcheck":    &shellcheck,
	"golangci-lint": &golangciLint,
	"go-vet":        &goVet,
	"biome":         &biome,
}

// reportFormats holds the adapters for any other tool, by the format of its report.
var reportFormats = map[string]*adapter{"sarif": &otherTool, "rdjson": &otherTool}

// adapterFor returns a linter's adapter, or nil.
func adapterFor(l *policy.Linter) *adapter {
	if a, ok := knownTools[l.Name]; ok {
		return a
	}
	return reportFormats[l.Format]
}

// adapterOfRule returns the adapter of the known tool that a rule belongs to, or nil, and the rule's code.
func adapterOfRule(ruleID string) (a *adapter, code string) {
	for name, a := range knownTools {
		if code, ok := strings.CutPrefix(ruleID, catalog.Prefix(name)+"-"); ok && code != "" {
			return a, code
		}
	}
	return nil, ""
}

// command returns the program and its leading arguments.
func (a *adapter) command(l *policy.Linter) []string {
	if len(l.Command) > 0 {
		return l.Command
	}
	return []string{a.program}
}

// flagsFor returns the adapter's flags, less the options that the policy gives too. Some tools refuse an option that comes twice.
func (a *adapter) flagsFor(l *policy.Linter) []string {
	return slices.DeleteFunc(slices.Clone(a.flags), func(flag string) bool {
		return strings.HasPrefix(flag, "--") && slices.Contains(l.Args, flag)
	})
}
