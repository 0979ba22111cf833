package patch_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/fixpack/fixpack/patch"
)

// A swap replaces some lines by others, wherever it is put.
type swap struct{ old, new []string }

// pinFormats write swaps as a patch for the file at path, in each spelling that is read.
var pinFormats = map[string]func(path string, swaps []swap) string{
	"V4A": func(path string, swaps []swap) string {
		return "*** Begin Patch\n*** Update File: " + path + "\n" + diffHunks(swaps, "@@") + "*** End Patch\n"
	},
	"V4A with no first @@": func(path string, swaps []swap) string {
		return "*** Begin Patch\n*** Update File: " + path + "\n" + strings.TrimPrefix(diffHunks(swaps, "@@"), "@@\n") + "*** End Patch\n"
	},
	"bare V4A": func(path string, swaps []swap) string {
		return "*** Update File: " + path + "\n" + diffHunks(swaps, "@@")
	},
	"diff with no numbers": func(path string, swaps []swap) string {
		return "--- a/" + path + "\n+++ b/" + path + "\n" + diffHunks(swaps, "@@ ... @@")
	},
	"diff with wrong numbers": func(path string, swaps []swap) string {
		return "--- a/" + path + "\n+++ b/" + path + "\n" + diffHunks(swaps, "@@ -900,OLD +900,NEW @@")
	},
	"stale git diff": func(path string, swaps []swap) string {
		return fmt.Sprintf("diff --git a/%s b/%[1]s\nindex 1234567..89abcde 100644\n--- a/%[1]s\n+++ b/%[1]s\n%s", path, diffHunks(swaps, "@@ -900,OLD +900,NEW @@"))
	},
	"SEARCH/REPLACE": func(path string, swaps []swap) string {
		return path + "\n" + searchBlocks(swaps, "<<<<<<< SEARCH\n", ">>>>>>> REPLACE\n")
	},
	"Cline": func(path string, swaps []swap) string {
		return path + "\n" + searchBlocks(swaps, "------- SEARCH\n", "+++++++ REPLACE\n")
	},
	"Roo": func(path string, swaps []swap) string {
		return path + "\n" + searchBlocks(swaps, "<<<<<<< SEARCH\n:start_line:900\n-------\n", ">>>>>>> REPLACE\n")
	},
	"compact": func(path string, swaps []swap) string {
		return path + "\n" + strings.Join(compactBlocks(swaps), "\n") + "\n"
	},
	"compact on one line": func(path string, swaps []swap) string {
		return fmt.Sprintf("{\"path\": %q, \"blocks\": [%s]}\n", path, strings.Join(compactBlocks(swaps), ", "))
	},
}

func withPrefix(prefix string, lines []string) (out string) {
	for _, line := range lines {
		out += prefix + line + "\n"
	}
	return out
}

func diffHunks(swaps []swap, header string) (out string) {
	for _, s := range swaps {
		counts := strings.NewReplacer("OLD", fmt.Sprint(len(s.old)), "NEW", fmt.Sprint(len(s.new)))
		out += counts.Replace(header) + "\n" + withPrefix("-", s.old) + withPrefix("+", s.new)
	}
	return out
}

func searchBlocks(swaps []swap, open, end string) (out string) {
	for _, s := range swaps {
		out += open + withPrefix("", s.old) + "=======\n" + withPrefix("", s.new) + end
	}
	return out
}

func compactBlocks(swaps []swap) (out []string) {
	for _, s := range swaps {
		block, _ := json.Marshal([]any{s.old[0], len(s.old), s.old[len(s.old)-1], strings.Join(s.new, "\n")})
		out = append(out, string(block))
	}
	return out
}

// repetitiveFile returns functions that are made of very few different lines, and whose names repeat too.
func repetitiveFile(r *rand.Rand) (lines []string) {
	statements := []string{"    log()", "    log()", "    x += 1", "    save('é \"x\"')", ""}
	for range 1 + r.IntN(4) {
		lines = append(lines, fmt.Sprintf("def f%d():", r.IntN(3)), "    log()")
		for range r.IntN(7) {
			lines = append(lines, statements[r.IntN(len(statements))])
		}
	}
	return lines
}

