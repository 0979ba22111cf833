package server_test

import (
	"io/fs"
	"os"
	"strings"
	"testing"
)

// Where the disk ignores case, the server has to make this move itself.
func TestMoveThatChangesOnlyCase(t *testing.T) {
	e := start(t, "-- notes.txt --\nold\n")
	e.run("applyPatch", object{"patch": "*** Update File: notes.txt\n*** Move to: Notes.txt\n"})
	names, err := fs.Glob(os.DirFS(e.dir), "*.txt")
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "the files", strings.Join(names, " "), "Notes.txt")
}
