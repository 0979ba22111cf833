package analysis

import (
	"strings"

	"github.com/fixpack/fixpack/analysis/internal/rule"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

// Ignore returns the edit that suppresses f, one of r's findings, with a comment.
// It reports false where no comment can stand.
func (r *Result) Ignore(f Finding) (Edit, bool) {
	src, lang := r.file.Text, r.file.Language
	words := "fixpack: ignore[" + shortID(f.Rule) + "]"
	if annotate := languages[lang.Name].Annotate; annotate != nil {
		return annotate(src, f.Start, words)
	}
	start, end := lineStart(src, f.Start), text.LineEnd(src, f.Start)
	switch line := src[start:end]; {
	case strings.HasPrefix(line, "#!") && lang.Name == "shell":
		// What is said of the shebang is said of the script.
		return rule.Insert(end, text.EOL(src)+"# "+strings.Replace(words, "ignore", "ignore-file", 1)), true
	case strings.HasPrefix(line, "#!"), strings.TrimSpace(line) == "":
		return Edit{}, false
	}
	if edit, ok := r.commentAbove(start, words); ok {
		return edit, true
	}
	for _, at := range []int{end, text.LineEnd(src, f.End)} {
		if r.takesComment(at) {
			return rule.Insert(at, "  "+lang.Comment+" "+words), true
		}
	}
	for start > 0 && strings.HasSuffix(text.TrimEOL(src[:start]), `\`) {
		start = lineStart(src, len(text.TrimEOL(src[:start])))
	}
	return r.commentAbove(start, words)
}

// commentAbove returns the edit that adds a comment above the line that begins at start.
func (r *Result) commentAbove(start int, words string) (Edit, bool) {
	src := r.file.Text
	above := len(text.TrimEOL(src[:start]))
	comment := r.file.Language.Comment + " " + words
	if r.isJSXText(above) {
		comment = "{/* " + words + " */}"
	} else if above < start && !r.takesComment(above) {
		return Edit{}, false
	}
	return rule.Insert(start, text.Indent(src[start:])+comment+text.EOL(src[above:])), true
}

// takesComment reports whether the line end at offset is code, and ends its line for good.
func (r *Result) takesComment(offset int) bool {
	part := r.file.Parts[r.file.PartAt(offset)]
	isContinued := strings.HasSuffix(r.file.Text[:offset], `\`) && r.file.Language.HasScopes()
	return !isContinued && !r.isJSXText(offset) && !syntax.Covers(part.Strings, offset-part.Offset) && !syntax.Covers(part.Comments, offset-part.Offset)
}

// isJSXText reports whether offset lies between an element's tags, where "//" would be shown on the page.
func (r *Result) isJSXText(offset int) bool {
	n := r.file.Parts[0].Root().At(offset)
	// The grammar may give the space between tags to the token after it.
	for n.Exists() && n.Start() <= offset && strings.TrimSpace(r.file.Text[n.Start():offset]) == "" {
		n = n.Parent()
	}
	return n.Kind() == "jsx_text" || n.Kind() == "jsx_element"
}

func lineStart(src string, offset int) int {
	if start := text.LineStart(src, offset); start > 0 || !strings.HasPrefix(src, text.BOM) {
		return start
	}
	return len(text.BOM)
}

// shortID returns "PY-S101" for a built-in rule, and a team's own ID whole.
func shortID(id string) string {
	for _, r := range builtinRules() {
		if r.ID == id {
			return strings.Join(strings.Split(id, "-")[:2], "-")
		}
	}
	return id
}
