package workspace

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/fixpack/fixpack/internal/git"
	"github.com/fixpack/fixpack/internal/text"
)

// An ignoreList is one ignore file, chained to those of the folders above it.
type ignoreList struct {
	parent   *ignoreList
	prefix   string // the file's folder with a final slash, or "" at the root
	patterns []pattern
	// settings say how names are compared. With IgnoreCase, the patterns are in lower case.
	settings git.IgnoreSettings
}

// A pattern is one line of an ignore file, in doublestar's syntax.
type pattern struct {
	glob     string
	suffix   string // the literal end of glob, which rules out most paths cheaply
	negated  bool
	dirOnly  bool
	anchored bool // matches the path from the file's folder, not just the last name
}

// with returns l extended by the ignore file src, which stands in dir.
func (l *ignoreList) with(dir, src string) *ignoreList {
	next := &ignoreList{parent: l, settings: l.settings}
	if l.settings.IgnoreCase {
		src = strings.ReplaceAll(lowerASCII(src), "[:upper:]", "[:lower:]")
	}
	if dir != "." {
		next.prefix = asGitCompares(dir, l.settings) + "/"
	}
	// A lone CR ends no line for git. The usual ignore file for macOS has "Icon\r\r\n", which must not hide Icon/.
	for line := range strings.SplitSeq(strings.TrimPrefix(src, text.BOM), "\n") {
		if p, ok := parsePattern(strings.TrimSuffix(line, "\r")); ok {
			next.patterns = append(next.patterns, p)
		}
	}
	return next
}

// ignores gives git's answer: the last matching line of the nearest file decides.
func (l *ignoreList) ignores(rel string, isDir bool) bool {
	rel = asGitCompares(rel, l.settings)
	base := path.Base(rel)
	for ; l != nil; l = l.parent {
		for _, p := range slices.Backward(l.patterns) {
			name := base
			if p.anchored {
				name = rel[len(l.prefix):]
			}
			if (isDir || !p.dirOnly) && strings.HasSuffix(name, p.suffix) && doublestar.MatchUnvalidated(p.glob, name) {
				return !p.negated
			}
		}
	}
	return false
}

func parsePattern(line string) (p pattern, ok bool) {
	if strings.HasPrefix(line, "#") {
		return p, false
	}
	trimmed := strings.TrimRight(line, " ")
	// A backslash keeps the space after it, unless it is escaped itself.
	backslashes := len(trimmed) - len(strings.TrimRight(trimmed, `\`))
	if backslashes%2 == 1 && trimmed != line {
		trimmed += " "
	}
	line, p.negated = strings.CutPrefix(trimmed, "!")
	line, p.dirOnly = strings.CutSuffix(line, "/")
	p.anchored = strings.Contains(line, "/")
	p.glob = toDoublestar(strings.TrimPrefix(line, "/"))
	p.suffix = p.glob[strings.LastIndexAny(p.glob, `*?]\/`)+1:]
	return p, p.glob != "" && doublestar.ValidatePattern(p.glob)
}

// toDoublestar rewrites one of git's globs for the doublestar library. For git, braces are plain text,
// there are POSIX classes, and "dir/**" is what dir holds but not dir itself.
func toDoublestar(glob string) string {
	if strings.ContainsAny(glob, "{}:") {
		glob = strings.NewReplacer(
			`\\`, `\\`, `\{`, `\{`, `\}`, `\}`, "{", `\{`, "}", `\}`,
			"[:digit:]", "0-9", "[:lower:]", "a-z", "[:upper:]", "A-Z", "[:alpha:]", "a-zA-Z",
			"[:alnum:]", "a-zA-Z0-9", "[:xdigit:]", "0-9a-fA-F", "[:space:]", " \t", "[:blank:]", " \t",
		).Replace(glob)
	}
	if strings.HasSuffix(glob, "/**") {
		glob += "/*"
	}
	return glob
}

// asGitCompares spells a path from the disk as git does when it compares that with a pattern or with its index.
func asGitCompares(rel string, settings git.IgnoreSettings) string {
	if settings.ComposesNames {
		rel = text.Composed(rel)
	}
	if settings.IgnoreCase {
		rel = lowerASCII(rel)
	}
	return rel
}

// lowerASCII folds case as git does, which leaves all but A to Z alone.
func lowerASCII(s string) string {
	lower := []byte(s)
	for i, c := range lower {
		if 'A' <= c && c <= 'Z' {
			lower[i] += 'a' - 'A'
		}
	}
	return string(lower)
}
