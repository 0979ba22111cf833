package state

import (
	"fmt"
	"strings"

	"github.com/fixpack/fixpack/internal/merge"
	"github.com/fixpack/fixpack/internal/text"
)

// A Conflict is later work that undoing a change would lose.
type Conflict struct {
	Path   string
	Line   int // from 1; 0 if it is about the whole file
	Reason string
}

func (c Conflict) String() string {
	if c.Line > 0 {
		return fmt.Sprintf("%s:%d %s", text.ShowPath(c.Path), c.Line, c.Reason)
	}
	return text.ShowPath(c.Path) + " " + c.Reason
}

func (c Change) changesMode() bool {
	return c.Before != nil && c.After != nil && c.Before.Mode != c.After.Mode
}

// isBefore reports whether now shows no trace of the change.
func (c Change) isBefore(now *Content) bool {
	return same(now, c.Before) && (!c.changesMode() || now.Mode.Perm() != c.After.Mode.Perm())
}

// inverse returns the change that takes c out of now and keeps what came later.
func (c Change) inverse(now *Content) (Change, *Conflict) {
	undo := Change{Path: c.Path, Before: now, After: c.Before}
	switch {
	case same(now, c.After), same(now, c.Before):
	case now == nil:
		return undo, &Conflict{Path: c.Path, Reason: "has been deleted or moved since"}
	case c.After == nil:
		return undo, &Conflict{Path: c.Path, Reason: "was deleted by the run and has been created again"}
	case c.Before == nil:
		return undo, &Conflict{Path: c.Path, Reason: "was created by the run and has been edited since"}
	case now.Symlink || c.Before.Symlink || c.After.Symlink:
		return undo, &Conflict{Path: c.Path, Reason: "has been replaced since"}
	default:
		merged, line := carryBack(c.After.Text, c.Before.Text, now.Text)
		if line > 0 {
			return undo, &Conflict{Path: c.Path, Line: line, Reason: "has been edited since"}
		}
		undo.After = &Content{Text: merged, Mode: c.Before.Mode}
	}
	if now != nil && undo.After != nil && c.After != nil && !c.changesMode() {
		undo.After = &Content{undo.After.Text, now.Mode, undo.After.Symlink}
	}
	return undo, nil
}

// carryBack undoes in now the change from before to after. Editors hide a byte
// order mark, so a run and its revert may disagree on whether there is one.
func carryBack(after, before, now string) (merged string, conflict int) {
	cut := func(s string) (string, bool) { return strings.CutPrefix(s, text.BOM) }
	bareAfter, markAfter := cut(after)
	bareBefore, markBefore := cut(before)
	if markAfter != markBefore {
		return merge.Carry(after, before, now)
	}
	bareNow, _ := cut(now)
	merged, conflict = merge.Carry(bareAfter, bareBefore, bareNow)
	return now[:len(now)-len(bareNow)] + merged, conflict
}
