package packs

import (
	"cmp"
	"fmt"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/text"
)

// ExplainOutcome gives the finding's [Entry.Outcome] in one short sentence: the score, the decision and what settled it.
// The sentence ends with consequence, which says what becomes of the fix, as in "applied on save". Only the caller can know that.
func (e *Entry) ExplainOutcome(consequence string) Explanation {
	const longestName = 32
	v := e.Outcome()
	start := sentence{prose("It scores ")}
	settler := e
	if e.followsPack() {
		start = sentence{prose("Its pack "), code(text.Clip(e.Pack.Recipe.ID, longestName)), prose(" scores ")}
		settler = e.Pack.settler()
	}
	return Explanation{decision: append(start,
		code("R*"), prose(" "+formatScore(v.RStar)+", "+e.set.opts.briefCause(v, settler, settler == e)+", so it is "),
		strong(v.Decision), prose(": "+consequence+"."))}
}

// briefCause returns the clause that leads from a score to its decision. settler is
// the finding that settled the verdict, and isSelf says that it is the one being explained.
func (o *Options) briefCause(v Verdict, settler *Entry, isSelf bool) string {
	fix, rule := "another of its fixes", "another of its rules"
	if isSelf {
		fix, rule = "this fix", "this rule"
	}
	switch v.By {
	case ByScore:
		return o.briefComparison(v.Decision)
	case ByLinterFix:
		return fmt.Sprintf("and %s's own --fix makes the change", settler.Source)
	case ByLinterCheck:
		return fmt.Sprintf("but fails %s's check", settler.Source)
	case ByMode:
		return fmt.Sprintf("and the mode of %s is %q", rule, settler.setting.mode)
	case BySafety:
		if settler.Fix.Safety == analysis.Guarded {
			return fmt.Sprintf("but the policy allows only safe fixes unasked, and %s is not one", fix)
		}
		return fmt.Sprintf("but %s needs review", fix)
	case ByNeverAuto:
		return "but never_auto lists " + rule
	case ByNoFix:
		return "but has no fix"
	case ByOverlap:
		return "but its fixes overlap"
	case ByProject:
		return "but spans the project"
	}
	return "but was skipped or reverted"
}

func (o *Options) briefComparison(d Decision) string {
	switch d {
	case Auto:
		return "which reaches " + formatScore(o.AutoThreshold)
	case Suggest:
		return "short of " + formatScore(o.AutoThreshold)
	}
	return "short of " + formatScore(o.SuggestThreshold)
}

// safetyMeanings says what each safety promises.
var safetyMeanings = map[analysis.Safety]string{
	analysis.Safe:    "The fix is safe: the code behaves as before.",
	analysis.Guarded: "The fix is guarded: it changes what the code does, but only as the rule intends.",
}

// ExplainScore lists what lies behind [Entry.ExplainOutcome], for a reader who does not know the terms:
// how safe the fix is, the formulas with their numbers, and the pack's members. It has no IDs but those of rules and recipes.
func (e *Entry) ExplainScore() Explanation {
	var details []sentence
	if e.Fixable() {
		meaning := cmp.Or(safetyMeanings[e.Fix.Safety], "The fix needs review: it may change what the code does in other ways.")
		details = append(details, sentence{prose(meaning)})
	}
	opts := &e.set.opts
	details = append(details, opts.describeFormula("Alone", e.scoreInputs(), e.Alone))
	if origin := e.describeSeverity(); origin != nil {
		details = append(details, origin)
	}
	if p := e.Pack; p != nil {
		counts := fmt.Sprintf(": %s. Its cohesion, the share of its recipe's rules that are found there, is %s",
			text.Count(len(p.Members), "finding"), p.describeShare())
		details = append(details, p.details(counts)...)
	}
	return Explanation{details: details}
}
