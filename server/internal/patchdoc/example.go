package patchdoc

import (
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/lazy"
	"github.com/fixpack/fixpack/patch"
)

// Markdown may hold a chat's answer, whose patches are meant for this project, or merely
// show what a patch looks like. Nothing in a patch says which. The evidence is what it has
// to do with the project's files, and whether its document is a page of a manual.

// An evidence says how much a patch has to do with the project. A later one says more.
type evidence int

const (
	namesNothing evidence = iota // it names no file, or one that is not there
	onlyCreates                  // it would make new files, as it could in any project
	namesFile                    // it names a file that is there, but that lacks its lines
	fitsFile                     // a file has its lines
)

var (
	// frontPage matches the paths of the files that present a project, and so are never an answer.
	frontPage = lazy.Regexp(`(?i)(?:^|/)(?:readme|contributing|changelog)[._-][^/]*$`)
	// manualPage matches the paths at which a manual is usually kept, and an answer seldom saved.
	manualPage = lazy.Regexp(`(?:^|/)(?:(?i:docs?|documentation|manual|guides?|tutorials?|examples?|wiki|book|website|blog|_posts|\.github|\.changeset)/|` +
		`(?:AGENTS|CLAUDE|GEMINI|SKILL|CHANGES|HISTORY|NEWS|FAQ|UPGRAD(?:E|ING)|MIGRATI(?:ON|NG))[._-])`)
)

// classify sets the hunks' IsExample, and leaves out the examples that are plainly no more than that.
// It takes the hunks of each patch in a Markdown document.
func (c checker) classify(patches [][]Hunk) (hunks []Hunk) {
	isInManual := manualPage().MatchString(c.view.Location.Path)
	found := make([]evidence, len(patches))
	for i, own := range patches {
		found[i] = c.evidenceOf(own)
	}
	// One patch that is meant for the project makes an answer of its document. So do new files, if there is nothing else.
	best := slices.Max(found)
	isAnswer := best == fitsFile || !isInManual && (best == namesFile || slices.Min(found) == onlyCreates)
	if isInManual && !isAnswer {
		return nil
	}
	for i, own := range patches {
		for _, h := range own {
			h.IsExample = !isAnswer || found[i] == namesNothing
			hunks = append(hunks, h)
		}
	}
	return hunks
}

// evidenceOf returns the best evidence that any of a patch's hunks gives.
func (c checker) evidenceOf(hunks []Hunk) evidence {
	best := namesNothing
	if !anyRefused(hunks) {
		best = onlyCreates
	}
	for _, h := range hunks {
		switch {
		case h.Result.File == "" && c.mentionsFile(h.Patch):
			best = max(best, namesFile) // the patch does not parse, so its files are not known
		case h.Result.File == "" || !c.exists(h.Result.File):
		case hasItsLines(h):
			best = fitsFile
		default:
			best = max(best, namesFile)
		}
	}
	return best
}

// hasItsLines reports whether a hunk's old lines were found, whatever else may be wrong with it.
func hasItsLines(h Hunk) bool {
	if !h.Result.Refused() {
		return h.Result.Place.Line > 0
	}
	return slices.Contains([]patch.Code{patch.Ambiguous, patch.Overlap, patch.BreaksSyntax, patch.Placeholder}, h.Result.Refusal.Code)
}

// mentionsFile reports whether one of the first words of a patch, where its header is, is the path of a file.
func (c checker) mentionsFile(p Patch) bool {
	const headerBytes = 400
	for word := range strings.FieldsSeq(p.Text[:min(len(p.Text), headerBytes)]) {
		word = strings.Trim(word, "`*\"':,")
		if strings.ContainsAny(word, "./") && (c.exists(word) || c.exists(strings.TrimPrefix(word, "a/"))) {
			return true
		}
	}
	return false
}

func (c checker) exists(rel string) bool {
	_, err := c.target.App().ReadFile(rel)
	return err == nil
}
