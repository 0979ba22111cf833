package syntax

import (
	"slices"

	"github.com/fixpack/fixpack/internal/text"
)

// Broke returns a syntax error that after has and before had not. New text on which the
// parser gave up counts as one, since nothing is known about it; see [Error.Unchecked].
//
// Where before has errors too, they may be valid code that the grammar does not know, and
// an edit can change how the parser recovers from them. Then Broke wants two signs: after has
// an error that looks like none of the old ones, and the changed lines do not parse on their own.
func Broke(before, after *File) (Error, bool) {
	lang := after.Language
	if slices.ContainsFunc(after.Parts, Part.isBroken) {
		before, after = before.asJudged(), after.asJudged()
	}
	if e, found := newlyGivenUp(before, after); found {
		return e, true
	}
	if lang.stopsAtFirstError {
		return brokeFirst(before, after)
	}
	// Macros can stand for any syntax, so the grammar finds errors in much valid code.
	// Brackets pair up even there, and they are what a bad patch most often loses.
	if lang.hasMacros {
		if e, found := newUnpairedBracket(before.Text, after.Text); found {
			return e, true
		}
	}
	errs := after.Errors()
	if len(errs) == 0 {
		return Error{}, false
	}
	if len(before.Errors()) == 0 {
		return errs[0], !lang.hasMacros || !blamesMacro(before.Text, after.Text, errs[0])
	}
	if lang.isUnknownDialect != nil && lang.isUnknownDialect(before) {
		return newlyUnpaired(before, after)
	}
	if !hasNewShape(before, after) {
		return Error{}, false
	}
	if lang.keepsToDialect != nil && lang.keepsToDialect(before, after) {
		return newlyUnpaired(before, after)
	}
	if e, found := newlyBrokenPiece(before, after); found {
		return e, true
	}
	if e, found := newLayoutError(before, after); found {
		return e, true
	}
	if e, found := brokenBlock(before, after); found {
		return e, true
	}
	return newlyUnpaired(before, after)
}

// asJudged returns the parse by which a change to f is judged. Where pieces serve speed alone that is
// the whole file's, so that no refusal depends on where a cut fell.
func (f *File) asJudged() *File {
	if f.Language.PiecesStandAlone || len(f.Parts) == 1 {
		return f
	}
	return ParseWhole(f.Language, f.Text)
}

// newLayoutError returns an error with a message that before did not have. It is needed because [brokenBlock]
// finds blocks by indentation, and so cannot see that the indentation is wrong, or that a string has taken in the rest.
//
// The error may be on a line that did not change, as it is after one that lost its indentation. But an edit
// that mends an error can bring another to light, so then only the new lines count.
func newLayoutError(before, after *File) (Error, bool) {
	if !after.Language.HasIndentedBlocks {
		return Error{}, false
	}
	old := countShapes(before)
	hasNewOpenString := after.endsInOpenString() && !before.endsInOpenString()
	anyLineCounts := hasNewOpenString || keepsItsErrors(before, after)
	isOldLine := map[string]bool{}
	for line := range text.EachLine(before.Text) {
		isOldLine[line] = true
	}
	lineEnd := 0 // of the last line that was looked up
	for _, e := range after.Errors() {
		if !e.Certain() || old[errorShape{kinds: e.Message}] > 0 || e.Offset < lineEnd {
			continue
		}
		lineEnd = text.NextLine(after.Text, e.Offset)
		if anyLineCounts || !isOldLine[after.Text[text.LineStart(after.Text, e.Offset):lineEnd]] {
			return e, true
		}
	}
	return Error{}, false
}

func (f *File) endsInOpenString() bool { return f.Parts[len(f.Parts)-1].OpenString }

// keepsItsErrors reports whether after has each of before's messages at least as often.
func keepsItsErrors(before, after *File) bool {
	counts := countShapes(after)
	for _, e := range before.Errors() {
		counts[errorShape{kinds: e.Message}]--
		if counts[errorShape{kinds: e.Message}] < 0 {
			return false
		}
	}
	return true
}

// newlyUnpaired finds a lost bracket by counting, which works even on lines that the grammar does not know.
func newlyUnpaired(before, after *File) (Error, bool) {
	surplus := after.bracketSurplus()
	if after.Language.hasMacros || surplus == 0 || before.bracketSurplus() != 0 {
		return Error{}, false
	}
	// Near an error the parser can take a string for code, so a count of the characters must agree.
	if surplus != bracketCharacters(after.Text)-bracketCharacters(before.Text) {
		return Error{}, false
	}
	firstChange, _ := text.Common(before.Text, after.Text)
	return Error{firstChange, "the brackets no longer pair up"}, true
}

// bracketSurplus returns how many more brackets the file's tokens open than they close.
func (f *File) bracketSurplus() (surplus int) {
	for _, part := range f.Parts {
		if !part.isBroken() && len(f.Parts) > 1 {
			continue // its brackets pair up
		}
		part.Root().Walk(func(n Node) bool {
			if !n.isMissing() {
				surplus += bracketDepth(n.Kind())
			}
			return true
		})
	}
	return surplus
}

// bracketCharacters is like bracketSurplus, but counts those in comments and strings too.
func bracketCharacters(src string) (surplus int) {
	for i := range len(src) {
		surplus += bracketDepth(src[i : i+1])
	}
	return surplus
}

// newlyGivenUp finds a piece that the parser gave up on, and that before did not have.
func newlyGivenUp(before, after *File) (Error, bool) {
	for _, part := range after.Parts {
		// A language with its own parser has true errors even where the grammar gave up.
		if !part.GaveUp() || !slices.ContainsFunc(part.Errors, Error.Unchecked) {
			continue
		}
		if !slices.ContainsFunc(before.Parts, func(old Part) bool { return old.Text == part.Text }) {
			return Error{part.Offset, GaveUp(part.limit).Message}, true
		}
	}
	return Error{}, false
}

// newlyBrokenPiece returns the first error of a new piece, if more pieces are broken than were.
func newlyBrokenPiece(before, after *File) (Error, bool) {
	wasBroken := map[string]bool{}
	surplus := 0
	for _, part := range before.Parts {
		if len(part.Errors) > 0 {
			wasBroken[part.Text] = true
			surplus--
		}
	}
	var fresh []Error
	for _, part := range after.Parts {
		if len(part.Errors) > 0 {
			surplus++
			if !wasBroken[part.Text] {
				fresh = append(fresh, Error{part.Offset + part.Errors[0].Offset, part.Errors[0].Message})
			}
		}
	}
	if surplus <= 0 || len(fresh) == 0 {
		return Error{}, false
	}
	return fresh[0], true
}

// bracketDepth returns 1 for a token that opens a bracket, -1 for one that closes it, and else 0.
func bracketDepth(token string) int {
	switch token {
	case "(", "[", "{", "${":
		return 1
	case ")", "]", "}":
		return -1
	}
	return 0
}
