package linter

import (
	"slices"
	"strings"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/lazy"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

// disableDirective matches a line with a directive, up to the end of the codes that it disables.
var disableDirective = lazy.Regexp(`^[ \t]*#[ \t]*shellcheck(?:[ \t]+[\w-]+=\S+)*?[ \t]+disable=[\w,-]*\w`)

// shellCheckParseErrors are the codes of a script that ShellCheck gave up on. To hide them would hide that it is unchecked.
var shellCheckParseErrors = []string{"SC1009", "SC1072", "SC1073"}

// shellBlocks are the kinds of node whose children are whole commands. A directive may stand only before such a
// child: not within a pipeline or a here-document, nor before "else" or a branch of "case".
var shellBlocks = []string{
	"program", "compound_statement", "subshell", "do_group", "if_statement", "elif_clause", "else_clause",
	"while_statement", "case_item", "command_substitution", "process_substitution",
}

// ignoreForShellCheck writes "# shellcheck disable=CODE" above the command that has the finding.
func ignoreForShellCheck(code string, f analysis.Finding, _ *syntax.Language, src string) (analysis.Edit, bool) {
	if !isIgnorableByShellCheck(code) {
		return analysis.Edit{}, false
	}
	directive := "# shellcheck disable=" + code
	first := firstShellCode(src)
	// Above the first command a directive covers the whole file. Only that reaches a finding
	// in the heading, or SC2148, which says that there is no shebang.
	if f.Start < first || code == "SC2148" {
		return ignoreInFileForShellCheck(code, f, nil, src)
	}
	start, ok := shellCommandAt(syntax.Parse(syntax.Named("shell"), src), f.Start)
	switch {
	case !ok:
		return analysis.Edit{}, false
	case start == first:
		return insertAbove(src, start, "true # keeps the next directive from covering the whole file", directive), true
	case !startsShellLine(src, start):
		// As in "a; b" or "pattern) b ;;". The command moves to a line of its own.
		newLine := text.EOL(src) + text.Indent(src[text.LineStartAfterBOM(src, start):])
		return analysis.Edit{Start: len(strings.TrimRight(src[:start], " \t")), End: start, New: newLine + directive + newLine}, true
	}
	above, aboveStart := lineAbove(src, start)
	if existing := disableDirective().FindString(above); existing != "" {
		return insertion(aboveStart+len(existing), ","+code), true
	}
	return insertAbove(src, start, directive), true
}

func isIgnorableByShellCheck(code string) bool {
	return shellCheckCode().MatchString(code) && !slices.Contains(shellCheckParseErrors, code)
}

// firstShellCode returns the offset of the first thing in a script that is neither space nor a comment.
func firstShellCode(src string) int {
	start := nextCodeLine(src, text.LineStartAfterBOM(src, 0))
	return start + len(text.Indent(src[start:]))
}

// shellCommandAt returns the start of the command that a directive must precede to cover offset: the
// innermost one that starts a line or, if none on its line does, the outermost one that starts on that line.
func shellCommandAt(file *syntax.File, offset int) (start int, ok bool) {
	part := file.Parts[file.PartAt(offset)]
	for n := part.Root().At(offset - part.Offset); n.Exists(); n = n.Parent() {
		if n.Kind() == "payload" {
			return 0, false
		}
		if !isShellCommand(n) {
			continue
		}
		at := part.Offset + n.Start()
		if ok && text.LineStart(file.Text, at) != text.LineStart(file.Text, start) {
			break
		}
		if startsShellLine(file.Text, at) {
			return at, true
		}
		// A substitution is part of a word, and no place to break the line.
		if !isInSubstitutionOnItsLine(file.Text[part.Offset:], n) {
			start, ok = at, true
		}
	}
	return start, ok
}

// isShellCommand reports whether n is a whole command in a block.
func isShellCommand(n syntax.Node) bool {
	if !n.Named() || n.IsComment() || !slices.Contains(shellBlocks, n.Parent().Kind()) {
		return false
	}
	isPattern := n.Role() == "value"
	return !isPattern && !slices.Contains([]string{"elif_clause", "else_clause", "do_group", "heredoc"}, n.Kind())
}

// isInSubstitutionOnItsLine reports whether n is within a "$(" or the like that opens on the line where n starts.
func isInSubstitutionOnItsLine(src string, n syntax.Node) bool {
	line := text.LineStart(src, n.Start())
	for outer := n.Parent(); outer.Exists() && outer.Start() >= line; outer = outer.Parent() {
		if strings.HasSuffix(outer.Kind(), "_substitution") {
			return true
		}
	}
	return false
}

// startsShellLine reports whether offset is at the first word of a line that does not continue the one above.
func startsShellLine(src string, offset int) bool {
	above, _ := lineAbove(src, offset)
	continues := strings.HasSuffix(above, `\`) && !strings.HasPrefix(strings.TrimSpace(above), "#")
	return !continues && strings.Trim(src[text.LineStart(src, offset):offset], " \t") == ""
}
