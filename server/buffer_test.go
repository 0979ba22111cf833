package server_test

import (
	"cmp"
	"encoding/json"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// A buffer is a text that is open in the scripted editor.
type buffer struct {
	text    string
	version int
}

type position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

type span struct {
	Start position `json:"start"`
	End   position `json:"end"`
}

type textEdit struct {
	Range   span
	NewText string
}

type workspaceEdit struct {
	Changes         map[string][]textEdit
	DocumentChanges []struct {
		Kind, URI, OldURI, NewURI string
		TextDocument              struct {
			URI     string
			Version json.RawMessage
		}
		Edits []textEdit
	}
}

// uri returns the URI of a file in the workspace. A name that is a URI stands for itself.
func (e *editor) uri(name string) string {
	if strings.Contains(name, ":") {
		return name
	}
	return fileURI(filepath.Join(e.dir, name))
}

// fileURI spells a path as VS Code does, which on Windows is file:///c%3A/folder/name.
func fileURI(path string) string {
	drive := filepath.VolumeName(path)
	escaped := (&url.URL{Path: filepath.ToSlash(path[len(drive):])}).EscapedPath()
	if drive == "" {
		return "file://" + escaped
	}
	return "file:///" + strings.ToLower(drive[:1]) + "%3A" + escaped
}

func (e *editor) path(name string) string {
	parsed, err := url.Parse(e.uri(name))
	if err != nil {
		e.t.Error(err)
		return ""
	}
	if runtime.GOOS == "windows" {
		return filepath.FromSlash(strings.TrimPrefix(parsed.Path, "/"))
	}
	return parsed.Path
}

// disk returns a file's bytes, or "(missing)".
func (e *editor) disk(name string) string {
	data, err := os.ReadFile(e.path(name))
	if err != nil {
		return "(missing)"
	}
	return string(data)
}

func (e *editor) write(name, content string) { writeFile(e.t, e.path(name), content) }

func (e *editor) about(name string) object { return object{"textDocument": object{"uri": e.uri(name)}} }

// open opens files from the disk. Like real editors it takes off a BOM.
func (e *editor) open(names ...string) {
	languages := map[string]string{".py": "python", ".md": "markdown", ".toml": "toml", ".diff": "diff"}
	for _, name := range names {
		e.openText(name, cmp.Or(languages[path.Ext(name)], "plaintext"), strings.TrimPrefix(e.disk(name), "\uFEFF"))
	}
}

func (e *editor) openText(name, language, text string) {
	e.put(name, &buffer{text, 1})
	e.notify("textDocument/didOpen", object{"textDocument": object{"uri": e.uri(name), "languageId": language, "version": 1, "text": text}})
}

func (e *editor) close(name string) {
	e.put(name, nil)
	e.notify("textDocument/didClose", e.about(name))
}

func (e *editor) put(name string, b *buffer) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.buffers[e.uri(name)] = b
}

func (e *editor) buffer(name string) *buffer {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.buffers[e.uri(name)]
}

// text returns a file as the user would see it: its buffer, or else the disk.
func (e *editor) text(name string) string {
	if b := e.buffer(name); b != nil {
		return b.text
	}
	return e.disk(name)
}

// find returns the range of the first part in a file.
func (e *editor) find(name, part string) span {
	e.t.Helper()
	text := e.text(name)
	at := strings.Index(text, part)
	if at < 0 {
		e.t.Fatalf("%s does not hold %q:\n%s", name, part, text)
	}
	return span{e.position(text, at), e.position(text, at+len(part))}
}

// replace types over the first old in a buffer.
func (e *editor) replace(name, old, with string) {
	e.t.Helper()
	e.edit(name, []textEdit{{e.find(name, old), with}})
}

// edit changes a buffer and tells the server, or else changes the file on disk.
func (e *editor) edit(name string, edits []textEdit) {
	original := e.text(name)
	text, changes := original, []object{}
	if e.buffer(name) == nil {
		text = strings.TrimPrefix(text, "\uFEFF")
	}
	bom := original[:len(original)-len(text)]
	for _, edit := range slices.Backward(edits) {
		text = text[:e.offset(text, edit.Range.Start)] + edit.NewText + text[e.offset(text, edit.Range.End):]
		changes = append(changes, object{"range": edit.Range, "text": edit.NewText})
	}
	if b := e.buffer(name); b == nil {
		e.write(name, bom+text)
	} else if len(edits) > 0 {
		e.put(name, &buffer{text, b.version + 1})
		e.notify("textDocument/didChange", object{"textDocument": object{"uri": e.uri(name), "version": b.version + 1}, "contentChanges": changes})
	}
}

// apply makes a workspace edit, and is stricter about it than real editors are.
func (e *editor) apply(edit *workspaceEdit) {
	if edit == nil {
		e.t.Error("there is no edit to apply")
		return
	}
	for name, edits := range edit.Changes {
		e.edit(name, edits)
	}
	for _, change := range edit.DocumentChanges {
		var err error
		switch name := change.TextDocument.URI; change.Kind {
		case "create":
			e.write(change.URI, "")
		case "delete":
			err = os.Remove(e.path(change.URI))
		case "rename":
			e.write(change.NewURI, e.text(change.OldURI))
			err = os.Remove(e.path(change.OldURI))
		default:
			want := []byte("null")
			if b := e.buffer(name); b != nil {
				want, err = json.Marshal(b.version)
			}
			if got := change.TextDocument.Version; !slices.Equal(got, want) {
				e.t.Errorf("the edit of %s has version %q, want %s", name, got, want)
			}
			e.edit(name, change.Edits)
		}
		if err != nil {
			e.t.Error(err)
		}
	}
}

var lineEnd = regexp.MustCompile(`\r\n|\r|\n`)

func (e *editor) width(r rune) int {
	switch e.encoding {
	case "utf-8":
		return utf8.RuneLen(r)
	case "utf-16":
		return utf16.RuneLen(r)
	}
	return 1
}

func (e *editor) position(text string, offset int) position {
	lines := lineEnd.Split(text[:offset], -1)
	p := position{Line: len(lines) - 1}
	for _, r := range lines[p.Line] {
		p.Character += e.width(r)
	}
	return p
}

func (e *editor) offset(text string, p position) int {
	start := 0
	if ends := lineEnd.FindAllStringIndex(text, p.Line); len(ends) < p.Line {
		e.t.Errorf("line %d is past the end of %q", p.Line, text)
	} else if p.Line > 0 {
		start = ends[p.Line-1][1]
	}
	column := 0
	for i, r := range text[start:] + "\n" {
		if column == p.Character {
			return start + i
		}
		if column += e.width(r); r == '\r' || r == '\n' {
			break
		}
	}
	e.t.Errorf("%v is no position in %q", p, text)
	return start
}

// covered returns the text of a range.
func (e *editor) covered(name string, r span) string {
	text := e.text(name)
	return text[e.offset(text, r.Start):e.offset(text, r.End)]
}
