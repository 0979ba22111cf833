package app

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/anchors"
	"github.com/fixpack/fixpack/internal/state"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/internal/workspace"
	"github.com/fixpack/fixpack/patch"
)

// A Hunk is one of a patch's, with what would become of it.
type Hunk struct {
	// Hunk has the place or the refusal. Its lines count from the start of the patch.
	patch.Hunk
	// Index is its place among the patch's hunks.
	Index int
	// Wrapper is the name of the anchor that the hunk is aimed at, if that anchor covers its whole file.
	Wrapper string
}

// Refused reports whether the hunk would stop its patch.
func (h Hunk) Refused() bool { return h.Refusal != nil }

// CheckPatch says of each hunk of a patch where it would land, or why it would be refused.
// It also returns a stamp for each file that it read: if one changes, the answer may too.
func (a *App) CheckPatch(ctx context.Context, src string) (hunks []Hunk, read map[string]workspace.Stamp) {
	files := a.newPatchFiles()
	read = map[string]workspace.Stamp{}
	checked, err := patch.Check(src, func(path string) (string, error) {
		read[path] = a.source.Stamp(path)
		return files.read(path)
	}, files.options(patch.Options{}))
	if err == nil && !slices.ContainsFunc(checked, func(h patch.Hunk) bool { return h.Refusal != nil }) {
		// Every hunk has its place, but the constraints may still refuse the patch as a whole.
		_, err = a.applyWithinConstraints(src, patch.Options{})
	}
	if err != nil && ctx.Err() == nil {
		checked = withRefusal(checked, AsRefusal(err))
	}
	for i, h := range checked {
		h.PatchLine = max(h.PatchLine, 1)
		h.PatchEndLine = max(h.PatchEndLine, h.PatchLine)
		hunks = append(hunks, Hunk{Hunk: h, Index: i, Wrapper: a.wrapperOf(h)})
	}
	return hunks, read
}

// withRefusal puts the refusal of a whole patch on the first hunk of the file that it names, or else on the very first.
func withRefusal(hunks []patch.Hunk, refusal *patch.Error) []patch.Hunk {
	if len(hunks) == 0 {
		return []patch.Hunk{{Refusal: refusal}}
	}
	i := slices.IndexFunc(hunks, func(h patch.Hunk) bool { return h.File == refusal.File })
	hunks[max(0, i)].Refusal = refusal
	return hunks
}

// wrapperOf returns the name of the wrapper that a placed hunk is aimed at, or "".
func (a *App) wrapperOf(h patch.Hunk) string {
	if h.Refusal != nil || len(h.Markers) != 1 {
		return ""
	}
	name := strings.TrimSpace(h.Markers[0])
	if strings.Contains(name, " ") { // a line of code, not an anchor's name
		return ""
	}
	src, _ := a.ReadFile(h.File) // a file that is gone has no anchors
	if slices.ContainsFunc(anchors.List(h.File, src), func(anchor anchors.Anchor) bool { return anchor.Wrapper && anchor.Name == name }) {
		return name
	}
	return ""
}

// A Pin is a place that a hunk can be sent to. It survives a trip through JSON.
type Pin struct {
	// Scope names the definition around the place, or is "".
	Scope string `json:"scope,omitzero"`
	// Line is where the hunk would make its change, from 1.
	Line int `json:"line"`
	// Place is set for one of the places that an ambiguous hunk fits.
	Place *patch.Place `json:"place,omitzero"`
	// FileHash is then that of the file, since after an edit a look-alike may have moved to that place.
	FileHash string `json:"file_hash,omitzero"`
	// Markers are set for a hunk that is to be aimed at an anchor.
	Markers []string `json:"markers,omitzero"`
}

// Pins returns the places that a hunk of the patch src could be pinned to, best
// first. Only a hunk that is ambiguous or aimed at a wrapper has any.
func (a *App) Pins(src string, h Hunk) []Pin {
	switch {
	case h.Refused() && h.Refusal.Code == patch.Ambiguous:
		if pins := a.pinsOfAmbiguous(src, h); len(pins) > 0 {
			return pins
		}
	case h.Wrapper == "":
		return nil
	case len(h.Place.Markers) > 0:
		return []Pin{{Scope: h.Place.Scope, Line: h.Place.Line, Markers: h.Place.Markers}}
	}
	return a.pinsAtAnchors(src, h)
}

