package patch_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/fixpack/fixpack/patch"
)

// Every file has the same lines, so a block that went to another file would apply there.
var dressedFiles = []string{"web.py", "src/worker.py", "worker.py", "Makefile", "Release Notes.md", "Notes.md", "bin/deploy", "conf/app.xyz"}

const dressedText = "first = 1\n\nsecond = 2\n\nthird = 3\n"

// A form is one way to write a part of an answer. If it is plain, an answer of such forms must apply.
type form struct {
	text    string
	isPlain bool
}

// In titles, PATH is the block's file, WINDOWS the same with backslashes, and OTHER any other file.
var titles = []form{
	{"PATH\n", true}, {"`PATH`\n\n", true}, {"WINDOWS\n", true}, {"```text\nPATH\n```\n", true}, {"<path>PATH</path>\n", true},
	{"**PATH**\n", true}, {"### PATH\n\n", true}, {"PATH:\n", true}, {"File: PATH\n", true}, {"**File:** `PATH`\n", true}, {"2. **PATH**\n", true},
	{"// PATH\n", true}, {"<!-- PATH -->\n", true}, {"[PATH](PATH)\n", true}, {"./PATH\n", true}, {"I also read OTHER.\n\nPATH\n", true},
	{"1. **PATH** (raise it)\n", false}, {"`PATH`: raise it\n", false}, {"PATH - raise it\n", false}, {"PATH:12\n", false},
	{"In `PATH`:\n", false}, {"Now in PATH, raise it:\n", false}, {"Update PATH\n", false}, {"Raise it in PATH:\n", false},
	{"### PATH\n\nRaise the number.\n\n", false}, {"### `PATH`\n\nAs in OTHER, raise it.\n", false}, {"### PATH\n\nUse the number that is set in OTHER:\n", false},
	{"PATH needs the same.\n", false}, {"Unlike OTHER, PATH needs more:\n", false}, {"Change PATH to match OTHER:\n", false},
	{"Next is PATH.\n\nRaise it:\n", false}, {"- PATH\n- OTHER\n\nThe former:\n", false}, {"- PATH\n- OTHER\n", false},
	{"PATH도 바꿉니다:\n", false}, {"然后修改PATH文件：\n", false}, {"| PATH | raise it |\n", false}, {"> PATH\n", false},
}

// links come before a block for the same file as the one before.
var links = []form{
	{"", true}, {"Then:\n", true}, {"And raise the other, as `json.dumps` needs it.\n", true}, {"Also in PATH:\n", false},
	{"Do it as in OTHER:\n", false}, {"`OTHER` is fine as it is.\n", false}, {"Keep it in step with OTHER:\n", false},
}

var fences = []form{
	{"BLOCK", true}, {"```\nBLOCK```\n", true}, {"```python\nBLOCK```\n", true}, {"````diff\nBLOCK````\n", true}, {"~~~\nBLOCK~~~\n", true},
	{"<source>\nBLOCK</source>\n", true}, {"<source>python\nBLOCK</source>\n", true}, {"<code>\nBLOCK</code>\n", true}, {"<diff>\nBLOCK</diff>\n", true},
	{"<diff>\n<content><![CDATA[\nBLOCK]]></content>\n</diff>\n", true}, {"<edit_block>\nBLOCK</edit_block>\n", true},
	{"<source>BLOCK</source>\n", false}, {"`BLOCK`\n", false}, {"```python BLOCK```\n", false}, {"```\nBLOCK", false},
}

