package server

import (
	"context"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/fixpack/fixpack/internal/pipeline"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/packs"
	"github.com/fixpack/fixpack/patch"
)

const (
	maxTips       = 3
	maxHoverLines = 40
)

// A tip is one thing that a hover has to say about the bytes from start up to end.
type tip struct {
	start, end int
	text       string
}

func (s *server) hover(ctx context.Context, snap *snapshot, params *protocol.HoverParams) (*protocol.Hover, error) {
	v, err := s.freshView(ctx, snap, params.TextDocument.URI)
	if v == nil || err != nil {
		return nil, err
	}
	offset := v.offsetAt(params.Position)
	tips := slices.Concat(
		s.findingTips(v, offset),
		s.markerTips(v, offset),
		s.patchTips(ctx, v, offset),
	)
	if len(tips) == 0 {
		return nil, ctx.Err()
	}
	texts := make([]string, len(tips))
	for i, t := range tips {
		texts[i] = strings.TrimSpace(t.text)
	}
	content := &protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: strings.Join(texts, "\n\n---\n\n")}
	if s.client.markdown {
		content.Kind = protocol.MarkupKindMarkdown
	}
	return &protocol.Hover{Contents: content, Range: new(v.rangeOf(tips[0].start, tips[0].end))}, nil
}

// findingTips explains the findings at offset, the innermost first.
func (s *server) findingTips(v *view, offset int) (tips []tip) {
	if v.file == nil {
		return nil
	}
	for i := len(v.file.Findings) - 1; i >= 0 && len(tips) < maxTips; i-- {
		if f := &v.file.Findings[i]; f.Start <= offset && offset <= f.End {
			tips = append(tips, tip{f.Start, f.End, s.explain(v, &v.file.Packs().Entries[i])})
		}
	}
	return tips
}

func (s *server) explain(v *view, e *packs.Entry) string {
	show := packs.Explanation.String
	if s.client.markdown {
		show = packs.Explanation.Markdown
	}
	explanation := show(e.Explain())
	plan := packPlanOf(e)
	if plan == nil {
		plan = e.Plan()
	}
	if plan == nil {
		return explanation
	}
	language, shown := s.render(patch.Change{Path: v.path, Before: v.Text(), After: text.Apply(v.Text(), plan.Files[0].Edits)})
	if language == "diff" {
		// A hover has few lines, and its file needs no naming.
		shown = shown[strings.Index(shown, "\n@@")+1:]
	}
	return explanation + "\n" + s.codeBlock(language, shown)
}

// render returns a change as a diff or, if the user has asked for that, as compact blocks.
func (s *server) render(change patch.Change) (language, shown string) {
	if s.compact.Load() {
		if blocks, err := pipeline.WritePatch(patch.Compact, change); err == nil {
			return "text", blocks
		}
	}
	return "diff", text.Unified("a/"+change.Path, "b/"+change.Path, change.Before, change.After)
}

// codeBlock and codeSpan keep text from a file from being read as markup.
func (s *server) codeBlock(language, code string) string {
	if code = text.Printable(excerpt(code, maxHoverLines)); s.client.markdown {
		return text.CodeBlock(language, code)
	}
	return code
}

func (s *server) codeSpan(code string) string {
	if s.client.markdown {
		return text.CodeSpan(code)
	}
	return text.Printable(code)
}
