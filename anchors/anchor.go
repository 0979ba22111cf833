// Package anchors names the regions of a file that an edit can be aimed at, and
// ranks them for a request in plain English or Korean.
//
// An anchor is marked by a pair of comments,
//
//	# === ANCHOR: SIGNUP_HANDLE_SIGNUP_START ===
//	# === ANCHOR: SIGNUP_HANDLE_SIGNUP_END ===
//
// or, where a file, class or function has none, derived from the file's name and
// the scope's path. [List] returns both kinds, and [Insert] and [Remove] turn one
// into the other.
//
// An [Index] ranks the anchors of many files. A score is a sum of points, each with
// a line in the rationale; it takes no model and no network. Nothing here touches
// the disk: a path only tells the language and lends its words.
package anchors

import "strings"

// An Anchor is a named region of a file.
type Anchor struct {
	Name string
	// Scope is the path of the class or function that the anchor stands for or lies
	// in, such as "Client.fetch". It is empty for a whole file.
	Scope string
	// Line and EndLine count from 1. Those of a marked anchor hold its two markers.
	Line, EndLine int
	Marked        bool
	// Wrapper says that the anchor covers the file's others, which makes it a poor aim.
	Wrapper bool
	// Markers are the texts of the @@ lines that select the anchor in a V4A patch.
	Markers []string
}

// List returns a file's anchors in source order, each before those that it holds.
// A file in a language with no grammar has marked anchors only.
func List(path, src string) []Anchor {
	var list []Anchor
	for _, r := range readOutline(path, src).regions {
		list = append(list, r.Anchor)
	}
	return list
}

// At returns the innermost anchor that holds a line, of those that [List] returned.
func At(list []Anchor, line int) (Anchor, bool) {
	for i := len(list) - 1; i >= 0; i-- {
		if list[i].Line <= line && line <= list[i].EndLine {
			return list[i], true
		}
	}
	return Anchor{}, false
}

// wrappersByName reports, for each of a file's anchor names, whether it is one
// token that all the others hold too.
func wrappersByName(names []string) []bool {
	holders := map[string]int{}
	for _, name := range names {
		seen := map[string]bool{}
		for token := range strings.SplitSeq(name, "_") {
			if !seen[token] {
				seen[token] = true
				holders[token]++
			}
		}
	}
	wrappers := make([]bool, len(names))
	for i, name := range names {
		wrappers[i] = len(names) > 1 && holders[name] == len(names)
	}
	return wrappers
}
