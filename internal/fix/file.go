package fix

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sort"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/parallel"
	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/packs"
	"github.com/fixpack/fixpack/patch"
)

const (
	// maxRounds is far more than fixes that settle need: each round applies all that do not overlap.
	maxRounds = 16
	// maxBroken is how many of a rule's fixes may break one file before the rule is abandoned there.
	maxBroken = 8
)

// File applies the chosen plans to one file, and then the plans of the result, until none
// is left. So a second run changes nothing. It leaves a protected file alone, and it
// drops, with a notice, any fix that adds a syntax error or never settles.
func File(ctx context.Context, f *scan.File, choose Chooser) (*Result, error) {
	results, err := eachFile(ctx, []*scan.File{f}, choose, Options{})
	if err != nil {
		return nil, err
	}
	return results[0], nil
}

// eachFile does what [File] does to each of some files, on all cores.
func eachFile(ctx context.Context, files []*scan.File, choose Chooser, opts Options) ([]*Result, error) {
	results := make([]*Result, len(files))
	chooseAllowed := func(s *packs.Set) []*packs.Plan { return opts.only.filter(choose(s)) }
	err := parallel.ForEach(ctx, len(files), opts.Progress, func(i int) (err error) {
		switch f := files[i]; {
		case len(chooseAllowed(f.Packs())) == 0:
			results[i] = &Result{}
		case f.Protected():
			results[i] = &Result{Notices: []string{protectedNotice(f)}}
		case !f.UsesPrograms():
			results[i], err = fixAlone(ctx, f, chooseAllowed)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	var jobs []*job
	for i, f := range files {
		if results[i] == nil {
			jobs = append(jobs, newJob(f, nil, choose, opts))
		}
	}
	finished, err := runJobs(ctx, jobs, opts.Progress)
	if err != nil {
		return nil, err
	}
	for i := range results {
		if results[i] == nil {
			results[i], finished = finished[0], finished[1:]
		}
		// This is a notice, since it is no reason to leave the other files unfixed.
		if err := results[i].failure; err != nil {
			results[i].Notices = append(results[i].Notices, err.Error())
		}
	}
	return results, nil
}

// fixAlone fixes a file that has no linter and no formatter, and so need not wait for any.
func fixAlone(ctx context.Context, f *scan.File, choose Chooser) (*Result, error) {
	x := fileFixer{choose: choose, abandoned: map[string]string{}}
	after, err := x.attempt(ctx, f)
	// Starting again without the abandoned rule gives what a second run would.
	for errors.Is(err, errAbandoned) {
		after, err = x.attempt(ctx, f)
	}
	if err != nil {
		return nil, err
	}
	result := x.result
	result.Notices = append(result.Notices, abandonedNotices(f, x.abandoned)...)
	if after == f.Text {
		return &Result{Notices: result.Notices}, nil
	}
	change, err := changeTo(f, after)
	if err != nil {
		return &Result{Notices: result.Notices, failure: err}, nil
	}
	result.Changes = []patch.Change{change}
	return result, nil
}

// A fileFixer fixes one file in rounds.
type fileFixer struct {
	choose Chooser
	// abandoned holds the rules whose fixes are all left out, each with the reason.
	abandoned map[string]string

	// The rest belongs to the current attempt.
	result  *Result
	dropped map[string]bool // the IDs of findings whose fixes broke the file
	broken  map[string]int  // how many of those each rule has
}

var errAbandoned = errors.New("a rule was abandoned")

// attempt applies the chosen plans in rounds until none is left, and returns the final text.
// If it has to abandon a rule on the way, it returns errAbandoned.
func (x *fileFixer) attempt(ctx context.Context, f *scan.File) (string, error) {
	x.result = &Result{}
	x.dropped = map[string]bool{}
	x.broken = map[string]int{}
	original := f.Text
	for {
		if err := ctx.Err(); err != nil {
			return "", err
		}
		plans, edits := withoutOverlaps(x.plans(f), len(f.Text))
		if len(plans) == 0 {
			return f.Text, nil
		}
		after := text.Apply(f.Text, edits)
		if len(x.result.rounds) == maxRounds || !isPlausible(original, after) {
			x.abandonUnsettled(plans)
			return "", errAbandoned
		}
		// The analysis comes first, so that the syntax check can reuse its parse.
		next, err := f.Update(after)
		if err != nil {
			return "", fmt.Errorf("%s, once fixed: %w", text.ShowPath(f.Path), err)
		}
		if checkSyntax(f, after) != nil {
			if err := x.drop(firstBreakingFix(f, plans)); err != nil {
				return "", err
			}
			continue
		}
		x.result.addRound(round{texts: map[string]string{f.Path: f.Text}, plans: plans})
		f = next
	}
}

// isPlausible reports whether fixes that settle can have made after of original.
// A replacement that matches its own query can double the text in each round.
func isPlausible(original, after string) bool {
	return len(after) <= min(16*len(original)+64<<10, text.MaxSource) && !text.IsBinary(after)
}

// plans returns the chosen plans of f, as if the fixes that were dropped had never been offered.
func (x *fileFixer) plans(f *scan.File) []*packs.Plan {
	if len(x.abandoned)+len(x.dropped) == 0 {
		return x.choose(f.Packs())
	}
	findings := slices.Clone(f.Findings)
	for i, finding := range findings {
		if x.dropped[finding.ID] || x.abandoned[finding.Rule] != "" {
			findings[i].Fix = nil
		}
	}
	return x.choose(packs.Find(findings, f.PackOptions()))
}

// abandonUnsettled abandons the rules of plans that keep coming back. If some of those are
// the project's own rules, only they are abandoned: they likely cause the others' findings too.
func (x *fileFixer) abandonUnsettled(plans []*packs.Plan) {
	members := membersOf(plans)
	if own := slices.DeleteFunc(slices.Clone(members), isOfBuiltinRule); len(own) > 0 {
		members = own
	}
	for _, e := range members {
		x.abandoned[e.Rule] = "they do not settle, as when a replacement matches its own query"
	}
}

func isOfBuiltinRule(e *packs.Entry) bool {
	return slices.ContainsFunc(project.DefaultPolicy().Rules, func(rule analysis.Rule) bool { return rule.ID == e.Rule })
}

// drop leaves out a fix that breaks the file. It returns errAbandoned if its rule has too many such.
func (x *fileFixer) drop(e *packs.Entry) error {
	x.dropped[e.ID] = true
	x.result.Notices = append(x.result.Notices, droppedNotice(e.Finding, addsSyntaxError))
	x.broken[e.Rule]++
	if x.broken[e.Rule] > maxBroken {
		x.abandoned[e.Rule] = keepsBreaking
		return errAbandoned
	}
	return nil
}

// firstBreakingFix bisects plans that together add a syntax error. It returns the first
// finding whose fix does so when it is applied with all those before it.
func firstBreakingFix(f *scan.File, plans []*packs.Plan) *packs.Entry {
	members := membersOf(plans)
	return members[sort.Search(len(members)-1, func(last int) bool {
		var edits []text.Edit
		for _, e := range members[:last+1] {
			edits = append(edits, e.Fix.Edits...)
		}
		edits, _ = text.Merge(edits)
		return checkSyntax(f, text.Apply(f.Text, edits)) != nil
	})]
}

func membersOf(plans []*packs.Plan) []*packs.Entry {
	var members []*packs.Entry
	for _, plan := range plans {
		members = append(members, plan.Members...)
	}
	return members
}
