package suppress

import (
	"slices"
	"strconv"
	"strings"

	"github.com/fixpack/fixpack/internal/lazy"
	"github.com/fixpack/fixpack/internal/syntax"
)

var (
	shellCheckComment = lazy.Regexp(`^#[ \t]*shellcheck([ \t][^#]*)`)
	disableKey        = lazy.Regexp(`[ \t]disable=["']?((?:[\w-]+,[ \t]*)*[\w-]+)`)
	// commandMayFollow matches the text of a line up to a place where a command can begin.
	commandMayFollow = lazy.Regexp(`(?:^|[;&|({]|(?:^|[;\s])(?:then|else|do))\s*$`)
)

var shellCheckForm = &form{tool: "ShellCheck", reasonMark: " # "}

// readShellCheck reads "# shellcheck disable=…". It covers the whole of the next
// command, a function or loop too, and above the first command the whole file.
func readShellCheck(s *source) []directive {
	var found []directive
	var next syntax.Span // the command below the last directive, which a run of them shares
	for c := range s.commentsWith("shellcheck") {
		var items []string
		keys := shellCheckComment().FindString(c.text)
		for _, key := range disableKey().FindAllStringSubmatch(keys, -1) {
			items = append(items, splitList(key[1])...)
		}
		if items == nil {
			continue
		}
		selects := withAliasThat(func(alias string) bool {
			return slices.ContainsFunc(items, func(item string) bool { return shellCheckItemMatches(item, alias) })
		})
		var d directive
		switch {
		case c.End <= s.Root().First().Start():
			d = directive{selects: selects, kind: wholeFile}
		case commandMayFollow().MatchString(s.before(c)):
			if next.Start < c.End {
				next = s.commandAfter(c)
			}
			d = directive{selects: selects, span: next}
		default:
			// ShellCheck rejects a directive after a command, but the author clearly meant it for that line.
			d = s.onLine(c, selects, true)
		}
		d.spelling = c.spelling(shellCheckForm, items, len(keys))
		found = append(found, d)
	}
	return found
}

// shellCheckItemMatches reports whether an item such as "SC2164", "2164", "SC2000-SC3000" or "all" names a code.
func shellCheckItemMatches(item, code string) bool {
	number, ok := shellCheckNumber(code)
	if !ok || item == "all" {
		return ok
	}
	from, to, isRange := strings.Cut(item, "-")
	first, ok := shellCheckNumber(from)
	if !isRange {
		return ok && number == first
	}
	// ShellCheck leaves a range's upper end out.
	end, _ := shellCheckNumber(to)
	return ok && first <= number && number < end
}

func shellCheckNumber(code string) (int, bool) {
	number, err := strconv.Atoi(strings.TrimPrefix(code, "SC"))
	return number, err == nil
}

// commandAfter returns the largest command that begins at the first code after c.
func (s *source) commandAfter(c comment) syntax.Span {
	line := c.line + 1
	for line < s.lines.LineCount() && !isCode(s.lines.LineText(line)) {
		line++
	}
	if line == s.lines.LineCount() {
		return syntax.Span{Start: len(s.Text), End: len(s.Text)}
	}
	start := s.lines.LineEnd(line) - len(strings.TrimLeft(s.lines.LineText(line), " \t"))
	command := s.Root().At(start)
	for command.Parent().Start() == start && command.Parent().Parent().Exists() {
		command = command.Parent()
	}
	return syntax.Span{Start: start, End: command.End()}
}
