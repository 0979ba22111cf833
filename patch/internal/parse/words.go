package parse

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/fixpack/fixpack/internal/lazy"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

// leadIns are stock words that introduce an edit, as in "Now update a.py:". They can come before a path,
// or stand alone above a block, without being taken for part of a file's name.
var leadIns = wordSet(`now next then finally lastly first second third also and or again additionally similarly
	in inside for to the a an this these following here here's is are let's we i i'll we'll will
	update updating updated edit editing modify modifying change changes changed changing patch fix diff
	create creating add adding new apply file named called code solution
	refactor write rewrite implement extend adjust revise simplify modified copy`)

// knownExtensions tell a file's name from code such as json.dumps.
var knownExtensions = extensionSet(func(*syntax.FileType) bool { return true })

// documentExtensions are the extensions of files whose names often have spaces. Those of code hardly ever do.
var documentExtensions = extensionSet(func(t *syntax.FileType) bool { return t.HasSpacedNames })

// productNames look like the names of files, but are not.
var productNames = wordSet(`Node.js Next.js Nuxt.js Vue.js React.js Express.js Nest.js Three.js Chart.js D3.js`)

// wellKnownNames matches files that have no known extension, such as Makefile.
var wellKnownNames = lazy.Regexp(syntax.WellKnownNames)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// extensionSet returns the extensions, without their dots, of the file types that pass test. It leaves out rare extensions.
func extensionSet(test func(*syntax.FileType) bool) map[string]bool {
	set := map[string]bool{}
	for _, t := range syntax.FileTypes() {
		for _, extension := range t.Extensions {
			if test(t) && !slices.Contains(t.RareExtensions, extension) {
				set[extension[1:]] = true
			}
		}
	}
	return set
}

func isLeadIn(word string) bool {
	word = strings.ToLower(strings.ReplaceAll(word, "’", "'"))
	lang := syntax.Named(word)
	return leadIns[word] || lang != nil && lang.NamedAboveCode
}

func hasKnownExtension(word string) bool {
	extension := path.Ext(word)
	// ".py" alone names a kind of file.
	return extension != "" && extension != word && knownExtensions[strings.ToLower(extension[1:])]
}

// isFileName reports whether word is clearly the name of a file, judging by its text alone.
func isFileName(word string) bool {
	word = strings.ReplaceAll(word, `\`, "/")
	if strings.Contains(word, "://") || productNames[word] {
		return false
	}
	// "bin/run" is a path, unlike "and/or", "I/O" and the route "/users".
	hasFolder := strings.Contains(word, "/") && looksLikePath(word)
	isProse := word == "and/or" || word == strings.ToUpper(word) || strings.HasPrefix(word, "/") || strings.Contains(word, " ")
	isPath := hasFolder && (path.Ext(word) != "" || !isProse)
	return hasKnownExtension(word) || wellKnownNames().MatchString(path.Base(word)) || isPath
}

// looksLikePath reports whether word has an extension or a folder. It is a weaker test than
// isFileName, and also accepts code such as self.name.
func looksLikePath(word string) bool {
	word = strings.ReplaceAll(word, `\`, "/")
	if extension := strings.TrimPrefix(path.Ext(word), "."); extension != "" {
		return !strings.ContainsFunc(extension, func(r rune) bool { return !text.IsWordRune(r) && r != '-' && r != '+' }) &&
			strings.ContainsFunc(word, unicode.IsLetter)
	}
	return strings.Contains(word, "/") && !strings.ContainsAny(word, "<>") && text.IsWordRune(rune(word[len(word)-1]))
}

var (
	// quotedWords matches text in backticks or bold, which may be one path with spaces.
	quotedWords = lazy.Regexp("`([^`]+)`|\\*\\*([^*`]+)\\*\\*")
	// pathWord matches a word that could be a path. It stops at Korean, Chinese or Japanese text, which may follow with no space.
	pathWord = lazy.Regexp(`[\w\p{Latin}\p{Cyrillic}\p{Greek}\pM./\\@+-]+|[\p{Han}\p{Hangul}\p{Hiragana}\p{Katakana}]+\.\w+`)
	// folderMention matches "under `jobs/`" and "the `jobs` folder".
	folderMention = lazy.Regexp("(?:^|[\\s(`*])([\\w.-]+(?:/[\\w.-]+)*/)(?:$|[\\s)`*,:])|[`*]([\\w./-]+)[`*]+ (?:folder|directory|package)\\b")
	// locationMention matches the end of "Now in `deploy`:".
	locationMention = lazy.Regexp("(?i)\\bin `([\\w-]+)`:$")
	// moduleMention matches "the `worker` module" and "the other file".
	moduleMention = lazy.Regexp("[`*]([\\w./-]+)[`*]+ (?:module|file|script|component)\\b|\\b((?:other|another|second|next) (?:file|module|script))\\b")
	webLink       = lazy.Regexp(`https?://\S+`)
)

// pathWords returns the parts of a line that could be paths.
func pathWords(line string) (words []string) {
	line = webLink().ReplaceAllString(line, "")
	line = quotedWords().ReplaceAllStringFunc(line, func(quoted string) string {
		inner := strings.Trim(quoted, "`*")
		if !strings.Contains(inner, " ") || !isSpacedName(inner) {
			return quoted
		}
		words = append(words, inner)
		return ""
	})
	for _, word := range pathWord().FindAllString(line, -1) {
		word = strings.TrimRight(word, `.-/\`)
		if word == "" {
			continue
		}
		if inner, isItalic := cutAround(word, "_"); isItalic && hasKnownExtension(inner) {
			word = inner
		}
		words = append(words, word)
	}
	return words
}

// fileNames returns the words of a line that are names of files.
func fileNames(line string) (names []string) {
	return slices.Compact(slices.DeleteFunc(pathWords(line), func(word string) bool { return !isFileName(word) }))
}
