package setup

import (
	"encoding/json"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/internal/workspace"
)

// A testRunner is a way to run tests that can be recognised in a project.
type testRunner struct {
	signs signs
	// command returns the command for the tests in dir, which is from the policy's folder, or nil if it has none.
	command func(s *survey, dir string) []string
}

var testRunners = []testRunner{
	{
		signs{configs: []string{"pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml"}, mention: `\bpytest\b`},
		func(s *survey, dir string) []string {
			return s.ifAny(dir, []string{"test*.py", "*_test.py"}, slices.Concat([]string{"pytest", "-q"}, inFolder(dir)))
		},
	},
	{goSigns, func(s *survey, dir string) []string {
		return s.ifAny(dir, []string{"*_test.go"}, slices.Concat([]string{"go"}, inFolder(dir, "-C"), []string{"test", "./..."}))
	}},
	{signs{configs: []string{"package.json"}}, (*survey).scriptCommand},
	{signs{configs: []string{"Cargo.toml"}}, func(_ *survey, dir string) []string {
		if dir == "." {
			return []string{"cargo", "test"}
		}
		return []string{"cargo", "test", "--manifest-path", "./" + dir + "/Cargo.toml"}
	}},
}

// makeTest is the runner of a project that has no other.
var makeTest = signs{mention: `^test *:([^=]|$)`}

// findTests adds a check for each kind of tests in the project. It runs none.
func (s *survey) findTests() {
	for _, runner := range testRunners {
		for _, u := range s.testFolders(runner.signs) {
			if command := runner.command(s, s.local(u.dir)); command != nil {
				s.addCheck(command, u)
			}
		}
	}
	if len(s.draft.checks) > 0 {
		return
	}
	for _, u := range s.usesOf(makeTest) {
		if path.Dir(u.file) == s.Dir && hasName(u.file, []string{"[Mm]akefile", "GNUmakefile"}) {
			s.addCheck([]string{"make", "test"}, u)
		}
	}
}

// testFolders returns the policy's folder if it uses a runner, and otherwise the packages of a monorepo that do.
func (s *survey) testFolders(signs signs) []use {
	const maxDepth = 2 // as in packages/web
	uses := s.usesOf(signs)
	return filter(uses, func(u use) bool {
		names := strings.Split(s.local(u.dir), "/")
		isAside := slices.Contains([]string{"example", "examples", "doc", "docs", "test", "tests"}, names[0])
		return len(names) <= maxDepth && !isAside && !u.isInside(uses)
	})
}

// inFolder returns the arguments that point a command at dir. The policy's own folder needs none.
func inFolder(dir string, option ...string) []string {
	if dir == "." {
		return nil
	}
	return append(option, "./"+dir)
}

// ifAny returns command if some file in dir has one of names, and otherwise nil.
func (s *survey) ifAny(dir string, names, command []string) []string {
	dir = path.Join(s.Dir, dir)
	if slices.ContainsFunc(s.files, func(rel string) bool { return isWithin(rel, dir) && hasName(rel, names) }) {
		return command
	}
	return nil
}

// scriptCommand returns the command that runs the test script of a package.json, by the project's package manager.
func (s *survey) scriptCommand(dir string) []string {
	var manifest struct{ Scripts struct{ Test string } }
	src, _ := s.root.Read(path.Join(s.Dir, dir, "package.json"))
	if json.Unmarshal([]byte(strings.TrimPrefix(src, text.BOM)), &manifest) != nil {
		return nil
	}
	// "npm init" writes a script that only fails.
	if script := manifest.Scripts.Test; script == "" || strings.Contains(script, "no test specified") {
		return nil
	}
	for _, manager := range []struct{ lock, program, option string }{
		{"pnpm-lock.yaml", "pnpm", "--dir"}, {"yarn.lock", "yarn", "--cwd"},
	} {
		if s.existsAtOrAbove(path.Join(s.Dir, dir), manager.lock) {
			return slices.Concat([]string{manager.program}, inFolder(dir, manager.option), []string{"test"})
		}
	}
	return slices.Concat([]string{"npm"}, inFolder(dir, "--prefix"), []string{"test"})
}

// lacksNodeModules reports whether a package has dependencies, and neither npm's folder for them nor Yarn's map.
func (s *survey) lacksNodeModules(u use) bool {
	hasDependencies := strings.Contains(strings.ToLower(s.commandsIn(u.file)), `dependencies"`)
	return hasDependencies && !s.existsAtOrAbove(u.dir, "node_modules") && !s.existsAtOrAbove(u.dir, ".pnp.cjs")
}

func (s *survey) existsAtOrAbove(dir, name string) bool {
	if _, err := os.Stat(s.root.Abs(path.Join(dir, name))); err == nil {
		return true
	}
	return dir != "." && s.existsAtOrAbove(path.Dir(dir), name)
}

func (s *survey) addCheck(command []string, u use) {
	t := &tool{name: strings.Join(command, " "), command: command, evidence: u.file}
	s.draft.checks = append(s.draft.checks, t)
	program, err := s.locate(command[0], u.dir)
	switch {
	case err != nil:
		t.trouble = command[0] + " is not installed"
	case path.Base(u.file) == "package.json" && s.lacksNodeModules(u):
		t.trouble = "the package's dependencies are not installed"
	}
	if t.trouble != "" {
		t.isOff = true
		return
	}
	// A check's program is sought from the policy's folder, which would miss a package's own environment.
	if nearest, _ := s.locate(command[0], s.Dir); nearest != program {
		if rel, ok := workspace.Within(s.root.Abs(s.Dir), program); ok {
			t.command[0] = rel
		}
	}
}
