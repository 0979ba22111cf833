package policy_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/packs"
)

var update = flag.Bool("update", false, "rewrite the expected problems")

func read(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func parse(t *testing.T, file, src string) *policy.Policy {
	t.Helper()
	p, problems := policy.Parse(file, src)
	if p == nil || len(problems) > 0 {
		t.Fatalf("policy %v, problems %v", p, problems)
	}
	return p
}

func fromWindows(src string) string { return text.BOM + strings.ReplaceAll(src, "\n", "\r\n") }

func TestProblems(t *testing.T) {
	const name = "testdata/problems.txtar"
	archive := txtar.Parse([]byte(read(t, name)))
	for i := 0; i < len(archive.Files); i += 2 {
		file, want := archive.Files[i], &archive.Files[i+1]
		for _, src := range []string{string(file.Data), fromWindows(string(file.Data))} {
			p, problems := policy.Parse(file.Name, src)
			var got []byte
			for _, problem := range problems {
				got = fmt.Appendf(got, "%d: «%s» %s\n", problem.Line, src[problem.Start:problem.End], problem.Message)
			}
			got = fmt.Appendf(got, "usable: %v, error: %v\n", p != nil, policy.ErrorOf(problems) != nil)
			if *update && src == string(file.Data) {
				want.Data = got
			}
			if diff := cmp.Diff(string(want.Data), string(got)); diff != "" {
				t.Errorf("%s:\n%s", file.Name, diff)
			}
		}
	}
	if *update {
		if err := os.WriteFile(name, txtar.Format(archive), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func TestEveryKeyTakesEffect(t *testing.T) {
	p := parse(t, "policy.toml", read(t, "testdata/full.toml"))
	scoring := p.Packs
	scoring.Modes, scoring.Recipes = nil, scoring.Recipes[:1]
	opts := p.Analysis("tools/x.py")
	own := opts.Queries[0].Rule()
	opts.Queries = nil
	c := p.Constraints
	got := []any{
		scoring, opts, p.Lexicon,
		[]packs.Mode{p.Packs.Mode("PY-S310-TRAILING-WS"), p.Packs.Mode("PY-S101-UNSAFE-HTTP"), p.Packs.Mode(own.ID)},
		[]any{own.ID, own.Severity, own.Safety},
		[]any{c.DoNotTouch, c.MaxFilesChanged, c.NoNewDeps, c.Paradigm},
		[]bool{p.ChecksLanguage("yaml"), p.ChecksLanguage("go"), p.Suppresses("generated/a.py"), p.Suppresses("a.py")},
	}
	slices.Sort(opts.Disabled)
	want := []any{
		packs.Options{
			Alpha: 0.6, Beta: 0.4, Gamma: 0.1, AutoThreshold: 0.8, SuggestThreshold: 0.1, AutoSafety: analysis.Safe,
			NeverAuto: []string{"PY-S201-SUBPROCESS-CHECK"}, Severities: map[string]analysis.Severity{"RUFF-B": analysis.Critical},
			MinFindings: 3, FunctionBucket: 20, ClassBucket: 40,
			Recipes: []packs.Recipe{{
				ID: "TEAM_API_SAFETY", Rules: []string{"PY-S101-UNSAFE-HTTP", "TEAM-101-NO-SLEEP"},
				Context: packs.Project, Description: "Calls that leave the process",
			}},
		},
		analysis.Options{
			Disabled:    []string{"PY-Q202-PRINT-IN-SRC", "PY-S101-UNSAFE-HTTP"},
			HTTPTimeout: 2.5, MaxComplexity: 12, MaxParameters: 5, MaxNesting: 4, MaxFunctionLines: 80,
		},
		map[string][]string{"장바구니": {"cart", "basket"}, "customer": {"account"}},
		[]packs.Mode{packs.Always, packs.AutoFix, packs.DetectOnly},
		[]any{"TEAM-101-NO-SLEEP", analysis.High, analysis.Guarded},
		[]any{[]string{".github/**"}, 10, true, "oop"},
		[]bool{false, true, true, false},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestHashFollowsSettingsAlone(t *testing.T) {
	full := read(t, "testdata/full.toml")
	hash := parse(t, "policy.toml", full).Hash
	inPyproject := strings.NewReplacer("\n[[", "\n[[tool.fixpack.", "\n[", "\n[tool.fixpack.").Replace(full)
	for file, src := range map[string]string{"policy.toml": fromWindows(full + "# more\n"), "pyproject.toml": "[project]\nname = 'x'\n" + inPyproject} {
		if parse(t, file, src).Hash != hash {
			t.Errorf("the same settings in %s have another hash", file)
		}
	}
	if parse(t, "policy.toml", strings.Replace(full, "2.5", "3", 1)).Hash == hash {
		t.Error("another timeout has the same hash")
	}
	if parse(t, "policy.toml", "").Hash != policy.Default().Hash {
		t.Error("an empty policy is not the default")
	}
}

func TestPatterns(t *testing.T) {
	tests := []struct{ policy, pattern, covered, others string }{
		{"policy.toml", "gen/**", "gen/a.py gen/x/a.py", "generated/a.py src/gen/a.py"},
		{"policy.toml", "gen/", "gen/a.py src/gen/a.py", "generated/a.py"},
		{"policy.toml", "./gen", "gen/a.py", "src/gen/a.py"},
		{"policy.toml", "*_pb2.py", "a_pb2.py api/a_pb2.py", "a.py"},
		{"policy.toml", "src/*.{py,sh}", "src/a.py src/a.sh", "src/x/a.py"},
		{"a[1]/policy.toml", "gen/**", "a[1]/gen/a.py", "gen/a.py a1/gen/a.py"},
	}
	for _, test := range tests {
		c := parse(t, test.policy, fmt.Sprintf("constraints.do_not_touch = [%q]", test.pattern)).Constraints
		for _, rel := range strings.Fields(test.covered + " " + test.others) {
			if _, got := c.Protects(rel); got != slices.Contains(strings.Fields(test.covered), rel) {
				t.Errorf("%q in %s covers %s: %v", test.pattern, test.policy, rel, got)
			}
		}
	}
	named, _ := policy.ParseNamed("ci/strict.toml", `suppressions.paths = ["gen/**"]`)
	if !named.Suppresses("gen/a.py") {
		t.Error("a named policy's patterns do not start at the root")
	}
}

func TestOwnRecipeReplacesItsNamesake(t *testing.T) {
	recipes := parse(t, "policy.toml", "[[packs.recipes]]\nid = 'PY_STYLE'\nrules = ['PY-S310']").Packs.Recipes
	if len(recipes) != len(packs.DefaultOptions().Recipes) || len(recipes[0].Rules) != 1 {
		t.Errorf("recipes: %v", recipes)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(read(f, "testdata/full.toml"))
	for _, file := range txtar.Parse([]byte(read(f, "testdata/problems.txtar"))).Files {
		f.Add(string(file.Data))
	}
	f.Fuzz(func(t *testing.T, src string) {
		if p, _ := policy.Parse("policy.toml", src); p != nil {
			_, _ = p.WithLinters(".", []string{"ruff"}, []string{"semgrep"})
		}
		p, problems := policy.ParseNamed("policy.toml", src)
		if (p == nil) != (policy.ErrorOf(problems) != nil) {
			t.Errorf("policy %v with problems %v", p, problems)
		}
		for _, problem := range problems {
			if problem.Start > problem.End || problem.End > len(src) || problem.Line < 1 {
				t.Errorf("%+v lies outside the text", problem)
			}
		}
	})
}

func TestManualExamplesAreValid(t *testing.T) {
	blocks := strings.Split(read(t, "../../../docs/policy.md")+read(t, "../../../docs/packs.md"), "```toml\n")[1:]
	if len(blocks) == 0 {
		t.Fatal("no examples")
	}
	for _, block := range blocks {
		example, _, _ := strings.Cut(block, "```")
		parse(t, "policy.toml", example)
	}
}
