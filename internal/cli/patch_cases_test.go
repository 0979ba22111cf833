package cli_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/charmap"

	"github.com/fixpack/fixpack/internal/cli"
	"github.com/fixpack/fixpack/internal/testenv"
)

// A patchCase is an entry of patch/testdata/acceptance.toml, which describes the fields.
type patchCase struct {
	Name, Patch, Encoding           string
	Args                            []string
	Refuse                          any
	Before, After, Links, Committed map[string]string
}

// TestPatchCasesOnDisk applies each case to real files and reverts it, which shows what a system's disk does to them.
func TestPatchCasesOnDisk(t *testing.T) {
	for _, name := range []string{"acceptance.toml", "reading.toml"} {
		data, err := os.ReadFile(filepath.Join("../../patch/testdata", name))
		if err != nil {
			t.Fatal(err)
		}
		var file struct{ Case []patchCase }
		if err := toml.Unmarshal(data, &file); err != nil {
			t.Fatal(err)
		}
		for _, c := range file.Case {
			// The scripts in testdata/script have the cases that need a repository.
			if c.Committed == nil {
				t.Run(c.Name, c.run)
			}
		}
	}
}

func (c patchCase) run(t *testing.T) {
	c.plant(t)
	var stdout, stderr bytes.Buffer
	cli.Run(slices.Concat([]string{"patch", "apply", "--json"}, c.Args), strings.NewReader(c.Patch), &stdout, &stderr)
	var result struct{ Error struct{ Code string } }
	if err := json.Unmarshal(stdout.Bytes(), &result); err != nil {
		t.Fatalf("%v: %s%s", err, &stdout, &stderr)
	}
	if code := result.Error.Code; (code == "") != (c.Refuse == nil) || !strings.Contains(fmt.Sprint(c.Refuse), code) {
		t.Fatalf("got %s, want the refusal %v", &stdout, c.Refuse)
	}
	if c.Refuse == nil {
		c.wantFiles(t, c.After)
		cli.Run([]string{"revert"}, nil, &stdout, t.Output()) // after a dry run there is nothing to revert
	}
	c.wantFiles(t, c.Before)
}

// plant makes the case's files in a new working directory.
func (c patchCase) plant(t *testing.T) {
	root := filepath.Join(t.TempDir(), "root")
	placeOf := func(name string) string {
		name = filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			t.Fatal(err)
		}
		return name
	}
	for name, src := range c.Before {
		if c.Encoding != "" {
			src, _ = charmap.ISO8859_1.NewEncoder().String(src) // a failure shows as a wrong text
		}
		if err := os.WriteFile(placeOf(name), []byte(src), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for name, target := range c.Links {
		testenv.Symlink(t, target, placeOf(name))
	}
	t.Chdir(filepath.Dir(placeOf("file")))
}

// wantFiles compares the regular files in and beside the working directory.
func (c patchCase) wantFiles(t *testing.T, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	err := fs.WalkDir(os.DirFS(".."), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || strings.HasPrefix(name, "root/.fixpack/") {
			return err
		}
		data, err := os.ReadFile("../" + name)
		if err == nil && c.Encoding != "" {
			data, err = charmap.ISO8859_1.NewDecoder().Bytes(data)
		}
		got[strings.TrimPrefix("../"+name, "../root/")] = string(data)
		return err
	})
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" || err != nil {
		t.Fatalf("%v (-want +got):\n%s", err, diff)
	}
}
