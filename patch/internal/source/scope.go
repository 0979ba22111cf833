package source

import (
	"slices"
	"sort"
	"strings"

	"github.com/fixpack/fixpack/internal/syntax"
)

// scopes returns the file's definitions, and parses the file on first use. A file with no grammar has none.
func (f *File) scopes() []syntax.Scope {
	if !f.Language.HasScopes() {
		return nil
	}
	if f.tree == nil {
		f.tree = syntax.Parse(f.Language, f.Body)
	}
	return f.tree.Scopes()
}

// scopesNamed returns the indices of the scopes of that name.
func (f *File) scopesNamed(name string) (named []int) {
	// For a few markers, a linear search is quicker than building the map.
	const fewMarkers = 16
	if f.scopesByName == nil && len(f.markerCache) > fewMarkers {
		f.scopesByName = map[string][]int{}
		for i, s := range f.scopes() {
			f.scopesByName[s.Name] = append(f.scopesByName[s.Name], i)
		}
	}
	if f.scopesByName != nil {
		return f.scopesByName[name]
	}
	scopes := f.scopes()
	for i := range scopes {
		if scopes[i].Name == name {
			named = append(named, i)
		}
	}
	return named
}

// firstByte returns the offset of a line's first character that is not indentation.
func (f *File) firstByte(line int) int {
	content := f.Line(line)
	return f.Offset(line) + len(content) - len(strings.TrimLeft(content, " \t"))
}

// inCommentOrString reports whether offset lies in a comment, and whether in a string.
func (f *File) inCommentOrString(offset int) (comment, literal bool) {
	f.scopes() // parses the file, if it has a grammar
	if f.tree == nil {
		return false, false
	}
	part := f.tree.Parts[f.tree.PartAt(offset)]
	return syntax.Covers(part.Comments, offset-part.Offset), syntax.Covers(part.Strings, offset-part.Offset)
}

// StartsInString reports whether a line begins inside a string that an earlier line opened.
func (f *File) StartsInString(line int) bool {
	if line == 0 {
		return false
	}
	_, literal := f.inCommentOrString(f.Offset(line) - 1)
	return literal
}

// scopeRegion returns the lines of a scope, with the comments that belong to it.
func (f *File) scopeRegion(i int) Region {
	s := f.scopes()[i]
	r := Region{Range: Range{f.LineOf(s.Start), f.LineOf(s.End-1) + 1}, Header: f.LineOf(s.Header), Body: f.LineOf(s.Body-1) + 1, scope: i}
	depth := f.depth(r.Header)
	// After a syntax error the parser may lose count of the braces, and take in the next definition.
	if f.isBrokenAt(r.Header) && strings.HasSuffix(f.Body[:s.Body], "{") {
		for line := r.Body; line < r.End; line++ {
			if Indentation.Key(f.Line(line)) == "}" && f.depth(line) == depth {
				r.End = line + 1
			}
		}
	}
	// Include the comments right above the definition, and those below that are indented under it.
	for r.Start > 0 && f.isComment(r.Start-1) && f.depth(r.Start-1) <= depth+1 {
		r.Start--
	}
	for next := r.End; next < f.Len(); next++ {
		if f.IsBlank(next) {
			continue
		}
		if f.depth(next) <= depth || !f.isComment(next) {
			break
		}
		r.End = next + 1
	}
	if r.Body >= f.LineOf(s.End-1)+1 {
		r.Body = noBody
	}
	return r
}

// isBrokenAt reports whether a syntax error may have hidden or stretched the scopes around a line.
func (f *File) isBrokenAt(line int) bool {
	return len(f.tree.Parts[f.tree.PartAt(f.Offset(line))].Errors) > 0
}

// isComment reports whether a line starts with a comment, other than one that marks an anchor.
func (f *File) isComment(line int) bool {
	comment, _ := f.inCommentOrString(f.firstByte(line))
	return comment && !f.IsBlank(line) && !strings.Contains(f.Line(line), anchorKeyword)
}

// enclosing returns the scopes that hold all of r, outermost first.
func (f *File) enclosing(r Range) (chain []int) {
	scopes := f.scopes()
	if r.Start >= f.Len() {
		return nil
	}
	for i := syntax.ScopeAt(scopes, f.firstByte(r.Start)); i >= 0; i = scopes[i].Parent {
		if f.LineOf(scopes[i].End-1) >= r.End-1 {
			chain = append(chain, i)
		}
	}
	slices.Reverse(chain)
	return chain
}

// ScopeName returns the path of the innermost definition that holds a line, or "".
func (f *File) ScopeName(line int) string {
	chain := f.enclosing(Range{line, line + 1})
	if len(chain) == 0 {
		return ""
	}
	return f.scopes()[chain[len(chain)-1]].Path
}

// LastHunkStart returns the last line at which a hunk with context may start and still belong to r.
// That is the header of the next definition or marked anchor, since diff tools label a hunk
// with the last definition above it, even one that has ended.
func (f *File) LastHunkStart(r Region) int {
	if r.End >= f.Len() {
		return f.Len()
	}
	if r.isSection {
		// No diff tool labels a hunk with an anchor's name, so the hunk has to begin in the section.
		return r.End - 1
	}
	last := f.Len()
	if scopes := f.scopes(); f.Language.HasScopes() {
		if next := sort.Search(len(scopes), func(i int) bool { return scopes[i].Header >= f.Offset(r.End) }); next < len(scopes) {
			last = f.LineOf(scopes[next].Header)
		}
	}
	if !f.Language.HasScopes() || f.isBrokenAt(r.Header) {
		last = min(last, f.nextHeader(r))
	}
	if at := strings.Index(f.Body[f.Offset(r.End):f.Offset(last)], anchorKeyword); at >= 0 && r.isAnchor {
		last = f.LineOf(f.Offset(r.End) + at)
	}
	return last
}
