package workspace

import (
	"fmt"
	"os"
)

// A Stamp tells whether a file or folder has changed, without reading it: take one
// before and one after, and compare them with ==. The zero value means that nothing is there.
type Stamp struct {
	kind     stampKind
	size     int64
	modified int64  // in nanoseconds since 1970, for what is on disk
	buffer   string // the whole text, for an open buffer
}

type stampKind int

const (
	absent stampKind = iota
	onDisk
	inBuffer
)

// StampOf returns the stamp of the file or folder at an absolute path. It follows symlinks.
func StampOf(name string) Stamp {
	info, err := os.Stat(name)
	if err != nil {
		return Stamp{}
	}
	return Stamp{kind: onDisk, size: info.Size(), modified: info.ModTime().UnixNano()}
}

// Exists reports whether there was a file, a folder or a buffer.
func (s Stamp) Exists() bool { return s.kind != absent }

// IsBuffer reports whether the stamp is that of an open buffer.
func (s Stamp) IsBuffer() bool { return s.kind == inBuffer }

// Size returns the length in bytes.
func (s Stamp) Size() int64 { return s.size }

// String returns the size and the time, as a key that can be stored. It is only for stamps of files on disk.
func (s Stamp) String() string { return fmt.Sprint(s.size, s.modified) }

// StampsOf returns the stamps of some files by their absolute paths.
func StampsOf(names []string) map[string]Stamp {
	stamps := make(map[string]Stamp, len(names))
	for _, name := range names {
		stamps[name] = StampOf(name)
	}
	return stamps
}

// AnyChanged reports whether one of some files, given by absolute path, has another stamp now.
func AnyChanged(stamps map[string]Stamp) bool {
	for name, stamp := range stamps {
		if StampOf(name) != stamp {
			return true
		}
	}
	return false
}
