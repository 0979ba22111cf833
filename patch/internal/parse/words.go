package parse

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// leadIns are the words that can stand before a path, or alone above a block, without
// making the line speak of anything but the edit.
var leadIns = wordSet(`now next then finally lastly first second third also and or again additionally similarly
	in inside for to the a an this these following here here's is are let's we i i'll we'll will
	update updating updated edit editing modify modifying change changes changed changing patch fix diff
	create creating add adding new apply file named called code solution`)

// extensions are those by which a word is known to be a file's name, and not code such as json.dumps.
var extensions = wordSet(`py pyi go js jsx mjs cjs ts tsx mts cts java kt kts scala rs c h cc cpp cxx hpp cs swift rb php pl lua dart ex exs erl hs
	sh bash zsh ps1 bat sql proto graphql tf vue svelte astro html htm css scss sass less svg xml
	json jsonc jsonl yaml yml toml ini cfg conf properties gradle csv tsv txt md mdx markdown rst adoc tex
	mk cmake nix ipynb j2 jinja tmpl`)

// bareNames are well-known files that have none of those extensions.
var bareNames = regexp.MustCompile(`^(?:[A-Z][A-Za-z]+file|makefile|justfile|LICEN[CS]E|README|CHANGELOG|CODEOWNERS|NOTICE|BUILD|go\.(?:mod|sum)|\.env|\.\w+(?:ignore|attributes|config|rc))$`)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

func isLeadIn(word string) bool {
	return leadIns[strings.ToLower(strings.ReplaceAll(word, "’", "'"))]
}

func hasKnownExtension(word string) bool {
	extension := path.Ext(word)
	// ".py" alone names a kind of file.
	return extension != "" && extension != word && extensions[strings.ToLower(extension[1:])]
}

// isFileName reports whether word is the name of a file by its look alone.
func isFileName(word string) bool {
	word = strings.ReplaceAll(word, `\`, "/")
	if strings.Contains(word, "://") {
		return false
	}
	return hasKnownExtension(word) || bareNames.MatchString(path.Base(word)) || strings.Contains(word, "/") && path.Ext(word) != "" && looksLikePath(word)
}

// looksLikePath reports whether word has an extension or a folder. Code such as self.name does too.
func looksLikePath(word string) bool {
	word = strings.ReplaceAll(word, `\`, "/")
	if extension := strings.TrimPrefix(path.Ext(word), "."); extension != "" {
		return !strings.ContainsFunc(extension, func(r rune) bool { return isNotWordRune(r) && r != '-' && r != '+' }) &&
			strings.ContainsFunc(word, unicode.IsLetter)
	}
	return strings.Contains(word, "/") && !strings.ContainsAny(word, "<>") && !isNotWordRune(rune(word[len(word)-1]))
}

func isNotWordRune(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }

var (
	// quotedWords matches text in backticks or bold, which may be one path with spaces.
	quotedWords = regexp.MustCompile("`([^`]+)`|\\*\\*([^*`]+)\\*\\*")
	// pathWord ends a word where Korean, Chinese or Japanese text joins it with no space.
	pathWord = regexp.MustCompile(`[\w\p{Latin}\p{Cyrillic}\p{Greek}\pM./\\@+-]+|[\p{Han}\p{Hangul}\p{Hiragana}\p{Katakana}]+\.\w+`)
	webLink  = regexp.MustCompile(`https?://\S+`)
)

// pathWords returns the parts of a line that could be paths.
func pathWords(line string) (words []string) {
	line = webLink.ReplaceAllString(line, "")
	for _, quoted := range quotedWords.FindAllStringSubmatch(line, -1) {
		if inner := quoted[1] + quoted[2]; strings.Contains(inner, " ") && isSpacedName(inner) {
			words = append(words, inner)
			line = strings.Replace(line, quoted[0], "", 1)
		}
	}
	for _, word := range pathWord.FindAllString(line, -1) {
		if word = strings.TrimRight(word, `.-/\`); word != "" {
			words = append(words, word)
		}
	}
	return words
}

// fileNames returns the different words of a line that are names of files.
func fileNames(line string) (names []string) {
	for _, word := range pathWords(line) {
		if isFileName(word) && !slices.Contains(names, word) {
			names = append(names, word)
		}
	}
	return names
}
