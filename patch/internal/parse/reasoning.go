package parse

import (
	"strings"

	"github.com/fixpack/fixpack/patch/internal/lazy"
	"github.com/fixpack/fixpack/patch/internal/refusal"
)

// Reasoning models think aloud between tags, and draft edits there that they then give up.

const reasoningNames = `(?:think|thinking|thought|reasoning)>`

var (
	// reasoningTag matches a line that starts with either tag, or that ends on the closing one.
	reasoningTag   = lazy.Regexp(`^</?` + reasoningNames + `|</` + reasoningNames + `$`)
	reasoningStart = lazy.Regexp(`^\s*<` + reasoningNames)
	// reasoningEnd passes over a tag that is only quoted, as in `</think>` or "</think>".
	reasoningEnd = lazy.Regexp("(?:^|[^`\"'])</" + reasoningNames)
)

// skipReasoning moves past the reasoning that opens an answer, whatever it holds.
func (p *parser) skipReasoning() *refusal.Error {
	start := p.skipBlanks(0)
	if start == len(p.rows) || !reasoningStart().MatchString(p.rows[start].text) {
		return nil
	}
	for p.at = start; p.more(); p.at++ {
		if p.cutReasoningEnd() {
			return nil
		}
	}
	return cutOff(start, "this reasoning", "</think> and followed by the patch")
}

// cutReasoningEnd leaves of the next row what follows a closing tag, and reports whether it has one.
func (p *parser) cutReasoningEnd() bool {
	r := &p.rows[p.at]
	found := reasoningEnd().FindStringIndex(r.text)
	if found != nil {
		r.text = strings.TrimSpace(r.text[found[1]:])
	}
	return found != nil
}

// readReasoningTag reads a tag further down the answer.
func (p *parser) readReasoningTag(line string) *refusal.Error {
	p.inReasoning = p.inReasoning || reasoningStart().MatchString(line)
	switch {
	case !p.cutReasoningEnd():
		p.at++
	case p.inReasoning:
		p.inReasoning = false
	case len(p.sections) > 0:
		// Some servers leave the opening tag out, but a sentence may also just end on this one.
		return syntaxError(p.at, "this tag ends reasoning that has no start, so the blocks above it may be only drafts: delete them, or else the tag")
	default:
		p.gap = gap{}
	}
	return nil
}
