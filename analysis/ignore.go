package analysis

import (
	"regexp"
	"strings"

	"github.com/fixpack/fixpack/analysis/internal/rule"
	"github.com/fixpack/fixpack/analysis/internal/suppress"
	"github.com/fixpack/fixpack/internal/lazy"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

// Ignore returns the edit that suppresses f, one of r's findings, with a comment.
// It reports false if there is no place where a comment can go.
func (r *Result) Ignore(f Finding) (Edit, bool) {
	src := r.file.Text
	lang := r.file.Language
	words := "fixpack: ignore[" + shortID(f.Rule) + "]"
	if annotate := languages[lang.Name].Annotate; annotate != nil {
		edit, ok := annotate(src, f.Start, words)
		if above, hasRoom := r.skipDirectivesAbove(edit.Start); ok && hasRoom {
			edit = rule.Insert(above, edit.New)
		}
		return edit, ok
	}
	start, end := text.LineStartAfterBOM(src, f.Start), text.LineEnd(src, f.Start)
	switch line := src[start:end]; {
	case strings.HasPrefix(line, "#!") && lang.ReportsOnShebang:
		// A finding on the shebang is about the whole script, and nothing can go above that line.
		return rule.Insert(end, text.EOL(src)+lang.Comment+" "+strings.Replace(words, "ignore", "ignore-file", 1)), true
	case strings.HasPrefix(line, "#!"), strings.TrimSpace(line) == "":
		return Edit{}, false
	}
	if edit, ok := r.commentAbove(start, words); ok {
		return edit, true
	}
	for _, at := range []int{end, text.LineEnd(src, f.End)} {
		if r.canAppendComment(at) && !r.endsInSlashComment(at) {
			return rule.Insert(at, "  "+lang.Comment+" "+words), true
		}
	}
	return r.commentAbove(r.startOfCommand(start), words)
}

// fileList captures fixpack's comment for a whole file up to the end of its rules, unless it gives a reason.
var fileList = lazy.Regexp(`^((?:#|//|<!--)\s*fixpack: ignore-file\[[^\]]+)\]\s*(?:-->)?\s*$`)

// IgnoreInFile returns the edit that suppresses all of a rule's findings in the file, with a comment near its top.
func (r *Result) IgnoreInFile(ruleID string) Edit {
	src := r.file.Text
	lang := r.file.Language
	name := shortID(ruleID)
	words := "fixpack: ignore-file[" + name + "]"
	bodyStart := languages[lang.Name].BodyStart
	if bodyStart == nil {
		return text.ExtendFileComment(src, fileList(), ", "+name, lang.Comment+" "+words)
	}
	start := bodyStart(src)
	if match := fileList().FindStringSubmatchIndex(src[start:text.LineEnd(src, start)]); match != nil && strings.HasPrefix(src[start:], lang.BlockComment.Open) {
		return rule.Insert(start+match[3], ", "+name)
	}
	eol := text.EOL(src)
	comment := lang.BlockComment.Open + " " + words + " " + lang.BlockComment.Close + eol
	if text.LineStartAfterBOM(src, start) != start {
		comment = eol + comment // the front matter ends the file, with no line end
	}
	if text.LineEnd(src, start) > start {
		comment += eol
	}
	return rule.Insert(start, comment)
}

// startOfCommand returns the start of the line on which a command begins, given the start of one of its lines.
// It goes up past lines that end in a backslash, and past here-documents.
func (r *Result) startOfCommand(start int) int {
	src := r.file.Text
	for {
		above := len(text.TrimEOL(src[:start]))
		if redirect := r.hereDocument(above); above < start && redirect.Exists() {
			start = text.LineStartAfterBOM(src, redirect.Start())
		} else if strings.HasSuffix(src[:above], `\`) {
			start = text.LineStartAfterBOM(src, above)
		} else {
			return start
		}
	}
}

// nextLineDirective matches other tools' comments that must stay right above their code.
var nextLineDirective = regexp.MustCompile(`(?i)(?:#|//|/\*|<!--)[\s*]*(?:` +
	`[\w :-]*(?:disable|ignore)[ -]next|nolintnextline|yamllint disable-line|@ts-(?:ignore|expect-error)|` +
	`(?:prettier|biome|deno-lint|deno-fmt|pyre)-ignore|pyre-fixme|\$Flow\w+|cppcheck-suppress|nosemgrep|noinspection)`)

// skipDirectivesAbove goes up from the start of a line, past other tools' comments that must stay right
// above it. It reports false if one of those shares its line with code, so that ours cannot go above it.
func (r *Result) skipDirectivesAbove(start int) (int, bool) {
	src := r.file.Text
	for {
		end := len(text.TrimEOL(src[:start]))
		if end == start {
			return start, true
		}
		above := text.LineStartAfterBOM(src, end)
		// A block comment may begin further up.
		part := r.file.Parts[r.file.PartAt(above)]
		if n := part.Root().At(above - part.Offset); n.IsComment() {
			above = text.LineStartAfterBOM(src, part.Offset+n.Start())
		}
		match := nextLineDirective.FindStringIndex(src[above:end])
		if match == nil {
			return start, true
		}
		if strings.Trim(src[above:above+match[0]], " \t{>") != "" {
			return start, false
		}
		start = above
	}
}

// codingComment matches a file up to its encoding declaration, which counts only in the first two lines.
var codingComment = regexp.MustCompile(`^\x{FEFF}?(?:.*\n)?[ \t\f]*#.*coding[:=]`)

// commentAbove returns the edit that adds a comment above the line that begins at start.
func (r *Result) commentAbove(start int, words string) (Edit, bool) {
	src := r.file.Text
	start, hasRoom := r.skipDirectivesAbove(start)
	if !hasRoom {
		return Edit{}, false
	}
	// A new line above the encoding declaration could push it out of the first two lines.
	if r.file.Language.HasCodingLine && start < len(codingComment.FindString(src)) {
		return Edit{}, false
	}
	above := len(text.TrimEOL(src[:start]))
	comment := r.file.Language.Comment + " " + words
	if r.isJSXText(above) {
		comment = "{/* " + words + " */}"
	} else if above < start && !r.canAppendComment(above) {
		return Edit{}, false
	}
	return rule.Insert(start, text.Indent(src[start:])+comment+text.EOL(src[above:])), true
}

// canAppendComment reports whether a comment can go at offset, the end of a line. It cannot after
// a backslash, or within a string, a block comment, a here-document or the text of a JSX element.
func (r *Result) canAppendComment(offset int) bool {
	part := r.file.Parts[r.file.PartAt(offset)]
	isContinued := strings.HasSuffix(r.file.Text[:offset], `\`) && r.file.Language.HasScopes()
	if isContinued || r.isJSXText(offset) || r.hereDocument(offset).Exists() {
		return false
	}
	return !syntax.Covers(part.Strings, offset-part.Offset) && !syntax.Covers(part.Comments, offset-part.Offset)
}

// hereDocument returns the shell redirection that holds offset. A shell script is one piece.
func (r *Result) hereDocument(offset int) syntax.Node {
	return suppress.HereDocument(r.file.Parts[0].Piece, offset)
}

// endsInSlashComment reports whether the line that ends at offset has a "//" comment, of which ours would become a part.
func (r *Result) endsInSlashComment(offset int) bool {
	part := r.file.Parts[r.file.PartAt(offset-1)]
	n := part.Root().At(offset - 1 - part.Offset)
	return n.IsComment() && strings.HasPrefix(n.Text(), "//")
}

// isJSXText reports whether offset lies between an element's tags, where "//" would be shown on the page.
func (r *Result) isJSXText(offset int) bool {
	part := r.file.Parts[r.file.PartAt(offset)]
	offset -= part.Offset
	n := part.Root().At(offset)
	// The grammar may give the space between tags to the token after it.
	for n.Exists() && n.Start() <= offset && strings.TrimSpace(part.Text[n.Start():offset]) == "" {
		n = n.Parent()
	}
	return n.Kind() == "jsx_text" || n.Kind() == "jsx_element"
}

// shortID shortens the ID of a built-in rule to its first two parts, as in "PY-S101". It leaves a team's own ID whole.
func shortID(id string) string {
	for _, r := range builtinRules() {
		if r.ID == id {
			return strings.Join(strings.Split(id, "-")[:2], "-")
		}
	}
	return id
}
