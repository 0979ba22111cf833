// Package filecache keeps a value for each of a project's files from one run to the next. A value
// is used only by the build of fixpack that stored it, and only for the inputs that it came from.
package filecache

import (
	"maps"
	"os"
	"runtime/debug"
	"slices"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/fixpack/fixpack/internal/workspace"
)

// A Cache serves one run. It is safe for concurrent use.
type Cache struct {
	dir, file string
	maxSize   int
	// seed makes keys and checksums differ between builds of fixpack, and between folders.
	seed uint64
	// loaded holds the entries of earlier runs, by name.
	loaded map[string]entry
	// clock returns the status of a file that was made at its first call.
	clock func() (_ Status, ok bool)

	mu sync.Mutex
	// current holds the entries that this run has used or made.
	current map[string]entry
	dirty   bool
	// size is a bound on what those take in the file.
	size int
}

// An entry is a value, with the key of the inputs that gave it.
type entry struct {
	key   uint64
	value string
	// statusKey is a second key, in which the file's status stands for its text. It is 0 if there is none.
	statusKey uint64
}

// Open returns the cache that is stored in dir under the name file, in at most maxSize bytes. It is empty if that
// file is missing, damaged or from another build. Open returns nil if it cannot tell which build of fixpack is running.
func Open(dir, file string, maxSize int) *Cache {
	build := buildID()
	if build == "" {
		return nil
	}
	c := &Cache{dir: dir, file: file, maxSize: maxSize, seed: xxhash.Sum64String(build + dir)}
	c.loaded = c.load()
	c.current = make(map[string]entry, len(c.loaded))
	c.clock = sync.OnceValues(c.readClock)
	return c
}

// buildID tells builds apart, also those from one commit, without reading the program.
// It is taken once, since a server may outlive the file that it was started from.
var buildID = sync.OnceValue(func() string {
	// On Linux this is the running program, even after an upgrade has replaced it.
	stamp := workspace.StampOf("/proc/self/exe")
	if !stamp.Exists() {
		name, _ := os.Executable() // no name gives no stamp
		stamp = workspace.StampOf(name)
	}
	if !stamp.Exists() {
		return ""
	}
	// Some package managers give every file the same time, so the versions count too.
	if build, ok := debug.ReadBuildInfo(); ok {
		return stamp.String() + build.String()
	}
	return stamp.String()
})

// Dir returns the folder that the cache is in.
func (c *Cache) Dir() string { return c.dir }

// Key returns a hash of inputs, which must be all that a value follows from.
func (c *Cache) Key(inputs ...string) uint64 {
	sum := c.seed
	for _, input := range inputs {
		sum = hashOnto(sum, input)
	}
	return sum
}

// hashOnto returns a hash of s and of whatever sum is the hash of.
func hashOnto(sum uint64, s string) uint64 {
	digest := xxhash.NewWithSeed(sum)
	_, _ = digest.WriteString(s) // it cannot fail
	return digest.Sum64()
}

// Get returns the value that an earlier run stored under the same name and key.
func (c *Cache) Get(name string, key uint64) (value string, ok bool) {
	stored, known := c.loaded[name]
	if !known || stored.key != key {
		return "", false
	}
	c.keep(name, stored)
	return stored.value, true
}

// Put adds a value. Nothing is written until [Cache.Save].
func (c *Cache) Put(name string, key uint64, value string) {
	e := c.loaded[name]
	if e.key != key || e.value != value {
		e = entry{key: key, value: value}
	}
	c.keep(name, e)
}

// keep adds an entry to those that are to be saved. One for which the file has no room is not held in memory either.
func (c *Cache) keep(name string, e entry) {
	const slack = 64 // for the header, the checksum and this entry's numbers
	size := len(name) + len(e.value) + slack
	c.mu.Lock()
	defer c.mu.Unlock()
	if earlier, ok := c.current[name]; ok {
		c.size -= len(name) + len(earlier.value) + slack
		delete(c.current, name)
	}
	if c.size+size > c.maxSize {
		return
	}
	c.size += size
	c.current[name] = e
	if c.loaded[name] != e {
		c.dirty = true
	}
}

// Save stores this run's entries and then, as far as there is room, the earlier ones whose
// files still exist. It reports no error: a cache that cannot be written only costs time.
func (c *Cache) Save(exists func(name string) bool) {
	if !c.dirty {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(c.loaded)) {
		if _, replaced := c.current[name]; !replaced && exists(name) {
			c.keep(name, c.loaded[name])
		}
	}
	c.removeLeftovers()
	_ = c.write()
}
