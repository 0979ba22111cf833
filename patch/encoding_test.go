package patch_test

import (
	"testing"

	"github.com/fixpack/fixpack/patch"
)

func TestEncodingsAreNotMixed(t *testing.T) {
	for _, c := range []struct {
		name, file, added string
		want              patch.Code
	}{
		{"Latin-1 into UTF-8", "café\nx\n", "th\xe9", patch.Encoding},
		{"Latin-1 into ASCII", "x\n", "th\xe9", patch.Encoding},
		{"UTF-8 into Latin-1", "caf\xe9\nx\n", "thé", patch.Encoding},
		{"Latin-1 into Latin-1", "caf\xe9\nx\n", "th\xe9", ""},
		{"ASCII into Latin-1", "caf\xe9\nx\n", "tea", ""},
		{"UTF-8 beside one stray byte", "é\nè\n\xff\nx\n", "thé", ""},
	} {
		_, err := tree{"a.txt": c.file}.apply("*** Update File: a.txt\n@@\n-x\n+"+c.added+"\n", patch.Options{})
		if codeOf(err) != c.want {
			t.Errorf("%s gave %v, want %q", c.name, err, c.want)
		}
	}
}

func TestCompactBlockThatIsNotUTF8(t *testing.T) {
	_, err := tree{"a.txt": "x\n"}.apply("a.txt\n[\"x\", 1, \"x\", \"th\xe9\"]\n", patch.Options{})
	if codeOf(err) != patch.Encoding {
		t.Errorf("got %v", err)
	}
}
