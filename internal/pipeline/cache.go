package pipeline

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/fixpack/fixpack/analysis"
)

// The cache is one file: cacheHeader, a checksum, and then each source file's path, key,
// findings and gap. The checksum covers the build, the root and the cache file's own time,
// which is set to the past on writing. No checkout gives a file such a time, so a cache
// that came with a repository counts as damaged, like one from another build.
const (
	cacheName    = "findings"
	cacheHeader  = "fixpack cache 1\n"
	maxCacheSize = 64 << 20
)

// A cache holds the findings of earlier scans. A nil one holds nothing and keeps nothing.
type cache struct {
	dir  string
	seed uint64
	old  map[string]cacheEntry

	mu    sync.Mutex
	seen  map[string]cacheEntry
	dirty bool
}

type cacheEntry struct {
	key      uint64
	findings string // encoded
	gap      string // encoded
}

// openCache returns nil where there is to be no cache, or can be none.
func (p *Project) openCache() *cache {
	if p.config.NoCache {
		return nil
	}
	build, err := buildStamp()
	if err != nil {
		return nil
	}
	dir, err := p.store.CacheDir()
	if err != nil {
		return nil
	}
	c := &cache{dir: dir, seed: xxhash.Sum64String(build + dir), seen: map[string]cacheEntry{}}
	c.old = c.load()
	return c
}

// buildStamp tells builds apart, also those from one commit, without reading the program.
// It is taken once: a server may outlive the file that it was started from.
var buildStamp = sync.OnceValues(func() (string, error) {
	// On Linux this is the running program, even after an upgrade has replaced it.
	info, err := os.Stat("/proc/self/exe")
	if err != nil {
		var name string
		if name, err = os.Executable(); err == nil {
			info, err = os.Stat(name)
		}
	}
	if err != nil {
		return "", err
	}
	stamp := fmt.Sprint(info.Size(), info.ModTime().UnixNano())
	if build, ok := debug.ReadBuildInfo(); ok {
		stamp += build.String() // some package managers give every file the same time
	}
	return stamp, nil
})

func (c *cache) checksum(body string, modified time.Time) uint64 {
	return hashOnto(c.seed^uint64(modified.UnixNano()), body)
}

// hashOnto returns a hash of s and of whatever sum is the hash of.
func hashOnto(sum uint64, s string) uint64 {
	digest := xxhash.NewWithSeed(sum)
	_, _ = digest.WriteString(s) // it cannot fail
	return digest.Sum64()
}

// load returns the stored entries, or none if anything is wrong with them.
func (c *cache) load() map[string]cacheEntry {
	name := filepath.Join(c.dir, cacheName)
	info, err := os.Lstat(name)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxCacheSize {
		return nil
	}
	file, err := os.Open(name)
	if err != nil {
		return nil
	}
	defer file.Close()
	var data strings.Builder
	data.Grow(int(info.Size()))
	if _, err := io.CopyN(&data, file, info.Size()); err != nil {
		return nil
	}
	rest, ok := strings.CutPrefix(data.String(), cacheHeader)
	d := decoder{rest: rest}
	if sum := d.uint64(); !ok || sum != c.checksum(d.rest, info.ModTime()) {
		return nil
	}
	entries := map[string]cacheEntry{}
	for d.rest != "" {
		rel := d.string()
		entries[rel] = cacheEntry{d.uint64(), d.string(), d.string()}
	}
	return entries
}

// key covers all that f's findings follow from, but for its path.
func (c *cache) key(f *File) uint64 {
	opts := f.options()
	imports := opts.Imports
	sum := c.seed
	for _, list := range [][]string{
		{f.Language, f.Policy.Hash, imports.Package, strconv.FormatBool(imports.Off)}, opts.Disabled,
		imports.StandardLibrary, imports.ThirdParty, imports.FirstParty, imports.LocalFolder, imports.Sources,
	} {
		sum = hashOnto(sum, strings.Join(list, "\x00"))
	}
	return hashOnto(sum, f.Text)
}

// analyse returns f with its findings, from the cache if they are there. Unless fixes
// are trusted, a file that has any is analysed anew: no edit comes from the cache.
func (c *cache) analyse(f *File, trustFixes bool) (*File, error) {
	if c == nil {
		return f.withoutTree(f.Text)
	}
	key := c.key(f)
	stored, known := c.old[f.Path]
	if known && stored.key == key {
		findings, ok := decodeFindings(stored.findings, f.Path)
		if ok && (trustFixes || !slices.ContainsFunc(findings, func(f analysis.Finding) bool { return f.Fix != nil })) {
			c.keep(f.Path, stored)
			f.Findings, f.Gap = findings, decodeGap(stored.gap)
			return f, nil
		}
	}
	f, err := f.withoutTree(f.Text)
	// The cache holds no warnings, so a file that has any is analysed, and warned of, each time.
	if err == nil && len(f.Warnings) == 0 {
		c.keep(f.Path, cacheEntry{key, encodeFindings(f.Findings), encodeGap(f.Gap)})
	}
	return f, err
}

func (c *cache) keep(rel string, entry cacheEntry) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.seen[rel], c.dirty = entry, c.dirty || c.old[rel] != entry
}

// save stores this scan's entries and then, as far as there is room, the earlier ones
// of files that are still there. A cache that cannot be written only costs time.
func (c *cache) save(exists func(rel string) bool) {
	if c == nil || !c.dirty {
		return
	}
	var body encoder
	add := func(rel string, entry cacheEntry) {
		const slack = 64 // for the header, the checksum and this entry's numbers
		if len(body)+len(rel)+len(entry.findings)+len(entry.gap)+slack <= maxCacheSize {
			body.string(rel)
			body.uint64(entry.key)
			body.string(entry.findings)
			body.string(entry.gap)
		}
	}
	for _, rel := range slices.Sorted(maps.Keys(c.seen)) {
		add(rel, c.seen[rel])
	}
	for _, rel := range slices.Sorted(maps.Keys(c.old)) {
		if _, replaced := c.seen[rel]; !replaced && exists(rel) {
			add(rel, c.old[rel])
		}
	}
	c.removeLeftovers()
	_ = c.write(body)
}

// write replaces the file by renaming, so that another process sees the old one or the new.
func (c *cache) write(body []byte) error {
	temp, err := os.CreateTemp(c.dir, cacheName+".*")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	// Some file systems keep times to two seconds.
	modified := time.Now().Add(-time.Minute).Truncate(2 * time.Second)
	_, err = temp.Write(append(binary.LittleEndian.AppendUint64([]byte(cacheHeader), c.checksum(string(body), modified)), body...))
	if err := errors.Join(err, temp.Close(), os.Chtimes(temp.Name(), modified, modified)); err != nil {
		return err
	}
	return os.Rename(temp.Name(), filepath.Join(c.dir, cacheName))
}

// removeLeftovers removes the temporary files of processes that were killed while writing.
func (c *cache) removeLeftovers() {
	entries, _ := os.ReadDir(c.dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasPrefix(entry.Name(), cacheName+".") && time.Since(info.ModTime()) > time.Hour {
			os.Remove(filepath.Join(c.dir, entry.Name()))
		}
	}
}
