package state

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/fixpack/fixpack/internal/plainjson"
	"github.com/fixpack/fixpack/internal/testenv"
	"github.com/fixpack/fixpack/internal/workspace"
)

func TestUnreadableFilesAreNamedAndKept(t *testing.T) {
	skip := func(s *Store) error {
		w, err := s.Lock(t.Context())
		check(t, err)
		defer w.Unlock()
		return w.Skip(Skiplist{"id": {}})
	}
	undo := func(s *Store) error { return revert(t, s, Latest) }
	again := func(s *Store) error {
		_, err := write(t, s, Run{Changes: []Change{{Path: "more", After: &Content{}}}})
		return err
	}
	for name, uses := range map[string][]func(*Store) error{
		SkiplistFile: {skip, undo}, entryFile("1"): {undo, again}, textsFile("1"): {undo}, pendingFile: {undo, again},
	} {
		s := mixedStore(t)
		check(t, writeMixed(t, s))
		before := snapshot(t, s)
		for content, want := range map[string]string{
			"":                             "is damaged",
			"\x00\xff":                     "is damaged (line 1",
			"[]":                           "is damaged",
			"null":                         `has no "version"`,
			"{\n<<<<<<< HEAD\n":            "unresolved merge conflict",
			`{"version":1,"files":7}`:      "is damaged",
			`{"files":7, "version": 1000}`: "has format version 1000, newer",
		} {
			put(t, s, name, content)
			for _, use := range uses {
				if err := use(s); !errors.As(err, new(*FormatError)) || !strings.Contains(err.Error(), name) || !strings.Contains(err.Error(), want) {
					t.Errorf("%s holding %q: %v, want %q", name, content, err, want)
				}
			}
			if get(t, s, name) != content {
				t.Errorf("%s holding %q was overwritten", name, content)
			}
			wantTree(t, s, before, name)
		}
	}
}

// plant stores a run as a cloned repository might carry it.
func plant(t testing.TB, s *Store, name string, entry Entry, changes ...Change) {
	entry.Version, entry.ID = formatVersion, "1"
	stored := runTexts{formatVersion, map[string][]byte{}}
	for _, c := range changes {
		entry.Files = append(entry.Files, File{Path(c.Path), "", summarize(c.Before), summarize(c.After)})
		for _, content := range []*Content{c.Before, c.After} {
			if content != nil {
				stored.ByHash[Hash(content.Text)] = []byte(content.Text)
			}
		}
	}
	put(t, s, name, string(plainjson.MustMarshal(entry, "")))
	put(t, s, textsFile("1"), string(plainjson.MustMarshal(stored, "")))
}

func TestPlantedRunsStayInsideTheRoot(t *testing.T) {
	for _, name := range []string{pendingFile, entryFile("1")} {
		for _, target := range []string{"../victim", "ABS/victim", "out/victim", "x/../../victim", ".git/victim", "hooks/victim", "", "."} {
			s := newStore(t, map[string]string{"../victim": "safe", ".git/victim": "safe", "f": "old"})
			testenv.Symlink(t, "..", s.root.Abs("out"))
			testenv.Symlink(t, ".git", s.root.Abs("hooks"))
			before := snapshot(t, s)
			target = strings.Replace(target, "ABS", filepath.Dir(s.root.Dir()), 1)
			plant(t, s, name, Entry{}, edit(target, "planted", "safe"), edit("f", "old", "new"))
			if _, err := s.Recover(t.Context()); !errors.Is(errors.Join(err, revert(t, s, Latest)), workspace.ErrOutside) {
				t.Errorf("%q in %s was not refused as outside", target, name)
			}
			wantTree(t, s, before, target)
		}
	}
}

// A run could first restore a symlink, and then a file by way of it.
func TestPlantedSymlinkIsNotWrittenThrough(t *testing.T) {
	for _, name := range []string{pendingFile, entryFile("1")} {
		for _, to := range []string{"..", ".git"} {
			s := newStore(t, map[string]string{".git/config": "", "f": "old"})
			check(t, os.Mkdir(s.root.Abs("../empty"), 0o777))
			check(t, os.Mkdir(s.root.Abs(".git/empty"), 0o777))
			plant(t, s, name, Entry{CreatedFolders: []Path{"../empty", "way/empty", ".git/empty", "f"}},
				Change{Path: "way", Before: &Content{Text: to, Symlink: true}},
				Change{Path: "way/planted", Before: &Content{Text: "planted"}},
				edit("f", "old", "new"))
			_, _ = s.Recover(t.Context())
			_ = revert(t, s, Latest)
			got := snapshot(t, s)
			if got[to+"/planted"] != "" || got["../empty"] == "" || got[".git/empty"] == "" || got["f"] == "" {
				t.Errorf("%s with a link to %s left %q", name, to, got)
			}
		}
	}
}

func TestSymlinksInTheStateFolderAreNotFollowed(t *testing.T) {
	for _, name := range []string{
		workspace.StateDir, journalDir, textsDir, receiptsDir, cacheDir, lockFile, pendingFile, draftFile,
		SkiplistFile, ignoreFile, attributesFile, receiptsDir + "/1-1.json", textsFile("1"),
	} {
		for _, to := range []string{"folder", "folder/file", "folder/absent"} {
			s := mixedStore(t)
			outside := newStore(t, map[string]string{"folder/file": ""})
			before := snapshot(t, outside)
			check(t, os.MkdirAll(filepath.Dir(s.root.Abs(name)), 0o777))
			testenv.Symlink(t, outside.root.Abs(to), s.root.Abs(name))
			_, err := s.CacheDir()
			if err == nil {
				err = writeMixed(t, s)
			}
			if err == nil {
				err = revert(t, s, Latest)
			}
			if err != nil && !strings.Contains(err.Error(), name+" is a symlink") {
				t.Errorf("%s: %v", name, err)
			}
			wantTree(t, outside, before, name+" leading to "+to)
		}
	}
}

func FuzzSkiplist(f *testing.F) {
	f.Add(Skiplist{"abc": {"PY_STYLE", "a.py::<module>", Skipped}}.marshal())
	f.Add([]byte("\ufeff{\"version\":1,\"a\":null,\"\\ud800\":{}}"))
	f.Fuzz(func(t *testing.T, data []byte) {
		list, again := Skiplist{}, Skiplist{}
		if decode(SkiplistFile, data, &list) != nil {
			return
		}
		check(t, decode(SkiplistFile, list.marshal(), &again))
		if diff := cmp.Diff(list, again); diff != "" {
			t.Error(diff)
		}
	})
}

func FuzzEntry(f *testing.F) {
	f.Add(plainjson.MustMarshal(Entry{Version: 1, ID: "1", Files: []File{{Path: "caf\xe9", After: &Summary{Hash: Hash("")}}}}, ""))
	f.Fuzz(func(t *testing.T, data []byte) {
		var entry, again Entry
		if decode(pendingFile, data, &entry) != nil || entry.validate() != nil {
			return
		}
		check(t, decode(pendingFile, plainjson.MustMarshal(Entry{Version: 1, Files: entry.Files}, ""), &again))
		if diff := cmp.Diff(entry.Files, again.Files); diff != "" {
			t.Error(diff)
		}
	})
}
