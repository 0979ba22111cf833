package parse

import (
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/fixpack/fixpack/patch/internal/refusal"
)

const (
	gitHeader = "diff --git "
	devNull   = "/dev/null"
)

func (p *parser) opensDiff() bool {
	return strings.HasPrefix(p.line(), gitHeader) || p.isNamePair(p.at) || isBinaryNotice(p.line())
}

func (p *parser) isNamePair(row int) bool {
	return strings.HasPrefix(p.lineAt(row), "--- ") && strings.HasPrefix(p.lineAt(row+1), "+++ ")
}

func isBinaryNotice(line string) bool {
	return line == "GIT binary patch" || strings.HasPrefix(line, "Binary files ") && strings.HasSuffix(line, " differ")
}

// readDiff reads the header and the hunks of one file.
func (p *parser) readDiff() *refusal.Error {
	s := p.addSection(Unified, Name{})
	names, isGit := strings.CutPrefix(p.line(), gitHeader)
	if isGit {
		before, after := splitNames(names)
		s.nameFrom(before, after, true)
		for p.at++; s.readGitLine(p.line()); p.at++ {
			if strings.HasSuffix(p.line(), " 120000") || strings.HasSuffix(p.line(), " 160000") {
				return syntaxError(p.at, "this diff changes a symlink or a submodule: apply it with git")
			}
		}
	}
	if isBinaryNotice(p.line()) {
		return refusal.New(refusal.Binary, p.at+1, "this diff changes a binary file: leave that file out, or apply the diff with git")
	}
	named := p.isNamePair(p.at)
	if named {
		if s.MoveTo == "" {
			s.nameFrom(diffName(p.line()), diffName(p.lineAt(p.at+1)), isGit)
		}
		p.at += 2
	}
	if err := p.readDiffHunks(s); err != nil {
		return err
	}
	if len(s.Hunks) == 0 && (s.Action == Update && s.MoveTo == "" && s.Mode == 0 || named && s.Action != Delete && s.MoveTo == "") {
		return syntaxError(s.PatchLine-1, "this file header has no hunk under it: each hunk starts with an @@ line")
	}
	return nil
}

// readGitLine takes in one of git's extended header lines, and reports false for any other.
func (s *Section) readGitLine(line string) bool {
	first, rest, _ := strings.Cut(line, " ")
	second, value, _ := strings.Cut(rest, " ")
	switch first + " " + second {
	case "rename from", "copy from":
		s.Name, s.Copy = Name{Path: unquote(value)}, first == "copy"
	case "rename to", "copy to":
		s.MoveTo = unquote(value)
	case "deleted file":
		s.Action = Delete
	case "new file":
		if s.Action = Create; value == "mode 100755" {
			s.Mode = 0o755
		}
	case "new mode":
		mode, _ := strconv.ParseUint(value, 8, 32)
		s.Mode = fs.FileMode(mode).Perm()
	case "old mode", "similarity index", "dissimilarity index":
	default:
		return first == "index"
	}
	return true
}

// splitNames parts "a/x b/x", where x may hold spaces.
func splitNames(names string) (before, after string) {
	if quoted, err := strconv.QuotedPrefix(names); err == nil {
		return unquote(quoted), unquote(strings.TrimSpace(names[len(quoted):]))
	}
	if half := len(names) / 2; len(names)%2 == 1 && names[half] == ' ' {
		return names[:half], names[half+1:]
	}
	before, after, _ = strings.Cut(names, " ")
	return before, after
}

// diffName returns the name on a --- or +++ line.
func diffName(line string) string {
	name, stamp, _ := strings.Cut(line[len("--- "):], "\t")
	// This is how diff -N marks a file that is not there.
	if strings.HasPrefix(stamp, "1970-01-01 ") || strings.HasPrefix(stamp, "1969-12-31 ") {
		return devNull
	}
	return unquote(strings.TrimSpace(name))
}

func unquote(name string) string {
	if plain, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		return plain
	}
	return name
}

// nameFrom works out the file that the two names of a diff stand for.
func (s *Section) nameFrom(before, after string, isGit bool) {
	beforeDir, beforeRest, _ := strings.Cut(before, "/")
	afterDir, afterRest, _ := strings.Cut(after, "/")
	switch {
	case isGit && s.Action != Update && s.Path != "":
	case before == devNull:
		s.Action, s.Name = Create, Name{Path: strings.TrimPrefix(after, "b/")}
	case after == devNull:
		s.Action, s.Name = Delete, Name{Path: strings.TrimPrefix(before, "a/")}
	case beforeDir != afterDir && beforeRest == afterRest && afterRest != "" && (isGit || beforeDir+afterDir == "ab"):
		s.Name = Name{Path: afterRest}
	case beforeDir == "a" && afterDir == "b" && !isBackup(before):
		s.Name, s.MoveTo = Name{Path: beforeRest}, afterRest
	case before == after && beforeDir != "a" && beforeDir != "b":
		s.Name = Name{Path: after}
	case isBackup(before):
		s.Name = Name{Guesses: []string{after}, Path: strings.TrimPrefix(after, "b/")}
	case beforeRest == afterRest && afterRest != "":
		s.Name = Name{Guesses: []string{afterRest, before, after}, Path: afterRest}
	default:
		s.Name = Name{Guesses: []string{before}, Path: strings.TrimPrefix(after, "b/")}
	}
}

func isBackup(name string) bool {
	return strings.HasSuffix(name, "~") || slices.Contains([]string{".orig", ".bak", ".old"}, path.Ext(name))
}
