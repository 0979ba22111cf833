package action

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/fixpack/fixpack/anchors"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/patch"
	"github.com/fixpack/fixpack/server/internal/action/note"
	"github.com/fixpack/fixpack/server/internal/session"
)

const (
	anchorsPerMenu = 3
	// indexTimeout is how long a menu waits for the anchor index. The other actions are held up behind it.
	indexTimeout = 3 * time.Second
)

// noteOffers offers to carry a TODO, a FIXME or a selected comment to the anchors that it fits best.
func noteOffers(ctx context.Context, s *session.Session, v *session.View, sel Selection) []Offer {
	if !sel.wants(Rewrite) || !v.HasAnchors() {
		return nil
	}
	n, ok := note.At(v.Location.Language, v.Text(), sel.Start, sel.End)
	if !ok {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, indexTimeout)
	defer cancel()
	overlay := v.Overlay()
	path := v.Location.Path
	// The note is left out of the search, or its own function would always match it best.
	ranked, err := s.SuggestAnchors(ctx, overlay, n.Request(), anchorsPerMenu, map[string]string{path: n.Blank(v.Text())})
	if err != nil {
		return nil
	}
	line := v.Document.Lines.Line(n.Start) + 1
	current, _ := anchors.At(anchors.List(path, v.Text()), line)
	var moves, drafts []Offer
	for _, found := range ranked.Suggestions {
		ref := refToAnchor(overlay, found.File, found.Anchor)
		if ref == nil {
			continue
		}
		offer := func(verb string, op Operation) Offer {
			return Offer{
				Title:   verb + " " + anchorLabel(cmp.Or(found.Scope, found.Anchor), found.File, found.Line),
				Kind:    Rewrite,
				Request: Request{Do: op, ID: v.Text()[n.Start:n.End], Line: line, Anchor: ref},
			}
		}
		if found.File != path || found.Anchor != current.Name {
			moves = append(moves, offer("Move this note to", DoMoveNote))
		}
		if overlay.Root.Dir() != "" { // a draft is a new file in the root
			drafts = append(drafts, offer("Draft a patch aimed at", DoDraftPatch))
		}
	}
	return slices.Concat(moves, drafts)
}

// refToAnchor returns a reference to the anchor of that name in a file, or nil if there is none.
func refToAnchor(overlay *session.Overlay, path, name string) *AnchorRef {
	src, _ := overlay.App().ReadFile(path) // a file that is gone has no anchors
	for _, a := range anchors.List(path, src) {
		if a.Name == name {
			return newAnchorRef(path, text.NewMapper(src), a)
		}
	}
	return nil
}

// findNote finds a note again by its text. If there are two with that text, the line
// decides, but only while the document is unchanged.
func findNote(v *session.View, req Request) (note.Note, error) {
	src := v.Text()
	from := 0
	if v.Document.Version == req.Version {
		from = v.Document.Lines.LineStart(max(0, req.Line-1))
	} else if strings.Count(src, req.ID) != 1 {
		return note.Note{}, ErrStale
	}
	i := strings.Index(src[from:], req.ID)
	if i < 0 {
		return note.Note{}, ErrStale
	}
	n, ok := note.At(v.Location.Language, src, from+i, from+i+len(req.ID))
	if !ok || src[n.Start:n.End] != req.ID {
		return note.Note{}, ErrStale
	}
	return n, nil
}

// A noteMove is a note and the anchor that it is to go to, both as they are now.
type noteMove struct {
	note   note.Note
	anchor anchors.Anchor
	// path and src are those of the anchor's file.
	path, src string
}

func findNoteMove(v *session.View, req Request) (*noteMove, error) {
	n, err := findNote(v, req)
	if err != nil || req.Anchor == nil {
		return nil, ErrStale
	}
	src, err := v.Overlay().App().ReadFile(req.Anchor.File)
	if err != nil {
		return nil, ErrStale
	}
	anchor, err := req.Anchor.find(src)
	if err != nil {
		return nil, err
	}
	return &noteMove{note: n, anchor: anchor, path: req.Anchor.File, src: src}, nil
}

func (m *noteMove) errCannotStand() error {
	return fmt.Errorf("this note cannot stand as a comment in %s without changing the code; move it by hand", m.anchor.Name)
}

func buildMoveNote(v *session.View, req Request) (*session.Proposal, error) {
	move, err := findNoteMove(v, req)
	if err != nil {
		return nil, err
	}
	insertion, ok := move.note.Put(move.path, move.src, move.anchor)
	if !ok {
		return nil, move.errCannotStand()
	}
	removal := move.note.Cut(v.Text())
	if move.path != v.Location.Path {
		destination := patch.Change{Path: move.path, Before: move.src, After: text.Apply(move.src, []text.Edit{insertion})}
		return proposeTexts(v, changeTo(v, text.Apply(v.Text(), []text.Edit{removal})), destination)
	}
	edits, ok := text.Merge([]text.Edit{removal, insertion})
	if !ok {
		return nil, ErrStale
	}
	return proposeTexts(v, changeTo(v, text.Apply(v.Text(), edits)))
}
