package fix

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/fixpack/fixpack/internal/linter"
	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/packs"
)

// maxJobRounds is higher than maxRounds because linters' fixes get in each other's way more:
// one that adds an import holds back all fixes between that import and its own line.
const maxJobRounds = 50

// timeAfterFormatting is what a job with a deadline keeps back from the formatters, to finish in.
const timeAfterFormatting = 150 * time.Millisecond

// A job carries plans through in a file that has linters or formatters. Their fixes may overlap,
// and may bring new findings about, such as an import that is now unused. So the job makes
// them in rounds, has the linters check each result, and fixes what is new if that is AUTO.
// Last, it formats the file if that was formatted before.
//
// A job does not run the linters itself. It stops when they are needed, so that [runJobs] can
// hand them the files of many jobs at once.
type job struct {
	original *scan.File
	// named holds the plans that were asked for by name. choose, if not nil, picks others in each round.
	named  []*packs.Plan
	choose Chooser
	// only limits the plans that may be taken on, but not their follow-ups.
	only planSet
	// separately finishes each plan before the next is begun, so that each can be a commit.
	separately bool
	// abandoned holds the rules whose fixes are all left out, each with the reason.
	abandoned map[string]string
	// wasFormatted is nil until it is known whether the original text was formatted.
	wasFormatted *bool

	attempt
}

// An attempt is the state of a job. It is thrown away when a rule has to be abandoned.
type attempt struct {
	// file is the text so far, and tracks says what is known of each of its findings.
	file   *scan.File
	tracks []track
	// plans are those that have been taken on, in order. steps holds the text after each one
	// that is finished or, unless the job works separately, one text for all of them.
	plans []*packs.Plan
	steps []string
	// takenBy gives the plan that each member was taken on for. Two plans may list the same one.
	takenBy map[*packs.Entry]*packs.Plan

	// trial is a round that has been made, and that the linters have yet to check.
	trial *trial
	// rounds counts those of the current step.
	rounds int
	// maxFixes, if not zero, limits the fixes in a round, to find one that a linter says breaks the file.
	maxFixes int
	// seen holds the hashes of the step's texts so far, to notice fixes that undo each other.
	seen map[uint64]bool
	// formatted is the text that the formatters printed last.
	formatted string
	followUps int
	notices   []string
	done      bool
}

// A trial is a round whose result has not been accepted yet.
type trial struct {
	// fixes are indexes into the findings of the text before. There are none if the round is formatting.
	fixes []int
	edits []text.Edit
	file  *scan.File
}

func newJob(f *scan.File, named []*packs.Plan, choose Chooser, opts Options) *job {
	j := &job{original: f, named: named, choose: choose, only: opts.only, separately: opts.Separately, abandoned: map[string]string{}}
	j.startOver()
	return j
}

func (j *job) startOver() {
	j.attempt = attempt{
		file:    j.original,
		tracks:  make([]track, len(j.original.Findings)),
		takenBy: map[*packs.Entry]*packs.Plan{},
		seen:    map[uint64]bool{},
	}
	for _, plan := range j.named {
		j.takeOn(plan)
	}
}

// advance works until the job is done, or until its trial needs the linters.
func (j *job) advance(ctx context.Context) error {
	for !j.done {
		if err := ctx.Err(); err != nil {
			return err
		}
		var err error
		switch {
		case j.trial == nil:
			err = j.beginRound(ctx)
		case j.trial.file.NeedsLint():
			return nil
		default:
			err = j.endRound()
		}
		// Starting again without the abandoned rule gives what a second run would.
		if errors.Is(err, errAbandoned) {
			j.startOver()
		} else if err != nil {
			return err
		}
	}
	return nil
}

