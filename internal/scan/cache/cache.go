// Package cache keeps the findings of earlier scans, so that an unchanged file is not analysed again.
package cache

import (
	"strings"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/filecache"
	"github.com/fixpack/fixpack/internal/syntax"
)

// maxSize bounds a cache's file, in bytes.
const maxSize = 64 << 20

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
type Cache struct{ stored *filecache.Cache }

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

// Open returns a cache in dir, or nil, as [filecache.Open] does.
func Open(dir string, file File) *Cache {
	stored := filecache.Open(dir, string(file), maxSize)
	if stored == nil {
		return nil
	}
	return &Cache{stored}
}

// Dir returns the folder that the cache is in.
func (c *Cache) Dir() string { return c.stored.Dir() }

// Key returns a hash of inputs, which must be all that a file's findings follow from.
func (c *Cache) Key(inputs ...string) uint64 { return c.stored.Key(inputs...) }

// Get returns the result that an earlier scan stored for the file at rel under the same key.
// With needsScopes, a result that lacks them does not count.
func (c *Cache) Get(rel string, key uint64, needsScopes bool) (Result, bool) {
	value, known := c.stored.Get(rel, key)
	if !known {
		return Result{}, false
	}
	return decodeResult(value, pathOf(rel), needsScopes)
}

// Unread tells what the cache knows of the file at rel, and at the absolute path abs, before that is read. key is that of
// all that its findings follow from apart from its text. With onlyIfClean, a result that has findings does not count.
func (c *Cache) Unread(rel, abs string, key uint64, onlyIfClean bool) Unread {
	status, ok := filecache.StatusOf(abs)
	if !ok {
		return Unread{}
	}
	statusKey := status.Key(key)
	value, known := c.stored.GetByStatus(rel, statusKey)
	switch {
	case !known && c.stored.IsSettled(status):
		return Unread{statusKey: statusKey}
	case !known, onlyIfClean && !strings.HasPrefix(value, noFindings):
		return Unread{}
	}
	result, ok := decodeResult(value, rel, false)
	return Unread{IsKnown: ok, Result: result}
}

// An Unread is what is known of a file from its size and times alone.
type Unread struct {
	// IsKnown says that nothing has changed since the file had Result.
	IsKnown bool
	// Result has no scopes.
	Result Result

	statusKey uint64 // 0 if there is nothing to remember
}

// Remember lets later scans know the file at rel by the size and times that it had before it was read.
// They stand for the result that this scan has since taken from the cache, or put there.
func (c *Cache) Remember(rel string, before Unread) {
	if before.statusKey != 0 {
		c.stored.SetStatus(rel, before.statusKey)
	}
}

// Put adds the result for the file at rel. Nothing is written until [Cache.Save].
func (c *Cache) Put(rel string, key uint64, result Result) {
	c.stored.Put(rel, key, encodeResult(result))
}

// Save stores this scan's entries, and the earlier ones of files that still exist.
func (c *Cache) Save(exists func(rel string) bool) {
	c.stored.Save(func(name string) bool { return exists(pathOf(name)) })
}
