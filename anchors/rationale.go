package anchors

import (
	"cmp"
	"fmt"
	"strings"
	"sync"

	"github.com/fixpack/fixpack/internal/words"
)

// unstemmed maps each term of the lexicons back to a word that people can read: messag to message.
var unstemmed = sync.OnceValue(func() map[term]string {
	shortest := map[term]string{}
	for line := range dataLines(englishLexicon + koreanLexicon) {
		for _, word := range words.Split(line) {
			if words.IsKorean(word) {
				continue
			}
			if t := termOf(word); shortest[t] == "" || len(word) < len(shortest[t]) {
				shortest[t] = word
			}
		}
	}
	return shortest
})

// describeMatch says where a word of the request was found, and in what form.
func (r *ranking) describeMatch(c *candidate, m match) string {
	asked, found := r.query.words[m.word].text, m.variant.term
	word := fmt.Sprintf("%q", asked)
	if found != termOf(asked) && string(found) != asked {
		word += fmt.Sprintf(" (as %q)", cmp.Or(unstemmed()[found], string(found)))
	}
	var where []string
	for _, name := range nameDescriptions {
		if m.posting.names&name.kind != 0 {
			where = append(where, name.text)
		}
	}
	for f, description := range fieldDescriptions {
		if field(f) == inCode && c.doc.content != code {
			description = "text"
		}
		if count := m.posting.counts[f]; count > 0 {
			where = append(where, fmt.Sprintf("%s ×%d", description, count))
		}
	}
	return word + " in " + strings.Join(where, ", ")
}

var nameDescriptions = []struct {
	kind nameKind
	text string
}{
	{inName, "its name"},
	{inConstant, "a value that it defines"},
	{inParent, "its parent's name"},
	{inFileName, "the file's name"},
	{inFolder, "the folder's name"},
}

var fieldDescriptions = [fieldCount]string{inCode: "code", inString: "strings", inComment: "comments"}
