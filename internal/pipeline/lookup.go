package pipeline

import (
	"errors"
	"fmt"
	"slices"

	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/packs"
)

// ErrUnknownID is wrapped by the error for an ID that names nothing in a report.
var ErrUnknownID = errors.New("no plan, pack or finding has the ID")

// A Subject is what an ID names: a pack or, if that is nil, one finding.
type Subject struct {
	Pack  *packs.Pack
	Entry *packs.Entry
}

// Lookup returns the pack or finding that has the ID, or whose plan has it.
func (r *Report) Lookup(id string) (Subject, error) {
	var known []string
	for _, p := range r.Packs {
		if known = append(known, p.ID, p.PlanID()); slices.Contains(known[len(known)-2:], id) {
			return Subject{Pack: p}, nil
		}
	}
	for _, e := range r.Entries {
		if known = append(known, e.ID); e.Fixable() {
			known = append(known, e.Plan().ID)
		}
		if e.ID == id || known[len(known)-1] == id {
			return Subject{Entry: e}, nil
		}
	}
	if near := text.Resembling(id, known); near != "" {
		return Subject{}, fmt.Errorf("%w %q; did you mean %s?", ErrUnknownID, id, near)
	}
	return Subject{}, fmt.Errorf("%w %q; an ID goes when its code is fixed or changed, so analyse again for today's", ErrUnknownID, id)
}

// Explain explains the decision on the subject.
func (s Subject) Explain() packs.Explanation {
	if s.Pack != nil {
		return s.Pack.Explain()
	}
	return s.Entry.Explain()
}

// Plan returns the plan that fixes the subject, or an error that says why there is none.
func (s Subject) Plan() (*packs.Plan, error) {
	switch {
	case s.Pack == nil && s.Entry.Fixable():
		return s.Entry.Plan(), nil
	case s.Pack == nil:
		return nil, fmt.Errorf("finding %s has no fix to apply; edit %s:%d by hand", s.Entry.ID, s.Entry.Path, s.Entry.Line)
	case s.Pack.Overlap:
		return nil, fmt.Errorf("pack %s has no plan (%w); apply its findings one by one", s.Pack.ID, ErrOverlap)
	case s.Pack.Plan == nil:
		return nil, fmt.Errorf("pack %s has no fix to apply; edit %s by hand", s.Pack.ID, s.Pack.Context)
	}
	return s.Pack.Plan, nil
}

// PlansNamed returns the plan of each ID, as [Report.Lookup] finds it.
func (r *Report) PlansNamed(ids ...string) ([]*packs.Plan, error) {
	plans := make([]*packs.Plan, len(ids))
	for i, id := range ids {
		subject, err := r.Lookup(id)
		if err != nil {
			return nil, err
		}
		if plans[i], err = subject.Plan(); err != nil {
			return nil, err
		}
	}
	return plans, nil
}
