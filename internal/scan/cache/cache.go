// Package cache keeps the findings of earlier scans, so that an unchanged file is not analysed again.
package cache

import (
	"maps"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/workspace"
)

// A Result is what is cached for one file.
type Result struct {
	// Findings are the file's, with their fixes.
	Findings []analysis.Finding
	// Gap is nil unless the file was checked only in part.
	Gap *analysis.Gap
	// Scopes are the file's functions and classes, as far as [syntax.EnclosingNames] reads them.
	// They are nil unless a linter checks the file, whose findings have to be placed in them.
	Scopes *[]syntax.Scope
}

// A Cache serves one scan. It is safe for concurrent use.
type Cache struct {
	dir  string
	file File
	// seed makes keys and checksums differ between builds of fixpack, and between folders.
	seed uint64
	// loaded holds the entries of earlier scans, by path.
	loaded map[string]entry

	mu sync.Mutex
	// current holds the entries that this scan has used or made.
	current map[string]entry
	dirty   bool
}

// An entry is a result in its stored form, with the key of the inputs that gave it.
type entry struct {
	key      uint64
	findings string
	gap      string
	scopes   string
}

// A File is one of the caches of a project.
type File string

// The caches.
const (
	PresentTexts File = "findings" // of the files as they are
	EarlierTexts File = "earlier"  // of the files as a merge base has them
)

// Name returns what stands for a path in [Cache.Get] and [Cache.Put] where the findings are those of one linter.
func Name(rel, linter string) string { return rel + "\x00" + linter }

// pathOf undoes [Name].
func pathOf(name string) string {
	rel, _, _ := strings.Cut(name, "\x00")
	return rel
}

// Open returns a cache in dir, which is empty if its file is missing, damaged or from
// another build. It returns nil if it cannot tell which build of fixpack is running.
func Open(dir string, file File) *Cache {
	build := buildID()
	if build == "" {
		return nil
	}
	c := &Cache{dir: dir, file: file, seed: xxhash.Sum64String(build + dir), current: map[string]entry{}}
	c.loaded = c.load()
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

// Key returns a hash of inputs, which must be all that a file's findings follow from.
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

// Get returns the result that an earlier scan stored for the file at rel under the same key.
// With needsScopes, a result that lacks them does not count.
func (c *Cache) Get(rel string, key uint64, needsScopes bool) (Result, bool) {
	stored, known := c.loaded[rel]
	if !known || stored.key != key {
		return Result{}, false
	}
	findings, ok := decodeFindings(stored.findings, pathOf(rel))
	var scopes *[]syntax.Scope
	if ok && needsScopes {
		scopes, ok = decodeScopes(stored.scopes)
	}
	if !ok {
		return Result{}, false
	}
	c.keep(rel, stored)
	return Result{Findings: findings, Gap: decodeGap(stored.gap), Scopes: scopes}, true
}

// Put adds the result for the file at rel. Nothing is written until [Cache.Save].
func (c *Cache) Put(rel string, key uint64, result Result) {
	c.keep(rel, entry{key: key, findings: encodeFindings(result.Findings), gap: encodeGap(result.Gap), scopes: encodeScopes(result.Scopes)})
}

func (c *Cache) keep(rel string, e entry) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.current[rel] = e
	if c.loaded[rel] != e {
		c.dirty = true
	}
}

// Save stores this scan's entries and then, as far as there is room, the earlier ones of
// files that still exist. It reports no error: a cache that cannot be written only costs time.
func (c *Cache) Save(exists func(rel string) bool) {
	if !c.dirty {
		return
	}
	var body encoder
	for _, rel := range slices.Sorted(maps.Keys(c.current)) {
		body.entryIfRoom(rel, c.current[rel])
	}
	for _, rel := range slices.Sorted(maps.Keys(c.loaded)) {
		if _, replaced := c.current[rel]; !replaced && exists(pathOf(rel)) {
			body.entryIfRoom(rel, c.loaded[rel])
		}
	}
	c.removeLeftovers()
	_ = c.write(body)
}
