package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"go.yaml.in/yaml/v4"

	"github.com/fixpack/fixpack/internal/testenv"
)

// manualsWorkflow returns the GitHub workflow that docs/ci.md shows.
func manualsWorkflow(t *testing.T) string {
	t.Helper()
	page, err := os.ReadFile("docs/ci.md")
	if err != nil {
		t.Fatal(err)
	}
	match := regexp.MustCompile("(?s)## GitHub Actions\\s+```yaml\\s(.*?)```").FindSubmatch(page)
	if match == nil {
		t.Fatal("docs/ci.md shows no workflow")
	}
	return string(match[1])
}

func TestManualsWorkflowPassesActionlint(t *testing.T) {
	actionlint := exec.Command(testenv.Tool(t, "actionlint"), "-")
	actionlint.Stdin = strings.NewReader(manualsWorkflow(t))
	if out, err := actionlint.CombinedOutput(); err != nil {
		t.Errorf("actionlint: %v\n%s", err, out)
	}
}

// The script gets the workflow's last step as $WORK/step.sh.
func TestManualsWorkflowFailsOnlyOnNewFindings(t *testing.T) {
	var workflow struct {
		Jobs map[string]struct{ Steps []struct{ Run string } }
	}
	if err := yaml.Unmarshal([]byte(manualsWorkflow(t)), &workflow); err != nil {
		t.Fatal(err)
	}
	steps := workflow.Jobs["fixpack"].Steps
	testscript.Run(t, testscript.Params{
		Files: []string{"testdata/ci_recipe.txtar"},
		Setup: func(env *testscript.Env) error {
			if err := os.WriteFile(filepath.Join(env.WorkDir, "step.sh"), []byte(steps[len(steps)-1].Run), 0o666); err != nil {
				return err
			}
			return setUpScript(env)
		},
		Condition: lacks,
		Cmds:      map[string]func(*testscript.TestScript, bool, []string){"exits": testenv.Exits},
	})
}
