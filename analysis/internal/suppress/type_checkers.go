package suppress

import (
	"strings"

	"github.com/fixpack/fixpack/internal/lazy"
)

// A type checker's comments silence none of fixpack's rules. They are read so that one which was added can be
// reported: a project's checks may well run the type checker.

var (
	mypyForm       = &form{tool: "mypy", reasonMark: "  # "}
	typeScriptForm = &form{tool: "TypeScript", reasonMark: " -- "}

	typeIgnore        = lazy.Regexp(`#\s*(type|pyright|ty|pyrefly):\s*ignore\b(?:\s*\[([^\]]*)\])?`)
	mypyIgnoreErrors  = lazy.Regexp(`^#\s*mypy:\s*ignore-errors\b`)
	typeScriptComment = lazy.Regexp(`^/[/*]+\s*@ts-(ignore|expect-error|nocheck)\b`)
)

// readPythonTypes reads "# type: ignore", the like of it for Pyright, ty and Pyrefly, and "# mypy: ignore-errors".
func readPythonTypes(s *source) []directive {
	var found []directive
	for c := range s.commentsWith("ignore") {
		if words := mypyIgnoreErrors().FindString(c.text); words != "" {
			found = append(found, directive{spelling: c.spelling(mypyForm, nil, len(words)), selects: noRule, kind: wholeFile})
		}
		for match, end := range matchesIn(typeIgnore(), c.text) {
			f := &form{tool: match[1], reasonMark: mypyForm.reasonMark}
			found = append(found, directive{spelling: c.spelling(f, splitList(match[2]), end), selects: noRule})
		}
	}
	return found
}

// readTypeScript reads "@ts-ignore", "@ts-expect-error" and "@ts-nocheck".
func readTypeScript(s *source) []directive {
	var found []directive
	for c := range s.commentsWith("@ts-") {
		words := typeScriptComment().FindString(c.text)
		if words == "" {
			continue
		}
		d := directive{spelling: c.spelling(typeScriptForm, nil, len(words)), selects: noRule}
		if strings.HasSuffix(words, "nocheck") {
			d.kind = wholeFile
		}
		found = append(found, d)
	}
	return found
}
