package parse

import (
	"io/fs"
	"strconv"
	"strings"

	"github.com/fixpack/fixpack/patch/internal/lazy"
	"github.com/fixpack/fixpack/patch/internal/refusal"
)

const gitHeader = "diff --git "

func (p *parser) opensDiff() bool {
	return strings.HasPrefix(p.line(), gitHeader) || p.isNamePair(p.at) || isBinaryNotice(p.line())
}

func (p *parser) isNamePair(row int) bool {
	return strings.HasPrefix(p.lineAt(row), "--- ") && strings.HasPrefix(p.lineAt(row+1), "+++ ")
}

func isBinaryNotice(line string) bool {
	return line == "GIT binary patch" || strings.HasPrefix(line, "Binary files ") && strings.HasSuffix(line, " differ")
}

var (
	mailStart   = lazy.Regexp(`^From [0-9a-f]{40,64} Mon Sep 17 00:00:00 2001$`)
	commitStart = lazy.Regexp(`^commit [0-9a-f]{7,64}\b`)
	commitField = lazy.Regexp(`^(?:Author|Date|Merge|AuthorDate|Commit|CommitDate): `)
)

// skipCommitMessage moves past the message that git format-patch or git show puts at the next row,
// and reports whether there is one. Git's format says that it is no edit, whatever it quotes.
func (p *parser) skipCommitMessage() bool {
	end := p.at + 1
	switch line := p.line(); {
	case mailStart().MatchString(line):
		for end < len(p.rows) && !strings.HasPrefix(p.lineAt(end), gitHeader) && !mailStart().MatchString(p.lineAt(end)) {
			end++
		}
		if end == len(p.rows) {
			return false
		}
	case commitStart().MatchString(line) && commitField().MatchString(p.lineAt(end)):
		for end < len(p.rows) && (commitField().MatchString(p.lineAt(end)) || p.lineAt(end) == "" || strings.HasPrefix(p.lineAt(end), "    ")) {
			end++
		}
	default:
		return false
	}
	p.at, p.gap.tail = end, nil
	return true
}

// readDiff reads the header and the hunks of one file.
func (p *parser) readDiff() *refusal.Error {
	s := p.addSection(Unified, Name{})
	names, isGit := strings.CutPrefix(p.line(), gitHeader)
	before, after := p.namesInCommand()
	if isGit {
		before, after = splitNames(names)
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
		before, after = s.readNamePair(p.line(), p.lineAt(p.at+1), before, after)
		p.at += 2
	}
	if s.MoveTo == "" {
		s.IsExact = isGit && strings.HasPrefix(names, `"`)
		p.nameFrom(s, before, after, isGit)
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
		s.Name, s.Copy = Name{Path: unquote(value), IsExact: true}, first == "copy"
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
		if first != "index" {
			return false
		}
		s.OldHash, s.NewHash, _ = strings.Cut(second, "..")
	}
	return true
}
