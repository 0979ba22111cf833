// Package anchors names the regions of a file that an edit can be aimed at, and
// ranks them for a request in plain English or Korean.
//
// An anchor is marked by a pair of comments,
//
//	# === ANCHOR: SIGNUP_HANDLE_SIGNUP_START ===
//	# === ANCHOR: SIGNUP_HANDLE_SIGNUP_END ===
//
// or, where a file, class, function, heading or top-level key has none, derived from
// the file's name and its own. [List] returns both kinds. In code, [Insert] and [Remove]
// turn one into the other.
//
// An [Index] ranks the anchors of many files, with no model and no network. A score
// is a sum of points, each with a line in the rationale. Nothing here touches the
// disk: a path is used only to tell the language, and for the words in it.
package anchors

import (
	"cmp"
	"strings"

	"github.com/fixpack/fixpack/internal/syntax"
)

// An Anchor is a named region of a file.
type Anchor struct {
	// Name is what its markers call it, or else is made of the file's name and the
	// scope's path, as in SIGNUP_HANDLE_SIGNUP.
	Name string
	// Kind says what the anchor stands for.
	Kind Kind
	// Scope is the path of the class or function that the anchor stands for or lies
	// in, such as "Client.fetch". For a key it is the key, and for a heading it is the
	// headings that lead to it: "Install > From source". It is empty for a whole file.
	Scope string
	// Line is the first line, counted from 1. In a marked anchor it holds the START marker.
	Line int
	// EndLine is the last line. In a marked anchor it holds the END marker.
	EndLine int
	// Marked says that the anchor has marker comments. Otherwise it is derived from the syntax.
	Marked bool
	// Wrapper says that the anchor covers the file's other anchors, so that it is seldom
	// the right one to aim an edit at.
	Wrapper bool
	// Markers are the texts of the @@ lines that select the anchor in a V4A patch.
	Markers []string
}

// A Kind is what an anchor stands for.
type Kind string

// The kinds of anchor.
const (
	// File is a whole file.
	File Kind = "file"
	// Class is a class, a type or the like.
	Class Kind = "class"
	// Function is a function or a method.
	Function Kind = "function"
	// Heading is a section of a Markdown file.
	Heading Kind = "heading"
	// Key is a top-level key of a JSON, TOML or YAML file, or a table of a TOML file.
	Key Kind = "key"
	// Block is any other lines between a pair of markers.
	Block Kind = "block"
)

// List returns a file's anchors in source order, each before those that it holds. A file has
// marked anchors only, unless its language has a grammar or is Markdown, JSON, TOML or YAML.
func List(path, src string) []Anchor {
	var list []Anchor
	for _, r := range readOutline(path, src).regions {
		list = append(list, r.Anchor)
	}
	return list
}

// IsOutlined reports whether a file of that name has anchors even without markers.
func IsOutlined(path string) bool {
	language := cmp.Or(syntax.Detect(path, ""), unknownLanguage)
	return language.HasScopes() || hasSections(path, language)
}

// At returns the innermost anchor that holds a line, which counts from 1. list must be
// in the order in which [List] returns it.
func At(list []Anchor, line int) (Anchor, bool) {
	for i := len(list) - 1; i >= 0; i-- {
		if list[i].Line <= line && line <= list[i].EndLine {
			return list[i], true
		}
	}
	return Anchor{}, false
}

// wrappersByName reports, for each of a file's anchor names, whether it is a single word
// that all the other names have too, as SIGNUP is among SIGNUP_FORM and SIGNUP_HANDLE.
func wrappersByName(names []string) []bool {
	namesWith := map[string]int{}
	for _, name := range names {
		seen := map[string]bool{}
		for word := range strings.SplitSeq(name, "_") {
			if !seen[word] {
				seen[word] = true
				namesWith[word]++
			}
		}
	}
	wrappers := make([]bool, len(names))
	for i, name := range names {
		wrappers[i] = len(names) > 1 && namesWith[name] == len(names)
	}
	return wrappers
}
