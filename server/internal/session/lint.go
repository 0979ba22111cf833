package session

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"go.lsp.dev/uri"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/linter"
	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/internal/text"
)

// A linting holds the linters' runs on one document. They go on in the background, so that typing never waits for one.
type linting struct {
	mu sync.Mutex
	// runs holds each linter's latest run, by the linter's name.
	runs map[string]*lintRun
	// shown holds what was last shown of each linter, for the time until it has checked a newer text.
	shown map[string]shownFindings
	// hasFailed holds the linters whose last finished run failed.
	hasFailed map[string]bool
}

func newLinting() *linting {
	return &linting{runs: map[string]*lintRun{}, shown: map[string]shownFindings{}, hasFailed: map[string]bool{}}
}

// shownFindings are a linter's findings at their places in text. They have no fixes.
type shownFindings struct {
	text     string
	findings []analysis.Finding
}

// A lintWait says what a request does about linters that have not yet checked its text.
type lintWait struct {
	// waitsFor picks the linters that are waited for. If it is nil, none is.
	waitsFor func(*policy.Linter) bool
	// patience is the longest wait, counted from when the run was asked for.
	patience time.Duration
	// hurries starts those linters at once, without waiting for a pause in typing.
	hurries bool
	// leavesOutOthers does without the findings of the other linters even if they are ready.
	leavesOutOthers bool
	// showsOld takes the last findings of the others, moved with the text and without their fixes.
	showsOld bool
}

func anyLinter(*policy.Linter) bool { return true }

// The ways in which requests wait. No request waits for a linter that reads only
// saved files, if it can help it: those take seconds.
var (
	waitForNothing     = lintWait{showsOld: true}
	waitForDiagnostics = lintWait{waitsFor: linter.IsQuick, patience: time.Second, hurries: true, showsOld: true}
	// A client that cannot be told to ask again has no other way to get the findings.
	waitForOnlyPull = lintWait{waitsFor: anyLinter, patience: 10 * time.Second, hurries: true, showsOld: true}
	waitForLenses   = lintWait{waitsFor: linter.ReadsUnsaved, patience: 5 * time.Second}
	waitForUser     = lintWait{waitsFor: linter.ReadsUnsaved, patience: 5 * time.Second, hurries: true}
	waitForSave     = lintWait{waitsFor: linter.IsQuick, patience: 5 * time.Second, hurries: true, leavesOutOthers: true}
)

// addLinters gives v.File the findings of its linters, and starts those that have not seen its text.
// A linter with no findings for this text is taken off v.File, so that no fix is made from older text.
func (s *Session) addLinters(ctx context.Context, v *View, wait lintWait) error {
	if v == nil || v.File == nil {
		return nil
	}
	s.askForTrust(v)
	if len(v.File.Linters) == 0 {
		return nil
	}
	runs := s.startLinters(v)
	for _, run := range runs {
		if wait.hurries && wait.waitsFor(run.linter) {
			run.hurry()
		}
	}
	results := scan.Results{}
	for _, run := range runs {
		if wait.waitsFor != nil && wait.waitsFor(run.linter) {
			run.wait(ctx, wait.patience)
			if !isClosed(run.done) {
				v.StillRunning = append(v.StillRunning, run.linter.Name)
			}
		} else if wait.leavesOutOthers {
			continue
		}
		if findings, ok := run.result(); ok {
			results[run.linter.Name] = findings
		}
	}
	v.isOvertaken = len(results) < len(v.File.Linters) && !s.isLatest(v)
	if wait.showsOld {
		v.Document.cache.linting.addShown(results, v.File)
	}
	v.File = v.File.WithResults(results)
	return ctx.Err()
}

// isLatest reports whether the document is still open, with the view's text.
func (s *Session) isLatest(v *View) bool {
	latest := s.Snapshot().Documents[v.Document.Key]
	return latest != nil && latest.cache == v.Document.cache && latest.Text() == v.Text()
}

