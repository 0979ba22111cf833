package fix

import (
	"context"
	"slices"

	"github.com/fixpack/fixpack/packs"
)

// Only returns what some of the result's plans make of the same files, without the others.
// The result must be one that [All] or [Plans] returned.
//
// The fixes are worked out afresh, with their follow-ups and formatting. To cut the other plans
// out of the changes would not do: one may have added the import that another relies on.
// A plan that was found only after one that is now missing is not made.
func (r *Result) Only(ctx context.Context, plans []*packs.Plan) (*Result, error) {
	only := planSet{}
	for _, plan := range plans {
		only[plan.ID] = true
	}
	return r.redo(ctx, only)
}

// A planSet holds the IDs of the plans that may be made. A nil one allows all.
type planSet map[string]bool

func (s planSet) allows(plan *packs.Plan) bool { return s == nil || s[plan.ID] }

// filter returns those of some plans that the set allows.
func (s planSet) filter(plans []*packs.Plan) []*packs.Plan {
	if s == nil {
		return plans
	}
	return slices.DeleteFunc(slices.Clone(plans), func(plan *packs.Plan) bool { return !s[plan.ID] })
}
