package agentsetup

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/fixpack/fixpack/internal/app/hook"
	"github.com/fixpack/fixpack/internal/lazy"
	"github.com/fixpack/fixpack/internal/text"
)

const (
	lintKey = "lint-cmd"
	// lintCommand ends in "--" because aider appends a file's name, which may begin with a dash.
	lintCommand = "fixpack hook aider --"
)

// aiderLanguages are aider's names for the programming languages that fixpack has rules for.
var aiderLanguages = []string{"python", "javascript", "typescript", "go", "bash"}

// forOneLanguage matches a lint command that names its language, as aider reads it.
var forOneLanguage = lazy.Regexp(`^([a-z]+):`)

// mergeAiderConfig adds the lint command. aider runs only one on a file, and one for all languages
// wins over the others. So beside the user's own, fixpack gets only the languages that have none.
func mergeAiderConfig(src string) (string, error) {
	others, commands, err := readAiderConfig(src)
	if err != nil {
		return "", fmt.Errorf("it does not parse (%w); correct it, and run this again", err)
	}
	if slices.ContainsFunc(commands, runsHook(hook.Aider)().MatchString) {
		return src, nil
	}
	added := commandsBeside(commands)
	if len(added) == 0 {
		return "", conflictError{fmt.Errorf("aider runs one lint command on a file, and %s has yours; call `%s FILE` from that", lintKey, lintCommand)}
	}
	merged := insertCommands(src, added)
	// YAML has many forms, so the result is read again to see that it means what it should.
	othersNow, commandsNow, err := readAiderConfig(merged)
	if err != nil || !reflect.DeepEqual(others, othersNow) || !slices.Equal(commandsNow, append(added, commands...)) {
		return "", fmt.Errorf("it is in a form that fixpack cannot add to; add this to %s by hand: %s", lintKey, added[0])
	}
	return merged, nil
}

// readAiderConfig returns the lint commands, and the other settings.
func readAiderConfig(src string) (others map[string]any, commands []string, err error) {
	if err := yaml.Unmarshal([]byte(src), &others); err != nil {
		return nil, nil, err
	}
	switch value := others[lintKey].(type) {
	case nil:
	case []any:
		for _, command := range value {
			commands = append(commands, fmt.Sprint(command))
		}
	default:
		commands = []string{fmt.Sprint(value)}
	}
	delete(others, lintKey)
	if len(others) == 0 {
		others = nil
	}
	return others, commands, nil
}

// commandsBeside returns the commands of fixpack's that replace none of the user's.
func commandsBeside(commands []string) (added []string) {
	if len(commands) == 0 {
		return []string{lintCommand}
	}
	free := slices.Clone(aiderLanguages)
	for _, command := range commands {
		match := forOneLanguage().FindStringSubmatch(command)
		if match == nil {
			return nil
		}
		free = slices.DeleteFunc(free, func(language string) bool { return language == match[1] })
	}
	for _, language := range free {
		added = append(added, language+": "+lintCommand)
	}
	return added
}

// insertCommands returns src with commands at the start of its list of them.
func insertCommands(src string, commands []string) string {
	eol := text.EOL(src)
	each := func(before, after string) (items string) {
		for _, command := range commands {
			items += before + strconv.Quote(command) + after
		}
		return items
	}
	value := valueOf(src, lintKey)
	if value == nil {
		return appendParagraph(src, lintKey+":"+each("\n  - ", "")+"\n")
	}
	at := text.NewMapper(src).Offset(value.Line-1, value.Column-1, text.UTF32)
	before, after := src[:at], src[at:]
	switch {
	case value.Kind == yaml.SequenceNode && strings.HasPrefix(after, "["):
		return before + "[" + each("", ", ") + after[1:]
	case value.Kind == yaml.SequenceNode:
		return before + each("- ", eol+strings.Repeat(" ", value.Column-1)) + after
	case value.Value == "": // the key has no value
		return before + each(eol+"  - ", "") + after
	}
	return strings.TrimRight(before, " ") + each(eol+"  - ", "") + eol + "  - " + after
}

// valueOf returns the node of a key at the top of a YAML text, or nil.
func valueOf(src, key string) *yaml.Node {
	var document yaml.Node
	if yaml.Unmarshal([]byte(src), &document) != nil || len(document.Content) == 0 {
		return nil
	}
	for pair := range slices.Chunk(document.Content[0].Content, 2) {
		if len(pair) == 2 && pair[0].Value == key {
			return pair[1]
		}
	}
	return nil
}
