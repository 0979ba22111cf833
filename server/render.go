package server

import (
	"strings"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/fix"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/packs"
	"github.com/fixpack/fixpack/patch"
)

// maxShownLines bounds the code in a hover or a message.
const maxShownLines = 40

// A renderer writes explanations and code as the client and the user want to see them.
type renderer struct {
	markdown bool // the client shows Markdown in hovers
	compact  bool // the user has asked for compact blocks
}

func (s *server) renderer() renderer {
	return renderer{markdown: s.client.can.markdown, compact: s.showCompact.Load()}
}

func (r renderer) explanation(e packs.Explanation) string {
	if r.markdown {
		return e.Markdown()
	}
	return e.String()
}

// change returns a change as a diff or as compact blocks, with the language to highlight it as.
func (r renderer) change(change patch.Change) (language, shown string) {
	if r.compact {
		if blocks, _, err := fix.WritePatch(patch.Compact, change); err == nil {
			return "text", blocks
		}
	}
	return "diff", text.Unified("a/"+change.Path, "b/"+change.Path, change.Before, change.After)
}

// codeBlock shows lines from a file so that they cannot be read as markup.
func (r renderer) codeBlock(language, code string) string {
	code = text.Printable(text.Excerpt(code, maxShownLines))
	if r.markdown {
		return text.CodeBlock(language, code)
	}
	return code
}

// codeSpan is like codeBlock for a name within a sentence.
func (r renderer) codeSpan(code string) string {
	if r.markdown {
		return text.CodeSpan(code)
	}
	return text.Printable(code)
}

// blockFrame is how many lines [renderer.framedBlock] adds to its code.
const blockFrame = 2

// framedBlock sets code off from the lines above and below it: by fences, or else by blank lines.
func (r renderer) framedBlock(language, code string) string {
	if r.markdown {
		return text.CodeBlock(language, code)
	}
	return "\n" + text.Printable(code) + "\n\n"
}

// message shows a sentence that has code between backticks. It may quote the user's file.
func (r renderer) message(words string) string {
	if r.markdown {
		return text.InertMessage(words)
	}
	return text.OneLine(words)
}

// ruleLink names a finding's rule, with the address of its page if there is one.
func (r renderer) ruleLink(f *analysis.Finding, address string) string {
	name := r.codeSpan(f.Rule)
	switch {
	case address == "":
		return name
	case !r.markdown:
		return name + ", " + text.OneLine(address)
	case f.Source != "":
		return name + ", " + text.InertLink(address) // a linter's address is shown, so that the user sees where it leads
	}
	return "[" + name + "](" + strings.NewReplacer("(", "%28", ")", "%29").Replace(address) + ")"
}
