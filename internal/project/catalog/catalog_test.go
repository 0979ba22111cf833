package catalog_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/project/catalog"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/testenv"
	"github.com/fixpack/fixpack/packs"
)

// run returns what a program prints in dir. A linter that finds something exits with 1, so that is no failure.
func run(t *testing.T, dir, program string, args ...string) []byte {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.Command(testenv.Tool(t, program), args...)
	cmd.Dir = dir
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1 || len(out) == 0) {
		t.Fatalf("%s: %v\n%s", program, err, &stderr)
	}
	return out
}

func decode[T any](t *testing.T, data []byte) (result T) {
	t.Helper()
	if err := json.Unmarshal(data, &result); err != nil {
		t.Fatalf("%v in %.500s", err, data)
	}
	return result
}

func readFile(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// namesOf returns each name of a tool's rules that the catalog has, with alternatives apart.
func namesOf(tool *catalog.Tool) []string {
	names := slices.Concat(tool.OrganizesImports, tool.Gates, tool.FileGates)
	for _, twins := range tool.Twins {
		names = append(names, twins...)
	}
	for _, recipe := range tool.Recipes {
		names = append(names, strings.Split(strings.Join(recipe.Rules, "|"), "|")...)
	}
	return names
}

// listRules has, for each tool that can list its rules, the function that asks it for their codes. ShellCheck cannot.
var listRules = map[string]func(t *testing.T) []string{
	"ruff": func(t *testing.T) (codes []string) {
		type rule struct {
			Code   string
			Status json.RawMessage
		}
		for _, r := range decode[[]rule](t, run(t, ".", "ruff", "rule", "--all", "--output-format", "json")) {
			if !bytes.Contains(r.Status, []byte("Removed")) {
				codes = append(codes, r.Code)
			}
		}
		return codes
	},
	"eslint": func(t *testing.T) []string {
		dir := t.TempDir()
		testenv.LinkNodeModules(t, dir)
		return decode[[]string](t, run(t, dir, "node", "-e", `console.log(JSON.stringify([
			...require("eslint/use-at-your-own-risk").builtinRules.keys(),
			...Object.keys(require("typescript-eslint").plugin.rules).map(name => "@typescript-eslint/" + name)]))`))
	},
	"biome": func(t *testing.T) (codes []string) {
		// Biome's rules are listed only in the schema of its configuration, which comes with its npm package.
		script, err := filepath.EvalSymlinks(testenv.Tool(t, "biome"))
		if err != nil {
			t.Fatal(err)
		}
		type schema struct {
			Groups map[string]struct{ Properties map[string]any } `json:"$defs"`
		}
		groups := decode[schema](t, readFile(t, filepath.Join(script, "..", "..", "configuration_schema.json"))).Groups
		for _, group := range strings.Fields("A11y Complexity Correctness Performance Security Style Suspicious") {
			for code := range groups[group].Properties {
				codes = append(codes, code)
			}
		}
		return codes
	},
	"golangci-lint": func(t *testing.T) (codes []string) {
		for _, kind := range []string{"linters", "formatters"} {
			for _, l := range decode[[]struct{ Name string }](t, run(t, ".", "golangci-lint", "help", kind, "--json")) {
				codes = append(codes, l.Name)
			}
		}
		return codes
	},
	"go-vet": func(t *testing.T) (codes []string) {
		for _, match := range regexp.MustCompile(`(?m)^    ([a-z]+) `).FindAllSubmatch(run(t, ".", "go", "tool", "vet", "help"), -1) {
			codes = append(codes, string(match[1]))
		}
		return codes
	},
}

func TestNamesAreThoseOfRealRules(t *testing.T) {
	for name, list := range listRules {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tool, codes := catalog.Named(name), list(t)
			for _, name := range namesOf(tool) {
				// Of ESLint's plugins, only typescript-eslint is installed.
				if strings.Contains(name, "/") && !strings.Contains(name, "@typescript-eslint/") {
					continue
				}
				if !slices.ContainsFunc(codes, func(code string) bool { return packs.Matches(name, tool.Prefix+"-"+code) }) {
					t.Errorf("%s names no rule", name)
				}
			}
		})
	}
}

func TestCatalogNamesWhatFixpackHas(t *testing.T) {
	for _, tool := range catalog.Tools() {
		builtin := slices.Clone(tool.Replaces)
		for id := range tool.Twins {
			builtin = append(builtin, id)
		}
		for _, id := range builtin {
			if !slices.ContainsFunc(analysis.Rules(), func(r analysis.Rule) bool { return r.ID == id }) {
				t.Errorf("%s: %s is no built-in rule", tool.Name, id)
			}
		}
		for _, language := range tool.Languages {
			if syntax.Named(language) == nil {
				t.Errorf("%s: %s is no language", tool.Name, language)
			}
		}
	}
}

func TestManualHasEveryRecipeOnce(t *testing.T) {
	manual := string(readFile(t, "../../../docs/packs.md"))
	for _, tool := range catalog.Tools() {
		for _, recipe := range tool.Recipes {
			row := fmt.Sprintf("| `%s` | %s | %s |", recipe.ID, recipe.Context, recipe.Description)
			if strings.Count(manual, row) != 1 {
				t.Errorf("docs/packs.md needs one row that begins %s", row)
			}
		}
	}
}

func TestRecipesGroupByTheme(t *testing.T) {
	tests := []struct {
		linter string
		// findings holds the code of each finding's rule, and after a colon its function.
		findings string
		want     []string
	}{
		{"ruff", "I001 UP035 F401 UP006:f UP045:g", []string{"RUFF_IMPORTS 2", "RUFF_MODERNIZE 3"}},
		{"ruff", "SIM102:f C408:f C416:g C408:h RET505:g2 SIM108:i", []string{"RUFF_COLLECTIONS 2", "RUFF_CONTROL_FLOW 2", "RUFF_SIMPLIFY 2"}},
		{"ruff", "UP032:f B006:f F841:f D100", nil},
		{"shellcheck", "SC2086 SC2046:f SC2164 SC3043 SC3020", []string{"SHELLCHECK_PORTABILITY 2", "SHELLCHECK_QUOTING 2"}},
		{"eslint", "no-var prefer-const:f @typescript-eslint/no-unused-vars", []string{"ESLINT_MODERNIZE 2"}},
		{"ast-grep", "no-eval:f no-alert:g", []string{"AST_GREP_FINDINGS 2"}},
	}
	for _, test := range tests {
		var findings []analysis.Finding
		for word := range strings.FieldsSeq(test.findings) {
			code, function, _ := strings.Cut(word, ":")
			findings = append(findings, analysis.Finding{Rule: catalog.Prefix(test.linter) + "-" + code, Source: test.linter, Function: function})
		}
		opts := packs.DefaultOptions()
		opts.Recipes = catalog.Recipes(test.linter)
		var got []string
		for _, p := range packs.Find(findings, opts).Packs {
			got = append(got, fmt.Sprint(p.Recipe.ID, " ", len(p.Members)))
		}
		slices.Sort(got)
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", test.findings, got, test.want)
		}
	}
}
