package packaging_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/fixpack/fixpack/internal/testenv"
)

const isWindows = runtime.GOOS == "windows"

var thisMachine = target{runtime.GOOS, runtime.GOARCH}

// An installer installs a release into an empty folder as a user would, and returns the folder that then holds fixpack.
type installer func(t *testing.T, r release, into string) (bin string)

// Each way of installing must give a fixpack that passes the scripts in testdata, with no compiler on PATH.
func TestInstalled(t *testing.T) {
	r := openRelease(t)
	for name, install := range map[string]installer{"archive": installArchive, "wheel": installWheel, "npm": installNpm} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			into := filepath.Join(t.TempDir(), "my tools")
			check(t, os.Mkdir(into, 0o777))
			path := install(t, r, into) + string(filepath.ListSeparator) + pathWithNoCompiler(t)
			testscript.Run(t, testscript.Params{
				Dir: "testdata",
				Setup: func(env *testscript.Env) error {
					env.Setenv("PATH", path)
					env.Setenv("VERSION", r.version)
					for _, name := range []string{"HOME", "USERPROFILE", "APPDATA"} {
						env.Setenv(name, filepath.Join(env.WorkDir, "home"))
					}
					return nil
				},
				Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": testenv.Exits},
			})
		})
	}
}

func installArchive(t *testing.T, r release, into string) string {
	if isWindows {
		run(t, into, "python", "-m", "zipfile", "--extract", r.archive(thisMachine), ".")
	} else {
		run(t, into, "tar", "-xzf", r.archive(thisMachine))
	}
	return filepath.Join(into, r.folder(thisMachine))
}

// pip is given the whole folder, so that it has to choose the wheel by its tags.
func installWheel(t *testing.T, r release, into string) string {
	python, bin := "python3", filepath.Join(into, "bin")
	if isWindows {
		python, bin = "python", filepath.Join(into, "Scripts")
	}
	run(t, into, python, "-m", "venv", ".")
	run(t, into, filepath.Join(bin, "python"), "-m", "pip", "install", "--no-index", "--pre", "--find-links", r.dir, "fixpack")
	return bin
}

// npm is given the packages of every target, and must be able to install again from the lock file that it writes.
func installNpm(t *testing.T, r release, into string) string {
	packages, _ := filepath.Glob(filepath.Join(r.dir, "*.tgz"))
	offline := []string{"--offline", "--cache", "cache"}
	check(t, os.WriteFile(filepath.Join(into, "package.json"), []byte("{}"), 0o666))
	run(t, into, "npm", slices.Concat([]string{"install", "--save-optional"}, offline, packages)...)
	run(t, into, "npm", slices.Concat([]string{"ci"}, offline)...)
	return filepath.Join(into, "node_modules", ".bin")
}

func TestNpmLauncherNamesTheMissingPackage(t *testing.T) {
	r, into := openRelease(t), t.TempDir()
	run(t, into, "npm", "install", "--prefix", ".", "--offline", "--cache", "cache", r.npmLauncher())
	launcher := exec.Command(filepath.Join(into, "node_modules", ".bin", "fixpack"), "--version")
	out, _ := launcher.CombinedOutput()
	holds(t, out, "@fixpack/cli-"+thisMachine.node(), r.version)
	if code := launcher.ProcessState.ExitCode(); code != 2 {
		t.Errorf("exit code %d, want 2", code)
	}
}

// pathWithNoCompiler returns a PATH with only the programs that the scripts need.
func pathWithNoCompiler(t *testing.T) string {
	// A program on Windows needs the libraries that are beside it, so it cannot be linked to.
	if isWindows {
		var folders []string
		for _, name := range []string{"git", "node", "cmd"} {
			folders = append(folders, filepath.Dir(testenv.Tool(t, name)))
		}
		return strings.Join(folders, ";")
	}
	folder := t.TempDir()
	for _, name := range []string{"git", "node", "sh", "sleep"} {
		check(t, os.Symlink(testenv.Tool(t, name), filepath.Join(folder, name)))
	}
	return folder
}

func run(t *testing.T, dir, program string, args ...string) {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
}
