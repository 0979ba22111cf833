package session

import (
	"context"
	"errors"
	"fmt"

	"go.lsp.dev/uri"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/internal/text"
)

// A View is a document with all that is known about it. Each editor feature is a function of one.
type View struct {
	// Snapshot is the state that the view was taken from.
	Snapshot *Snapshot
	// Document is the text.
	Document *Document
	// Location says which project it belongs to. Its Root is never nil.
	Location *Location
	// File is its analysis, or nil where no rule runs.
	File *scan.File
	// HasTooManyFindings says that File is nil for that reason.
	HasTooManyFindings bool
	// StillRunning names the linters that were waited for in vain, and whose findings File lacks.
	StillRunning []string

	// isOvertaken says that some linters' findings are missing because the user has typed since.
	isOvertaken bool
}

// Text returns the document's text.
func (v *View) Text() string { return v.Document.Text() }

// HasAnchors reports whether anchors are looked for in the document.
func (v *View) HasAnchors() bool {
	l := v.Location
	isSwitchedOff := l.Language != nil && !v.Snapshot.Settings.Enables(l.Language.Name)
	return l.Included && !l.IsPatch && !isSwitchedOff && len(v.Text()) <= text.MaxSource
}

// unlintedView returns the view of a document with only fixpack's own findings, or nil if the
// document is not open or is left alone. After the first time it reads no disk.
func (s *Session) unlintedView(ctx context.Context, snap *Snapshot, key uri.URI) (*View, error) {
	doc := snap.Documents[key]
	if doc == nil || doc.OutOfSync {
		return nil, nil
	}
	location := snap.LocationOf(doc)
	if location.Root == nil || s.opts.IsPreview(location.Abs) {
		return nil, nil
	}
	v := &View{Snapshot: snap, Document: doc, Location: location}
	hasRules := location.Language != nil && snap.Settings.Enables(location.Language.Name)
	if !hasRules && !location.MayBeLinted {
		return v, nil
	}
	return v, s.analyze(ctx, v)
}

// cachedView is like unlintedView, with the linters' findings.
func (s *Session) cachedView(ctx context.Context, snap *Snapshot, key uri.URI, wait lintWait) (*View, error) {
	v, err := s.unlintedView(ctx, snap, key)
	if err != nil {
		return v, err
	}
	return v, s.addLinters(ctx, v, wait)
}

// polledView is like cachedView, but first looks on disk for a new policy, skiplist or exclusion.
func (s *Session) polledView(ctx context.Context, snap *Snapshot, key uri.URI, wait lintWait) (*View, error) {
	if doc := snap.Documents[key]; doc != nil {
		s.pollFor(snap, doc)
	}
	return s.cachedView(ctx, snap, key, wait)
}

// View returns the view of a document for something that the user has asked for, or nil if the
// document is not open or is left alone. It waits a few seconds at most for the linters.
func (s *Session) View(ctx context.Context, snap *Snapshot, key uri.URI) (*View, error) {
	return s.polledView(ctx, snap, key, waitForUser)
}

// RequireView is like [Session.View], but returns an error in place of nil.
func (s *Session) RequireView(ctx context.Context, snap *Snapshot, key uri.URI) (*View, error) {
	v, err := s.View(ctx, snap, key)
	return require(v, err, key)
}

// RequireViewForSave is like [Session.RequireView] with only the linters that are quick enough to hold up a save.
func (s *Session) RequireViewForSave(ctx context.Context, snap *Snapshot, key uri.URI) (*View, error) {
	v, err := s.ViewForSave(ctx, snap, key)
	return require(v, err, key)
}

func require(v *View, err error, key uri.URI) (*View, error) {
	switch {
	case err != nil:
		return nil, err
	case v == nil:
		return nil, fmt.Errorf("%s is not open, or is not a document that fixpack edits", key)
	case v.isOvertaken:
		return nil, ErrKeptChanging
	}
	return v, nil
}

// ViewForSave is like [Session.View] with only the linters that are quick enough to hold up a save.
func (s *Session) ViewForSave(ctx context.Context, snap *Snapshot, key uri.URI) (*View, error) {
	return s.polledView(ctx, snap, key, waitForSave)
}

// ViewForLenses is like [Session.View] for a request that comes with every keystroke, and so reads no disk.
func (s *Session) ViewForLenses(ctx context.Context, snap *Snapshot, key uri.URI) (*View, error) {
	return s.cachedView(ctx, snap, key, waitForLenses)
}

// A Delivery is the way in which a client gets its diagnostics.
type Delivery int

// The deliveries.
const (
	Pushed     Delivery = iota // one goroutine sends all, so it must never wait
	Pulled                     // the client asks, and can be told to ask again
	PulledOnce                 // the client asks, and cannot be told to
)

// ViewForDiagnostics returns a view that is only for showing, since some of its linters' findings may be from
// an older text.
//
// It looks on disk only if the text is the same as the last time. A keystroke must
// not wait for the disk, but a client that asks twice suspects that something else has changed.
func (s *Session) ViewForDiagnostics(ctx context.Context, snap *Snapshot, doc *Document, delivery Delivery) (*View, error) {
	last := doc.cache.diagnosed.Swap(doc.Lines)
	isKeystroke := last != nil && last != doc.Lines
	wait := waitForDiagnostics
	switch {
	case delivery == PulledOnce:
		wait = waitForOnlyPull
	case delivery == Pushed || isKeystroke:
		wait = waitForNothing
	}
	if isKeystroke {
		return s.cachedView(ctx, snap, doc.Key, wait)
	}
	return s.polledView(ctx, snap, doc.Key, wait)
}

// analyze sets v.File. It starts from the document's last analysis where it can. If the
// text cannot be analysed, v.File stays nil and the user is told once.
func (s *Session) analyze(ctx context.Context, v *View) error {
	cache := v.Document.cache
	cache.mu.Lock()
	defer cache.mu.Unlock()
	// A request that was cancelled while it waited its turn costs nothing more.
	if err := ctx.Err(); err != nil {
		return err
	}
	root := v.Location.Root
	settings := root.Project.Watched()
	var err error
	switch last := cache.file; {
	// It takes long to find that out, and each request would try again.
	case errors.Is(cache.failure.err, analysis.ErrTooManyFindings) && cache.failure.lines == v.Document.Lines && cache.failure.settings == settings:
		err = cache.failure.err
	case !canStartFrom(last, v.Location):
		s.Recover(root)
		v.File, err = scan.Analyze(settings, v.Location.Path, v.Location.Language, v.Text())
		s.opts.OnPoliciesRead(v.Snapshot, root)
		if err == nil {
			v.File = s.withHistory(v, v.File)
		}
	case last.Text == v.Text():
		v.File = last
		return nil
	default:
		v.File, err = last.Update(v.Text())
	}
	if err != nil && cache.failure.err == nil && !errors.Is(err, analysis.ErrUnsupported) {
		s.opts.Client.Warn("%s is not checked: %v.", v.Document.Name(), err)
	}
	cache.file = v.File
	cache.failure = failure{err, v.Document.Lines, settings}
	v.HasTooManyFindings = errors.Is(err, analysis.ErrTooManyFindings)
	if v.File != nil {
		for _, warning := range v.File.Warnings {
			s.opts.Client.WarnOnce(warning)
		}
	}
	return nil
}

// canStartFrom reports whether an earlier analysis is of the same file, under the settings that hold now.
func canStartFrom(last *scan.File, l *Location) bool {
	return last != nil && last.Settings == l.Root.Project.Watched() && last.Path == l.Path && (l.MayBeLinted || last.Language == l.Language)
}