// Blocks turn OLD into NEW. Those with HEADER name their file themselves.
var blocks = []form{
	{"<<<<<<< SEARCH\nOLD\n=======\nNEW\n>>>>>>> REPLACE\n", true},
	{"------- SEARCH\nOLD\n=======\nNEW\n+++++++ REPLACE\n", true},
	{"<<<<<<< SEARCH\n:start_line:1\n-------\nOLD\n=======\nNEW\n>>>>>>> REPLACE\n", true},
	{"<<<<<<< SEARCH\n-------\nOLD\n=======\nNEW\n>>>>>>> REPLACE\n", true},
	{`["OLD", 1, "OLD", "NEW"]` + "\n", true},
	{"*** Begin Patch\n*** Update File: HEADER\n@@\n-OLD\n+NEW\n*** End Patch\n", true},
	{"*** Update File: HEADER\n@@\n-OLD\n+NEW\n", false},
	{"--- a/HEADER\n+++ b/HEADER\n@@ ... @@\n-OLD\n+NEW\n", false},
	{"--- a/HEADER\n+++ b/HEADER\n@@ -1 +1 @@\n-OLD\n+NEW\n", false},
	{"@@ ... @@\n-OLD\n+NEW\n", false}, {"@@\n-OLD\n+NEW\n", false},
	{"--- a/HEADER\n+++ b/HEADER\n@@ -1 +1 @@\n-OLD\nNEW\n", false},
	{"*** Update File: HEADER\n@@\n-OLD\nNEW\n", false},
	{"<<<<<<< ORIGINAL\nOLD\n=======\nNEW\n>>>>>>> UPDATED\n", false},
	{"<<< SEARCH\nOLD\n===\nNEW\n>>> REPLACE\n", false},
	{"<<<<<<< search\nOLD\n=======\nNEW\n>>>>>>> replace\n", false},
	{"SEARCH:\nOLD\nREPLACE:\nNEW\n", false},
	{"<search>\nOLD\n</search>\n<replace>\nNEW\n</replace>\n", false},
	{`{"path": "HEADER", "old_string": "OLD", "new_string": "NEW"}` + "\n", false},
	{"> <<<<<<< SEARCH\n> OLD\n> =======\n> NEW\n> >>>>>>> REPLACE\n", false},
	{"*** Modify File: HEADER\n@@\n-OLD\n+NEW\n", false},
	{"-OLD\n+NEW\n", false}, {"- OLD\n+ NEW\n", false}, {"1c1\n< OLD\n---\n> NEW\n", false},
}

var asides = []form{
	{"", true}, {"", true}, {"That raises the number.\n\n", true}, {"Why:\n\n- it is small\n- it is safe\n\n", true}, {"---\n\n", true},
	{"Check it so:\n\n```sh\nmake test\n```\n\n", true}, {"It now prints:\n\n```\n3 items\n```\n\n", true},
}

var openings = []form{
	{"", true}, {"Here is the change.\n\n", true},
	{"<think>\nweb.py\n<<<<<<< SEARCH\nthird = 3\n=======\nthird = 0\n>>>>>>> REPLACE\nNo.\n```\n</think>\n", true},
	{"web.py\n<<<<<<< SEARCH\nthird = 3\n=======\nthird = 0\n>>>>>>> REPLACE\nNo.\n</think>\n\n", false},
}

// A dresser writes one answer, and knows what it means.
type dresser struct {
	r       *rand.Rand
	isPlain bool
}

// pick takes mostly plain forms, or nearly every answer would be refused for one part or another.
func (d *dresser) pick(forms []form) string {
	for {
		if f := forms[d.r.IntN(len(forms))]; f.isPlain || d.r.IntN(3) == 0 {
			d.isPlain = d.isPlain && f.isPlain
			return f.text
		}
	}
}

func (d *dresser) answer() (answer string, before, after tree) {
	before = tree{}
	for _, path := range dressedFiles {
		before[path] = dressedText
	}
	after = maps.Clone(before)
	answer = d.pick(openings)
	previous := ""
	for _, old := range []string{"first = 1", "second = 2"} {
		order := d.r.Perm(len(dressedFiles))
		path, other := dressedFiles[order[0]], dressedFiles[order[1]]
		title := d.pick(titles)
		if previous != "" && previous != other && d.r.IntN(4) == 0 {
			path, title = previous, d.pick(links)
		}
		block := d.pick(blocks)
		part := title + strings.Replace(d.pick(fences), "BLOCK", block, 1) + "\n" + d.pick(asides)
		answer += strings.NewReplacer("PATH", path, "HEADER", path, "WINDOWS", strings.ReplaceAll(path, "/", `\`), "OTHER", other, "OLD", old, "NEW", old+"0").Replace(part)
		after[path] = strings.Replace(after[path], old, old+"0", 1)
		previous = path
	}
	return answer, before, after
}

// Two known edits, in any fence, under any title and among any prose, give just those edits or a refusal.
func TestDressedEditsAreRightOrRefused(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 5))
	outcomes := map[string]int{}
	for range rounds(6000) {
		d := dresser{r: r, isPlain: true}
		answer, before, want := d.answer()
		got, err := before.apply(answer, patch.Options{})
		outcomes[fmt.Sprintf("plain=%t applied=%t", d.isPlain, err == nil)]++
		if err != nil && (d.isPlain || codeOf(err) == "") {
			t.Fatalf("refused: %v\n%s", err, answer)
		}
		if diff := cmp.Diff(want, got); err == nil && diff != "" {
			t.Fatalf("(-want +got):\n%s\n%s", diff, answer)
		}
	}
	t.Log(outcomes)
}
