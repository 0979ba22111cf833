package anchors

import (
	"cmp"
	"iter"
	"strings"
	"unicode"

	"github.com/fixpack/fixpack/internal/words"
)

// The index knows calls and uses by name alone. It has no types, and follows no imports.

// hashCall stands for a call of a function of that name.
func hashCall(name string) hash { return hashOf(name + "(") }

// hashQualifiedCall stands for a call such as userService.create(). It ignores how the qualifier
// is spelt, so that it also stands for a call into user.service.js, or of a method of UserService.
func hashQualifiedCall(qualifier, name string) hash {
	return hashCall(strings.ToLower(strings.Join(words.List(qualifier), "")) + "." + name)
}

// calls reports whether e calls a function with the name of other. A function with a route is
// called by its framework, so such a call is of a namesake, as crud.create_user is of the route create_user.
func (e *entry) calls(other *entry) bool {
	return e != other && !other.hasRoute && other.identifier != "" && e.references.has(hashCall(other.identifier))
}

// uses reports whether e has a compound name in its own text.
func (e *entry) uses(name string) bool { return e.references.has(hashOf(name)) }

// isCompound reports whether a name has a capital or an underscore, and so is more than a plain word.
func isCompound(name string) bool {
	return strings.ContainsFunc(name, func(r rune) bool { return r == '_' || unicode.IsUpper(r) })
}

func isBranchKeyword(name string) bool {
	switch name {
	case "if", "elif", "case", "for", "while":
		return true
	}
	return false
}

// identifiers yields the identifiers of s with their offsets.
func identifiers(s string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		start := -1 // of the current identifier, if there is one
		for at, r := range s {
			switch {
			case isIdentifierRune(r) && start < 0:
				start = at
			case !isIdentifierRune(r) && start >= 0:
				if !yield(start, s[start:at]) {
					return
				}
				start = -1
			}
		}
		if start >= 0 {
			yield(start, s[start:])
		}
	}
}

// qualifierBefore returns what qualifies the name at an offset: "a" for the b in a.b, a::b or a->b.
// For an expression, as in f().b, it returns "?". It returns "" for a name that stands alone.
func qualifierBefore(s string, at int) string {
	for _, separator := range [...]string{".", "::", "->"} {
		if before, ok := strings.CutSuffix(s[:at], separator); ok {
			return cmp.Or(before[len(strings.TrimRightFunc(before, isIdentifierRune)):], "?")
		}
	}
	return ""
}

// indexReferences records what each anchor calls and uses. A name in a string counts as a use,
// as settings are often looked up that way.
func (b *builder) indexReferences(o *outline, fieldAt func(offset int) field) {
	if o.file == nil {
		return
	}
	regions := regionCursor{regions: o.regions}
	for at, name := range identifiers(o.text) {
		i := regions.at(at)
		if i < 0 {
			continue
		}
		f := fieldAt(at)
		if f == inCode && isBranchKeyword(name) {
			b.doc.entries[i].branches++
		}
		if f != inComment && isCompound(name) {
			b.references[i] = append(b.references[i], hashOf(name))
		}
		if f == inComment || !strings.HasPrefix(o.text[at+len(name):], "(") {
			continue
		}
		qualifier := qualifierBefore(o.text, at)
		if isDefinition := name == b.doc.entries[i].identifier && qualifier == ""; isDefinition {
			continue
		}
		b.references[i] = append(b.references[i], hashCall(name))
		if qualifier != "" {
			b.references[i] = append(b.references[i], hashQualifiedCall(qualifier, name))
		}
	}
}
