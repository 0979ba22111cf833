package packs

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/text"
)

// Explain explains the finding and its [Entry.Outcome].
func (e *Entry) Explain() Explanation {
	opts := &e.set.opts
	x := Explanation{
		title:    sentence{code(e.Rule), e.quote(": " + e.Message)},
		decision: opts.describeVerdict(e.Alone, subject{member: e}),
		details:  []sentence{opts.describeFormula("Alone", e.scoreInputs(), e.Alone)},
	}
	if origin := e.describeSeverity(); origin != nil {
		x.details = append(x.details, origin)
	}
	if e.followsPack() {
		x.decision = e.Pack.Explain().decision
	}
	if e.Pack != nil {
		x.details = append(x.details, e.Pack.Explain().details...)
	}
	if e.Fixable() {
		x.details = append(x.details, sentence{e.quote(fmt.Sprintf("Fix (%s): %s", e.Fix.Safety, e.Fix.Title))})
	}
	if e.URL != "" {
		x.details = append(x.details, sentence{prose("Rule: "), link(e.URL)})
	}
	return x
}

// quote returns words that came with the finding as a phrase.
func (e *Entry) quote(words string) phrase {
	if e.fromLinter() {
		return linterProse(words)
	}
	return prose(words)
}

// complexityRule is the one rule whose findings are graded by how far they are over its limit.
const complexityRule = "AST-C101-COMPLEXITY"

// describeSeverity says where the finding's severity came from. It returns nil if that is simply its rule's.
func (e *Entry) describeSeverity() sentence {
	switch {
	case e.setting.severity != "":
		return sentence{prose(fmt.Sprintf("Severity: %s, set by the policy", e.setting.severity))}
	case e.Limit > 0 && (e.Rule == complexityRule || e.fromLinter()): // a linter's finding has the figures of its twin
		comparison := "less than"
		if e.Severity == analysis.High {
			comparison = "at least"
		}
		return sentence{prose(fmt.Sprintf("Severity: %s, as a complexity of %d is %s 1.5 times the cap of %d", e.Severity, e.Measured, comparison, e.Limit))}
	case e.fromLinter():
		return sentence{prose(fmt.Sprintf("Severity: %s, from the category or level that %s gives it", e.Severity, e.Source))}
	}
	return nil
}

// Explain explains the pack and the decision on it.
func (p *Pack) Explain() Explanation {
	p.explainOnce.Do(func() {
		title := sentence{code(p.Recipe.ID)}
		if p.Recipe.Description != "" {
			title = append(title, prose(": "+p.Recipe.Description))
		}
		counts := fmt.Sprintf(" (%s): %s, cohesion %s", p.ID, text.Count(len(p.Members), "finding"), p.describeShare())
		p.explanation = Explanation{title: title, decision: p.describeVerdict(), details: p.details(counts)}
	})
	return p.explanation
}

// Explain explains the plan's pack, or its one finding.
func (p *Plan) Explain() Explanation {
	if p.Pack != nil {
		return p.Pack.Explain()
	}
	return p.Members[0].Explain()
}

// ExplainRule explains a rule, and what would be decided about one finding of it on its own.
func ExplainRule(rule analysis.Rule, opts Options) Explanation {
	f := analysis.Finding{Rule: rule.ID, Severity: rule.Severity, Complexity: rule.Complexity}
	if rule.Safety != "" {
		f.Fix = &analysis.Fix{Safety: rule.Safety}
	}
	e := &Entry{Finding: &f, set: &Set{opts: opts}, setting: new(opts.settingOf(ruleOf(&f)))}
	v := e.decide()
	x := Explanation{
		title:    sentence{code(rule.ID), markup(": " + text.OneLine(rule.Summary))},
		decision: opts.describeVerdict(v, subject{member: e, isExample: true}),
		details:  []sentence{opts.describeFormula("Alone", e.scoreInputs(), v)},
	}
	if rule.Why != "" {
		x.why = sentence{markup(text.OneLine(rule.Why))}
	}
	for _, recipe := range opts.Recipes {
		if ruleOf(&f).indexIn(recipe.Rules) >= 0 {
			x.details = append(x.details, sentence{prose("Recipe: "), code(recipe.ID),
				prose(fmt.Sprintf(" (%s), by %s", strings.Join(recipe.Rules, ", "), recipe.Context))})
		}
	}
	if rule.Safety != "" {
		x.details = append(x.details, sentence{markup(fmt.Sprintf("Fix (%s): %s", rule.Safety, text.OneLine(rule.Fix)))})
	}
	return x
}

