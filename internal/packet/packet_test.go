package packet

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/fixpack/fixpack/internal/pipeline"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func openProject(t *testing.T, files map[string]string) *pipeline.Project {
	dir := t.TempDir()
	for name, content := range files {
		must(0, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666))
	}
	return must(pipeline.Open(dir, pipeline.Config{}))
}

func publishedSchema() *jsonschema.Schema {
	var schema jsonschema.Schema
	must(0, json.Unmarshal(must(os.ReadFile("../../docs/fix-packet.schema.json")), &schema))
	return &schema
}

// The published schema allows unknown fields, for the sake of later releases, so
// validation alone would not notice a field that it lacks.
func TestSchemaHasEveryField(t *testing.T) {
	published, actual := publishedSchema(), must(jsonschema.For[Packet](nil))
	for name, pair := range map[string][2]*jsonschema.Schema{
		"packet":      {published, actual},
		"violation":   {published.Defs["violation"], actual.Properties["violations"].Items},
		"constraints": {published.Defs["constraints"], actual.Properties["constraints"]},
	} {
		fields := func(s *jsonschema.Schema) (list []string) {
			for field := range s.Properties {
				if slices.Contains(s.Required, field) {
					field += " (required)"
				}
				list = append(list, field)
			}
			slices.Sort(list)
			return list
		}
		if want, got := fields(pair[1]), fields(pair[0]); !slices.Equal(got, want) {
			t.Errorf("the schema's %s has %q, want %q", name, got, want)
		}
	}
}

func TestPacketsFitTheSchema(t *testing.T) {
	schema := must(publishedSchema().Resolve(nil))
	for name, files := range map[string]map[string]string{
		"empty": nil,
		"full": {
			"policy.toml": "[gates]\nmax_complexity = 1\n[constraints]\nparadigm = \"oop\"\nmax_files_changed = 2\ndo_not_touch = [\"ci/**\"]\n" +
				"[[rules]]\nid = \"TEAM-NO-PASS\"\nlanguage = \"python\"\nquery = \"(pass_statement) @match\"\nmessage = \"pass\"\nseverity = \"info\"\n",
			"a.py":      "def f(x):\n    if x:\n        exec(x)\n    print(eval(x))\n    pass\n",
			"b.yaml":    "a: 1\na: 2\n",
			"binary.py": "\x00",
		},
	} {
		p := must(Build(t.Context(), openProject(t, files), nil, Options{All: true}))
		var decoded any
		must(0, json.Unmarshal(p.JSON(), &decoded))
		if err := schema.Validate(decoded); err != nil || name == "full" && len(p.Violations) != 6 {
			t.Errorf("%s: %v\n%s", name, err, p.JSON())
		}
	}
}

func TestPatchSurvivesJSON(t *testing.T) {
	const src = "import requests\n\n\ndef fetch(url):\n    return requests.get(url)  # café\n"
	for name, src := range map[string]string{
		"LF":               src,
		"CRLF":             strings.ReplaceAll(src, "\n", "\r\n"),
		"BOM":              "\uFEFF" + src,
		"tabs":             strings.ReplaceAll(src, "    ", "\t"),
		"no final newline": strings.TrimSuffix(src, "\n"),
		"blank last lines": src + "\n\n",
		"twins":            src + "\n\n" + "def" + strings.SplitN(src, "def", 2)[1],
	} {
		t.Run(name, func(t *testing.T) {
			project := openProject(t, map[string]string{"a b.py": src})
			var p Packet
			must(0, json.Unmarshal(must(Build(t.Context(), project, nil, Options{})).JSON(), &p))
			report := must(project.Scan(t.Context(), nil, nil))
			if len(p.Violations) == 0 {
				t.Fatal("no violations")
			}
			for _, v := range p.Violations {
				want := must(report.Fix(t.Context(), must(report.PlansNamed(v.PlanID))...)).Changes[0].After
				result, err := project.PreparePatch(t.Context(), v.Patch, pipeline.PatchOptions{})
				if err != nil || result.Changes[0].After != want {
					t.Errorf("%s: got %+v, %v; want %q, from\n%s", v.ID, result, err, want, v.Patch)
				}
			}
		})
	}
}

func TestLatin1FixHasAPlanButNoPatch(t *testing.T) {
	project := openProject(t, map[string]string{"a.py": "# coding: latin-1\nimport requests\n\nrequests.get('caf\xe9')\n"})
	if v := must(Build(t.Context(), project, nil, Options{})).Violations[0]; v.Patch != "" || v.PlanID == "" {
		t.Errorf("got %+v", v)
	}
}

func TestPatchesOfOneFileAreBounded(t *testing.T) {
	padding := "# " + strings.Repeat("x", patchBudget/(4*(1+parseCost))) + "\n"
	project := openProject(t, map[string]string{"a.py": padding + "\n\n\n\n" + "a = 1 \nb = 1 \nc = 1 \nd = 1 \ne = 1 \n"})
	for i, v := range must(Build(t.Context(), project, nil, Options{})).Violations {
		if hasPatch := v.Patch != ""; hasPatch != (i < 4) || v.PlanID == "" {
			t.Errorf("violation %d: has a patch: %v; plan: %q", i, hasPatch, v.PlanID)
		}
	}
}
