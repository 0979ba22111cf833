package syntax

import (
	"hash/maphash"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"github.com/fixpack/fixpack/internal/cores"
	"github.com/fixpack/fixpack/internal/parallel"
	"github.com/fixpack/fixpack/internal/syntax/flat"
)

// A Piece is a run of whole lines and its syntax tree. It is immutable and knows
// nothing of its place in a file, so files can share it. Offsets count from its start.
type Piece struct {
	// Text is the piece's source.
	Text string
	// Member says that the piece continues the body of the class before it.
	Member bool
	// Comments are in order. Their spans leave out the line end.
	Comments []Span
	// Strings are the outermost string literals, in order.
	Strings []Span
	// Errors are the syntax errors, in order.
	Errors []Error
	// OpenString says that a string runs to the end of the file. Its missing quote may
	// lie anywhere above, so what looks like code there may be text.
	OpenString bool

	language *Language
	names    *flat.Names // nil if the language has no tree
	nodes    []flat.Node
	limit    error // the [flat.Limit] at which the parser gave up, if it did
	scopes   []Scope
	// frame stands in for the text around the piece. In the tree its tokens have no width.
	frame frame
	// skipped is the first text that the grammar could not read, where Errors come from another parser.
	skipped *Error
	// troublesGrammar says that the grammar finds an error in the text as it is written, even if Errors is empty.
	troublesGrammar bool
}

// Frame returns the code to put above and below Text for it to parse as it does in its file. Python's pieces have none.
func (p *Piece) Frame() (above, below string) { return p.frame.above, p.frame.below }

// Root returns the root of the tree, which is absent in a language with no grammar.
func (p *Piece) Root() Node {
	if len(p.nodes) == 0 {
		return Node{}
	}
	return Node{p, 0}
}

// GaveUp reports whether the parser reached its limit, and so left the piece with no tree.
func (p *Piece) GaveUp() bool { return p.names != nil && len(p.nodes) == 0 }

func (p *Piece) isBroken() bool { return len(p.Errors) > 0 }

// parsers counts the goroutines that are parsing.
var parsers atomic.Int32

// parseParts parses the pieces that cuts describe, on every idle core if there are many. During a scan none is idle.
func parseParts(lang *Language, src string, cuts []cut, parse func(lang *Language, src string, c cut) *Piece) []Part {
	const piecesPerWorker = 16
	parts := make([]Part, len(cuts))
	var taken atomic.Int64
	work := func() {
		defer parsers.Add(-1)
		for {
			i := int(taken.Add(1)) - 1
			if i >= len(cuts) {
				return
			}
			c := cuts[i]
			parts[i] = Part{parse(lang, src[c.start:c.end], c), c.start}
		}
	}
	var workers sync.WaitGroup
	idleCores := cores.Count() - max(int(parsers.Add(1)), parallel.Workers())
	for range min(idleCores, len(cuts)/piecesPerWorker) {
		parsers.Add(1)
		workers.Go(work)
	}
	work()
	workers.Wait()
	return parts
}

// sharedPiece returns the piece of that text that some file already holds, or else parses it.
func sharedPiece(lang *Language, src string, c cut) *Piece {
	key := keyOfPiece(lang, src, c)
	piece := piecesInUse.get(key)
	if piece != nil && piece.Text == src {
		return piece
	}

	// Without the copy, each edited piece would keep another version of the whole file alive.
	piece = newPiece(lang, strings.Clone(src), c)
	piecesInUse.put(key, piece)
	return piece
}

// outlinePiece returns the piece of that text that some file already holds, or else its outline.
func outlinePiece(lang *Language, src string, c cut) *Piece {
	if piece := piecesInUse.get(keyOfPiece(lang, src, c)); piece != nil && piece.Text == src {
		return piece
	}
	return newOutline(lang, src, c)
}

func keyOfPiece(lang *Language, src string, c cut) pieceKey {
	return pieceKey{lang, maphash.String(pieceSeed, src), c.member, c.frame}
}

func newPiece(lang *Language, src string, c cut) *Piece {
	piece := newOutline(lang, src, c)
	if lang.findErrors != nil {
		// A token that the grammar made up hides no code.
		if i := slices.IndexFunc(piece.Errors, func(e Error) bool { return e.Message == skippedText }); i >= 0 {
			piece.skipped = &piece.Errors[i]
		}
		piece.Errors = lang.findErrors(piece.frame, src)
	}
	return piece
}

// newOutline is newPiece, but the errors are the grammar's even in a language that has findErrors.
func newOutline(lang *Language, src string, c cut) *Piece {
	piece := &Piece{Text: src, Member: c.member, language: lang, frame: c.frame}
	if lang.grammar != nil {
		piece.names = lang.treeNames()
		lang.parse(piece)
		piece.scopes = findScopes(piece, lang.scopes)
	}
	return piece
}

// parsePlainly hands the text to the grammar with no change but that of [sanitize].
func parsePlainly(p *Piece) {
	p.nodes, p.limit = p.language.grammar().Parse(nil, sanitize(p.Text))
	readTree(p)
}

// parseInFrame returns the tree of src, which is the piece's text or a rewriting of it, within a frame.
func (p *Piece) parseInFrame(src []byte, f frame) ([]flat.Node, error) {
	if f == (frame{}) {
		return p.language.grammar().Parse(nil, src)
	}
	nodes, err := p.language.grammar().Parse(nil, slices.Concat([]byte(f.above), src, []byte(f.below)))
	inPiece := func(offset uint32) uint32 { return uint32(min(max(int(offset)-len(f.above), 0), len(src))) }
	for i := range nodes {
		nodes[i].Start = inPiece(nodes[i].Start)
		nodes[i].End = inPiece(nodes[i].End)
	}
	return nodes, err
}

// readTree notes the errors, comments and strings in a piece's tree.
func readTree(p *Piece) {
	p.Errors = treeErrors(p)
	p.troublesGrammar = p.troublesGrammar || p.isBroken()
	p.Root().Walk(func(n Node) bool {
		switch kind := n.Kind(); {
		case !n.Named():
			return true
		case kind == "comment" || kind == "line_comment" || kind == "block_comment":
			length := len(strings.TrimRight(n.Text(), "\r\n"))
			p.Comments = append(p.Comments, Span{n.Start(), n.Start() + length})
		case slices.Contains(p.language.stringKinds, kind):
			p.Strings = append(p.Strings, n.Span())
		default:
			return true
		}
		return false
	})
}

// sanitize replaces what no grammar expects: a lone CR becomes LF, and a byte that is not UTF-8
// becomes "_". Offsets stay the same.
func sanitize(src string) []byte {
	out := []byte(src)
	if strings.IndexByte(src, '\r') < 0 && utf8.ValidString(src) {
		return out
	}
	for at, r := range src {
		switch {
		case r == '\r' && (at+1 == len(src) || src[at+1] != '\n'):
			out[at] = '\n'
		case r == utf8.RuneError:
			if _, size := utf8.DecodeRuneInString(src[at:]); size == 1 {
				out[at] = '_'
			}
		}
	}
	return out
}
