// Package cache keeps the findings of earlier scans, so that an unchanged file is not analysed again.
package cache

import (
	"strings"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/codec"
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
	d := codec.Decoder{Rest: value}
	findings, ok := decodeFindings(d.Text(), pathOf(rel))
	result := Result{Findings: findings, Gap: decodeGap(d.Text())}
	if ok && needsScopes {
		result.Scopes, ok = decodeScopes(d.Text())
	}
	return result, ok
}

// Put adds the result for the file at rel. Nothing is written until [Cache.Save].
func (c *Cache) Put(rel string, key uint64, result Result) {
	var e codec.Encoder
	e.Text(encodeFindings(result.Findings))
	e.Text(encodeGap(result.Gap))
	e.Text(encodeScopes(result.Scopes))
	c.stored.Put(rel, key, string(e))
}

// Save stores this scan's entries, and the earlier ones of files that still exist.
func (c *Cache) Save(exists func(rel string) bool) {
	c.stored.Save(func(name string) bool { return exists(pathOf(name)) })
}
