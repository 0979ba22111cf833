// Package link_test tests the C that a release links in. It has a folder of its own, because a Go package may hold C
// files only if it uses cgo.
package link_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/fixpack/fixpack/internal/testenv"
)

func TestMalloc(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only the Linux binaries have this allocator")
	}
	processor := map[string]string{"amd64": "x86_64", "arm64": "aarch64"}[runtime.GOARCH]
	program := filepath.Join(t.TempDir(), "use")
	// The test reads the file, so that Go does not reuse a result from before it changed.
	source, err := os.ReadFile("../malloc.c")
	if err != nil {
		t.Fatal(err)
	}
	compile := exec.Command(testenv.Tool(t, "zig"), "cc", "-target", processor+"-linux-musl", "-O2", "-fno-builtin",
		"-o", program, "testdata/use.c", "-x", "c", "-")
	compile.Stdin = bytes.NewReader(source)
	for _, cmd := range []*exec.Cmd{compile, exec.Command(program)} {
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", cmd, err, out)
		}
	}
}
