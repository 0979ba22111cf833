package datafile_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/fixpack/fixpack/internal/syntax/datafile"
)

// valid has a text that parses for each dialect.
var valid = map[string]string{
	"a.json": "{}", "stream.json": "{}{}", "a.jsonc": "[1, /* a */ 2,] // b", "a.jsonl": "1\n2\n",
	"a.toml": "a = 1", "a.yaml": "a: 1", ".eslintrc": "{}",
}

func TestDeepNestingIsAnErrorAndNoCrash(t *testing.T) {
	for name, before := range valid {
		after := strings.Repeat("[", 1<<20)
		if name == "a.toml" {
			after = "a = " + after
		}
		if _, broke := datafile.Broke(name, before, after); !broke {
			t.Errorf("%s is accepted", name)
		}
	}
}

func TestYAMLMayNameVersion12(t *testing.T) {
	const declared = "%YAML 1.2\n---\na: 1\n"
	if e, broke := datafile.Broke("a.yaml", "a: 1\n", declared); broke {
		t.Errorf("naming the version is refused: %v", e)
	}
	if _, broke := datafile.Broke("a.yaml", declared, declared+"b: [\n"); !broke {
		t.Error("a file that names the version is not guarded")
	}
}

func FuzzBroke(f *testing.F) {
	for _, src := range valid {
		f.Add(src)
	}
	f.Add(`{"a": "\"//", /* b`)
	f.Fuzz(func(t *testing.T, after string) {
		for name, before := range valid {
			e, broke := datafile.Broke(name, before, after)
			if e.Offset < 0 || e.Offset > len(after) {
				t.Fatalf("%s: %v lies outside the text", name, e)
			}
			if broke && strings.Contains(name, ".json") && json.Valid([]byte(after)) && !strings.ContainsAny(after, "\r\n") {
				t.Fatalf("%s: plain JSON is refused: %v", name, e)
			}
		}
	})
}
