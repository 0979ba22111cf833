package state

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/workspace"
)

// Latest can be given in place of an ID. It names the newest run that is neither reverted nor a revert.
const Latest = "latest"

// ErrNoRun is wrapped by the error for an ID that names nothing to revert.
var ErrNoRun = errors.New("nothing to revert")

// A ConflictError reports that a revert would lose later work.
type ConflictError struct {
	// ID is the run that was to be reverted.
	ID string
	// Conflicts has one item for each file whose later edits are in the way.
	Conflicts []Conflict
}

func (e *ConflictError) Error() string {
	const shown = 10
	var b strings.Builder
	fmt.Fprintf(&b, "reverting run %s would lose later work, so no file was changed:", e.ID)
	for _, c := range e.Conflicts[:min(shown, len(e.Conflicts))] {
		fmt.Fprintf(&b, "\n  %s", c)
	}
	if len(e.Conflicts) > shown {
		fmt.Fprintf(&b, "\n  and %d more", len(e.Conflicts)-shown)
	}
	return b.String() + "\nUndo those edits first, or revert the later runs that made them."
}

// Undo works out the run that would revert the run id. It changes nothing.
// Pass the result to [Writer.Write], or to [Writer.Record] once an editor has
// made its changes; both put the reverted packs on the skiplist.
//
// The buffers of source are used in place of their files on disk.
func (s *Store) Undo(id string, source workspace.Source) (Run, error) {
	entry, err := s.findRevertible(id)
	if err != nil {
		return Run{}, err
	}
	run := Run{Command: "revert", reverts: entry}
	changes, err := s.loadChanges(entry)
	if err != nil {
		return Run{}, err
	}
	now := make([]*Content, len(changes))
	for i, c := range changes {
		now[i], err = s.readAsSeen(c.Path, source)
		if err != nil {
			return Run{}, fmt.Errorf("cannot revert run %s: %w", entry.ID, err)
		}
	}
	followMoves(changes, now)
	var conflicts []Conflict
	for i, c := range changes {
		undo, conflict := c.inverse(now[i])
		if conflict != nil {
			conflicts = append(conflicts, *conflict)
		} else if !sameContent(undo.Before, undo.After) || undo.changesMode() {
			run.Changes = append(run.Changes, undo)
		}
	}
	if len(conflicts) > 0 {
		return Run{}, &ConflictError{entry.ID, conflicts}
	}
	// Fail before any file is changed if the skiplist could not be updated afterwards.
	if len(run.Skips()) > 0 {
		if _, err := s.Skiplist(); err != nil {
			return Run{}, err
		}
	}
	return run, nil
}

// Reverts returns the entry that a run from [Store.Undo] reverts.
func (r Run) Reverts() *Entry { return r.reverts }

// Skips returns the packs that a run from [Store.Undo] puts on the skiplist.
func (r Run) Skips() Skiplist { return revertedPacks(r.undonePlans()) }

// undonePlans returns the plans whose packs a revert skips. One that changes no file has none: the
// run was undone some other way, which is no reason to skip its packs for the whole team.
func (r Run) undonePlans() []Plan {
	if len(r.Changes) == 0 || r.SkipsNothing {
		return nil
	}
	return r.reverts.Plans
}

// revertedPacks returns the skiplist entries for the packs of plans that are being reverted.
func revertedPacks(plans []Plan) Skiplist {
	list := Skiplist{}
	for _, plan := range plans {
		if plan.Pack != "" {
			list[plan.Pack] = Skip{Recipe: plan.Recipe, Context: plan.Context, Reason: Reverted}
		}
	}
	return list
}

// readAsSeen returns what the user sees at name: an unsaved buffer, or else the file.
func (s *Store) readAsSeen(name string, source workspace.Source) (*Content, error) {
	now, err := s.readContent(name)
	if buffer, ok := source.Buffer(name); ok && err == nil {
		if now == nil {
			now = &Content{}
		}
		now.Text = buffer
	}
	return now, err
}

// followMoves lets a revert keep the edits made to a file after the run moved
// it. It rewrites the move's two changes as if those edits had been there before
// the run, so that undoing them takes the edits back to the old path.
// now[i] is what the path of changes[i] holds.
func followMoves(changes []Change, now []*Content) {
	deleted := map[string]*Change{}
	for i, c := range changes {
		if c.After == nil && now[i] == nil {
			deleted[c.Path] = &changes[i]
		}
	}
	for i, c := range changes {
		source := deleted[c.MovedFrom]
		if source == nil || c.After == nil || now[i] == nil || now[i].Symlink {
			continue
		}
		merged, conflictLine := undoInText(c.After.Text, source.Before.Text, now[i].Text)
		if conflictLine == 0 {
			source.Before = &Content{Text: merged, Mode: source.Before.Mode}
			changes[i].After = &Content{Text: now[i].Text, Mode: c.After.Mode}
		}
	}
}

// findRevertible returns the entry of the run id, which may be [Latest].
// If there is no such run to revert, the error wraps [ErrNoRun] and says why.
func (s *Store) findRevertible(id string) (*Entry, error) {
	ids, err := s.runIDs(journalDir)
	if err != nil {
		return nil, err
	}
	newest := 0
	if len(ids) > 0 {
		newest = runNumber(ids[0])
	}
	if id != Latest && !slices.Contains(ids, id) {
		if n := runNumber(id); 0 < n && n < newest {
			return nil, fmt.Errorf("%w: run %s is too old, and the journal no longer keeps it", ErrNoRun, id)
		}
		return nil, fmt.Errorf("%w: the journal has no run %q; `fixpack journal` lists those it has", ErrNoRun, id)
	}
	// The newest run comes first, so a revert is seen before the run that it undid.
	revertedBy := map[string]string{}
	for _, candidate := range ids {
		entry, err := s.readEntry(candidate)
		if err != nil {
			return nil, err
		}
		switch {
		case candidate == id && entry.Reverts != "":
			return nil, fmt.Errorf("%w: run %s is itself the revert of run %s", ErrNoRun, id, entry.Reverts)
		case candidate == id && revertedBy[id] != "":
			return nil, fmt.Errorf("%w: run %s was reverted by run %s", ErrNoRun, id, revertedBy[id])
		case entry.Reverts != "":
			revertedBy[entry.Reverts] = candidate
		case candidate == id, id == Latest && revertedBy[candidate] == "":
			return entry, nil
		}
	}
	if len(ids) == 0 {
		return nil, fmt.Errorf("%w: the journal is empty", ErrNoRun)
	}
	if newest > len(ids) { // IDs count up from 1, so some have been pruned
		return nil, fmt.Errorf("%w: the runs that the journal still keeps are reverted, and older ones can no longer be", ErrNoRun)
	}
	return nil, fmt.Errorf("%w: every run in the journal has been reverted", ErrNoRun)
}
