package anchors

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/fixpack/fixpack/internal/syntax"
)

// A namer derives the names of one file's anchors.
type namer struct {
	stem   string
	scopes []syntax.Scope
	// uses counts how often a name was wanted, by a marker or a scope.
	uses map[string]int
}

func newNamer(s *source, markers []marker) *namer {
	n := &namer{stem: cmp.Or(upperSnake(fileStem(s.path)), "FILE"), scopes: s.scopes, uses: map[string]int{}}
	for _, m := range markers {
		n.uses[m.name] = 1
	}
	return n
}

func fileStem(file string) string {
	return strings.TrimSuffix(path.Base(file), path.Ext(file))
}

func upperSnake(s string) string {
	return strings.ToUpper(strings.Join(wordList(s), "_"))
}

// plain returns the name of a scope or the whole file, where nothing else has it.
func (n *namer) plain(subject int) string {
	if subject == wholeFile {
		return n.stem
	}
	var names []string
	for part := range strings.SplitSeq(n.scopes[subject].Path, ".") {
		name, _, _ := strings.Cut(part, "#") // take does its own numbering
		names = append(names, name)
	}
	return n.stem + "_" + cmp.Or(upperSnake(strings.Join(names, " ")), "UNNAMED")
}

// take returns a name that is unique in the file: run and _run become X_RUN and X_RUN_2.
func (n *namer) take(subject int) string {
	plain := n.plain(subject)
	name := plain
	for n.uses[name] > 0 {
		n.uses[plain]++
		name = plain + "_" + strconv.Itoa(n.uses[plain])
	}
	n.uses[name] = 1
	return name
}

// derives reports whether take could have given name to subject.
func (n *namer) derives(name string, subject int) bool {
	rest, ok := strings.CutPrefix(name, n.plain(subject))
	number, numbered := strings.CutPrefix(rest, "_")
	return ok && (rest == "" || numbered && number != "" && strings.Trim(number, "0123456789") == "")
}

// selectors writes the @@ markers of a file's scopes.
type selectors struct {
	*source
	// counts says how many scopes of a name lie, at any depth, in a scope or the whole file.
	counts map[namedIn]int
}

// topLevel is the Parent of a scope that has none.
const topLevel = -1

type namedIn struct {
	within int
	name   string
}

func newSelectors(s *source) selectors {
	counts := make(map[namedIn]int, len(s.scopes))
	for _, scope := range s.scopes {
		counts[namedIn{topLevel, scope.Name}]++
		for outer := scope.Parent; outer >= 0; outer = s.scopes[outer].Parent {
			counts[namedIn{outer, scope.Name}]++
		}
	}
	return selectors{s, counts}
}

// of returns markers such as "class User", "def validate". Where those would
// select a namesake too, the anchor's name is the only marker.
func (s selectors) of(i int, name string) (markers []string) {
	for ; i >= 0; i = s.scopes[i].Parent {
		scope := s.scopes[i]
		if s.counts[namedIn{scope.Parent, scope.Name}] > 1 {
			return []string{name}
		}
		markers = append(markers, s.definition(scope))
	}
	slices.Reverse(markers)
	return markers
}

// definition returns the keyword that defines a scope, if it has one, and its name.
func (s selectors) definition(scope syntax.Scope) string {
	const longestLeadIn = 80
	header := s.text[scope.Header:min(scope.End, scope.Header+longestLeadIn)]
	for word := range strings.FieldsSeq(header) {
		switch word {
		case "def", "class", "func", "function", "fn", "type", "struct", "enum", "interface", "trait":
			return word + " " + scope.Name
		}
		if strings.HasPrefix(word, scope.Name) {
			break
		}
	}
	return scope.Name
}
