package loop

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"

	"github.com/fixpack/fixpack/internal/app/packet"
	"github.com/fixpack/fixpack/internal/check"
	"github.com/fixpack/fixpack/internal/git"
	"github.com/fixpack/fixpack/internal/process"
	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/internal/state"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/internal/workspace"
)

// A round is one start of the agent, and what came of it.
type round struct {
	// These are from before the agent started.
	files    *snapshot
	skiplist state.Skiplist
	head     string
	index    *git.SavedIndex // nil with no repository
	lastRun  string          // the newest in the journal
	// copies is the folder that holds the uncommitted work, in case fixpack is killed. It is "" if there is none.
	copies string

	difference
	// faults are the reasons to roll it back.
	faults []packet.Violation
	// These are the results for the files as the agent left them. They are nil until judging gets that far.
	report       *scan.Report
	checks       []check.Result
	suppressions []packet.Suppression
}

// playRound gives the agent a packet, and then keeps its changes or rolls them back.
func (l *loop) playRound(ctx context.Context, p *packet.Packet) error {
	r, err := l.prepareRound(ctx)
	if err != nil {
		return err
	}
	l.sayOfRound("giving the agent %s.", text.Count(len(p.Violations), "violation"))
	failure, err := l.opts.Agent.run(ctx, l.result.Rounds, p)
	if failure != "" {
		l.opts.Warn("the agent " + failure)
	}
	switch {
	case errors.Is(err, process.ErrTimeout):
		r.faults = []packet.Violation{timedOut(l.opts.Agent.Timeout)}
		err = nil
	case err == nil:
		err = l.judge(ctx, r)
	}
	if err == nil && len(r.faults) == 0 {
		err = l.keep(context.WithoutCancel(ctx), r)
		if err == nil {
			os.RemoveAll(r.copies)
		}
		return err
	}
	// Changes that could not be judged to the end are not kept either.
	if rollBackErr := l.rollBack(context.WithoutCancel(ctx), r); rollBackErr != nil {
		return fmt.Errorf("round %d could not be rolled back in full, so look at the files: %w", l.result.Rounds, rollBackErr)
	}
	os.RemoveAll(r.copies)
	return err
}

func (l *loop) prepareRound(ctx context.Context) (r *round, err error) {
	r = &round{head: l.work.headNow(ctx)}
	r.skiplist, err = l.app.Skiplist()
	if err != nil {
		return nil, err
	}
	r.lastRun, err = l.store().NewestRun()
	if err != nil {
		return nil, err
	}
	if l.work.repo != nil {
		if r.index, err = l.work.repo.SaveIndex(ctx); err != nil {
			return nil, err
		}
	}
	r.files, err = takeSnapshot(ctx, l.app.Settings(), l.opts.Logs, nil)
	if err != nil {
		return nil, err
	}
	uncommitted := map[string]*state.Content{}
	for rel := range l.work.paths {
		if content := r.files.files[rel]; content != nil {
			uncommitted[rel] = content
		}
	}
	if len(l.opts.Checks) > 0 {
		l.store().AwaitLaterSecond(r.files.paths())
	}
	r.copies, err = l.saveCopies(uncommittedPrefix, uncommitted, nil)
	return r, err
}

func (l *loop) store() *state.Store { return l.app.Settings().Project().Store() }

func (l *loop) sayOfRound(format string, args ...any) {
	l.opts.Say(fmt.Sprintf("Round %d: ", l.result.Rounds) + fmt.Sprintf(format, args...))
}

// keep journals a round, so that it can be reverted.
func (l *loop) keep(ctx context.Context, r *round) error {
	l.warnOfLostFiles(r)
	if len(r.changes)+len(r.unsaved) == 0 {
		l.sayOfRound("the agent changed nothing.")
		return nil // the next packet is the same, which ends the loop
	}
	l.rolledBack = nil
	l.idleRounds++
	if workLeft(r.report, r.checks) < workLeft(l.report, l.checks) {
		l.idleRounds = 0
	}
	l.report = r.report
	l.checks = r.checks
	l.result.Suppressions = append(l.result.Suppressions, r.suppressions...)
	if len(r.unsaved) > 0 {
		l.opts.Warn(r.describeUnsaved() + ", so a revert will leave that as it is")
	}
	if len(r.changes) == 0 {
		return nil
	}
	w, err := l.store().Lock(ctx)
	if err != nil {
		return err
	}
	defer w.Unlock()
	// What the agent has written through fixpack is a part of the round, which is reverted as one.
	if err := w.ForgetRunsAfter(r.lastRun); err != nil {
		return err
	}
	id, err := w.Record(r.asRun(fmt.Sprintf("run (round %d)", l.result.Rounds)))
	if err != nil {
		return fmt.Errorf("round %d is kept, but cannot be reverted: %w", l.result.Rounds, err)
	}
	l.sayOfRound("kept its changes to %s (run %s).", r.describeFiles(), id)
	return nil
}

// warnOfLostFiles tells of the ignored files that a round has deleted. fixpack has no copy of those.
func (l *loop) warnOfLostFiles(r *round) {
	// What tools have cached or installed can be made again.
	lost := slices.DeleteFunc(r.files.lostIgnored(), func(rel string) bool { return workspace.IsToolFolder(path.Base(rel)) })
	if len(lost) > 0 {
		l.opts.Warn("the agent has deleted or moved " + text.FirstFew(lost, 5) + ", which git ignores and of which fixpack has no copy")
	}
}
