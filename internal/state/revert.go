package state

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Latest stands for the newest run that is neither reverted nor a revert.
const Latest = "latest"

// ErrNoRun is wrapped by the error for an ID that names nothing to revert.
var ErrNoRun = errors.New("nothing to revert")

// A ConflictError reports that a revert would lose later work.
type ConflictError struct {
	ID        string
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

// Undo returns the run that reverts the run id, for [Writer.Write] or, once an
// editor has made its changes, [Writer.Record]. Either puts the reverted packs
// on the skiplist. Texts in overlay stand in for the files at their paths.
func (s *Store) Undo(id string, overlay map[string]string) (Run, error) {
	entry, err := s.revertible(id)
	if err != nil {
		return Run{}, err
	}
	run := Run{Command: "revert", reverts: entry}
	if len(run.Skips()) > 0 {
		if _, err := s.Skiplist(); err != nil {
			return Run{}, err
		}
	}
	changes, err := s.changes(entry)
	if err != nil {
		return Run{}, err
	}
	now := make([]*Content, len(changes))
	for i, c := range changes {
		if now[i], err = s.seen(c.Path, overlay); err != nil {
			return Run{}, fmt.Errorf("cannot revert run %s: %w", entry.ID, err)
		}
	}
	followMoves(changes, now)
	var conflicts []Conflict
	for i, c := range changes {
		if undo, conflict := c.inverse(now[i]); conflict != nil {
			conflicts = append(conflicts, *conflict)
		} else if !same(undo.Before, undo.After) || undo.changesMode() {
			run.Changes = append(run.Changes, undo)
		}
	}
	if len(conflicts) > 0 {
		return Run{}, &ConflictError{entry.ID, conflicts}
	}
	return run, nil
}

// Reverts returns the entry that a run from [Store.Undo] reverts.
func (r Run) Reverts() *Entry { return r.reverts }

// Skips returns the packs that a run from [Store.Undo] puts on the skiplist.
func (r Run) Skips() Skiplist { return packsOf(r.reverts.Plans) }

func packsOf(plans []Plan) Skiplist {
	list := Skiplist{}
	for _, plan := range plans {
		if plan.Pack != "" {
			list[plan.Pack] = Skip{Recipe: plan.Recipe, Context: plan.Context, Reason: Reverted}
		}
	}
	return list
}

// seen returns what the user sees at name: an unsaved buffer, or the file.
func (s *Store) seen(name string, overlay map[string]string) (*Content, error) {
	now, err := s.current(name)
	if buffer, ok := overlay[name]; ok && err == nil {
		if now == nil {
			now = &Content{}
		}
		now.Text = buffer
	}
	return now, err
}

// followMoves rewrites each move as if the edits made since to the moved file
// had been there all along, so that they travel back with it.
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
		if merged, conflict := carryBack(c.After.Text, source.Before.Text, now[i].Text); conflict == 0 {
			source.Before = &Content{Text: merged, Mode: source.Before.Mode}
			changes[i].After = &Content{Text: now[i].Text, Mode: c.After.Mode}
		}
	}
}

// revertible finds the run that id names.
func (s *Store) revertible(id string) (*Entry, error) {
	ids, err := s.runs(journalDir)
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
	revertedBy := map[string]string{}
	for _, at := range ids {
		entry, err := s.entry(at)
		if err != nil {
			return nil, err
		}
		switch {
		case at == id && entry.Reverts != "":
			return nil, fmt.Errorf("%w: run %s is itself the revert of run %s", ErrNoRun, id, entry.Reverts)
		case at == id && revertedBy[id] != "":
			return nil, fmt.Errorf("%w: run %s was reverted by run %s", ErrNoRun, id, revertedBy[id])
		case entry.Reverts != "":
			revertedBy[entry.Reverts] = at
		case at == id, id == Latest && revertedBy[at] == "":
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
