package patch_test

import (
	"crypto/sha1"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/testenv"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/patch"
)

// A source is a file of an installed standard library.
type source struct {
	path  string
	lines []string
	// functions hold no other scope, and have a body of several lines.
	functions []function
}

// A function is the lines from start up to end, of which those from body on may be edited.
type function struct {
	name                     string
	start, header, body, end int
	markers                  []string
}

func libraries(t testing.TB) map[string]string {
	return map[string]string{".py": testenv.PythonLibrary(t), ".go": testenv.GoLibrary(t)}
}

// sample returns n files of a library, chosen at random.
func sample(t testing.TB, r *rand.Rand, library, extension string, n int) (sources []source) {
	var paths []string
	err := filepath.WalkDir(library, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && slices.Contains([]string{"site-packages", "testdata"}, entry.Name()) {
			return fs.SkipDir
		} else if filepath.Ext(path) == extension {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, i := range r.Perm(len(paths)) {
		data, err := os.ReadFile(paths[i])
		if src := string(data); err == nil && len(src) < 60_000 && utf8.ValidString(src) && strings.HasSuffix(src, "\n") && !strings.ContainsAny(src, "\r\f\uFEFF") {
			if s := readSource(filepath.Base(paths[i]), src); len(s.functions) > 1 {
				sources = append(sources, s)
			}
		}
		if len(sources) == n {
			break
		}
	}
	return sources
}

func readSource(path, src string) source {
	s, lines := source{path: path, lines: strings.Split(strings.TrimSuffix(src, "\n"), "\n")}, text.NewMapper(src)
	scopes := syntax.Parse(syntax.Detect(path, src), src).Scopes()
	for i, scope := range scopes {
		f := function{name: scope.Name, start: lines.Line(scope.Start), header: lines.Line(scope.Header), body: lines.Line(scope.Body-1) + 1, end: lines.Line(scope.End-1) + 1}
		for at := i; at >= 0; at = scopes[at].Parent {
			f.markers = slices.Insert(f.markers, 0, strings.TrimSpace(s.lines[lines.Line(scopes[at].Header)]))
		}
		if scope.Kind == syntax.Function && f.end-f.body > 2 && (i+1 == len(scopes) || scopes[i+1].Parent != i) {
			s.functions = append(s.functions, f)
		}
	}
	return s
}

// An edit replaces the lines from from up to to, inside a function.
type edit struct {
	function
	from, to int
	added    []string
}

func randomEdit(r *rand.Rand, s source, most int) edit {
	for {
		e := edit{function: s.functions[r.IntN(len(s.functions))]}
		e.from = e.body + r.IntN(e.end-e.body-1)
		e.to = min(e.end-1, e.from+r.IntN(most+1))
		for i := range r.IntN(3) {
			e.added = append(e.added, fmt.Sprintf("%sedited%d(%d)", text.Indent(s.lines[e.from]), i, r.IntN(1000)))
		}
		if strings.TrimSpace(s.lines[e.from]) != "" && (e.to > e.from || len(e.added) > 0) {
			return e
		}
	}
}

// gitDiff is a unified diff as git writes it, with the file's hash and a heading. A model's has neither.
const gitDiff patch.Format = "git diff"

var draftFormats = append(slices.Clone(formats), gitDiff)

// A draft is an edit as a model or git might write it. It shares no code with [patch.Write].
type draft struct {
	format         patch.Format
	markers        []string
	above, below   []string
	removed, added []string
	firstLine      int
	index, heading string
}

func draftOf(s source, e edit, format patch.Format, context int) draft {
	d := draft{
		format: format, removed: s.lines[e.from:e.to], added: e.added, firstLine: max(0, e.from-context),
		above: s.lines[max(0, e.from-context):e.from], below: s.lines[e.to:min(len(s.lines), e.to+context)],
	}
	switch format {
	case patch.V4A:
		d.markers = e.markers
	case gitDiff:
		d.index = fmt.Sprintf("index %s..%s\n", blobHash(s.lines), blobHash(slices.Concat(s.lines[:e.from], e.added, s.lines[e.to:])))
		d.heading = headingAbove(s.lines, d.firstLine)
	}
	return d
}

func headingAbove(lines []string, at int) string {
	for _, line := range slices.Backward(lines[:at]) {
		if line != "" && (line[0] == '_' || unicode.IsLetter(rune(line[0]))) {
			return " " + line[:min(len(line), 80)]
		}
	}
	return ""
}

func blobHash(lines []string) string {
	content := signed("", lines)
	return fmt.Sprintf("%x", sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(content), content)))[:7]
}

func (d draft) old() []string { return slices.Concat(d.above, d.removed, d.below) }
func (d draft) new() []string { return slices.Concat(d.above, d.added, d.below) }

