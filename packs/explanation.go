package packs

import (
	"math"
	"strconv"
	"strings"

	"github.com/fixpack/fixpack/internal/text"
)

// An Explanation says what is wrong, what was decided and why, for a hover or a terminal.
// The decision comes first, since a hover shows only a dozen lines.
type Explanation struct {
	title, why, decision sentence
	details              []sentence
}

// A sentence is a run of words, code and emphasis.
type sentence []phrase

type phrase interface{ markdown() string }

type (
	// prose may hold text from the user's file.
	prose string
	// markup is our own Markdown, which reads well as plain text too.
	markup string
	code   string
	strong string
)

func (m markup) markdown() string { return string(m) }
func (c code) markdown() string   { return text.CodeSpan(string(c)) }
func (s strong) markdown() string { return "**" + string(s) + "**" }

// markdown puts in code spans the words that could be read as markup or as a link.
func (p prose) markdown() string {
	words := strings.Split(text.OneLine(string(p)), " ")
	for i, word := range words {
		if strings.ContainsAny(word, "\\`*_[]<>&~|#$@") || strings.Contains(word, "://") || strings.Contains(word, "www.") {
			words[i] = text.CodeSpan(word)
		}
	}
	return strings.Join(words, " ")
}

func plain(p phrase) string {
	switch p := p.(type) {
	case prose:
		return text.OneLine(string(p))
	case code:
		return text.OneLine(string(p))
	case strong:
		return string(p)
	}
	return p.markdown()
}

// Markdown returns the explanation with no tables and no backslash escapes, which
// editors show badly. Text from the user's file stays text.
func (x Explanation) Markdown() string { return x.render(phrase.markdown) }

// String returns the explanation as plain text that is safe to print on a terminal.
func (x Explanation) String() string { return x.render(plain) }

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

// number prints x with up to four decimals.
func number(x float64) string { return strconv.FormatFloat(math.Round(x*1e4)/1e4, 'f', -1, 64) }

// figure prints a score or a threshold, with two decimals at least.
func figure(x float64) string {
	if s := number(x); len(s) > len("0.00") {
		return s
	}
	return strconv.FormatFloat(x, 'f', 2, 64)
}
