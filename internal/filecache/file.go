package filecache

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/fixpack/fixpack/internal/codec"
)

// The cache is one file: a header, a checksum, and then each entry's name, key
// and value. The checksum covers the build, the folder and the cache file's own time,
// which is set to the past on writing. No checkout gives a file such a time, so a cache
// that came with a repository counts as damaged, like one from another build.
const header = "fixpack cache 1\n"

func (c *Cache) checksum(body string, modified time.Time) uint64 {
	return hashOnto(c.seed^uint64(modified.UnixNano()), body)
}

// load returns the stored entries, or none if anything is wrong with them.
func (c *Cache) load() map[string]entry {
	data, modified := readFile(filepath.Join(c.dir, c.file), c.maxSize)
	rest, ok := strings.CutPrefix(data, header)
	if !ok {
		return nil
	}
	d := codec.Decoder{Rest: rest}
	if sum := d.Uint64(); sum != c.checksum(d.Rest, modified) {
		return nil
	}
	entries := map[string]entry{}
	for d.Rest != "" {
		name := d.Text()
		entries[name] = entry{key: d.Uint64(), value: d.Text()}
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

// encode returns the entries of those names, leaving out any that would make the file too large to be loaded.
func (c *Cache) encode(names []string) string {
	const slack = 64 // for the header, the checksum and one entry's numbers
	size := 0
	for _, name := range names {
		size += len(name) + len(c.current[name].value) + slack
	}
	var body strings.Builder
	body.Grow(min(size, c.maxSize))
	for _, name := range names {
		stored := c.current[name]
		if body.Len()+len(name)+len(stored.value)+slack > c.maxSize {
			continue
		}
		var e codec.Encoder
		e.Text(name)
		e.Uint64(stored.key)
		e.Text(stored.value)
		body.Write(e)
	}
	return body.String()
}

// write replaces the file by renaming, so that another process sees the old one or the new.
func (c *Cache) write(body string) error {
	temp, err := os.CreateTemp(c.dir, c.file+".*")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	// Some file systems keep times only to two seconds.
	modified := time.Now().Add(-time.Minute).Truncate(2 * time.Second)
	data := codec.Encoder(header)
	data.Uint64(c.checksum(body, modified))
	_, headerErr := temp.Write(data)
	_, bodyErr := temp.WriteString(body)
	if err := errors.Join(headerErr, bodyErr, temp.Close(), os.Chtimes(temp.Name(), modified, modified)); err != nil {
		return err
	}
	return os.Rename(temp.Name(), filepath.Join(c.dir, c.file))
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
