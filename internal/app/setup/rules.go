package setup

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/linter"
	"github.com/fixpack/fixpack/internal/project/catalog"
	"github.com/fixpack/fixpack/internal/text"
)

// A project plainly does not follow a rule if it has this many findings, in this many files,
// and those are at least this share of its files in the rule's languages.
const (
	habitFindings = 20
	habitFiles    = 5
	habitShare    = 0.1
)

// findHabits switches off the rules that the project plainly does not follow. Only matters of style
// qualify, which have low severity: a hundred calls of eval are no reason to allow one more.
func (s *survey) findHabits(ctx context.Context) error {
	s.OnStep("Reading the code")
	report, err := s.scan(ctx, false)
	if err != nil {
		return err
	}
	findings := map[string]int{}
	files := map[string]map[string]bool{}
	for _, entry := range report.Entries {
		findings[entry.Rule]++
		if files[entry.Rule] == nil {
			files[entry.Rule] = map[string]bool{}
		}
		files[entry.Rule][entry.Path] = true
	}
	for _, rule := range analysis.Rules() {
		broken, all := len(files[rule.ID]), len(s.filesIn(rule.Languages...))
		isCommon := findings[rule.ID] >= habitFindings && broken >= habitFiles && float64(broken) >= habitShare*float64(all)
		if rule.Severity == analysis.Low && isCommon {
			reason := fmt.Sprintf("The project does not follow this: %s, in %d of %d files", text.Count(findings[rule.ID], "finding"), broken, all)
			s.draft.exempt(exemption{rule: rule.ID, reason: reason})
		}
	}
	return nil
}

// switchOffCoveredRules switches off each built-in rule where another tool does its job.
func (s *survey) switchOffCoveredRules(ctx context.Context) {
	rules := filter(analysis.Rules(), func(rule analysis.Rule) bool {
		return !slices.Contains(gatesOffByDefault, rule.ID) && len(s.filesIn(rule.Languages...)) > 0
	})
	for _, rule := range rules {
		s.followFormatters(rule)
		s.followRuffRules(rule)
		for _, t := range s.draft.linters {
			twins := catalog.Named(t.name).Twins[rule.ID]
			if t.isOff || len(twins) == 0 {
				continue
			}
			if reason := s.whyCovered(ctx, t, rule, twins); reason != "" {
				s.switchOff(rule, t.files, t.patterns, catalog.Named(t.name).Languages, reason)
			}
		}
	}
}

// gatesOffByDefault need no exemption, since the policy gives them no limit.
var gatesOffByDefault = []string{"AST-C102-PARAMETERS", "AST-C103-NESTING", "AST-C104-FUNCTION-LENGTH"}

// layoutRules are those that any formatter of their language makes needless.
var layoutRules = []string{"PY-S310-TRAILING-WS", "PY-S311-EOF-NL", "PY-S312-BLANKLINES"}

func (s *survey) followFormatters(rule analysis.Rule) {
	for _, t := range s.draft.formatters {
		if !t.isOff && slices.Contains(layoutRules, rule.ID) && s.languages[t.files[0]].Name == "python" {
			// A formatter gets no script that lacks an extension, and one such script is not worth a list of paths.
			files := t.files
			if slices.Equal(t.patterns, []string{namesOf(extensionsOf(python))}) {
				files = s.filesIn(python...)
			}
			s.switchOff(rule, files, t.patterns, python, "The layout is up to "+t.name)
		}
	}
}

// whyCovered says how a linter other than Ruff settles what a built-in rule checks, or returns "".
func (s *survey) whyCovered(ctx context.Context, t *tool, rule analysis.Rule, twins []string) string {
	code := strings.TrimPrefix(twins[0], catalog.Prefix(t.name)+"-")
	switch t.name {
	case "shellcheck":
		// Its twins are on unless the project has switched them off.
		return "ShellCheck checks this as " + code
	case "golangci-lint":
		return s.whyGolangciCovers(t, twins)
	case "eslint":
		if s.reportsExample(ctx, t, rule, twins[0]) {
			return "ESLint checks this as " + code
		}
	}
	return ""
}

// whyGolangciCovers goes by the linters that a YAML configuration enables or disables by name.
func (s *survey) whyGolangciCovers(t *tool, twins []string) string {
	var config struct {
		Linters struct{ Enable, Disable []string }
	}
	src, _ := s.root.Read(t.evidence)
	if yaml.Unmarshal([]byte(src), &config) != nil {
		return ""
	}
	for _, twin := range twins {
		if name := strings.TrimPrefix(twin, "GOLANGCI-"); slices.Contains(config.Linters.Enable, name) {
			return "golangci-lint checks this with " + name
		}
	}
	if name := strings.TrimPrefix(twins[0], "GOLANGCI-"); slices.Contains(config.Linters.Disable, name) {
		return "golangci-lint is set not to run " + name
	}
	return ""
}

// reportsExample reports whether a linter finds a twin in the built-in rule's example, as the text of each
// of a few files. That is the way to ask ESLint, whose configuration is code.
func (s *survey) reportsExample(ctx context.Context, t *tool, rule analysis.Rule, twin string) bool {
	if s.RunNothing || !slices.Contains(javaScript, rule.Languages[0]) {
		return false
	}
	isLinted := setOf(t.files)
	samples := s.samplesOf(filter(s.filesIn(javaScript...), func(rel string) bool { return isLinted[rel] }))
	for i := range samples {
		samples[i] = linter.File{Path: samples[i].Path, Text: rule.Example}
	}
	result, err := linter.Run(ctx, s.root.Dir(), s.linterNamed(t.name), samples)
	if err != nil {
		return false
	}
	samples = filter(samples, func(sample linter.File) bool { return !result.Ignored[sample.Path] })
	return len(samples) > 0 && !slices.ContainsFunc(samples, func(sample linter.File) bool {
		return !slices.ContainsFunc(result.Findings[sample.Path], func(f analysis.Finding) bool { return f.Rule == twin })
	})
}

// switchOff exempts files, which are in languages, from a rule. preferred are patterns that may cover them.
// If they are all the files that the rule could check, it is off everywhere.
func (s *survey) switchOff(rule analysis.Rule, files, preferred, languages []string, reason string) {
	all := s.filesIn(rule.Languages...)
	isChecked, isOff := setOf(all), setOf(files)
	files = filter(files, func(rel string) bool { return isChecked[rel] })
	if len(files) == 0 {
		return
	}
	names := namesOf(extensionsOf(languages))
	if len(preferred) == 0 {
		preferred = []string{names}
	}
	isForAllFiles := slices.Contains(preferred, names) && !slices.ContainsFunc(all, func(rel string) bool { return !isOff[rel] })
	hasOtherLanguages := slices.ContainsFunc(rule.Languages, func(name string) bool { return !slices.Contains(languages, name) })
	e := exemption{rule: rule.ID, reason: reason}
	if !isForAllFiles || hasOtherLanguages {
		e.patterns = s.patternsFor(files, all, preferred, names)
	}
	s.draft.exempt(e)
}

// filesOfTool returns the files that the tool of that name gets, if it is on.
func filesOfTool(tools []*tool, name string) []string {
	for _, t := range tools {
		if t.name == name && !t.isOff {
			return t.files
		}
	}
	return nil
}
