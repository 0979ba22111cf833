package session

import (
	"maps"
	"reflect"
	"slices"
	"time"

	"go.lsp.dev/uri"
	"go.uber.org/zap/zapcore"

	"github.com/fixpack/fixpack/patch"
)

// A Snapshot is the editor's state between two notifications. It never changes.
type Snapshot struct {
	// Settings are the user's.
	Settings Settings
	// Roots are the projects of the workspace.
	Roots *Roots
	// Documents holds the open ones by [Document.Key].
	Documents map[uri.URI]*Document
	// Made is when the notification came that made it.
	Made time.Time
}

// Settings are the user's choices in the editor. The team's are in the policy.
type Settings struct {
	// FixOnSave applies what is decided AUTO when the user saves.
	FixOnSave bool
	// Policy names the one policy file to use, if it is not empty.
	Policy string
	// PatchFormat is the one in which fixes are handed to the patch applier.
	PatchFormat patch.Format
	// LogLevel says how much is logged.
	LogLevel zapcore.Level
	// Languages switches languages on or off by name.
	Languages map[string]bool
	// HideDiagnostics names the linters whose findings get no diagnostics, because another extension shows them.
	HideDiagnostics []string
	// WorkspaceDiagnostics gives diagnostics to the files that are not open too.
	WorkspaceDiagnostics bool
	// Restricted says that the editor does not trust the folder. It is the same for the whole session.
	Restricted bool
}

// Enables reports whether a language is switched on, as each is by default.
func (s Settings) Enables(language string) bool {
	on, named := s.Languages[language]
	return on || !named
}

// Snapshot returns the latest state.
func (s *Session) Snapshot() *Snapshot { return s.current.Load() }

// update makes the next snapshot from a shallow copy of the last one.
func (s *Session) update(change func(*Snapshot)) {
	s.updating.Lock()
	defer s.updating.Unlock()
	next := *s.Snapshot()
	next.Made = time.Now()
	change(&next)
	s.current.Store(&next)
}

// SetDocument opens a document, or replaces it with a later version.
func (s *Session) SetDocument(doc *Document) {
	s.update(func(snap *Snapshot) {
		documents := make(map[uri.URI]*Document, len(snap.Documents)+1)
		maps.Copy(documents, snap.Documents)
		documents[doc.Key] = doc
		snap.Documents = documents
	})
	doc.cache.linting.cancelRuns(doc.Lines)
}

// CloseDocument forgets a document.
func (s *Session) CloseDocument(key uri.URI) {
	doc := s.Snapshot().Documents[key]
	s.update(func(snap *Snapshot) {
		snap.Documents = maps.Clone(snap.Documents)
		delete(snap.Documents, key)
	})
	if doc != nil {
		doc.cache.linting.cancelRuns(nil)
	}
}

// SetSettings puts settings in force, and reports whether they differ from the last ones.
func (s *Session) SetSettings(settings Settings) (changed bool) {
	s.update(func(snap *Snapshot) {
		changed = !reflect.DeepEqual(settings, snap.Settings)
		if settings.Policy != snap.Settings.Policy || settings.PatchFormat != snap.Settings.PatchFormat {
			snap.Roots = newRoots(snap.Roots.folders, settings)
		}
		snap.Settings = settings
	})
	return changed
}

// ChangeFolders adds folders to the workspace, and removes others.
func (s *Session) ChangeFolders(added, removed []Folder) {
	s.update(func(snap *Snapshot) {
		kept := slices.DeleteFunc(slices.Clone(snap.Roots.folders), func(f Folder) bool { return slices.Contains(removed, f) })
		snap.Roots = newRoots(append(kept, added...), snap.Settings)
	})
}
