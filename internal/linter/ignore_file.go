package linter

import (
	"path"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/lazy"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

// IgnoreInFile is like [Ignore] for all of a rule's findings in a file. f must be the first of them.
func IgnoreInFile(f analysis.Finding, language *syntax.Language, src string) (analysis.Edit, bool) {
	a, code := adapterOfRule(f.Rule)
	if a == nil || a.ignoreInFile == nil || IsSyntaxError(f) {
		return analysis.Edit{}, false
	}
	if language == nil {
		language = syntax.Detect(f.Path, src)
	}
	return a.ignoreInFile(code, f, language, src)
}

// These capture a comment for a whole file up to the end of its rules. One that gives
// a reason does not match, as that reason need not hold for a further rule.
var (
	ruffFileList       = lazy.Regexp(`^(#\s*ruff:\s*noqa:\s*[A-Z]+[0-9]+(?:[\s,]+[A-Z]+[0-9]+)*)\s*$`)
	eslintFileList     = lazy.Regexp(`^(/\*\s*eslint-disable\s+[@\w][@\w./-]*(?:\s*,\s*[@\w][@\w./-]*)*)\s*\*/\s*$`)
	shellCheckFileList = lazy.Regexp(`^(#\s*shellcheck\s+disable=[\w,-]*\w)\s*$`)
)

func ignoreInFileForRuff(code string, f analysis.Finding, _ *syntax.Language, src string) (analysis.Edit, bool) {
	if !isIgnorableByRuff(code, f) {
		return analysis.Edit{}, false
	}
	if hasOnlyName := code == strings.ToLower(code); hasOnlyName {
		return text.FileComment(src, "# ruff: file-ignore["+code+"]"), true
	}
	return text.ExtendFileComment(src, ruffFileList(), ", "+code, "# ruff: noqa: "+code), true
}

func ignoreInFileForESLint(code string, f analysis.Finding, language *syntax.Language, src string) (analysis.Edit, bool) {
	if !isScript(language) || isESLintItself(code) || !eslintRuleName().MatchString(code) {
		return analysis.Edit{}, false
	}
	edit := text.ExtendFileComment(src, eslintFileList(), ", "+code, "/* eslint-disable "+code+" */")
	// That comment holds only from where it stands, and up to the next "eslint-enable". This one holds everywhere.
	if f.Start < edit.Start || strings.Contains(src, "eslint-enable") {
		edit = text.FileComment(src, `/* eslint `+code+`: "off" */`)
	}
	return edit, true
}

// ignoreInFileForShellCheck relies on a directive above the first command covering the whole script.
func ignoreInFileForShellCheck(code string, _ analysis.Finding, _ *syntax.Language, src string) (analysis.Edit, bool) {
	return text.ExtendFileComment(src, shellCheckFileList(), ","+code, "# shellcheck disable="+code), isIgnorableByShellCheck(code)
}

func ignoreInFileForBiome(_ string, f analysis.Finding, language *syntax.Language, src string) (analysis.Edit, bool) {
	category := biomeCategoryInMessage().FindStringSubmatch(f.Message)
	if category == nil {
		return analysis.Edit{}, false
	}
	directive := "biome-ignore-all " + category[1] + ": intended"
	switch strings.ToLower(path.Ext(f.Path)) {
	case ".css":
		// Nothing may stand before @charset, and Biome reads no such comment after it.
		return text.FileComment(src, "/* "+directive+" */"), !strings.HasPrefix(src[text.LineStartAfterBOM(src, 0):], "@charset")
	case ".graphql", ".gql":
		return text.FileComment(src, "# "+directive), true
	case ".jsonc":
		return text.FileComment(src, "// "+directive), true
	}
	return text.FileComment(src, "// "+directive), isScript(language)
}

// ignoreInFileForGolangci writes "//nolint:LINTER" right above the package clause, where it covers the file.
func ignoreInFileForGolangci(linter string, _ analysis.Finding, _ *syntax.Language, src string) (analysis.Edit, bool) {
	clause, ok := packageClause(src)
	if !ok || linter == goTypeError || !golangciLinterName().MatchString(linter) {
		return analysis.Edit{}, false
	}
	if above, start := lineAbove(src, clause); strings.HasPrefix(above, "//") {
		return nolintAfterComments(src, start, linter)
	}
	return insertAbove(src, clause, "//nolint:"+linter), true
}

// packageClause returns the start of the line that names a Go file's package.
func packageClause(src string) (start int, ok bool) {
	start = text.LineStartAfterBOM(src, 0)
	comments := syntax.Parse(syntax.Named("go"), src).Comments()
	for line := range text.EachLine(src[start:]) {
		if strings.HasPrefix(line, "package ") && !syntax.Covers(comments, start) {
			return start, true
		}
		start += len(line)
	}
	return 0, false
}

// isScript reports whether a language, which may be nil, is JavaScript or one of its dialects.
func isScript(language *syntax.Language) bool {
	return language != nil && slices.Contains(language.Linters, syntax.ESLint)
}
