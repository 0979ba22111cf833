package parse

import (
	"regexp"
	"strings"

	"github.com/fixpack/fixpack/patch/internal/refusal"
)

// Reasoning models think aloud between tags, and draft edits there that they then give up.

// reasoningTag matches a line that starts with either tag, or that ends on the closing one.
var reasoningTag = regexp.MustCompile(`^</?think(?:ing)?>|</think(?:ing)?>$`)

var (
	reasoningStart = regexp.MustCompile(`^\s*<think(?:ing)?>`)
	// reasoningEnd passes over a tag that is only quoted, as in `</think>` or "</think>".
	reasoningEnd = regexp.MustCompile("(?:^|[^`\"'])</think(?:ing)?>")
)

// skipReasoning moves past the reasoning that opens an answer, whatever it holds.
func (p *parser) skipReasoning() *refusal.Error {
	start := p.skipBlanks(0)
	if start == len(p.rows) || !reasoningStart.MatchString(p.rows[start].text) {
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
	found := reasoningEnd.FindStringIndex(r.text)
	if found != nil {
		r.text = strings.TrimSpace(r.text[found[1]:])
	}
	return found != nil
}

// readReasoningTag reads a tag further down the answer.
func (p *parser) readReasoningTag(line string) {
	p.inReasoning = p.inReasoning || reasoningStart.MatchString(line)
	if !p.cutReasoningEnd() {
		p.at++
		return
	}
	if !p.inReasoning {
		// Some servers leave the opening tag out, so all of the text so far was reasoning.
		p.sections, p.spans, p.warnings = nil, nil, nil
		p.gap = gap{}
	}
	p.inReasoning = false
}
