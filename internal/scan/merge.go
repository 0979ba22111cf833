package scan

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/fingerprint"
	"github.com/fixpack/fixpack/internal/project/catalog"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/packs"
)

// mergeFindings sets Findings from the file's own findings and its linters' results, as the policy wants them.
func (f *File) mergeFindings() {
	f.Findings = f.withTwinsHeldBack(f.withoutReplaced(f.own))
	if outside := f.outsideFindings(); len(outside) > 0 {
		f.locate(outside)
		f.Findings = append(f.withoutTwins(f.Findings, outside), outside...)
		slices.SortStableFunc(f.Findings, compareStarts)
	}
	f.Findings = f.scope.chosen(f.Policy, f.Findings)
	if f.hidesOld {
		f.hideOld()
	}
	// Without linters the list is the analysis's own, which is copied only if it has to change.
	isOverridden := func(finding analysis.Finding) bool {
		return f.Policy.SeverityOf(finding.Rule, finding.Severity) != finding.Severity
	}
	if slices.ContainsFunc(f.Findings, isOverridden) {
		f.Findings = slices.Clone(f.Findings)
		for i, finding := range f.Findings {
			f.Findings[i].Severity = f.Policy.SeverityOf(finding.Rule, finding.Severity)
		}
	}
}

func compareStarts(a, b analysis.Finding) int { return cmp.Compare(a.Start, b.Start) }

// outsideFindings returns a copy of the linters' findings in source order, less those of rules that are off.
func (f *File) outsideFindings() []analysis.Finding {
	type place struct {
		rule  string
		start int
	}
	var outside []analysis.Finding
	isOff := map[string]bool{}
	reportedBy := map[place]string{}
	for _, name := range slices.Sorted(maps.Keys(f.results)) {
		outside = slices.Grow(outside, len(f.results[name]))
		for _, finding := range f.results[name] {
			if _, known := isOff[finding.Rule]; !known {
				isOff[finding.Rule] = f.Policy.DropsLinterRule(f.Path, finding.Rule)
			}
			// An imported report may repeat what the same linter has just said.
			at := place{finding.Rule, finding.Start}
			if first, seen := reportedBy[at]; isOff[finding.Rule] || (seen && first != name) {
				continue
			}
			reportedBy[at] = name
			outside = append(outside, finding)
		}
	}
	slices.SortStableFunc(outside, compareStarts)
	return outside
}

// locate fills in the lines, columns, scopes and IDs of linters' findings, which come with offsets only.
func (f *File) locate(findings []analysis.Finding) {
	lines := text.NewMapper(f.Text)
	cursor := lines.Cursor(text.UTF32)
	position := func(offset int) (line, column int) {
		// There is no line after the final line end, and a byte order mark takes up no column.
		line, column = cursor.Position(min(offset, len(text.TrimEOL(f.Text))))
		if line == 0 && strings.HasPrefix(f.Text, text.BOM) {
			column = max(0, column-1)
		}
		return line + 1, column + 1
	}
	scopes := f.scopeList()
	keys := make([]fingerprint.Key, len(findings))
	for i := range findings {
		finding := &findings[i]
		finding.Line, finding.Column = position(finding.Start)
		finding.EndLine, finding.EndColumn = position(finding.End)
		finding.Function, finding.Class = syntax.EnclosingNames(scopes, finding.Start)
		keys[i] = fingerprint.Key{
			Rule:    finding.Rule,
			Scope:   cmp.Or(finding.Function, finding.Class),
			Snippet: fingerprint.Snippet(f.Text, lines.LineStart(finding.Line-1), finding.Start, finding.End),
		}
	}
	for i, id := range fingerprint.IDs(f.Path, keys) {
		findings[i].ID = id
	}
}

// withoutReplaced returns the file's own findings, less those of the rules whose job one of its linters takes over.
// The rules still run, so that the cache holds the same result with the linter and without it.
func (f *File) withoutReplaced(own []analysis.Finding) []analysis.Finding {
	for _, l := range slices.Concat(f.Linters, f.absent) {
		if tool := catalog.Named(l.Name); tool != nil && len(tool.Replaces) > 0 {
			own = slices.DeleteFunc(slices.Clone(own), func(finding analysis.Finding) bool { return slices.Contains(tool.Replaces, finding.Rule) })
		}
	}
	return own
}

// withTwinsHeldBack returns the file's own findings, with the guarded fixes that an absent linter may have a twin for
// left for review. They would be if that linter had run, and a save must not make what the hover calls a suggestion.
func (f *File) withTwinsHeldBack(own []analysis.Finding) []analysis.Finding {
	for _, l := range f.absent {
		tool := catalog.Named(l.Name)
		if tool == nil {
			continue
		}
		own = slices.Clone(own)
		for i, finding := range own {
			if finding.Fix != nil && finding.Fix.Safety == analysis.Guarded && tool.Twins[finding.Rule] != nil {
				own[i].Fix = forReview(*finding.Fix)
			}
		}
	}
	return own
}

func forReview(fix analysis.Fix) *analysis.Fix {
	fix.Safety = analysis.Review
	return &fix
}

// builtinTwins gives, for a linter's rule, the built-in rules that report the same thing.
var builtinTwins = sync.OnceValue(func() map[string][]string {
	twins := map[string][]string{}
	for _, tool := range catalog.Tools() {
		for builtin, rules := range tool.Twins {
			for _, rule := range rules {
				twins[rule] = append(twins[rule], builtin)
			}
		}
	}
	return twins
})

// withoutTwins returns the file's own findings, less those that a linter reports too. The linter's
// finding is the one to keep, since it is the one that fails the team's CI, and its comment silences it.
func (f *File) withoutTwins(owned, outside []analysis.Finding) []analysis.Finding {
	// unmatched holds, by built-in rule, the linters' findings that are twins of it and have no partner yet.
	unmatched := map[string][]*analysis.Finding{}
	for i, finding := range outside {
		for _, rule := range builtinTwins()[finding.Rule] {
			unmatched[rule] = append(unmatched[rule], &outside[i])
		}
	}
	kept := make([]analysis.Finding, 0, len(owned)+len(outside))
	for _, own := range owned {
		twins := unmatched[own.Rule]
		for len(twins) > 0 && twins[0].EndLine < own.Line {
			twins = twins[1:]
		}
		if len(twins) > 0 && twins[0].Line <= own.EndLine {
			f.lendTo(twins[0], own)
			twins = twins[1:]
		} else {
			kept = append(kept, own)
		}
		unmatched[own.Rule] = twins
	}
	return kept
}

// lendTo gives a linter's finding the advice and the fix of its built-in twin, where it has none.
// The linter would not make that fix by itself, so it needs review.
func (f *File) lendTo(twin *analysis.Finding, own analysis.Finding) {
	if len(twin.Advice) == 0 {
		twin.Advice = own.Advice
	}
	// Complexity is graded by how far it is over the cap, whoever reports it.
	if own.Rule == "AST-C101-COMPLEXITY" {
		twin.Severity, twin.Measured, twin.Limit = own.Severity, own.Measured, own.Limit
	}
	if twin.Fix == nil && own.Fix != nil && f.Policy.Packs.Mode(own.Rule) != packs.DetectOnly {
		twin.Fix = forReview(*own.Fix)
		twin.Advice = own.Advice // the linter's may be another remedy, such as check=False against our check=True
	}
}
