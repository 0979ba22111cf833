package server

import (
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/fixpack/fixpack/patch"
	"github.com/fixpack/fixpack/server/internal/session"
)

// doubleClickTime is how long after a request the same one counts as an accident. It is well over the
// time between two clicks, since the second may have had to wait for a linter.
const doubleClickTime = 3 * time.Second

var errJustMade error = &patch.Error{Code: patch.AlreadyApplied, Message: "this edit has just been made"}

// A repeatError is the refusal of the second half of a double click. It is not worth a message.
type repeatError struct{ error }

func (e repeatError) Unwrap() error { return e.error }

// lastClick remembers the latest edit that went out. Most edits cannot be made twice
// anyway, but a patch such as "rename the first x to y" can.
type lastClick struct {
	mu       sync.Mutex
	click    any
	proposal *session.Proposal
	time     time.Time
}

func (last *lastClick) remember(click any, p *session.Proposal) {
	last.mu.Lock()
	defer last.mu.Unlock()
	last.click = click
	last.proposal = p
	last.time = time.Now()
}

func (last *lastClick) forget() { last.remember(nil, nil) }

// isRepeat reports whether a request has just been carried out. p is what it would do now, or nil if it fails.
func (last *lastClick) isRepeat(click any, p *session.Proposal) bool {
	last.mu.Lock()
	defer last.mu.Unlock()
	if click == nil || !reflect.DeepEqual(click, last.click) || time.Since(last.time) > doubleClickTime {
		return false
	}
	// If it starts from the same texts again, the first edit is still in flight, or was undone.
	hasSameStart := func(a, b patch.Change) bool { return a.Before == b.Before }
	return p == nil || !slices.EqualFunc(p.Edit.Changes, last.proposal.Edit.Changes, hasSameStart)
}
