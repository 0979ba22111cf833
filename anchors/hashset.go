package anchors

import (
	"encoding/binary"
	"slices"
	"sort"

	"github.com/cespare/xxhash/v2"
)

// A hash stands for a name, in less room.
type hash uint32

const hashBytes = 4

func hashOf(s string) hash { return hash(xxhash.Sum64String(s)) }

// A hashSet is the bytes of some hashes, in order. As a string, it can be a slice of a stored index.
type hashSet string

// newHashSet reorders hashes.
func newHashSet(hashes []hash) hashSet {
	slices.Sort(hashes)
	var set []byte
	for _, h := range slices.Compact(hashes) {
		set = binary.LittleEndian.AppendUint32(set, uint32(h))
	}
	return hashSet(set)
}

func (s hashSet) len() int { return len(s) / hashBytes }

func (s hashSet) at(i int) hash {
	return hash(binary.LittleEndian.Uint32([]byte(s[i*hashBytes : (i+1)*hashBytes])))
}

func (s hashSet) has(h hash) bool {
	i := sort.Search(s.len(), func(i int) bool { return s.at(i) >= h })
	return i < s.len() && s.at(i) == h
}
