package scan

import (
	"cmp"
	"runtime"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/lazy"
	"github.com/fixpack/fixpack/internal/linter"
	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/project/catalog"
	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/packs"
)

// plainText stands in for the language of a file that only a linter understands.
var plainText = &syntax.Language{Name: "text"}

// A File is the analysis of one text. It is immutable and safe for concurrent use.
type File struct {
	// Path is relative to the root.
	Path string
	// Language is the one whose rules were run. It is never nil.
	Language *syntax.Language
	// Text is what was analysed.
	Text string
	// Settings are those that it was analysed with.
	Settings *project.Settings
	// Policy is the one that governs the file.
	Policy *policy.Policy
	// Linters are those of the policy that get the file. They run only when [Lint] is called.
	Linters []*policy.Linter
	// Findings are in source order. They are fixpack's own, and those of the linters that have run.
	Findings []analysis.Finding
	// Warnings name the rules that failed or were cut off.
	Warnings []string
	// Gap is nil unless the file was checked only in part.
	Gap *analysis.Gap

	// own holds the findings of the built-in rules and the project's.
	own []analysis.Finding
	// results holds the linters' findings as they reported them.
	results Results
	// absent holds the linters that get the file, and that it has to do without.
	absent []*policy.Linter
	// tree is the analysis with its syntax tree, from which the next one starts. It is nil
	// if no rule runs on the file, and in a report, which keeps no trees.
	tree *analysis.Result
	// scopes are kept where there is no tree, if a linter's findings will need them.
	scopes *[]syntax.Scope
	// isFromDisk says that Text has just been read from the disk.
	isFromDisk bool
	// isBuffer says that Text is an editor's, or was made from that.
	isBuffer bool

	// scope, if not nil, leaves out the findings of some rules.
	scope *Scope
	// history is nil where all findings count. lacksHistory says that only new ones should, but that cannot be told.
	history      *history
	lacksHistory bool
	// hidesOld says that Findings holds only the new ones.
	hidesOld bool

	derived *derived
}

// derived holds what is worked out from a file when it is first asked for.
type derived struct {
	packs   lazy.Value[*packs.Set]
	oldIDs  lazy.Value[map[string]bool]
	onlyNew lazy.Value[*File]
}

// Analyze analyses src as an editor's text of the file at rel, which need not exist. With a nil
// language, the path or the shebang tells it. A file that the policy exempts has no
// findings. The error may be one of package analysis, which does not name the file.
func Analyze(settings *project.Settings, rel string, language *syntax.Language, src string) (*File, error) {
	if language == nil {
		language = syntax.Detect(rel, src)
	}
	if language == nil && !settings.MayLint(rel) {
		return nil, analysis.ErrUnsupported
	}
	f, err := newFile(settings, rel, language)
	if err != nil {
		return nil, err
	}
	f.isBuffer = true
	return f.Update(src)
}

// newFile returns a file that has its policy, but no text and no findings yet. language may be nil.
func newFile(settings *project.Settings, rel string, language *syntax.Language) (*File, error) {
	pol, err := settings.Policy(rel)
	if err != nil {
		return nil, err
	}
	if err := settings.SkiplistError(); err != nil && !settings.Project().Config().Lenient {
		return nil, err
	}
	f := &File{Path: rel, Language: cmp.Or(language, plainText), Settings: settings, Policy: pol, derived: new(derived)}
	if settings.Project().Root() != nil && !pol.Suppresses(rel) {
		for _, l := range pol.Linters {
			if l.Covers(rel, language) {
				f.Linters = append(f.Linters, l)
			}
		}
	}
	return f, nil
}

// clone returns a copy whose packs are not worked out yet. It may be changed until it is shared.
func (f *File) clone() *File {
	next := *f
	next.derived = new(derived)
	return &next
}

// Update returns the analysis of a later text under the same settings, which no linter has checked yet. It runs
// at every keystroke: it reads no disk, and its cost follows the size of the difference.
func (f *File) Update(src string) (*File, error) {
	next := &File{
		Path: f.Path, Language: f.Language, Text: src, Settings: f.Settings, Policy: f.Policy,
		Linters: f.Linters, absent: f.absent, isBuffer: f.isBuffer,
		scope: f.scope, history: f.history, lacksHistory: f.lacksHistory, hidesOld: f.hidesOld,
		derived: new(derived),
	}
	var err error
	switch {
	case f.tree != nil:
		next.tree, err = f.tree.Update(src)
	case f.runsRules():
		next.tree, err = analysis.Analyze(f.Path, src, f.options())
	case len(f.Linters) > 0 && text.IsBinary(src):
		return nil, analysis.ErrBinary
	default:
		return next, nil
	}
	if err != nil {
		return nil, err
	}
	next.own = next.tree.Findings
	next.Warnings = next.tree.Warnings
	next.Gap = next.tree.Gap
	next.mergeFindings()
	return next, nil
}

