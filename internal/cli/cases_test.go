package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"github.com/fixpack/fixpack/internal/testenv"
)

// A ruleCase is described at the top of testdata/python.toml.
type ruleCase struct {
	Name, Why, Path, Source, Policy, Allow string
	Findings, Rules                        []string
	Packs                                  *[]string
	Fixed                                  *string
}

func TestPythonCases(t *testing.T) {
	var file struct{ Case []ruleCase }
	if err := toml.NewDecoder(strings.NewReader(readFile(t, "testdata/python.toml"))).DisallowUnknownFields().Decode(&file); err != nil {
		t.Fatal(err)
	}
	for _, c := range file.Case {
		t.Run(c.Name, func(t *testing.T) {
			t.Log(c.Why)
			t.Chdir(t.TempDir())
			c.Path = cmp.Or(c.Path, "app/mod.py")
			writeFile(t, c.Path, c.Source)
			if c.Policy != "" {
				writeFile(t, "policy.toml", c.Policy)
			}
			c.checkReport(t)
			if c.Allow != "" {
				c.checkFix(t)
			}
		})
	}
}

func (c ruleCase) checkReport(t *testing.T) {
	var report jsonReport
	if err := json.Unmarshal([]byte(fixpack(t, "analyze", "--show-packs")), &report); err != nil {
		t.Fatal(err)
	}
	var findings, packs []string
	for _, f := range report.Findings {
		if c.Rules == nil || slices.ContainsFunc(c.Rules, func(prefix string) bool { return strings.HasPrefix(f.Rule, prefix) }) {
			findings = append(findings, fmt.Sprintf("%s:%d", strings.Join(strings.Split(f.Rule, "-")[:2], "-"), f.Line))
		}
	}
	slices.Sort(findings)
	if slices.Sort(c.Findings); !slices.Equal(findings, c.Findings) {
		t.Errorf("findings are %q, want %q", findings, c.Findings)
	}
	for _, p := range report.Packs {
		packs = append(packs, fmt.Sprintf("%s %s %d %.3f %s", p.Recipe, p.Context, p.Findings, p.Cohesion, p.Decision))
	}
	if c.Packs != nil && !slices.Equal(packs, *c.Packs) {
		t.Errorf("packs are %q, want %q", packs, *c.Packs)
	}
}

func (c ruleCase) checkFix(t *testing.T) {
	fixpack(t, "apply", "--allow", c.Allow)
	fixed := readFile(t, c.Path)
	if c.Fixed != nil && fixed != *c.Fixed {
		t.Errorf("apply gave %q, want %q", fixed, *c.Fixed)
	}
	fixpack(t, "apply", "--allow", c.Allow)
	if again := readFile(t, c.Path); again != fixed {
		t.Errorf("a second apply changed %q to %q", fixed, again)
	}
	if c.Fixed == nil {
		t.Run("compiles", func(t *testing.T) {
			if out, err := exec.Command(testenv.Tool(t, "python3"), "-m", "py_compile", c.Path).CombinedOutput(); err != nil {
				t.Errorf("%q does not compile: %s", fixed, out)
			}
		})
	}
}