// describeVerdict returns the sentence that explains the pack's verdict.
func (p *Pack) describeVerdict() sentence {
	member := p.settler()
	return member.set.opts.describeVerdict(p.Verdict, subject{member: member, pack: p})
}

// settler returns the member that settled the pack's verdict, whose rule or linter an explanation names.
func (p *Pack) settler() *Entry {
	i := slices.IndexFunc(p.Members, func(e *Entry) bool {
		switch p.By {
		case ByLinterFix:
			return e.Fixable() && e.hasSafeLinterFix()
		case ByLinterCheck:
			return e.failsLinterCheck()
		}
		return e.Fixable() && e.capCause() == p.By
	})
	if i < 0 {
		i = max(0, slices.IndexFunc(p.Members, (*Entry).Fixable))
	}
	return p.Members[i]
}

// A subject is what a verdict is about.
type subject struct {
	// member is the finding, or the member that settled a pack's verdict.
	member *Entry
	// pack is nil for a finding by itself.
	pack *Pack
	// isExample says that member is made up, to explain its rule.
	isExample bool
}

// possessive says whose score it is.
func (s subject) possessive() string {
	switch {
	case s.pack != nil:
		return "the pack's"
	case s.isExample:
		return "a lone finding's"
	}
	return "its"
}

func (s subject) hasFix() bool {
	return s.member.Fixable() || (s.pack != nil && s.pack.Plan != nil)
}

// describeVerdict returns the sentence that explains v.
func (o *Options) describeVerdict(v Verdict, s subject) sentence {
	meaning := map[Decision]string{Auto: "applied on save", Suggest: "applied when asked", Skip: "not proposed"}[v.Decision]
	if v.Decision == Auto && s.member.fromLinter() {
		meaning = "applied unasked" // most linters are too slow to run on save
	}
	if v.Decision == Suggest && !s.hasFix() {
		meaning = "to be fixed by hand"
	}
	start := sentence{strong(v.Decision), prose(" (" + meaning + "), decided by ")}
	if v.By == ByScore {
		return append(start, prose("the score: "+s.possessive()+" "), code("R*"), prose(" of "+formatScore(v.RStar)+" "+o.compareWithThresholds(v.Decision)+"."))
	}
	return append(start, prose(describeCause(v.By, s)+"."))
}

func (o *Options) compareWithThresholds(d Decision) string {
	auto, suggest := formatScore(o.AutoThreshold), formatScore(o.SuggestThreshold)
	switch d {
	case Auto:
		return "reaches the auto threshold, " + auto
	case Suggest:
		return "reaches " + suggest + " but not the auto threshold, " + auto
	}
	return "is below the suggest threshold, " + suggest
}

// describeCause returns the end of the sentence "… decided by", for every cause but the score.
func describeCause(cause Cause, s subject) string {
	e := s.member
	switch cause {
	case ByLinterFix:
		if s.pack != nil {
			return fmt.Sprintf("the linter: %s's own --fix makes these fixes", e.Source)
		}
		return fmt.Sprintf("the linter: %s's own --fix makes this fix", e.Source)
	case ByLinterCheck:
		return fmt.Sprintf("the linter: it fails %s's check, so it is at least SUGGEST", e.Source)
	case ByMode:
		return fmt.Sprintf("the mode: %s is set to %q, whatever the score", e.Rule, e.setting.mode)
	case BySafety:
		if e.Fix.Safety == analysis.Guarded {
			return fmt.Sprintf(`the safety cap: the fix for %s is guarded, and auto_safety is "safe"`, e.Rule)
		}
		if e.fromLinter() {
			return fmt.Sprintf("the safety cap: %s does not vouch for the fix for %s, so it needs review and is never AUTO", e.Source, e.Rule)
		}
		return fmt.Sprintf("the safety cap: the fix for %s needs review, so it is never AUTO", e.Rule)
	case ByNeverAuto:
		return "a cap: never_auto lists " + e.Rule
	case ByNoFix:
		return "a cap: there is no fix to apply"
	case ByOverlap:
		return "a cap: the fixes overlap, so they cannot be one edit"
	case ByProject:
		return "a cap: a project-wide pack is never applied on save"
	}
	return "the skiplist: it was skipped or reverted, and fixpack skiplist remove brings it back"
}

