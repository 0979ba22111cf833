package packs

import (
	"math"
	"strconv"
	"strings"

	"github.com/fixpack/fixpack/internal/text"
)

// An Explanation says what is wrong, what was decided and why, for a hover or a terminal.
type Explanation struct {
	title, why, decision sentence
	details              []sentence
}

// A sentence is a run of words, code and emphasis.
type sentence []phrase

// A phrase is a part of a sentence. Its type says how it is shown.
type phrase interface{ markdown() string }

type (
	// prose is plain words. It may quote the user's file, so it is never read as Markdown.
	prose string
	// markup is our own Markdown, which reads well as plain text too.
	markup string
	// code is shown as a code span.
	code string
	// strong is shown in bold.
	strong string
	// linterProse is like prose, but what stands between backticks is code, as linters mean it.
	linterProse string
	// link is the address of a page. It comes from a linter, so it is a link only if it is plainly one to the web.
	link string
)

func (p prose) markdown() string       { return text.InertWords(string(p)) }
func (m markup) markdown() string      { return string(m) }
func (c code) markdown() string        { return text.CodeSpan(string(c)) }
func (s strong) markdown() string      { return "**" + string(s) + "**" }
func (p linterProse) markdown() string { return text.InertMessage(string(p)) }
func (l link) markdown() string        { return text.InertLink(string(l)) }

func plainText(p phrase) string {
	switch p := p.(type) {
	case prose:
		return text.OneLine(string(p))
	case code:
		return text.OneLine(string(p))
	case linterProse:
		return text.OneLine(string(p))
	case link:
		return text.OneLine(string(p))
	case strong:
		return string(p)
	}
	return p.markdown()
}

// Markdown returns the explanation with no tables and no backslash escapes, which editors
// show badly. Text that is quoted from the user's file cannot turn into markup or a link.
func (x Explanation) Markdown() string { return x.render(phrase.markdown) }

// String returns the explanation as plain text that is safe to print on a terminal.
func (x Explanation) String() string { return x.render(plainText) }

func (x Explanation) render(show func(phrase) string) string {
	var b strings.Builder
	write := func(before string, s sentence, after string) {
		b.WriteString(before)
		for _, p := range s {
			b.WriteString(show(p))
		}
		b.WriteString(after)
	}
	for _, s := range []sentence{x.title, x.why, x.decision} {
		if s != nil {
			write("", s, "\n\n")
		}
	}
	for _, s := range x.details {
		write("- ", s, "\n")
	}
	return b.String()
}

// formatNumber prints x with up to four decimals.
func formatNumber(x float64) string { return strconv.FormatFloat(math.Round(x*1e4)/1e4, 'f', -1, 64) }

// formatScore prints a score or a threshold, with two decimals at least.
func formatScore(x float64) string {
	if s := formatNumber(x); len(s) > len("0.00") {
		return s
	}
	return strconv.FormatFloat(x, 'f', 2, 64)
}
