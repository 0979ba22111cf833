package place

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/patch/internal/hunk"
	"github.com/fixpack/fixpack/patch/internal/source"
)

// The inside of a string or a here-document is data, so a hunk that is shifted must leave it
// as it is. A hunk is a fragment that no grammar can parse, and most languages have no grammar
// here, so these are found by the delimiters that the languages share.

var (
	// lexeme matches the next thing on a line that may open a string or hide one: a long
	// delimiter, a here-document's word, a string that ends on the line, a comment, a lone quote.
	lexeme = regexp.MustCompile(`"""|'''|\br(#+)"|R"(\w*)\(|<<[<~-]? ?\\?["']?([A-Za-z_]\w*)["']?|` +
		"\"(?:\\\\.|[^\"\\\\])*\"|'(?:\\\\.|[^'\\\\])*'|`[^`]*`|(?:^|\\s)(?:#|//)|[\"'`]")
	// docstring matches a line that opens a Python docstring, whose indentation is that of the code.
	docstring = regexp.MustCompile(`^\s*[rRuU]?(?:"""|''')`)
)

// hasLiterals reports whether a file is code in which a string can span lines. In Markdown
// and YAML the same marks stand inside blocks that do move with their indentation.
func hasLiterals(f *source.File) bool {
	others := []string{".rb", ".php", ".pl", ".kt", ".kts", ".scala", ".swift", ".cs", ".dart", ".groovy", ".gradle", ".ex", ".exs", ".jl", ".toml", ".tf", ".zsh", ".vue", ".svelte"}
	return f.Language.HasScopes() || slices.Contains(others, strings.ToLower(path.Ext(f.Path)))
}

// literalLines returns, by index, the added lines of a settled hunk that start inside a string that the hunk adds.
func (p *Placer) literalLines(pl *Placement) map[int]bool {
	if !hasLiterals(p.File) {
		return nil
	}
	inside := map[int]bool{}
	for i := 0; i < len(pl.lines); i++ {
		if pl.lines[i].Op != hunk.Add {
			continue
		}
		last := endOfLiteral(pl.lines, i)
		if last > i && !isDocstring(p.File, pl.lines, i) {
			for n := i + 1; n <= last; n++ {
				inside[n] = pl.lines[n].Op == hunk.Add
			}
		}
		i = last
	}
	if len(inside) == 0 {
		return nil
	}
	// If the hunk shifted the inside of a string of the file, it shifted all its lines alike.
	shiftsStrings := false
	pl.oldLines(func(line *hunk.Line, at int) {
		shiftsStrings = shiftsStrings || line.Text != p.File.Line(at) && p.File.StartsInString(at)
	})
	if shiftsStrings {
		return nil
	}
	return inside
}

func isDocstring(f *source.File, lines []hunk.Line, i int) bool {
	if f.Language == nil || f.Language.Name != "python" || !docstring.MatchString(lines[i].Text) {
		return false
	}
	for _, above := range slices.Backward(lines[:i]) {
		if above.Op != hunk.Remove && !hunk.IsBlank(above.Text) {
			return !strings.ContainsAny(strings.TrimSpace(above.Text)[len(strings.TrimSpace(above.Text))-1:], `(,=[{\`)
		}
	}
	return true
}

// endOfLiteral returns the index of the line that ends the strings which the ith line opens.
// If it leaves none open, or the hunk does not close it, that is i.
func endOfLiteral(lines []hunk.Line, i int) int {
	rest := lines[i].Text
	for {
		match := lexeme.FindStringSubmatchIndex(rest)
		if match == nil {
			return i
		}
		opener, after := strings.TrimSpace(rest[match[0]:match[1]]), rest[match[1]:]
		closer := opener
		switch {
		case opener == "#" || opener == "//":
			return i
		case match[6] >= 0:
			if end := endOfHereDocument(lines, i, rest[match[6]:match[7]]); end > i {
				return end
			}
			closer = "" // a shift of bits
		case match[2] >= 0:
			closer = `"` + rest[match[2]:match[3]]
		case match[4] >= 0:
			closer = ")" + rest[match[4]:match[5]] + `"`
		case opener == "'" && !strings.ContainsAny(rest[max(0, match[0]-1):match[0]], " =("), len(opener) > 1 && opener != `"""` && opener != "'''":
			closer = "" // an apostrophe, a Rust lifetime, or a string that has ended
		}
		end := i
		for !strings.Contains(after, closer) {
			if end++; end == len(lines) {
				return i
			}
			if lines[end].Op != hunk.Remove {
				after = lines[end].Text
			}
		}
		_, rest, _ = strings.Cut(after, closer)
		i = end
	}
}

func endOfHereDocument(lines []hunk.Line, start int, word string) int {
	for i := start + 1; i < len(lines); i++ {
		if lines[i].Op != hunk.Remove && strings.TrimRight(strings.TrimSpace(lines[i].Text), ";,)") == word {
			return i
		}
	}
	return start
}