// dedented returns d without the indent that all its lines share.
func (d draft) dedented() draft {
	depth := 1 << 30
	for _, line := range slices.Concat(d.old(), d.added) {
		if strings.TrimSpace(line) != "" {
			depth = min(depth, len(text.Indent(line)))
		}
	}
	for _, lines := range []*[]string{&d.above, &d.removed, &d.added, &d.below} {
		*lines = slices.Clone(*lines)
		for i, line := range *lines {
			(*lines)[i] = line[min(depth, len(line)):]
		}
	}
	return d
}

func signed(sign string, lines []string) (out string) {
	for _, line := range lines {
		out += sign + line + "\n"
	}
	return out
}

func (d draft) text(path string) string {
	body, old := signed(" ", d.above)+signed("-", d.removed)+signed("+", d.added)+signed(" ", d.below), d.old()
	switch d.format {
	case patch.V4A:
		return "*** Begin Patch\n*** Update File: " + path + "\n" + signed("@@ ", d.markers) + body + "*** End Patch\n"
	case patch.Unified, gitDiff:
		return fmt.Sprintf("diff --git a/%s b/%[1]s\n%s--- a/%[1]s\n+++ b/%[1]s\n@@ -%[3]d,%d +%[3]d,%[5]d @@%s\n%s", path, d.index, d.firstLine+1, len(old), len(d.new()), d.heading, body)
	case patch.SearchReplace:
		return path + "\n<<<<<<< SEARCH\n" + signed("", old) + "=======\n" + signed("", d.new()) + ">>>>>>> REPLACE\n"
	}
	block, _ := json.Marshal([]any{old[0], max(len(old)-2, 2-len(old)), old[len(old)-1], signed("", d.new())})
	return path + "\n" + string(block) + "\n"
}

// A place is the lines from start up to end.
type place struct{ start, end int }

// places returns where in lines the draft could go, going only by its own lines.
func (d draft) places(lines []string, from, to int, same func(a, b string) bool) (found []place) {
	old := d.old()
	for at := max(0, from-len(d.above)); at+len(old) <= min(len(lines), to+len(d.below)); at++ {
		if d.format != patch.Compact {
			if slices.EqualFunc(lines[at:at+len(old)], old, same) {
				found = append(found, place{at, at + len(old)})
			}
			continue
		}
		// A block shows only its ends, and its count has two readings.
		count := max(len(old)-2, 2-len(old))
		for _, size := range []int{count, count + 2} {
			if size > 0 && at+size <= len(lines) && same(lines[at], old[0]) && same(lines[at+size-1], old[len(old)-1]) {
				found = append(found, place{at, at + size})
			}
		}
	}
	return found
}

// A meeting is a draft and the file that it meets, in which the edit has moved.
type meeting struct {
	draft
	lines []string
	edit  edit
	eol   string
}

func exactly(a, b string) bool { return a == b }
func loosely(a, b string) bool { return strings.TrimSpace(a) == strings.TrimSpace(b) }

// standsAt reports whether the draft's old lines start at a line.
func (m meeting) standsAt(line int, same func(a, b string) bool) bool {
	old := m.old()
	return line >= 0 && line+len(old) <= len(m.lines) && slices.EqualFunc(m.lines[line:line+len(old)], old, same)
}

func (m *meeting) insert(at int, lines []string) {
	m.lines = slices.Insert(slices.Clone(m.lines), at, lines...)
	if e := &m.edit; at <= e.start {
		e.start, e.end, e.from, e.to = e.start+len(lines), e.end+len(lines), e.from+len(lines), e.to+len(lines)
	}
}

// addDecoy puts a copy of the function, under another name, right above or below it.
func (m *meeting) addDecoy(r *rand.Rand) {
	e := m.edit
	decoy := slices.Clone(m.lines[e.start:e.end])
	decoy[e.header-e.start] = strings.Replace(decoy[e.header-e.start], " "+e.name, " "+e.name+"_copy", 1)
	if r.IntN(2) == 0 {
		m.insert(e.start, append(decoy, ""))
	} else {
		m.insert(e.end, append([]string{""}, decoy...))
	}
}

var troubles = map[string]func(r *rand.Rand, m *meeting, s source){
	"drifted file": func(r *rand.Rand, m *meeting, s source) {
		comment := syntax.Detect(s.path, "").Comment + " drift"
		m.insert(0, slices.Repeat([]string{comment}, 1+r.IntN(40)))
	},
	"CRLF":             func(_ *rand.Rand, m *meeting, _ source) { m.eol = "\r\n" },
	"lost indentation": func(_ *rand.Rand, m *meeting, _ source) { m.draft = m.dedented() },
	"decoy function":   func(r *rand.Rand, m *meeting, _ source) { m.addDecoy(r) },
	"changed target": func(r *rand.Rand, m *meeting, _ source) {
		m.addDecoy(r)
		m.lines[m.edit.from] += " changed"
	},
}

