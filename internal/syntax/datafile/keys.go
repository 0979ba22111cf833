package datafile

import (
	"encoding/json"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
	"go.yaml.in/yaml/v4"

	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

// A Key is one of the entries at the top level of a file.
type Key struct {
	// Name is the key without quotes. That of a TOML table has its dots: "tool.ruff".
	Name string
	// Start is an offset on the entry's first line.
	Start int
	// End is an offset that the entry does not pass. Blank lines and comments may come before it.
	End int
}

// keyReaders read the keys of each format, by its usual extension.
var keyReaders = map[string]func(src string) ([]Key, *syntax.Error){".json": jsonKeys, ".jsonc": jsonKeys, ".toml": tomlKeys, ".yaml": yamlKeys}

// HasKeys reports whether the file at name is in JSON, TOML or YAML.
func HasKeys(name string) bool { return keyReaders[formatOf(strings.ToLower(name))] != nil }

// Keys returns the top-level keys of a file, in order. In TOML, each table counts as one.
// It returns none for a text that does not parse, and an error only if that is because of a limit. src may not begin with a BOM.
func Keys(name, src string) ([]Key, *syntax.Error) {
	read := keyReaders[formatOf(strings.ToLower(name))]
	if read == nil {
		return nil, nil
	}
	keys, fault := read(src)
	if fault != nil && fault.Unchecked() {
		return nil, fault
	}
	for i := 1; i < len(keys); i++ {
		keys[i-1].End = min(keys[i-1].End, keys[i].Start)
	}
	return keys, nil
}

func jsonKeys(src string) (keys []Key, fault *syntax.Error) {
	plain := stripComments(src)
	decoder := json.NewDecoder(strings.NewReader(plain))
	if opening, _ := decoder.Token(); opening != json.Delim('{') {
		return nil, nil
	}
	for decoder.More() {
		token, _ := decoder.Token() // after an error it is nil
		name, isKey := token.(string)
		start := int(decoder.InputOffset()) - 1
		if !isKey || decoder.Decode(new(json.RawMessage)) != nil {
			return nil, checkJSON(plain)
		}
		keys = append(keys, Key{Name: name, Start: start, End: int(decoder.InputOffset())})
	}
	return keys, nil
}

func tomlKeys(src string) (keys []Key, fault *syntax.Error) {
	if limit := tomlLimit(src); limit != nil {
		return nil, gaveUp(limit)
	}
	var parser unstable.Parser
	parser.Reset([]byte(src))
	inTable := false
	for parser.NextExpression() {
		expression := parser.Expression()
		if expression.Kind != unstable.KeyValue {
			inTable = true
		} else if inTable {
			continue
		}
		var parts []string
		start := 0
		for part := expression.Key(); part.Next(); {
			parts = append(parts, string(part.Node().Data))
			start = int(part.Node().Raw.Offset)
		}
		keys = append(keys, Key{Name: strings.Join(parts, "."), Start: start, End: len(src)})
	}
	if err := parser.Error(); err != nil {
		return nil, newError(0, err.Error())
	}
	return keys, nil
}

func yamlKeys(src string) (keys []Key, fault *syntax.Error) {
	documents, fault := LoadYAML(src)
	if fault != nil {
		return nil, fault
	}
	lines := text.NewMapper(src)
	startOf := func(n *yaml.Node) int { return lines.LineStart(min(max(n.Line, 1), lines.LineCount()) - 1) }
	for d, document := range documents {
		if document.Kind != yaml.MappingNode {
			continue
		}
		end := len(src)
		if d+1 < len(documents) {
			end = startOf(documents[d+1])
		}
		for i := 0; i < len(document.Content); i += 2 {
			if key := document.Content[i]; key.Kind == yaml.ScalarNode {
				keys = append(keys, Key{Name: key.Value, Start: startOf(key), End: end})
			}
		}
	}
	return keys, nil
}
