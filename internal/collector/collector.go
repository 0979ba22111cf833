// Package collector tunes Go's garbage collector. Its settings are the whole process's,
// so they are all made here. Where the user has set GOGC, that is left as it is.
package collector

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

const (
	// thriftyPercent is how far the heap may grow between two collections where memory matters more than time.
	thriftyPercent = 25
	// largeHeap is the size from which a heap no longer doubles between collections.
	largeHeap = 128 << 20
	// ceiling is the memory that garbage may not take the process past, so that one file stays under 1 GB.
	// A percentage is not enough: it is set after a collection, and comes too late for a heap that grows in leaps.
	ceiling = 700 << 20
)

// smallestHeap is the size below which Go does not collect, at its default of 100 percent. It grows with the percentage.
const smallestHeap = 4 << 20

var state struct {
	sync.Mutex
	room    int64 // see Allow
	watched bool  // adjust runs after each collection
	thrifty int   // counts the calls of Economize that are in force
	// usualPercent is the setting from before the first of those calls, unless adjust runs.
	usualPercent int
}

// Allow lets the heap grow to that many bytes before each collection, or as usual if that is more. By default
// a small heap is collected every few megabytes, which takes a third of a scan's time. A large heap is collected sooner than by default.
//
// The settings stay for good, so only the fixpack command calls it, and no package that another program may import.
func Allow(bytes int64) {
	state.Lock()
	defer state.Unlock()
	state.room = bytes
	adjust()
	if !state.watched {
		state.watched = true
		adjustAfterCollection()
	}
}

// Economize trades some speed for memory, until restore is called. It is for a long scan,
// in which the cache and the findings of a large project would each take twice their size.
func Economize() (restore func()) {
	addThrifty(1)
	return func() {
		debug.FreeOSMemory() // or the next collection would wait until the heap is twice that of the scan
		addThrifty(-1)
	}
}

func addThrifty(n int) {
	state.Lock()
	defer state.Unlock()
	wasThrifty := state.thrifty > 0
	state.thrifty += n
	// Without a call of Allow, the server is part of another program, which must get its own setting back.
	switch {
	case state.watched:
		adjust()
	case os.Getenv("GOGC") != "":
	case !wasThrifty:
		state.usualPercent = debug.SetGCPercent(thriftyPercent)
	case state.thrifty == 0:
		debug.SetGCPercent(state.usualPercent)
	}
}

// adjustAfterCollection leaves an object for the next collection to find, which is the only way to learn of that.
func adjustAfterCollection() {
	runtime.AddCleanup(new(*int), func(struct{}) {
		state.Lock()
		defer state.Unlock()
		adjust()
		adjustAfterCollection()
	}, struct{}{})
}

// adjust sets the percentage that suits the heap as it is now. The caller holds the lock.
func adjust() {
	if os.Getenv("GOGC") != "" {
		return
	}
	live := max(int64(liveHeap()), smallestHeap)
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(max(ceiling, live+live*thriftyPercent/100))
	}
	percent := thriftyPercent
	if state.thrifty == 0 {
		growth := max(state.room-live, min(live, largeHeap))
		percent = max(thriftyPercent, int(100*growth/live))
	}
	debug.SetGCPercent(percent)
}

// liveHeap returns the bytes that the last collection found in use.
func liveHeap() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
