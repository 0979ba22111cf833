package merge_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/fixpack/fixpack/internal/merge"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}

func TestCarry(t *testing.T) {
	const conflict = "conflict"
	for _, c := range []struct{ why, from, to, target, want string }{
		{"lines added above", "a b c ", "a b C ", "x y a b c ", "x y a b C "},
		{"the next line edited", "a b c ", "a B c ", "a b x ", "a B x "},
		{"one of two changes made already", "a b c d ", "A b c D ", "A b c d ", "A b c D "},
		{"the same line edited", "a b c ", "a B c ", "a x c ", conflict},
		{"the line deleted", "a b c ", "a B c ", "a c ", conflict},
		{"a line added to a block that goes", "a b c ", "a c ", "a b x c ", conflict},
		{"two insertions at one place", "a c ", "a b c ", "a x c ", conflict},
		{"a line after one that loses its end", "a b ", "a b", "a b x ", conflict},
		{"the line was copied, and either may be it", "a b c ", "a B c ", "a b b c ", conflict},
		{"twins changed places", "f get g get ", "f GET g get ", "g get f get ", conflict},
		{"one of two equal blocks is gone", "a b c d e a b c d e ", "a b C d e a b c d e ", "a b c d e ", conflict},
	} {
		lines := strings.NewReplacer(" ", "\n").Replace
		got, line := merge.Carry(lines(c.from), lines(c.to), lines(c.target))
		if line > 0 {
			got = conflict
		}
		if got != lines(c.want) {
			t.Errorf("%s: got %q, want %q", c.why, got, lines(c.want))
		}
	}
}

// Each line is kept, or edited by one side or both; a merge must have every edit or be refused.
func TestCarryLosesNoEdit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var from, to, target, want string
		clash, near, lastSide, lastAt := false, false, "", -9
		for i, side := range rapid.SliceOfN(rapid.SampledFrom([]string{"", "", "", "", "to", "target", "both"}), 1, 12).Draw(t, "sides") {
			line := fmt.Sprintf("line %d\n", i)
			edited := func(by string) string {
				if !strings.Contains(by+" both", side) || side == "" {
					return line
				}
				return rapid.SampledFrom([]string{by + line, by + line + by + by + line}).Draw(t, by)
			}
			a, b := edited("to"), edited("target")
			from, to, target = from+line, to+a, target+b
			if a == line {
				a = b
			}
			want += a
			if side != "" {
				clash, near = clash || side == "both", near || lastAt == i-1 && lastSide != side
				lastSide, lastAt = side, i
			}
		}
		got, conflict := merge.Carry(from, to, target)
		if conflict == 0 && (clash || got != want) || conflict > 0 && !clash && !near {
			t.Fatalf("got %q (conflict at %d), want %q (clash: %v)", got, conflict, want, clash)
		}
	})
}

func TestCarryWhatFits(t *testing.T) {
	for _, c := range []struct {
		why, from, to, target, want string
		isWhole                     bool
	}{
		{"no conflict", "a b c ", "a b C ", "x a b c ", "x a b C ", true},
		{"one of two lines edited", "a b c ", "A b C ", "x b c ", "x b C ", false},
		{"a line added beside one that goes", "a b c ", "a c ", "a b x c ", "a x c ", true},
		{"two insertions at one place", "a c ", "a b c ", "a x c ", "a x b c ", true},
		{"the insertion is there, with more", "a c ", "a b c ", "a b x c ", "a b x c ", false},
		{"a line after one that loses its end", "a b ", "a b", "a b x ", "a b x ", false},
	} {
		lines := strings.NewReplacer(" ", "\n").Replace
		got, isWhole := merge.CarryWhatFits(lines(c.from), lines(c.to), lines(c.target))
		if got != lines(c.want) || isWhole != c.isWhole {
			t.Errorf("%s: got %q, %v", c.why, got, isWhole)
		}
	}
}

// However the change and the edits lie, each line that the target added is in the result.
func TestCarryWhatFitsLosesNoEdit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		draw := func(label string, more ...string) string {
			return strings.Join(rapid.SliceOfN(rapid.SampledFrom(append(more, "a\n", "b\n", "c\n", "\n")), 0, 10).Draw(t, label), "")
		}
		target := draw("target", "mine\n")
		got, _ := merge.CarryWhatFits(draw("from"), draw("to"), target)
		if strings.Count(got, "mine\n") != strings.Count(target, "mine\n") {
			t.Fatalf("got %q", got)
		}
	})
}
