package analysis

import "github.com/fixpack/fixpack/internal/syntax"

// AnalyzeWhole is Analyze with the file as one piece.
func AnalyzeWhole(path, src string, opts Options) (*Result, error) {
	lang := syntax.Detect(path, src)
	return newChecker(path, lang, &opts).check(syntax.ParseWhole(lang, src), &Result{})
}
