package setup

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/project/catalog"
	"github.com/fixpack/fixpack/internal/project/importorder"
)

// ruffRules holds Ruff's twins of the built-in rules, by their IDs in the catalog.
var ruffRules = map[string]importorder.RuffRule{
	"RUFF-BLE001":  {Code: "BLE001", Name: "blind-except", Category: "suspicious"},
	"RUFF-C901":    {Code: "C901", Name: "complex-structure", Category: "restriction"},
	"RUFF-E303":    {Code: "E303", Name: "too-many-blank-lines", Category: "formatting", Preview: true},
	"RUFF-E722":    {Code: "E722", Name: "bare-except", Category: "suspicious"},
	"RUFF-I001":    {Code: "I001", Name: "unsorted-imports", Category: "style"},
	"RUFF-PLR0913": {Code: "PLR0913", Name: "too-many-arguments", Category: "pedantic"},
	"RUFF-PLW1510": {Code: "PLW1510", Name: "subprocess-run-without-check", Category: "suspicious"},
	"RUFF-S101":    {Code: "S101", Name: "assert", Category: "restriction"},
	"RUFF-S102":    {Code: "S102", Name: "exec-builtin", Category: "security"},
	"RUFF-S113":    {Code: "S113", Name: "request-without-timeout", Category: "security"},
	"RUFF-S307":    {Code: "S307", Name: "suspicious-eval-usage", Category: "security"},
	"RUFF-T201":    {Code: "T201", Name: "print", Category: "restriction"},
	"RUFF-W291":    {Code: "W291", Name: "trailing-whitespace", Category: "formatting"},
	"RUFF-W292":    {Code: "W292", Name: "missing-newline-at-end-of-file", Category: "formatting"},
	"RUFF-W293":    {Code: "W293", Name: "blank-line-with-whitespace", Category: "formatting"},
	"RUFF-W391":    {Code: "W391", Name: "too-many-newlines-at-end-of-file", Category: "formatting", Preview: true},
}

// complexityGate stays on beside Ruff's C901. With Ruff's cap it finds nothing more, and it tells which blocks to extract.
const complexityGate = "AST-C101-COMPLEXITY"

// defaultMaxComplexity is the cap of both Ruff and fixpack where none is set.
const defaultMaxComplexity = 10

// ruffSettings returns the settings that govern the project's Python files, each once.
func (s *survey) ruffSettings() (all []*importorder.RuffSettings) {
	for _, rel := range s.filesIn(python...) {
		if settings := s.ruff.RuffSettings(rel); settings != nil && !slices.Contains(all, settings) {
			all = append(all, settings)
		}
	}
	return all
}

// takeOverRuffLimits copies Ruff's excludes, and the highest of its caps on complexity. From then on
// the survey leaves out the excluded files. Ruff's excludes are about Python, so no other file is among them.
func (s *survey) takeOverRuffLimits() {
	pythonFiles := s.filesIn(python...)
	names := namesOf(extensionsOf(python))
	var excluded, preferred []string
	for _, settings := range s.ruffSettings() {
		s.draft.maxComplexity = max(s.draft.maxComplexity, cmp.Or(settings.MaxComplexity, defaultMaxComplexity))
		for _, exclude := range settings.Excludes {
			matched := filter(pythonFiles, func(rel string) bool { return isWithin(rel, settings.Dir) && exclude.Matches(rel) })
			excluded = append(excluded, matched...)
			// Many projects list caches and build folders, which a scan passes over anyway.
			if len(matched) > 0 {
				preferred = append(preferred, s.translateExclude(exclude, settings, names))
			}
		}
	}
	if s.draft.maxComplexity == defaultMaxComplexity {
		s.draft.maxComplexity = 0
	}
	s.draft.excluded = s.patternsFor(excluded, s.files, preferred, names)
	isExcluded := setOf(excluded)
	s.files = filter(s.files, func(rel string) bool { return !isExcluded[rel] })
}

