package anchorindex

import (
	"github.com/fixpack/fixpack/anchors"
	"github.com/fixpack/fixpack/internal/filecache"
	"github.com/fixpack/fixpack/internal/project"
)

const (
	cacheFile    = "anchors"
	maxCacheSize = 512 << 20
)

// openCache returns the project's cache of anchors, or nil if it can have none. That only costs time.
func openCache(p *project.Project) *filecache.Cache {
	dir, err := p.Store().CacheDir()
	if err != nil {
		return nil
	}
	return filecache.Open(dir, cacheFile, maxCacheSize)
}

// setWithCache indexes a file's text, or takes the result from cache, which may be nil. The key
// is made of the whole text, since a file can change and keep its size and its time.
func (x *Index) setWithCache(rel, src string, cache *filecache.Cache) {
	if cache == nil {
		x.anchors.Set(rel, src)
		return
	}
	key := cache.Key(src)
	if encoded, ok := cache.Get(rel, key); ok && x.anchors.SetEncoded(encoded) == nil {
		return
	}
	encoded := anchors.Encode(rel, src)
	cache.Put(rel, key, encoded)
	_ = x.anchors.SetEncoded(encoded) // what was just encoded is not damaged
}
