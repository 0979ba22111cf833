package text

import (
	"regexp"
	"strings"

	"github.com/fixpack/fixpack/internal/lazy"
)

// A leadingComment is one of those above a file's first code. It takes up whole lines.
type leadingComment struct {
	// start and end are byte offsets. end is past the last line's end.
	start, end int
}

// leadingComments returns the comments above a file's first code, a shebang among them. With
// usesHash they begin with "#", and otherwise with "//" or "/*".
func leadingComments(src string, usesHash bool) (comments []leadingComment) {
	for at := LineStartAfterBOM(src, 0); at < len(src); {
		line := strings.TrimSpace(src[at:LineEnd(src, at)])
		end := NextLine(src, at)
		switch {
		case line == "":
			at = end
			continue
		case usesHash && line[0] == '#', !usesHash && strings.HasPrefix(line, "//"), len(comments) == 0 && strings.HasPrefix(line, "#!/"):
		case !usesHash && strings.HasPrefix(line, "/*"):
			opening := at + strings.Index(src[at:], "/*") + len("/*")
			length := strings.Index(src[opening:], "*/")
			closed := opening + length + len("*/")
			if length < 0 || strings.TrimSpace(src[closed:LineEnd(src, closed)]) != "" {
				return comments // it shares its last line with code
			}
			end = NextLine(src, closed)
		default:
			return comments
		}
		comments = append(comments, leadingComment{at, end})
		at = end
	}
	return comments
}

// staysOnTop matches the comments that work only at the very top of a file: a shebang, a line such as
// "#cloud-config", an encoding, an editor's mode line, and the docblock that JavaScript's tools read.
var staysOnTop = lazy.Regexp(`^#[!\w]|coding[:=]|-\*-|\bvim?:|@(?:jest-|vitest-|flow|noflow|jsx|format|prettier|license)`)

// FileComment returns the edit that adds a comment about a whole file, on a line of its own above the first code.
// It goes below a heading such as a licence, and never between a comment and the code that it describes.
func FileComment(src, comment string) Edit {
	usesHash := strings.HasPrefix(comment, "#")
	eol := EOL(src)
	at := LineStartAfterBOM(src, 0)
	comments := leadingComments(src, usesHash)
	for i, c := range comments {
		isSetApart := strings.TrimSpace(src[c.end:LineEnd(src, c.end)]) == ""
		// An encoding may stand on the second line even if the first is empty.
		mayBeOnTop := i < 2
		if isSetApart || mayBeOnTop && staysOnTop().MatchString(src[c.start:c.end]) {
			at = c.end
		}
		if isSetApart {
			break
		}
	}
	before, after := "", eol
	if at > LineStartAfterBOM(src, 0) && at == len(TrimEOL(src)) {
		before = eol // the last line has no end
	}
	// In the languages of C's family, a comment that touches another, or a definition, becomes a part of its documentation.
	if !usesHash && at > LineStartAfterBOM(src, 0) && !strings.HasPrefix(src[comments[0].start:], "#!") {
		before += eol
	}
	if !usesHash && strings.TrimSpace(src[at:LineEnd(src, at)]) != "" {
		after += eol
	}
	return Edit{Start: at, End: at, New: before + comment + after}
}

// ExtendFileComment is like [FileComment], but if list matches a comment above the first code, it returns
// the edit that puts addition after that match's first group. The pattern is given the comment without its line end.
func ExtendFileComment(src string, list *regexp.Regexp, addition, comment string) Edit {
	for _, c := range leadingComments(src, strings.HasPrefix(comment, "#")) {
		if match := list.FindStringSubmatchIndex(TrimEOL(src[c.start:c.end])); match != nil {
			return Edit{Start: c.start + match[3], End: c.start + match[3], New: addition}
		}
	}
	return FileComment(src, comment)
}
