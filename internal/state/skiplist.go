package state

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/plainjson"
)

// The reasons why a pack is on the skiplist.
const (
	Skipped  = "skipped"  // the user skipped it
	Reverted = "reverted" // the user reverted a run that fixed it
)

// A Skip describes a pack on the skiplist to a person who reads the file.
type Skip struct {
	// Recipe is the ID of the recipe that formed the pack.
	Recipe string `json:"recipe,omitempty"`
	// Context is where the pack is, such as "api.py::fetch".
	Context string `json:"context,omitempty"`
	// Reason is [Skipped] or [Reverted].
	Reason string `json:"reason"`
}

// Path returns the file that the pack is in, or "" if it spans the project or the entry does not say.
func (s Skip) Path() string {
	path, _, _ := strings.Cut(s.Context, "::")
	if path == "." {
		return ""
	}
	return path
}

// A Skiplist holds the packs that are not to be proposed, by pack ID.
type Skiplist map[string]Skip

// attributes is the text of the folder's .gitattributes.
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

// Skip adds packs to the skiplist.
func (w *Writer) Skip(skips Skiplist) error {
	list, err := w.store.Skiplist()
	if err != nil {
		return err
	}
	maps.Copy(list, skips)
	return w.SaveSkiplist(list)
}

// Unskip takes packs off the skiplist.
func (w *Writer) Unskip(ids ...string) error {
	list, err := w.store.Skiplist()
	if err != nil {
		return err
	}
	for _, id := range ids {
		delete(list, id)
	}
	return w.SaveSkiplist(list)
}

// SaveSkiplist replaces the skiplist, even one that cannot be read.
func (w *Writer) SaveSkiplist(list Skiplist) error {
	if _, ok := list["version"]; ok {
		return errors.New(`"version" is not the ID of a pack`)
	}
	if err := w.store.writeIfMissing(attributesFile, attributes); err != nil {
		return err
	}
	return w.save(SkiplistFile, list.marshal(), 0o666)
}

// UnmarshalJSON reads the text of skiplist.json into l, which must not be nil.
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

// marshal returns the text of skiplist.json. It gives each pack one line, and
// puts the version last so that each of those lines ends in a comma. Any mix of
// two branches' lines is then valid JSON, which is not so for an array.
func (l Skiplist) marshal() []byte {
	b := []byte("{\n")
	for _, id := range slices.Sorted(maps.Keys(l)) {
		b = fmt.Appendf(b, "  %s: %s,\n", bytes.TrimSpace(plainjson.MustMarshal(id, "")), bytes.TrimSpace(plainjson.MustMarshal(l[id], "")))
	}
	return fmt.Appendf(b, "  \"version\": %d\n}\n", formatVersion)
}
