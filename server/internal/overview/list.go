package overview

import (
	"context"
	"maps"
	"path"
	"slices"
	"sync"
	"time"

	"github.com/fixpack/fixpack/internal/collector"
	"github.com/fixpack/fixpack/internal/linter"
	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/internal/state"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/workspace"
	"github.com/fixpack/fixpack/server/internal/session"
)

const (
	// Up to this many files are analysed afresh and with no progress. To load and save the cache would take longer.
	fewFiles = 50
	// retryInterval is how often the files are tried again on which a linter has failed, as the cause may be mended.
	retryInterval = time.Minute
)

// A list holds the findings of one root: all of them, or the new ones.
type list struct {
	opts    Options
	root    *session.Root
	newOnly bool

	// These belong to the one goroutine that updates the list.
	//
	// settings are not the root's watched ones. Those are checked at every hover, and these know every folder.
	settings *project.Settings
	skiplist state.Skiplist
	// linterInputs has the stamps of the linters' programs and configuration, and linted says whose have been taken.
	linterInputs map[string]workspace.Stamp
	linted       map[linterInFolder]bool
	lastRetry    time.Time

	// mu guards the fields below against readers. Only the updating goroutine writes them.
	mu      sync.Mutex
	entries map[string]*entry // by path
	// notices are about the root as a whole.
	notices []string
	// isCurrent is false until the first update has ended, and during a long one.
	isCurrent bool
}

type linterInFolder struct{ linter, folder string }

// An entry is what the list knows of one source file.
type entry struct {
	stamps stamps
	// isStale says that the file must be analysed again although it has not changed.
	isStale      bool
	linterFailed bool
	// hasPackageLinter says that a change of its neighbours may change its findings.
	hasPackageLinter bool
	file             *File // nil if it has no findings
	problems         []string
}

// Scope returns the scope of a list, in which its rows must be looked up again.
func Scope(newOnly bool) scan.Scope {
	if newOnly {
		return scan.Scope{DefaultSince: "HEAD"}
	}
	return scan.Scope{AllFindings: true}
}

// update analyses the files that have changed. Without walk, it looks only at those that are open, or were.
// It returns the time that it took to find them.
func (l *list) update(ctx context.Context, snap *session.Snapshot, walk bool) (looking time.Duration) {
	start := time.Now()
	source := snap.Overlay(l.root).Source()
	var candidates, notices []string
	if walk {
		l.refreshSettings()
		candidates, notices = l.walk(snap)
	} else {
		candidates = l.openFiles(source)
		notices = l.notices
	}
	changed := l.changedAmong(candidates, source)
	looking = time.Since(start)
	if len(changed) > 0 && !l.analyze(ctx, source, changed) {
		if ctx.Err() != nil {
			return looking
		}
		return l.update(ctx, snap, true)
	}
	if walk {
		notices = append(notices, l.policyErrors()...)
	}
	if !l.isCurrent || !slices.Equal(notices, l.notices) {
		l.change(func() {
			l.notices = notices
			l.isCurrent = true
		})
	}
	return looking
}

// policyErrors tells of the policies that are broken, since their linters and settings may be missing from the list.
func (l *list) policyErrors() (notices []string) {
	for _, file := range l.settings.PolicyFiles() {
		if err := policy.ErrorOf(file.Problems); err != nil {
			notices = append(notices, err.Error())
		}
	}
	return notices
}

// change makes a change that readers can see, and tells of it.
func (l *list) change(do func()) {
	l.mu.Lock()
	do()
	l.mu.Unlock()
	l.opts.OnChanged()
}

// analyze updates the entries of some files. It reports false if it was stopped on the way.
func (l *list) analyze(ctx context.Context, source workspace.Source, changed map[string]stamps) (isFinished bool) {
	opts := scan.Options{Scope: Scope(l.newOnly), NoCache: len(changed) <= fewFiles}
	if !opts.NoCache {
		l.change(func() { l.isCurrent = false })
		progress, end := l.opts.Session.Client().BeginProgress(ctx, "Checking the project")
		defer end()
		opts.Progress = progress
		opts.GiveWay = l.waitForPauseInTyping
		defer collector.Economize()()
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	watched := l.root.Project.Watched()
	err := scan.Stream(ctx, l.settings, source, slices.Sorted(maps.Keys(changed)), opts, func(batch []scan.Checked) {
		entries := map[string]*entry{}
		for _, checked := range batch {
			entries[checked.Path] = l.newEntry(checked, changed[checked.Path])
			delete(changed, checked.Path)
		}
		l.change(func() { maps.Copy(l.entries, entries) })
		// The user may just have trusted a linter, or changed the policy, which makes the rest pointless.
		if watched != l.root.Project.Watched() && l.settings.ChangedApartFromSkiplist() {
			stop()
		}
	})
	if ctx.Err() != nil {
		return false
	}
	// To try the rest again would fail again, until a file or the settings change.
	if err != nil {
		problems := []string{err.Error()}
		l.change(func() {
			for rel, now := range changed {
				l.entries[rel] = &entry{stamps: now, problems: problems}
			}
		})
	}
	return true
}

// waitForPauseInTyping leaves the machine to the open document while the user types. It waits
// only so long, or a program that edits all the time would keep the scan from ending.
func (l *list) waitForPauseInTyping() {
	const longest = 2 * pause
	for waited := time.Duration(0); waited < longest; {
		left := pause - time.Since(l.opts.Session.Snapshot().Made)
		if left <= 0 {
			return
		}
		time.Sleep(left)
		waited += left
	}
}

func (l *list) newEntry(checked scan.Checked, now stamps) *entry {
	e := &entry{stamps: now, linterFailed: checked.LinterFailed, problems: checked.Problems, file: newFile(l.root, checked.File, l.opts.Encoding)}
	// A file that has not changed since the base is not analysed, and yet its linters count.
	pol, err := l.settings.Policy(checked.Path)
	if err != nil {
		return e
	}
	for _, wanted := range pol.Linters {
		if wanted.Covers(checked.Path, syntax.Detect(checked.Path, "")) {
			e.hasPackageLinter = e.hasPackageLinter || linter.ChecksPackages(wanted)
			l.watchLinter(wanted, pol, path.Dir(checked.Path))
		}
	}
	return e
}

// watchLinter takes the stamps of the files that configure a linter in a folder, and asks for trust if it needs that.
func (l *list) watchLinter(wanted *policy.Linter, pol *policy.Policy, folder string) {
	key := linterInFolder{wanted.Name, folder}
	if l.linted[key] {
		return
	}
	l.linted[key] = true
	if !l.settings.Trusts(project.Program{Linter: wanted}) {
		l.opts.Session.AskForTrust(l.root, l.settings, pol)
	}
	for _, input := range linter.Inputs(l.root.Dir(), wanted, folder) {
		if _, isKnown := l.linterInputs[input]; !isKnown {
			l.linterInputs[input] = workspace.StampOf(input)
		}
	}
}

// addTo adds what the list has now to a view.
func (l *list) addTo(v *View, settings session.Settings) {
	l.mu.Lock()
	defer l.mu.Unlock()
	v.Scanning = v.Scanning || !l.isCurrent
	v.Notices = append(v.Notices, l.notices...)
	problems := map[string]bool{}
	for _, e := range l.entries {
		if e.file != nil && settings.Enables(e.file.Language) {
			v.Files = append(v.Files, e.file)
		}
		for _, problem := range e.problems {
			problems[problem] = true
		}
	}
	v.Notices = append(v.Notices, slices.Sorted(maps.Keys(problems))...)
}
