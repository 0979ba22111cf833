package server

import (
	"reflect"
	"sync"
	"time"

	"github.com/fixpack/fixpack/patch"
	"github.com/fixpack/fixpack/server/internal/session"
)

// doubleClickTime is how long after a request the same one counts as an accident. It is well over the
// time between two clicks, since a busy editor may pass the second on late.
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

// isRepeat reports whether a request had just been carried out when it was asked for again. p is what it would do now, or nil if it fails.
func (last *lastClick) isRepeat(click any, asked time.Time, p *session.Proposal) bool {
	last.mu.Lock()
	defer last.mu.Unlock()
	if click == nil || !reflect.DeepEqual(click, last.click) || asked.Sub(last.time) > doubleClickTime {
		return false
	}
	// After an undo or more typing, the user means it.
	return p == nil || p.StartsFromResultOf(last.proposal)
}
