package datafile

import (
	"encoding/json"
	"errors"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

// commented matches the .json files whose readers take comments, whether or not they have any yet.
var commented = []string{
	"{ts,js}config*.json", "*.tsconfig.json", "{.vscode,.devcontainer,.zed}/**/*.json", "{.,}devcontainer.json",
	"{.eslintrc,.oxlintrc,.babelrc,babel.config,tslint,typedoc,api-extractor,deno,turbo,nx,rush,angular,renovate,.renovaterc}.json",
	"{cspell,.cspell,.markdownlint,.mocharc,pyrightconfig,language-configuration,appsettings*,launchsettings}.json",
	"user/{settings,keybindings}.json",
}

func allowsComments(name string) bool {
	return slices.ContainsFunc(commented, func(pattern string) bool {
		return doublestar.MatchUnvalidated("**/"+pattern, path.Clean(name))
	})
}

func checkJSON(src string) *syntax.Error {
	return jsonError(src, json.Unmarshal([]byte(src), new(json.RawMessage)))
}

// checkJSONC allows comments, and a comma after the last item.
func checkJSONC(src string) *syntax.Error { return checkJSON(stripComments(src)) }

// checkJSONLines wants one value on each line that is not blank.
func checkJSONLines(src string) *syntax.Error {
	offset := 0
	for line := range text.EachLine(src) {
		if strings.TrimSpace(line) != "" {
			if e := checkJSON(line); e != nil {
				return &syntax.Error{Offset: offset, Message: e.Message}
			}
		}
		offset += len(line)
	}
	return nil
}

// checkJSONStream wants one value or more, laid out in any way.
func checkJSONStream(src string) *syntax.Error {
	decoder := json.NewDecoder(strings.NewReader(src))
	for count := 0; ; count++ {
		start := int(decoder.InputOffset())
		err := decoder.Decode(new(json.RawMessage))
		if errors.Is(err, io.EOF) && count > 0 {
			return nil
		}
		if err != nil {
			// A decoder's offsets leave out the space between values.
			e := checkJSON(src[start:])
			e.Offset += start
			return e
		}
	}
}

func jsonError(src string, err error) *syntax.Error {
	if err == nil {
		return nil
	}
	e := newError(0, err.Error())
	if at, ok := errors.AsType[*json.SyntaxError](err); ok {
		e.Offset = min(max(int(at.Offset)-1, 0), len(src))
	}
	return e
}

// stripComments puts spaces in the place of comments and trailing commas, so that offsets stay the same.
func stripComments(src string) string {
	out := []byte(src)
	blank := func(start, end int) { copy(out[start:end], strings.Repeat(" ", end-start)) }
	comma := -1       // the offset of a comma that only space and comments have followed
	var previous byte // the first byte of the last token
	for at := 0; at < len(src); {
		end, isComment := jsonTokenEnd(src, at)
		switch c := src[at]; {
		case isComment:
			blank(at, end)
		case c == ' ' || c == '\t' || c == '\r' || c == '\n':
		default:
			if comma >= 0 && (c == '}' || c == ']') {
				blank(comma, comma+1)
			}
			comma = -1
			if c == ',' && previous != '{' && previous != '[' {
				comma = at
			}
			previous = c
		}
		at = end
	}
	return string(out)
}

// jsonTokenEnd returns the end of the comment, string or single byte at an offset.
func jsonTokenEnd(src string, at int) (end int, isComment bool) {
	switch rest := src[at:]; {
	case strings.HasPrefix(rest, "//"):
		return text.LineEnd(src, at), true
	case strings.HasPrefix(rest, "/*"):
		if length := strings.Index(rest[2:], "*/"); length >= 0 {
			return at + length + len("/**/"), true
		}
		return len(src), false
	case rest[0] == '"':
		for end = at + 1; end < len(src) && src[end] != '"'; end++ {
			if src[end] == '\\' {
				end++
			}
		}
		return min(end+1, len(src)), false
	}
	return at + 1, false
}