// startLinters returns a run on the view's text for each of its linters that is trusted.
// It starts none for a text that the user has changed since.
func (s *Session) startLinters(v *View) (runs []*lintRun) {
	l := v.Document.cache.linting
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, wanted := range v.File.Linters {
		last := l.runs[wanted.Name]
		switch {
		case last != nil && last.isFor(v.File):
			runs = append(runs, last)
		case s.isLatest(v) && v.File.Settings.Trusts(project.Program{Linter: wanted}):
			run := s.startRun(v, wanted)
			if last == nil {
				run.hurry() // the document has just been opened
			} else {
				last.cancel()
			}
			l.runs[wanted.Name] = run
			runs = append(runs, run)
		}
	}
	return runs
}

// cancelRuns ends the runs that are not for a text. With keep nil, it ends all.
func (l *linting) cancelRuns(keep *text.Mapper) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, run := range l.runs {
		if keep == nil || run.file.Text != keep.Text() {
			run.cancel()
		}
	}
}

// Saved runs again the linters that may see things otherwise now that a document is saved: those that
// have failed, as the user may have mended the cause, and those that check its whole package.
func (s *Session) Saved(key uri.URI) {
	snap := s.Snapshot()
	saved := snap.Documents[key]
	if saved == nil {
		return
	}
	s.saves.forget(snap.LocationOf(saved).Abs)
	s.opts.Background.Go("history", func(ctx context.Context) { s.renewHistory(ctx, snap, saved) })
	folder := filepath.Dir(snap.LocationOf(saved).Abs)
	for _, doc := range snap.Documents {
		isBeside := filepath.Dir(snap.LocationOf(doc).Abs) == folder
		isOutdated := func(run *lintRun) bool { return run.hasFailed() || isBeside && linter.ChecksPackages(run.linter) }
		if doc.cache.linting.expireRuns(isOutdated) {
			s.opts.OnLinted(doc.Key)
		}
	}
}

// noteOutcome records whether a linter has failed on the document, and reports whether it had the time before.
func (l *linting) noteOutcome(name string, hasFailed bool) (hadFailed bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	hadFailed = l.hasFailed[name]
	l.hasFailed[name] = hasFailed
	return hadFailed
}

// expireRuns ends the runs that are outdated although the text is the same, and reports whether there were any.
func (l *linting) expireRuns(isOutdated func(*lintRun) bool) (expired bool) {
	l.mu.Lock()
	runs := slices.Collect(maps.Values(l.runs))
	l.mu.Unlock()
	for _, run := range runs {
		if !isClosed(run.cancelled) && isOutdated(run) {
			run.cancel()
			expired = true
		}
	}
	return expired
}

// addShown remembers the fresh findings in results. For each linter that has none yet, it adds those that were shown last.
func (l *linting) addShown(results scan.Results, file *scan.File) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, wanted := range file.Linters {
		name := wanted.Name
		fresh, isFresh := results[name]
		old, wasShown := l.shown[name]
		switch {
		case isFresh:
			l.shown[name] = shownFindings{text: file.Text, findings: scan.WithoutFixes(fresh)}
		case l.hasFailed[name] || !file.Settings.Trusts(project.Program{Linter: wanted}):
			delete(l.shown, name)
		case wasShown:
			results[name] = scan.Carry(old.findings, editsBetween(old.text, file.Text))
			l.shown[name] = shownFindings{text: file.Text, findings: results[name]}
		}
	}
}

// editsBetween is like [text.Diff], but costs next to nothing for a keystroke in a long file.
func editsBetween(before, after string) []text.Edit {
	prefix, suffix := text.Common(before, after)
	start := strings.LastIndexByte(before[:prefix], '\n') + 1
	suffix = len(before) - text.LineEnd(before, len(before)-suffix)
	edits := text.Diff(before[start:len(before)-suffix], after[start:len(after)-suffix])
	for i := range edits {
		edits[i].Start += start
		edits[i].End += start
	}
	return edits
}
