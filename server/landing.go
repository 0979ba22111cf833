package server

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/patch"
)

const (
	// Clients ask for edits that they never apply, so only the latest are waited for, and not for ever.
	maxAwaited = 32
	awaitFor   = 10 * time.Minute
	// recordTimeout bounds the wait for another fixpack's lock, which holds up typing.
	recordTimeout = 3 * time.Second
)

// landings are the edits that the client has been given and may or may not make.
// Neither a command nor "applied: true" proves that it did: only the new text does.
type landings struct {
	mu      sync.Mutex
	awaited []*landing // oldest first
}

type landing struct {
	*proposal
	since      time.Time
	unseen     []patch.Change
	superseded bool
}

// expect starts to look out for a proposal's text.
func (s *server) expect(p *proposal) {
	if p.landed == nil && p.notice == "" {
		return
	}
	l := &s.landings
	l.mu.Lock()
	defer l.mu.Unlock()
	// Each holds whole texts, so those that can no longer land must not pile up.
	l.awaited = slices.DeleteFunc(l.awaited, func(old *landing) bool { return old.overtakenBy(p) })
	l.awaited = append(l.awaited, &landing{proposal: p, since: time.Now(), unseen: slices.Clone(p.run.Changes)})
	l.awaited = slices.Delete(l.awaited, 0, max(0, len(l.awaited)-maxAwaited))
}

// overtakenBy reports whether a later proposal starts from another text of a file that l has yet to change.
func (l *landing) overtakenBy(later *proposal) bool {
	if l.root != later.root {
		return false
	}
	return slices.ContainsFunc(l.unseen, func(change patch.Change) bool {
		was, now := l.buffers[change.Path], later.buffers[change.Path]
		return was != nil && now != nil && was.buffer == now.buffer && now.version > was.version && now.Text() != was.Text()
	})
}

// observe is shown each text that a document takes on.
func (s *server) observe(doc *document) {
	s.settle(func(l *landing, change patch.Change) bool {
		switch edited := l.buffers[change.Path]; {
		case change.Deleted:
			return false
		case edited != nil && change.MovedFrom == "":
			return edited.key == doc.key && doc.Text() == change.After
		}
		return s.snapshot().placeOf(doc).abs == l.abs(change.Path) && sameLines(doc.Text(), change.After)
	})
}

// observeDisk looks for the changes that no didChange will show: those to
// files that the client moves, deletes, or edits without telling the server.
func (s *server) observeDisk() {
	s.settle(func(l *landing, change patch.Change) bool {
		doc := l.buffers[origin(change)]
		if l.Root() == nil || doc != nil && fileOperation(change) == "" {
			return false
		}
		src, err := l.Root().Read(change.Path)
		if change.Deleted {
			return errors.Is(err, fs.ErrNotExist)
		}
		// A change of line ends alone must not pass for made.
		return err == nil && sameLines(src, change.After) && (src != change.Before || fileOperation(change) != "")
	})
}

// settle ticks off the changes that are seen, and records each proposal that has none left.
func (s *server) settle(seen func(*landing, patch.Change) bool) {
	all := &s.landings
	all.mu.Lock()
	defer all.mu.Unlock()
	// Two proposals may make the same of a file. It is then the later one's doing.
	claimed := map[string]bool{}
	for _, l := range slices.Backward(all.awaited) {
		l.unseen = slices.DeleteFunc(l.unseen, func(change patch.Change) bool {
			if !seen(l, change) {
				return false
			}
			file := l.abs(change.Path)
			l.superseded, claimed[file] = l.superseded || claimed[file], true
			return true
		})
	}
	all.awaited = slices.DeleteFunc(all.awaited, func(l *landing) bool {
		if len(l.unseen) == 0 && !l.superseded {
			s.record(l.proposal)
		}
		return len(l.unseen) == 0 || l.superseded || time.Since(l.since) > awaitFor
	})
}

func (s *server) record(p *proposal) {
	if p.notice != "" {
		s.inform("%s", p.notice)
	}
	if p.landed == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(s.lifetime), recordTimeout)
	defer cancel()
	if err := p.landed(ctx); err != nil {
		s.warn("the edit was made, but it could not be recorded: %v", err)
	}
}

// sameLines allows for what an editor does to a file that it loads: it takes
// off the BOM, and may make the line ends uniform or add a final one.
func sameLines(a, b string) bool {
	lines := func(s string) []string { return text.Lines(strings.TrimPrefix(s, text.BOM)) }
	return slices.EqualFunc(lines(a), lines(b), func(x, y string) bool { return text.TrimEOL(x) == text.TrimEOL(y) })
}
