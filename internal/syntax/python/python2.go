package python

import "strings"

// inPython3 ends the message of each error that is valid Python 2.
const inPython3 = " in Python 3"

// IsPython2 reports whether an error's message is about syntax that Python 2 had.
func IsPython2(message string) bool { return strings.HasSuffix(message, inPython3) }

// python2Spelling returns the message for an unexpected next token that Python 2 would have known, or else "".
func (p *parser) python2Spelling() string {
	next, previous := p.tokens[p.index], p.tokens[p.index-1]
	touches := previous.end == next.start
	switch {
	case p.text(next) == "`" && !strings.HasPrefix(p.src[next.end:], "`"): // several are a fence of Markdown's
		return "backticks are written repr()" + inPython3
	case touches && previous.kind == tokLess && next.kind == tokGreater:
		return `"<>" is written "!="` + inPython3
	case touches && next.kind == tokString && strings.EqualFold(p.text(previous), "ur"):
		return `a string cannot have the prefix "ur"` + inPython3
	}
	return ""
}
