package packs_test

import (
	"fmt"
	"log"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/packs"
)

const source = `import subprocess

import requests


def fetch(url):
    subprocess.run(["sync"])
    try:
        return requests.get(url)
    except:
        return None
`

func Example() {
	result, err := analysis.Analyze("app/api.py", source, analysis.Options{})
	if err != nil {
		log.Fatal(err)
	}
	set := packs.Find(result.Findings, packs.DefaultOptions())
	for _, plan := range set.Plans(packs.Suggest) {
		fmt.Println(plan.Decision, plan.RStar, plan.Title())
	}
	// Output:
	// AUTO 0.7333 PY_HTTP_SAFETY: fix 2 findings in app/api.py::fetch
	// SUGGEST 0.5 Catch Exception instead
}

// A recipe of one's own, put first, claims findings before the built-in ones.
func ExampleRecipe() {
	result, err := analysis.Analyze("app/api.py", source, analysis.Options{})
	if err != nil {
		log.Fatal(err)
	}
	opts := packs.DefaultOptions()
	own := packs.Recipe{ID: "TEAM_API", Rules: []string{"PY-S101", "PY-E201"}, Context: packs.Function, Description: "Calls that leave the process"}
	opts.Recipes = append([]packs.Recipe{own}, opts.Recipes...)
	fmt.Print(packs.Find(result.Findings, opts).Packs[0].Explain())
	// Output:
	// TEAM_API: Calls that leave the process
	//
	// AUTO (applied on save), decided by the score: the pack's R* of 0.875 reaches the auto threshold, 0.70.
	//
	// - As a pack: R* = 0.7 × 0.75 + 0.3 × 0.5 + 0.2 × 1 = 0.875 (high severity, complexity, cohesion): AUTO
	// - Pack TEAM_API in app/api.py::fetch (60c54309db15): 2 findings, cohesion 1 (2 of 2 rules)
	// - Members: PY-S101-UNSAFE-HTTP at line 9; PY-E201-BROAD-EXCEPT at line 10
}
