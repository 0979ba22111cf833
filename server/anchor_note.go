package server

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"go.lsp.dev/protocol"

	"github.com/fixpack/fixpack/anchors"
	"github.com/fixpack/fixpack/internal/note"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/patch"
)

const (
	doMoveNote = "move-note"

	anchorsPerMenu = 3
	// indexPatience is how long a menu waits for the index, with the other actions held up behind it.
	indexPatience = 3 * time.Second
)

// noteOffers offers to carry a TODO, a FIXME or a selected comment to the anchors that it fits best.
func (s *server) noteOffers(ctx context.Context, v *view, sel selection) []offer {
	if !sel.wants(protocol.CodeActionKindRefactorRewrite) || !v.hasAnchors() {
		return nil
	}
	n, ok := note.At(syntax.Named(v.language), v.Text(), sel.start, sel.end)
	if !ok {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, indexPatience)
	defer cancel()
	d := v.desk()
	index, err := s.awaitIndex(ctx, d)
	if err != nil {
		return nil
	}
	sources := d.sources()
	sources[v.path] = n.Blank(v.Text())
	home, _ := anchors.At(anchors.List(v.path, v.Text()), v.Line(n.Start)+1)
	var moves, drafts []offer
	for _, found := range index.Suggest(n.Request(), sources, anchorsPerMenu).Suggestions {
		at, ok := d.aimAtName(found.File, found.Anchor)
		if !ok {
			continue
		}
		newOffer := func(title, do string) offer {
			in := &intent{Do: do, ID: v.Text()[n.Start:n.End], Line: v.Line(n.Start) + 1, Aim: at}
			return offer{title: fmt.Sprintf("%s %s (%s:%d)", title, found.Anchor, found.File, found.Line), kind: protocol.CodeActionKindRefactorRewrite, intent: in}
		}
		if found.File != v.path || found.Anchor != home.Name {
			moves = append(moves, newOffer("Move this note to", doMoveNote))
		}
		if draft, ok := s.draftOffer(v, newOffer("Draft a patch aimed at", doDraftPatch)); ok {
			drafts = append(drafts, draft)
		}
	}
	return slices.Concat(moves, drafts)
}

func (d *desk) aimAtName(path, name string) (*aim, bool) {
	src, _ := d.read(path) // a file that is gone has no anchors
	for _, a := range anchors.List(path, src) {
		if a.Name == name {
			return aimAt(path, text.NewMapper(src), a), true
		}
	}
	return nil, false
}

// findNote finds a note again by its text. Only in an unchanged document can a line tell twins apart.
func (v *view) findNote(in *intent) (note.Note, error) {
	from := 0
	if v.version == in.Version {
		from = v.LineStart(max(0, in.Line-1))
	} else if strings.Count(v.Text(), in.ID) != 1 {
		return note.Note{}, errStale
	}
	start := from + strings.Index(v.Text()[from:], in.ID)
	if start >= from {
		if n, ok := note.At(syntax.Named(v.language), v.Text(), start, start+len(in.ID)); ok && v.Text()[n.Start:n.End] == in.ID {
			return n, nil
		}
	}
	return note.Note{}, errStale
}

// A delivery is a note and the anchor that it is to go to, both as they are now.
type delivery struct {
	note      note.Note
	path, src string
	anchor    anchors.Anchor
}

func (v *view) findDelivery(in *intent) (*delivery, error) {
	n, err := v.findNote(in)
	if err != nil || in.Aim == nil {
		return nil, errStale
	}
	src, err := v.desk().read(in.Aim.File)
	if err != nil {
		return nil, errStale
	}
	a, err := in.Aim.find(src)
	return &delivery{n, in.Aim.File, src, a}, err
}

func (to *delivery) errNoPlace() error {
	return fmt.Errorf("this note cannot stand as a comment in %s without changing the code; move it by hand", to.anchor.Name)
}

func moveNote(v *view, in *intent) (*proposal, error) {
	to, err := v.findDelivery(in)
	if err != nil {
		return nil, err
	}
	put, ok := to.note.Put(to.path, to.src, to.anchor)
	if !ok {
		return nil, to.errNoPlace()
	}
	d, cut := v.desk(), to.note.Cut(v.Text())
	if to.path != v.path {
		return d.proposeEdits(changeOf(v.path, v.Text(), cut), changeOf(to.path, to.src, put))
	}
	edits, ok := text.Merge([]text.Edit{cut, put})
	if !ok {
		return nil, errStale
	}
	return d.proposeEdits(changeOf(to.path, to.src, edits...))
}

func changeOf(path, src string, edits ...text.Edit) patch.Change {
	return patch.Change{Path: path, Before: src, After: text.Apply(src, edits)}
}
