package anchorbench

import (
	"context"
	"maps"
	"slices"

	"github.com/fixpack/fixpack/anchors"
	"github.com/fixpack/fixpack/internal/anchorindex"
	"github.com/fixpack/fixpack/internal/git"
	"github.com/fixpack/fixpack/internal/parallel"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/internal/workspace"
)

// depth is how many suggestions are looked at.
const depth = 10

// Ranks say where each search put the right answer, counted from 1. They are 0 if it is not among the first ten.
type Ranks struct {
	// Fixpack is the rank in fixpack's own order.
	Fixpack int `json:"fixpack"`
	// Reranked is the rank after the model's choice. It is nil if no model was asked.
	Reranked *int `json:"reranked,omitempty"`
	// BM25 is the rank by stemmed BM25.
	BM25 int `json:"bm25"`
}

// A Replayed is a case with its results.
type Replayed struct {
	Case
	// AllAnchors is for a search of everything, as a user makes it.
	AllAnchors Ranks `json:"all_anchors"`
	// Functions is for a search of only the functions outside tests, which every answer is among.
	// That tells BM25 what fixpack has to work out.
	Functions Ranks `json:"functions"`
}

// Replay ranks the anchors for each case, in the files as they were before its commit. model and progress may be nil.
func Replay(ctx context.Context, repo *git.Repository, cases []Case, model *Model, progress parallel.Progress) ([]Replayed, error) {
	t := &tree{repo: repo, baseline: newBM25()}
	results := make([]Replayed, len(cases))
	for i, c := range cases {
		if err := t.moveTo(ctx, c.parent); err != nil {
			return nil, err
		}
		results[i] = Replayed{Case: c, AllAnchors: t.rank(ctx, c, isAnyAnchor, model), Functions: t.rank(ctx, c, isFunctionOutsideTests, nil)}
		if progress != nil {
			progress(i+1, len(cases))
		}
	}
	return results, ctx.Err()
}

func isAnyAnchor(string, anchors.Anchor) bool { return true }

func isFunctionOutsideTests(file string, a anchors.Anchor) bool {
	return a.Kind == anchors.Function && !workspace.IsTest(file)
}

// A tree is the files of one commit, in both searches.
type tree struct {
	repo *git.Repository
	// blobs has the ID of each file's content, by path.
	blobs    map[string]string
	index    anchors.Index
	baseline *bm25
}

// moveTo makes the tree that of a commit. It reads only the files that differ from the ones that it has.
func (t *tree) moveTo(ctx context.Context, commit string) error {
	blobs, err := t.repo.Files(ctx, commit)
	if err != nil {
		return err
	}
	maps.DeleteFunc(blobs, func(file, _ string) bool { return !anchors.IsOutlined(file) || isPassedOver(file) })
	for file := range t.blobs {
		if blobs[file] == "" {
			t.index.Delete(file)
			delete(t.baseline.files, file)
		}
	}
	var changed, ids []string
	for file, id := range blobs {
		if t.blobs[file] != id {
			changed = append(changed, file)
			ids = append(ids, id)
		}
	}
	t.blobs = blobs
	texts, err := t.repo.ReadBlobs(ctx, ids)
	if err != nil {
		return err
	}
	return parallel.ForEach(ctx, len(changed), nil, func(i int) error {
		file, src := changed[i], texts[i]
		if text.IsBinary(src) || anchorindex.IsTooLarge(file, int64(len(src))) {
			src = ""
		}
		t.index.Set(file, src)
		t.baseline.set(file, src)
		return nil
	})
}

func (t *tree) rank(ctx context.Context, c Case, keep func(string, anchors.Anchor) bool, model *Model) Ranks {
	opts := anchors.Options{Limit: depth, Keep: keep}
	if model != nil {
		opts.Read = func(file string) (string, error) { return t.repo.Read(ctx, c.parent, file) }
	}
	isAnswer := func(s anchors.Suggestion) bool { return s.File == c.File && s.Scope == c.Scope }
	result := t.index.Suggest(c.Request, opts)
	found := t.baseline.search(c.Request, keep)
	ranks := Ranks{
		Fixpack: 1 + slices.IndexFunc(result.Suggestions, isAnswer),
		BM25:    1 + slices.IndexFunc(found[:min(len(found), depth)], func(p place) bool { return p.file == c.File && p.Scope == c.Scope }),
	}
	if model != nil {
		ranks.Reranked = new(1 + slices.IndexFunc(model.reorder(ctx, c.Request, result).Suggestions, isAnswer))
	}
	return ranks
}
