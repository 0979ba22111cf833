package main

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/tools/txtar"

	"github.com/fixpack/fixpack/internal/testenv"
)

// releaseDir holds a project that a released fixpack worked on, and the scripts that
// open it with today's. Its README.md describes both.
const releaseDir = "testdata/release-a02d728"

func TestReleaseFilesStillWork(t *testing.T) {
	testenv.POSIX(t, "the modes and symlinks that were recorded")
	frozen, err := filepath.Abs(filepath.Join(releaseDir, "frozen"))
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: releaseDir,
		Setup: func(env *testscript.Env) error {
			env.Setenv("FROZEN", frozen)
			return setUpScript(env)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits":     testenv.Exits,
			"unescape":  unescape,
			"unpack":    unpack,
			"sametree":  sameTree,
			"samefiles": sameFiles,
			"holdsjson": holdsJSON,
		},
	})
}

// Files that a later fixpack recorded would pass the scripts and show nothing about the release.
func TestReleaseFilesAreUnchanged(t *testing.T) {
	for name, want := range map[string]string{
		"after.txtar":   "95000e07a3fd39347764459aa8c1900a104ad942e5f91a6c101934720e84cdf1",
		"before.txtar":  "b6ae514a84061240bff9f7ab62a9af32e422f342dd27ad6e3d28f217610dd9ce",
		"journal.json":  "3df8820db9acafd06a2b1d2fe8621e11722890af2b859fe8f006c62518e2785c",
		"skiplist.json": "bb0447cbf2d12674f78a786f831a30fea05b2ffbc370cbfd9ffeabb65c6cc162",
	} {
		data, err := os.ReadFile(filepath.Join(releaseDir, "frozen", name))
		if err != nil {
			t.Fatal(err)
		}
		if fmt.Sprintf("%x", sha256.Sum256(data)) != want {
			t.Errorf("%s is not as the release wrote it: restore it from git, and see %s/README.md", name, releaseDir)
		}
	}
}

// A treeEntry is a file, a folder or a symlink. Only a file has permissions, and a
// symlink's content is its target.
type treeEntry struct {
	Mode    fs.FileMode
	Content string
}

// readArchive returns the entries of a frozen archive, and the folders above them, by path.
func readArchive(ts *testscript.TestScript, file string) map[string]treeEntry {
	archive, err := txtar.ParseFile(file)
	ts.Check(err)
	tree := map[string]treeEntry{}
	for _, f := range archive.Files {
		header := strings.SplitN(f.Name, " ", 3)
		kind, path := header[0], filepath.FromSlash(header[2])
		mode, err := strconv.ParseUint(header[1], 8, 32)
		ts.Check(err)
		switch kind {
		case "text":
			tree[path] = treeEntry{fs.FileMode(mode), string(f.Data)}
		case "base64":
			data, err := base64.StdEncoding.DecodeString(string(f.Data))
			ts.Check(err)
			tree[path] = treeEntry{fs.FileMode(mode), string(data)}
		case "link":
			tree[path] = treeEntry{fs.ModeSymlink, strings.TrimSuffix(string(f.Data), "\n")}
		default:
			ts.Fatalf("%s: %s has the unknown kind %q", file, path, kind)
		}
		for folder := filepath.Dir(path); folder != "."; folder = filepath.Dir(folder) {
			tree[folder] = treeEntry{Mode: fs.ModeDir}
		}
	}
	return tree
}

// readTree returns all that is in the script's working directory, by path.
func readTree(ts *testscript.TestScript) map[string]treeEntry {
	tree := map[string]treeEntry{}
	ts.Check(fs.WalkDir(os.DirFS(ts.MkAbs(".")), ".", func(path string, _ fs.DirEntry, err error) error {
		if err == nil && path != "." {
			tree[filepath.FromSlash(path)] = readEntry(ts, path)
		}
		return err
	}))
	return tree
}

