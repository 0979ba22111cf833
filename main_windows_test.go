package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/fixpack/fixpack/internal/testenv"
)

var (
	startedProgram = regexp.MustCompile(`(?m)^(?:! )?(?:exec|exits \d+) ([\w-]+)`)
	needsPOSIX     = regexp.MustCompile(`(?m)^(?:exec chmod|chmod|exec sh|exec kill) `)
	makesSymlink   = regexp.MustCompile(`(?m)^symlink `)
)

func init() { adaptScript = adaptToWindows }

// adaptToWindows skips a script that needs what this machine lacks, and makes the others see what they would elsewhere.
func adaptToWindows(env *testscript.Env) error {
	name := strings.TrimPrefix(filepath.Base(env.WorkDir), "script-")
	script, err := os.ReadFile(filepath.Join("testdata/script", name+".txtar"))
	if err != nil {
		return err
	}
	if needsPOSIX.Match(script) {
		env.T().Skip("needs POSIX modes, signals or shell scripts")
	}
	if makesSymlink.Match(script) && !testenv.HasSymlinks() {
		env.T().Skip("needs symlinks")
	}
	for _, match := range startedProgram.FindAllSubmatch(script, -1) {
		if _, err := exec.LookPath(string(match[1])); err != nil {
			env.T().Skip("needs " + string(match[1]) + " on PATH")
		}
	}
	env.Setenv("AppData", filepath.Join(env.WorkDir, "home", ".config"))
	env.Setenv("MSYSTEM", "MINGW64") // as in Git Bash, for which hints are quoted as on Linux
	return nil
}
