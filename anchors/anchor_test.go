package anchors

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/fixpack/fixpack/internal/text"
)

// golden checks an archive in which each input is followed by what show must make of
// it. FIXPACK_UPDATE=1 rewrites those.
func golden(t *testing.T, file string, show func(path, src string) string) {
	archive := readArchive(t, file)
	for pair := range slices.Chunk(archive.Files, 2) {
		got := show(pair[0].Name, string(pair[0].Data))
		if os.Getenv("FIXPACK_UPDATE") == "1" {
			pair[1].Data = []byte(got)
			if err := os.WriteFile(file, txtar.Format(archive), 0o666); err != nil {
				t.Fatal(err)
			}
		} else if diff := cmp.Diff(string(pair[1].Data), got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", pair[0].Name, diff)
		}
	}
}

func readArchive(tb testing.TB, file string) *txtar.Archive {
	archive, err := txtar.ParseFile(file)
	if err != nil {
		tb.Fatal(err)
	}
	return archive
}

func showAnchors(path, src string) string {
	var out strings.Builder
	for _, a := range List(path, src) {
		fmt.Fprintf(&out, "%s %d-%d %q %q", a.Name, a.Line, a.EndLine, a.Scope, a.Markers)
		if a.Marked {
			out.WriteString(" marked")
		}
		if a.Wrapper {
			out.WriteString(" wrapper")
		}
		out.WriteString("\n")
	}
	for _, p := range Check(path, src) {
		fmt.Fprintf(&out, "%d %s: %s\n", p.Line, p.Kind, p.Message)
	}
	return out.String()
}

func TestList(t *testing.T) { golden(t, "testdata/list.txtar", showAnchors) }

// savedForms are the ways in which one text may be saved.
var savedForms = map[string]func(string) string{
	"as it is":         func(s string) string { return s },
	"CRLF":             func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
	"BOM":              func(s string) string { return text.BOM + s },
	"no final newline": func(s string) string { return strings.TrimSuffix(s, "\n") },
}

func TestListIgnoresHowAFileWasSaved(t *testing.T) {
	for pair := range slices.Chunk(readArchive(t, "testdata/list.txtar").Files, 2) {
		for form, save := range savedForms {
			if diff := cmp.Diff(string(pair[1].Data), showAnchors(pair[0].Name, save(string(pair[0].Data)))); diff != "" {
				t.Errorf("%s, %s (-want +got):\n%s", pair[0].Name, form, diff)
			}
		}
	}
}

func TestWrapperByName(t *testing.T) {
	for _, c := range []struct {
		names, anchor string
		want          bool
	}{
		{"SIGNUP SIGNUP_RENDER_SIGNUP_FORM SIGNUP_HANDLE_SIGNUP", "SIGNUP", true},
		{"SIGNUP SIGNUP_RENDER_SIGNUP_FORM SIGNUP_HANDLE_SIGNUP", "SIGNUP_HANDLE_SIGNUP", false},
		{"CONFIG", "CONFIG", false},
		{"AUTH AUTH_LOGIN_USER HELPERS_HASH", "AUTH", false},
		{"AUTH AUTHOR_NAME", "AUTH", false},
	} {
		// Side by side, so that no span can tell.
		var src strings.Builder
		for name := range strings.FieldsSeq(c.names) {
			fmt.Fprintf(&src, "# === ANCHOR: %s_START ===\n# === ANCHOR: %[1]s_END ===\n", name)
		}
		if got := List("a.txt", src.String())[slices.Index(strings.Fields(c.names), c.anchor)]; got.Wrapper != c.want {
			t.Errorf("among %s: got %+v, want Wrapper = %t", c.names, got, c.want)
		}
	}
}

func TestEveryCommentStyle(t *testing.T) {
	for style, files := range map[string]string{
		"# %s":        "a.py a.sh a.yaml a.rb a.toml Makefile",
		"\t#%s  ":     "a.py a.rb",
		"// %s":       "a.go a.js a.ts a.tsx a.java a.rs a.c a.cpp a.kt",
		"/* %s */":    "a.go a.js a.ts a.java a.rs a.c a.h a.css",
		"/** %s **/":  "a.js a.java",
		"/// %s":      "a.rs a.cs",
		"{/* %s */}":  "a.jsx a.tsx",
		"<!-- %s -->": "a.md a.html a.vue",
		"-- %s":       "a.sql a.lua",
		";; %s":       "a.el",
		"%% %s":       "a.tex",
		"' %s":        "a.vb",
		`" %s`:        "a.vim",
		"REM %s":      "a.bat",
		"(* %s *)":    "a.ml",
		"{# %s #}":    "a.jinja",
		"<%%# %s %%>": "a.erb",
	} {
		src := fmt.Sprintf(style+"\n\n"+style+"\n", "=== ANCHOR: MY_PART_START ===", "=== ANCHOR: MY_PART_END ===")
		for file := range strings.FieldsSeq(files) {
			if got, _ := At(List(file, src), 2); got.Name != "MY_PART" || got.Line != 1 || got.EndLine != 3 || Check(file, src) != nil {
				t.Errorf("%s with %q: got %+v and %v", file, style, got, Check(file, src))
			}
		}
	}
}

// FuzzMarkers also covers the readers of headings and keys, as the path chooses among them.
func FuzzMarkers(f *testing.F) {
	for _, file := range readArchive(f, "testdata/list.txtar").Files {
		f.Add(file.Name, string(file.Data))
	}
	f.Fuzz(func(t *testing.T, path, src string) {
		lines := text.NewMapper(src)
		marks := func(line int, label string) bool { return strings.Contains(lines.LineText(line-1), label) }
		for _, a := range List(path, src) {
			if a.Name == "" || a.Line < 1 || a.EndLine < a.Line || a.EndLine > lines.LineCount() {
				t.Fatalf("impossible anchor %+v", a)
			}
			if a.Marked && (!marks(a.Line, a.Name+startSuffix) || !marks(a.EndLine, a.Name+endSuffix)) {
				t.Fatalf("%+v does not lie between its markers", a)
			}
		}
		for _, p := range Check(path, src) {
			if !marks(p.Line, p.Name) {
				t.Fatalf("%+v is not at its marker", p)
			}
		}
		var ix Index
		ix.Set(path, src)
		ix.Suggest(src, Options{Read: func(string) (string, error) { return src, nil }})
	})
}
