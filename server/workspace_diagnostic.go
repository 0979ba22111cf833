package server

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"sync"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/workspace"
	"github.com/fixpack/fixpack/server/internal/overview"
	"github.com/fixpack/fixpack/server/internal/session"
)

// maxWorkspaceDiagnostics bounds those of closed files. Editors slow down long before the server would.
const maxWorkspaceDiagnostics = 20_000

// closedFiles returns, by URI, the files that are not open and are to have diagnostics. With wait, it waits for the first scan.
func (s *server) closedFiles(ctx context.Context, snap *session.Snapshot, wait bool) (map[uri.URI]*overview.File, error) {
	if !snap.Settings.WorkspaceDiagnostics {
		return nil, nil
	}
	view := s.overview.View(snap, newOnlyIn(snap, nil))
	if wait && view.Scanning {
		var err error
		view, err = s.viewWorkspace(ctx, snap, newOnlyIn(snap, nil), true)
		if err != nil {
			return nil, err
		}
	}
	for _, notice := range view.Notices[:min(len(view.Notices), 1)] {
		s.client.WarnOnce("Some diagnostics of closed files may be missing.\n" + notice)
	}
	files := map[uri.URI]*overview.File{}
	isOpen := map[string]bool{} // by real path, as a document may be open behind a symlink
	for _, doc := range snap.Documents {
		isOpen[snap.LocationOf(doc).Abs] = true
	}
	count := 0
	for _, file := range view.BestFiles() {
		if count >= maxWorkspaceDiagnostics {
			s.client.WarnOnce("The project has too many findings for the editor, so of the closed files only those with the highest R* have diagnostics.")
			break
		}
		if !isOpen[file.Root.Abs(file.Path)] {
			files[uriOfFile(snap, file)] = file
			count += file.CountFindings()
		}
	}
	return files, nil
}

// listedDiagnostics returns the diagnostics of a file that is not open, which may be nil.
func (s *server) listedDiagnostics(snap *session.Snapshot, file *overview.File) []protocol.Diagnostic {
	items := []protocol.Diagnostic{}
	for _, item := range orZero(file).Items {
		for i := range item.Findings {
			traits := item.Findings[i].Traits()
			if traits.Source != "" && slices.Contains(snap.Settings.HideDiagnostics, traits.Source) {
				continue
			}
			f := &analysis.Finding{Rule: traits.Rule, Source: traits.Source, URL: traits.URL, Severity: traits.Severity}
			d := newDiagnostic(rangeOf(&item.Findings[i]), severityOf(f), traits.Rule, traits.Message)
			d.CodeDescription = protocol.CodeDescription{Href: s.client.rulePages.linkOf(file.Policy, f)}
			items = append(items, d)
		}
	}
	return items
}

// closedFileDiagnostics returns what the overview has of one file. A client asks once more when it closes a file.
func (s *server) closedFileDiagnostics(snap *session.Snapshot, key uri.URI) []protocol.Diagnostic {
	wouldShowTwice := s.client.can.pullDiagnostics && !s.offersWorkspaceDiagnostics // they are pushed too
	if !snap.Settings.WorkspaceDiagnostics || !key.IsFile() || wouldShowTwice {
		return nil
	}
	root := snap.RootFor(key)
	rel, _ := workspace.Within(root.Dir(), workspace.RealPath(key.FsPath()))
	file := s.overview.SavedFile(root, newOnlyIn(snap, nil)(root), rel)
	if file != nil && s.offersWorkspaceDiagnostics {
		s.pulledOnClose.Store(key, true)
		s.pushed.pulledIDs.Store(key, resultID(snap, file))
	}
	return s.listedDiagnostics(snap, file)
}

// resultID changes whenever the diagnostics of a closed file do.
func resultID(snap *session.Snapshot, file *overview.File) string {
	return fmt.Sprint(file.Version, snap.Settings.HideDiagnostics)
}

