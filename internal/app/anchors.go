package app

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/anchors"
	"github.com/fixpack/fixpack/internal/anchorindex"
	"github.com/fixpack/fixpack/internal/app/rerank"
	"github.com/fixpack/fixpack/internal/fix"
	"github.com/fixpack/fixpack/internal/parallel"
	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/syntax/datafile"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/patch"
)

// ErrEmptyRequest is the error for a request with nothing in it.
var ErrEmptyRequest = errors.New(`the request is empty: describe the change, as in "limit the length of the bio"`)

// An AnchorQuery asks which anchors a request is about.
type AnchorQuery struct {
	// Request describes a change in plain words.
	Request string
	// Limit is the most anchors to return; 0 means all.
	Limit int
	// Index says which files to search. A front end that keeps it has only changed files read again.
	Index *anchorindex.Index
	// OnlyBuffers searches the open documents, and does not look at the disk.
	OnlyBuffers bool
	// OnlyCode leaves out the anchors that documents and configuration files have without markers.
	OnlyCode bool
	// NoCache neither reads nor writes the stored index.
	NoCache bool
	// Rerank says whether the policy's reranker chooses among the best anchors.
	Rerank RerankMode
	// Progress, if not nil, counts the files that are read.
	Progress parallel.Progress
}

// A RerankMode says whether a query uses the policy's reranker.
type RerankMode int

// The modes. They differ in whether a policy that names no reranker gives a notice.
const (
	NoRerank RerankMode = iota
	RerankIfSet
	RerankOrTell
)

// A Ranking is the answer to an [AnchorQuery], as the front ends give it in JSON.
type Ranking struct {
	// Result has the anchors and the files, best first.
	anchors.Result
	// Reranked says that the order of the suggestions is the reranker's. Their scores are still fixpack's.
	Reranked bool `json:"reranked,omitempty"`
	// Notices name the files that could not be read, and say why a reranker's choice was not taken.
	Notices []string `json:"notices,omitempty"`
}

// SuggestAnchors ranks the anchors for a request.
func (a *App) SuggestAnchors(ctx context.Context, query AnchorQuery) (ranking Ranking, err error) {
	if strings.TrimSpace(query.Request) == "" {
		return Ranking{}, ErrEmptyRequest
	}
	if !query.OnlyBuffers {
		ranking.Notices, err = query.Index.Update(ctx, a.settings, anchorindex.UpdateOptions{NoCache: query.NoCache, Progress: query.Progress})
		if err != nil {
			return Ranking{}, err
		}
	}
	opts := anchors.Options{Limit: query.Limit}
	if query.OnlyCode {
		opts.Keep = func(file string, anchor anchors.Anchor) bool {
			return anchor.Marked || anchor.Kind == anchors.Function || anchor.Kind == anchors.Class || syntax.Detect(file, "").HasScopes()
		}
	}
	if query.Rerank != NoRerank && query.Limit > 0 {
		opts.Limit = max(query.Limit, rerank.Choices)
	}
	ranking.Result = query.Index.Suggest(query.Request, a.source, opts)
	if query.Rerank != NoRerank && len(ranking.Suggestions) > 0 {
		a.rerank(ctx, query, &ranking)
	}
	if query.Limit > 0 {
		ranking.Suggestions = ranking.Suggestions[:min(query.Limit, len(ranking.Suggestions))]
		ranking.Files = ranking.Files[:min(query.Limit, len(ranking.Files))]
	}
	return ranking, ctx.Err()
}

// rerank puts a ranking in the order of the policy's reranker. If that fails, it adds a notice instead.
func (a *App) rerank(ctx context.Context, query AnchorQuery, ranking *Ranking) {
	var files []string
	for _, s := range ranking.Suggestions[:min(len(ranking.Suggestions), rerank.Choices)] {
		files = append(files, s.File)
	}
	reranker, err := a.Reranker(files)
	if errors.Is(err, ErrNoReranker) && query.Rerank == RerankIfSet {
		return
	}
	if err == nil {
		ranking.Result, err = reranker.Reorder(ctx, query.Request, ranking.Result)
	}
	if err != nil {
		ranking.Notices = append(ranking.Notices, "the anchors are in fixpack's own order: "+err.Error())
		return
	}
	ranking.Reranked = true
}

// ErrNoReranker is the error for a project whose policy names no reranker.
var ErrNoReranker = errors.New(`no policy here names a command to ask; add one under [anchors], as in rerank = "claude -p"`)

