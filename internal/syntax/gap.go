package syntax

import "slices"

// A Gap is the first place from which a file could not be checked in full, because its tree is only a guess.
type Gap struct {
	// Error says where and why.
	Error
	// Routine says that the text may well be valid: only the grammar objects, and its brackets pair up.
	Routine bool
}

// FirstGap returns the file's first gap, if it has one. A parse that gave up is reported ahead of any error.
func (f *File) FirstGap() (Gap, bool) {
	for _, part := range f.Parts {
		if part.GaveUp() {
			return Gap{Error: Error{part.Offset, GaveUp(part.limit).Message}}, true
		}
	}
	errs := f.firstErrors()
	if len(errs) == 0 {
		return f.gapInValidCode()
	}
	if i := slices.IndexFunc(errs, Error.Certain); i >= 0 {
		return Gap{Error: errs[i]}, true
	}
	mayBeValid := f.Language.hasMacros || f.Language.stopsAtFirstError || f.bracketSurplus() == 0
	return Gap{Error: errs[0], Routine: mayBeValid}, true
}

// gapInValidCode finds what the language's own parser accepts and the grammar does not.
func (f *File) gapInValidCode() (Gap, bool) {
	for _, part := range f.Parts {
		if part.skipped != nil {
			return Gap{Error{part.Offset + part.skipped.Offset, skippedText}, true}, true
		}
	}
	return Gap{}, false
}
