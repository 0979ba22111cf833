package setup

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"github.com/pelletier/go-toml/v2"

	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/project/catalog"
	"github.com/fixpack/fixpack/internal/project/importorder"
	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/internal/testenv"
)

// proposeFor writes files to a new folder, and returns that and the policy proposed for it.
func proposeFor(t *testing.T, files map[string]string) (root string, pol *policy.Policy, src string) {
	t.Helper()
	root = t.TempDir()
	for rel, content := range files {
		name := filepath.Join(root, rel)
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	// With no repository, the policy would switch off whatever is reported.
	if out, err := exec.Command(testenv.Tool(t, "git"), "init", "--quiet", root).CombinedOutput(); err != nil {
		t.Fatalf("git init: %v\n%s", err, out)
	}
	p, err := project.Open(root, project.Config{})
	if err != nil {
		t.Fatal(err)
	}
	proposal, err := Propose(t.Context(), p, Options{Dir: ".", RunNothing: true, OnStep: func(string) {}})
	if err != nil {
		t.Fatal(err)
	}
	pol, problems := policy.Parse(proposal.Path, proposal.Text)
	if len(problems) > 0 {
		t.Fatalf("%v in:\n%s", problems, proposal.Text)
	}
	return p.Root().Dir(), pol, proposal.Text
}

// Under each of these settings, the built-in rule against eval is to run on just the files in which Ruff reports it.
func TestPatternsCoverWhatRuffsDo(t *testing.T) {
	ruff := testenv.Tool(t, "ruff")
	names := []string{
		"a.py", "docs/a.py", "docs/deep/b.py", "src/docs/a.py", "src/app/migrations/m.py", "src/app/test_a.py", "src/test_dir/b.py",
		"src/x_pb2.py", "src/app/y_pb2.py", "[id]/{a},b.py", `!odd/"q" é.py`, "c:/a.py", "pkg/a.py", "pkg/gen/a.py",
	}
	var cases []map[string]string
	for _, glob := range []string{
		"docs", "docs/", "./docs", "docs/*", "docs/*.py", "docs/**", "a.py", "./a.py", "*_pb2.py", "src/*_pb2.py", "*/migrations/*",
		"**/migrations/**", "src/test_*.py", "test_*", "src/**.py", "{docs,src}/*", "[[]id]", "?odd/*", "c:/*", "nothing",
	} {
		cases = append(cases,
			map[string]string{"ruff.toml": fmt.Sprintf("exclude = [%q]", glob)},
			map[string]string{"ruff.toml": fmt.Sprintf("lint.per-file-ignores = {%q = ['S3']}", glob)},
		)
	}
	cases = append(cases,
		map[string]string{"ruff.toml": "lint.per-file-ignores = {'!src/*' = ['ALL']}"},
		map[string]string{"ruff.toml": "lint.exclude = ['docs', 'src/app/*']"},
		map[string]string{"pkg/ruff.toml": "exclude = ['gen']\nlint.per-file-ignores = {'a.py' = ['S']}"},
		map[string]string{"ruff.toml": "lint.per-file-ignores = {'a.py' = ['S']}", "pkg/ruff.toml": "line-length = 99"},
		map[string]string{"ruff.toml": "exclude = ['pkg/gen']", "pkg/ruff.toml": "extend = '../ruff.toml'"},
	)
	for _, files := range cases {
		t.Run(fmt.Sprint(files), func(t *testing.T) {
			for _, name := range names {
				files[name] = "eval(input())\n"
			}
			root, pol, src := proposeFor(t, files)
			out, err := exec.Command(ruff, "check", "--no-cache", "--exit-zero", "--extend-select", "S307", "--output-format", "json", root).Output()
			var report []struct{ Code, Filename string }
			if err != nil || json.Unmarshal(out, &report) != nil {
				t.Fatalf("ruff: %v\n%s", err, out)
			}
			want, got := map[string]bool{}, map[string]bool{}
			for _, finding := range report {
				if finding.Code == "S307" {
					want[strings.TrimPrefix(finding.Filename, root+"/")] = true
				}
			}
			for _, name := range names {
				if !pol.Suppresses(name) && !slices.Contains(pol.Analysis(name).Disabled, "PY-Q203-EVAL-EXEC") {
					got[name] = true
				}
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("files that are checked (-Ruff +policy):\n%s\n%s", diff, src)
			}
		})
	}
}

func TestRuffRulesAreAsRuffHasThem(t *testing.T) {
	out, err := exec.Command(testenv.Tool(t, "ruff"), "rule", "--all", "--output-format", "json").Output()
	var rules []importorder.RuffRule
	if err != nil || json.Unmarshal(out, &rules) != nil {
		t.Fatalf("ruff: %v", err)
	}
	for _, twins := range catalog.Named("ruff").Twins {
		for _, id := range twins {
			if !slices.Contains(rules, ruffRules[id]) {
				t.Errorf("%s is %+v in ruffRules, and Ruff has no such rule", id, ruffRules[id])
			}
		}
	}
}

func TestOnlyWidespreadMattersOfStyleAreSwitchedOff(t *testing.T) {
	const assert, eval = "PY-Q201-ASSERT-IN-NONTEST", "PY-Q203-EVAL-EXEC"
	for _, c := range []struct {
		name, line, rule         string
		lines, files, cleanFiles int
		isOff                    bool
	}{
		{"a habit", "assert x", assert, 4, 5, 45, true},
		{"few findings", "assert x", assert, 3, 6, 0, false},
		{"few files", "assert x", assert, 50, 4, 0, false},
		{"a corner of the project", "assert x", assert, 4, 5, 46, false},
		{"a risk", "eval(x)", eval, 50, 20, 0, false},
	} {
		files := map[string]string{}
		for i := range c.files {
			files[fmt.Sprintf("lib/bad%d.py", i)] = "def f(x):\n" + strings.Repeat("    "+c.line+"\n", c.lines)
		}
		for i := range c.cleanFiles {
			files[fmt.Sprintf("lib/good%d.py", i)] = "x = 1\n"
		}
		_, pol, src := proposeFor(t, files)
		if isOff := slices.Contains(pol.Analysis("lib/new.py").Disabled, c.rule); isOff != c.isOff {
			t.Errorf("%s: off is %v in:\n%s", c.name, isOff, src)
		}
	}
}

// A file's name, or a tool's output, can add nothing to the policy.
func FuzzTextStaysText(f *testing.F) {
	for _, seed := range []string{"a", "\"\\\n[linters.ruff]", "\x00\x7f\r\u2028\uFEFF", "\xff"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		var w writer
		w.comment(s)
		w.line("list = " + tomlList([]string{s, s}))
		var got map[string][]string
		if err := toml.Unmarshal([]byte(w.String()), &got); err != nil {
			t.Fatalf("%v in %q", err, w.String())
		}
		if len(got) != 1 || utf8.ValidString(s) && !slices.Equal(got["list"], []string{s, s}) {
			t.Errorf("%q is read as %q", w.String(), got)
		}
	})
}
