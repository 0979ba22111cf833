package linter_test

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/linter"
	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/internal/testenv"
	"github.com/fixpack/fixpack/internal/text"
)

// A tree is the files of a project, by path.
type tree map[string]string

// write puts the files in a new folder, and returns it. Those that begin with "#!" can be run.
func (files tree) write(t testing.TB) (root string) {
	t.Helper()
	root = t.TempDir()
	for rel, src := range files {
		abs := filepath.Join(root, rel)
		mode := os.FileMode(0o644)
		if strings.HasPrefix(src, "#!") {
			mode = 0o755
			if filepath.Ext(rel) != ".sh" {
				testenv.POSIX(t, "a shell script as a program")
			}
		}
		if err := errors.Join(os.MkdirAll(filepath.Dir(abs), 0o755), os.WriteFile(abs, []byte(src), mode)); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

// list returns the files with one of the extensions, in order of their paths.
func (files tree) list(saved bool, extensions ...string) []linter.File {
	var list []linter.File
	for _, rel := range slices.Sorted(maps.Keys(files)) {
		if slices.Contains(extensions, filepath.Ext(rel)) {
			list = append(list, linter.File{Path: rel, Text: files[rel], Saved: saved})
		}
	}
	return list
}

// named returns a known tool as a policy at the root declares it.
func named(name string, args ...string) *policy.Linter {
	return &policy.Linter{Name: name, Args: args, Dir: ".", Timeout: policy.DefaultLinterTimeout}
}

// mustRun runs a linter that is expected to work.
func mustRun(t testing.TB, root string, l *policy.Linter, files ...linter.File) linter.Result {
	t.Helper()
	result, err := linter.Run(t.Context(), root, l, files)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// wantFailure checks that err is a [*linter.Error] that holds each of words.
func wantFailure(t testing.TB, err error, words ...string) {
	t.Helper()
	if _, ok := errors.AsType[*linter.Error](err); !ok {
		t.Fatalf("got %v, want a linter's error", err)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Errorf("the error lacks %q: %v", word, err)
		}
	}
}

// wantMarked checks each finding's rule and the text that it marks, written as "RUFF-F401 os".
func wantMarked(t testing.TB, src string, findings []analysis.Finding, want ...string) {
	t.Helper()
	var got []string
	for _, f := range findings {
		got = append(got, fmt.Sprintf("%s %s", f.Rule, src[f.Start:f.End]))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("findings (-want +got):\n%s", diff)
	}
}

// savedAndUnsaved runs check on a project twice: with its sources on disk, and with other text there.
func savedAndUnsaved(t *testing.T, files tree, l *policy.Linter, extensions []string, check func(*testing.T, linter.Result)) {
	t.Helper()
	for name, saved := range map[string]bool{"saved": true, "unsaved": false} {
		t.Run(name, func(t *testing.T) {
			given := files.list(saved, extensions...)
			onDisk := maps.Clone(files)
			for _, file := range given {
				if !saved {
					onDisk[file.Path] = "\n"
				}
			}
			root := onDisk.write(t)
			check(t, mustRun(t, root, l, given...))
			wantOnDisk(t, root, onDisk)
		})
	}
}

// wantOnDisk checks that root holds these files and no others.
func wantOnDisk(t testing.TB, root string, want tree) {
	t.Helper()
	got := tree{}
	err := fs.WalkDir(os.DirFS(root), ".", func(rel string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(root, rel))
		got[rel] = string(data)
		return err
	})
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("files on disk (-want +got): %v\n%s", err, diff)
	}
}

// wantFixed checks the safety of a finding's fix, and the text that it leaves.
func wantFixed(t testing.TB, src string, f analysis.Finding, safety analysis.Safety, want string) {
	t.Helper()
	if f.Fix == nil {
		t.Fatalf("%s has no fix", f.Rule)
	}
	if got := text.Apply(src, f.Fix.Edits); got != want || f.Fix.Safety != safety {
		t.Errorf("the fix of %s is %s and gives %q; want %s and %q", f.Rule, f.Fix.Safety, got, safety, want)
	}
}

// fixInRounds makes the fixes of that safety until none is left, and returns the texts.
func fixInRounds(t testing.TB, root string, l *policy.Linter, safety analysis.Safety, files []linter.File) tree {
	t.Helper()
	fixed := tree{}
	for round := 0; len(files) > 0; round++ {
		if round == 100 {
			t.Fatalf("the fixes of %s never settle", files[0].Path)
		}
		result := mustRun(t, root, l, files...)
		var changed []linter.File
		for _, file := range files {
			var fixable []*analysis.Finding
			for _, f := range result.Findings[file.Path] {
				if f.Fix != nil && f.Fix.Safety == safety {
					fixable = append(fixable, &f)
				}
			}
			slices.SortStableFunc(fixable, linter.CompareFixes)
			var fixes [][]text.Edit
			for _, f := range fixable {
				fixes = append(fixes, f.Fix.Edits)
			}
			_, edits := text.Compatible(fixes)
			fixed[file.Path] = text.Apply(file.Text, edits)
			if len(edits) > 0 {
				changed = append(changed, linter.File{Path: file.Path, Text: fixed[file.Path]})
			}
		}
		files = changed
	}
	return fixed
}

// An ignoreCase is a file, the rule whose first finding is to be ignored, and the text that results.
// want is empty if no comment can do it.
type ignoreCase struct{ path, src, rule, want string }

// checkIgnores checks the text that each Ignore leaves, and that the real tool then reports that one finding fewer.
func checkIgnores(t *testing.T, root string, l *policy.Linter, cases []ignoreCase) {
	t.Helper()
	var files []linter.File
	for _, c := range cases {
		files = append(files, linter.File{Path: c.path, Text: c.src})
	}
	before := mustRun(t, root, l, files...)
	wantRules := map[string][]string{}
	for i, c := range cases {
		findings := before.Findings[c.path]
		at := slices.IndexFunc(findings, func(f analysis.Finding) bool { return f.Rule == c.rule })
		if at < 0 {
			t.Fatalf("%s has no %s: %v", c.path, c.rule, rulesOf(findings))
		}
		got := ""
		if edit, ok := linter.Ignore(findings[at], nil, c.src); ok {
			got = text.Apply(c.src, []text.Edit{edit})
			files[i].Text = got
			findings = slices.Delete(findings, at, at+1)
		}
		if got != c.want {
			t.Errorf("%s:\n got %q\nwant %q", c.path, got, c.want)
		}
		wantRules[c.path] = rulesOf(findings)
	}
	after := mustRun(t, root, l, files...)
	for _, c := range cases {
		if got := rulesOf(after.Findings[c.path]); !slices.Equal(got, wantRules[c.path]) {
			t.Errorf("%s then has %v, want %v", c.path, got, wantRules[c.path])
		}
	}
}

func rulesOf(findings []analysis.Finding) (rules []string) {
	for _, f := range findings {
		rules = append(rules, f.Rule)
	}
	return rules
}
