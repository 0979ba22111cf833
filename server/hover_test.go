package server_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/testenv"
)

var plainHovers = set("capabilities.textDocument.hover.contentFormat", []string{"plaintext"})

// aboveTheFold returns what a window of 80 columns and twelve lines shows of a hover, with its wrapped lines joined again.
func aboveTheFold(hover string) string {
	const columns, lines = 80, 12
	var shown strings.Builder
	row := 0
	for line := range strings.SplitSeq(hover, "\n") {
		row++
		column := 0
		for _, word := range strings.SplitAfter(line, " ") {
			width := len([]rune(strings.TrimSuffix(word, " ")))
			if column > 0 && column+width > columns {
				row++
				column = 0
			}
			row += max(0, width-1) / columns
			column += width + 1
			if row > lines {
				return shown.String()
			}
			shown.WriteString(word)
		}
		shown.WriteString("\n")
	}
	return shown.String()
}

var (
	decisionSentence = regexp.MustCompile("(?m)^It.* scores `?R\\*`? [01]\\.\\d+, .*(AUTO|SUGGEST|SKIP)\\**: [^.]+\\.$")
	changedLine      = regexp.MustCompile(`(?m)^[-+]`)
	hashLike         = regexp.MustCompile(`\b[0-9a-f]{12}\b`)
)

// checkHover checks what holds for the hover on any finding, and returns its top.
func checkHover(t *testing.T, e *editor, name string, d diagnostic) string {
	t.Helper()
	var answer struct{ Contents struct{ Value string } }
	e.call("textDocument/hover", with(e.about(name), object{"position": d.Range.Start}), &answer)
	hover := answer.Contents.Value
	t.Log("the hover is:\n" + hover)
	top := aboveTheFold(hover)
	at := decisionSentence.FindStringIndex(top)
	if at == nil {
		t.Fatalf("the decision is not in sight:\n%s", top)
	}
	top = top[:at[1]]
	if !changedLine.MatchString(top) && !strings.Contains(top, "By hand: ") && !strings.Contains(top, "There is no fix") {
		t.Errorf("neither a change nor advice is in sight:\n%s", top)
	}
	if strings.Contains(hover, d.Message) || hashLike.MatchString(hover) || strings.Contains(hover, "on save") {
		t.Errorf("the hover repeats the diagnostic, has a hash, or promises a fix on save")
	}
	holds(t, "what follows the decision", hover[len(top):], "R* = ", "Rule: ", d.Code, d.CodeDescription.Href)
	return top
}

func TestHoverOfEveryRuleFitsInTwelveLines(t *testing.T) {
	const gates = "-- policy.toml --\n[gates]\nmax_parameters = 5\nmax_nesting = 3\nmax_function_lines = 5\n"
	extensions := map[string]string{"python": "py", "shell": "sh", "yaml": "yml", "markdown": "md", "javascript": "js", "go": "go"}
	for format, options := range map[string][]option{"Markdown": nil, "plain": {plainHovers}} {
		e := start(t, gates, options...)
		for i, rule := range analysis.Rules() {
			t.Run(format+"/"+rule.ID, func(t *testing.T) {
				// The workflow rules go by the folder, and the others do not mind it.
				name := fmt.Sprintf(".github/workflows/example%d.%s", i, extensions[rule.Languages[0]])
				e.openText(name, rule.Languages[0], rule.Example)
				holds(t, "the codes", e.codes(name), rule.ID)
				for _, d := range e.diagnostics(name) {
					top := checkHover(t, e, name, d)
					if d.Code != rule.ID {
						continue
					}
					holds(t, "the rule's page", e.disk(d.CodeDescription.Href), "# "+rule.ID, rule.Why, rule.UseInstead)
					// Where the example has other findings in the same place, one of those may come first.
					if why, _, _ := strings.Cut(rule.Why, ". "); !strings.Contains(top, ": ") || e.codes(name) == rule.ID {
						holds(t, "the top of the hover", top, why)
					}
				}
			})
		}
	}
}

func TestHoverOfALongPackShowsTheFindingsOwnChangeFirst(t *testing.T) {
	src := "import requests\n\n\ndef fetch():\n"
	for i := range 20 {
		src += fmt.Sprintf("    requests.get('%s/%d')\n", strings.Repeat("long", 40), i)
	}
	e := start(t, "")
	e.openText("a.py", "python", src)
	top := checkHover(t, e, "a.py", e.diagnostics("a.py")[12])
	holds(t, "the top of the hover", top, "/12')\n", "/12', timeout=10)\n", "more lines")
	holds(t, "the hover", e.hover("a.py", "requests.get"), "The whole change:")
}

