package server

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/fixpack/fixpack/internal/pipeline"
	"github.com/fixpack/fixpack/packs"
	"github.com/fixpack/fixpack/patch"
)

// previews are the files in which changes are shown: a file is the only
// document that every client can be asked to open.
type previews struct {
	mu    sync.Mutex
	dir   string // made on first use
	count int
}

type previewResult struct {
	outcome
	Text string  `json:"text,omitzero"`
	URI  uri.URI `json:"uri,omitzero"`
}

func (s *server) preview(ctx context.Context, snap *snapshot, at *target) (previewResult, error) {
	var language, shown string
	v, err := s.openView(ctx, snap, at.URI)
	switch {
	case err != nil:
	case at.Plan != "":
		language, shown, err = s.previewPlan(v, at.Plan)
	default:
		language, shown, err = s.previewPatch(ctx, v, at)
	}
	if err != nil {
		o, _ := s.shown(failure(err))
		return previewResult{outcome: o}, nil
	}
	result := previewResult{outcome: outcome{Success: true, Message: "Nothing was changed."}, Text: shown}
	if result.URI, err = s.showDocument(ctx, language, shown); err != nil {
		s.inform("%s", excerpt(shown, maxHoverLines))
	}
	return result, nil
}

func (s *server) previewPlan(v *view, id string) (language, shown string, err error) {
	if v.file == nil {
		return "", "", errStale
	}
	set := v.file.Packs()
	if plan := set.Plan(id); plan != nil {
		fixes, err := v.file.Fix(plan)
		if err != nil {
			return "", "", err
		}
		language, shown = s.render(fixes.Changes[0])
		return language, shown, nil
	}
	// A pack with no edit has only its explanation to show.
	if i := slices.IndexFunc(set.Packs, func(pack *packs.Pack) bool { return pack.ID == id }); i >= 0 {
		return "text", set.Packs[i].Explain().String(), nil
	}
	return "", "", errStale
}

func (s *server) previewPatch(ctx context.Context, v *view, at *target) (language, shown string, err error) {
	src, err := v.patchAt(at)
	if err != nil {
		return "", "", err
	}
	d := v.patchDesk()
	result, err := d.PreparePatch(ctx, src, d.patchOptions(""))
	switch {
	case err != nil:
		return "", "", err
	case !isCompact(src):
		return "diff", pipeline.NewPatchReport(result, nil, true).Diff, nil
	case s.compact.Load():
		return "text", src, nil
	}
	read, opts := d.PatchFiles(d.patchOptions(""))
	shown, err = patch.Expand(src, read, opts)
	return "text", shown, err
}

func (s *server) showDocument(ctx context.Context, language, content string) (uri.URI, error) {
	if !s.client.showsDocuments {
		return "", errBeyondEditor
	}
	path, err := s.previews.add(language, content)
	if err != nil {
		return "", err
	}
	var result protocol.ShowDocumentResult
	params := &protocol.ShowDocumentParams{URI: uri.File(path), TakeFocus: new(true)}
	if _, err := s.conn.Call(ctx, protocol.MethodWindowShowDocument, params, &result); err != nil || !result.Success {
		return "", errBeyondEditor
	}
	return params.URI, nil
}

// add writes a new file each time, since an editor may not reload one that it has open.
func (p *previews) add(language, content string) (path string, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.dir == "" {
		if p.dir, err = os.MkdirTemp(realPath(os.TempDir()), "fixpack-"); err != nil {
			return "", err
		}
	}
	extension := "txt"
	if language == "diff" {
		extension = language
	}
	p.count++
	path = filepath.Join(p.dir, fmt.Sprintf("preview-%d.%s", p.count, extension))
	return path, os.WriteFile(path, []byte(content), 0o600)
}

func (p *previews) holds(path string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.dir != "" && filepath.Dir(path) == p.dir
}

func (p *previews) remove() {
	p.mu.Lock()
	defer p.mu.Unlock()
	_ = os.RemoveAll(p.dir) // with no folder it does nothing, and nobody is left to tell of a failure
}
