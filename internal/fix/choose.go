package fix

import (
	"slices"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/packs"
)

// A Chooser picks the plans to apply from a file's packs. It is asked again in each round.
type Chooser func(*packs.Set) []*packs.Plan

// Decided chooses the plans whose decision reaches least.
func Decided(least packs.Decision) Chooser {
	return func(s *packs.Set) []*packs.Plan { return s.Plans(least) }
}

// Safe chooses the plans that are decided AUTO and change no behaviour. Of a pack
// that has other fixes too, it takes the safe ones that would be AUTO without the pack.
func Safe(s *packs.Set) []*packs.Plan {
	return without(s.Plans(packs.Auto), func(e *packs.Entry) bool { return e.Fix.Safety != analysis.Safe })
}

// without returns plans less the fixes of some findings. A pack that has one comes
// apart, and of its other fixes those stay that are AUTO by themselves.
func without(chosen []*packs.Plan, isLeftOut func(*packs.Entry) bool) (plans []*packs.Plan) {
	for _, plan := range chosen {
		if !slices.ContainsFunc(plan.Members, isLeftOut) {
			plans = append(plans, plan)
			continue
		}
		for _, e := range plan.Members {
			if !isLeftOut(e) && e.Alone.Decision == packs.Auto {
				plans = append(plans, e.Plan())
			}
		}
	}
	return plans
}

// OfRules chooses every fix of some rules, whatever was decided about it.
func OfRules(rules ...string) Chooser {
	return func(s *packs.Set) (plans []*packs.Plan) {
		for i := range s.Entries {
			if e := &s.Entries[i]; e.Fixable() && slices.Contains(rules, e.Rule) {
				plans = append(plans, e.Plan())
			}
		}
		return plans
	}
}

// Offered chooses every fix that can be picked from a menu, but for those on the skiplist.
func Offered(s *packs.Set) []*packs.Plan {
	return slices.DeleteFunc(s.Plans(packs.Skip), func(plan *packs.Plan) bool { return plan.By == packs.BySkiplist })
}

// Except returns a chooser that leaves out the fixes of the findings with some IDs. Of a
// pack that has such a finding, it takes the other fixes that would be AUTO without the pack.
func (choose Chooser) Except(ids map[string]bool) Chooser {
	return func(s *packs.Set) []*packs.Plan {
		return without(choose(s), func(e *packs.Entry) bool { return ids[e.ID] })
	}
}
