package overview

import (
	"runtime/debug"
	"sync"
)

// scanGCPercent is how far the heap may grow between two collections during a long scan. With Go's
// default of 100, the cache and the findings of a large project would each take twice their size.
const scanGCPercent = 25

// scans counts the long scans in the process, since the collector's setting is the whole process's.
var scans struct {
	sync.Mutex
	running int
	// usualPercent is the setting from before the first of them.
	usualPercent int
}

// collectSooner trades some of a scan's speed for memory, until restore is called.
func collectSooner() (restore func()) {
	scans.Lock()
	defer scans.Unlock()
	if scans.running == 0 {
		scans.usualPercent = debug.SetGCPercent(scanGCPercent)
	}
	scans.running++
	return func() {
		debug.FreeOSMemory() // or the next collection would wait until the heap is twice that of the scan
		scans.Lock()
		defer scans.Unlock()
		scans.running--
		if scans.running == 0 {
			debug.SetGCPercent(scans.usualPercent)
		}
	}
}
