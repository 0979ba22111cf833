package server

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/packs"
	"github.com/fixpack/fixpack/server/internal/overview"
	"github.com/fixpack/fixpack/server/internal/session"
)

const (
	defaultListLimit = 1000
	maxListNotices   = 20
)

type listArguments struct {
	NewOnly *bool             `json:"newOnly"`
	GroupBy overview.Grouping `json:"groupBy"`
	// Group is the key of the one group whose items are wanted.
	Group string `json:"group"`
	Limit int    `json:"limit"`
	// Wait asks for an answer that has every change so far, however long that takes.
	Wait bool `json:"wait"`
}

type listResult struct {
	Items  []listItem  `json:"items"`
	Groups []listGroup `json:"groups"`
	// More counts the items or groups beyond the limit.
	More     int      `json:"more"`
	Findings int      `json:"findings"`
	NewOnly  bool     `json:"newOnly"`
	Scanning bool     `json:"scanning"`
	Notices  []string `json:"notices"`
}

type listGroup struct {
	Key      string  `json:"key"`
	Label    string  `json:"label"`
	URI      uri.URI `json:"uri,omitzero"`
	Findings int     `json:"findings"`
	RStar    float64 `json:"rStar"`
}

type listItem struct {
	ID       string                      `json:"id"`
	Kind     string                      `json:"kind"`
	Title    string                      `json:"title"`
	Rule     string                      `json:"rule,omitzero"`
	Scope    string                      `json:"scope,omitzero"`
	URI      uri.URI                     `json:"uri"`
	Path     string                      `json:"path"`
	Range    protocol.Range              `json:"range"`
	Severity protocol.DiagnosticSeverity `json:"severity"`
	RStar    float64                     `json:"rStar"`
	Decision packs.Decision              `json:"decision"`
	// Plan is what fixpack.applyPlans takes. It is empty if there is nothing to apply.
	Plan    string     `json:"plan,omitzero"`
	CanSkip bool       `json:"canSkip,omitzero"`
	Members []listItem `json:"members,omitzero"`
}

// list returns the best packs and findings of the whole workspace, or their groups.
func (s *server) list(ctx context.Context, snap *session.Snapshot, args *listArguments) (*listResult, error) {
	if !slices.Contains([]overview.Grouping{"", overview.ByFile, overview.ByRule}, args.GroupBy) {
		return nil, invalidParams(`"groupBy" must be "file" or "rule", or be left out; not %q`, args.GroupBy)
	}
	limit := args.Limit
	if limit <= 0 {
		limit = defaultListLimit
	}
	s.listWatch.isWanted.Store(true)
	newOnly := newOnlyIn(snap, args.NewOnly)
	view, err := s.viewWorkspace(ctx, snap, newOnly, args.Wait)
	if err != nil {
		return nil, err
	}
	result := &listResult{
		Items: []listItem{}, Groups: []listGroup{},
		Findings: view.CountFindings(), Scanning: view.Scanning, Notices: listNotices(snap, view),
		NewOnly: slices.ContainsFunc(snap.Roots.InWorkspace(), newOnly),
	}
	if args.GroupBy != "" && args.Group == "" {
		groups := view.Groups(args.GroupBy)
		result.More = max(0, len(groups)-limit)
		for _, group := range groups[:len(groups)-result.More] {
			result.Groups = append(result.Groups, newListGroup(snap, group, args.GroupBy))
		}
		return result, nil
	}
	rows, more := view.Best(args.GroupBy, args.Group, limit)
	result.More = more
	for _, row := range rows {
		result.Items = append(result.Items, newListItem(snap, row))
	}
	return result, nil
}

// viewWorkspace returns the workspace's findings as far as they are known. With wait, it first takes in every change so far.
func (s *server) viewWorkspace(ctx context.Context, snap *session.Snapshot, newOnly func(*session.Root) bool, wait bool) (overview.View, error) {
	view := s.overview.View(snap, newOnly)
	if !wait {
		return view, nil
	}
	err := s.overview.Refresh(ctx)
	return s.overview.View(s.session.Snapshot(), newOnly), err
}

// newOnlyIn returns a function that reports whether only new findings count in a root. If the client did not say, the root's policy decides.
func newOnlyIn(snap *session.Snapshot, asked *bool) func(*session.Root) bool {
	return func(root *session.Root) bool {
		if asked != nil {
			return *asked
		}
		pol, _ := snap.Roots.PolicyOf(root)
		return pol.NewSince != ""
	}
}

func listNotices(snap *session.Snapshot, view overview.View) []string {
	if !snap.Roots.HasFolders() {
		return []string{"No folder is open, so there is no project to check."}
	}
	notices := []string{}
	for _, notice := range view.Notices[:min(len(view.Notices), maxListNotices)] {
		notices = append(notices, text.Printable(withoutFlags(notice)))
	}
	if left := len(view.Notices) - len(notices); left > 0 {
		notices = append(notices, fmt.Sprintf("and %d more", left))
	}
	return notices
}

func uriOfFile(snap *session.Snapshot, file *overview.File) uri.URI {
	return snap.Roots.URIOf(file.Root.Abs(file.Path))
}

func newListGroup(snap *session.Snapshot, group overview.Group, by overview.Grouping) listGroup {
	listed := listGroup{Key: group.Key, Label: group.Key, Findings: group.Findings, RStar: group.RStar}
	if by == overview.ByFile {
		listed.Label = group.File.Path
		listed.URI = uriOfFile(snap, group.File)
	}
	return listed
}

func newListItem(snap *session.Snapshot, row overview.Row) listItem {
	file := uriOfFile(snap, row.File)
	members := make([]listItem, len(row.Findings))
	for i := range row.Findings {
		members[i] = findingItem(&row.Findings[i], file, row.File.Path)
	}
	pack := row.Pack
	if pack == nil {
		return members[0]
	}
	// The first member is often only the imports, which ride along.
	worst := slices.MinFunc(members, func(a, b listItem) int { return cmp.Compare(a.Severity, b.Severity) })
	return listItem{
		ID: pack.ID, Kind: "pack", Title: pack.Recipe, Scope: pack.Scope,
		URI: file, Path: row.File.Path, Range: worst.Range,
		Severity: worst.Severity, RStar: pack.RStar, Decision: pack.Decision,
		Plan: pack.Plan, CanSkip: true, Members: members,
	}
}

func findingItem(f *overview.Finding, file uri.URI, path string) listItem {
	traits := f.Traits()
	item := listItem{
		ID: f.ID, Kind: "finding", Title: text.OneLine(traits.Message), Rule: traits.Rule, Scope: f.Scope(),
		URI: file, Path: path, Range: rangeOf(f),
		Severity: severityOf(&analysis.Finding{Severity: traits.Severity, Source: traits.Source}), RStar: traits.RStar, Decision: traits.Decision,
		CanSkip: traits.Fixable && !traits.Skipped,
	}
	if traits.Fixable {
		item.Plan = f.ID
	}
	return item
}

func rangeOf(f *overview.Finding) protocol.Range {
	return protocol.Range{
		Start: protocol.Position{Line: f.Start.Line, Character: f.Start.Column},
		End:   protocol.Position{Line: f.End.Line, Character: f.End.Column},
	}
}
