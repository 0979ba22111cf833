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

	"github.com/fixpack/fixpack/internal/app"
	"github.com/fixpack/fixpack/internal/fix"
	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/internal/workspace"
	"github.com/fixpack/fixpack/packs"
	"github.com/fixpack/fixpack/server/internal/action"
	"github.com/fixpack/fixpack/server/internal/patchdoc"
	"github.com/fixpack/fixpack/server/internal/session"
)

// previews are the files in which changes are shown: a file is the only
// document that every client can be asked to open.
type previews struct {
	mu    sync.Mutex
	dir   string // made on first use
	count int
}

type previewResult struct {
	commandResult
	Text string  `json:"text,omitzero"`
	URI  uri.URI `json:"uri,omitzero"`
}

func (s *server) preview(ctx context.Context, snap *session.Snapshot, args *planArguments) (previewResult, error) {
	var language, shown string
	v, err := s.session.RequireView(ctx, snap, args.URI)
	if err == nil && args.Plan != "" {
		language, shown, err = previewPlan(ctx, s.renderer(), v, args.Plan)
	} else if err == nil {
		language, shown, err = previewPatch(ctx, s.renderer(), v, args)
	}
	if err != nil {
		return previewResult{commandResult: s.client.showFailure(err)}, nil
	}
	file, opened := s.openPreview(ctx, language, shown)
	if !opened {
		s.client.showPlain(protocol.MessageTypeInfo, text.Excerpt(shown, maxShownLines))
	}
	return previewResult{commandResult: success("Nothing was changed."), Text: shown, URI: file}, nil
}

func previewPlan(ctx context.Context, r renderer, v *session.View, id string) (language, shown string, err error) {
	if v.File == nil {
		return "", "", action.ErrStale
	}
	set := v.File.Packs()
	if plan := set.Plan(id); plan != nil {
		fixes, err := fix.Plans(ctx, scan.ReportOf(v.File), fix.Options{}, plan)
		if err != nil || len(fixes.Changes) == 0 {
			return "diff", "", err
		}
		language, shown = r.change(fixes.Changes[0])
		return language, shown, nil
	}
	// A pack with no edit has only its explanation to show.
	if i := slices.IndexFunc(set.Packs, func(pack *packs.Pack) bool { return pack.ID == id }); i >= 0 {
		return "text", set.Packs[i].Explain().String(), nil
	}
	return "", "", action.ErrStale
}

func previewPatch(ctx context.Context, r renderer, v *session.View, args *planArguments) (language, shown string, err error) {
	src, err := patchdoc.Select(v, args.ID, args.Line)
	if err != nil {
		return "", "", err
	}
	a := patchdoc.Target(v).App()
	edit, err := a.PreparePatch(ctx, src, app.PatchOptions{})
	switch {
	case err != nil:
		return "", "", err
	case !patchdoc.IsCompact(src):
		shown, err = edit.Diff()
		return "diff", shown, err
	case r.compact:
		return "text", src, nil
	}
	shown, err = a.ExpandPatch(src, "")
	return "text", shown, err
}

// openPreview has the editor show content in a new file, and reports whether it did.
func (s *server) openPreview(ctx context.Context, language, content string) (file uri.URI, opened bool) {
	if !s.client.can.showDocument {
		return "", false
	}
	path, err := s.previews.add(language, content)
	if err != nil {
		return "", false
	}
	var result protocol.ShowDocumentResult
	params := &protocol.ShowDocumentParams{URI: uri.File(path), TakeFocus: new(true)}
	if err := s.client.call(ctx, protocol.MethodWindowShowDocument, params, &result); err != nil || !result.Success {
		return "", false
	}
	return params.URI, true
}

// add writes a new file each time, since an editor may not reload one that it has open.
func (p *previews) add(language, content string) (path string, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.dir == "" {
		p.dir, err = os.MkdirTemp(workspace.RealPath(os.TempDir()), "fixpack-")
		if err != nil {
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
