package python

import (
	"regexp"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/analysis/internal/rule"
	"github.com/fixpack/fixpack/internal/syntax"
)

// offCommentKey is exported by a piece with a comment such as "isort: off" or "fmt: off", which may
// affect other pieces. Only then does isSwitchedOff read the comments of the whole file.
const offCommentKey = "isort "

var (
	isortComment  = regexp.MustCompile(`isort:\s*(\w+)`)
	formatComment = regexp.MustCompile(`^#\s*(?:fmt|yapf|autopep8):\s*(off|on|disable|enable)\b`)
	// positionalComment matches comments that apply to a range of lines or to the file, when they have a line to themselves.
	positionalComment = regexp.MustCompile(`#!|coding[:=]|ignore-file|ANCHOR:|#\s*(?:end)?region\b|` +
		`\b(?:isort|ruff|flake8|pylint|fmt|yapf|autopep8|mypy|pyright|pytype)\s*:|#\s*type:\s*ignore|#\s*pyre-(?:strict|unsafe|ignore-all)`)
	// nextLineComment matches comments that apply to the statement below them.
	nextLineComment = regexp.MustCompile(`(?:ruff|fixpack)\s*:\s*ignore\s*\[|disable-next|noinspection|pyre-(?:ignore|fixme)\[`)
)

// isPositional reports whether a comment must stay where it is, rather than move with the import below it.
func isPositional(comment string) bool {
	return positionalComment.MatchString(comment) && !nextLineComment.MatchString(comment)
}

// isortAction returns the word after "isort:" in a comment, such as "skip", or "".
func isortAction(comment string) string {
	if match := isortComment.FindStringSubmatch(comment); match != nil {
		return match[1]
	}
	return ""
}

// hasIsortAction reports whether a comment within span asks isort for one of the actions.
func hasIsortAction(piece *syntax.Piece, span syntax.Span, actions ...string) bool {
	return slices.ContainsFunc(commentsIn(piece, span), func(comment syntax.Span) bool {
		return slices.Contains(actions, isortAction(piece.Text[comment.Start:comment.End]))
	})
}

// isortSwitch reads "isort: off" and "isort: on". Ruff accepts the latter only in these exact spellings.
func isortSwitch(comment string) (off, on bool) {
	comment = strings.TrimSpace(comment)
	return isortAction(comment) == "off", comment == "# isort: on" || comment == "# ruff: isort: on"
}

// formatSwitch reads "fmt: off" and "fmt: on", and other formatters' words for them.
func formatSwitch(comment string) (off, on bool) {
	match := formatComment.FindStringSubmatch(comment)
	if match == nil {
		return false, false
	}
	off = match[1] == "off" || match[1] == "disable"
	return off, !off
}

func turnsToolOff(piece *syntax.Piece) bool {
	return slices.ContainsFunc(piece.Comments, func(span syntax.Span) bool {
		comment := piece.Text[span.Start:span.End]
		// Most comments have no colon, and need not meet the patterns.
		if !strings.Contains(comment, ":") {
			return false
		}
		off, _ := formatSwitch(comment)
		action := isortAction(comment)
		return off || action == "off" || action == "skip_file"
	})
}

// isSortingOff reports whether "isort: skip_file", or an "isort: off" above it, covers offset.
func isSortingOff(p *rule.Pass, offset int) bool {
	return isSwitchedOff(p, "isort", isortSwitch, offset)
}

// isSwitchedOff reports whether offset lies between a tool's "off" and "on" comments, which read recognises.
func isSwitchedOff(p *rule.Pass, tool string, read func(comment string) (off, on bool), offset int) bool {
	if p.Global(offCommentKey) == nil {
		return false
	}
	spans, base := rule.FromFile(p, offCommentKey+tool, func(file *syntax.File) (spans []syntax.Span) {
		isOff := false
		for _, comment := range file.Comments() {
			words := file.Text[comment.Start:comment.End]
			switch off, on := read(words); {
			case isortAction(words) == "skip_file":
				return []syntax.Span{{End: len(file.Text)}}
			case off && !isOff:
				spans = append(spans, syntax.Span{Start: comment.Start, End: len(file.Text)})
				isOff = true
			case on && isOff:
				spans[len(spans)-1].End = comment.Start
				isOff = false
			}
		}
		return spans
	})
	return syntax.Covers(spans, base+offset)
}

// commentsForbid reports whether sorting would change which code another tool's comment
// applies to, or rearrange lines that the author asked formatters to leave alone.
func commentsForbid(p *rule.Pass, block, sorted []importEntry) bool {
	if slices.ContainsFunc(block, func(e importEntry) bool { return isSwitchedOff(p, "fmt", formatSwitch, e.lines.Start) }) {
		return true
	}
	if sorted[0].node != block[0].node && strandsDirective(p.Piece, block[0].above.Start) {
		return true
	}
	hasPositionalComment := func(span syntax.Span) bool {
		return slices.ContainsFunc(commentsIn(p.Piece, span), func(comment syntax.Span) bool {
			_, alone := indentOf(p.Text, comment.Start)
			return alone && isPositional(p.Text[comment.Start:comment.End])
		})
	}
	for _, e := range block {
		if !slices.Equal(e.names, e.written) && hasPositionalComment(e.lines) {
			return true
		}
	}
	return crosses(block, sorted, func(e importEntry) bool {
		return hasPositionalComment(syntax.Span{Start: e.above.Start, End: e.lines.End})
	})
}

// strandsDirective reports whether one of the comments that stay above a block applies to its first
// statement, and so would apply to the wrong one after sorting.
func strandsDirective(piece *syntax.Piece, start int) bool {
	for _, comment := range slices.Backward(commentsIn(piece, syntax.Span{End: start})) {
		if _, alone := indentOf(piece.Text, comment.Start); !alone || !isBlank(piece.Text[comment.End:start]) {
			return false
		}
		if nextLineComment.MatchString(piece.Text[comment.Start:comment.End]) {
			return true
		}
		start = comment.Start
	}
	return false
}
