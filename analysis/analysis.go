// Package analysis turns the text of a source file into findings with fixes.
//
// The result depends only on the text and the options: nothing is read from disk.
//
// A file is checked in pieces. In Python, Go, JavaScript and TypeScript, each top-level definition or method is one.
// A [Result] keeps each piece's reports, and the file-wide names that the rules looked up for it. After an
// edit, [Result.Update] runs the rules only on the pieces whose text or looked-up names changed.
package analysis

import (
	"errors"
	"fmt"

	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

// The reasons for which a text is not analysed.
var (
	ErrBinary      = errors.New("it holds a NUL byte, so it is binary or UTF-16; save source files as UTF-8")
	ErrTooLarge    = fmt.Errorf("it is larger than the limit of %d MB for source files", text.MaxSource>>20)
	ErrUnsupported = errors.New("no rule knows its language")
)

// A Result is the immutable analysis of one text.
type Result struct {
	// Findings are in source order. Those that a comment suppresses are left out.
	Findings []Finding
	// Warnings name the rules that failed or were cut off, and code on which the parser
	// gave up. The findings of the other rules and code are still valid.
	Warnings []string
	// Gap is nil unless the file was checked only in part, because some of it does not parse.
	Gap *Gap

	checker      *checker
	file         *syntax.File
	pieceResults []*pieceResult // one for each part of the file
	globals      map[string][]string
	// hasCutOffQuery says that a query was cut off, so that its matches are missing from the pieces' runs.
	hasCutOffQuery bool
}

// Analyze checks src. The path, with forward slashes and relative to the project's root,
// tells the language and whether the file is a test or a script; it is not read.
func Analyze(path, src string, opts Options) (*Result, error) {
	lang := syntax.Named(opts.Language)
	if opts.Language == "" {
		lang = syntax.Detect(path, src)
	}
	if lang == nil {
		return nil, ErrUnsupported
	}
	if err := checkSource(src); err != nil {
		return nil, err
	}
	return newChecker(path, lang, &opts).check(syntax.Parse(lang, src), &Result{})
}

// Update returns the analysis of src, a later text of the same file. It equals what
// Analyze would return, but only the pieces that an edit affected are checked again.
func (r *Result) Update(src string) (*Result, error) {
	if err := checkSource(src); err != nil {
		return nil, err
	}
	return r.checker.check(r.file.Update(src), r)
}

func checkSource(src string) error {
	switch {
	case len(src) > text.MaxSource:
		return ErrTooLarge
	case text.IsBinary(src):
		return ErrBinary
	}
	return nil
}
