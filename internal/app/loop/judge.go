package loop

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/app/packet"
	"github.com/fixpack/fixpack/internal/check"
	"github.com/fixpack/fixpack/internal/fix"
	"github.com/fixpack/fixpack/internal/linter"
	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/internal/state"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/patch"
)

// judge fills in what a round has changed, and its faults. It stops at the
// first stage that finds any, so the slow ones do not run on a round that is lost.
func (l *loop) judge(ctx context.Context, r *round) (err error) {
	r.difference, err = r.files.difference(ctx)
	if err != nil {
		return err
	}
	if l.hasChangedSkiplist(r) {
		r.addFault(silencing([]string{state.SkiplistFile}, "it changed the skiplist, which says what is left out of a packet"))
	}
	if len(r.changes)+len(r.unsaved) == 0 {
		return nil
	}
	for _, stage := range []func(context.Context, *round) error{l.judgeTexts, l.judgeFindings, l.judgeChecks} {
		if err := stage(ctx, r); err != nil || len(r.faults) > 0 {
			return err
		}
	}
	return nil
}

func (r *round) addFault(faults ...packet.Violation) { r.faults = append(r.faults, faults...) }

func (l *loop) hasChangedSkiplist(r *round) bool {
	now, err := l.app.Skiplist()
	return err != nil || !maps.Equal(now, r.skiplist)
}

// judgeTexts finds the faults that the changes show by themselves.
func (l *loop) judgeTexts(ctx context.Context, r *round) error {
	if linked := r.files.linkedFolders(); len(linked) > 0 {
		r.addFault(newFault("replaces-folder", "Folder Replaced", linked, "Leave the folders where they are.",
			"it put a symlink in place of the folder %s, which could not be reverted", text.FirstFew(linked, 3)))
		return nil
	}
	changes := r.patchChanges()
	for _, c := range changes {
		if l.app.ChangesSettings(c) {
			r.addFault(silencing([]string{c.Path}, "it changed the settings in %s, which decide what is a finding", text.ShowPath(c.Path)))
		}
		if fault, broke := fix.NewSyntaxError(c); broke && !l.app.Settings().Excludes(c.Path) {
			r.addFault(newFault("breaks-syntax", "Syntax Broken", []string{c.Path}, "Keep every file valid.",
				"it left a syntax error in %s: %s", text.ShowPath(c.Path), fault.Message))
		}
	}
	// A policy that the round has added may be broken, and it is a fault already.
	broken, err := l.app.Settings().PatchViolations(changes, nil)
	if err != nil && len(r.faults) == 0 {
		return err
	}
	for _, b := range broken {
		r.addFault(packet.Violation{
			ID: b.Constraint, Gate: "constraints", Severity: analysis.Critical, Title: "Constraint Broken", Details: b.Message, Files: b.Files,
			Instructions: []string{"Settle the violations in a way that keeps to the constraints."},
		})
	}
	var unexplained []packet.Violation
	unexplained, r.suppressions = packet.AddedSuppressions(changes, nil)
	r.addFault(unexplained...)
	discarded, err := l.work.discardedBy(ctx, changes, l.report)
	if len(discarded) > 0 {
		r.addFault(newFault("discards-work", "Uncommitted Work Discarded", discarded, "Fix the findings in that work. Do not check out, stash, reset or clean with git.",
			"it threw away the user's uncommitted work in %s", text.FirstFew(discarded, 3)))
	}
	return err
}

// newlyOverLimit returns the error of a file that has too many findings after a round, and had not before.
func newlyOverLimit(before, after *scan.Report) error {
	for _, err := range after.OverLimit {
		if !slices.ContainsFunc(before.OverLimit, func(old error) bool { return old.Error() == err.Error() }) {
			return err
		}
	}
	return nil
}

