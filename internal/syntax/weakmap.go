package syntax

import (
	"hash/maphash"
	"runtime"
	"sync"
	"weak"
)

// These find the files and pieces that are still in use. So the analyser, the patch writer and the
// applier share one parse without passing trees to each other. Different texts can have the same
// key, so the caller must compare the text too.
var (
	filesInUse  weakMap[fileKey, File]
	piecesInUse weakMap[pieceKey, Piece]
	pieceSeed   = maphash.MakeSeed()
)

type fileKey struct {
	lang   *Language
	length int
}

type pieceKey struct {
	lang   *Language
	hash   uint64
	member bool
	frame  frame
}

// A weakMap finds values that something else still holds, and keeps none alive itself.
type weakMap[K comparable, V any] struct {
	mu    sync.Mutex
	byKey map[K]weak.Pointer[V]
}

func (m *weakMap[K, V]) get(key K) *V {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.byKey[key].Value()
}

func (m *weakMap[K, V]) put(key K, value *V) {
	pointer := weak.Make(value)
	runtime.AddCleanup(value, m.forget, key)
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.byKey == nil {
		m.byKey = map[K]weak.Pointer[V]{}
	}
	m.byKey[key] = pointer
}

func (m *weakMap[K, V]) forget(key K) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.byKey[key].Value() == nil {
		delete(m.byKey, key)
	}
}
