package rerank

import (
	"slices"
	"testing"

	"github.com/fixpack/fixpack/anchors"
)

var offered = []anchors.Suggestion{{Anchor: "A_ONE"}, {Anchor: "A_TWO"}, {Anchor: "INIT"}, {Anchor: "INIT"}}

func TestAnswers(t *testing.T) {
	for answer, want := range map[string][]int{
		"2":                                  {1},
		"\uFEFF3, 1, 3\r\n":                  {2, 0},
		"```json\n[2, 1]\n```":               {1, 0},
		"**Answer:** 4.":                     {3},
		"2\n1\n":                             {1, 0},
		"1, 2\nOn second thoughts:\n2, 1":    {1, 0},
		"3\n\nPlace 1 only calls it.":        {2},
		"`A_TWO`":                            {1},
		"INIT":                               nil,
		"Not 1, which is about line 2 alone": nil,
		"0":                                  nil,
		"1, 5":                               nil,
		"-1":                                 nil,
		"":                                   nil,
	} {
		if got, err := parseAnswer(answer, offered); !slices.Equal(got, want) || (err == nil) != (want != nil) {
			t.Errorf("%q gave %v and %v, want %v", answer, got, err, want)
		}
	}
}

func TestAnEchoedPromptIsNoAnswer(t *testing.T) {
	places := slices.Clone(offered)
	places[0].Lines = []anchors.MatchingLine{{Line: 1, Text: "2,"}}
	places[0].File = "a\n2\n.py"
	if got, err := parseAnswer(prompt("x\n2\r3", places), places); err == nil {
		t.Errorf("got %v", got)
	}
}

func FuzzAnswer(f *testing.F) {
	f.Add("Answer: 2, A_ONE\n")
	f.Fuzz(func(t *testing.T, answer string) {
		chosen, _ := parseAnswer(answer, offered)
		if got := moveToFront(offered, chosen); len(got) != len(offered) {
			t.Errorf("%q made %d places of %d", answer, len(got), len(offered))
		}
	})
}
