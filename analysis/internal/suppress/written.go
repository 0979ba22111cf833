package suppress

import (
	"slices"
	"strings"
	"unicode"

	"github.com/fixpack/fixpack/internal/lazy"
	"github.com/fixpack/fixpack/internal/syntax"
)

// A form is one tool's way to write a directive.
type form struct {
	tool string
	// reasonMark is what the tool's users put between a directive and its reason.
	reasonMark string
}

// A spelling is a directive as its comment has it. Where one comment makes several directives, only the first may have it.
type spelling struct {
	form *form
	// comment is the whole comment, with offsets in the piece.
	comment syntax.Span
	// names are the rules as they are written. With none, the directive is about all of the tool's.
	names []string
	// rest is the part of the comment in which the tool takes a reason.
	rest string
}

// A Reach says how much of a file a comment silences.
type Reach int

// The reaches.
const (
	Statement Reach = iota // a line or a statement
	Range                  // up to another comment, or to the end of a block or of the file
	File
)

// A Written is a suppression comment as a reader sees it, whichever rules it is about.
type Written struct {
	// Span is the whole comment, with offsets in the piece. One comment may hold several tools' directives.
	syntax.Span
	// Tool names the program that obeys it.
	Tool string
	// Names are the rules that it lists. With none, it silences all of the tool's.
	Names []string
	// Reach says how much it silences.
	Reach Reach
	// Reason is empty if the comment gives none.
	Reason string
	// ReasonMark is what to put between the comment's last word and a reason.
	ReasonMark string
}

// Written returns the piece's suppression comments, in source order.
func (p Piece) Written() []Written {
	var all []Written
	for _, d := range slices.Concat(p.inside, p.crossing) {
		if d.form == nil || d.kind == rangeEnd {
			continue
		}
		w := Written{Span: d.comment, Tool: d.form.tool, Names: d.names, Reason: reasonIn(d.rest), ReasonMark: d.form.reasonMark}
		switch d.kind {
		case wholeFile:
			w.Reach = File
		case rangeStart:
			w.Reach = Range
		}
		all = append(all, w)
	}
	slices.SortStableFunc(all, func(a, b Written) int { return a.Start - b.Start })
	return all
}

// Covers reports whether w names all the rules that other does. The two must be for the same tool.
func (w Written) Covers(other Written) bool {
	if w.namesEveryRule() || other.namesEveryRule() {
		return w.namesEveryRule()
	}
	for _, name := range other.Names {
		isNamed := slices.ContainsFunc(w.Names, func(own string) bool { return strings.EqualFold(own, name) })
		isUnderPrefix := w.Tool == fixpackForm.tool && withIDPrefix(w.Names)(Rule{ID: name})
		if !isNamed && !isUnderPrefix {
			return false
		}
	}
	return true
}

func (w Written) namesEveryRule() bool {
	return w.Tool != fixpackForm.tool && (len(w.Names) == 0 || slices.Contains(w.Names, "all"))
}

var (
	// pragma matches words that are meant for a tool, and so are no reason.
	pragma = lazy.Regexp(`(?i)^\s*(?:noqa\b|nosec|nosemgrep|nosonar|nolint|shellcheck\s+[\w-]+=|[\w-]+\s*:\s*` +
		`(?:(?:file-)?ignore|noqa|disable|enable|skip|off|on|split|no ?(?:cover|branch)|allowlist secret)(?:[-_]\w+)*\s*(?:[\[=:]|--|$))`)
	// placeholder matches what editors and examples put where the reason is to go. "intended" is what our own action writes for Biome.
	placeholder = lazy.Regexp(`(?i)^(?:<.*>|reason|explanation|todo|fixme|intended)\.?$`)
)

// Marker reads a comment that silences a whole file by calling it generated. It takes a reason as fixpack's own comments do.
func Marker(comment string) Written {
	_, rest, _ := strings.Cut(comment, fixpackForm.reasonMark)
	return Written{Reason: reasonIn(rest), ReasonMark: fixpackForm.reasonMark}
}

// reasonIn returns the reason that is given in the words after a directive, or "".
func reasonIn(rest string) string {
	// A reason after another directive is shared, as in "# noqa  # type: ignore  # why" and "# noqa  # fixpack: ignore[PY] -- why".
	var parts []string
	for part := range strings.SplitSeq(withoutCloser(rest), "#") {
		if pragma().MatchString(part) {
			_, part, _ = strings.Cut(part, fixpackForm.reasonMark)
		}
		if part != "" {
			parts = append(parts, part)
		}
	}
	reason := strings.Join(strings.Fields(strings.Join(parts, "#")), " ")
	reason = strings.TrimRight(strings.TrimLeft(reason, " #/*:;,])-–—"), " #")
	if !strings.ContainsFunc(reason, unicode.IsLetter) || placeholder().MatchString(reason) {
		return ""
	}
	return reason
}

// withoutCloser returns the text of a comment less the "*/" or "-->" that ends it, and any space before that.
func withoutCloser(comment string) string {
	comment = strings.TrimSpace(comment)
	return strings.TrimSpace(strings.TrimSuffix(strings.TrimSuffix(comment, "*/"), "-->"))
}

// WithReason returns comment, which is w's text, as it would be with a reason.
func (w Written) WithReason(comment, reason string) string {
	comment = strings.TrimSpace(comment)
	words := withoutCloser(comment)
	closer := comment[len(words):]
	// A mark that has only a placeholder after it is not repeated.
	if i := strings.LastIndex(words, strings.TrimSpace(w.ReasonMark)); i > 0 {
		after := strings.TrimSpace(words[i+len(strings.TrimSpace(w.ReasonMark)):])
		if after == "" || placeholder().MatchString(after) {
			words = strings.TrimSpace(words[:i])
		}
	}
	return words + w.ReasonMark + reason + closer
}
