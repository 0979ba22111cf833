package anchors

import (
	"hash/fnv"
	"path"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/syntax"
)

// A document is what the index keeps of one file. It holds none of the file's text.
type document struct {
	path    string
	entries []entry
	terms   []term
	// sidelines are the words of the path that mark a test, an example or the like.
	sidelines []term
	generated bool
}

// An entry is what the index keeps of one anchor.
type entry struct {
	Anchor
	// identifier and owner are the scope's name and its parent's, as they are written.
	identifier, owner string
	// name is the anchor's name, less what its file and its parents contribute.
	name []term
	// constants are the names of the values that it defines outside any function.
	constants [][]term
	// length and codeLength count the words of its own text, and those that are code.
	length, codeLength int
	// pairs are sorted hashes of the terms that stand side by side in it.
	pairs       []uint32
	holdsScopes bool
}

// A field is a kind of text.
type field uint8

const (
	inCode field = iota
	inString
	inComment
	fieldCount
)

// A label is a way for a term to name an anchor, as opposed to occurring in it.
type label uint8

const (
	inName label = 1 << iota
	inConstant
	inOwner
	inFileName
	inFolder
	inCaller
)

// A hit says how one term occurs in one anchor.
type hit struct {
	doc    *document
	entry  int32
	counts [fieldCount]uint8
	labels label
}

// A builder turns one file into a document and its hits.
type builder struct {
	*document
	*thesaurus
	hits map[term][]hit
	// slots locates each anchor's hit in hits.
	slots map[slot]int
	// known remembers the terms of each word, as stemming is slow.
	known map[string][]term
}

type slot struct {
	term  term
	entry int
}

func newBuilder(file string) *builder {
	return &builder{&document{path: file}, loadThesaurus(), map[term][]hit{}, map[slot]int{}, map[string][]term{}}
}

func buildDocument(file, src string) *builder {
	b := newBuilder(file)
	if !syntax.Detect(file, src).HasScopes() && !strings.Contains(src, keyword) {
		return b
	}
	o := readOutline(file, src)
	for _, r := range o.regions {
		b.addRegion(o, r)
	}
	b.generated = isGenerated(src)
	if len(o.regions) > 0 {
		b.readText(o)
		b.readConstants(o)
		b.readCalls(o)
	}
	return b.finish()
}

// isGenerated looks for the two notices that generators have agreed on.
func isGenerated(src string) bool {
	const longestHeader = 500
	header := src[:min(len(src), longestHeader)]
	return strings.Contains(header, "DO NOT EDIT") || strings.Contains(header, "@generated")
}

func (b *builder) addRegion(o *outline, r region) {
	e := entry{Anchor: r.Anchor}
	e.Name, e.Scope = strings.Clone(e.Name), strings.Clone(e.Scope)
	e.Markers = strings.FieldsFunc(strings.Clone(strings.Join(e.Markers, "\n")), func(r rune) bool { return r == '\n' })
	name, owners := strings.TrimPrefix(e.Name, o.names.stem+"_"), e.Scope
	if r.subject >= 0 {
		parts := strings.Split(e.Scope, ".")
		e.identifier, _, _ = strings.Cut(parts[len(parts)-1], "#")
		if owners = strings.Join(parts[:len(parts)-1], " "); owners != "" {
			e.owner = parts[len(parts)-2]
		}
		e.holdsScopes = o.scopes[r.subject].Kind == syntax.Class
		if !r.Marked || o.isDerivable(r) {
			name = ""
		}
		name += " " + e.identifier
	}
	b.addEntry(e, name, owners)
}

