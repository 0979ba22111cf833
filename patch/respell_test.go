package patch_test

import (
	"maps"
	"path"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/patch"
)

// resolveLikeMacOS gives a name the spelling that the tree has for it, in whatever case and Unicode form.
func (files tree) resolveLikeMacOS(name string) (string, error) {
	for stored := range maps.Keys(files) {
		if text.Folded(stored) == text.Folded(path.Clean(name)) {
			return stored, nil
		}
	}
	return path.Clean(name), nil
}

func TestNamesOnADiskThatIgnoresCase(t *testing.T) {
	const edit = "@@\n-one\n+two\n"
	move := func(from, to string) string { return "*** Update File: " + from + "\n*** Move to: " + to + "\n" }
	v4a := func(sections ...string) string {
		return "*** Begin Patch\n" + strings.Join(sections, "") + "*** End Patch\n"
	}
	const decomposed = "src/cafe\u0301.txt"
	before := tree{"src/a.txt": "one\n", decomposed: "b\n"}
	for name, c := range map[string]struct {
		patch string
		want  tree // nil for a refusal
	}{
		"a move":           {v4a(move("src/a.txt", "src/A.txt")), tree{"src/A.txt": "one\n", decomposed: "b\n"}},
		"with an edit":     {v4a(move("src/a.txt", "src/A.txt"), edit), tree{"src/A.txt": "two\n", decomposed: "b\n"}},
		"then an edit":     {v4a(move("src/a.txt", "src/A.txt"), "*** Update File: src/A.txt\n", edit), tree{"src/A.txt": "two\n", decomposed: "b\n"}},
		"there and back":   {v4a(move("src/a.txt", "src/A.txt"), move("src/A.txt", "src/a.txt"), edit), tree{"src/a.txt": "two\n", decomposed: "b\n"}},
		"to its own name":  {v4a(move("src/A.txt", "src/A.txt"), edit), tree{"src/a.txt": "two\n", decomposed: "b\n"}},
		"to another form":  {v4a(move(decomposed, "src/caf\u00e9.txt")), tree{"src/a.txt": "one\n", "src/caf\u00e9.txt": "b\n"}},
		"deleted and made": {v4a("*** Delete File: src/a.txt\n*** Add File: src/A.txt\n+new\n"), tree{"src/A.txt": "new\n", decomposed: "b\n"}},
		"by git": {
			"diff --git a/src/a.txt b/src/A.txt\nsimilarity index 100%\nrename from src/a.txt\nrename to src/A.txt\n",
			tree{"src/A.txt": "one\n", decomposed: "b\n"},
		},
		"a copy":          {"diff --git a/src/a.txt b/src/A.txt\nsimilarity index 100%\ncopy from src/a.txt\ncopy to src/A.txt\n", nil},
		"a folder's case": {v4a(move("src/a.txt", "Src/a.txt")), nil},
		"a second file":   {v4a("*** Add File: src/A.txt\n+new\n"), nil},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := before.apply(c.patch, patch.Options{Resolve: before.resolveLikeMacOS})
			if c.want == nil && codeOf(err) != patch.Exists {
				t.Fatalf("got %v, want a refusal", err)
			}
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Errorf("%v (-want +got):\n%s", err, diff)
			}
		})
	}
}
