package system

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestRetry(t *testing.T) {
	errBusy := errors.New("busy")
	for name, c := range map[string]struct {
		failures int
		cause    error
		want     string
	}{
		"closed in time": {5, errBusy, ""},
		"never closed":   {1000, errBusy, "remove a.py: busy (if another program has the file open"},
		"another error":  {1, fs.ErrNotExist, "remove a.py: file does not exist"},
	} {
		tries := 0
		try := func() error {
			tries++
			if tries > c.failures {
				return nil
			}
			return &fs.PathError{Op: "remove", Path: "a.py", Err: c.cause}
		}
		err := retry(try, func(err error) bool { return errors.Is(err, errBusy) }, func(time.Duration) {})
		if (err == nil) != (c.want == "") || err != nil && (!errors.Is(err, c.cause) || !strings.HasPrefix(err.Error(), c.want)) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

// On Windows the first rename fails, since Go opens a file without letting others delete it.
func TestRenameOutwaitsAReader(t *testing.T) {
	from, to := filepath.Join(t.TempDir(), "new"), filepath.Join(t.TempDir(), "old")
	if err := errors.Join(os.WriteFile(from, []byte("new"), 0o600), os.WriteFile(to, nil, 0o600)); err != nil {
		t.Fatal(err)
	}
	reader, err := os.Open(to)
	if err != nil {
		t.Fatal(err)
	}
	tries := 0
	err = Retry(func() error {
		defer reader.Close()
		tries++
		return os.Rename(from, to)
	})
	if data, _ := os.ReadFile(to); err != nil || string(data) != "new" || IsWindows == (tries == 1) {
		t.Errorf("got %q, %v after %d tries", data, err, tries)
	}
}

func TestIsAlive(t *testing.T) {
	child := exec.Command(os.Args[0], "-test.run=^$")
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	// On Windows, this second handle keeps the process's ID in use after its end.
	held, err := os.FindProcess(child.Process.Pid)
	if err := errors.Join(err, child.Wait()); err != nil {
		t.Fatal(err)
	}
	if !IsAlive(os.Getpid()) || IsAlive(held.Pid) {
		t.Errorf("this process: %v; the one that has ended: %v", IsAlive(os.Getpid()), IsAlive(held.Pid))
	}
	if err := held.Release(); err != nil {
		t.Error(err)
	}
}

func TestLinkToAFile(t *testing.T) {
	target, name := filepath.Join(t.TempDir(), "a"), filepath.Join(t.TempDir(), "b")
	if err := errors.Join(os.WriteFile(target, []byte("text"), 0o600), Link(target, name)); err != nil {
		t.Fatal(err)
	}
	if data, err := os.ReadFile(name); string(data) != "text" {
		t.Errorf("got %q, %v", data, err)
	}
	if err := Link(target, name); !errors.Is(err, fs.ErrExist) {
		t.Errorf("got %v", err)
	}
}
