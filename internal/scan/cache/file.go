package cache

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// The cache is one file: a header, a checksum, and then each source file's path, key,
// findings, gap and scopes. The checksum covers the build, the folder and the cache file's own time,
// which is set to the past on writing. No checkout gives a file such a time, so a cache
// that came with a repository counts as damaged, like one from another build.
const (
	header  = "fixpack cache 1\n"
	maxSize = 64 << 20
)

func (c *Cache) checksum(body string, modified time.Time) uint64 {
	return hashOnto(c.seed^uint64(modified.UnixNano()), body)
}

// load returns the stored entries, or none if anything is wrong with them.
func (c *Cache) load() map[string]entry {
	data, modified := readFile(filepath.Join(c.dir, string(c.file)))
	rest, ok := strings.CutPrefix(data, header)
	if !ok {
		return nil
	}
	d := decoder{rest: rest}
	if sum := d.uint64(); sum != c.checksum(d.rest, modified) {
		return nil
	}
	entries := map[string]entry{}
	for d.rest != "" {
		rel := d.string()
		entries[rel] = entry{key: d.uint64(), findings: d.string(), gap: d.string(), scopes: d.string()}
	}
	return entries
}

// readFile returns the bytes and the time of a cache file, or nothing if it cannot be one.
func readFile(name string) (data string, modified time.Time) {
	info, err := os.Lstat(name)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxSize {
		return "", time.Time{}
	}
	file, err := os.Open(name)
	if err != nil {
		return "", time.Time{}
	}
	defer file.Close()
	var b strings.Builder
	b.Grow(int(info.Size()))
	if _, err := io.CopyN(&b, file, info.Size()); err != nil {
		return "", time.Time{}
	}
	return b.String(), info.ModTime()
}

// entryIfRoom appends an entry, unless the file would then be too large to be loaded.
func (e *encoder) entryIfRoom(rel string, stored entry) {
	const slack = 64 // for the header, the checksum and this entry's numbers
	if len(*e)+len(rel)+len(stored.findings)+len(stored.gap)+len(stored.scopes)+slack > maxSize {
		return
	}
	e.string(rel)
	e.uint64(stored.key)
	e.string(stored.findings)
	e.string(stored.gap)
	e.string(stored.scopes)
}

// write replaces the file by renaming, so that another process sees the old one or the new.
func (c *Cache) write(body []byte) error {
	temp, err := os.CreateTemp(c.dir, string(c.file)+".*")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	// Some file systems keep times only to two seconds.
	modified := time.Now().Add(-time.Minute).Truncate(2 * time.Second)
	data := encoder(header)
	data.uint64(c.checksum(string(body), modified))
	_, err = temp.Write(append(data, body...))
	if err := errors.Join(err, temp.Close(), os.Chtimes(temp.Name(), modified, modified)); err != nil {
		return err
	}
	return os.Rename(temp.Name(), filepath.Join(c.dir, string(c.file)))
}

// removeLeftovers removes the temporary files of processes that were killed while writing.
func (c *Cache) removeLeftovers() {
	files, _ := os.ReadDir(c.dir) // a folder that cannot be listed cannot be tidied either
	for _, file := range files {
		if !strings.HasPrefix(file.Name(), string(c.file)+".") {
			continue
		}
		if info, err := file.Info(); err == nil && time.Since(info.ModTime()) > time.Hour {
			os.Remove(filepath.Join(c.dir, file.Name()))
		}
	}
}
