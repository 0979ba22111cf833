package analysis_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/testenv"
	"github.com/fixpack/fixpack/internal/text"
)

type functionAt struct {
	path string
	line int
}

// Ruff adds each inner function's complexity to that of the function around it. Less those, the two must agree.
func TestComplexityEqualsRuffs(t *testing.T) {
	files := library(t, 30)
	maps.DeleteFunc(files, func(_, src string) bool { return strings.Contains(src, "noqa") })
	ruffs, unread := ruffComplexities(t, files)
	compared := 0
	for path, src := range files {
		file := syntax.Parse(syntax.Named("python"), src)
		if unread[path] || file.Errors() != nil || strings.ToValidUTF8(src, "") != src {
			continue
		}
		got := map[int]int{}
		for _, f := range analyze(t, path, src, analysis.Options{MaxComplexity: 1}).Findings {
			got[f.Line] += f.Measured
		}
		scopes, lines := file.Scopes(), text.NewMapper(src)
		lineOf := func(i int) int { return lines.Line(scopes[i].Header) + 1 }
		inner := make([]int, len(scopes))
		for i, s := range slices.Backward(scopes) {
			whole := inner[i]
			if s.Kind == syntax.Function {
				whole, compared = max(ruffs[functionAt{path, lineOf(i)}], 1), compared+1
				if got := max(got[lineOf(i)], 1); got != whole-inner[i] {
					t.Errorf("%s:%d: complexity %d, want %d", path, lineOf(i), got, whole-inner[i])
				}
			}
			if s.Parent >= 0 {
				inner[s.Parent] += whole
			}
		}
	}
	if compared == 0 {
		t.Error("no function was compared")
	}
}

// ruffComplexities returns those above 1, and the files that Ruff could not read.
func ruffComplexities(t *testing.T, files map[string]string) (map[functionAt]int, map[string]bool) {
	dir, err := filepath.EvalSymlinks(writeTree(t, files))
	if err != nil {
		t.Fatal(err)
	}
	out, err := exec.Command(testenv.Tool(t, "ruff"), "check", "--isolated", "--no-cache", "--exit-zero", "--output-format=json",
		"--config", "exclude=[]", "--config", "lint.mccabe.max-complexity=1", "--select=C901", dir).Output()
	if err != nil {
		t.Fatal(err)
	}
	var reports []struct {
		Filename, Message string
		Location          struct{ Row int }
	}
	if err := json.Unmarshal(out, &reports); err != nil {
		t.Fatal(err)
	}
	complexities, unread := map[functionAt]int{}, map[string]bool{}
	for _, r := range reports {
		path := strings.TrimPrefix(filepath.ToSlash(r.Filename), filepath.ToSlash(dir)+"/")
		var name string
		var complexity int
		if _, err := fmt.Sscanf(r.Message, "%s is too complex (%d", &name, &complexity); err != nil {
			unread[path] = true
		}
		complexities[functionAt{path, r.Location.Row}] = complexity
	}
	return complexities, unread
}
