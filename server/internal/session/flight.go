package session

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/fixpack/fixpack/internal/app"
	"github.com/fixpack/fixpack/patch"
)

// An edit is in flight from when it is sent until its text is seen. A second edit of the same file
// would be built on the old text, and clients apply such edits: versions do not stop them all.

// A flightState says how far a pending edit has come.
type flightState int

const (
	offered  flightState = iota // it came with a menu, and may never be chosen, so it holds up no other
	reserved                    // it is being sent, or the client has yet to answer
	held                        // the server writes the files itself, so their new texts say nothing of the editor
	handed                      // the client has it as the result of a request, and gives no answer
	answered                    // the client says that it has made it
)

const (
	// A client may ask for an action's edit only to show it, and Neovim says that it has made one that it has refused.
	// So these flights end by the clock.
	handedPatience   = 2 * time.Second
	answeredPatience = 5 * time.Second
	// maxFlightWait is how long an edit waits for those that are in flight in its files.
	maxFlightWait = 6 * time.Second
	// Flights end by the clock as well as by messages, so a waiting edit simply looks again this often.
	flightPollInterval = 5 * time.Millisecond
)

var (
	// ErrOutdated is the error for a proposal that has to be built again.
	ErrOutdated = errors.New("the files have changed since the edit was built")

	errInFlight = &patch.Error{Code: app.CodeBusy, Message: "an earlier edit of the same file is not finished, so nothing was edited; try again in a moment"}
	errUnseen   = &patch.Error{Code: app.CodeBusy, Message: "the editor has not shown whether it made an earlier edit of the same file, so nothing was edited; open or save that file, and try again"}
)

// A Flight keeps other edits out of a proposal's files. Its owner must call [Flight.Handed], [Flight.Answered] or [Flight.Release].
type Flight struct {
	session *Session
	edit    *pendingEdit
}

// Reserve waits until no edit is in flight in a proposal's files, and then takes them for it. It looks out
// for the proposal's text as [Session.Expect] does. It returns [ErrOutdated] if the files have changed.
func (s *Session) Reserve(ctx context.Context, p *Proposal) (*Flight, error) {
	files := map[string]bool{}
	for _, change := range p.Edit.Changes {
		files[p.Overlay.Root.Abs(change.Path)] = true
		files[p.Overlay.Root.Abs(OldPath(change))] = true
	}
	asked := time.Now()
	isInTheWay := func(e *pendingEdit) bool { return e.isInFlight() && e.awaitsAny(files) }
	if err := s.lockWhenClear(ctx, isInTheWay); err != nil {
		return nil, err
	}
	defer s.pending.mu.Unlock()
	if p.isOutdated(s.Snapshot()) {
		return nil, ErrOutdated
	}
	if slices.ContainsFunc(s.pending.edits, func(e *pendingEdit) bool { return e.awaitsAny(files) && e.mayBeMadeUnknownTo(p, asked) }) {
		return nil, errUnseen
	}
	e := s.pending.add(p)
	e.state = reserved
	return &Flight{session: s, edit: e}, nil
}

// mayBeMadeUnknownTo reports whether an edit whose flight has run out may have been made all
// the same, in a text that a later proposal knows nothing of. asked is when that one began to wait.
func (e *pendingEdit) mayBeMadeUnknownTo(later *Proposal, asked time.Time) bool {
	wasWaitedFor := asked.Before(e.expires)
	return slices.ContainsFunc(e.unseen, func(change patch.Change) bool {
		path := OldPath(change)
		doc := e.proposal.Overlay.Document(path)
		stamp, isInLater := later.stamps[e.proposal.Overlay.Root.Abs(path)]
		switch {
		case doc != later.Overlay.Document(path):
			return false // the editor has told of the file since
		case e.state == handed:
			return wasWaitedFor && e.proposal.HasSameEffect(later)
		case doc != nil:
			return e.state == answered && wasWaitedFor
		}
		// The edit of a closed file has no version, and may sit in a buffer that the server is not told of.
		return e.state == answered && isInLater && stamp == e.proposal.stamps[e.proposal.Overlay.Root.Abs(path)]
	})
}

