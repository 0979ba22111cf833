package fix

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/fixpack/fixpack/internal/linter"
	"github.com/fixpack/fixpack/internal/parallel"
	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/packs"
	"github.com/fixpack/fixpack/patch"
)

// jobsAtOnce bounds the memory: each running job holds syntax trees.
const jobsAtOnce = 500

// runJobs runs jobs to their ends, and returns the result of each. They go in
// step, so that a linter is started once for a round and not once for each file.
func runJobs(ctx context.Context, jobs []*job, progress parallel.Progress) ([]*Result, error) {
	results := make([]*Result, len(jobs))
	for first := 0; first < len(jobs); first += jobsAtOnce {
		end := min(first+jobsAtOnce, len(jobs))
		var running []int
		for i := first; i < end; i++ {
			running = append(running, i)
		}
		for len(running) > 0 {
			err := parallel.ForEach(ctx, len(running), nil, func(n int) error {
				i := running[n]
				if err := jobs[i].advance(ctx); err != nil || !jobs[i].done {
					return err
				}
				results[i] = jobs[i].result()
				jobs[i] = nil
				return nil
			})
			if err != nil {
				return nil, err
			}
			running = slices.DeleteFunc(running, func(i int) bool { return results[i] != nil })
			if progress != nil {
				progress(end-len(running), len(jobs))
			}
			if err := lintTrials(ctx, jobs, running); err != nil {
				return nil, err
			}
		}
	}
	return results, nil
}

// lintTrials has the linters check the trials of the jobs with those indexes.
func lintTrials(ctx context.Context, jobs []*job, indexes []int) error {
	files := make([]*scan.File, len(indexes))
	for n, i := range indexes {
		files[n] = jobs[i].trial.file
	}
	linted, err := scan.Lint(ctx, files)
	for n, i := range indexes {
		jobs[i].trial.file = files[n]
		if cause := linted.OverLimit[files[n].Path]; cause != nil && err == nil {
			err = fmt.Errorf("%s, once fixed: %w", text.ShowPath(files[n].Path), cause)
		}
	}
	return cmp.Or(err, errors.Join(linted.Failures...))
}

// result returns what a job that is done has made of its file.
func (j *job) result() *Result {
	r := &Result{Notices: slices.Concat(j.notices, abandonedNotices(j.file, j.abandoned))}
	j.addLeftovers(r)
	if j.file.Text == j.original.Text {
		return r
	}
	change, err := changeTo(j.original, j.file.Text)
	if err != nil {
		r.failure = err
		return r
	}
	r.Changes = []patch.Change{change}
	r.FollowUps = j.followUps
	r.finished = map[string]*scan.File{j.file.Path: j.file.WithoutTree()}
	for _, l := range j.file.Linters {
		if !linter.ReadsUnsaved(l) {
			r.Unchecked = append(r.Unchecked, l.Name)
		}
	}

	isLeft := map[*packs.Entry]bool{}
	for _, t := range j.tracks {
		isLeft[t.member] = true
	}
	before := j.original.Text
	for n, plan := range j.plans {
		made := *plan
		made.Members = slices.DeleteFunc(slices.Clone(plan.Members), func(e *packs.Entry) bool { return j.takenBy[e] != plan || isLeft[e] })
		if len(made.Members) == 0 {
			continue
		}
		// Plans that were made together have one step, which goes to the first of them.
		after := j.steps[min(n, len(j.steps)-1)]
		made.Files = []packs.FileEdits{{Path: j.file.Path, Edits: text.Diff(before, after)}}
		r.addRound(round{texts: map[string]string{j.file.Path: before}, plans: []*packs.Plan{&made}})
		before = after
	}
	return r
}

// addLeftovers tells of the findings that the job has brought about and not fixed, and of
// those that it was to fix and could not. Their lines are those of the new text.
func (j *job) addLeftovers(r *Result) {
	for i, t := range j.tracks {
		finding := &j.file.Findings[i]
		where := fmt.Sprintf("%s:%d", text.ShowPath(finding.Path), finding.Line)
		switch {
		case t.isNew:
			r.NewFindings = append(r.NewFindings, fmt.Sprintf("%s: the fixes leave a new finding, %s: %s", where, finding.Rule, text.OneLine(finding.Message)))
		case t.plan != nil && !t.isDropped && j.abandoned[finding.Rule] == "":
			r.Notices = append(r.Notices, fmt.Sprintf("%s: the fix of %s was not made, as another fix changed the same code; check the file again", where, finding.Rule))
		}
	}
}
