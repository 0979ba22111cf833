package server

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/fixpack/fixpack/anchors"
	"github.com/fixpack/fixpack/server/internal/patchdoc"
	"github.com/fixpack/fixpack/server/internal/session"
)

// A hoverSection is one thing that a hover has to say about the bytes from start up to end.
type hoverSection struct {
	start, end int
	text       string
}

func (s *server) hover(ctx context.Context, snap *session.Snapshot, params *protocol.HoverParams) (*protocol.Hover, error) {
	v, err := s.session.View(ctx, snap, params.TextDocument.URI)
	if v == nil || err != nil {
		return nil, err
	}
	offset := s.client.offsetAt(v.Document.Lines, params.Position)
	r := s.renderer()
	sections := slices.Concat(s.findingSections(ctx, v, offset), markerSections(r, v, offset), hunkSections(ctx, r, v, offset))
	if len(sections) == 0 {
		return nil, ctx.Err()
	}
	texts := make([]string, len(sections))
	for i, section := range sections {
		texts[i] = strings.TrimSpace(section.text)
	}
	content := &protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: strings.Join(texts, "\n\n---\n\n")}
	if r.markdown {
		content.Kind = protocol.MarkupKindMarkdown
	}
	at := s.client.ranges(v.Document.Lines).between(sections[0].start, sections[0].end)
	return &protocol.Hover{Contents: content, Range: &at}, nil
}

// markerSections describes the anchor whose marker is at offset.
func markerSections(r renderer, v *session.View, offset int) []hoverSection {
	lines := v.Document.Lines
	line := lines.Line(offset)
	if !v.HasAnchors() || !strings.Contains(lines.LineText(line), "ANCHOR") {
		return nil
	}
	list := anchors.List(v.Location.Path, v.Text())
	i := slices.IndexFunc(list, func(a anchors.Anchor) bool { return a.Marked && (a.Line == line+1 || a.EndLine == line+1) })
	if i < 0 {
		return nil
	}
	a := list[i]
	description := fmt.Sprintf("Anchor %s, lines %d-%d", r.codeSpan(a.Name), a.Line, a.EndLine)
	if a.Scope != "" {
		description += ", in " + r.codeSpan(a.Scope)
	}
	if a.Wrapper {
		description += ".\n\nIt is a wrapper: it covers the whole file, so it loses 5 points in a ranking. Aim at an anchor inside it."
	} else {
		description += ".\n\nIt is not a wrapper. Aim a patch at it with " + r.codeSpan("@@ "+a.Name) + "."
	}
	start, end := lineContent(lines, line)
	return []hoverSection{{start, end, description}}
}

// hunkSections says where the hunk at offset would land, and expands it if it is a compact block.
func hunkSections(ctx context.Context, r renderer, v *session.View, offset int) []hoverSection {
	for _, h := range patchdoc.Hunks(ctx, v) {
		place := h.Result.Place
		if offset < h.Start || offset > h.End || h.Result.Refused() || place.Line == 0 {
			continue
		}
		description := "Lands at " + r.codeSpan(fmt.Sprintf("%s:%d", h.Result.File, place.Line))
		if place.Scope != "" {
			description += ", in " + r.codeSpan(place.Scope)
		}
		if patchdoc.IsCompact(h.Patch.Text) {
			block := h.Text
			if !r.compact {
				block = h.Expanded()
			}
			description += "\n\n" + r.codeBlock("text", block)
		}
		return []hoverSection{{h.Start, h.End, description}}
	}
	return nil
}