func readEntry(ts *testscript.TestScript, path string) treeEntry {
	info, err := os.Lstat(ts.MkAbs(path))
	ts.Check(err)
	switch info.Mode().Type() {
	case fs.ModeDir:
		return treeEntry{Mode: fs.ModeDir}
	case fs.ModeSymlink:
		target, err := os.Readlink(ts.MkAbs(path))
		ts.Check(err)
		return treeEntry{fs.ModeSymlink, target}
	}
	return treeEntry{info.Mode(), ts.ReadFile(path)}
}

// unpack writes a frozen archive into a new folder, and makes that the working directory:
//
//	unpack $FROZEN/after.txtar project
func unpack(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) != 2 {
		ts.Fatalf("usage: unpack ARCHIVE FOLDER")
	}
	root := ts.MkAbs(args[1])
	for path, entry := range readArchive(ts, args[0]) {
		path = filepath.Join(root, path)
		ts.Check(os.MkdirAll(filepath.Dir(path), 0o777))
		switch {
		case entry.Mode == fs.ModeSymlink:
			ts.Check(os.Symlink(entry.Content, path))
		case entry.Mode.IsRegular():
			ts.Check(os.WriteFile(path, []byte(entry.Content), 0o600))
			ts.Check(os.Chmod(path, entry.Mode)) // WriteFile's mode is subject to the umask
		}
	}
	ts.Check(ts.Chdir(root))
}

// sameTree checks that the working directory, apart from .fixpack, has exactly the files,
// folders and symlinks of an archive, with the same bytes and modes:
//
//	sametree $FROZEN/before.txtar
func sameTree(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) != 1 {
		ts.Fatalf("usage: sametree ARCHIVE")
	}
	want, got := readArchive(ts, args[0]), readTree(ts)
	for _, tree := range []map[string]treeEntry{want, got} {
		for path := range tree {
			if strings.HasPrefix(path, ".fixpack") {
				delete(tree, path)
			}
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		ts.Fatalf("(-archive +disk):\n%s", diff)
	}
}

// sameFiles checks that the files of an archive that match each pattern are on disk as the archive has them:
//
//	samefiles $FROZEN/after.txtar .fixpack/receipts/*
func sameFiles(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) < 2 {
		ts.Fatalf("usage: samefiles ARCHIVE PATTERN...")
	}
	archive := readArchive(ts, args[0])
	for _, pattern := range args[1:] {
		found := false
		for path, want := range archive {
			matches, err := filepath.Match(filepath.FromSlash(pattern), path)
			ts.Check(err)
			if !matches {
				continue
			}
			found = true
			if diff := cmp.Diff(want, readEntry(ts, path)); diff != "" {
				ts.Fatalf("%s (-archive +disk):\n%s", path, diff)
			}
		}
		if !found {
			ts.Fatalf("nothing in the archive matches %s", pattern)
		}
	}
}

// holdsJSON checks that the last command printed the JSON in a file. The command may print
// fields that the file lacks, as adding a field breaks no reader:
//
//	holdsjson $FROZEN/journal.json
func holdsJSON(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) != 1 {
		ts.Fatalf("usage: holdsjson FILE")
	}
	var want, got any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0])), &want))
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &got))
	dropAddedFields(got, want)
	if diff := cmp.Diff(want, got); diff != "" {
		ts.Fatalf("(-release +today):\n%s", diff)
	}
}

// dropAddedFields deletes, at every depth of the JSON value got, the fields that want lacks.
func dropAddedFields(got, want any) {
	switch got := got.(type) {
	case map[string]any:
		wantFields, _ := want.(map[string]any)
		for name := range got {
			if wantValue, ok := wantFields[name]; ok {
				dropAddedFields(got[name], wantValue)
			} else {
				delete(got, name)
			}
		}
	case []any:
		wantItems, _ := want.([]any)
		for i := range min(len(got), len(wantItems)) {
			dropAddedFields(got[i], wantItems[i])
		}
	}
}