// dressed returns a patch as it may stand in an answer.
func dressed(r *rand.Rand, src string) string {
	switch r.IntN(4) {
	case 0:
		return "Try this:\n\n```\n" + src + "```\n\nThat is all.\n"
	case 1:
		return "1. Edit it:\n\n" + withPrefix("   ", strings.Split("```\n"+src+"```", "\n"))
	case 2:
		return "\uFEFF" + strings.ReplaceAll(src, "\n", "\r\n")
	}
	return src
}

func reading(content string) func(string) (string, error) {
	return func(string) (string, error) { return content, nil }
}

// The expected file is made by splicing, with no help from the code under test.
func TestPinnedHunkLandsAtEachOfItsPlaces(t *testing.T) {
	opts := patch.Options{AllowBroken: true}
	for name, write := range pinFormats {
		t.Run(name, func(t *testing.T) {
			pinned := 0
			for seed := range uint64(150) {
				r := rand.New(rand.NewPCG(seed, 1))
				lines := repetitiveFile(r)
				at := 1 + r.IntN(len(lines)-1)
				s := swap{old: lines[at:min(len(lines), at+1+r.IntN(2))], new: []string{"    first()", "    second()"}[:r.IntN(3)]}
				if slices.Contains(s.old, "") {
					continue
				}
				// Half of the patches also change a line that could have served as context.
				swaps, edited, index := []swap{s}, slices.Clone(lines), 0
				if r.IntN(2) == 0 {
					lines[0], edited[0], index = "def top():", "def renamed():", 1
					swaps = []swap{{lines[:1], edited[:1]}, s}
				}
				path := []string{"a.py", "a.txt"}[r.IntN(2)]
				eol := []string{"\n", "\r\n"}[r.IntN(2)]
				read := reading(strings.Join(lines, eol) + eol)
				src := dressed(r, write(path, swaps))

				hunks, _ := patch.Check(src, read, opts)
				if h := hunks[len(hunks)-1]; h.Refusal == nil || h.Refusal.Code != patch.Ambiguous {
					continue
				}
				places, _ := patch.Places(src, index, read, opts)
				for start := range len(lines) - len(s.old) + 1 {
					isListed := slices.ContainsFunc(places, func(p patch.Place) bool { return p.Line == start+1 })
					if slices.Equal(lines[start:start+len(s.old)], s.old) && !isListed {
						t.Errorf("seed %d: line %d is not among the places %v of\n%s", seed, start+1, places, src)
					}
				}
				for _, place := range places {
					want := strings.Join(slices.Concat(edited[:place.Line-1], s.new, edited[place.Line-1+place.Length:]), eol) + eol
					rewritten, err := patch.PinTo(src, index, place, read, opts)
					if err != nil {
						t.Fatalf("seed %d, %v: %v\n%s\nin\n%s", seed, place, err, src, withPrefix("", lines))
					}
					if result, err := patch.Apply(rewritten, read, opts); err != nil || result.Changes[0].After != want {
						t.Fatalf("seed %d, %v: got %v, %v from\n%s\nand want\n%s", seed, place, result, err, rewritten, want)
					}
					pinned++
				}
			}
			if pinned < 150 {
				t.Errorf("only %d places were tried", pinned)
			}
		})
	}
}

