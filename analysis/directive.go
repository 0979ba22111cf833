package analysis

import (
	"slices"
	"strings"
	"unicode"
)

// A directive is one suppression within a comment.
type directive struct {
	tool      tool
	wholeFile bool
	// nextLine says that the directive is meant for the code below, if it stands alone.
	nextLine bool
	// codes is empty where the directive names no rule.
	codes []string
}

// A tool is the linter whose words a directive is in.
type tool int

const (
	fixpack tool = iota
	noqa         // Ruff and flake8
	nosec        // Bandit
	shellcheck
	eslint
	nolint    // golangci-lint
	generator // whatever wrote a file that nobody should edit
)

// parseDirectives reads a comment, which may hold several: "# type: ignore  # noqa: S101".
func parseDirectives(comment string) []directive {
	var found []directive
	for clause := range strings.SplitSeq(comment, "#") {
		clause = strings.TrimLeft(clause, " \t\r\n/*<!-")
		if clause == "" || !strings.ContainsRune("efnrsFN", rune(clause[0])) {
			continue
		}
		if d, ok := parseDirective(clause); ok {
			found = append(found, d)
		}
	}
	return found
}

func parseDirective(clause string) (directive, bool) {
	if rest, ok := cutWord(clause, "fixpack:"); ok {
		return parseIgnore(rest)
	}
	if rest, ok := cutWord(clause, "shellcheck disable="); ok {
		codes := leadingCodes(rest)
		return directive{tool: shellcheck, nextLine: true, codes: codes}, codes != nil
	}
	if rest, ok := cutWord(clause, "eslint-disable"); ok {
		return parseESLint(rest), true
	}
	if rest, ok := cutWord(clause, "nolint"); ok {
		list, _, _ := strings.Cut(strings.TrimPrefix(rest, ":"), "//")
		return directive{tool: nolint, nextLine: true, codes: namesIn(list)}, true
	}
	if rest, ok := cutWord(clause, "nosec"); ok {
		return directive{tool: nosec, codes: leadingCodes(strings.TrimPrefix(rest, ":"))}, true
	}
	d := directive{tool: noqa}
	for _, linter := range []string{"ruff:", "flake8:"} {
		if rest, ok := cutWord(clause, linter); ok {
			clause, d.wholeFile = rest, true
		}
	}
	rest, ok := cutWord(clause, "noqa")
	if list, named := strings.CutPrefix(rest, ":"); ok && named {
		d.codes = leadingCodes(list)
		ok = d.codes != nil
	}
	return d, ok
}

func parseIgnore(s string) (d directive, ok bool) {
	rest, ok := cutWord(s, "ignore-file")
	if d.wholeFile = ok; !ok {
		rest, ok = cutWord(s, "ignore")
	}
	list, opened := strings.CutPrefix(rest, "[")
	list, _, closed := strings.Cut(list, "]")
	d.codes, d.nextLine = namesIn(list), true
	return d, ok && opened && closed && d.codes != nil
}

// parseESLint reads what follows "eslint-disable".
func parseESLint(s string) directive {
	s, nextLine := cutWord(s, "-next-line")
	s, thisLine := cutWord(s, "-line")
	list, _, _ := strings.Cut(strings.TrimSuffix(s, "*/"), "--")
	return directive{tool: eslint, wholeFile: !nextLine && !thisLine, nextLine: nextLine, codes: namesIn(list)}
}

func namesIn(list string) []string {
	return slices.Collect(strings.FieldsFuncSeq(strings.ToUpper(list), isCodeSeparator))
}

// cutWord removes word, in any case, and the space after it, unless s goes on with more of a word.
func cutWord(s, word string) (rest string, ok bool) {
	if len(s) < len(word) || !strings.EqualFold(s[:len(word)], word) {
		return s, false
	}
	rest = s[len(word):]
	if rest != "" && isLetter(word[len(word)-1]) && isLetter(rest[0]) {
		return s, false
	}
	return strings.TrimLeft(rest, " \t"), true
}

// leadingCodes returns the words like "S101" that s begins with; a reason may follow them.
func leadingCodes(s string) (codes []string) {
	for word := range strings.FieldsFuncSeq(strings.ToUpper(s), isCodeSeparator) {
		word = strings.TrimRight(word, ":;.")
		letters := strings.TrimRight(word, "0123456789")
		if letters == word || letters == "" {
			break
		}
		codes = append(codes, word)
	}
	return codes
}

func isCodeSeparator(r rune) bool { return r == ',' || unicode.IsSpace(r) }

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// covers reports whether the directive silences r.
func (d directive) covers(r *report) bool {
	aliases := r.Aliases
	if aliases == nil {
		aliases = r.rule.Aliases
	}
	switch {
	case d.tool == fixpack:
		id := strings.ToUpper(r.rule.ID)
		return slices.ContainsFunc(d.codes, func(code string) bool { return id == code || strings.HasPrefix(id, code+"-") })
	case d.codes != nil:
		return slices.ContainsFunc(d.codes, func(code string) bool { return slices.Contains(aliases, code) })
	case d.tool == nosec:
		return slices.ContainsFunc(aliases, isBanditCode)
	case d.tool == eslint, d.tool == nolint:
		return aliases != nil
	}
	return true
}

// Bandit's codes run from B100; those below are flake8-bugbear's.
func isBanditCode(code string) bool { return len(code) == 4 && code[0] == 'B' && code >= "B100" }

func anyCovers(directives []directive, r *report) bool {
	return slices.ContainsFunc(directives, func(d directive) bool { return d.covers(r) })
}
