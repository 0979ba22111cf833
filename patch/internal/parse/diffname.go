package parse

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/fixpack/fixpack/patch/internal/lazy"
)

// A diff gives a file two names, each behind a prefix that is no part of its path:
// a/ and b/ from git, or the two folders that diff -r compared.

const devNull = "/dev/null"

// splitNames parts "a/x b/x", where x may hold spaces.
func splitNames(names string) (before, after string) {
	if quoted, err := strconv.QuotedPrefix(names); err == nil {
		return unquote(quoted), unquote(strings.TrimSpace(names[len(quoted):]))
	}
	if half := len(names) / 2; len(names)%2 == 1 && names[half] == ' ' {
		return names[:half], names[half+1:]
	}
	before, after, _ = strings.Cut(names, " ")
	return before, unquote(after)
}

// namesInCommand returns the names on a "diff -ruN old/x new/x" line right above the next row.
func (p *parser) namesInCommand() (before, after string) {
	if p.at == 0 || !strings.HasPrefix(p.lineAt(p.at-1), "diff -") {
		return "", ""
	}
	words := slices.Concat(splitCommands(p.lineAt(p.at - 1))...)
	if len(words) < 4 { // diff, its options and two names
		return "", ""
	}
	return words[len(words)-2], words[len(words)-1]
}

// readNamePair returns the names on a diff's --- and +++ lines. Where one of them says that
// the file is absent, the name from the line above stands in, since the pair shows the prefixes.
func (s *Section) readNamePair(minus, plus, beforeAbove, afterAbove string) (before, after string) {
	before, isNew := diffName(minus)
	after, isGone := diffName(plus)
	switch {
	case isNew && isGone: // some build systems give every file that time
	case isNew:
		s.Action = Create
	case isGone:
		s.Action = Delete
	}
	if before == devNull && after == afterAbove {
		before = beforeAbove
	}
	if after == devNull && before == beforeAbove {
		after = afterAbove
	}
	return before, after
}

var (
	// timeStamp matches the time after a name, where a chat has turned its tab into spaces.
	timeStamp = lazy.Regexp(`\s+(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d.*)$`)
	// absence matches how a tool marks a file that is not there: diff -N by the epoch in any time zone, svn in words.
	absence = lazy.Regexp(`^(?:1970-01-01|1969-12-31) \d\d:\d\d:00(?:\.0+)?(?: |$)|^\((?:nonexistent|revision 0)\)`)
	// versionNote matches what models put after a name to tell its two versions apart.
	versionNote = lazy.Regexp(`(?i) \((?:original|modified|updated|old|new|before|after)\)$`)
)

// diffName returns the name on a --- or +++ line, and whether the line says that there is no such file.
func diffName(line string) (name string, isAbsent bool) {
	name, stamp, _ := strings.Cut(timeStamp().ReplaceAllString(line[len("--- "):], "\t$1"), "\t")
	if !strings.HasSuffix(line, "\t") { // git ends a name that has spaces with a tab
		name = versionNote().ReplaceAllString(name, "")
	}
	name, _ = cutAround(unquote(strings.TrimSpace(name)), "`")
	return name, name == devNull || absence().MatchString(stamp)
}

func unquote(name string) string {
	if plain, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		return plain
	}
	return name
}

// nameFrom works out the file that the two names of a diff stand for.
func (p *parser) nameFrom(s *Section, before, after string, isGit bool) {
	if !s.IsExact && !strings.Contains(before+after, "/") {
		before, after = strings.ReplaceAll(before, `\`, "/"), strings.ReplaceAll(after, `\`, "/")
	}
	beforeDir, beforeRest, _ := strings.Cut(before, "/")
	afterDir, afterRest, _ := strings.Cut(after, "/")
	shared := sharedEnd(before, after)
	switch {
	case p.command != nil && p.command.strip >= 0 && s.Action == Create:
		s.Path = stripFolders(after, p.command.strip)
	case p.command != nil && p.command.strip >= 0 && (s.Action == Delete || shared != ""):
		s.Path = stripFolders(before, p.command.strip)
	case before == devNull:
		s.Path, s.prefixes = strings.TrimPrefix(after, "b/"), [2]string{devNull, after}
	case after == devNull:
		s.Path, s.prefixes = strings.TrimPrefix(before, "a/"), [2]string{before, devNull}
	case before == after && !isGit && (beforeDir == "a" || beforeDir == "b") && afterRest != "":
		s.Path, s.Alternatives = afterRest, []string{after}
	case before == after:
		s.Path = after
	case beforeRest == afterRest && afterRest != "" && (isGit || beforeDir+afterDir == "ab" || beforeDir+afterDir == "ba"):
		s.Path = afterRest
	case beforeDir == "a" && afterDir == "b" && !isBackup(before):
		s.Path, s.MoveTo = beforeRest, afterRest
	case isBackup(before):
		s.Path = strings.TrimPrefix(after, "b/")
	case shared != "":
		s.Path, s.prefixes = shared, [2]string{strings.TrimSuffix(before, shared), strings.TrimSuffix(after, shared)}
		// The folders may be the project's own. Of "src.orig" and "src", that is the second.
		s.Alternatives = []string{before}
		if isBackup(strings.TrimSuffix(s.prefixes[0], "/")) {
			s.Alternatives = []string{after}
		}
	default:
		// Two files were compared, and the diff turns the first into the second.
		s.Preferred, s.Path = before, strings.TrimPrefix(after, "b/")
	}
}

// sharedEnd returns the file's name and the folders with which both names end.
func sharedEnd(before, after string) string {
	a, b := strings.Split(before, "/"), strings.Split(after, "/")
	n := 0
	for n < min(len(a), len(b)) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return strings.Join(a[len(a)-n:], "/")
}

// stripFolders takes the first n folders off a name, as patch -p does. It leaves a name that has too few.
func stripFolders(name string, n int) string {
	parts := strings.SplitN(name, "/", n+1)
	return parts[len(parts)-1]
}

func isBackup(name string) bool {
	return strings.HasSuffix(name, "~") || slices.Contains([]string{".orig", ".bak", ".old"}, path.Ext(name))
}

// settlePrefixes treats all files of one diff alike. A new file's name has nothing on disk to
// be compared with, so it loses the prefix that the other files show, and then so must they.
func settlePrefixes(sections []*Section) {
	var prefixes [2]string
	for _, s := range sections {
		if !slices.Contains(s.prefixes[:], devNull) && prefixes == [2]string{} {
			prefixes = s.prefixes
		}
	}
	hasNewFile := false
	for _, s := range sections {
		for side, name := range s.prefixes {
			rest, hasPrefix := strings.CutPrefix(name, prefixes[side])
			if s.prefixes[1-side] == devNull && prefixes[side] != "" && hasPrefix {
				s.Path = strings.TrimSuffix(s.Path, name) + rest
			}
		}
		hasNewFile = hasNewFile || s.Action == Create && cmp.Or(s.prefixes[:]...) != ""
	}
	for _, s := range sections {
		if hasNewFile && s.prefixes == prefixes && prefixes != [2]string{} {
			s.MustBePath = true
		}
	}
}