// AwaitSentEdits waits for the edits that the editor has been sent, and reports whether there were any.
func (s *Session) AwaitSentEdits(ctx context.Context) (wereAny bool) {
	err := s.lockWhenClear(ctx, func(e *pendingEdit) bool {
		isAwaited := e.isInFlight() && e.state != held
		wereAny = wereAny || isAwaited
		return isAwaited
	})
	if err == nil {
		s.pending.mu.Unlock()
	}
	return wereAny && err == nil
}

// PauseEdits lets no edit go out until resume is called. It is for the time between observing
// a document's new text, which may end a flight, and putting that text in the snapshot.
func (s *Session) PauseEdits() (resume func()) {
	s.pending.isPaused.Store(true)
	return func() { s.pending.isPaused.Store(false) }
}

// lockWhenClear waits until no pending edit is in the way. Unless it returns an error, the caller then holds their lock.
func (s *Session) lockWhenClear(ctx context.Context, isInTheWay func(*pendingEdit) bool) error {
	giveUp := time.After(maxFlightWait)
	for {
		s.pending.mu.Lock()
		if !slices.ContainsFunc(s.pending.edits, isInTheWay) && !s.pending.isPaused.Load() {
			return nil
		}
		s.pending.mu.Unlock()
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-giveUp:
			return errInFlight
		case <-time.After(flightPollInterval):
			s.ObserveDisk()
		}
	}
}

func (e *pendingEdit) isInFlight() bool {
	return e.state == reserved || e.state == held || time.Now().Before(e.expires)
}

// awaitsAny reports whether the edit has yet to be seen in one of some files, which are given by absolute path.
func (e *pendingEdit) awaitsAny(files map[string]bool) bool {
	root := e.proposal.Overlay.Root
	return slices.ContainsFunc(e.unseen, func(change patch.Change) bool {
		return files[root.Abs(change.Path)] || files[root.Abs(OldPath(change))]
	})
}

// Handed says that the client has been given the edit as the result of a request.
func (f *Flight) Handed() { f.enter(handed, handedPatience) }

// Answered says that the client claims to have made the edit, or that its answer is no longer waited for.
func (f *Flight) Answered() { f.enter(answered, answeredPatience) }

// Hold says that the server writes the files itself.
func (f *Flight) Hold() { f.enter(held, 0) }

func (f *Flight) enter(state flightState, patience time.Duration) {
	f.session.pending.mu.Lock()
	defer f.session.pending.mu.Unlock()
	f.edit.state = state
	f.edit.expires = time.Now().Add(patience)
}

// Release ends the flight of an edit that was refused, or that the server has written itself.
func (f *Flight) Release() {
	pending := &f.session.pending
	pending.mu.Lock()
	defer pending.mu.Unlock()
	pending.edits = slices.DeleteFunc(pending.edits, func(e *pendingEdit) bool { return e == f.edit })
}

// ExpectReload keeps other edits out of some files that the server has written, until the editor has loaded them again.
func (s *Session) ExpectReload(o *Overlay, changes []patch.Change) {
	open := slices.DeleteFunc(slices.Clone(changes), func(change patch.Change) bool { return o.Document(change.Path) == nil })
	s.pending.mu.Lock()
	e := s.pending.add(o.Propose(&app.Edit{Changes: open}))
	e.state = handed
	e.expires = time.Now().Add(handedPatience)
	s.pending.mu.Unlock()
	// A trial may have shown the editor these texts already.
	s.confirm(func(p *Proposal, change patch.Change) bool {
		if p != e.proposal {
			return false
		}
		doc := s.Snapshot().Documents[p.DocumentOf(change).Key]
		return doc == nil || sameLines(doc.Text(), change.After)
	})
}