// workspaceDiagnostic reports on the files that are not open. The others have requests of their own.
func (s *server) workspaceDiagnostic(ctx context.Context, snap *session.Snapshot, params *protocol.WorkspaceDiagnosticParams) (*protocol.WorkspaceDiagnosticReport, error) {
	files, err := s.closedFiles(ctx, snap, true)
	if err != nil {
		return nil, err
	}
	report := &protocol.WorkspaceDiagnosticReport{Items: []protocol.WorkspaceDocumentDiagnosticReport{}}
	addFull := func(key uri.URI, file *overview.File, id *string) {
		full := &protocol.WorkspaceFullDocumentDiagnosticReport{URI: key}
		full.Kind = "full"
		full.ResultID = id
		full.Items = s.listedDiagnostics(snap, file)
		report.Items = append(report.Items, full)
	}
	known := map[uri.URI]string{}
	for _, previous := range params.PreviousResultIds {
		known[previous.URI] = previous.Value
	}
	// The client has diagnostics for these too, but no result ID by which to ask whether they still hold.
	for key := range s.pulledOnClose.Range {
		s.pulledOnClose.Delete(key)
		known[key.(uri.URI)] = ""
	}
	for _, key := range slices.Sorted(maps.Keys(known)) {
		if files[key] == nil && snap.Documents[key] == nil && known[key] != cleanResultID {
			addFull(key, nil, new(cleanResultID))
		}
	}
	for _, key := range slices.Sorted(maps.Keys(files)) {
		id := resultID(snap, files[key])
		if known[key] != id {
			addFull(key, files[key], &id)
			s.pushed.pulledIDs.Store(key, id)
			continue
		}
		unchanged := &protocol.WorkspaceUnchangedDocumentDiagnosticReport{URI: key}
		unchanged.Kind = "unchanged"
		unchanged.ResultID = id
		report.Items = append(report.Items, unchanged)
	}
	return report, nil
}

// cleanResultID is that of a file whose diagnostics have been cleared.
const cleanResultID = "clean"

// pushedFiles is what the client has been sent of closed files, or has been told to pull.
type pushedFiles struct {
	// Only polls touch snapshot and ids.
	snapshot *session.Snapshot
	// ids holds the result ID of each closed file that has diagnostics.
	ids map[uri.URI]string
	// pulledIDs holds, by URI, the result IDs that the client has pulled since the last poll.
	pulledIDs sync.Map
}

// takePulledIDs counts what the client has pulled as sent, and reports whether any of it was news. A file can gain
// findings and lose them again between two polls, and a client that pulled in between would keep them for good.
func (p *pushedFiles) takePulledIDs() (isNews bool) {
	if p.ids == nil {
		p.ids = map[uri.URI]string{}
	}
	for key := range p.pulledIDs.Range {
		id, _ := p.pulledIDs.LoadAndDelete(key)
		if p.ids[key.(uri.URI)] != id {
			p.ids[key.(uri.URI)] = id.(string)
			isNews = true
		}
	}
	return isNews
}

// pushClosedFiles sends the diagnostics of closed files that have changed, and clears those that no longer hold.
// A client that pulls them is asked to do so instead.
func (s *server) pushClosedFiles(snap *session.Snapshot, hasListChanged bool) {
	last := s.pushed.snapshot
	s.pushed.snapshot = snap
	// Typing changes no closed file.
	isSame := last != nil && reflect.DeepEqual(last.Settings, snap.Settings) &&
		maps.EqualFunc(last.Documents, snap.Documents, func(_, _ *session.Document) bool { return true })
	hasPulledNews := s.pushed.takePulledIDs()
	if isSame && !hasListChanged && !hasPulledNews {
		return
	}
	isRefreshDue := false
	push := func(key uri.URI, file *overview.File) {
		if s.offersWorkspaceDiagnostics {
			isRefreshDue = true
			return
		}
		s.client.notify(protocol.MethodTextDocumentPublishDiagnostics, &protocol.PublishDiagnosticsParams{URI: key, Diagnostics: s.listedDiagnostics(snap, file)})
	}
	files, _ := s.closedFiles(context.Background(), snap, false) // only a wait can fail
	ids := map[uri.URI]string{}
	for key, file := range files {
		ids[key] = resultID(snap, file)
		if ids[key] != s.pushed.ids[key] {
			push(key, file)
		}
	}
	for key := range s.pushed.ids {
		// What is pushed for an open document has replaced these already. What is pulled would stand beside them.
		isReplaced := snap.Documents[key] != nil && !s.client.can.pullDiagnostics
		if files[key] == nil && !isReplaced {
			push(key, nil)
		}
	}
	s.pushed.ids = ids
	if isRefreshDue && s.client.can.refreshDiagnostics {
		s.client.callInBackground(protocol.MethodWorkspaceDiagnosticRefresh, nil)
	}
}
