package anchors

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// How surely a mention means an anchor, where a bare name that matches counts 1.
const (
	qualifiedMention   = 1.6 // Session.send, or shutil.which
	doubtfulMention    = 0.5 // other.send, or _send
	classMention       = 0.3 // its methods are likelier
	constructorMention = 0.3
	laterMention       = 0.85
)

// A mention is a name that a request writes as code: snake_case, a.b, f() or `quoted`.
type mention struct {
	// qualifier is what stands before the name's dot, if anything does.
	qualifier, name string
	// weight falls after the first mention, which is the usual subject of a request.
	weight float64
}

func findMentions(request string) (mentions []mention) {
	weight := 1.0
	for _, code := range patterns().code.FindAllString(request, mostConcepts) {
		code, _, _ = strings.Cut(code, "(")
		parts := strings.FieldsFunc(code, func(r rune) bool { return !isWordRune(r) && r != '_' || isHangul(r) })
		if len(parts) == 0 {
			continue
		}
		m := mention{name: parts[len(parts)-1], weight: weight}
		if len(parts) > 1 {
			m.qualifier = parts[len(parts)-2]
		}
		mentions, weight = append(mentions, m), laterMention
	}
	return mentions
}

// scoreMentions rewards an anchor that the request names, or whose class or file it names.
func (r *ranking) scoreMentions(t *tally, c *candidate) {
	var itself, holder float64
	var holderName string
	for _, m := range r.mentions {
		itself = max(itself, m.weight*m.fit(c))
		for _, name := range []string{m.name, m.qualifier} {
			if name != "" && name == c.owner && m.weight > holder {
				holder, holderName = m.weight, name
			}
		}
		if base := path.Base(c.doc.path); m.qualifier != "" && m.qualifier+"."+m.name == base && m.weight > holder {
			holder, holderName = m.weight, base
		}
	}
	t.add(mentionPoints*itself, because("the request names it"))
	t.add(holderPoints*holder, func() string { return fmt.Sprintf("the request names %q, which holds it", holderName) })
}

// fit says how surely m means c, as a multiple of a plain match of names.
func (m mention) fit(c *candidate) float64 {
	switch {
	case m.name == c.Name && strings.Contains(c.Name, "_"):
		return qualifiedMention
	case m.name == c.owner && isConstructor(c):
		return constructorMention
	case m.name == c.identifier && c.holdsScopes:
		return classMention
	case m.name != c.identifier:
		if strings.TrimLeft(m.name, "_") == strings.TrimLeft(c.identifier, "_") {
			return doubtfulMention
		}
		return 0
	case m.qualifier == "":
		return 1
	case m.qualifier == c.owner, c.owner == "" && c.doc.isModule(m.qualifier):
		return qualifiedMention
	}
	return doubtfulMention
}

func isConstructor(c *candidate) bool {
	return c.owner != "" && slices.Contains([]string{"__init__", "__new__", "constructor", "new", c.owner}, c.identifier)
}

// isModule reports whether code would put name before a dot to reach what the file defines.
func (d *document) isModule(name string) bool {
	return name == fileStem(d.path) || name == path.Base(path.Dir(d.path))
}
