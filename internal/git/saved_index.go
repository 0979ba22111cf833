package git

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"time"

	"github.com/fixpack/fixpack/internal/system"
)

// A SavedIndex is a copy of git's index, which holds what the user has staged.
type SavedIndex struct {
	name     string
	data     []byte // nil if there was no index
	modified time.Time
}

// SaveIndex returns a copy of the index as it is now.
func (r *Repository) SaveIndex(ctx context.Context) (*SavedIndex, error) {
	name, err := r.gitPath(ctx, "index")
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(name)
	if errors.Is(err, fs.ErrNotExist) {
		return &SavedIndex{name: name}, nil
	}
	if err != nil {
		return nil, err
	}
	data, err := os.ReadFile(name)
	return &SavedIndex{name: name, data: data, modified: info.ModTime()}, err
}

// Restore puts the index back, unless there was none. It takes the same lock as git does.
func (s *SavedIndex) Restore() error {
	if now, _ := os.ReadFile(s.name); s.data == nil || bytes.Equal(now, s.data) {
		return nil
	}
	lock, err := os.OpenFile(s.name+".lock", os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = lock.Write(s.data)
	// Git trusts the time of a file only if the index is newer, so the index gets its own time back.
	err = errors.Join(err, lock.Close(), os.Chtimes(lock.Name(), s.modified, s.modified))
	if err == nil {
		err = system.Rename(lock.Name(), s.name)
	}
	if err != nil {
		os.Remove(lock.Name())
	}
	return err
}
