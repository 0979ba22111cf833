package scan

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/testenv"
	"github.com/fixpack/fixpack/internal/workspace"
)

// Each case has a commit (both/ and before/), a working tree (both/ and after/), and the findings that are new.
// A case whose name begins with a linter's needs that linter. Nothing in the working tree is staged.
func TestNewFindings(t *testing.T) {
	names, _ := filepath.Glob("testdata/new/*.txtar")
	if len(names) == 0 {
		t.Fatal("there are no cases")
	}
	for _, name := range names {
		t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			for _, tool := range []string{"ruff", "eslint", "biome", "shellcheck", "golangci-lint"} {
				if strings.HasPrefix(filepath.Base(name), tool) {
					testenv.Tool(t, tool)
				}
			}
			dir := t.TempDir()
			writeSide(t, dir, archive, "both/")
			before := writeSide(t, dir, archive, "before/")
			for _, command := range []string{"init -q", "add .", "-c user.name=test -c user.email=test@example.com commit -qm start"} {
				if out, err := exec.Command(testenv.Tool(t, "git"), append([]string{"-C", dir}, strings.Fields(command)...)...).CombinedOutput(); err != nil {
					t.Fatalf("git %s: %v\n%s", command, err, out)
				}
			}
			for _, path := range before {
				os.Remove(path)
				os.Remove(filepath.Dir(path)) // if it is empty
			}
			writeSide(t, dir, archive, "after/")

			want := string(archive.Files[len(archive.Files)-1].Data)
			for _, run := range []string{"first", "cached"} {
				if diff := cmp.Diff(want, newFindings(t, dir)); diff != "" {
					t.Errorf("the %s run (-want +got):\n%s", run, diff)
				}
			}
		})
	}
}

// writeSide writes the files whose names have a prefix, and returns their paths.
func writeSide(t *testing.T, dir string, archive *txtar.Archive, prefix string) (paths []string) {
	for _, file := range archive.Files {
		if rel, ok := strings.CutPrefix(file.Name, prefix); ok {
			path := filepath.Join(dir, rel)
			if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, file.Data, 0o666)); err != nil {
				t.Fatal(err)
			}
			paths = append(paths, path)
		}
	}
	return paths
}

func newFindings(t *testing.T, dir string) (lines string) {
	t.Helper()
	p, err := project.Open(dir, project.Config{Trust: true})
	if err != nil {
		t.Fatal(err)
	}
	report, err := Run(t.Context(), p.ReadSettings(), workspace.NewSource(p.Root(), nil), Options{ReportOnly: true, Scope: Scope{NewSince: "HEAD"}})
	if err != nil || len(report.Failures) > 0 {
		t.Fatal(err, report)
	}
	if report.Old+len(report.Entries) == 0 {
		t.Error("the case has no findings to compare")
	}
	for _, e := range report.Entries {
		lines += fmt.Sprintf("%s:%d %s\n", e.Path, e.Line, e.Rule)
	}
	return lines
}
