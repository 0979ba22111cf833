package server

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"time"

	"go.lsp.dev/uri"

	"github.com/fixpack/fixpack/internal/app"
	"github.com/fixpack/fixpack/server/internal/session"
)

type projectsResult struct {
	Projects []projectInfo `json:"projects"`
}

type projectInfo struct {
	URI  uri.URI `json:"uri"`
	Name string  `json:"name"`
	// Policy is empty if the project has none.
	Policy    uri.URI `json:"policy,omitzero"`
	NewSince  string  `json:"newSince,omitzero"`
	HasChecks bool    `json:"hasChecks,omitzero"`
}

// projects describes the roots of the workspace. It scans nothing.
func (s *server) projects(_ context.Context, snap *session.Snapshot, _ *struct{}) (projectsResult, error) {
	s.listWatch.isWanted.Store(true)
	s.session.Poll(false)
	result := projectsResult{Projects: []projectInfo{}}
	for _, root := range snap.Roots.InWorkspace() {
		pol, file := snap.Roots.PolicyOf(root)
		info := projectInfo{URI: snap.Roots.URIOf(root.Dir()), Name: filepath.Base(root.Dir()), NewSince: pol.NewSince, HasChecks: len(pol.Checks) > 0}
		if file != nil {
			info.Policy = snap.Roots.URIOf(root.Abs(file.Path))
		}
		result.Projects = append(result.Projects, info)
	}
	return result, nil
}

type skippedResult struct {
	Skipped []skippedEntry `json:"skipped"`
}

type skippedEntry struct {
	Root uri.URI `json:"root"`
	app.Skipped
	// URI is that of its file, if it has one.
	URI uri.URI `json:"uri,omitzero"`
}

// skipped lists the skiplists of the workspace.
func (s *server) skipped(_ context.Context, snap *session.Snapshot, _ *struct{}) (skippedResult, error) {
	s.listWatch.isWanted.Store(true)
	result := skippedResult{Skipped: []skippedEntry{}}
	for _, root := range snap.Roots.InWorkspace() {
		overlay := snap.Overlay(root)
		list, err := overlay.App().Skiplist()
		if err != nil {
			return result, err
		}
		for id, skip := range list {
			entry := skippedEntry{Root: overlay.RootURI(), Skipped: app.Skipped{ID: id, Skip: skip}}
			// The skiplist comes with the repository, so its paths may lead anywhere.
			if rel, err := root.Project.Root().Resolve(skip.Path()); err == nil && skip.Path() != "" {
				entry.URI = overlay.URIOf(rel)
			}
			result.Skipped = append(result.Skipped, entry)
		}
	}
	slices.SortFunc(result.Skipped, func(a, b skippedEntry) int {
		return cmp.Or(cmp.Compare(a.Root, b.Root), cmp.Compare(a.Context, b.Context), cmp.Compare(a.Recipe, b.Recipe), cmp.Compare(a.ID, b.ID))
	})
	return result, nil
}

type journalResult struct {
	Runs []journalRun `json:"runs"`
}

type journalRun struct {
	Root      uri.URI       `json:"root"`
	ID        string        `json:"id"`
	Time      time.Time     `json:"time"`
	Title     string        `json:"title"`
	Files     []journalFile `json:"files"`
	CanRevert bool          `json:"canRevert"`
}

type journalFile struct {
	URI  uri.URI `json:"uri"`
	Path string  `json:"path"`
}

// journal lists the runs of the workspace, newest first.
func (s *server) journal(_ context.Context, snap *session.Snapshot, _ *struct{}) (journalResult, error) {
	s.listWatch.isWanted.Store(true)
	result := journalResult{Runs: []journalRun{}}
	for _, root := range snap.Roots.InWorkspace() {
		overlay := snap.Overlay(root)
		runs, err := overlay.App().Journal()
		if err != nil {
			s.client.WarnOnce(err.Error()) // the runs that can be read are still listed
		}
		for _, run := range runs {
			result.Runs = append(result.Runs, newJournalRun(overlay, run))
		}
	}
	slices.SortStableFunc(result.Runs, func(a, b journalRun) int { return b.Time.Compare(a.Time) })
	return result, nil
}

func newJournalRun(overlay *session.Overlay, run app.JournalRun) journalRun {
	listed := journalRun{
		Root: overlay.RootURI(), ID: run.ID, Time: run.Time, Title: describeRun(&run.Entry), Files: []journalFile{},
		CanRevert: run.Reverts == "" && run.RevertedBy == "",
	}
	if run.RevertedBy != "" {
		listed.Title += " (reverted)"
	}
	for _, file := range run.Files {
		listed.Files = append(listed.Files, journalFile{URI: overlay.URIOf(string(file.Path)), Path: string(file.Path)})
	}
	return listed
}
