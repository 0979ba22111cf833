package loop

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/fixpack/fixpack/internal/app/packet"
	"github.com/fixpack/fixpack/internal/check"
	"github.com/fixpack/fixpack/internal/process"
	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/internal/state"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/patch"
)

// A round is one start of the agent, and what came of it.
type round struct {
	// These are from before the agent started.
	files    *snapshot
	skiplist state.Skiplist
	head     string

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
		return l.keep(context.WithoutCancel(ctx), r)
	}
	// Changes that could not be judged to the end are not kept either.
	if rollBackErr := l.rollBack(context.WithoutCancel(ctx), r); rollBackErr != nil {
		return fmt.Errorf("round %d could not be rolled back in full, so look at the files: %w", l.result.Rounds, rollBackErr)
	}
	return err
}

func (l *loop) prepareRound(ctx context.Context) (r *round, err error) {
	r = &round{head: l.work.headNow(ctx)}
	r.skiplist, err = l.app.Skiplist()
	if err != nil {
		return nil, err
	}
	r.files, err = takeSnapshot(ctx, l.app.Settings(), nil)
	if err == nil && len(l.opts.Checks) > 0 {
		l.store().AwaitLaterSecond(r.files.paths())
	}
	return r, err
}

func (l *loop) store() *state.Store { return l.app.Settings().Project().Store() }

func (l *loop) sayOfRound(format string, args ...any) {
	l.opts.Say(fmt.Sprintf("Round %d: ", l.result.Rounds) + fmt.Sprintf(format, args...))
}

// keep journals a round, so that it can be reverted.
func (l *loop) keep(ctx context.Context, r *round) error {
	if len(r.changes)+len(r.unsaved) == 0 {
		l.sayOfRound("the agent changed nothing.")
		return nil // the next packet is the same, which ends the loop
	}
	l.rolledBack = nil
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
	id, err := w.Record(r.asRun(fmt.Sprintf("run (round %d)", l.result.Rounds)))
	if err != nil {
		return fmt.Errorf("round %d is kept, but cannot be reverted: %w", l.result.Rounds, err)
	}
	l.sayOfRound("kept its changes to %s (run %s).", r.describeFiles(), id)
	return nil
}

// rollBack puts the files and the skiplist back as they were before a round.
func (l *loop) rollBack(ctx context.Context, r *round) (err error) {
	l.rolledBack = r.faults
	// The agent may have been cut off, and the checks may have written files since it ended.
	r.difference, err = r.files.difference(ctx)
	if err != nil {
		return err
	}
	saved := l.saveDiff(r)
	if err := l.store().TakeBack(ctx, r.asRun("round")); err != nil {
		return err
	}
	if err := l.restoreSkiplist(ctx, r); err != nil {
		return err
	}
	message := "rolled back."
	if saved != "" {
		message += " Its changes are in " + saved + "."
	}
	for _, fault := range r.faults {
		where := ""
		if fault.Line > 0 {
			where = fmt.Sprintf("%s:%d: ", text.ShowPath(fault.Files[0]), fault.Line)
		}
		message += "\n  " + where + text.OneLine(fault.Details)
	}
	l.sayOfRound("%s", message)
	if l.work.headNow(ctx) != r.head {
		l.opts.Warn(fmt.Sprintf("the agent has moved HEAD, and only the files are rolled back; HEAD was at %.12s", r.head))
	}
	if len(r.unsaved) > 0 {
		return errors.New(r.describeUnsaved())
	}
	return nil
}

func (l *loop) restoreSkiplist(ctx context.Context, r *round) error {
	if !l.hasChangedSkiplist(r) {
		return nil
	}
	w, err := l.store().Lock(ctx)
	if err != nil {
		return err
	}
	defer w.Unlock()
	return w.SaveSkiplist(r.skiplist)
}

// saveDiff stores a round's changes, since nothing tells them from an edit that a person
// made meanwhile. It returns the file's path from the root, or "" if it stored nothing.
func (l *loop) saveDiff(r *round) string {
	diff, err := patch.Write(patch.Unified, r.textChanges()...)
	if err != nil || diff == "" {
		return ""
	}
	dir, err := l.store().CacheDir()
	if err != nil {
		return ""
	}
	// The name is unique, so that no later run overwrites it. Only the owner may read it.
	file, err := os.CreateTemp(dir, "rolled-back-*.diff")
	if err != nil {
		return ""
	}
	_, err = file.WriteString(diff)
	if errors.Join(err, file.Close()) != nil {
		return ""
	}
	rel, _ := filepath.Rel(l.opts.Agent.Dir, file.Name())
	return text.ShowPath(rel)
}
