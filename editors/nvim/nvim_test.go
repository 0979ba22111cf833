// Package nvim_test runs each of test/scenarios in real Neovim, on a fresh copy of the test project.
package nvim_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fixpack/fixpack/internal/testenv"
)

func run(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
}

// play runs a scenario, with more variables in its environment.
func play(t *testing.T, scenario string, env ...string) {
	t.Helper()
	plugin, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	home := t.TempDir()
	project := filepath.Join(home, "my project (é)")
	if err := os.CopyFS(project, os.DirFS("../testdata/project")); err != nil {
		t.Fatal(err)
	}
	run(t, exec.Command(testenv.Tool(t, "git"), "init", "--quiet", project))

	helpers := "lua package.path = [[" + filepath.Join(plugin, "test", "?.lua") + ";]] .. package.path"
	cmd := exec.CommandContext(t.Context(), testenv.Tool(t, "nvim"), "--clean", "--headless", "-n", "--cmd", helpers, "-l", filepath.Join(plugin, scenario))
	cmd.Dir, cmd.Env = project, append(append(os.Environ(), "FIXPACK_PLUGIN="+plugin), env...)
	for _, folder := range []string{"CONFIG", "DATA", "STATE"} {
		cmd.Env = append(cmd.Env, "XDG_"+folder+"_HOME="+filepath.Join(home, folder))
	}
	run(t, cmd)
}

func TestScenarios(t *testing.T) {
	testenv.Tool(t, "nvim")
	server := testenv.Program(t)
	scenarios, _ := filepath.Glob("test/scenarios/*.lua")
	if len(scenarios) == 0 {
		t.Fatal("there are no scenarios")
	}
	for _, scenario := range scenarios {
		t.Run(strings.TrimSuffix(filepath.Base(scenario), ".lua"), func(t *testing.T) {
			if strings.Contains(scenario, "ruff") {
				testenv.Tool(t, "ruff")
			}
			play(t, scenario, "FIXPACK_SERVER="+server)
		})
	}
}

// This tests the last commit, not the working tree.
func TestInstallFromAGitURL(t *testing.T) {
	clone, err := filepath.Abs("../..")
	if _, errGit := os.Stat(filepath.Join(clone, ".git")); err != nil || errGit != nil {
		t.Skip("needs a git clone")
	}
	// vim.pack needs a default branch, and the checkout of a pull request is on none.
	remote := t.TempDir()
	run(t, exec.Command("git", "init", "-q", "--bare", "-b", "main", remote))
	run(t, exec.Command("git", "-C", remote, "fetch", "-q", "--depth=1", clone, "HEAD:refs/heads/main"))
	play(t, "test/install.lua", "FIXPACK_URL=file://"+filepath.ToSlash(remote))
}
