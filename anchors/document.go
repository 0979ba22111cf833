package anchors

import (
	"cmp"
	"iter"

	"github.com/fixpack/fixpack/internal/codec"
)

// A document is what the index keeps of one file. It holds none of the file's text.
type document struct {
	path    string
	entries []entry
	// table has each of the file's terms with its postings. It stays encoded, as that takes
	// a fraction of the memory, and a query reads the postings of only a few terms.
	table string
	// auxiliaryTerms are the words of the path that mark the file as a test, an example or the like.
	auxiliaryTerms []term
	// pathRoles are the roles of the words in the names of the file and of its own folder.
	pathRoles role
	content   content
	generated bool
	// omission says why some of the file's anchors are left out. It is usually empty.
	omission string
}

// A content is what a file holds.
type content uint8

const (
	code content = iota
	documentation
	configuration
)

// terms yields each term of the file with its postings.
func (doc *document) terms() iter.Seq2[term, postingList] {
	return func(yield func(term, postingList) bool) {
		for d := (codec.Decoder{Rest: doc.table}); d.Rest != ""; {
			if !yield(term(d.Text()), postingList(d.Text())) {
				return
			}
		}
	}
}

// An entry is what the index keeps of one anchor. An anchor's own text is its text
// without that of the anchors inside it.
type entry struct {
	Anchor
	// identifier is the scope's name as the code writes it, and parent is that of the scope around it.
	identifier, parent string
	// signatureLine and signatureEndLine are the lines, from 1, of its signature, heading or key. They are 0 if it has none.
	signatureLine, signatureEndLine int
	// nameTerms are the terms of the anchor's name, without those of its file and its parents.
	nameTerms []term
	// nameRoles are the roles of those terms.
	nameRoles role
	// hasRoute says that a decorator or an annotation gives the function a URL, as @app.route("/login") does.
	hasRoute bool
	// constants are the names that it assigns outside any function.
	constants []constant
	// length counts the terms in its own text, and branches its conditions and loops.
	length, branches int
	// references has the names that its own text calls, and the compound names that it uses.
	references hashSet
}

// label returns what a sentence calls the anchor.
func (e *entry) label() string { return cmp.Or(e.Scope, e.Name) }

// A constant is a name that is given a value outside any function.
type constant struct {
	name  string
	terms []term
	// isNumber says that its value has a number in it.
	isNumber bool
}

// A posting records how one term occurs in one anchor.
type posting struct {
	// entry is the anchor's index in its document's entries.
	entry int32
	// counts says how often the term is in each field of the anchor's own text, up to 255.
	counts [fieldCount]uint8
	// names is the set of the names, of and around the anchor, that have the term.
	names nameKind
}

// A postingList is the postings of one term in one file, encoded.
type postingList string

func encodePostings(postings []posting) postingList {
	var e codec.Encoder
	for _, p := range postings {
		e.Int(int(p.entry))
		e.Int(int(p.names))
		for _, count := range p.counts {
			e.Int(int(count))
		}
	}
	return postingList(e)
}

// all yields the postings. It passes over any that is not for one of that many entries, which only damage could cause.
func (list postingList) all(entries int) iter.Seq[posting] {
	return func(yield func(posting) bool) {
		for d := (codec.Decoder{Rest: string(list)}); d.Rest != ""; {
			p := posting{entry: int32(d.Int()), names: nameKind(d.Int())}
			for f := range p.counts {
				p.counts[f] = uint8(d.Int())
			}
			if int(p.entry) < entries && !yield(p) {
				return
			}
		}
	}
}

// A field is a kind of text.
type field uint8

const (
	inCode field = iota
	inString
	inComment
	fieldCount
)

// A nameKind is one of the names that describe an anchor, or a set of them.
type nameKind uint8

const (
	inName     nameKind = 1 << iota // its own
	inConstant                      // that of a value which it defines
	inParent
	inFileName
	inFolder

	inPath = inFileName | inFolder
)
