package fix

import (
	"cmp"
	"fmt"
	"slices"
	"sort"

	"github.com/cespare/xxhash/v2"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/linter"
	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/packs"
)

// takeOn marks those of a plan's findings that are in the file, and that no other plan has.
func (j *job) takeOn(plan *packs.Plan) {
	isTaken := false
	for _, e := range plan.Members {
		i := j.indexOf(e)
		if i < 0 {
			continue
		}
		if !j.tracks[i].isNew && !j.only.allows(plan) {
			continue
		}
		if e.Fix.Safety == analysis.Review {
			j.tracks[i].allowsReview = true
		}
		if j.tracks[i].plan != nil {
			continue
		}
		// A finding that the job has brought about is part of the plan that did so, and starts no plan of its own.
		if j.tracks[i].isNew {
			j.tracks[i].isFollowUp = true
			continue
		}
		j.tracks[i].plan = plan
		j.tracks[i].member = e
		j.takenBy[e] = plan
		isTaken = true
	}
	if isTaken {
		j.plans = append(j.plans, plan)
	}
}

// indexOf returns the index of a finding among the file's, or -1. A report's entries point to copies of them.
func (j *job) indexOf(e *packs.Entry) int {
	findings := j.file.Findings
	i := sort.Search(len(findings), func(i int) bool { return findings[i].Start >= e.Start })
	for ; i < len(findings) && findings[i].Start == e.Start; i++ {
		if findings[i].ID == e.ID {
			return i
		}
	}
	return -1
}

// takeOnChosen takes on the plans that the chooser picks now, and the new findings whose fixes are AUTO.
func (j *job) takeOnChosen() {
	if j.choose != nil {
		for _, plan := range firstTurnFirst(j.choose(j.file.Packs()), func(string) *scan.File { return j.file }) {
			j.takeOn(plan)
		}
	}
	var fresh []analysis.Finding
	for i, t := range j.tracks {
		if t.isNew {
			fresh = append(fresh, j.file.Findings[i])
		}
	}
	// Each is decided alone. The skiplist is about what is proposed, so it does not keep a plan from finishing.
	opts := j.file.PackOptions()
	opts.Recipes = nil
	opts.Skipped = nil
	for _, plan := range packs.Find(fresh, opts).Plans(packs.Auto) {
		j.takeOn(plan)
	}
}

// isDue reports whether the fix of the finding with that index is to be made in the current step.
func (j *job) isDue(i int) bool {
	t, finding := j.tracks[i], &j.file.Findings[i]
	if finding.Fix == nil || t.isDropped || j.abandoned[finding.Rule] != "" {
		return false
	}
	if finding.Fix.Safety == analysis.Review && !t.allowsReview {
		return false
	}
	if j.separately && t.plan != nil {
		return len(j.steps) < len(j.plans) && t.plan == j.plans[len(j.steps)]
	}
	return t.plan != nil || t.isFollowUp
}

// firstTurn is that of the findings which cannot be found again: those of an imported
// report, or of a linter that reads only saved files. They go first, while they still fit the text.
const firstTurn = -1

// turnOf returns a number that is lower for a finding whose fix is made sooner. Each linter that
// can check the text again has a turn of its own, and fixpack's own rules have the last.
func turnOf(f *scan.File, finding *analysis.Finding) int {
	if finding.Source == "" {
		return len(f.Linters)
	}
	return f.LinterThatRereads(finding.Source)
}

// firstTurnFirst returns plans with those of the first turn in front. fileOf returns the file at a path.
func firstTurnFirst(plans []*packs.Plan, fileOf func(rel string) *scan.File) []*packs.Plan {
	turn := func(plan *packs.Plan) int {
		return min(turnOf(fileOf(plan.Members[0].Path), plan.Members[0].Finding), firstTurn+1)
	}
	return slices.SortedStableFunc(slices.Values(plans), func(a, b *packs.Plan) int { return cmp.Compare(turn(a), turn(b)) })
}

