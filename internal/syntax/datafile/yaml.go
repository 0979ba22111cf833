package datafile

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"github.com/fixpack/fixpack/internal/lazy"
	"github.com/fixpack/fixpack/internal/syntax"
)

// LoadYAML returns the root of each document, up to the first error. Tags are not
// resolved, so any will do, and a mapping may repeat a key.
func LoadYAML(src string) (documents []*yaml.Node, fault *syntax.Error) {
	if limit := yamlLimit(src); limit != nil {
		return nil, gaveUp(limit)
	}
	loader, err := yaml.NewLoader(strings.NewReader(sanitize(withKnownVersion(src))), yaml.WithUniqueKeys(false))
	for err == nil {
		document := new(yaml.Node)
		err = loader.Load(document)
		if err == nil {
			documents = append(documents, document.Content...)
		}
	}
	if errors.Is(err, io.EOF) {
		return documents, nil
	}
	if at, ok := errors.AsType[*yaml.LoadError](err); ok {
		return documents, newError(lineOffset(src, at.Mark.Line), at.Message)
	}
	return documents, &syntax.Error{Message: err.Error()}
}

var newerVersion = lazy.Regexp(`(?m)^(\x{FEFF}?%YAML[ \t]+1\.)2\b`)

// withKnownVersion turns "%YAML 1.2" into 1.1. The library refuses that line, though it reads what follows it.
func withKnownVersion(src string) string {
	if !strings.Contains(src, "%YAML") {
		return src
	}
	return newerVersion().ReplaceAllString(src, "${1}1")
}

// sanitize replaces what the library would misread, one character for one, so that columns stay the same.
// A byte that is not UTF-8 becomes a letter. So does a character that the library, unlike editors, takes for a line end.
func sanitize(src string) string {
	var out strings.Builder
	for at, r := range src {
		switch {
		case r == utf8.RuneError && !strings.HasPrefix(src[at:], string(utf8.RuneError)):
			r = 0x100 + rune(src[at])
		case r == '\u0085' || r == '\u2028' || r == '\u2029':
			r += 0x100
		}
		out.WriteRune(r)
	}
	return out.String()
}

// RepeatedKeys calls found for each key that its mapping already has. A merge with << is
// no repeat, nor is a key that a conda selector such as "# [win]" chooses, nor an Azure Pipelines directive.
func RepeatedKeys(nodes []*yaml.Node, found func(key, first *yaml.Node)) {
	type identity struct{ tag, value string }
	for _, n := range nodes {
		if n.Kind == yaml.MappingNode {
			seen := make(map[identity]*yaml.Node, len(n.Content)/2)
			for i := 0; i+1 < len(n.Content); i += 2 {
				key, value := n.Content[i], n.Content[i+1]
				if key.Kind != yaml.ScalarNode || mayRepeat(key, value) {
					continue
				}
				if first := seen[identity{key.Tag, key.Value}]; first != nil {
					found(key, first)
				} else {
					seen[identity{key.Tag, key.Value}] = key
				}
			}
		}
		RepeatedKeys(n.Content, found)
	}
}

func mayRepeat(key, value *yaml.Node) bool {
	return key.Tag == "!!merge" || hasSelector(key) || hasSelector(value) || azureDirective().MatchString(key.Value)
}

// azureDirective matches the keys that Azure Pipelines replaces with the entries below them.
var azureDirective = lazy.Regexp(`^\$\{\{\s*(if|elseif|else|each|insert)[\s(}]`)

func hasSelector(n *yaml.Node) bool {
	return strings.HasPrefix(strings.TrimLeft(n.LineComment, "# "), "[")
}

func checkYAML(src string) *syntax.Error {
	_, fault := LoadYAML(src)
	return fault
}

// checkUniqueYAML also wants each key once, as the specification and many loaders do.
func checkUniqueYAML(src string) *syntax.Error {
	documents, fault := LoadYAML(src)
	RepeatedKeys(documents, func(key, first *yaml.Node) {
		if fault == nil {
			message := fmt.Sprintf("the key %.60q is already set on line %d", key.Value, first.Line)
			fault = &syntax.Error{Offset: lineOffset(src, key.Line), Message: message}
		}
	})
	return fault
}

var (
	// directive matches a line that begins with a tag of Go's templates, Jinja or ERB.
	directive = lazy.Regexp(`(?m)^[ \t]*(?:\{\{|\{%|\{#|<%)`)
	// bareTag matches a tag that stands unquoted for a value. It may load, as a mapping within a mapping.
	bareTag = lazy.Regexp(`(?m)^[ \t]*(?:-|(?:- +)?[\w./-]+:) +(?:\{\{|<%)`)
)

// LooksLikeTemplate reports whether a text that does not load as YAML may be a template that yields YAML.
func LooksLikeTemplate(src string) bool {
	return directive().MatchString(src) || bareTag().MatchString(src)
}

// becomesTemplate reports whether after is a template, although before may load as plain YAML.
// A first bare tag outside a folder of templates is not enough: in Ansible it is a common mistake.
func becomesTemplate(name, before, after string) bool {
	if strings.Contains("/"+name, "/templates/") && strings.Contains(after, "{{") {
		return true
	}
	if documents, _ := LoadYAML(before); hasMappingAsKey(documents) {
		return true
	}
	return countDirectives(after) > countDirectives(before)
}

func countDirectives(src string) int { return len(directive().FindAllStringIndex(src, -1)) }

// hasMappingAsKey reports whether a mapping has another as its key, which is how a bare {{ tag }} loads.
func hasMappingAsKey(nodes []*yaml.Node) bool {
	for _, n := range nodes {
		isTag := n.Kind == yaml.MappingNode && n.Style == yaml.FlowStyle && len(n.Content) > 0 && n.Content[0].Kind == yaml.MappingNode
		if isTag || hasMappingAsKey(n.Content) {
			return true
		}
	}
	return false
}
