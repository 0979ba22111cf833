//go:build unix

package state

import (
	"io/fs"
	"os"
	"syscall"
)

// copyOwner keeps a file from becoming root's when fixpack runs in a container.
// Other users may be able to keep only its group, or neither.
func copyOwner(f *os.File, old fs.FileInfo) {
	if stat, ok := old.Sys().(*syscall.Stat_t); ok && f.Chown(int(stat.Uid), int(stat.Gid)) != nil {
		_ = f.Chown(-1, int(stat.Gid))
	}
}

func writable(name string) bool {
	const writeOK = 2 // W_OK of access(2)
	return syscall.Access(name, writeOK) == nil
}
