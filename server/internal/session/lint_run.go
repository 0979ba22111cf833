package session

import (
	"context"
	"errors"
	"path"
	"sync"
	"time"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/cores"
	"github.com/fixpack/fixpack/internal/linter"
	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/internal/workspace"
)

// A linter starts once typing has paused for this long. Most keystrokes would cancel it anyway.
const (
	quickLinterPause = 100 * time.Millisecond
	slowLinterPause  = 400 * time.Millisecond
)

// A lintRun is one linter's check of one text.
type lintRun struct {
	linter *policy.Linter
	file   *scan.File
	asked  time.Time
	// hurry ends the wait for a pause in typing.
	hurry func()
	// cancel ends the run. Even if it has finished, its findings then no longer count.
	cancel    context.CancelFunc
	cancelled <-chan struct{}

	// done is closed once the fields below are set.
	done     chan struct{}
	findings []analysis.Finding
	err      error
	// inputs are the stamps of the files besides the text that the findings follow from, by absolute path.
	inputs map[string]workspace.Stamp
}

// linterStates holds what a session knows of each linter across documents.
type linterStates struct {
	mu sync.Mutex
	// slots limit how many copies of each linter run at once, as when an editor reopens many tabs.
	slots map[string]chan struct{}
	// failedUnder holds the settings under which the user was last told of a failure.
	failedUnder map[linterInRoot]*project.Settings
}

func (s *linterStates) slotsOf(name string) chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.slots[name] == nil {
		s.slots[name] = make(chan struct{}, cores.Count())
	}
	return s.slots[name]
}

// isFirstFailure reports true once for each linter, root and version of its settings.
func (s *linterStates) isFirstFailure(run *lintRun, root *Root) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	key := linterInRoot{root.Dir(), run.linter.Name}
	isFirst := s.failedUnder[key] != run.file.Settings
	s.failedUnder[key] = run.file.Settings
	return isFirst
}

// forgetFailure lets the next failure of a linter in a root count as the first.
func (s *linterStates) forgetFailure(run *lintRun, root *Root) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.failedUnder, linterInRoot{root.Dir(), run.linter.Name})
}

// startRun has a linter check the view's text in the background. The client is told when there are findings to fetch.
func (s *Session) startRun(v *View, l *policy.Linter) *lintRun {
	ctx, cancel := context.WithCancel(s.opts.Background.Context())
	hurried := make(chan struct{})
	run := &lintRun{
		linter:    l,
		file:      v.File,
		asked:     time.Now(),
		hurry:     sync.OnceFunc(func() { close(hurried) }),
		cancel:    cancel,
		cancelled: ctx.Done(),
		done:      make(chan struct{}),
		err:       context.Canceled,
	}
	root, doc := v.Location.Root, v.Document
	s.opts.Background.Go(l.Name, func(context.Context) {
		run.check(ctx, root, hurried, s.linters.slotsOf(l.Name))
		if ctx.Err() != nil || errors.Is(run.err, scan.ErrUnsaved) {
			return
		}
		hadFailed := doc.cache.linting.noteOutcome(l.Name, run.err != nil)
		switch {
		case run.err == nil && hadFailed:
			s.linters.forgetFailure(run, root)
		case run.err != nil && s.linters.isFirstFailure(run, root):
			s.opts.Client.Warn("findings are missing, because %v", run.err)
		}
		s.opts.OnLinted(doc.Key)
	})
	return run
}

// check waits for a pause in typing and for a free slot, and then runs the linter.
func (r *lintRun) check(ctx context.Context, root *Root, hurried <-chan struct{}, slots chan struct{}) {
	defer close(r.done)
	pause := slowLinterPause
	if linter.IsQuick(r.linter) {
		pause = quickLinterPause
	}
	select {
	case <-ctx.Done():
		return
	case <-hurried:
	case <-time.After(pause):
	}
	select {
	case <-ctx.Done():
		return
	case slots <- struct{}{}:
		defer func() { <-slots }()
	}
	r.inputs = r.stampInputs(root)
	r.findings, r.err = r.file.Check(ctx, r.linter)
}

// stampInputs returns the stamps of the linter's program and configuration and, if the linter reads that, of the saved file.
func (r *lintRun) stampInputs(root *Root) map[string]workspace.Stamp {
	inputs := linter.Inputs(root.Dir(), r.linter, path.Dir(r.file.Path))
	if !linter.ReadsUnsaved(r.linter) {
		inputs = append(inputs, root.Abs(r.file.Path))
	}
	return workspace.StampsOf(inputs)
}

// isFor reports whether the run's findings are, or will be, those of a file.
func (r *lintRun) isFor(f *scan.File) bool {
	return !isClosed(r.cancelled) && r.file.Settings == f.Settings && r.file.Path == f.Path && r.file.Text == f.Text
}

// wait returns when the run is done, when ctx ends, or when patience has passed since the run was asked for.
// It leaves half of the time until a deadline of ctx for the work that is then done without the linter.
func (r *lintRun) wait(ctx context.Context, patience time.Duration) {
	left := time.Until(r.asked.Add(patience))
	if deadline, ok := ctx.Deadline(); ok {
		left = min(left, time.Until(deadline)/2)
	}
	select {
	case <-r.done:
	case <-r.cancelled:
	case <-ctx.Done():
	case <-time.After(left):
	}
}

// result returns the findings, and reports false if the run has not finished or has failed.
func (r *lintRun) result() ([]analysis.Finding, bool) {
	if !isClosed(r.done) || r.err != nil {
		return nil, false
	}
	return r.findings, true
}

func (r *lintRun) hasFailed() bool {
	return isClosed(r.done) && r.err != nil && !errors.Is(r.err, scan.ErrUnsaved)
}

// inputsChanged reports whether a run that has finished would have other findings now, although the text is the same.
func (r *lintRun) inputsChanged() bool {
	return isClosed(r.done) && workspace.AnyChanged(r.inputs)
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

// A linterInRoot is a linter's name with the folder of the project in which it runs.
type linterInRoot struct{ root, linter string }
