//go:build unix

package system

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// IsWindows says that the program was built for Windows.
const IsWindows = false

func reparseMode(_ string, reported fs.FileMode) fs.FileMode { return reported }

// Here an open file can be read, renamed and removed like any other.
func isInUse(error) bool    { return false }
func mayBeInUse(error) bool { return false }

func isNotImplemented(error) bool { return false }

// Link makes name lead to the file or folder at target, which is absolute.
func Link(target, name string) error { return os.Symlink(target, name) }

// StatusChanged returns when a file was last written, renamed or given other times, or the present if that is not known.
// The time of modification alone would miss an older copy that was moved into the file's place.
func StatusChanged(name string) time.Time {
	var stat unix.Stat_t
	if err := unix.Stat(name, &stat); err != nil {
		return time.Now()
	}
	return time.Unix(stat.Ctim.Unix())
}

// IsAlive reports whether the process with that ID is running.
func IsAlive(pid int) bool { return !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) }

// EnableANSI makes a terminal obey ANSI sequences, and reports whether it does.
func EnableANSI(*os.File) bool { return true }
