package state

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
)

// Why a pack is on the skiplist.
const (
	Skipped  = "skipped"
	Reverted = "reverted"
)

// A Skip says which pack is not to be proposed, for whoever reads the skiplist.
type Skip struct {
	Recipe  string `json:"recipe,omitempty"`
	Context string `json:"context,omitempty"`
	Reason  string `json:"reason"`
}

// A Skiplist holds skips by pack ID.
type Skiplist map[string]Skip

const attributes = `# Written by fixpack. Branches that each skip a pack merge with no conflict.
skiplist.json merge=union
`

// Skiplist reads the skiplist, which is empty if there is no file.
func (s *Store) Skiplist() (Skiplist, error) {
	list := Skiplist{}
	if err := s.load(SkiplistFile, &list); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return list, nil
}

// UnmarshalJSON reads the stored form.
func (l Skiplist) UnmarshalJSON(data []byte) error {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(data, &fields); err != nil {
		return err
	}
	delete(fields, "version")
	for id, field := range fields {
		var skip Skip
		if err := json.Unmarshal(field, &skip); err != nil {
			return err
		}
		l[id] = skip
	}
	return nil
}

// stored gives each pack one line, and puts the version last so that each of
// those lines ends in a comma. Any mix of two branches' lines is then valid
// JSON, which is not so for an array.
func (l Skiplist) stored() []byte {
	b := []byte("{\n")
	for _, id := range slices.Sorted(maps.Keys(l)) {
		b = fmt.Appendf(b, "  %s: %s,\n", bytes.TrimSpace(encode(id, "")), bytes.TrimSpace(encode(l[id], "")))
	}
	return fmt.Appendf(b, "  \"version\": %d\n}\n", formatVersion)
}