// dueFixes returns the indexes of the findings to fix next. They are all from one tool, since no
// tool knows what another's fixes need: one may remove an import that the other's fix starts to use.
func (j *job) dueFixes() (due []int) {
	turn := func(i int) int { return turnOf(j.file, &j.file.Findings[i]) }
	for i := range j.tracks {
		if j.isDue(i) {
			due = append(due, i)
		}
	}
	if len(due) == 0 {
		return nil
	}
	first := turn(slices.MinFunc(due, func(a, b int) int { return cmp.Compare(turn(a), turn(b)) }))
	due = slices.DeleteFunc(due, func(i int) bool { return turn(i) != first })
	slices.SortStableFunc(due, func(a, b int) int { return linter.CompareFixes(&j.file.Findings[a], &j.file.Findings[b]) })
	return due
}

// compatible returns those of some findings whose fixes can be made together, and their edits.
func (j *job) compatible(due []int) (fixes []int, edits []text.Edit) {
	lists := make([][]text.Edit, len(due))
	for n, i := range due {
		lists[n] = j.file.Findings[i].Fix.Edits
	}
	chosen, edits := text.Compatible(lists)
	for _, n := range chosen {
		fixes = append(fixes, due[n])
	}
	return fixes, edits
}

// tryFixes returns the round that makes as many of the due fixes as go together, or nil if none is due.
func (j *job) tryFixes() (*trial, error) {
	due := j.dueFixes()
	for len(due) > 0 {
		fixes, edits := j.compatible(due)
		if j.maxFixes > 0 && len(fixes) > j.maxFixes {
			fixes, edits = j.compatible(fixes[:j.maxFixes])
		}
		after := text.Apply(j.file.Text, edits)
		if !j.canSettleAt(after) {
			j.abandonUnsettled(fixes)
			return nil, errAbandoned
		}
		// The analysis comes first, so that the syntax check can reuse its parse.
		next, err := j.file.Edit(edits, turnOf(j.file, &j.file.Findings[fixes[0]]) == firstTurn)
		if err != nil {
			return nil, err
		}
		if checkSyntax(j.file, after) == nil {
			j.seen[xxhash.Sum64String(j.file.Text)] = true
			return &trial{fixes: fixes, edits: edits, file: next}, nil
		}
		// Fixes that are each right can break a file together, as when two deletions leave a block
		// empty. So the one that tips it waits for the next round, in which its linter computes it again.
		culprit := fixes[sort.Search(len(fixes)-1, func(last int) bool { return j.breaks(fixes[:last+1]) })]
		if !j.breaks([]int{culprit}) {
			due = slices.DeleteFunc(due, func(i int) bool { return i == culprit })
			continue
		}
		if err := j.drop(culprit, addsSyntaxError); err != nil {
			return nil, err
		}
		due = j.dueFixes()
	}
	return nil, nil
}

// breaks reports whether the fixes of some findings together add a syntax error.
func (j *job) breaks(fixes []int) bool {
	_, edits := j.compatible(fixes)
	return checkSyntax(j.file, text.Apply(j.file.Text, edits)) != nil
}

// canSettleAt reports false if going on to a text shows that the fixes will never end.
func (j *job) canSettleAt(after string) bool {
	isRepeat := after == j.file.Text || j.seen[xxhash.Sum64String(after)]
	return !isRepeat && j.rounds < maxJobRounds && isPlausible(j.original.Text, after)
}

func (j *job) abandonUnsettled(fixes []int) {
	for _, i := range fixes {
		j.abandoned[j.file.Findings[i].Rule] = "they do not settle, as when another rule or the formatter undoes them"
	}
}

// drop leaves out a fix that breaks the file. A plan that was asked for by name is made whole or not at all.
func (j *job) drop(i int, reason string) error {
	finding := &j.file.Findings[i]
	if t := j.tracks[i]; j.choose == nil && t.plan != nil {
		return fmt.Errorf("%w\n%s", ErrBreaksSyntax, droppedNotice(t.member.Finding, reason))
	}
	j.tracks[i].isDropped = true
	j.notices = append(j.notices, droppedNotice(finding, reason))
	broken := 0
	for other, t := range j.tracks {
		if t.isDropped && j.file.Findings[other].Rule == finding.Rule {
			broken++
		}
	}
	if broken > maxBroken {
		j.abandoned[finding.Rule] = keepsBreaking
		return errAbandoned
	}
	return nil
}
