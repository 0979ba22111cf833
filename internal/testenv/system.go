package testenv

import (
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
)

// POSIX skips a test on Windows. needs completes the reason, as in "needs a shell script".
func POSIX(t testing.TB, needs string) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skipf("needs %s, which Windows lacks", needs)
	}
}

// IsWine reports whether the tests are built for Windows and run under Wine, which sets this variable.
func IsWine() bool { return os.Getenv("WINECONFIGDIR") != "" }

// Symlink makes a symlink, and skips the test on a Windows where it cannot. That takes a privilege there.
func Symlink(t testing.TB, target, name string) {
	t.Helper()
	if !HasSymlinks() {
		t.Skip("needs symlinks")
	}
	if err := os.Symlink(target, name); err != nil {
		t.Fatal(err)
	}
}

// HasSymlinks reports whether this user can make symlinks.
func HasSymlinks() bool { return runtime.GOOS != "windows" || probeDisk().hasSymlinks }

// IgnoresCase reports whether the disk of temporary folders takes a.py and A.py for one file.
func IgnoresCase() bool { return probeDisk().ignoresCase }

type diskTraits struct{ hasSymlinks, ignoresCase bool }

var probeDisk = sync.OnceValue(func() (traits diskTraits) {
	dir, err := os.MkdirTemp("", "probe-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	// What each of these made is looked up below. Wine reports success for a symlink, and makes none.
	_ = os.WriteFile(filepath.Join(dir, "file"), nil, 0o600)
	_ = os.Symlink("file", filepath.Join(dir, "link"))
	_, err = os.Readlink(filepath.Join(dir, "link"))
	traits.hasSymlinks = err == nil
	_, err = os.Lstat(filepath.Join(dir, "FILE"))
	traits.ignoresCase = err == nil
	return traits
})
