//go:build unix

package filecache

import "golang.org/x/sys/unix"

// StatusOf returns the status of the regular file at an absolute path. It reports false if there is none.
func StatusOf(abs string) (_ Status, ok bool) {
	var stat unix.Stat_t
	if err := unix.Stat(abs, &stat); err != nil || stat.Mode&unix.S_IFMT != unix.S_IFREG {
		return Status{}, false
	}
	device := uint64(stat.Dev) //nolint:unconvert // it has another type on macOS
	return Status{device: device, inode: stat.Ino, size: stat.Size, modified: stat.Mtim.Nano(), changed: stat.Ctim.Nano()}, true
}
