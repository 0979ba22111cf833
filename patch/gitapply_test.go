package patch_test

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/fixpack/fixpack/internal/testenv"
	"github.com/fixpack/fixpack/patch"
)

// repeatedBlocks are, by extension, a block with %s for its name. A file of several has twins
// that three lines of context cannot tell apart, under headings that git does and does not see.
var repeatedBlocks = map[string]string{
	".css":  "%s {\n  top: 0;\n  left: 0;\n  right: 0;\n  color: red;\n  margin: 0;\n  padding: 0;\n  border: 0;\n}\n\n",
	".yaml": "- name: %s\n  on: push\n  env:\n    A: 1\n    B: 2\n  steps:\n    - run: make\n    - run: make test\n  retries: 2\n",
	".html": "<section id=\"%s\">\n  <ul>\n    <li>one</li>\n    <li>two</li>\n    <li>three</li>\n    <li>four</li>\n  </ul>\n  <hr>\n</section>\n",
	".py":   "def %s(key):\n    row = get(key)\n    if row is None:\n        log(key)\n        return None\n    audit(row)\n    # ... existing code ...\n    return row\n\n\n",
	".md":   "## %s\n\n```diff\n-old\n+new\n```\n\n- one\n- two\n\n---\n\n",
}

var fileStems = []string{"a", "b/a", "a/b", "src/app", "User Guide", "docs/é", "한글", "tab\there", `back\slash`, `quo"te`, "-dash", "x (copy)"}

func repeatingText(r *rand.Rand, extension string) string {
	var out strings.Builder
	for range 1 + r.IntN(6) {
		fmt.Fprintf(&out, repeatedBlocks[extension], []string{"header", ".banner", "load", "header"}[r.IntN(4)])
	}
	return out.String()
}

// edited returns a text with a few lines changed, removed or repeated.
func edited(r *rand.Rand, s string) string {
	lines := slices.Collect(strings.Lines(s))
	for range 1 + r.IntN(3) {
		at := r.IntN(len(lines) + 1)
		added := []string{fmt.Sprintf("  edited %d\n", r.IntN(3))}
		if from := r.IntN(len(lines) + 1); r.IntN(2) == 0 {
			added = slices.Clone(lines[from:min(len(lines), from+r.IntN(12))])
		}
		lines = slices.Replace(lines, at, min(len(lines), at+r.IntN(3)), added...)
	}
	return strings.Join(lines, "")
}

// randomTrees returns the files of a project before and after a commit.
func randomTrees(r *rand.Rand) (before, after tree) {
	before, after = tree{}, tree{}
	extensions := slices.Sorted(maps.Keys(repeatedBlocks))
	for _, i := range r.Perm(len(fileStems))[:8] {
		extension := extensions[r.IntN(len(extensions))]
		path := fileStems[i] + extension
		old := repeatingText(r, extension)
		changed := edited(r, old)
		switch r.IntN(5) {
		case 0:
			old, changed = strings.ReplaceAll(old, "\n", "\r\n"), strings.ReplaceAll(changed, "\n", "\r\n")
		case 1, 2:
			old, changed = randomPair(r)
		}
		switch r.IntN(12) {
		case 0:
			after[path] = changed
		case 1:
			before[path] = old
		case 2:
			before[path], after["moved/"+path] = old, changed
		case 3:
			before[path], after[path], after["copied "+path] = old, changed, edited(r, old)
		default:
			before[path], after[path] = old, changed
		}
	}
	return before, after
}

// A repository is a folder with git in it.
type repository struct {
	t   *testing.T
	dir string
}

func (r repository) git(stdin string, args ...string) string {
	r.t.Helper()
	cmd := exec.Command(testenv.Tool(r.t, "git"), args...)
	cmd.Dir, cmd.Stdin = r.dir, strings.NewReader(stdin)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		r.t.Fatalf("git %s: %v\n%s\n%s", args, err, stderr.String(), stdin)
	}
	return string(out)
}

// store makes files the whole working tree, and returns its hash.
func (r repository) store(files tree) string {
	r.git("", "rm", "-rqf", "--ignore-unmatch", ".")
	for path, content := range files {
		name := filepath.Join(r.dir, path)
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			r.t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(content), 0o666); err != nil {
			r.t.Fatal(err)
		}
	}
	r.git("", "add", "-A")
	return strings.TrimSpace(r.git("", "write-tree"))
}

func (r repository) files() tree {
	files, disk := tree{}, os.DirFS(r.dir)
	err := fs.WalkDir(disk, ".", func(path string, entry fs.DirEntry, err error) error {
		if path == ".git" {
			return fs.SkipDir
		} else if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(disk, path)
		files[path] = string(data)
		return err
	})
	if err != nil {
		r.t.Fatal(err)
	}
	return files
}

func TestResultEqualsGitApply(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	repo := repository{t, t.TempDir()}
	repo.git("", "init", "-q")
	for range rounds(80) {
		before, after := randomTrees(r)
		afterHash := repo.store(after)
		beforeHash := repo.store(before)
		context := fmt.Sprintf("-U%d", []int{3, 3, 1, 0, 8}[r.IntN(5)])
		option := []string{"-M", "-C", "--no-renames", "--full-index", "--patience", "--function-context", "--stat", "--no-prefix"}[r.IntN(8)]
		diff := repo.git("", "diff", "--patch", context, option, beforeHash, afterHash)

		strip := "-p1"
		if option == "--no-prefix" {
			strip = "-p0"
		}
		repo.git(diff, "apply", "--index", "--unidiff-zero", "--whitespace=nowarn", strip)
		// Git checks no syntax, and the random edits break it.
		got, err := before.apply(diff, patch.Options{AllowBroken: true})
		if err != nil {
			t.Fatalf("refused: %v\n%s", err, diff)
		}
		if difference := cmp.Diff(after, got); difference != "" {
			t.Fatalf("(-commit +ours):\n%s\n%s", difference, diff)
		}
		// With no context, git apply itself can miss the commit at the end of a file.
		if difference := cmp.Diff(repo.files(), got); difference != "" && context != "-U0" {
			t.Fatalf("(-git +ours):\n%s\n%s", difference, diff)
		}
	}
}
