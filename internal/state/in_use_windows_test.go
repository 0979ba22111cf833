package state

import (
	"os"
	"strings"
	"testing"
)

func TestFileThatAnotherProgramKeepsOpen(t *testing.T) {
	for name, change := range map[string]Change{"edit": edit("b", "old", "new"), "deletion": {Path: "b", Before: &Content{Text: "old"}}} {
		s := newStore(t, map[string]string{"a": "old", "b": "old"})
		before := snapshot(t, s)
		reader, err := os.Open(s.root.Abs("b"))
		check(t, err)
		run := Run{Command: "apply", Changes: []Change{edit("a", "old", "new"), change}}
		_, err = write(t, s, run)
		check(t, reader.Close())
		if err == nil || !strings.Contains(err.Error(), "close it there and try again) (no file was changed)") {
			t.Errorf("%s: got %v", name, err)
		}
		wantTree(t, s, before, "after the failed "+name)
		_, err = write(t, s, run)
		check(t, err)
	}
}
