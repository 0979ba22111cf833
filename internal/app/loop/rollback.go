package loop

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/fixpack/fixpack/internal/state"
	"github.com/fixpack/fixpack/internal/system"
	"github.com/fixpack/fixpack/internal/text"
)

// rollBack puts the files, the journal, the skiplist and git's index back as they were before a round.
func (l *loop) rollBack(ctx context.Context, r *round) error {
	l.rolledBack = r.faults
	saved, err := l.restoreFiles(ctx, r)
	if err != nil {
		return err
	}
	if err := l.restoreState(ctx, r); err != nil {
		return err
	}
	message := "rolled back."
	if saved != "" {
		message += " The files as it left them are in " + l.show(saved) + "."
	}
	for _, fault := range r.faults {
		where := ""
		if fault.Line > 0 {
			where = fmt.Sprintf("%s:%d: ", text.ShowPath(fault.Files[0]), fault.Line)
		}
		message += "\n  " + where + text.OneLine(fault.Details)
	}
	l.sayOfRound("%s", message)
	l.warnOfLostFiles(r)
	if len(r.unsaved) > 0 {
		return errors.New(r.describeUnsaved())
	}
	if l.work.headNow(ctx) != r.head {
		l.opts.Warn(fmt.Sprintf("the agent has moved HEAD, and only the files are rolled back; HEAD was at %.12s", r.head))
		return nil
	}
	if r.index == nil {
		return nil
	}
	return r.index.Restore()
}

// restoreFiles undoes a round's changes. It first copies the files as they are, since nothing tells
// the agent's changes from those that a person made meanwhile, and returns the folder of those copies.
func (l *loop) restoreFiles(ctx context.Context, r *round) (saved string, err error) {
	if err := r.files.restorePaths(ctx); err != nil {
		return "", err
	}
	// The agent may have been cut off, and the checks may have written files since it ended.
	r.difference, err = r.files.difference(ctx)
	if err != nil {
		return "", err
	}
	left := map[string]*state.Content{}
	for _, c := range r.changes {
		if c.After != nil {
			left[c.Path] = c.After
		}
	}
	isCreated := func(rel string) bool { return !r.files.has(rel) }
	created := slices.DeleteFunc(slices.Clone(r.unsaved), r.files.has)
	r.unsaved = slices.DeleteFunc(r.unsaved, isCreated)
	saved, err = l.saveCopies(rolledBackPrefix, left, created)
	if err != nil {
		return "", err
	}
	if err := l.store().TakeBack(ctx, r.asRun("round")); err != nil {
		return "", err
	}
	return saved, r.files.restoreFolders()
}

// restoreState undoes what the agent has done through fixpack itself.
func (l *loop) restoreState(ctx context.Context, r *round) error {
	hasChangedSkiplist := l.hasChangedSkiplist(r)
	w, err := l.store().Lock(ctx)
	if err != nil {
		return err
	}
	defer w.Unlock()
	if err := w.ForgetRunsAfter(r.lastRun); err != nil || !hasChangedSkiplist {
		return err
	}
	return w.SaveSkiplist(r.skiplist)
}

// restorePaths does the part of a rollback that is not about texts. It removes the symlinks that have
// replaced folders, and moves back the ignored files and folders that have been moved, of which it has no copy.
func (s *snapshot) restorePaths(ctx context.Context) (err error) {
	root := s.settings.Project().Root()
	for _, dir := range s.linkedFolders() {
		err = errors.Join(err, os.Remove(root.Abs(dir)))
	}
	lost := s.lostIgnored()
	if err != nil || len(lost) == 0 {
		return err
	}
	now, err := takeSnapshot(ctx, s.settings, s.unwatched, nil)
	if err != nil {
		return err
	}
	candidates := slices.Concat(slices.Collect(maps.Keys(now.ignored)), slices.Collect(maps.Keys(now.folders)), now.paths())
	for _, rel := range slices.DeleteFunc(candidates, s.has) {
		info, statErr := os.Lstat(root.Abs(rel))
		if statErr != nil {
			continue
		}
		// A new file may get the inode of one that was deleted, but not its time too.
		isSame := func(old string) bool {
			return os.SameFile(info, s.ignored[old]) && info.ModTime().Equal(s.ignored[old].ModTime())
		}
		if i := slices.IndexFunc(lost, isSame); i >= 0 {
			home := root.Abs(lost[i])
			err = errors.Join(err, os.MkdirAll(filepath.Dir(home), 0o777), system.Rename(root.Abs(rel), home))
			lost = slices.Delete(lost, i, i+1)
		}
	}
	return err
}

// restoreFolders brings back the folders that were empty, and the modes of all.
func (s *snapshot) restoreFolders() (err error) {
	for _, dir := range slices.Sorted(maps.Keys(s.folders)) {
		name := s.settings.Project().Root().Abs(dir)
		if info, statErr := os.Lstat(name); statErr != nil || info.Mode() != s.folders[dir] {
			err = errors.Join(err, os.MkdirAll(name, 0o777), os.Chmod(name, s.folders[dir]))
		}
	}
	return err
}
