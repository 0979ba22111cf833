package syntax

import (
	"strings"

	"github.com/fixpack/fixpack/internal/text"
)

// A cut says where in a file a piece lies.
type cut struct {
	start, end int
	member     bool // see [Piece.Member]
	frame      frame
}

// maxPieces is the most pieces that a file is cut into. Each takes kilobytes with its analysis, however short it is.
const maxPieces = 100_000

// cutAll cuts src into pieces. If those would be too many it is one piece, for which the parser's own limits hold.
func (l *Language) cutAll(src string) []cut {
	count := 0
	cuts, _ := l.cutUntil(src, cut{}, func(cut) bool {
		count++
		return count > maxPieces
	})
	if len(cuts) > maxPieces {
		return []cut{{end: len(src)}}
	}
	return cuts
}

// cutUntil cuts src into pieces, of which the first begins at from. It goes on to the end of
// src, or until stop is true of the next piece. It also returns where that next piece begins.
func (l *Language) cutUntil(src string, from cut, stop func(next cut) bool) (cuts []cut, next cut) {
	for {
		next = cut{start: len(src)}
		if l.nextCut != nil {
			next = l.nextCut(src, from)
		}
		from.end = next.start
		if l.frameOf != nil {
			from.frame = l.frameOf(src, from, next)
		}
		cuts = append(cuts, from)
		if next.start >= len(src) || stop(next) {
			return cuts, next
		}
		from = next
	}
}

// A seam is the space and comments between two declarations, in a language with C's comments.
type seam struct {
	// Span runs from the last token of the one to the first token of the other.
	Span
	// lastComment is the end of the last comment before the span, or 0.
	lastComment int
}

// cutAt returns where a piece that begins at pieceStart should end within the seam, which is after the first
// declaration's last line. So blank lines and comments go with the code below them. It reports false for no cut.
func (s seam) cutAt(src string, pieceStart int) (offset int, ok bool) {
	// Each piece has a cost of its own, so declarations of one line stay together up to this length.
	const longRun = 2048
	lineEnd := text.LineEnd(src[:s.End], s.Start)
	rest := strings.TrimSpace(src[s.Start:lineEnd])
	if lineEnd == s.End || rest != "" && !strings.HasPrefix(rest, "//") {
		return 0, false
	}
	offset = text.NextLine(src, lineEnd)
	if isBlankLine(src, offset) {
		return offset, true
	}
	// A comment on the last line may be a directive about the next one.
	lineStart := text.LineStart(src, s.Start)
	if rest != "" || s.lastComment > lineStart {
		return 0, false
	}
	endsBlock := strings.HasPrefix(strings.TrimLeft(src[lineStart:s.Start], " \t"), "}")
	return offset, endsBlock || offset-pieceStart >= longRun
}

// isBlankLine reports whether only spaces and tabs lie between offset and a line end.
func isBlankLine(src string, offset int) bool {
	rest := strings.TrimLeft(src[offset:], " \t")
	return rest != "" && isLineEndByte(rest[0])
}

func isLineEndByte(c byte) bool { return c == '\n' || c == '\r' }

// skipPast returns the offset after the first closer at or after from, or the end of src if there is none.
func skipPast(src string, from int, closer string) int {
	if length := strings.Index(src[from:], closer); length >= 0 {
		return from + length + len(closer)
	}
	return len(src)
}

// isNameByte is true of the bytes of names and numbers in Go and JavaScript.
var isNameByte = func() (table [256]bool) {
	for c := range table {
		table[c] = isWordByte(byte(c)) || c == '$' || c == '#'
	}
	return table
}()

// nameEnd returns the end of the name or number at offset.
func nameEnd(src string, offset int) int {
	for offset < len(src) && isNameByte[src[offset]] {
		offset++
	}
	return offset
}
