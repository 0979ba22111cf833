// Package testenv tells tests what the machine offers. A user's "go test" needs only
// Go, a C compiler and git; CI sets FIXPACK_REQUIRE_TOOLS so that nothing skips unseen.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// Tool returns the path of a program, and skips the test if it is not installed.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err == nil {
		return path
	}
	if ToolsAreRequired() {
		t.Fatalf("%s is required: %v", name, err)
	}
	t.Skipf("needs %s on PATH", name)
	return ""
}

// ToolsAreRequired reports whether a test that lacks its program is to fail.
func ToolsAreRequired() bool { return os.Getenv("FIXPACK_REQUIRE_TOOLS") != "" }

// Long skips a test that takes minutes, unless FIXPACK_LONG is set.
func Long(t testing.TB) {
	t.Helper()
	if os.Getenv("FIXPACK_LONG") == "" {
		t.Skip("takes minutes; set FIXPACK_LONG=1 to run it")
	}
}

// PythonLibrary returns the folder of the installed Python's standard library.
func PythonLibrary(t testing.TB) string {
	t.Helper()
	out, err := exec.Command(Tool(t, "python3"), "-c", `import sysconfig; print(sysconfig.get_path("stdlib"))`).Output()
	if err != nil {
		t.Fatalf("asking python3 for its library: %v", err)
	}
	return strings.TrimSpace(string(out))
}

// Program builds fixpack as a user would, and returns its path.
func Program(t testing.TB) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "fixpack")
	if runtime.GOOS == "windows" {
		path += ".exe"
	}
	if out, err := exec.Command(Tool(t, "go"), "build", "-o", path, "github.com/fixpack/fixpack").CombinedOutput(); err != nil {
		t.Fatalf("building fixpack: %v\n%s", err, out)
	}
	return path
}

// GoCache returns the folder of Go's build cache, for a test that changes HOME and then runs a Go tool.
func GoCache(t testing.TB) string {
	t.Helper()
	return goEnv(t, "GOCACHE")
}

func goEnv(t testing.TB, name string) string {
	t.Helper()
	out, err := exec.Command(Tool(t, "go"), "env", name).Output()
	if err != nil {
		t.Fatalf("asking go for %s: %v", name, err)
	}
	return strings.TrimSpace(string(out))
}

// GoLibrary returns the folder of the installed Go's standard library.
func GoLibrary(t testing.TB) string {
	t.Helper()
	return filepath.Join(goEnv(t, "GOROOT"), "src")
}
