package anchors

import (
	"path"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/codec"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/syntax/datafile"
	"github.com/fixpack/fixpack/internal/text"
)

// A builder turns one file into a document.
type builder struct {
	doc       *document
	tokenizer tokenizer
	postings  map[term][]posting
	// postingIndex says where in postings[term] each anchor's posting is.
	postingIndex map[postingKey]int
	// references has, for each entry, what becomes its set of that name.
	references [][]hash
}

type postingKey struct {
	term  term
	entry int
}

func newBuilder(file string) *builder {
	return &builder{
		doc:          &document{path: file},
		tokenizer:    newTokenizer(),
		postings:     map[term][]posting{},
		postingIndex: map[postingKey]int{},
	}
}

func buildDocument(file, src string) *document {
	b := newBuilder(file)
	if src == "" || len(src) > text.MaxSource || text.IsBinary(src) {
		return b.doc
	}
	if !IsOutlined(file) && !syntax.Detect(file, src).HasScopes() && !strings.Contains(src, markerKeyword) {
		return b.doc
	}
	o := readOutline(file, src)
	switch {
	case o.language.HasHashHeadings:
		b.doc.content = documentation
	case datafile.HasKeys(file):
		b.doc.content = configuration
	}
	for _, r := range o.regions {
		b.addRegion(o, r)
	}
	b.doc.generated = hasGeneratedNotice(src) || isLockFile(file)
	// A lock file is all names of packages and hashes, and nobody edits one.
	if len(o.regions) > 0 && !isLockFile(file) {
		fieldAt := o.fieldFinder()
		b.indexText(o, fieldAt)
		b.indexConstants(o, fieldAt)
		b.indexReferences(o, fieldAt)
	}
	return b.finish()
}

// isLockFile reports whether a file is named as poetry.lock and package-lock.json are.
func isLockFile(file string) bool {
	return path.Ext(file) == ".lock" || strings.HasSuffix(fileStem(file), "-lock") && datafile.HasKeys(file)
}

// hasGeneratedNotice reports whether src begins with one of the two notices that code generators commonly write.
func hasGeneratedNotice(src string) bool {
	const maxHeaderBytes = 500
	header := src[:min(len(src), maxHeaderBytes)]
	return strings.Contains(header, "DO NOT EDIT") || strings.Contains(header, "@generated")
}

func (b *builder) addRegion(o *outline, r region) {
	e := entry{Anchor: detach(r.Anchor)}
	name := strings.TrimPrefix(e.Name, o.namer.fileName+"_")
	if e.Kind == Heading || e.Kind == Key {
		e.signatureLine = e.Line
		e.signatureEndLine = e.Line
		titles := strings.Split(e.Scope, headingSeparator)
		b.addEntry(e, titles[len(titles)-1], strings.Join(titles[:len(titles)-1], " "))
		return
	}
	if r.subject == wholeFile || r.subject == block {
		b.addEntry(e, name, e.Scope)
		return
	}
	parts := strings.Split(e.Scope, ".")
	parents := parts[:len(parts)-1]
	e.identifier, _, _ = strings.Cut(parts[len(parts)-1], "#")
	if len(parents) > 0 {
		e.parent = parents[len(parents)-1]
	}
	scope := o.scopes[r.subject]
	e.signatureLine = o.lines.Line(scope.Header) + 1
	e.signatureEndLine = o.lines.Line(max(scope.Header, scope.Body-1)) + 1
	// A derived name only repeats the scope's path. One that a person chose adds words.
	if !r.Marked || o.hasDerivedName(r) {
		name = ""
	}
	b.addEntry(e, name+" "+e.identifier, strings.Join(parents, " "))
}

// detach copies an anchor's strings. They may be slices of the file's text, and would keep all of it in memory.
func detach(a Anchor) Anchor {
	a.Name = strings.Clone(a.Name)
	a.Scope = strings.Clone(a.Scope)
	markers := strings.Clone(strings.Join(a.Markers, "\n"))
	a.Markers = strings.FieldsFunc(markers, func(r rune) bool { return r == '\n' })
	return a
}

// addEntry adds an anchor, and indexes the words of its name, its parents' names and its path.
func (b *builder) addEntry(e entry, name, parents string) {
	e.nameTerms = b.tokenizer.terms(name)
	e.nameRoles = b.tokenizer.thesaurus.rolesOf(e.nameTerms)
	b.references = append(b.references, nil)
	i := len(b.doc.entries)
	b.doc.entries = append(b.doc.entries, e)
	b.addName(i, inName, e.nameTerms)
	b.addName(i, inParent, b.tokenizer.terms(parents))
	b.addName(i, inFileName, b.tokenizer.terms(fileStem(b.doc.path)))
	b.addName(i, inFolder, b.tokenizer.terms(path.Dir(b.doc.path)))
}

// addName records that terms are in one of the names that describe an entry.
func (b *builder) addName(entry int, kind nameKind, terms []term) {
	for _, t := range terms {
		b.postingFor(t, entry).names |= kind
	}
}

// postingFor returns the posting of a term in an entry, and adds one if there is none.
func (b *builder) postingFor(t term, entry int) *posting {
	key := postingKey{t, entry}
	i, ok := b.postingIndex[key]
	if !ok {
		i = len(b.postings[t])
		b.postingIndex[key] = i
		b.postings[t] = append(b.postings[t], posting{entry: int32(entry)})
	}
	return &b.postings[t][i]
}

// finish completes the document, once all of its entries and postings have been added.
func (b *builder) finish() *document {
	var table codec.Encoder
	for _, t := range sortedKeys(b.postings) {
		table.Text(string(t))
		table.Text(string(encodePostings(b.postings[t])))
	}
	b.doc.table = string(table)
	for i := range b.doc.entries {
		b.doc.entries[i].references = newHashSet(b.references[i])
	}
	b.doc.auxiliaryTerms = b.findAuxiliaryTerms()
	nearestNames := path.Base(path.Dir(b.doc.path)) + " " + fileStem(b.doc.path)
	b.doc.pathRoles = b.tokenizer.thesaurus.rolesOf(b.tokenizer.terms(nearestNames))
	return b.doc
}

// findAuxiliaryTerms returns the words of the path that mark a test, an example or the like.
// It looks at the last word of each folder's name, and for file names such as test_x.py,
// x_test.go and x.spec.ts.
func (b *builder) findAuxiliaryTerms() (found []term) {
	var candidates []term
	for folder := range strings.SplitSeq(path.Dir(b.doc.path), "/") {
		if terms := b.tokenizer.terms(folder); len(terms) > 0 {
			candidates = append(candidates, terms[len(terms)-1])
		}
	}
	name := fileStem(b.doc.path)
	if terms := b.tokenizer.terms(name); len(terms) > 0 {
		first, last := terms[0], terms[len(terms)-1]
		if strings.Contains(name, ".") || last == "test" || last == "conftest" {
			candidates = append(candidates, last)
		}
		if first == "test" {
			candidates = append(candidates, first)
		}
	}
	for _, t := range candidates {
		roles := b.tokenizer.thesaurus.roles[t]
		// A document in docs/ is where it belongs.
		isAtHome := roles&aboutProse != 0 && b.doc.content == documentation
		if roles&auxiliary != 0 && !isAtHome && !slices.Contains(found, t) {
			found = append(found, t)
		}
	}
	return found
}
