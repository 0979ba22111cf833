package action

import (
	"errors"
	"fmt"
	"slices"

	"github.com/fixpack/fixpack/anchors"
	"github.com/fixpack/fixpack/internal/state"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/server/internal/session"
)

// An AnchorRef names an anchor in a request.
type AnchorRef struct {
	// File is relative to the root.
	File string `json:"file"`
	// Name is the anchor's.
	Name string `json:"anchor"`
	// Hash is that of the anchor's text, since after an edit its name may belong to another
	// function. It is empty for an anchor that is no function or class.
	Hash string `json:"text"`
}

func newAnchorRef(path string, lines *text.Mapper, a anchors.Anchor) *AnchorRef {
	ref := &AnchorRef{File: path, Name: a.Name}
	if a.Scope != "" {
		ref.Hash = state.Hash(lines.Text()[lines.LineStart(a.Line-1):lines.LineEnd(a.EndLine-1)])
	}
	return ref
}

// find returns the anchor in the present text of its file. The receiver comes from the client, so it may be nil.
func (ref *AnchorRef) find(src string) (anchors.Anchor, error) {
	if ref == nil {
		return anchors.Anchor{}, ErrStale
	}
	lines := text.NewMapper(src)
	for _, a := range anchors.List(ref.File, src) {
		if a.Name == ref.Name && *newAnchorRef(ref.File, lines, a) == *ref {
			return a, nil
		}
	}
	return anchors.Anchor{}, ErrStale
}

// anchorLabel names a place in a title, as in "Client.fetch — app/api.py:12". name may be empty.
func anchorLabel(name, file string, line int) string {
	label := fmt.Sprintf("%s:%d", text.ShowPath(file), line)
	if name == "" {
		return label
	}
	return text.OneLine(syntax.WithoutRepeatNumbers(name)) + " — " + label
}

// markerOffers offers to put markers around the function or class at the cursor. They would fit nearly every
// line, so they come only in a menu of refactorings, and not with the quick fixes or the light bulb.
func markerOffers(v *session.View, sel Selection) (offers []Offer) {
	isProtected := v.File != nil && v.File.Protected()
	wantsEverything := len(sel.Only) == 0 || slices.Contains(sel.Only, "")
	if wantsEverything || !sel.wants(Rewrite) || !v.HasAnchors() || isProtected {
		return nil
	}
	path := v.Location.Path
	line := v.Document.Lines.Line(sel.Start) + 1
	list := anchors.List(path, v.Text())
	here, ok := anchors.At(list, line)
	if !ok || here.Scope == "" {
		return nil
	}
	if !here.Marked && anchors.Insert(path, v.Text(), here.Name) != v.Text() {
		req := Request{Do: DoMark, Anchor: newAnchorRef(path, v.Document.Lines, here)}
		offers = append(offers, Offer{Title: "Put anchor markers around " + anchorLabel(here.Scope, path, here.Line), Kind: Rewrite, Request: req})
	}
	if slices.ContainsFunc(list, func(a anchors.Anchor) bool { return !a.Marked && a.Scope != "" }) {
		offers = append(offers, Offer{Title: "Put anchor markers around every scope in the file", Kind: Rewrite, Request: Request{Do: DoMarkAll}})
	}
	return offers
}

func buildMarkers(v *session.View, req Request) (*session.Proposal, error) {
	var names []string // none means all
	if req.Do == DoMark {
		a, err := req.Anchor.find(v.Text())
		if err != nil {
			return nil, err
		}
		names = []string{a.Name}
	}
	after := anchors.Insert(v.Location.Path, v.Text(), names...)
	if after == v.Text() {
		return nil, errors.New("no scope is left around which a comment can safely stand")
	}
	return proposeTexts(v, changeTo(v, after))
}
