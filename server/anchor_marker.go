package server

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/fixpack/fixpack/anchors"
	"github.com/fixpack/fixpack/internal/state"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/patch"
)

const (
	doMark    = "mark"
	doMarkAll = "mark-all"
)

// An aim names an anchor in an intent. The name alone could pass to a namesake, so the text counts too.
type aim struct {
	File   string `json:"file"`
	Anchor string `json:"anchor"`
	Text   string `json:"text"`
}

func aimAt(path string, lines *text.Mapper, a anchors.Anchor) *aim {
	at := &aim{File: path, Anchor: a.Name}
	if a.Scope != "" {
		at.Text = state.Hash(lines.Text()[lines.LineStart(a.Line-1):lines.LineEnd(a.EndLine-1)])
	}
	return at
}

// find returns the anchor in the present text of its file.
func (at *aim) find(src string) (anchors.Anchor, error) {
	if at != nil {
		lines := text.NewMapper(src)
		for _, a := range anchors.List(at.File, src) {
			if a.Name == at.Anchor && *aimAt(at.File, lines, a) == *at {
				return a, nil
			}
		}
	}
	return anchors.Anchor{}, errStale
}

// hasAnchors reports whether anchors are looked for in the document.
func (v *view) hasAnchors() bool {
	return v.included && !v.patchFile && len(v.Text()) <= text.MaxSource && (v.language == "" || v.snap.settings.enables(v.language))
}

func markerDiagnostics(v *view) (items []protocol.Diagnostic) {
	if !v.hasAnchors() {
		return nil
	}
	for _, p := range anchors.Check(v.path, v.Text()) {
		items = append(items, newDiagnostic(v.rangeOf(v.contentOf(p.Line-1)), protocol.DiagnosticSeverityWarning, "anchor-"+string(p.Kind), p.Message))
	}
	return items
}

// contentOf returns the offsets of a line, which counts from 0, less its indent and its end.
func (d *document) contentOf(line int) (start, end int) {
	return d.LineStart(line) + len(text.Indent(d.LineText(line))), d.LineEnd(line)
}

// markerTips describes the anchor whose marker is at offset.
func (s *server) markerTips(v *view, offset int) []tip {
	line := v.Line(offset)
	if !v.hasAnchors() || !strings.Contains(v.LineText(line), "ANCHOR") {
		return nil
	}
	list := anchors.List(v.path, v.Text())
	i := slices.IndexFunc(list, func(a anchors.Anchor) bool { return a.Marked && (a.Line == line+1 || a.EndLine == line+1) })
	if i < 0 {
		return nil
	}
	a := list[i]
	said := fmt.Sprintf("Anchor %s, lines %d-%d", s.codeSpan(a.Name), a.Line, a.EndLine)
	if a.Scope != "" {
		said += ", in " + s.codeSpan(a.Scope)
	}
	if a.Wrapper {
		said += ".\n\nIt is a wrapper: it covers the whole file, so it loses 5 points in a ranking. Aim at an anchor inside it."
	} else {
		said += ".\n\nIt is not a wrapper. Aim a patch at it with " + s.codeSpan("@@ "+a.Name) + "."
	}
	start, end := v.contentOf(line)
	return []tip{{start, end, said}}
}

// markerOffers offers markers for the function or class at the cursor. Unasked, it
// does so only on a first line, or the light bulb would never go out.
func markerOffers(v *view, sel selection) (offers []offer) {
	if !sel.wants(protocol.CodeActionKindRefactorRewrite) || !v.hasAnchors() || v.file != nil && v.file.Protected() {
		return nil
	}
	list := anchors.List(v.path, v.Text())
	here, ok := anchors.At(list, sel.firstLine+1)
	if !ok || here.Scope == "" || sel.unasked && here.Line != sel.firstLine+1 {
		return nil
	}
	add := func(title string, in *intent) {
		offers = append(offers, offer{title: title, kind: protocol.CodeActionKindRefactorRewrite, intent: in})
	}
	if !here.Marked && anchors.Insert(v.path, v.Text(), here.Name) != v.Text() {
		add("Put anchor markers around "+here.Scope, &intent{Do: doMark, Aim: aimAt(v.path, v.Mapper, here)})
	}
	if slices.ContainsFunc(list, func(a anchors.Anchor) bool { return !a.Marked && a.Scope != "" }) {
		add("Put anchor markers around every scope in the file", &intent{Do: doMarkAll})
	}
	return offers
}

func mark(v *view, in *intent) (*proposal, error) {
	var names []string
	if in.Do == doMark {
		a, err := in.Aim.find(v.Text())
		if err != nil {
			return nil, err
		}
		names = []string{a.Name}
	}
	after := anchors.Insert(v.path, v.Text(), names...)
	if after == v.Text() {
		return nil, errors.New("no scope is left around which a comment can safely stand")
	}
	return v.desk().proposeEdits(patch.Change{Path: v.path, Before: v.Text(), After: after})
}
