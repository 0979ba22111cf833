package syntax

import (
	"cmp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/fixpack/fixpack/internal/lazy"
)

// A ScopeKind tells functions from what holds them.
type ScopeKind int

// The kinds of scope. Class also stands for a type, an impl block or a namespace.
const (
	Function ScopeKind = iota + 1
	Class
)

// A Scope is a named definition.
type Scope struct {
	// Name is the definition's own: "fetch".
	Name string
	// Path is unique in the file and holds no position: "Client.fetch", or "Client.fetch#2" for a repeat.
	Path string
	// Kind tells a function from a class.
	Kind ScopeKind
	// Parent is the index of the enclosing scope, or -1.
	Parent int
	// Start is the offset of the first decorator or attribute, or else the same as Header.
	Start int
	// Header is the offset at which the definition itself begins.
	Header int
	// Body is the offset just past the ':' or '{' that ends the signature.
	Body int
	// End is the offset just past the definition.
	End int

	// owner is the type that a method defined outside it belongs to.
	owner string
}

// maxScopeDepth keeps the total length of paths linear in absurdly nested input.
const maxScopeDepth = 64

// Scopes returns the file's scopes in source order. The caller must not change them.
func (f *File) Scopes() []Scope {
	f.scopesOnce.Do(func() {
		f.scopes = joinScopes(f.Parts)
		if earlier := f.named.Load(); earlier == nil || !copyPaths(f.scopes, *earlier) {
			nameScopes(f.scopes)
		}
		f.named.Store(new(f.scopes))
	})
	return f.scopes
}

// ScopeAt returns the index of the innermost of scopes that holds offset, or -1.
func ScopeAt(scopes []Scope, offset int) int {
	i := sort.Search(len(scopes), func(i int) bool { return scopes[i].Start > offset }) - 1
	for i >= 0 && offset >= scopes[i].End {
		i = scopes[i].Parent
	}
	return i
}

// EnclosingNames returns the paths of the innermost function and the innermost class that hold offset. Either may be "".
func EnclosingNames(scopes []Scope, offset int) (function, class string) {
	for i := ScopeAt(scopes, offset); i >= 0; i = scopes[i].Parent {
		if scopes[i].Kind == Function {
			function = cmp.Or(function, scopes[i].Path)
		} else {
			class = cmp.Or(class, scopes[i].Path)
		}
	}
	return function, class
}

// Scopes returns the scopes within the piece, without their paths.
func (p *Piece) Scopes() []Scope { return p.scopes }

// joinScopes gathers the scopes of all parts, with offsets in the file. A method that was parsed
// as a piece of its own gets its class as its parent, and extends that class's end.
func joinScopes(parts []Part) []Scope {
	count := 0
	for _, part := range parts {
		count += len(part.scopes)
	}
	all := make([]Scope, 0, count)
	class := -1 // the index of the class that a member piece would continue
	isAbstract := false
	for i, part := range parts {
		base := len(all)
		switch {
		case !part.Member:
			class = -1
		case class < 0:
		case part.frame.above == "" && i+1 < len(parts) && parts[i+1].Member:
			all[class].End = parts[i+1].Offset // it goes on, so a keystroke need not look into this piece's tree
		default:
			all[class].End = part.Offset + part.endOfMembers(isAbstract)
		}
		for _, s := range part.scopes {
			s.Start += part.Offset
			s.Header += part.Offset
			s.Body += part.Offset
			s.End += part.Offset
			if s.Parent >= 0 {
				s.Parent += base
			} else if class >= 0 && s.Start < all[class].End {
				s.Parent = class
			}
			all = append(all, s)
		}
		if opened := part.openClass(); opened >= 0 {
			class = base + opened
			isAbstract = part.Root().At(part.scopes[opened].Body-1).Parent().Parent().Kind() == "abstract_class_declaration"
		}
	}
	return all
}

// endOfMembers returns how far into a member piece its class reaches.
func (p *Piece) endOfMembers(isAbstract bool) int {
	switch class := p.Root().First(); {
	case p.frame.above == "":
		return p.Root().End()
	case p.frame.below != "" && p.isBroken():
		return len(p.Text)
	case class.Kind() != "class_declaration":
		return p.Root().End()
	case isAbstract: // the grammar counts a comment after the brace as part of any other class
		return class.Field("body").End()
	default: // it is the frame's class, after which other statements may follow
		return class.End()
	}
}

// openClass returns the index of the scope that a member piece after this one would continue, or -1 if it has none.
func (p *Piece) openClass() int {
	if p.language.frameOf == nil {
		if !p.Member && len(p.scopes) > 0 && p.scopes[0].Kind == Class {
			return 0
		}
		return -1
	}
	if p.frame.below == "" {
		return -1
	}
	// The frame closes that class, so it ends with the piece.
	return slices.IndexFunc(p.scopes, func(s Scope) bool { return s.Kind == Class && s.End == len(p.Text) })
}

// copyPaths gives scopes the paths of earlier ones, if they have the same names and nest alike.
// Most edits leave them so, and to name them anew would be a fifth of a keystroke in a long file.
func copyPaths(scopes, earlier []Scope) bool {
	if len(scopes) != len(earlier) {
		return false
	}
	for i := range scopes {
		s, e := &scopes[i], &earlier[i]
		if s.Name != e.Name || s.owner != e.owner || s.Parent != e.Parent {
			return false
		}
		s.Path = e.Path
	}
	return true
}

// nameScopes sets the Path of each scope.
func nameScopes(scopes []Scope) {
	seen := make(map[string]int, len(scopes))
	for i := range scopes {
		s := &scopes[i]
		s.Path = s.Name
		if s.owner != "" {
			s.Path = s.owner + "." + s.Path
		}
		if s.Parent >= 0 {
			s.Path = scopes[s.Parent].Path + "." + s.Path
		}
		seen[s.Path]++
		if seen[s.Path] > 1 {
			s.Path += "#" + strconv.Itoa(seen[s.Path])
		}
	}
}

// A scopeReader returns the scope that a node defines, or one with no name.
type scopeReader func(Node) Scope

func findScopes(p *Piece, read scopeReader) []Scope {
	var scopes []Scope
	var open []int // the scopes around the node, outermost first
	for i := range p.nodes {
		// A definition has at least a keyword, a name and a body.
		if int(p.nodes[i].After)-i < 3 {
			continue
		}
		s := read(Node{p, int32(i)})
		if s.Name == "" {
			continue
		}
		for len(open) > 0 && scopes[open[len(open)-1]].End <= s.Header {
			open = open[:len(open)-1]
		}
		s.Parent = -1
		if len(open) > 0 {
			s.Parent = open[len(open)-1]
		}
		if len(open) < maxScopeDepth {
			open = append(open, len(scopes))
			scopes = append(scopes, s)
		}
	}
	return scopes
}

var repeatNumber = lazy.Regexp(`#\d+`)

// WithoutRepeatNumbers turns the path "A#2.f#3" into "A.f". Those numbers tell a second
// definition of a name from the first, and shift when another is added above.
func WithoutRepeatNumbers(path string) string {
	if !strings.Contains(path, "#") {
		return path
	}
	return repeatNumber().ReplaceAllString(path, "")
}