// updateWithoutTree is like [File.Update], for a report: the trees of a whole project would not fit in memory.
func (f *File) updateWithoutTree(src string) (*File, error) {
	if f.tree == nil && f.runsRules() && len(src) <= text.MaxSource && !text.IsBinary(src) {
		defer runtime.KeepAlive(syntax.ParseOnce(f.Language, src)) // the analysis takes the parse that is in use
	}
	next, err := f.Update(src)
	if err != nil {
		return nil, err
	}
	return next.WithoutTree(), nil
}

// WithoutTree returns the file less its syntax tree, which takes most of its memory.
func (f *File) WithoutTree() *File {
	next := f.clone()
	if len(f.Linters) > 0 {
		next.scopes = new(f.scopeList())
	}
	next.tree = nil
	return next
}

// scopeList returns the file's functions and classes. While the file has its tree, that costs no parse.
func (f *File) scopeList() []syntax.Scope {
	switch {
	case f.scopes != nil:
		return *f.scopes
	case f.Language.HasScopes():
		return syntax.Parse(f.Language, f.Text).Scopes()
	}
	return nil
}

// runsRules reports whether fixpack's own rules run on the file: the policy may leave out its path or its language.
func (f *File) runsRules() bool {
	return f.Language != plainText && !f.Policy.Suppresses(f.Path) && f.Policy.ChecksLanguage(f.Language.Name)
}

func (f *File) options() analysis.Options {
	opts := f.Policy.Analysis(f.Path)
	opts.Language = f.Language.Name
	if f.Language.SortsImports {
		opts.Imports = f.Settings.ImportOrder(f.Path)
	}
	return opts
}

// Packs returns the verdicts, packs and plans, which are worked out when first asked for.
// Its entries are in the order of Findings. Only a [Report] has project-wide packs.
func (f *File) Packs() *packs.Set {
	return f.derived.packs.Get(func() *packs.Set { return packs.Find(f.Findings, f.PackOptions()) })
}

// PackOptions returns the options with which the file's findings are scored and grouped.
func (f *File) PackOptions() packs.Options {
	opts := f.Settings.PackOptions(f.Policy)
	opts.OneFile = true
	return opts
}

// Protected reports whether the policy's do_not_touch covers the file.
func (f *File) Protected() bool {
	_, protected := f.Policy.Constraints.Protects(f.Path)
	return protected
}

// Rule returns what is known about the rule of one of the file's findings. Of a linter's
// rule that is only what the finding says.
func (f *File) Rule(finding *analysis.Finding) analysis.Rule {
	if finding.Source == "" {
		rule := f.Policy.RulesNamed(finding.Rule)[0]
		rule.Severity = finding.Severity
		return rule
	}
	code := strings.TrimPrefix(finding.Rule, catalog.Prefix(finding.Source)+"-")
	return analysis.Rule{ID: finding.Rule, Summary: "Rule " + code + " of " + finding.Source, Severity: finding.Severity}
}

// Ignore returns the edit that suppresses one of the file's findings with a comment: for a
// linter's finding, that linter's own. It reports false where no comment can stand.
func (f *File) Ignore(finding analysis.Finding) (analysis.Edit, bool) {
	switch {
	case finding.Source != "":
		return linter.Ignore(finding, f.Language, f.Text)
	case f.tree == nil:
		return analysis.Edit{}, false
	}
	return f.tree.Ignore(finding)
}

// IgnoreInFile is like [File.Ignore] for all of the file's findings of a rule.
func (f *File) IgnoreInFile(rule string) (analysis.Edit, bool) {
	first := slices.IndexFunc(f.Findings, func(finding analysis.Finding) bool { return finding.Rule == rule })
	switch {
	case first >= 0 && f.Findings[first].Source != "":
		return linter.IgnoreInFile(f.Findings[first], f.Language, f.Text)
	case first < 0 || f.tree == nil:
		return analysis.Edit{}, false
	}
	return f.tree.IgnoreInFile(rule), true
}
