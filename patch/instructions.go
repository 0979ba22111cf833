package patch

import "embed"

//go:embed instructions/*.txt
var instructions embed.FS

// Instructions returns the text that teaches a model a format, or "" for an unknown format.
func Instructions(format Format) string {
	text, _ := instructions.ReadFile("instructions/" + string(format) + ".txt")
	return string(text)
}
