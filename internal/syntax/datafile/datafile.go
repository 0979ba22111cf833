// Package datafile finds the syntax errors in JSON, TOML and YAML.
package datafile

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/syntax/flat"
	"github.com/fixpack/fixpack/internal/text"
)

// A dialect checks a text against one form of a format, such as JSON with comments. It returns the first error, or nil.
type dialect func(src string) *syntax.Error

// Broke returns an error that keeps after from parsing as the file at name, if before did parse.
//
// A name can stand for several dialects: a .json file may have comments, or a value on each
// line. The text before shows which the file's readers take, so after is held to the
// strictest one that before was written in. Neither text may begin with a BOM.
// If after passes a limit, that counts as an error; see [syntax.Error.Unchecked].
func Broke(name, before, after string) (syntax.Error, bool) {
	for _, check := range dialectsOf(name, before, after) {
		if e := check(before); e != nil && !e.Unchecked() {
			continue
		}
		if e := check(after); e != nil {
			return *e, true
		}
		break
	}
	return syntax.Error{}, false
}

// dialectsOf returns what a file may be written in, strictest first.
func dialectsOf(name, before, after string) []dialect {
	name = strings.ToLower(name)
	switch formatOf(name) {
	case ".json":
		if allowsComments(name) {
			return []dialect{checkJSONC}
		}
		return []dialect{checkJSON, checkJSONC, checkJSONStream}
	case ".jsonc":
		return []dialect{checkJSONC}
	case ".jsonl":
		return []dialect{checkJSONLines, checkJSONStream}
	case ".toml":
		return []dialect{checkTOML}
	case ".yaml":
		if !becomesTemplate(name, before, after) {
			return []dialect{checkUniqueYAML, checkYAML}
		}
	case jsonOrYAML:
		return []dialect{checkJSONOrYAML}
	}
	return nil
}

const jsonOrYAML = "json or yaml"

// otherNames are the extensions and whole file names that stand for each format.
var otherNames = map[string][]string{
	".json": {
		".ipynb", ".geojson", ".webmanifest", ".har", ".sarif", ".avsc", ".tfstate",
		"composer.lock", "pipfile.lock", "flake.lock", "deno.lock", ".watchmanconfig",
	},
	".jsonc":   {".code-workspace", ".code-snippets", ".babelrc", ".swcrc", ".jshintrc", "bun.lock"},
	".jsonl":   {".ndjson"},
	".toml":    {"pipfile", "cargo.lock", "poetry.lock", "uv.lock", "pdm.lock"},
	".yaml":    {".yml", ".cff", ".clang-format", ".clang-tidy", ".clangd", ".yamllint", ".condarc", "pubspec.lock"},
	jsonOrYAML: {".eslintrc", ".prettierrc", ".stylelintrc", ".releaserc", ".lintstagedrc"},
}

// formatOf returns the usual extension of a file's format.
func formatOf(name string) string {
	for format, names := range otherNames {
		if slices.Contains(names, path.Ext(name)) || slices.Contains(names, path.Base(name)) {
			return format
		}
	}
	return path.Ext(name)
}

func checkJSONOrYAML(src string) *syntax.Error {
	if checkJSONC(src) == nil {
		return nil
	}
	return checkYAML(src)
}

func checkTOML(src string) *syntax.Error {
	if limit := tomlLimit(src); limit != nil {
		return gaveUp(limit)
	}
	if hasTooManyKeys(src) {
		return gaveUp(flat.TooCostly)
	}
	var document map[string]any
	err := toml.Unmarshal([]byte(src), &document)
	if err == nil {
		return nil
	}
	e := newError(0, strings.TrimPrefix(err.Error(), "toml: "))
	if at, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := at.Position()
		e.Offset = lineOffset(src, line)
	}
	return e
}

// lineOffset returns the start of a line, which counts from 1 and may lie past the end.
func lineOffset(src string, line int) int {
	lines := text.NewMapper(text.TrimEOL(src))
	return lines.LineStart(min(max(line, 1), lines.LineCount()) - 1)
}