func TestHoverShowsSpaceThatCannotBeSeen(t *testing.T) {
	e := start(t, "")
	e.openText("a.py", "python", "x = 1  \r\ny = 2")
	holds(t, "the hover", e.hover("a.py", "  "), "-x = 1··\n+x = 1\n", "-y = 2 (no newline at the end)\n+y = 2\n")
}

func TestHoverSaysWhatBecomesOfTheFix(t *testing.T) {
	for want, c := range map[string]struct {
		policy string
		onSave bool
	}{
		"**AUTO**: applied on save.":        {"", true},
		"**AUTO**: applied by Fix All.":     {"", false},
		"**SUGGEST**: applied when you ask": {"[scoring]\nauto_threshold = 0.9", true},
		"**SKIP**: not proposed":            {"[scoring]\nauto_threshold = 0.95\nsuggest_threshold = 0.9", true},
		"By hand: Add timeout=10.":          {"[modes]\n\"*\" = \"detect-only\"", true},
		"covers this file":                  {"[constraints]\ndo_not_touch = [\"api.py\"]", true},
	} {
		e := startAPI(t, "-- policy.toml --\n"+c.policy+"\n", setting("fixOnSave", c.onSave))
		holds(t, "the top of the hover", aboveTheFold(e.hover("api.py", "requests.get")), want)
		equal(t, want+": a save fixes it", len(e.willSave("api.py", manualSave)) > 0, strings.Contains(want, "on save"))
	}
}

func TestHoverOfALintersFindings(t *testing.T) {
	testenv.Tool(t, "ruff")
	e := startTrusted(t, "-- policy.toml --\n[linters.ruff]\n-- ruff.toml --\ntarget-version = \"py310\"\nlint.select = [\"ALL\"]\n")
	e.openText("a.py", "python", oldTyping+"\n\ndef g(a=[], *b):\n    try:\n        print(eval(a))\n    except:\n        pass\n")
	for _, d := range e.diagnostics("a.py") {
		t.Run(d.Code, func(t *testing.T) { checkHover(t, e, "a.py", d) })
	}
	holds(t, "Ruff's reason", aboveTheFold(e.hover("a.py", "[], *b")), "Function defaults are evaluated once")
}

func TestRulePageIsLeftAloneAndGoesWithTheServer(t *testing.T) {
	e := start(t, `-- policy.toml --
[[rules]]
id = "TEAM-1"
language = "python"
query = '(pass_statement) @match'
message = "![no](https://example.com/pass.png)"
`)
	e.openText("a.py", "python", "pass\n")
	d := e.diagnostics("a.py")[0]
	checkHover(t, e, "a.py", d)
	page := d.CodeDescription.Href
	holds(t, "the page", e.disk(page), "# TEAM-1", "`![no](https://example.com/pass.png)`", "policy.toml")
	e.openText(page, "markdown", "trailing space \n")
	equal(t, "the page's own diagnostics", e.codes(page), "")

	e.conn.Close()
	equal(t, "the result", receiveFrom(t, e.ended, "the server's end"), nil)
	equal(t, "the page afterwards", e.disk(page), "(missing)")
}

func TestHoverLeavesOutAMovedLineThatHasNoRoomForContext(t *testing.T) {
	e := start(t, "")
	e.openText("a.py", "python", strings.Replace(api, "subprocess\n", "subprocess\nimport json\n", 1))
	top := aboveTheFold(e.hover("a.py", "requests.get"))
	holds(t, "the top of the hover", top, "check=True", "timeout=10", "… and 2 more lines")
	equal(t, "it has the import", strings.Contains(top, "import json"), false)
}

func TestHoverOfALinterThatGivesNoReasons(t *testing.T) {
	testenv.Tool(t, "shellcheck")
	e := startTrusted(t, "-- policy.toml --\n[linters.shellcheck]\n", set("capabilities.workspace.diagnostics", nil))
	e.openText("a.sh", "shellscript", "#!/bin/sh\nunused=1\necho $1\ncd a\nls\n")
	equal(t, "the codes", e.codes("a.sh"), "SHELLCHECK-SC2034 SHELLCHECK-SC2086 SHELLCHECK-SC2164")
	for i, why := range []string{"this project's shellcheck check", "The kind of problem: ", "After a failed `cd`"} {
		holds(t, "the top of the hover", checkHover(t, e, "a.sh", e.diagnostics("a.sh")[i]), why)
	}
}
