package policy

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/fixpack/fixpack/internal/text"
)

// Patterns are path patterns that work like the lines of a .gitignore in dir.
// One that names a folder covers everything in it. One with no slash, other than
// at its end, matches at any depth. The Unicode form of a name never counts.
type Patterns struct {
	dir  string
	list []string
	// ignoresCase says that letter case does not count either.
	ignoresCase bool
}

// NewPatterns returns patterns that start at dir, a folder from the root.
func NewPatterns(dir string, list []string) (Patterns, error) {
	for _, pattern := range list {
		if err := checkPattern(pattern); err != nil {
			return Patterns{}, err
		}
	}
	return Patterns{dir: dir, list: list}, nil
}

// Covers reports whether some pattern covers the file at rel, a path from the root.
func (p Patterns) Covers(rel string) bool {
	_, ok := p.match(rel)
	return ok
}

// match returns the first pattern that covers the file at rel, a path from the root.
func (p Patterns) match(rel string) (pattern string, ok bool) {
	if len(p.list) == 0 {
		return "", false
	}
	// Folding alone would not do, because it changes what a class such as [!a-z] matches.
	pattern, ok = p.matchSpelled(rel, text.Composed)
	if ok || !p.ignoresCase {
		return pattern, ok
	}
	return p.matchSpelled(rel, text.Folded)
}

// matchSpelled is [Patterns.match] with the path and the patterns both in the spelling that spell gives.
func (p Patterns) matchSpelled(rel string, spell func(string) string) (pattern string, ok bool) {
	rel = spell(rel)
	if p.dir != "." {
		rel, ok = strings.CutPrefix(rel, spell(p.dir)+"/")
		if !ok {
			return "", false
		}
	}
	for _, pattern := range p.list {
		glob := spell(path.Clean(pattern))
		if glob == "." {
			glob = "**"
		} else if !strings.Contains(strings.TrimSuffix(pattern, "/"), "/") {
			glob = "**/" + glob
		}
		if doublestar.MatchUnvalidated(glob, rel) || doublestar.MatchUnvalidated(glob+"/**", rel) {
			return pattern, true
		}
	}
	return "", false
}

// fromRoot returns the patterns as they would be written in the root.
func (p Patterns) fromRoot() []string {
	list := slices.Clone(p.list)
	if p.dir != "." {
		for i, pattern := range list {
			list[i] = path.Join(p.dir, pattern)
		}
	}
	return list
}

// asPatterns reads a list of path patterns.
func (v value) asPatterns() Patterns {
	p := Patterns{dir: v.reader.policy.dir}
	for _, item := range v.asList("a list of path patterns") {
		pattern, ok := item.asString()
		if !ok {
			continue
		}
		if err := checkPattern(pattern); err != nil {
			item.fail("%s: %v", v.name, err)
			continue
		}
		p.list = append(p.list, pattern)
	}
	return p
}

func checkPattern(pattern string) error {
	// Each brace doubles the time that a failed match can take.
	const maxBraces = 8
	switch {
	case leavesFolder(pattern):
		return fmt.Errorf(`%q leads outside the policy's folder; give a relative path with no "..", such as "generated/**"`, pattern)
	case strings.Contains(pattern, `\`):
		return fmt.Errorf(`%q has a backslash; separate folders with "/" on every system`, pattern)
	case strings.HasPrefix(pattern, "!"):
		return fmt.Errorf(`%q begins with "!", but patterns cannot be negated; list what is meant`, pattern)
	case pattern == "" || !doublestar.ValidatePattern(pattern) || strings.Count(pattern, "{") > maxBraces:
		return fmt.Errorf(`%q is not a pattern; use *, **, ?, [a-z] and at most %d {a,b}, as in "generated/**"`, pattern, maxBraces)
	}
	return nil
}

// leavesFolder reports whether a pattern is absolute on any system, or has a ".." in it.
func leavesFolder(pattern string) bool {
	hasDriveLetter := strings.Index(pattern, ":") == 1
	absolute := strings.HasPrefix(pattern, "/") || strings.HasPrefix(pattern, "~/") || hasDriveLetter
	return absolute || slices.Contains(strings.Split(pattern, "/"), "..")
}
