package python

import (
	"regexp"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/analysis/internal/rule"
	"github.com/fixpack/fixpack/internal/syntax"
)

// offComments is exported by a piece that turns isort or the formatter off for more than itself.
const offComments = "isort "

var (
	isortComment  = regexp.MustCompile(`isort:\s*(\w+)`)
	formatComment = regexp.MustCompile(`^#\s*(?:fmt|yapf|autopep8):\s*(off|on|disable|enable)\b`)
	// placeComment matches comments that speak of a range or of the file, when they have a line to themselves.
	placeComment = regexp.MustCompile(`#!|coding[:=]|ignore-file|ANCHOR:|#\s*(?:end)?region\b|` +
		`\b(?:isort|ruff|flake8|pylint|fmt|yapf|autopep8|mypy|pyright|pytype)\s*:|#\s*type:\s*ignore|#\s*pyre-(?:strict|unsafe|ignore-all)`)
	// nextLineComment matches comments that speak of the statement below them.
	nextLineComment = regexp.MustCompile(`(?:ruff|fixpack)\s*:\s*ignore\s*\[|disable-next|noinspection|pyre-(?:ignore|fixme)\[`)
)

func belongsToPlace(comment string) bool {
	return placeComment.MatchString(comment) && !nextLineComment.MatchString(comment)
}

// isortAction returns the word after "isort:" in a comment, such as "skip", or "".
func isortAction(comment string) string {
	if match := isortComment.FindStringSubmatch(comment); match != nil {
		return match[1]
	}
	return ""
}

// hasAction reports whether a comment within span asks isort for one of the actions.
func hasAction(piece *syntax.Piece, span syntax.Span, actions ...string) bool {
	return slices.ContainsFunc(commentsIn(piece, span), func(comment syntax.Span) bool {
		return slices.Contains(actions, isortAction(piece.Text[comment.Start:comment.End]))
	})
}

// isortSwitch reads "isort: off" and "isort: on". Ruff takes the latter only to the letter.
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

func switchesOff(piece *syntax.Piece) bool {
	return hasAction(piece, syntax.Span{End: len(piece.Text)}, "off", "skip_file") ||
		slices.ContainsFunc(piece.Comments, func(comment syntax.Span) bool {
			off, _ := formatSwitch(piece.Text[comment.Start:comment.End])
			return off
		})
}

// isSortingOff reports whether "isort: skip_file", or an "isort: off" above it, covers offset.
func isSortingOff(p *rule.Pass, offset int) bool {
	return isSwitchedOff(p, "isort", isortSwitch, offset)
}

func isSwitchedOff(p *rule.Pass, tool string, read func(comment string) (off, on bool), offset int) bool {
	if p.Global(offComments) == nil {
		return false
	}
	spans, base := rule.FromFile(p, offComments+tool, func(file *syntax.File) (spans []syntax.Span) {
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

// commentsForbid reports whether sorting would change what another tool's comment
// speaks of, or rearrange lines that the author asked formatters to leave alone.
func commentsForbid(p *rule.Pass, block, sorted []blockEntry) bool {
	if slices.ContainsFunc(block, func(e blockEntry) bool { return isSwitchedOff(p, "fmt", formatSwitch, e.lines.Start) }) {
		return true
	}
	if sorted[0].node != block[0].node && leavesDirective(p.Piece, block[0].above.Start) {
		return true
	}
	hasPlaceComment := func(span syntax.Span) bool {
		return slices.ContainsFunc(commentsIn(p.Piece, span), func(comment syntax.Span) bool {
			_, alone := indentOf(p.Text, comment.Start)
			return alone && belongsToPlace(p.Text[comment.Start:comment.End])
		})
	}
	for _, e := range block {
		if !slices.Equal(e.names, e.written) && hasPlaceComment(e.lines) {
			return true
		}
	}
	return crosses(block, sorted, func(e blockEntry) bool {
		return hasPlaceComment(syntax.Span{Start: e.above.Start, End: e.lines.End})
	})
}

// leavesDirective reports whether the comments that stay above a block hold one that speaks of its first statement.
func leavesDirective(piece *syntax.Piece, start int) bool {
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
