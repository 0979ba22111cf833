package setup

import (
	"path"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/project/policy"
)

// patternsFor returns a policy's path patterns that cover the wanted files, and no other file of all.
//
// It first takes those of the preferred patterns that cover nothing unwanted, since they also say what is
// meant for files that do not exist yet. It covers the rest by folders, with names such as "*.py" in them.
func (s *survey) patternsFor(wanted, all, preferred []string, names string) (patterns []string) {
	isWanted := setOf(wanted)
	unwanted := filter(all, func(rel string) bool { return !isWanted[rel] })
	wasTried := map[string]bool{}
	take := func(pattern string) bool {
		if wasTried[pattern] {
			return false
		}
		wasTried[pattern] = true
		covers := s.matcher(pattern)
		if covers == nil || slices.ContainsFunc(unwanted, covers) {
			return false
		}
		patterns = append(patterns, pattern)
		wanted = filter(wanted, func(rel string) bool { return !covers(rel) })
		return true
	}
	for _, pattern := range preferred {
		take(pattern)
	}
	for len(wanted) > 0 {
		file := wanted[0]
		wanted = wanted[1:]
		for _, pattern := range patternsAround(s.local(file), names) {
			if covers := s.matcher(pattern); covers != nil && covers(file) && take(pattern) {
				break
			}
		}
	}
	return patterns
}

// patternsAround returns patterns that may cover a file, from the widest to the file alone.
func patternsAround(file, names string) []string {
	patterns := []string{anchored(literal(file)), anchored(path.Join(literal(path.Dir(file)), names))}
	for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
		patterns = append(patterns, below(dir, names))
	}
	slices.Reverse(patterns)
	return patterns
}

// matcher returns the function that tells whether a pattern covers a file, or nil if a policy would refuse the pattern.
func (s *survey) matcher(pattern string) func(rel string) bool {
	pol, _ := policy.Parse(s.path, "suppressions.paths = "+tomlList([]string{pattern}))
	if pol == nil {
		return nil
	}
	return pol.Suppresses
}

// below returns the pattern of names at any depth in dir, which is from the policy's folder.
func below(dir, names string) string {
	if dir == "." {
		return names
	}
	return anchored(literal(dir) + "/**/" + names)
}

// anchored returns a pattern that matches only from the policy's folder, and that is not taken for a negation or a drive.
func anchored(pattern string) string {
	if !strings.Contains(pattern, "/") || strings.ContainsAny(pattern[:1], "!~") || strings.Index(pattern, ":") == 1 {
		return "./" + pattern
	}
	return pattern
}

// literal returns the pattern of a path that may hold special characters. A policy allows no backslash, so "?" stands for one.
func literal(name string) string {
	escape := strings.NewReplacer("*", "[*]", "?", "[?]", "[", "[[]", "{", "[{]", "}", "[}]", `\`, "?")
	return escape.Replace(strings.ToValidUTF8(name, "*"))
}

// namesOf returns the pattern of the files that have one of the extensions, as in "*.{js,ts}".
func namesOf(extensions []string) string {
	if len(extensions) == 1 {
		return "*" + extensions[0]
	}
	return "*.{" + strings.ReplaceAll(strings.Join(extensions, ","), ".", "") + "}"
}
