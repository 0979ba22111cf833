// Package syntax turns source text into syntax trees, scopes and syntax errors.
//
// A file is cut into pieces that parse on their own: in Python, top-level
// statements and the methods of top-level classes. Tree-sitter parses each piece,
// and its tree is copied into a flat Go slice and freed at once. So a walk makes no
// cgo call, nothing needs closing, a half-typed function cannot upset the parse of
// the next one, and an edit costs the parse of the piece that it touches.
//
// Tree-sitter's own incremental parse is not used because its error recovery depends
// on the edits that led to a text. Here a tree depends on the text alone.
package syntax

import (
	"sort"
	"sync"

	"github.com/fixpack/fixpack/internal/text"
)

// A Span is the bytes from Start up to End.
type Span struct{ Start, End int }

// A File is an immutable parsed text.
type File struct {
	Language *Language
	Text     string
	// Parts cover Text in order. There is always one.
	Parts []Part

	scopesOnce sync.Once
	scopes     []Scope
}

// A Part is a piece at its place in a file. Offsets within the piece count from Offset.
type Part struct {
	*Piece
	Offset int
}

// Parse parses src. A live File of that text, or pieces that one holds, are shared and not parsed again.
func Parse(lang *Language, src string) *File {
	if f := liveFiles.get(fileKey{lang, len(src)}); f != nil && f.Text == src {
		return f
	}
	var cuts []cut
	for next := (cut{}); len(cuts) == 0 || next.start < len(src); {
		var this cut
		this, next = lang.cutAt(src, next)
		cuts = append(cuts, this)
	}
	return newFile(lang, src, parseParts(lang, src, cuts))
}

func newFile(lang *Language, src string, parts []Part) *File {
	f := &File{Language: lang, Text: src, Parts: parts}
	liveFiles.put(fileKey{lang, len(src)}, f)
	return f
}

// Update returns what Parse would for src, but scans only around the text that differs.
func (f *File) Update(src string) *File {
	prefix, suffix := text.Common(f.Text, src)
	shift := len(src) - len(f.Text)
	// A piece's first line decides where the piece before it ends.
	first := max(0, f.PartAt(prefix)-1)
	kept := len(f.Parts)

	var cuts []cut
	for next := (cut{start: f.Parts[first].Offset, member: f.Parts[first].Member}); len(cuts) == 0 || next.start < len(src); {
		if len(cuts) > 0 && next.start >= len(src)-suffix {
			old := f.PartAt(next.start - shift)
			if old > 0 && f.Parts[old].Offset == next.start-shift && f.Parts[old].Member == next.member {
				kept = old
				break
			}
		}
		var this cut
		this, next = f.Language.cutAt(src, next)
		cuts = append(cuts, this)
	}

	parts := make([]Part, 0, first+len(cuts)+len(f.Parts)-kept)
	parts = append(append(parts, f.Parts[:first]...), parseParts(f.Language, src, cuts)...)
	for _, part := range f.Parts[kept:] {
		parts = append(parts, Part{part.Piece, part.Offset + shift})
	}
	return newFile(f.Language, src, parts)
}

// PartAt returns the index of the part that holds offset.
func (f *File) PartAt(offset int) int {
	return max(0, sort.Search(len(f.Parts), func(i int) bool { return f.Parts[i].Offset > offset })-1)
}

// Comments returns the spans of the file's comments, in order.
func (f *File) Comments() []Span { return f.spans(func(p *Piece) []Span { return p.Comments }) }

// Strings returns the spans of the file's outermost string literals, in order.
func (f *File) Strings() []Span { return f.spans(func(p *Piece) []Span { return p.Strings }) }

func (f *File) spans(of func(*Piece) []Span) []Span {
	var spans []Span
	for _, part := range f.Parts {
		for _, span := range of(part.Piece) {
			spans = append(spans, Span{part.Offset + span.Start, part.Offset + span.End})
		}
	}
	return spans
}

// Covers reports whether one of spans, which are in order and disjoint, holds offset.
func Covers(spans []Span, offset int) bool {
	i := sort.Search(len(spans), func(i int) bool { return spans[i].End > offset })
	return i < len(spans) && spans[i].Start <= offset
}

// A cut says where a piece lies.
type cut struct {
	start, end int
	member     bool
}

// cutAt completes the cut that begins at from, and begins the next.
func (l *Language) cutAt(src string, from cut) (this, next cut) {
	next = cut{start: len(src)}
	if l.nextCut != nil {
		next = l.nextCut(src, from)
	}
	from.end = next.start
	return from, next
}
