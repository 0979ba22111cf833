package packet

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/internal/workspace"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func openProject(t *testing.T, files map[string]string) *project.Project {
	dir := t.TempDir()
	for name, content := range files {
		must(0, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666))
	}
	return must(project.Open(dir, project.Config{}))
}

func scanAll(t *testing.T, p *project.Project) *scan.Report {
	return must(scan.Run(t.Context(), p.ReadSettings(), workspace.NewSource(p.Root(), nil), scan.Options{}))
}

func publishedSchema() *jsonschema.Schema {
	var schema jsonschema.Schema
	must(0, json.Unmarshal(must(os.ReadFile("../../../docs/fix-packet.schema.json")), &schema))
	return &schema
}

// The published schema allows unknown fields, for the sake of later releases, so
// validation alone would not notice a field that it lacks.
func TestSchemaHasEveryField(t *testing.T) {
	published, actual := publishedSchema(), must(jsonschema.For[Packet](nil))
	for name, pair := range map[string][2]*jsonschema.Schema{
		"packet":      {published, actual},
		"violation":   {published.Defs["violation"], actual.Properties["violations"].Items},
		"suppression": {published.Defs["suppression"], actual.Properties["suppressions"].Items},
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
		p := must(Build(t.Context(), scanAll(t, openProject(t, files)), Options{All: true}))
		var decoded any
		must(0, json.Unmarshal(p.JSON(), &decoded))
		if err := schema.Validate(decoded); err != nil || name == "full" && len(p.Violations) != 6 {
			t.Errorf("%s: %v\n%s", name, err, p.JSON())
		}
	}
}

func TestLatin1FixHasAPlanButNoPatch(t *testing.T) {
	opened := openProject(t, map[string]string{"a.py": "# coding: latin-1\nimport requests\n\nrequests.get('caf\xe9')\n"})
	if v := must(Build(t.Context(), scanAll(t, opened), Options{})).Violations[0]; v.Patch != "" || v.PlanID == "" {
		t.Errorf("got %+v", v)
	}
}

func TestPatchesOfOneFileAreBounded(t *testing.T) {
	padding := "# " + strings.Repeat("x", patchBudget/(4*(1+parseCost))) + "\n"
	opened := openProject(t, map[string]string{"a.py": padding + "\n\n\n\n" + "if a: \n b = 1 \n c = 1 \n d = 1 \n e = 1 \n"})
	for i, v := range must(Build(t.Context(), scanAll(t, opened), Options{})).Violations {
		if hasPatch := v.Patch != ""; hasPatch != (i < 4) || v.PlanID == "" {
			t.Errorf("violation %d: has a patch: %v; plan: %q", i, hasPatch, v.PlanID)
		}
	}
}
