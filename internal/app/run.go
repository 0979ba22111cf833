package app

import (
	"os"

	"github.com/fixpack/fixpack/internal/state"
	"github.com/fixpack/fixpack/patch"
)

// An appliedPlan is what a receipt is made from.
type appliedPlan struct {
	id string
	// packID, recipe and context are empty unless it is a pack's plan.
	packID, recipe, context string
	files                   []string
	// findings holds the IDs of the findings that it fixes, by file.
	findings map[string][]string
}

// runOf returns an edit in the form that the store writes and journals.
func (a *App) runOf(edit *Edit) (state.Run, error) {
	if edit.undo != nil {
		return *edit.undo, nil
	}
	receipts, err := a.receiptsOf(edit)
	if err != nil {
		return state.Run{}, err
	}
	return state.Run{Command: edit.Command, Changes: a.changesByPath(edit.Changes), Receipts: receipts}, nil
}

// changesByPath says what is at each path before and after. A move becomes two entries,
// and one path may be both the source of one move and the destination of another.
func (a *App) changesByPath(changes []patch.Change) []state.Change {
	var list []state.Change
	index := map[string]int{}
	at := func(path string) *state.Change {
		if _, ok := index[path]; !ok {
			index[path] = len(list)
			list = append(list, state.Change{Path: path})
		}
		return &list[index[path]]
	}
	for _, c := range changes {
		switch {
		case c.MovedFrom != "":
			at(c.MovedFrom).Before = &state.Content{Text: c.Before}
		case c.Deleted:
			at(c.Path).Before = a.deletedContent(c)
		case !c.Created:
			at(c.Path).Before = &state.Content{Text: c.Before}
		}
		if !c.Deleted {
			destination := at(c.Path)
			destination.MovedFrom = c.MovedFrom
			destination.After = &state.Content{Text: c.After, Mode: c.Mode}
		}
	}
	return list
}

// deletedContent returns what a deletion removes. For a symlink that is the link, not the text behind it.
func (a *App) deletedContent(c patch.Change) *state.Content {
	if target, err := os.Readlink(a.Root().Abs(c.Path)); err == nil {
		return &state.Content{Text: target, Symlink: true}
	}
	return &state.Content{Text: c.Before}
}

// receiptsOf returns a receipt for each of an edit's plans that changes a file.
func (a *App) receiptsOf(edit *Edit) ([]state.Receipt, error) {
	changed, err := a.receiptFiles(edit.Changes)
	if err != nil {
		return nil, err
	}
	var passed []string
	for _, result := range edit.Checks {
		passed = append(passed, result.Name)
	}
	var receipts []state.Receipt
	for _, plan := range edit.plans {
		var files []state.ReceiptFile
		for _, path := range plan.files {
			if file, ok := changed[path]; ok {
				file.Findings = append([]string{}, plan.findings[path]...)
				files = append(files, file)
			}
		}
		if len(files) == 0 {
			continue
		}
		// The first file's fields stand at the top of a receipt. Only a plan with more files lists them.
		receipt := state.Receipt{PlanID: plan.id, PackID: plan.packID, Recipe: plan.recipe, Context: plan.context, Checks: passed, ReceiptFile: files[0]}
		if len(files) > 1 {
			receipt.Files = files
		}
		receipts = append(receipts, receipt)
	}
	return receipts, nil
}

// receiptFiles returns the hashes of each changed file and of its policy, by path.
func (a *App) receiptFiles(changes []patch.Change) (map[string]state.ReceiptFile, error) {
	files := make(map[string]state.ReceiptFile, len(changes))
	for _, c := range changes {
		pol, err := a.settings.Policy(c.Path)
		if err != nil {
			return nil, err
		}
		file := state.ReceiptFile{File: state.Path(c.Path), PolicyHash: pol.Hash}
		if !c.Created {
			file.BeforeHash = state.Hash(c.Before)
		}
		if !c.Deleted {
			file.AfterHash = state.Hash(c.After)
		}
		files[c.Path] = file
	}
	return files, nil
}