// pinsOfAmbiguous returns every place of a hunk. Those that its refusal lists come first, as they are ranked.
func (a *App) pinsOfAmbiguous(src string, h Hunk) (pins []Pin) {
	files := a.newPatchFiles()
	places, _ := patch.Places(src, h.Index, files.read, files.options(patch.Options{})) // a file that cannot be read has no places
	rank := func(place patch.Place) int {
		candidates := h.Refusal.Candidates
		if i := slices.IndexFunc(candidates, func(c patch.Candidate) bool { return c.Line == place.Line }); i >= 0 {
			return i
		}
		return len(candidates)
	}
	slices.SortStableFunc(places, func(a, b patch.Place) int { return cmp.Compare(rank(a), rank(b)) })
	hash := a.hashOfFile(h.File)
	for _, place := range places {
		pins = append(pins, Pin{Scope: place.Scope, Line: place.ChangedLine, Place: &place, FileHash: hash})
	}
	return pins
}

func (a *App) hashOfFile(rel string) string {
	src, _ := a.ReadFile(rel) // the patch may create it
	return state.Hash(src)
}

// Pinned returns the patch src with one of its hunks rewritten, so that it lands at one of its [App.Pins].
func (a *App) Pinned(src string, h Hunk, pin Pin) (string, error) {
	errChanged := &patch.Error{Code: CodeChanged, File: h.File, Message: "the hunk or its file has changed, so nothing was edited; ask for the action again"}
	if pin.Place == nil {
		pinned, ok := patch.Pin(src, h.PatchLine, pin.Markers)
		if !ok {
			return "", errChanged
		}
		return pinned, nil
	}
	if pin.FileHash != a.hashOfFile(h.File) {
		return "", errChanged
	}
	files := a.newPatchFiles()
	return patch.PinTo(src, h.Index, *pin.Place, files.read, files.options(patch.Options{}))
}

// pinsAtAnchors returns the anchors that fit a hunk's words best, of those that it
// could go in. Only a hunk that just adds lines has any.
func (a *App) pinsAtAnchors(src string, h Hunk) (pins []Pin) {
	const tried = 3
	file, _ := a.ReadFile(h.File) // a file that is gone has no anchors
	inner := slices.DeleteFunc(anchors.List(h.File, file), func(anchor anchors.Anchor) bool { return anchor.Wrapper })
	firstLines := make([]int, len(inner))
	for i, anchor := range inner {
		firstLines[i] = anchor.Line
	}
	words := strings.ReplaceAll(hunkText(src, h), h.Wrapper, "")
	ranked := anchors.RankLines(words, h.File, file, firstLines)
	for _, i := range ranked[:min(len(ranked), tried)] {
		if a.landsIn(inner[i], src, h) {
			pins = append(pins, Pin{Scope: cmp.Or(inner[i].Scope, inner[i].Name), Line: inner[i].Line, Markers: inner[i].Markers})
		}
	}
	return pins
}

func hunkText(src string, h Hunk) string {
	lines := text.NewMapper(src)
	last := lines.LineCount() - 1
	return src[lines.LineStart(min(h.PatchLine-1, last)):lines.LineEnd(min(h.PatchEndLine-1, last))]
}

// landsIn reports whether a hunk would land inside an anchor if it were pinned to it.
func (a *App) landsIn(anchor anchors.Anchor, src string, h Hunk) bool {
	pinned, _ := patch.Pin(src, h.PatchLine, anchor.Markers)
	files := a.newPatchFiles()
	// The author may have yet to indent the lines for their new place.
	checked, _ := patch.Check(pinned, files.read, files.options(patch.Options{AllowBroken: true}))
	return slices.ContainsFunc(checked, func(c patch.Hunk) bool {
		return c.PatchLine == h.PatchLine && c.Refusal == nil && anchor.Line <= c.Place.Line && c.Place.Line <= anchor.EndLine
	})
}
