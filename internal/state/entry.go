package state

import (
	"crypto/sha256"
	"encoding/hex"
	"io/fs"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// An Entry is the journal's record of one run that wrote.
type Entry struct {
	Version int       `json:"version"`
	ID      string    `json:"id"` // counts up from 1
	Time    time.Time `json:"time"`
	Command string    `json:"command"`
	Reverts string    `json:"reverts,omitempty"` // the run that this one undid
	Plans   []Plan    `json:"plans,omitempty"`
	Files   []File    `json:"files"`

	// Parents come before their children.
	CreatedFolders []Path `json:"created_folders,omitempty"`
	RemovedFolders []Path `json:"removed_folders,omitempty"` // by a revert, if they are empty
}

// A Plan is a plan or a patch that a run applied.
type Plan struct {
	ID      string `json:"id"`
	Pack    string `json:"pack,omitempty"`
	Recipe  string `json:"recipe,omitempty"`
	Context string `json:"context,omitempty"`
}

// A File says what a run found at a path and what it left. Nil means no file.
type File struct {
	Path      Path     `json:"path"`
	MovedFrom Path     `json:"moved_from,omitempty"`
	Before    *Summary `json:"before"`
	After     *Summary `json:"after"`
}

// A Summary is a [Content] with a hash in place of its text.
type Summary struct {
	Hash    string      `json:"sha256"`
	Mode    fs.FileMode `json:"mode,omitempty"`
	Symlink bool        `json:"symlink,omitempty"`
}

func summarize(c *Content) *Summary {
	if c == nil {
		return nil
	}
	return &Summary{Hash: Hash(c.Text), Mode: c.Mode.Perm(), Symlink: c.Symlink}
}

// Hash returns the SHA-256 of s in hex, as the journal and receipts give it.
func Hash(s string) string {
	sum := sha256.Sum256([]byte(s))
	return hex.EncodeToString(sum[:])
}

// A Path is a resolved path that survives JSON. One that is not UTF-8 is stored
// in quotes with escapes, as git shows it.
type Path string

// MarshalText implements [encoding.TextMarshaler].
func (p Path) MarshalText() ([]byte, error) {
	if !utf8.ValidString(string(p)) || strings.HasPrefix(string(p), `"`) {
		return strconv.AppendQuote(nil, string(p)), nil
	}
	return []byte(p), nil
}

// UnmarshalText implements [encoding.TextUnmarshaler].
func (p *Path) UnmarshalText(data []byte) (err error) {
	s := string(data)
	if strings.HasPrefix(s, `"`) {
		s, err = strconv.Unquote(s)
	}
	*p = Path(s)
	return err
}
