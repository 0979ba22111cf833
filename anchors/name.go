package anchors

import (
	"cmp"
	"path"
	"strconv"
	"strings"

	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/words"
)

// A namer derives the names of one file's anchors.
type namer struct {
	// fileName is the name of the whole file's anchor, with which all derived names begin.
	fileName string
	scopes   []syntax.Scope
	// uses counts how often a name was wanted, by a marker or a scope.
	uses map[string]int
}

func newNamer(s *source, markers []marker) *namer {
	n := &namer{fileName: cmp.Or(upperSnake(fileStem(s.path)), "FILE"), scopes: s.scopes, uses: map[string]int{}}
	for _, m := range markers {
		n.uses[m.name] = 1
	}
	return n
}

// avoidWordsOf keeps the namer from giving a name that is a word of text, such as the variable
// APP_NAME in app.yaml. In a patch, that marker would mean the line that has the word.
func (n *namer) avoidWordsOf(text string) {
	prefix := n.fileName + "_"
	if !strings.Contains(text, prefix) {
		return
	}
	for _, word := range identifiers(text) {
		if strings.HasPrefix(word, prefix) {
			n.uses[word] = max(n.uses[word], 1)
		}
	}
}

// fileStem returns a file's name without its folder and its extension.
func fileStem(file string) string {
	return strings.TrimSuffix(path.Base(file), path.Ext(file))
}

func upperSnake(s string) string {
	return strings.ToUpper(strings.Join(words.List(s), "_"))
}

// baseName returns the name for a scope or the whole file, without the number that a repeated name gets.
func (n *namer) baseName(subject int) string {
	if subject == wholeFile {
		return n.fileName
	}
	var names []string
	for part := range strings.SplitSeq(n.scopes[subject].Path, ".") {
		name, _, _ := strings.Cut(part, "#") // assign does its own numbering
		names = append(names, name)
	}
	return n.qualify(strings.Join(names, " "))
}

// qualify returns the file's name followed by the words of s.
func (n *namer) qualify(s string) string { return n.fileName + "_" + cmp.Or(upperSnake(s), "UNNAMED") }

// assign gives subject a name that is unique in the file: run and _run become X_RUN and X_RUN_2.
func (n *namer) assign(subject int) string { return n.unique(n.baseName(subject)) }

// unique returns base, with a number after it if it is taken.
func (n *namer) unique(base string) string {
	name := base
	for n.uses[name] > 0 {
		n.uses[base]++
		name = base + "_" + strconv.Itoa(n.uses[base])
	}
	n.uses[name] = 1
	return name
}

// couldAssign reports whether assign could have given name to subject.
func (n *namer) couldAssign(name string, subject int) bool {
	rest, ok := strings.CutPrefix(name, n.baseName(subject))
	if !ok || rest == "" {
		return ok
	}
	number, ok := strings.CutPrefix(rest, "_")
	return ok && number != "" && strings.Trim(number, "0123456789") == ""
}