// Reranker returns the reranker of the root's policy, or else of the first of some files whose policy has one.
// It returns an error unless there is one and it may run.
func (a *App) Reranker(files []string) (*rerank.Reranker, error) {
	if a.Root() == nil {
		return nil, ErrNoReranker
	}
	programs, err := a.programsOf(files)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(programs, func(p project.Program) bool { return p.Reranker != nil })
	switch {
	case i < 0:
		return nil, ErrNoReranker
	case a.project.Config().Restricted:
		return nil, errors.New("the policy's rerank command does not run while the editor does not trust this folder")
	case !a.settings.Trusts(programs[i]):
		return nil, &scan.UntrustedError{Programs: programs[i : i+1]}
	}
	return rerank.New(a.Root().Dir(), programs[i].Reranker), nil
}

// FileAnchors are the anchors of one file.
type FileAnchors struct {
	// Path is relative to the root.
	Path string
	// Anchors are the marked and the derived ones.
	Anchors []anchors.Anchor
	// Problems are the faults in the file's markers.
	Problems []anchors.Problem
}

// ListAnchors returns the files under paths that have anchors or markers, and notices of what it could not read.
func (a *App) ListAnchors(ctx context.Context, paths []string, progress parallel.Progress) ([]FileAnchors, []string, error) {
	set, err := anchorindex.FindFiles(a.settings, paths)
	if err != nil {
		return nil, nil, err
	}
	listed := make([]FileAnchors, len(set.Files))
	notices, err := set.Read(ctx, progress, func(i int, src string) {
		if rel := set.Files[i].Path; src != "" {
			listed[i] = FileAnchors{Path: rel, Anchors: anchors.List(rel, src), Problems: anchors.Check(rel, src)}
		}
	})
	for i, file := range set.Files {
		if file.Named && datafile.HasKeys(file.Path) && !slices.ContainsFunc(listed[i].Anchors, func(a anchors.Anchor) bool { return a.Kind == anchors.Key }) {
			notices = append(notices, text.ShowPath(file.Path)+": no key is an anchor: for that it must parse, and have its top-level keys on lines of their own")
		}
	}
	return slices.DeleteFunc(listed, func(f FileAnchors) bool { return len(f.Anchors)+len(f.Problems) == 0 }), notices, err
}

// A MarkerRewrite returns a file's text with markers added or removed, as [anchors.Insert] does.
type MarkerRewrite func(rel, src string) string

// RewriteMarkers returns the changes that rewrite makes to the files under paths, as the
// patch applier builds them, and notices of the files that it left out. It writes nothing.
func (a *App) RewriteMarkers(ctx context.Context, paths []string, progress parallel.Progress, rewrite MarkerRewrite) ([]patch.Change, []string, error) {
	set, err := anchorindex.FindFiles(a.settings, paths)
	if err != nil {
		return nil, nil, err
	}
	changes := make([]patch.Change, len(set.Files))
	leftOut := make([]error, len(set.Files))
	notices, err := set.Read(ctx, progress, func(i int, src string) {
		changes[i], leftOut[i] = a.rewriteFile(set.Files[i], src, rewrite)
	})
	for _, why := range leftOut {
		if why != nil {
			notices = append(notices, why.Error())
		}
	}
	return slices.DeleteFunc(changes, func(c patch.Change) bool { return c.Before == c.After }), notices, err
}

func (a *App) rewriteFile(file anchorindex.File, src string, rewrite MarkerRewrite) (patch.Change, error) {
	if hasGrammar := syntax.Detect(file.Path, src).HasScopes(); file.Named && !hasGrammar && anchors.IsOutlined(file.Path) {
		return patch.Change{}, errors.New(file.Path + ": skipped: its headings or keys are anchors without markers; any markers in it must be edited by hand")
	} else if file.Named && !hasGrammar {
		return patch.Change{}, errors.New(file.Path + ": skipped: there is no grammar for its language, so its markers must be edited by hand")
	}
	after := rewrite(file.Path, src)
	// A protected file that the user named stays in, for the constraints to refuse.
	if _, protected := file.Policy.Constraints.Protects(file.Path); protected && !file.Named && after != src {
		return patch.Change{}, errors.New(file.Path + ": skipped: the policy protects it")
	}
	return fix.ThroughApplier(a.project.Config().Format, patch.Change{Path: file.Path, Before: src, After: after})
}
