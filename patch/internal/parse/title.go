package parse

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/fixpack/fixpack/patch/internal/lazy"
)

// A title is a line that names the file of what follows it. Its path is "" for any other line.
type title struct {
	path   string
	source Source
	// isItem says that the line is an item of a list.
	isItem bool
	// isCode says that the path may as well be a name from the code, such as `User.save` or `main()`.
	isCode bool
	// isDoubtful is [Name.IsDoubtful].
	isDoubtful bool
}

func (t title) isFileName() bool { return isFileName(t.path) }

var (
	listNumber = lazy.Regexp(`^\d+[.)] `)
	// decoration matches one thing that Markdown, a comment or a label puts before a path.
	decoration = lazy.Regexp(`(?i)^(?:(?:#+|//|/\*|<!--|--|[-*•]|\d+[.)]|(?:\d+\.)+\d+\.?|[a-z]\)|\[[a-z]+\]|\d\x{FE0F}?\x{20E3}|(?:step|file) \d+ [-–—])\s|` +
		`\**(?:step \d+|file \d+|file|path|filename|filepath|file name|file path)\**:\**|\p{So}\x{FE0F}?|\p{Cf})\s*`)
	// pathTag matches the path in a tool call: <path>a.py</path>, or <file path="a.py">.
	pathTag      = lazy.Regexp(`<(?:path|file_?path|file_?name|parameter name="(?:file_)?path")>\s*([^<>]+?)\s*</|^<\w+ (?:[^>]* )?(?:path|file|filename|filePath)="([^"]+)"`)
	markdownLink = lazy.Regexp(`^\[([^\]]+)\](?:\([^)]*\))?$`)
	// banner matches "=== a.py ===", "--- a.py ---" and "==> a.py <==".
	banner = lazy.Regexp(`^[-=]{2,}>? (.+) <?[-=]{2,}$`)
	// remark matches what follows a path to say why: "a.py (the limit)", "a.py: the limit", "a.py - the limit".
	remark = lazy.Regexp(`(?: \(|:\** | [-–—] |, )`)
	// lineNumber matches the end of "a.py:12" and of "a.py#L12-L15".
	lineNumber = lazy.Regexp(`(?::|#L)\d+(?:[-:]L?\d+)?$`)
	// endsOnPath matches the last words of "Raise the limit in `a.py`:".
	endsOnPath = lazy.Regexp("(?i)\\b(?:in|to|of|for|into|file|update|modify|edit|change|create|called|named) (?:the )?(`[^`]+`|\\*\\*[^*]+\\*\\*|\\S+?)(?: file)?(?: as follows| as well| accordingly| too)?[:.*]*$")
	// comparison matches the words of a sentence that only refers to a file: "as in a.py", "the limit that is set in a.py".
	comparison = lazy.Regexp(`(?i)\b(?:as (?:in|for|we|it)|like|unlike|similar|is set|defined|declared|used|mirror|match|follow|from|with|fine|no changes?)\b`)
	// oddName matches a path with what is more likely left over from a title.
	oddName   = lazy.Regexp(`[*:：<>|"?\p{So}]|^#|\\_|^[^\x00-\x7F]+ [\x00-\x7F]+$`)
	plainWord = lazy.Regexp(`^[A-Za-z][\w-]*$`)
)

const longestTitle = 1024

// readTitle reads a line that may be a path, a decorated path, a sentence that brings one in, or prose.
func readTitle(line string) title {
	if line == "" || len(line) > longestTitle {
		return title{}
	}
	if tag := pathTag().FindStringSubmatch(line); tag != nil {
		return title{path: tag[1] + tag[2]}
	}
	t := title{isItem: isBullet(line) || strings.HasPrefix(line, "* ") || isNumbered(line)}
	bare, isQuoted := undecorate(line)
	head, rest := bare, ""
	if at := remark().FindStringIndex(bare); at != nil {
		head, rest = bare[:at[0]], bare[at[0]:]
	}
	isPlainRemark := len(fileNames(rest)) == 0
	switch {
	case pathAlone(line) != "":
		t.path = pathAlone(line)
	case isFileName(pathAlone(head)) && isPlainRemark && !strings.HasPrefix(rest, ","):
		t.path = pathAlone(head)
	case pathAfterLeadIn(bare) != "":
		t.path, t.source = pathAfterLeadIn(bare), Introduced
	case pathAfterLeadIn(head) != "" && (isPlainRemark || startsWithIn(head)):
		t.path, t.source = pathAfterLeadIn(head), Introduced
	default:
		t.path, t.source = pathInSentence(line)
	}
	t.isCode = isQuoted && !t.isFileName() && !strings.Contains(t.path, "/")
	firstWord, _, hasSpace := strings.Cut(t.path, " ")
	isVerbatim := strings.Contains(line, "`"+t.path+"`")
	t.isDoubtful = !isVerbatim && (oddName().MatchString(t.path) || hasSpace && isLeadIn(firstWord))
	return t
}

