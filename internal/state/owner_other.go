//go:build !unix

package state

import (
	"io/fs"
	"os"
)

// copyOwner has nothing to do where a new file takes its rights from its folder.
func copyOwner(*os.File, fs.FileInfo) {}

func writable(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.Mode()&0o200 != 0
}
