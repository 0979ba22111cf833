package linter

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"sync"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/lazy"
)

// knownRuffCategories holds what [ruffCategories] has found, by command, so that a server asks only once.
var knownRuffCategories sync.Map

// ruffCategories returns the category of each rule, by its code. It is empty if this Ruff does not
// give them. A failure is left for the check itself to report.
func ruffCategories(ctx context.Context, j *job) map[string]string {
	command := j.command("rule", "--all", "--output-format", "json")
	info, err := os.Stat(command.Program)
	if err != nil {
		return nil
	}
	key := fmt.Sprint(command.Program, command.Args, info.ModTime(), info.Size())
	if categories, ok := knownRuffCategories.Load(key); ok {
		return categories.(map[string]string)
	}
	out, err := j.run(ctx, command, 0)
	var rules []struct {
		Code     string `json:"code"`
		Name     string `json:"name"`
		Category string `json:"category"`
		Page     string `json:"explanation"`
	}
	if err != nil || decodeReport(out.Stdout, &rules) != nil {
		return nil
	}
	categories := make(map[string]string, len(rules))
	for _, rule := range rules {
		categories[cmp.Or(rule.Code, rule.Name)] = rule.Category
		ruffPages.Store("RUFF-"+cmp.Or(rule.Code, rule.Name), rule.Page)
	}
	knownRuffCategories.Store(key, categories)
	return categories
}

// ruffFamilyCategories gives the usual category in a family of rules, for a Ruff that has no categories.
// The families that are left out are mostly about style.
var ruffFamilyCategories = map[string]string{
	"F": "correctness", "PLE": "correctness", "S": "security", "PERF": "performance",
	"ASYNC": "suspicious", "B": "suspicious", "BLE": "suspicious", "LOG": "suspicious", "NPY": "suspicious",
	"PLW": "suspicious", "RUF": "suspicious", "YTT": "suspicious",
}

// ruffSeverity returns a rule's severity. Ruff's own field of that name says "error" for every finding.
func ruffSeverity(code, category string) analysis.Severity {
	// E999 was the code of a syntax error.
	if code == ruffSyntaxError || code == ruffIOError || code == "E999" {
		return analysis.High
	}
	switch cmp.Or(category, ruffFamilyCategories[strings.TrimRight(code, "0123456789")]) {
	case "correctness", "security":
		return analysis.High
	case "suspicious", "performance":
		return analysis.Medium
	}
	return analysis.Low
}

// ruffMakesUnsafeFixes reports whether "ruff check --fix" would make unsafe fixes too. That depends on the
// arguments, and on the configuration of the folder in which Ruff runs, whichever one a file is under.
// If Ruff does not say, the answer is no, and those fixes are left for review.
func ruffMakesUnsafeFixes(ctx context.Context, j *job) bool {
	// Ruff shows the settings of a file. For one with no configuration above it, they are those of its own folder.
	file := os.DevNull
	entries, _ := os.ReadDir(j.dir)
	for _, entry := range entries {
		if entry.Type().IsRegular() {
			file = "./" + entry.Name()
			break
		}
	}
	out, err := j.run(ctx, j.checkCommand("--no-force-exclude", "--show-settings", file), 0)
	return err == nil && strings.Contains(string(out.Stdout), "\nunsafe_fixes = enabled")
}

// ruffRuleName matches a rule's code or name.
var ruffRuleName = lazy.Regexp(`^(?:[A-Z]+[0-9]+|[a-z][a-z0-9]*(?:-[a-z0-9]+)+)$`)

// ruffRuleURL returns the address of a rule's page. The site leads from a code to the page with the rule's name.
func ruffRuleURL(code string) string {
	if code == ruffSyntaxError || !ruffRuleName().MatchString(code) {
		return ""
	}
	return "https://docs.astral.sh/ruff/rules/" + code
}

// describeRuffRule returns Ruff's page on a rule, in Markdown.
func describeRuffRule(ctx context.Context, j *job, code string) (string, error) {
	out, err := j.run(ctx, j.command("rule", code), 0)
	if out.ExitCode == 2 && strings.Contains(string(out.Stderr), "invalid value") {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	return plain(string(out.Stdout)), nil
}