// pathInSentence returns the only file that a sentence names, unless the sentence just refers to it.
func pathInSentence(line string) (string, Source) {
	names := fileNames(line)
	if len(names) != 1 || comparison().MatchString(line) {
		return "", Stated
	}
	if end := endsOnPath().FindStringSubmatch(line); end != nil {
		if path, _ := undecorate(end[1]); path == names[0] {
			return path, Implied
		}
	}
	return names[0], Mentioned
}

func startsWithIn(s string) bool { return strings.HasPrefix(strings.ToLower(s), "in ") }

// pathAlone returns the path that is all of line but for its decoration, or "".
func pathAlone(line string) string {
	bare, isQuoted := undecorate(line)
	switch {
	case isQuoted && (line == "`"+bare+"`" || looksLikePath(bare)):
		return bare
	case !strings.Contains(bare, " "):
		// "Makefile" is a path, but neither "Then" nor "Summary:" is.
		if looksLikePath(bare) || isFileName(bare) || bare == line && plainWord().MatchString(bare) && !isLeadIn(bare) {
			return bare
		}
	case isSpacedName(bare) && (!strings.HasSuffix(line, ":") || !isLeadIn(strings.Fields(bare)[0])):
		return bare
	}
	return ""
}

// isSpacedName reports whether words read as one file's name, as "User Guide.md", "my notes.txt"
// and "docs/first steps.md" do, and not as a sentence, as "Change a.py" does.
func isSpacedName(s string) bool {
	const mostWords = 6
	words := strings.Fields(s)
	if len(words) > mostWords || !looksLikePath(s) || strings.ContainsAny(s, "`*\":;,=<>") || slices.ContainsFunc(words[:len(words)-1], hasKnownExtension) {
		return false
	}
	switch {
	case strings.ContainsAny(words[0], `/\`):
		return true
	case isCapitalized(words[0]):
		last := words[len(words)-1]
		// "Update README.md" and "Update Button.tsx" are sentences, though "Patch Notes.md" is a name.
		isShouted := len(last) > 1 && unicode.IsUpper(rune(last[1]))
		isSentence := isLeadIn(words[0]) && (isShouted || !documents[strings.TrimPrefix(path.Ext(last), ".")])
		return !isSentence && !startsWithIn(s) && !slices.ContainsFunc(words, isLowerCase)
	}
	return !slices.ContainsFunc(words[:len(words)-1], isLeadIn)
}

func isCapitalized(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return unicode.IsUpper(first)
}

func isLowerCase(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return unicode.IsLower(first)
}

// pathAfterLeadIn returns the path in "Now update `a.py`", where only set words come before it.
func pathAfterLeadIn(clause string) string {
	rest := clause
	for {
		word, after, found := strings.Cut(rest, " ")
		if !found || !isLeadIn(strings.TrimRight(word, ",:")) {
			break
		}
		rest = after
	}
	if path := pathAlone(strings.TrimSuffix(rest, " file")); rest != clause && isFileName(path) {
		return path
	}
	return ""
}

// undecorate takes off what Markdown, a comment or a label puts around a path, and reports
// whether the path was in backticks, which keep it as it is.
func undecorate(line string) (bare string, isQuoted bool) {
	if len(line) > longestTitle {
		return "", false
	}
	if strings.Contains(line, "/") && !strings.Contains(line, "`") {
		line = strings.ReplaceAll(line, `\_`, "_") // Markdown's escape, as this is no Windows path
	}
	for before := ""; before != line; {
		before = line
		if inner, ok := cutAround(line, "`"); ok && !strings.Contains(inner, "`") {
			return lineNumber().ReplaceAllString(inner, ""), true
		}
		for _, wrapper := range []string{"**", "*", "__", `"`, "'"} {
			if inner, ok := cutAround(line, wrapper); ok && !strings.Contains(inner, wrapper) {
				line = inner
			}
		}
		line = markdownLink().ReplaceAllString(line, "$1")
		line = banner().ReplaceAllString(line, "$1")
		for _, suffix := range []string{":", "：", " -->", " */"} {
			line = strings.TrimSuffix(line, suffix)
		}
		line = line[len(decoration().FindString(line)):]
	}
	if short := lineNumber().ReplaceAllString(line, ""); looksLikePath(short) {
		return short, false
	}
	return line, false
}

func cutAround(s, wrapper string) (string, bool) {
	if len(s) > 2*len(wrapper) && strings.HasPrefix(s, wrapper) && strings.HasSuffix(s, wrapper) {
		return s[len(wrapper) : len(s)-len(wrapper)], true
	}
	return s, false
}