func TestPinTo(t *testing.T) {
	const file = "def a():\n    start()\n    log()\n    work()\n    log()\n\n\ndef b():\n    log()\n"
	const section = "*** Update File: a.py\n"
	for name, c := range map[string]struct {
		patch string
		line  int
		want  string
	}{
		"markers come first":         {section + "@@\n-    log()\n+    note()\n", 9, section + "@@ def b\n-    log()\n+    note()\n"},
		"two places in one function": {section + "@@ def a\n-    log()\n+    note()\n", 3, section + "@@ def a\n     start()\n-    log()\n+    note()\n"},
		"lost indentation": {"a.py\n<<<<<<< SEARCH\nlog()\n=======\nnote()\n>>>>>>> REPLACE", 5,
			"a.py\n<<<<<<< SEARCH\n    work()\n    log()\n=======\n    work()\n    note()\n>>>>>>> REPLACE"},
		"context leaves another hunk its places": {section + "@@\n-    log()\n+    one()\n@@\n-    log()\n+    two()\n", 3,
			section + "@@\n     start()\n-    log()\n+    one()\n@@\n-    log()\n+    two()\n"},
		"an insertion in a stale diff": {"diff --git a/a.py b/a.py\nindex 1234567..89abcde\n--- a/a.py\n+++ b/a.py\n@@ -2,0 +3 @@\n+    more()\n", 3,
			"diff --git a/a.py b/a.py\nindex 1234567..89abcde\n--- a/a.py\n+++ b/a.py\n@@ -2 +2,2 @@\n     start()\n+    more()\n"},
	} {
		places, _ := patch.Places(c.patch, 0, reading(file), patch.Options{})
		i := slices.IndexFunc(places, func(p patch.Place) bool { return p.Line == c.line })
		if i < 0 {
			t.Errorf("%s: the places are %v", name, places)
		} else if got, err := patch.PinTo(c.patch, 0, places[i], reading(file), patch.Options{}); got != c.want {
			t.Errorf("%s: got %v and\n%s", name, err, got)
		}
	}
}

// With context out to the end, the first hunk would push the second from line 2 to nowhere.
func TestPinToNeverTakesAnotherHunksPlaces(t *testing.T) {
	const src = "*** Update File: a.txt\n@@\n-x\n+one\n@@\n-x\n+two\n"
	read := reading("x\nx\nx\n")
	places, _ := patch.Places(src, 0, read, patch.Options{})
	if got, err := patch.PinTo(src, 0, places[0], read, patch.Options{}); err == nil || !strings.Contains(err.Error(), "make them one hunk") {
		t.Errorf("got %v and\n%s", err, got)
	}
}

// Either of two ambiguous hunks may be pinned first. A pin may be refused, as when a run
// of equal lines is all that is left, but one that is made must hold.
func TestTwoAmbiguousHunksArePinnedInTurn(t *testing.T) {
	opts := patch.Options{AllowBroken: true}
	swaps := []swap{{[]string{"    log()"}, []string{"    one()"}}, {[]string{"    log()"}, []string{"    two()"}}}
	for name, write := range pinFormats {
		landed, refused := 0, 0
		for seed := range uint64(100) {
			r := rand.New(rand.NewPCG(seed, 2))
			lines := repetitiveFile(r)
			read := reading(withPrefix("", lines))
			src := write("a.py", swaps)
			var chosen [2]patch.Place
			var err error
			for _, index := range r.Perm(2) {
				places, _ := patch.Places(src, index, read, opts)
				// A compact block does not know of the other's place, and one of its readings takes in more lines.
				places = slices.DeleteFunc(places, func(p patch.Place) bool { return p.Length != 1 || p.Line == chosen[1-index].Line })
				if len(places) > 0 && err == nil {
					chosen[index] = places[r.IntN(len(places))]
					src, err = patch.PinTo(src, index, chosen[index], read, opts)
				}
			}
			if err != nil {
				refused++
			}
			if err != nil || chosen[0].Line == 0 || chosen[1].Line == 0 {
				continue
			}
			landed++
			lines[chosen[0].Line-1], lines[chosen[1].Line-1] = "    one()", "    two()"
			if result, err := patch.Apply(src, read, opts); err != nil || result.Changes[0].After != withPrefix("", lines) {
				t.Fatalf("%s, seed %d: got %v, %v from\n%s", name, seed, result, err, src)
			}
		}
		t.Logf("%s: %d landed, and %d were refused", name, landed, refused)
		if landed < 30 {
			t.Errorf("%s: only %d landed", name, landed)
		}
	}
}