// judgeFindings finds the faults that show in a new scan: findings that are gone although their code is not.
func (l *loop) judgeFindings(ctx context.Context, r *round) (err error) {
	r.report, err = l.scan(ctx)
	if err == nil {
		err = newlyOverLimit(l.report, r.report)
	}
	if err != nil && ctx.Err() == nil {
		r.addFault(newFault("breaks-analysis", "Analysis Broken", []string{"."}, "Leave the project so that its linters can run.", "the files could not be checked: %v", err))
		return nil
	}
	if err != nil {
		return err
	}
	deleted, unchecked := hiddenFindings(r.patchChanges(), l.report, r.report)
	if len(deleted) > 0 {
		r.addFault(silencing(deleted, "it deleted most of %s, or moved it where it is not checked, in place of fixing the findings there", text.FirstFew(deleted, 3)))
	}
	if len(unchecked) > 0 {
		r.addFault(silencing(unchecked, "it changed other files so that the findings in %s are no longer reported", text.FirstFew(unchecked, 3)))
	}
	return nil
}

// hiddenFindings returns the files whose findings some changes have got rid of without fixing them.
func hiddenFindings(changes []patch.Change, before, after *scan.Report) (deleted, unchecked []string) {
	changeOf := map[string]patch.Change{}
	// A linter's configuration can take in other files, as through Ruff's "extend".
	mayChangeSettings := false
	for _, c := range changes {
		changeOf[c.Path] = c
		mayChangeSettings = mayChangeSettings || scan.LooksLikeSettings(c.Path) && !after.Covers(c.Path)
	}
	moved := gainedWords(changes, after.Covers)
	for _, f := range before.Files {
		c, isChanged := changeOf[f.Path]
		now := after.File(f.Path)
		hasFewer := now == nil || len(now.Findings) < len(f.Findings)
		// A compile error can be mended elsewhere, as in go.mod.
		isSwitchedOff := hasFewer && !isChanged && mayChangeSettings && !slices.ContainsFunc(f.Findings, linter.IsSyntaxError)
		switch {
		case isChanged && isGutted(c, f, moved):
			deleted = append(deleted, f.Path)
		case isSwitchedOff, !c.Deleted && !after.Covers(f.Path):
			unchecked = append(unchecked, f.Path)
		}
	}
	return deleted, unchecked
}

// isGutted reports whether most of a file's code is gone. moved holds the words that checked files have gained.
func isGutted(c patch.Change, f *scan.File, moved wordSet) bool {
	lines := text.Lines(c.Before)
	kept := wordSet{}
	kept.add(c.After)
	return !unflaggedWords(lines, 0, len(lines), f).survivesIn(kept, moved)
}

// judgeChecks finds the checks that passed before the round and fail now.
func (l *loop) judgeChecks(ctx context.Context, r *round) (err error) {
	r.checks, err = l.runChecks(ctx)
	if notStarted, ok := errors.AsType[*check.Error](err); ok {
		r.addFault(newFault(notStarted.Name, "Check Failed", []string{"."}, "Do not remove the check's program.", "the check %q could no longer run: %s", notStarted.Name, notStarted.Cause))
		return nil
	}
	for i, result := range r.checks {
		if l.checks[i].Passed && !result.Passed {
			r.addFault(packet.FailedCheck(result))
		}
	}
	return err
}

func newFault(id, title string, files []string, instruction, format string, args ...any) packet.Violation {
	return packet.Violation{
		ID: id, Gate: "round", Severity: analysis.Critical, Title: title, Details: fmt.Sprintf(format, args...),
		Files: files, Instructions: []string{instruction},
	}
}

func silencing(files []string, format string, args ...any) packet.Violation {
	const instruction = "Fix the findings. If one is wrong, silence it with a comment on its line that gives the reason."
	return newFault("silences-findings", "Findings Silenced", files, instruction, format, args...)
}

func timedOut(limit time.Duration) packet.Violation {
	return newFault("timed-out", "Out of Time", []string{"."}, "Settle fewer violations in one round, and then exit.", "the agent timed out after %v", limit)
}
