package text_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/fixpack/fixpack/internal/text"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}

var awkward = rapid.Map(
	rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", " ", "\n", "\n", "\r\n", "\r", "é", "è", "🙂", "🙃", "x\n"}), 0, 300),
	func(parts []string) string { return strings.Join(parts, "") })

func TestDiffRoundTrips(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before, after := awkward.Draw(t, "before"), awkward.Draw(t, "after")
		edits := text.Diff(before, after)
		if got := text.Apply(before, edits); got != after {
			t.Fatalf("got %q", got)
		}
		for _, edit := range edits {
			for _, at := range []int{edit.Start, edit.End} {
				if !utf8.ValidString(before[:at]) || strings.HasSuffix(before[:at], "\r") && strings.HasPrefix(before[at:], "\n") {
					t.Fatalf("%+v splits a character or a line end", edit)
				}
			}
		}
	})
}

func TestDiffStaysSmallWithManyChanges(t *testing.T) {
	for name, line := range map[string]func(int) string{
		"distinct":   func(i int) string { return fmt.Sprintf("keep(%d)\n", i) },
		"repetitive": func(int) string { return "keep()\n" },
	} {
		var before, after strings.Builder
		for i := range 2000 {
			before.WriteString(line(i) + "x = 1 \n\n\n\n")
			after.WriteString(line(i) + "x = 1\n\n\n")
		}
		for _, edit := range text.Diff(before.String(), after.String()) {
			if edit.End-edit.Start > 2 || edit.New != "" {
				t.Fatalf("%s: %+v is not minimal", name, edit)
			}
		}
	}
}

func TestReplaceEqualsFreshMapper(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		src := awkward.Draw(t, "src")
		start := rapid.IntRange(0, len(src)).Draw(t, "start")
		edit := text.Edit{Start: start, End: rapid.IntRange(start, len(src)).Draw(t, "end"), New: awkward.Draw(t, "new")}
		got, want := text.NewMapper(src).Replace(edit), text.NewMapper(text.Apply(src, []text.Edit{edit}))
		for line := range max(got.LineCount(), want.LineCount()) {
			if got.LineCount() != want.LineCount() || got.LineStart(line) != want.LineStart(line) {
				t.Fatalf("line %d differs", line)
			}
		}
	})
}

func TestPositions(t *testing.T) {
	m := text.NewMapper("a\r\nb\ré🙂x\n")
	x := strings.Index(m.Text(), "x")
	for enc, want := range map[text.Encoding]int{text.UTF8: 6, text.UTF16: 3, text.UTF32: 2} {
		if line, column := m.Position(x, enc); line != 2 || column != want {
			t.Errorf("encoding %d: x is at %d:%d, want 2:%d", enc, line, column, want)
		}
		if got := m.Offset(2, want, enc); got != x {
			t.Errorf("encoding %d: offset %d, want %d", enc, got, x)
		}
		if got := m.Offset(0, 99, enc); got != 1 {
			t.Errorf("encoding %d: past the line's end is %d, want 1", enc, got)
		}
	}
}

func TestMerge(t *testing.T) {
	for _, test := range []struct {
		why         string
		edits, want []text.Edit
	}{
		{"one import for two fixes", []text.Edit{{0, 0, "a\n"}, {5, 6, "x"}, {0, 0, "a\n"}}, []text.Edit{{0, 0, "a\n"}, {5, 6, "x"}}},
		{"blank lines come last", []text.Edit{{0, 0, "\n"}, {0, 0, "\nb\n"}, {0, 0, "a\n"}}, []text.Edit{{0, 0, "a\n"}, {0, 0, "\nb\n"}, {0, 0, "\n"}}},
		{"nested deletions", []text.Edit{{2, 3, ""}, {2, 9, ""}, {4, 5, ""}}, []text.Edit{{2, 9, ""}}},
		{"overlap", []text.Edit{{2, 9, "x"}, {4, 4, "y"}}, nil},
	} {
		if got, ok := text.Merge(test.edits); !slices.Equal(got, test.want) || ok != (test.want != nil) {
			t.Errorf("%s: got %v, %v", test.why, got, ok)
		}
	}
}

func TestShowing(t *testing.T) {
	for _, test := range [][2]string{
		{text.CodeSpan("a`b\n[c](d)"), "`` a`b [c](d) ``"},
		{text.CodeBlock("diff", "```\r\n"), "````diff\n```\n````\n"},
		{text.Printable("\x1b[2J\xe9\u202e\tz"), "\uFFFD[2J\uFFFD\uFFFD\tz"},
		{text.Nearest("Alhpa", []string{"beta", "alpha", "gamma"}), "alpha"},
		{text.Unified("a", "b", "1\n2", "1\n3\n"), "--- a\n+++ b\n@@ -1,2 +1,2 @@\n 1\n-2\n\\ No newline at end of file\n+3\n"},
	} {
		if test[0] != test[1] {
			t.Errorf("got %q, want %q", test[0], test[1])
		}
	}
}
