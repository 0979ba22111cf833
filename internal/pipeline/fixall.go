package pipeline

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sort"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/packs"
	"github.com/fixpack/fixpack/patch"
)

const (
	// maxRounds is far more than fixes that settle need: each round applies all that do not overlap.
	maxRounds = 16
	// maxBroken is how many of a rule's fixes may break one file before the rule is given up there.
	maxBroken = 8
)

// FixAll applies the plans whose decision reaches least, and then those of the
// result, until none is left; so a second run changes nothing. It leaves a protected
// file alone, and drops with a notice any fix that adds a syntax error or never settles.
func (f *File) FixAll(ctx context.Context, least packs.Decision) (*Fixes, error) {
	return f.fixAll(ctx, func(s *packs.Set) []*packs.Plan { return s.Plans(least) })
}

// FixSafe is like [File.FixAll] for the fixes that are decided AUTO and change no behaviour.
func (f *File) FixSafe(ctx context.Context) (*Fixes, error) { return f.fixAll(ctx, safePlans) }

// HasSafeFixes reports whether [File.FixSafe] has a plan to apply.
func (f *File) HasSafeFixes() bool { return len(safePlans(f.Packs())) > 0 }

// safePlans returns the AUTO plans that are safe. Of a pack that is not, it takes
// the safe fixes that are AUTO without the pack.
func safePlans(s *packs.Set) (plans []*packs.Plan) {
	for _, plan := range s.Plans(packs.Auto) {
		if plan.Safety() == analysis.Safe {
			plans = append(plans, plan)
			continue
		}
		for _, e := range plan.Members {
			if e.Fix.Safety == analysis.Safe && e.Alone.Decision == packs.Auto {
				plans = append(plans, e.Plan())
			}
		}
	}
	return plans
}

// FixRule is like [File.FixAll] for every fix of one rule, whatever was decided about it.
func (f *File) FixRule(ctx context.Context, rule string) (*Fixes, error) {
	return f.fixAll(ctx, func(s *packs.Set) (plans []*packs.Plan) {
		for i := range s.Entries {
			if e := &s.Entries[i]; e.Rule == rule && e.Fixable() {
				plans = append(plans, e.Plan())
			}
		}
		return plans
	})
}

func (f *File) fixAll(ctx context.Context, choose func(*packs.Set) []*packs.Plan) (*Fixes, error) {
	if len(choose(f.Packs())) == 0 {
		return &Fixes{}, nil
	}
	if f.Protected() {
		return &Fixes{Notices: []string{f.protectedNotice()}}, nil
	}
	x := fixer{choose: choose, givenUp: map[string]string{}}
	for {
		// Starting again without a rule that was given up gives what a second run would.
		fixes, after, err := x.attempt(ctx, f)
		if errors.Is(err, errGaveUp) {
			continue
		} else if err != nil {
			return nil, err
		}
		for _, rule := range slices.Sorted(maps.Keys(x.givenUp)) {
			fixes.Notices = append(fixes.Notices, fmt.Sprintf("%s: the fixes of %s were dropped: %s", text.ShowPath(f.Path), rule, x.givenUp[rule]))
		}
		if after == f.Text {
			return &Fixes{Notices: fixes.Notices}, nil
		}
		change, err := f.throughApplier(after)
		if err != nil { // no reason to leave the other files unfixed
			return &Fixes{Notices: append(fixes.Notices, err.Error())}, nil
		}
		fixes.Changes = []patch.Change{change}
		return fixes, nil
	}
}

func (f *File) protectedNotice() string {
	pattern, _ := f.Policy.Constraints.Protects(f.Path)
	return fmt.Sprintf("%s: not fixed, since the constraint do_not_touch has %q", text.ShowPath(f.Path), pattern)
}

// A fixer fixes one file in rounds.
type fixer struct {
	choose  func(*packs.Set) []*packs.Plan
	givenUp map[string]string // why, by rule

	// Of the current attempt:
	dropped map[string]bool // by finding
	broken  map[string]int  // by rule
	notices []string
}

var errGaveUp = errors.New("a rule was given up")

func (x *fixer) attempt(ctx context.Context, f *File) (fixes *Fixes, after string, err error) {
	x.dropped, x.broken, x.notices = map[string]bool{}, map[string]int{}, nil
	fixes = &Fixes{}
	// A replacement that matches itself can double the text in each round.
	maxSize := min(16*len(f.Text)+64<<10, text.MaxSource)
	for {
		if err := ctx.Err(); err != nil {
			return nil, "", err
		}
		plans, edits := compatible(x.plans(f), len(f.Text))
		if len(plans) == 0 {
			fixes.Notices = x.notices
			return fixes, f.Text, nil
		}
		after := text.Apply(f.Text, edits)
		if len(fixes.rounds) == maxRounds || len(after) > maxSize || text.IsBinary(after) {
			x.giveUpUnsettled(plans)
			return nil, "", errGaveUp
		}
		next, err := f.Update(after)
		if err != nil {
			return nil, "", err
		}
		if f.checkSyntax(after) != nil {
			if err := x.dropCulprit(f, plans); err != nil {
				return nil, "", err
			}
			continue
		}
		fixes.add(round{map[string]string{f.Path: f.Text}, plans})
		f = next
	}
}

// plans returns the chosen plans of f, as if the fixes that were dropped had never been offered.
func (x *fixer) plans(f *File) []*packs.Plan {
	if len(x.givenUp)+len(x.dropped) == 0 {
		return x.choose(f.Packs())
	}
	findings := slices.Clone(f.Findings)
	for i, finding := range findings {
		if x.dropped[finding.ID] || x.givenUp[finding.Rule] != "" {
			findings[i].Fix = nil
		}
	}
	return x.choose(packs.Find(findings, f.packOptions()))
}

// giveUpUnsettled gives up the rules of plans that keep coming. A project's own rules
// are the likely cause of the others' findings too, so they go first.
func (x *fixer) giveUpUnsettled(plans []*packs.Plan) {
	builtin, members := ruleIDs(defaultPolicy()), membersOf(plans)
	isBuiltin := func(e *packs.Entry) bool { return slices.Contains(builtin, e.Rule) }
	if own := slices.DeleteFunc(slices.Clone(members), isBuiltin); len(own) > 0 {
		members = own
	}
	for _, e := range members {
		x.givenUp[e.Rule] = "they do not settle, as when a replacement matches its own query"
	}
}

// dropCulprit drops the first of the plans' fixes that, with those before it, adds a syntax error.
func (x *fixer) dropCulprit(f *File, plans []*packs.Plan) error {
	members := membersOf(plans)
	culprit := members[sort.Search(len(members)-1, func(last int) bool {
		var edits []text.Edit
		for _, e := range members[:last+1] {
			edits = append(edits, e.Fix.Edits...)
		}
		edits, _ = text.Merge(edits)
		return f.checkSyntax(text.Apply(f.Text, edits)) != nil
	})]
	x.dropped[culprit.ID] = true
	x.notices = append(x.notices, fmt.Sprintf("%s:%d: the fix of %s was dropped: it would add a syntax error", text.ShowPath(f.Path), culprit.Line, culprit.Rule))
	if x.broken[culprit.Rule]++; x.broken[culprit.Rule] > maxBroken {
		x.givenUp[culprit.Rule] = "they keep adding syntax errors"
		return errGaveUp
	}
	return nil
}

func membersOf(plans []*packs.Plan) []*packs.Entry {
	var members []*packs.Entry
	for _, plan := range plans {
		members = append(members, plan.Members...)
	}
	return members
}
