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
		title:    sentence{code(e.Rule), prose(": " + e.Message)},
		decision: opts.decided(e.Alone, "its", e),
		details:  []sentence{opts.formula("Alone", e.terms(), e.Alone)},
	}
	if e.followsPack() {
		x.decision = e.Pack.Explain().decision
	}
	if e.Pack != nil {
		x.details = append(x.details, e.Pack.Explain().details...)
	}
	if e.Fixable() {
		x.details = append(x.details, sentence{prose(fmt.Sprintf("Fix (%s): %s", e.Fix.Safety, e.Fix.Title))})
	}
	return x
}

// Explain explains the pack and the decision on it.
func (p *Pack) Explain() Explanation {
	p.explainOnce.Do(func() {
		title := sentence{code(p.Recipe.ID)}
		if p.Recipe.Description != "" {
			title = append(title, prose(": "+p.Recipe.Description))
		}
		p.explanation = Explanation{title: title, decision: p.decided(), details: p.details()}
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
	e := &Entry{Finding: &f, set: &Set{opts: opts}, setting: opts.settingOf(rule.ID)}
	v := e.judge()
	x := Explanation{
		title:    sentence{code(rule.ID), markup(": " + text.OneLine(rule.Summary))},
		decision: opts.decided(v, "a lone finding's", e),
		details:  []sentence{opts.formula("Alone", e.terms(), v)},
	}
	if rule.Why != "" {
		x.why = sentence{markup(text.OneLine(rule.Why))}
	}
	for _, recipe := range opts.Recipes {
		if indexOfRule(recipe.Rules, rule.ID) >= 0 {
			x.details = append(x.details, sentence{prose("Recipe: "), code(recipe.ID),
				prose(fmt.Sprintf(" (%s), by %s", strings.Join(recipe.Rules, ", "), recipe.Context))})
		}
	}
	if rule.Safety != "" {
		x.details = append(x.details, sentence{markup(fmt.Sprintf("Fix (%s): %s", rule.Safety, text.OneLine(rule.Fix)))})
	}
	return x
}

func (p *Pack) decided() sentence {
	// The culprit is the member on whose account the cause holds.
	i := slices.IndexFunc(p.Members, func(e *Entry) bool { return e.Fixable() && e.restraint() == p.By })
	if i < 0 {
		i = max(0, slices.IndexFunc(p.Members, (*Entry).Fixable))
	}
	culprit := p.Members[i]
	return culprit.set.opts.decided(p.Verdict, "the pack's", culprit)
}

// decided words a verdict. The score is whose, and any mode or cap is that of e.
func (o *Options) decided(v Verdict, whose string, e *Entry) sentence {
	meaning := map[Decision]string{Auto: "applied on save", Suggest: "applied when asked", Skip: "not proposed"}[v.Decision]
	if v.Decision == Suggest && !e.Fixable() {
		meaning = "to be fixed by hand"
	}
	start := sentence{strong(v.Decision), prose(" (" + meaning + "), decided by ")}
	if v.By == ByScore {
		return append(start, prose("the score: "+whose+" "), code("R*"), prose(" of "+figure(v.RStar)+" "+o.againstThresholds(v.Decision)+"."))
	}
	return append(start, prose(reason(v.By, e)+"."))
}

func (o *Options) againstThresholds(d Decision) string {
	auto, suggest := figure(o.AutoThreshold), figure(o.SuggestThreshold)
	switch d {
	case Auto:
		return "reaches the auto threshold, " + auto
	case Suggest:
		return "reaches " + suggest + " but not the auto threshold, " + auto
	}
	return "is below the suggest threshold, " + suggest
}

func reason(cause Cause, e *Entry) string {
	switch cause {
	case ByMode:
		return fmt.Sprintf("the mode: %s is set to %q, whatever the score", e.Rule, e.setting.mode)
	case BySafety:
		if e.Fix.Safety == analysis.Guarded {
			return fmt.Sprintf(`the safety cap: the fix for %s is guarded, and auto_safety is "safe"`, e.Rule)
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

// formula shows the sum with its real numbers.
func (o *Options) formula(label string, t terms, v Verdict) sentence {
	sum := fmt.Sprintf("R* = %s × %s + %s × %s", number(o.Alpha), number(weight(t.severity)), number(o.Beta), number(t.complexity))
	legend := fmt.Sprintf("%s severity, complexity", t.severity)
	if t.cohesion > 0 {
		sum += fmt.Sprintf(" + %s × %s", number(o.Gamma), number(t.cohesion))
		legend += ", cohesion"
	}
	if sum += " = " + figure(o.sum(t)); o.sum(t) > 1 {
		sum += ", at most 1"
	}
	return sentence{prose(label + ": "), code(sum), prose(fmt.Sprintf(" (%s): %s", legend, v.Decision))}
}

func (p *Pack) details() []sentence {
	opts := &p.Members[0].set.opts
	where := sentence{prose(" in "), code(p.Context)}
	if p.Recipe.Context == Project {
		where = sentence{prose(" across the project")}
	}
	details := []sentence{
		opts.formula("As a pack", p.terms(), p.Verdict),
		slices.Concat(sentence{prose("Pack "), code(p.Recipe.ID)}, where, sentence{prose(fmt.Sprintf(
			" (%s): %s, cohesion %s (%d of %s)",
			p.ID, text.Count(len(p.Members), "finding"), number(math.Round(p.Cohesion*1e3)/1e3), p.rulesPresent, text.Count(len(p.Recipe.Rules), "rule")))}),
		p.memberList(),
	}
	if p.Overlap {
		details = append(details, sentence{prose("No single edit (overlap detected): each fix is decided and applied alone")})
	}
	return details
}

// memberList names each rule once, with the first few places where it applies.
func (p *Pack) memberList() sentence {
	const shown = 4
	var rules []string
	places, totals := map[string][]string{}, map[string]int{}
	for _, e := range p.Members {
		if totals[e.Rule]++; totals[e.Rule] == 1 {
			rules = append(rules, e.Rule)
		}
		if totals[e.Rule] > shown {
			continue
		}
		at := "line "
		if p.Recipe.Context == Project {
			at = e.Path + ":"
		}
		places[e.Rule] = append(places[e.Rule], at+strconv.Itoa(e.Line))
	}
	list, separator := sentence{prose("Members")}, ": "
	for _, rule := range rules {
		where := strings.Join(places[rule], ", ")
		if more := totals[rule] - shown; more > 0 {
			where += fmt.Sprintf(" and %d more", more)
		}
		list, separator = append(list, prose(separator), code(rule), prose(" at "+where)), "; "
	}
	return list
}
