package source

import (
	"strings"

	"github.com/fixpack/fixpack/anchors"
	"github.com/fixpack/fixpack/internal/lazy"
)

var (
	// hashHeading matches a Markdown heading that is not underlined.
	hashHeading = lazy.Regexp(`^\s*#{1,6}(?:\s|$)`)
	// opensValue matches the line of a key whose value begins on the next line. Such a line ends
	// in a colon, a bracket, the start of a long string, or a YAML anchor or tag, and then perhaps a comment.
	opensValue = lazy.Regexp(`^[^#]*?(?::|[:=]\s*(?:[{[]+|"""|''')|:\s+(?:[|>][-+\d]*|[&!]\S+))(?:\s+(?:#|//).*|\s*)$`)
)

// isSection reports whether an anchor is that of a heading or a key.
func isSection(a anchors.Anchor) bool { return a.Kind == anchors.Heading || a.Kind == anchors.Key }

// matchTextOrSection looks for a marker in a file with no grammar. What the file itself says comes first:
// in app.yaml, APP_NAME means the variable of that name, and only if there is none, the key "name".
func (f *File) matchTextOrSection(marker string, m parsedMarker, outer []Region) []Region {
	if found := f.matchPartsOfLines(m, outer); len(found) > 0 {
		return found
	}
	return f.matchAnchor(marker, outer, false)
}

// bodyOfSection returns the first line after a section's heading or key. A key whose value begins
// beside it has no body, as a line added below it would land in the middle of that value.
func (f *File) bodyOfSection(a anchors.Anchor) int {
	header := Indentation.Key(f.Line(a.Line - 1))
	if a.Kind == anchors.Key {
		isTable := strings.HasPrefix(header, "[")
		if isTable || opensValue().MatchString(header) {
			return a.Line
		}
		return noBody
	}
	if hashHeading().MatchString(header) {
		return a.Line
	}
	// The heading is underlined, and may have several lines.
	for line := a.Line; line < min(a.EndLine, f.Len()); line++ {
		if strings.Trim(f.Line(line), "=- \t") == "" {
			return line + 1
		}
	}
	return a.Line
}
