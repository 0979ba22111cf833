// Package analysis turns the text of a source file into findings with fixes.
//
// It is a function of the text and the options: it reads no disk. A file is checked in
// pieces (in Python, a top-level statement or a method each), and a [Result] keeps each
// piece's reports with the file-wide names that they depended on. [Result.Update] runs
// the rules only on the pieces that an edit touched or whose names it rebound.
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
	// Findings are in source order, less those that comments suppress.
	Findings []Finding
	// Warnings name the rules that failed or were cut off, and code on which the parser
	// gave up. The other findings stand.
	Warnings []string
	// Gap is nil unless the file was checked only in part, because some of it does not parse.
	Gap *Gap

	checker *checker
	file    *syntax.File
	units   []*unit // one for each part of the file
	globals map[string][]string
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
	return newChecker(path, lang, &opts).check(syntax.Parse(lang, src), &Result{}), nil
}

// Update returns the analysis of src, a later text of the same file. It equals
// what Analyze would return, at a cost that follows the difference.
func (r *Result) Update(src string) (*Result, error) {
	if err := checkSource(src); err != nil {
		return nil, err
	}
	return r.checker.check(r.file.Update(src), r), nil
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
