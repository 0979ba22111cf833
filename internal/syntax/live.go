package syntax

import (
	"hash/maphash"
	"runtime"
	"sync"
	"weak"
)

// Through these the analyser, the patch writer and the applier share one parse without
// passing trees to each other. A key only narrows the search: the text must be compared too.
var (
	liveFiles  live[fileKey, File]
	livePieces live[pieceKey, Piece]
	pieceSeed  = maphash.MakeSeed()
)

type fileKey struct {
	lang   *Language
	length int
}

type pieceKey struct {
	lang   *Language
	hash   uint64
	member bool
}

// A live map finds values that something else still holds, and keeps none alive itself.
type live[K comparable, V any] struct {
	mu    sync.Mutex
	byKey map[K]weak.Pointer[V]
}

func (l *live[K, V]) get(key K) *V {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.byKey[key].Value()
}

func (l *live[K, V]) put(key K, value *V) {
	pointer := weak.Make(value)
	runtime.AddCleanup(value, l.forget, key)
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.byKey == nil {
		l.byKey = map[K]weak.Pointer[V]{}
	}
	l.byKey[key] = pointer
}

func (l *live[K, V]) forget(key K) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.byKey[key].Value() == nil {
		delete(l.byKey, key)
	}
}