// beginRound makes the next fixes or, if none is left, formats the file. If that changes nothing either, the step ends.
func (j *job) beginRound(ctx context.Context) (err error) {
	j.takeOnChosen()
	j.trial, err = j.tryFixes()
	if j.trial != nil || err != nil {
		return err
	}
	j.trial, err = j.tryFormatting(ctx)
	if j.trial != nil || err != nil {
		return err
	}
	j.steps = append(j.steps, j.file.Text)
	j.rounds = 0
	clear(j.seen)
	j.done = !j.separately || len(j.steps) >= len(j.plans)
	return nil
}

func (j *job) textBeforeStep() string {
	if len(j.steps) == 0 {
		return j.original.Text
	}
	return j.steps[len(j.steps)-1]
}

// endRound accepts the trial, unless a linter has found a syntax error in it that our own check missed.
func (j *job) endRound() error {
	t := j.trial
	j.trial = nil
	j.maxFixes = 0
	if hasSyntaxError(t.file) && !hasSyntaxError(j.file) {
		switch len(t.fixes) {
		case 0:
			return fmt.Errorf("%s: %w once it is formatted; check the command in [[formatters]]", text.ShowPath(t.file.Path), ErrBreaksSyntax)
		case 1:
			fault := t.file.Findings[slices.IndexFunc(t.file.Findings, linter.IsSyntaxError)]
			return j.drop(t.fixes[0], fault.Source+" would then report: "+text.OneLine(fault.Message))
		}
		j.maxFixes = len(t.fixes) / 2
		return nil
	}
	for _, i := range t.fixes {
		if j.tracks[i].isNew {
			j.followUps++
		}
	}
	j.tracks = follow(j.file.Findings, j.tracks, t)
	j.file = t.file
	j.rounds++
	return nil
}

func hasSyntaxError(f *scan.File) bool { return slices.ContainsFunc(f.Findings, linter.IsSyntaxError) }

// tryFormatting returns the round that formats the file, or nil if there is no call for one.
func (j *job) tryFormatting(ctx context.Context) (*trial, error) {
	if j.file.Text == j.textBeforeStep() || j.file.Text == j.formatted {
		return nil, nil
	}
	// Where time is short, as on save, unformatted fixes are better than none.
	formatting := ctx
	if deadline, ok := ctx.Deadline(); ok {
		var cancel context.CancelFunc
		formatting, cancel = context.WithDeadline(ctx, deadline.Add(-timeAfterFormatting))
		defer cancel()
	}
	if j.wasFormatted == nil {
		formatted, err := j.original.Formatted(formatting)
		j.wasFormatted = new(err == nil && formatted == j.original.Text)
		if err != nil {
			return nil, j.formatterFailed(ctx, err)
		}
	}
	if !*j.wasFormatted {
		return nil, nil
	}
	var err error
	j.formatted, err = j.file.Formatted(formatting)
	if err != nil {
		return nil, j.formatterFailed(ctx, err)
	}
	if j.formatted == j.file.Text {
		return nil, nil
	}
	if err := checkSyntax(j.file, j.formatted); err != nil {
		return nil, fmt.Errorf("%w once it is formatted; check the command in [[formatters]]", err)
	}
	edits := text.Diff(j.file.Text, j.formatted)
	next, err := j.file.Edit(edits, true)
	return &trial{edits: edits, file: next}, err
}

// formatterFailed returns err, unless the job can go on with a notice. It can if the file
// did not parse to begin with, and in an editor, where the user sees the result before saving it.
func (j *job) formatterFailed(ctx context.Context, err error) error {
	wasBroken := j.original.Gap != nil || hasSyntaxError(j.original)
	isInEditor := j.original.Settings.Project().Config().Lenient
	if ctx.Err() != nil || !wasBroken && !isInEditor {
		return err
	}
	j.wasFormatted = new(false)
	// An editor has asked for trust already, and the user need not hear of it at each fix.
	if !isInEditor || !errors.As(err, new(*scan.UntrustedError)) {
		j.notices = append(j.notices, fmt.Sprintf("%s: not formatted: %v", text.ShowPath(j.file.Path), err))
	}
	return nil
}