// describeFormula shows the sum with its real numbers.
func (o *Options) describeFormula(label string, inputs scoreInputs, v Verdict) sentence {
	sum := fmt.Sprintf("R* = %s × %s + %s × %s", formatNumber(o.Alpha), formatNumber(severityWeight(inputs.severity)), formatNumber(o.Beta), formatNumber(inputs.complexity))
	legend := fmt.Sprintf("%s severity, complexity", inputs.severity)
	if inputs.cohesion > 0 {
		sum += fmt.Sprintf(" + %s × %s", formatNumber(o.Gamma), formatNumber(inputs.cohesion))
		legend += ", cohesion"
	}
	total := o.sum(inputs)
	sum += " = " + formatScore(total)
	if total > 1 {
		sum += ", at most 1"
	}
	return sentence{prose(label + ": "), code(sum), prose(fmt.Sprintf(" (%s): %s", legend, v.Decision))}
}

// details returns the list items below the pack's decision: its formula, its counts and its members.
// counts continues the item that says where the pack is, so it begins with its own punctuation.
func (p *Pack) details(counts string) []sentence {
	opts := &p.Members[0].set.opts
	where := sentence{prose(" in "), code(p.Context)}
	if p.Recipe.Context == Project {
		where = sentence{prose(" across the project")}
	}
	details := []sentence{
		opts.describeFormula("As a pack", p.scoreInputs(), p.Verdict),
		slices.Concat(sentence{prose("Pack "), code(p.Recipe.ID)}, where, sentence{prose(counts)}),
		p.describeMembers(),
	}
	if p.Overlap {
		details = append(details, sentence{prose("No single edit (overlap detected): each fix is decided and applied alone")})
	}
	return details
}

// describeShare returns the pack's cohesion with the counts that it comes from, as in "0.667 (2 of 3 rules)".
func (p *Pack) describeShare() string {
	entry := "rule"
	if slices.ContainsFunc(p.Members, (*Entry).fromLinter) {
		entry = "rule group" // an entry of such a recipe is often a whole family
	}
	return fmt.Sprintf("%s (%d of %s)", formatNumber(math.Round(p.Cohesion*1e3)/1e3), p.rulesPresent, text.Count(len(p.Recipe.Rules), entry))
}

// describeMembers names each rule once, with the first few places where it applies.
func (p *Pack) describeMembers() sentence {
	const shown = 4
	var rules []string
	locations := map[string][]string{}
	totals := map[string]int{}
	for _, e := range p.Members {
		totals[e.Rule]++
		if totals[e.Rule] == 1 {
			rules = append(rules, e.Rule)
		}
		if totals[e.Rule] > shown {
			continue
		}
		at := "line "
		if p.Recipe.Context == Project {
			at = e.Path + ":"
		}
		locations[e.Rule] = append(locations[e.Rule], at+strconv.Itoa(e.Line))
	}
	list := sentence{prose("Members")}
	separator := ": "
	for _, rule := range rules {
		where := strings.Join(slices.Compact(locations[rule]), ", ")
		if more := totals[rule] - shown; more > 0 {
			where += fmt.Sprintf(" and %d more", more)
		}
		list = append(list, prose(separator), code(rule), prose(" at "+where))
		separator = "; "
	}
	return list
}
