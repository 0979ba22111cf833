package server

import (
	"os"
	"time"
)

// targets are the files that a patch document was last checked against. Its
// diagnostics change with them, although its own text does not.
type targets struct {
	root   *root
	stamps map[string]stamp
}

// A stamp changes when a file does, in the editor or on disk.
type stamp struct {
	open     *document
	size     int64
	modified time.Time
}

func (d *desk) stampOf(path string) stamp {
	if doc := d.buffers[path]; doc != nil {
		return stamp{open: doc}
	}
	if info, err := os.Stat(d.abs(path)); err == nil {
		return stamp{size: info.Size(), modified: info.ModTime()}
	}
	return stamp{}
}

// targetsChanged reports, once, that a patch document is due to be checked again.
func (snap *snapshot) targetsChanged(doc *document) bool {
	t := doc.memo.targets.Load()
	if t == nil {
		return false
	}
	d := snap.desk(t.root)
	for path, was := range t.stamps {
		if d.stampOf(path) != was {
			return doc.memo.targets.CompareAndSwap(t, nil)
		}
	}
	return false
}
