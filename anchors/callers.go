package anchors

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/words"
)

const (
	// maxCalls is how many callers a suggestion lists, and how many tests.
	maxCalls = 5
	// maxCallersRead bounds the search among the callers of a common name, each of which has to be read.
	maxCallersRead = 100
)

// A Call is a place that calls a suggested function or class.
type Call struct {
	// File is the path that was given to [Index.Set].
	File string `json:"file"`
	// Scope is the path of the function that makes the call. It is empty outside any.
	Scope string `json:"scope"`
	// Line is that of its first such call, counted from 1.
	Line int `json:"line"`
}

// An entryInFile is an entry of any file in the index.
type entryInFile struct {
	doc   *document
	index int
}

func (f entryInFile) entry() *entry { return &f.doc.entries[f.index] }

// A callGraph knows, for a few names, who calls them and who defines them.
type callGraph struct {
	files       fileReader
	callers     map[hash][]entryInFile
	definitions map[string]int
}

// newCallGraph goes through the whole index once, for the names of chosen.
func newCallGraph(ix *Index, chosen []*candidate, files fileReader) *callGraph {
	g := &callGraph{files: files, callers: map[hash][]entryInFile{}, definitions: map[string]int{}}
	for _, c := range chosen {
		if name, _ := c.calledAs(); name != "" {
			g.callers[hashCall(name)] = nil
			g.definitions[name] = 0
		}
	}
	wanted := sortedKeys(g.callers)
	for _, doc := range ix.docs {
		for i := range doc.entries {
			e := &doc.entries[i]
			if _, isWanted := g.definitions[e.identifier]; isWanted && !doc.isTest() {
				g.definitions[e.identifier]++
			}
			for _, h := range wanted {
				if e.references.has(h) {
					g.callers[h] = append(g.callers[h], entryInFile{doc, i})
				}
			}
		}
	}
	return g
}

// calledAs returns the name by which e is called, and the class that it is a method of, if any.
// A constructor is called by its class's name.
func (e *entry) calledAs() (name, class string) {
	if e.parent != "" && slices.Contains([]string{"__init__", "constructor", e.parent}, e.identifier) {
		return e.parent, ""
	}
	return e.identifier, e.parent
}

func (doc *document) isTest() bool {
	return slices.ContainsFunc(doc.auxiliaryTerms, func(t term) bool { return t == "test" || t == "spec" || t == "conftest" })
}

// callsOf returns the first few calls of c from outside the tests, and from the tests. Those in its own file come first.
func (g *callGraph) callsOf(c *candidate) (callers, tests []Call) {
	name, _ := c.calledAs()
	found := g.callers[hashCall(name)]
	sortKey := func(f entryInFile) string {
		if f.doc == c.doc {
			return ""
		}
		return f.doc.path
	}
	slices.SortFunc(found, func(a, b entryInFile) int {
		return cmp.Or(cmp.Compare(sortKey(a), sortKey(b)), cmp.Compare(a.index, b.index))
	})
	read := 0
	for _, caller := range found {
		list := &callers
		if caller.doc.isTest() {
			list = &tests
		}
		if len(*list) == maxCalls || caller.entry() == c.entry {
			continue
		}
		mayMean := g.qualifierTest(caller, c)
		if mayMean == nil || read == maxCallersRead {
			continue
		}
		read++
		if line := g.lineOfCall(caller, name, mayMean); line > 0 {
			*list = append(*list, Call{File: caller.doc.path, Scope: caller.entry().Scope, Line: line})
		}
	}
	return callers, tests
}

// lineOfCall returns the first line of the caller's own text that calls name with a qualifier that mayMean accepts, or 0.
func (g *callGraph) lineOfCall(caller entryInFile, name string, mayMean func(qualifier string) bool) int {
	e := caller.entry()
	innermost := innermostByLine(caller.doc.entries)
	for i, content := range g.files.lines(caller.doc.path, e.Line, e.EndLine) {
		line := e.Line + i
		if innermost[line] != caller.index || line == e.signatureLine && e.identifier == name {
			continue
		}
		for at, word := range identifiers(content) {
			if word == name && strings.HasPrefix(content[at+len(word):], "(") && mayMean(qualifierBefore(content, at)) {
				return line
			}
		}
	}
	return 0
}

// qualifierTest returns a test of whether a call of c's name with some qualifier is likely a call of c.
// It returns nil if no call in that caller is. Where the name alone does not tell, a caller is rather left out.
func (g *callGraph) qualifierTest(caller entryInFile, c *candidate) func(qualifier string) bool {
	if familyOf(caller.doc.path) != familyOf(c.doc.path) {
		return nil
	}
	name, class := c.calledAs()
	owners := []string{class, fileStem(c.doc.path), path.Base(path.Dir(c.doc.path))}
	isUnique := g.definitions[name] <= 1
	isNear := caller.doc == c.doc || path.Dir(caller.doc.path) == path.Dir(c.doc.path) && !caller.doc.defines(name)
	knowsClass := class != "" && (caller.entry().parent == class || caller.entry().uses(class))
	isCalledByOwner := func(owner string) bool { return caller.entry().references.has(hashQualifiedCall(owner, name)) }
	if !isUnique && !isNear && !knowsClass && !slices.ContainsFunc(owners, isCalledByOwner) {
		return nil
	}
	// A word such as "get" is also the name of many functions outside the project.
	isDistinct := isUnique && len(words.List(name)) > 1
	return func(qualifier string) bool {
		switch {
		case isDistinct:
			return true
		case qualifier == "":
			return knowsClass && caller.doc == c.doc || class == "" && (isNear || isUnique)
		}
		return knowsClass || slices.ContainsFunc(owners, func(owner string) bool { return hashQualifiedCall(owner, name) == hashQualifiedCall(qualifier, name) })
	}
}

func (doc *document) defines(name string) bool {
	return slices.ContainsFunc(doc.entries, func(e entry) bool { return e.identifier == name })
}

// languageFamilies maps a language to the one whose code it can call.
var languageFamilies = map[string]string{"typescript": "javascript", "tsx": "javascript", "cpp": "c"}

func familyOf(file string) string {
	name := cmp.Or(syntax.Detect(file, ""), unknownLanguage).Name
	return cmp.Or(languageFamilies[name], name)
}