// A score counts outcomes. An edit that went elsewhere is wrong, unless it was written whole at the
// one place that the patch's text can mean: the only one that its lines fit (onlyFit) or, with a
// warning, the one of several that a diff with no hash gives the number of (byNumber).
type score struct{ edits, answerable, right, refused, wrong, onlyFit, byNumber int }

// mostElsewhere bounds, in percent of a format's edits, those that may go to a look-alike in that way.
func mostElsewhere(trouble string, format patch.Format) int {
	switch {
	case trouble == "changed target" && format == patch.V4A:
		return 5
	case trouble == "changed target" && format == gitDiff:
		return 35
	case trouble == "changed target":
		return 80 // an exact copy is all that is left, and nothing in these formats tells it from the target
	case trouble == "decoy function" && format == patch.Unified:
		return 50 // a decoy above the target takes its line number
	case trouble == "decoy function":
		return 8 // a decoy beside the target may part it from its context
	case trouble == "CRLF":
		return 0
	}
	return 3
}

// isWrittenAt reports whether got is the file with the draft's new lines at p, and nothing else changed.
func (m meeting) isWrittenAt(p place, got string, same func(a, b string) bool) bool {
	lines := strings.Split(strings.TrimSuffix(got, m.eol), m.eol)
	end := p.start + len(m.new())
	return end <= len(lines) && slices.Equal(lines[:p.start], m.lines[:p.start]) &&
		slices.EqualFunc(lines[p.start:end], m.new(), same) && slices.Equal(lines[end:], m.lines[p.end:])
}

func (m meeting) judge(t *testing.T, path string, s *score) {
	join := func(lines []string) string { return strings.Join(lines, m.eol) + m.eol }
	e, written := m.edit, m.text(path)
	want := join(slices.Concat(m.lines[:e.from], e.added, m.lines[e.to:]))
	result, err := patch.Apply(written, tree{path: join(m.lines)}.read, patch.Options{AllowBroken: true})

	from, to := 0, len(m.lines)
	if m.markers != nil {
		from, to = e.start, e.end+1 // with the blank line after it
	}
	intact, alike := m.standsAt(e.from-len(m.above), loosely), m.places(m.lines, from, to, loosely)
	answerable := intact && len(alike) == 1
	s.edits++
	if answerable {
		s.answerable++
	}
	if err != nil {
		s.refused++
		return
	}
	// An exact match outranks one that differs in its indentation.
	fits, same := m.places(m.lines, from, to, exactly), exactly
	if len(fits) == 0 {
		fits, same = alike, loosely
	}
	// A heading is part of the patch's text too.
	headed := slices.DeleteFunc(slices.Clone(fits), func(p place) bool { return headingAbove(m.lines, p.start) != m.heading })
	if m.heading != "" && len(headed) > 0 {
		fits = headed
	}
	numbered := place{m.firstLine, m.firstLine + len(m.old())}
	switch got := result.Changes[0].After; {
	case intact && got == want:
		if answerable {
			s.right++
		}
	case len(fits) == 1 && m.isWrittenAt(fits[0], got, same):
		s.onlyFit++
	case m.format == patch.Unified && slices.Contains(fits, numbered) && m.isWrittenAt(numbered, got, exactly) && len(result.Warnings) > 0:
		s.byNumber++
	default:
		s.wrong++
		t.Errorf("landed in the wrong place:\n%s\n%s", written, text.Unified("want", "got", want, got))
	}
}

// Edits to real files, written as models write them, meet files that are no longer the same.
func TestDriftedEditsAreRightOrRefused(t *testing.T) {
	names := slices.Sorted(maps.Keys(troubles))
	scores := make([][5]score, len(names))
	for _, extension := range []string{".go", ".py"} {
		r := rand.New(rand.NewPCG(3, 3))
		for _, s := range sample(t, r, libraries(t)[extension], extension, rounds(12)) {
			for i := range 75 {
				trouble, format, context := i%5, i/5%5, []int{3, 1, 0}[i/25]
				e := randomEdit(r, s, 3)
				if context == 0 && e.from == e.to {
					continue // nothing would say where the lines go
				}
				m := meeting{draft: draftOf(s, e, draftFormats[format], context), lines: s.lines, edit: e, eol: "\n"}
				troubles[names[trouble]](r, &m, s)
				m.judge(t, s.path, &scores[trouble][format])
			}
		}
	}
	for i, byFormat := range scores {
		right, answerable := 0, 0
		for f, s := range byFormat {
			t.Logf("%-16s %-14s %+v", names[i], draftFormats[f], s)
			right, answerable = right+s.right, answerable+s.answerable
			if most := mostElsewhere(names[i], draftFormats[f]); 100*(s.onlyFit+s.byNumber) > most*s.edits {
				t.Errorf("%s, %s: more than %d%% went to a look-alike", names[i], draftFormats[f], most)
			}
		}
		if 100*right < 97*answerable || answerable == 0 && names[i] != "changed target" {
			t.Errorf("%s: %d right of %d that have one answer", names[i], right, answerable)
		}
	}
}
