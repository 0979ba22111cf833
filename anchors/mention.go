package anchors

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/words"
)

// A mention is a name that a request writes as code: snake_case, a.b, f() or `quoted`.
type mention struct {
	// qualifier is what stands before the name's dot, if anything does.
	qualifier, name string
}

func findMentions(request string) (mentions []mention) {
	for _, code := range patterns().code.FindAllString(request, maxQueryWords) {
		code, _, _ = strings.Cut(code, "(")
		parts := strings.FieldsFunc(code, func(r rune) bool { return !isIdentifierRune(r) || words.IsHangul(r) })
		if len(parts) == 0 {
			continue
		}
		m := mention{name: parts[len(parts)-1]}
		if len(parts) > 1 {
			m.qualifier = parts[len(parts)-2]
		}
		mentions = append(mentions, m)
	}
	return mentions
}

// scoreMentions rewards an anchor that the request names, one that uses what it names, and one whose class or file it names.
func (r *ranking) scoreMentions(card *scorecard, c *candidate) {
	var isNamed bool
	var used, container string
	for _, m := range r.query.mentions {
		switch {
		case m.names(c):
			isNamed = true
		case c.uses(m.name) || c.references.has(hashCall(m.name)):
			used = m.name
		}
		container = cmp.Or(container, m.containerOf(c))
	}
	if isNamed {
		card.add(namedPoints, because("the request names it"))
	}
	if used != "" {
		card.add(usesNamedPoints, func() string { return fmt.Sprintf("the request names %q, which it uses", used) })
	}
	if container != "" {
		card.add(containerNamedPoints, func() string { return fmt.Sprintf("the request names %q, which holds it", container) })
	}
}

// names reports whether m is the name of c. That of a class does not count, as one of its methods is likelier meant.
func (m mention) names(c *candidate) bool {
	if m.name == c.Name && strings.Contains(c.Name, "_") {
		return true
	}
	name := strings.TrimLeft(m.name, "_")
	return c.Kind == Function && name != "" && name == strings.TrimLeft(c.identifier, "_")
}

// containerOf returns the name of c's parent, module or file if m names that, and otherwise "".
func (m mention) containerOf(c *candidate) string {
	switch {
	case c.parent != "" && (m.name == c.parent || m.qualifier == c.parent):
		return c.parent
	case m.namesFile(c.doc):
		return path.Base(c.doc.path)
	case m.name == c.identifier && c.parent == "" && c.doc.isModule(m.qualifier):
		return m.qualifier
	}
	return ""
}

// namesFile reports whether m is a file's name with its extension.
func (m mention) namesFile(doc *document) bool {
	return m.qualifier != "" && strings.HasSuffix(doc.path, "."+m.name) && m.qualifier == fileStem(doc.path)
}

func (r *ranking) isFileNamed(c *candidate) bool {
	return slices.ContainsFunc(r.query.mentions, func(m mention) bool { return m.namesFile(c.doc) })
}

// isModule reports whether name is the file's or its folder's, as shutil is in shutil.which.
func (doc *document) isModule(name string) bool {
	return name == fileStem(doc.path) || name == path.Base(path.Dir(doc.path))
}
