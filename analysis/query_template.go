package analysis

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A template is a query rule's message or replacement: texts with a capture between each two.
type template struct {
	texts    []string
	captures []int
}

// parseTemplate also returns the first @name that is no capture, which it keeps as text.
func parseTemplate(s string, captures []string) (t template, unknown string) {
	t.texts = []string{""}
	for {
		before, after, found := strings.Cut(s, "@")
		last := &t.texts[len(t.texts)-1]
		if *last += before; !found {
			return t, unknown
		}
		if capture, length := leadingCapture(after, captures); length > 0 {
			t.texts, t.captures, s = append(t.texts, ""), append(t.captures, capture), after[length:]
			continue
		}
		if name := strings.TrimPrefix(after, "{"); unknown == "" {
			unknown = name[:len(name)-len(strings.TrimLeftFunc(name, isWordRune))]
		}
		*last += "@"
		s = strings.TrimPrefix(after, "@")
	}
}

// leadingCapture finds the longest capture name that s begins with. Names may hold dots,
// so only the query can tell whether "object.close" is one name or a name and a member.
func leadingCapture(s string, captures []string) (index, length int) {
	for i, name := range captures {
		if strings.HasPrefix(s, "{"+name+"}") {
			return i, len(name) + len("{}")
		}
		rest, ok := strings.CutPrefix(s, name)
		if next, _ := utf8.DecodeRuneInString(rest); ok && !isWordRune(next) && len(name) > length {
			index, length = i, len(name)
		}
	}
	return index, length
}

func isWordRune(r rune) bool {
	return r == '_' || r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r))
}

// expand puts newline in the place of the template's own line ends, and leaves those of captures alone.
func (t template) expand(newline string, capture func(index int) string) string {
	lineEnds := func(s string) string { return strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\n", newline) }
	var out strings.Builder
	out.WriteString(lineEnds(t.texts[0]))
	for i, index := range t.captures {
		out.WriteString(capture(index))
		out.WriteString(lineEnds(t.texts[i+1]))
	}
	return out.String()
}
