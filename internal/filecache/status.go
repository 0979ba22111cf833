package filecache

import (
	"encoding/binary"
	"os"
	"time"

	"github.com/cespare/xxhash/v2"
)

// A Status is what the system says of a file without reading it. Any write gives the file another,
// even one that keeps its size and sets its time back, unless it comes in the same tick of the clock as the last.
type Status struct {
	device, inode uint64
	size          int64
	// These are in nanoseconds since 1970. No program can choose the second, which is the system's ctime.
	modified, changed int64
}

// Key returns a hash of the status and of other, the key of all else that a value follows from.
func (s Status) Key(other uint64) uint64 {
	data := make([]byte, 0, 48)
	for _, n := range [...]uint64{other, s.device, s.inode, uint64(s.size), uint64(s.modified), uint64(s.changed)} {
		data = binary.LittleEndian.AppendUint64(data, n)
	}
	return xxhash.Sum64(data)
}

// IsSettled reports whether the clock has ticked since a file last changed, so that any later write will
// give it another status. Only then may the status stand for the text that is read after this call.
func (c *Cache) IsSettled(file Status) bool {
	// Another file system may keep times only to two seconds.
	const coarsestTick = 3 * time.Second
	now, ok := c.clock()
	if file.device != now.device {
		now.changed -= coarsestTick.Nanoseconds()
	}
	return ok && file.changed < now.changed
}

// readClock returns the status of a new file. That tells the time as the file system
// keeps it, which may be coarse, or on a server whose clock is not ours.
func (c *Cache) readClock() (_ Status, ok bool) {
	temp, err := os.CreateTemp(c.dir, c.file+".*")
	if err != nil {
		return Status{}, false
	}
	defer os.Remove(temp.Name())
	temp.Close()
	return StatusOf(temp.Name())
}

// GetByStatus returns the value that an earlier run stored under the same name, and gave that key with [Cache.SetStatus].
func (c *Cache) GetByStatus(name string, statusKey uint64) (value string, ok bool) {
	stored, known := c.loaded[name]
	if !known || stored.statusKey != statusKey {
		return "", false
	}
	c.keep(name, stored)
	return stored.value, true
}

// SetStatus gives a second key, from [Status.Key], to the value that this run has used or added under name.
func (c *Cache) SetStatus(name string, statusKey uint64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if e, ok := c.current[name]; ok && e.statusKey != statusKey {
		e.statusKey = statusKey
		c.current[name] = e
		c.dirty = true
	}
}
