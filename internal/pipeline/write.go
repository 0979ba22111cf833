package pipeline

import (
	"context"
	"errors"
	"os"

	"github.com/fixpack/fixpack/internal/state"
	"github.com/fixpack/fixpack/patch"
)

// errNoRoot is the answer to anything that needs the disk, in a project with no root.
var errNoRoot = errors.New("this needs a project folder; open one, or save the file first")

// A Run is all that one command changes, and what one revert undoes.
type Run struct {
	Command string // such as "apply", for the journal
	Changes []patch.Change
	Plans   []AppliedPlan // each leaves a receipt
}

// An AppliedPlan is what a receipt is made from.
type AppliedPlan struct {
	ID string
	// PackID, Recipe and Context are empty unless it is a pack's plan.
	PackID, Recipe, Context string
	Files                   []string
	// Findings holds the IDs of the findings that it fixes, by file.
	Findings map[string][]string
}

// Run returns the run that makes the fixes, with a receipt for each plan.
func (x *Fixes) Run(command string) Run {
	run := Run{Command: command, Changes: x.Changes}
	for _, plan := range x.Plans {
		applied := AppliedPlan{ID: plan.ID, Findings: map[string][]string{}}
		for _, e := range plan.Members {
			applied.Findings[e.Path] = append(applied.Findings[e.Path], e.ID)
		}
		for _, file := range plan.Files {
			applied.Files = append(applied.Files, file.Path)
		}
		if pack := plan.Pack; pack != nil {
			applied.PackID, applied.Recipe, applied.Context = pack.ID, pack.Recipe.ID, pack.Context
		}
		run.Plans = append(run.Plans, applied)
	}
	return run
}

// IsRefusal reports whether err says that a request was understood, and turned
// down with nothing changed.
func IsRefusal(err error) bool {
	return errors.As(err, new(*patch.Error)) || errors.As(err, new(*state.ChangedError)) ||
		errors.As(err, new(*state.ConflictError)) || errors.Is(err, state.ErrNoRun) || errors.Is(err, errNotSkipped)
}

// Recover finishes or undoes a run that was killed, and says which; if there is
// none it writes nothing. Front ends call it at their start, and show its notice
// or error as a warning. Writes recover by themselves.
func (p *Project) Recover() (notice string, err error) {
	if p.root == nil {
		return "", nil
	}
	return p.store.Recover(context.Background())
}

// Write makes all of a run's changes or none, if the constraints allow them.
// It returns the run's ID in the journal, or "" if there was nothing to change.
func (p *Project) Write(ctx context.Context, run Run) (id string, err error) {
	if len(run.Changes) == 0 {
		return "", nil
	}
	if err := p.CheckConstraints(run.Changes); err != nil {
		return "", err
	}
	err = p.locked(ctx, func(w *state.Writer) error {
		id, err = p.write(w, run)
		return err
	})
	return id, err
}

// RecordEditorEdit leaves the receipts and the journal entry for a run whose
// changes have been seen to land in an editor. With no root it does nothing.
func (p *Project) RecordEditorEdit(ctx context.Context, run Run) error {
	if p.root == nil || len(run.Changes) == 0 {
		return nil
	}
	stored, err := p.storedRun(run)
	if err != nil {
		return err
	}
	return p.locked(ctx, func(w *state.Writer) error {
		_, err := w.Record(stored)
		return err
	})
}

func (p *Project) locked(ctx context.Context, do func(*state.Writer) error) error {
	if p.root == nil {
		return errNoRoot
	}
	w, err := p.store.Lock(ctx)
	if err != nil {
		return err
	}
	defer w.Unlock()
	return do(w)
}

func (p *Project) write(w *state.Writer, run Run) (id string, err error) {
	stored, err := p.storedRun(run)
	if err != nil {
		return "", err
	}
	return w.Write(stored)
}

func (p *Project) storedRun(run Run) (state.Run, error) {
	receipts, err := p.receipts(run)
	return state.Run{Command: run.Command, Changes: p.byPath(run.Changes), Receipts: receipts}, err
}

// byPath says what happens at each path, as the store wants it. With moves, one
// path may be both the source of one change and the destination of another.
func (p *Project) byPath(changes []patch.Change) []state.Change {
	var list []state.Change
	index := map[string]int{}
	at := func(path string) *state.Change {
		if _, ok := index[path]; !ok {
			index[path], list = len(list), append(list, state.Change{Path: path})
		}
		return &list[index[path]]
	}
	for _, c := range changes {
		if c.MovedFrom != "" {
			at(c.MovedFrom).Before = &state.Content{Text: c.Before}
		} else if target, err := os.Readlink(p.root.Abs(c.Path)); err == nil && c.Deleted {
			at(c.Path).Before = &state.Content{Text: target, Symlink: true}
		} else if !c.Created {
			at(c.Path).Before = &state.Content{Text: c.Before}
		}
		if !c.Deleted {
			dest := at(c.Path)
			dest.MovedFrom, dest.After = c.MovedFrom, &state.Content{Text: c.After, Mode: c.Mode}
		}
	}
	return list
}

func (p *Project) receipts(run Run) ([]state.Receipt, error) {
	byFile := make(map[string]state.ReceiptFile, len(run.Changes))
	for _, c := range run.Changes {
		pol, err := p.Policy(c.Path)
		if err != nil {
			return nil, err
		}
		r := state.ReceiptFile{File: state.Path(c.Path), PolicyHash: pol.Hash}
		if !c.Created {
			r.BeforeHash = state.Hash(c.Before)
		}
		if !c.Deleted {
			r.AfterHash = state.Hash(c.After)
		}
		byFile[c.Path] = r
	}
	var receipts []state.Receipt
	for _, plan := range run.Plans {
		r := state.Receipt{PlanID: plan.ID, PackID: plan.PackID, Recipe: plan.Recipe, Context: plan.Context}
		for _, path := range plan.Files {
			if file, changed := byFile[path]; changed {
				file.Findings = append([]string{}, plan.Findings[path]...)
				r.Files = append(r.Files, file)
			}
		}
		if len(r.Files) == 0 {
			continue
		}
		if r.ReceiptFile = r.Files[0]; len(r.Files) == 1 {
			r.Files = nil
		}
		receipts = append(receipts, r)
	}
	return receipts, nil
}
