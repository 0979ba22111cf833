package filecache

import (
	"bufio"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/fixpack/fixpack/internal/codec"
	"github.com/fixpack/fixpack/internal/system"
)

// The cache is one file: a header, a checksum, a count, and then each entry's name, keys
// and value. The checksum covers the build, the folder and the cache file's own time,
// which is set to the past on writing. No checkout gives a file such a time, so a cache
// that came with a repository counts as damaged, like one from another build.
const header = "fixpack cache 1\n"

func (c *Cache) newChecksum(modified time.Time) *xxhash.Digest {
	return xxhash.NewWithSeed(c.seed ^ uint64(modified.UnixNano()))
}

// load returns the stored entries, or none if anything is wrong with them.
func (c *Cache) load() map[string]entry {
	data, modified := readFile(filepath.Join(c.dir, c.file), c.maxSize)
	rest, ok := strings.CutPrefix(data, header)
	if !ok {
		return nil
	}
	d := codec.Decoder{Rest: rest}
	stored := d.Uint64()
	checksum := c.newChecksum(modified)
	_, _ = checksum.WriteString(d.Rest) // it cannot fail
	if stored != checksum.Sum64() {
		return nil
	}
	entries := make(map[string]entry, d.Int())
	for d.Rest != "" {
		name := d.Text()
		entries[name] = entry{key: d.Uint64(), statusKey: d.Uint64(), value: d.Text()}
	}
	return entries
}

// readFile returns the bytes and the time of a cache file, or nothing if it cannot be one.
func readFile(name string, maxSize int) (data string, modified time.Time) {
	info, err := os.Lstat(name)
	if err != nil || !info.Mode().IsRegular() || info.Size() > int64(maxSize) {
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

// writeEntries writes the body of the file an entry at a time, since a copy of it all would double the memory of a large run.
func (c *Cache) writeEntries(w io.Writer) error {
	var data codec.Encoder
	data.Int(len(c.current))
	if _, err := w.Write(data); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(c.current)) {
		data = data[:0]
		data.Text(name)
		data.Uint64(c.current[name].key)
		data.Uint64(c.current[name].statusKey)
		data.Text(c.current[name].value)
		if _, err := w.Write(data); err != nil {
			return err
		}
	}
	return nil
}

// write replaces the file by renaming, so that another process sees the old one or the new.
func (c *Cache) write() error {
	temp, err := os.CreateTemp(c.dir, c.file+".*")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	// Some file systems keep times only to two seconds.
	modified := time.Now().Add(-time.Minute).Truncate(2 * time.Second)
	checksum := c.newChecksum(modified)
	_ = c.writeEntries(checksum) // it cannot fail
	start := codec.Encoder(header)
	start.Uint64(checksum.Sum64())
	out := bufio.NewWriter(temp)
	_, _ = out.Write(start) // Flush returns the first error
	if err := errors.Join(c.writeEntries(out), out.Flush(), temp.Close(), os.Chtimes(temp.Name(), modified, modified)); err != nil {
		return err
	}
	return system.Rename(temp.Name(), filepath.Join(c.dir, c.file))
}

// removeLeftovers removes the temporary files of processes that were killed while writing.
func (c *Cache) removeLeftovers() {
	files, _ := os.ReadDir(c.dir) // a folder that cannot be listed cannot be tidied either
	for _, file := range files {
		if !strings.HasPrefix(file.Name(), c.file+".") {
			continue
		}
		if info, err := file.Info(); err == nil && time.Since(info.ModTime()) > time.Hour {
			os.Remove(filepath.Join(c.dir, file.Name()))
		}
	}
}