// translateExclude is like translate, but narrows a pattern to names if it would cover more than Python.
func (s *survey) translateExclude(exclude importorder.RuffPattern, settings *importorder.RuffSettings, names string) string {
	pattern := s.translate(exclude, settings)
	covers := s.matcher(pattern)
	isOther := func(rel string) bool { return s.languages[rel] == nil || s.languages[rel].Name != "python" }
	if covers == nil || !slices.ContainsFunc(filter(s.files, isOther), covers) {
		return pattern
	}
	if !strings.Contains(pattern, "/") {
		pattern = "**/" + pattern
	}
	folder := strings.TrimSuffix(strings.TrimRight(pattern, "*"), "/")
	return path.Clean(strings.TrimSuffix(folder, "/**")) + "/**/" + names
}

// translate returns the policy's pattern that is nearest to one of Ruff's. It may be invalid or cover
// other files than Ruff's does, as for a negated one, so it is only fit to be preferred in patternsFor.
func (s *survey) translate(pattern importorder.RuffPattern, settings *importorder.RuffSettings) string {
	if strings.HasPrefix(pattern.Glob, "!") {
		return ""
	}
	if !strings.Contains(pattern.Glob, "/") {
		return below(s.folderOf(settings), pattern.Glob)
	}
	parts := strings.Split(path.Clean(pattern.Glob), "/")
	for i, part := range parts {
		// In Ruff a * also matches a slash.
		if strings.HasPrefix(part, "*") && part != "**" && (i == 0 || parts[i-1] != "**") {
			parts[i] = "**/*" + strings.TrimLeft(part, "*")
		}
	}
	return anchored(s.local(path.Join(literal(pattern.Dir), strings.Join(parts, "/"))))
}

// folderOf returns the folder that Ruff's settings govern, from the policy's folder. They may lie above that.
func (s *survey) folderOf(settings *importorder.RuffSettings) string {
	if isWithin(settings.Dir, s.Dir) {
		return s.local(settings.Dir)
	}
	return "."
}

// followRuffRules switches a built-in rule off where Ruff checks the same, and where Ruff is told not to.
func (s *survey) followRuffRules(rule analysis.Rule) {
	entry := catalog.Named("ruff")
	// The rule on the order of imports follows Ruff's settings by itself.
	if slices.Contains(entry.Replaces, rule.ID) {
		return
	}
	var twins []importorder.RuffRule
	for _, id := range entry.Twins[rule.ID] {
		twins = append(twins, ruffRules[id])
	}
	isLinted := setOf(filesOfTool(s.draft.linters, "ruff"))
	names := namesOf(extensionsOf(python))
	var off, preferred, reasons []string
	for _, settings := range s.ruffSettings() {
		files := filter(s.filesIn(python...), func(rel string) bool { return s.ruff.RuffSettings(rel) == settings })
		checked, ignored := selectionOf(settings, twins)
		switch {
		case len(ignored) > 0:
			reasons = append(reasons, "Ruff is set to ignore "+strings.Join(ignored, " and "))
		case len(checked) > 0 && isLinted[files[0]] && rule.ID != complexityGate:
			reasons = append(reasons, "Ruff checks this as "+strings.Join(checked, " and "))
		default:
			for _, twin := range twins {
				for _, pattern := range settings.IgnoredIn(twin) {
					off = append(off, filter(files, pattern.Matches)...)
					preferred = append(preferred, s.translate(pattern, settings))
					reasons = append(reasons, fmt.Sprintf("Ruff's per-file-ignores have %s here", twin.Code))
				}
			}
			continue
		}
		off = append(off, files...)
		preferred = append(preferred, below(s.folderOf(settings), names))
	}
	slices.Sort(reasons)
	s.switchOff(rule, off, preferred, python, strings.Join(slices.Compact(reasons), "; "))
}

// selectionOf returns the codes of twins that the settings ignore, and those of all twins if each is selected.
func selectionOf(settings *importorder.RuffSettings, twins []importorder.RuffRule) (checked, ignored []string) {
	for _, twin := range twins {
		isSelected, isIgnored := settings.Selection(twin)
		if isSelected {
			checked = append(checked, twin.Code)
		}
		if isIgnored {
			ignored = append(ignored, twin.Code)
		}
	}
	if len(checked) < len(twins) {
		checked = nil
	}
	return checked, ignored
}
