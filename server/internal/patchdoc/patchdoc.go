// Package patchdoc finds the patches in an open document, such as a .v4a file or a chat's
// answer in Markdown, and says what would become of their hunks.
package patchdoc

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/app"
	"github.com/fixpack/fixpack/internal/state"
	"github.com/fixpack/fixpack/internal/workspace"
	"github.com/fixpack/fixpack/patch"
	"github.com/fixpack/fixpack/server/internal/session"
)

// A Patch is one of a document's patches.
type Patch struct {
	// Span says where it stands in the document.
	Span patch.Span
	// Text is the patch itself.
	Text string
}

// ID names a patch by its text, so that a lens still finds it after edits elsewhere in the document.
func (p Patch) ID() string { return shortHash(p.Text) }

func shortHash(s string) string { return state.Hash(s)[:12] }

// IsCompact reports whether a patch has compact blocks.
func IsCompact(src string) bool {
	return slices.ContainsFunc(patch.Find(src), func(span patch.Span) bool { return span.Format == patch.Compact })
}

// Patches returns a document's patches: the whole of a patch file, or those in Markdown's code blocks.
func Patches(v *session.View) (patches []Patch) {
	src := v.Text()
	switch {
	case v.Location.IsPatch && strings.TrimSpace(src) != "":
		patches = append(patches, whole(v))
	case v.Location.HoldsPatches:
		for _, span := range patch.Find(src) {
			patches = append(patches, Patch{Span: span, Text: src[span.Start:span.End]})
		}
	}
	return patches
}

// whole returns all of a document as one patch.
func whole(v *session.View) Patch {
	return Patch{Span: patch.Span{End: len(v.Text()), Line: 1}, Text: v.Text()}
}

// Select returns the text of the patch with that ID or, with no ID, of the one on that
// line, which counts from 1. With neither, it returns all of them as one.
func Select(v *session.View, id string, line int) (string, error) {
	patches := Patches(v)
	if len(patches) == 0 {
		return "", fmt.Errorf("%s holds no patch", v.Document.Name())
	}
	if id == "" && line == 0 {
		return v.Text(), nil
	}
	for _, p := range patches {
		lastLine := v.Document.Lines.Line(p.Span.End-1) + 1
		hasLine := p.Span.Line <= line && line <= lastLine
		if id == p.ID() || id == "" && hasLine {
			return p.Text, nil
		}
	}
	return "", &patch.Error{Code: patch.NotFound, Message: "that patch has changed or is gone, so nothing was edited; try again"}
}

// Target returns the files that a document's patches are meant for. That is its own
// root, except that a patch which was downloaded to some other folder is meant for the workspace.
func Target(v *session.View) *session.Overlay {
	if v.Location.Root.Standalone && v.Snapshot.Roots.HasFolders() {
		return v.Snapshot.Overlay(v.Snapshot.Roots.First())
	}
	return v.Overlay()
}

// A Hunk is one hunk of a document's patches.
type Hunk struct {
	// Patch is the one that it belongs to.
	Patch Patch
	// Result says where it would land, or why it would be refused.
	Result app.Hunk
	// FirstLine and LastLine are its lines in the document. They count from 1.
	FirstLine, LastLine int
	// Start and End are its byte offsets in the document, without the last line's end.
	Start, End int
	// Text is the document's text between those.
	Text string
	// IsExample says that its patch seems to be only shown, and not meant for this project.
	IsExample bool
	// NthOnLine counts the hunks before it on its first line, which compact blocks may share.
	NthOnLine int

	app *app.App
}

// ID names a hunk by its file and its text, so that an action still finds it after edits elsewhere.
func (h Hunk) ID() string {
	return shortHash(fmt.Sprint(h.Result.File, "\x00", h.Text, "\x00", h.NthOnLine))
}

// Pins returns the places that the hunk could be pinned to, best first.
func (h Hunk) Pins() []app.Pin { return h.app.Pins(h.Patch.Text, h.Result) }

// Pinned returns the text of the hunk's patch, with the hunk rewritten to land at one of its Pins.
func (h Hunk) Pinned(pin app.Pin) (string, error) { return h.app.Pinned(h.Patch.Text, h.Result, pin) }

// Expanded returns a compact block written out in full, or as it is if that cannot be done.
func (h Hunk) Expanded() string {
	// A block that shares its lines with the JSON around it is shown with the rest of its patch.
	for _, src := range []string{strings.TrimSuffix(h.Text, ","), h.Patch.Text} {
		if expanded, err := h.app.ExpandPatch(src, h.Result.File); err == nil {
			return expanded
		}
	}
	return h.Text
}

// Hunks checks a document's patches against the files as the user sees them. From
// then on, a change of those files puts the document's diagnostics out of date.
// The examples in a manual are left out.
func Hunks(ctx context.Context, v *session.View) []Hunk {
	patches := Patches(v)
	if len(patches) == 0 || !v.Location.IsPatch && frontPage().MatchString(v.Location.Path) {
		v.Document.DependOn(nil, nil)
		return nil
	}
	c := checker{view: v, target: Target(v), read: map[string]workspace.Stamp{}}
	defer v.Document.DependOn(c.target.Root, c.read)
	var byPatch [][]Hunk
	for _, p := range patches {
		byPatch = append(byPatch, c.check(ctx, p))
	}
	// The blocks of one answer may build on each other, or share a path.
	if len(patches) > 1 && slices.ContainsFunc(byPatch, anyRefused) {
		if together := c.check(ctx, whole(v)); !anyRefused(together) {
			byPatch = [][]Hunk{together}
		}
	}
	if v.Location.IsPatch {
		return slices.Concat(byPatch...)
	}
	return c.classify(byPatch)
}

// Applicable returns those of a document's patches that are meant for the project, and so leaves out its examples.
func Applicable(ctx context.Context, v *session.View) []Patch {
	if v.Location.IsPatch {
		return Patches(v)
	}
	hunks := Hunks(ctx, v)
	return slices.DeleteFunc(Patches(v), func(p Patch) bool {
		return !slices.ContainsFunc(hunks, func(h Hunk) bool { return !h.IsExample && h.Start < p.Span.End && p.Span.Start <= h.End })
	})
}

func anyRefused(hunks []Hunk) bool {
	return slices.ContainsFunc(hunks, func(h Hunk) bool { return h.Result.Refused() })
}

type checker struct {
	view   *session.View
	target *session.Overlay
	read   map[string]workspace.Stamp // the files that the checks have read
}

func (c checker) check(ctx context.Context, p Patch) (hunks []Hunk) {
	results, read := c.target.App().CheckPatch(ctx, p.Text)
	maps.Copy(c.read, read)
	lines := c.view.Document.Lines
	for _, result := range results {
		h := Hunk{Patch: p, Result: result, app: c.target.App()}
		h.FirstLine = p.Span.Line + result.PatchLine - 1
		h.LastLine = p.Span.Line + result.PatchEndLine - 1
		h.Start = lines.LineStart(min(h.FirstLine, lines.LineCount()) - 1)
		h.End = lines.LineEnd(min(h.LastLine, lines.LineCount()) - 1)
		h.Text = lines.Text()[h.Start:h.End]
		if last := len(hunks) - 1; last >= 0 && hunks[last].FirstLine == h.FirstLine {
			h.NthOnLine = hunks[last].NthOnLine + 1
		}
		hunks = append(hunks, h)
	}
	return hunks
}
