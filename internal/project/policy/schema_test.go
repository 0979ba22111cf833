package policy

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/jsonschema-go/jsonschema"
	"github.com/pelletier/go-toml/v2"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/project/catalog"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/packs"
)

func load(t *testing.T, name string, unmarshal func([]byte, any) error, into any) {
	t.Helper()
	data, err := os.ReadFile(name)
	if err == nil {
		err = unmarshal(data, into)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestSchemaAndManualHaveEveryKey(t *testing.T) {
	var schema jsonschema.Schema
	load(t, "../../../docs/policy.schema.json", json.Unmarshal, &schema)
	manual, err := os.ReadFile("../../../docs/policy.md")
	if err != nil {
		t.Fatal(err)
	}
	r, top := newReader("", ".", ""), schema.Properties
	languages := keyReaders{}
	for _, language := range syntax.Languages() {
		languages[language.Name] = nil
	}
	tools := keyReaders{}
	for _, name := range catalog.Names() {
		tools[name] = nil
	}
	linterKeysWithout := func(refused ...string) keyReaders {
		keys := linterKeys(&Linter{}, new(bool))
		maps.DeleteFunc(keys, func(key string, _ func(value)) bool { return slices.Contains(refused, key) })
		return keys
	}
	for table, known := range map[*jsonschema.Schema]keyReaders{
		&schema: r.sections(), top["scoring"]: r.scoringKeys(), top["fixes"]: r.fixKeys(), top["gates"]: r.gateKeys(),
		top["packs"]: r.packKeys(&packSettings{}), top["packs"].Properties["recipes"].Items: recipeKeys(&packs.Recipe{}),
		top["suppressions"]: r.suppressionKeys(), top["constraints"]: r.constraintKeys(),
		top["rules"].Items: ruleKeys(&analysis.QueryRule{}), top["languages"]: languages,
		top["formatters"].Items: formatterKeys(&Formatter{}), top["linters"]: tools,
		top["checks"].Items: checkKeys(&Check{}), top["scope"]: r.scopeKeys(),
		schema.Definitions["knownLinter"]: linterKeysWithout("format", "columns"), top["linters"].AdditionalProperties: linterKeysWithout("args"),
	} {
		if diff := cmp.Diff(slices.Sorted(maps.Keys(known)), slices.Sorted(maps.Keys(table.Properties))); diff != "" {
			t.Errorf("%s\n%s", table.Description, diff)
		}
		for key := range known {
			if !strings.Contains(string(manual), key) {
				t.Errorf("docs/policy.md does not mention %s", key)
			}
		}
	}
}

// Each value of a full policy is replaced in turn, and the schema must accept just what the parser does.
func TestSchemaAcceptsWhatParseDoes(t *testing.T) {
	var schema jsonschema.Schema
	load(t, "../../../docs/policy.schema.json", json.Unmarshal, &schema)
	resolved, err := schema.Resolve(&jsonschema.ResolveOptions{ValidateDefaults: true})
	if err != nil {
		t.Fatal(err)
	}
	var document map[string]any
	load(t, "testdata/full.toml", toml.Unmarshal, &document)
	// No schema can say that one threshold must not pass the other.
	document["scoring"].(map[string]any)["auto_threshold"] = 1
	document["scoring"].(map[string]any)["suggest_threshold"] = 0

	probes := []any{
		-1, 0, 0.5, 1, 1.5, 2, 86401, 1_000_001, true, "", "two words", "safe", "review", "off", "lines", "file", "critical",
		[]any{}, []any{"PY-S101"}, []any{"../x"}, []any{1}, map[string]any{},
	}
	var probe func(table map[string]any)
	probe = func(table map[string]any) {
		for key, kept := range maps.Clone(table) {
			if inner, ok := kept.(map[string]any); ok {
				probe(inner)
			} else if list, ok := kept.([]any); ok {
				if inner, ok := list[0].(map[string]any); ok {
					probe(inner)
				}
			}
			for _, table[key] = range probes {
				src, _ := toml.Marshal(document)
				p, problems := ParseNamed("policy.toml", string(src))
				_, isText := table[key].(string)
				// The parser lets a few values of the wrong type pass with a warning, and the schema should still mark them.
				isIgnored := slices.ContainsFunc(problems, func(p Problem) bool { return strings.Contains(p.Message, "is ignored, as it is not a") })
				if err := resolved.Validate(document); (err == nil) != (p != nil && !isIgnored) && (key != "query" || !isText) {
					t.Errorf("%s = %#v: the schema says %v, the parser %v", key, table[key], err, problems)
				}
			}
			table[key] = kept
		}
	}
	probe(document)
}