// addEntry adds an anchor with the words of its name, its parents' names and its path.
func (b *builder) addEntry(e entry, name, owners string) {
	e.name = b.termsOf(name)
	for i := 1; i < len(e.name); i++ {
		e.pairs = append(e.pairs, hashPair(e.name[i-1], e.name[i]))
	}
	b.entries = append(b.entries, e)
	i := len(b.entries) - 1
	b.label(i, e.name, inName)
	b.label(i, b.termsOf(owners), inOwner)
	b.label(i, b.termsOf(fileStem(b.path)), inFileName)
	b.label(i, b.termsOf(path.Dir(b.path)), inFolder)
}

func (b *builder) label(entry int, terms []term, how label) {
	for _, t := range terms {
		b.hit(t, entry).labels |= how
	}
}

func (b *builder) hit(t term, entry int) *hit {
	i, ok := b.slots[slot{t, entry}]
	if !ok {
		i = len(b.hits[t])
		b.slots[slot{t, entry}] = i
		b.hits[t] = append(b.hits[t], hit{doc: b.document, entry: int32(entry)})
	}
	return &b.hits[t][i]
}

func (b *builder) finish() *builder {
	for t := range b.hits {
		b.terms = append(b.terms, t)
	}
	for i := range b.entries {
		e := &b.entries[i]
		slices.Sort(e.pairs)
		e.pairs = slices.Clone(slices.Compact(e.pairs))
	}
	b.sidelines = b.findSidelines()
	return b
}

// findSidelines looks at whole folder names, and at the ends of the file's: test_x, x.spec.
func (b *builder) findSidelines() (found []term) {
	var marks []term
	for folder := range strings.SplitSeq(path.Dir(b.path), "/") {
		if terms := b.termsOf(folder); len(terms) > 0 {
			marks = append(marks, terms[len(terms)-1])
		}
	}
	if name := b.termsOf(fileStem(b.path)); len(name) > 0 {
		if last := name[len(name)-1]; strings.Contains(fileStem(b.path), ".") || last == "test" || last == "conftest" {
			marks = append(marks, last)
		}
		if name[0] == "test" {
			marks = append(marks, name[0])
		}
	}
	for _, mark := range marks {
		if b.roles[mark]&sideline != 0 && !slices.Contains(found, mark) {
			found = append(found, mark)
		}
	}
	return found
}

// termsOf returns the terms of a name.
func (b *builder) termsOf(name string) (terms []term) {
	b.eachTerm(name, func(_ int, t term) { terms = append(terms, t) })
	return terms
}

// eachTerm calls visit with the terms of s and the offsets of their words.
func (b *builder) eachTerm(s string, visit func(offset int, t term)) {
	var pending term
	pendingAt := 0
	for at, word := range words(s) {
		if len(word) <= len("down") && pending != "" {
			if joined, ok := b.phrasal(pending, strings.ToLower(word)); ok {
				pending = joined
				continue
			}
		}
		if pending != "" {
			visit(pendingAt, pending)
		}
		pending, pendingAt = "", at
		if terms := b.termsOfWord(word); len(terms) > 0 {
			for _, t := range terms[:len(terms)-1] {
				visit(at, t)
			}
			pending = terms[len(terms)-1]
		}
	}
	if pending != "" {
		visit(pendingAt, pending)
	}
}

// termsOfWord translates Korean, so that a request in either language finds it.
func (b *builder) termsOfWord(word string) []term {
	terms, ok := b.known[word]
	if ok {
		return terms
	}
	if lower := strings.ToLower(word); isKorean(word) {
		for _, s := range loadKorean().stems(word) {
			if !s.known {
				terms = append(terms, term(s.korean))
			} else if len(s.english) > 0 {
				terms = append(terms, termOf(s.english[0]))
			}
		}
	} else if len(word) <= longestTerm && b.fillers[lower] == 0 {
		terms = []term{termOf(lower)}
	}
	b.known[word] = terms
	return terms
}

// hashPair ignores order: a "failed login" is what "login failed" reports.
func hashPair(a, b term) uint32 {
	h := fnv.New32a()
	h.Write([]byte(min(a, b) + " " + max(a, b)))
	return h.Sum32()
}
