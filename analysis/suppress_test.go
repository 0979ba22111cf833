package analysis_test

import (
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/testenv"
)

// dialectCases returns the sources whose names begin with prefix.
func dialectCases(t testing.TB, prefix string) map[string]string {
	archive, err := txtar.ParseFile("testdata/dialects/cases.txtar")
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, file := range archive.Files {
		if strings.HasPrefix(file.Name, prefix) {
			files[file.Name] = string(file.Data)
		}
	}
	if len(files) == 0 {
		t.Fatalf("no case is named %s…", prefix)
	}
	return files
}

func markedLines(src string) (lines []int) {
	for i, line := range strings.Split(src, "\n") {
		if strings.Contains(line, "found") {
			lines = append(lines, i+1)
		}
	}
	return lines
}

func TestDialects(t *testing.T) {
	for path, src := range dialectCases(t, "") {
		forms := []string{src, strings.TrimSuffix(src, "\n")}
		if !strings.HasSuffix(path, ".sh") {
			forms = append(forms, asOnWindows(src))
		}
		for i, form := range forms {
			var got []int
			for _, f := range analyze(t, path, form, analysis.Options{MaxParameters: 1, Disabled: []string{"PY-S311-EOF-NL"}}).Findings {
				got = append(got, f.Line)
			}
			if want := markedLines(src); !slices.Equal(got, want) {
				t.Errorf("%s, form %d: findings on lines %v, want %v", path, i, got, want)
			}
		}
	}
}

// TestDialectsAgreeWithTheLinters holds the real linters to the same cases.
func TestDialectsAgreeWithTheLinters(t *testing.T) {
	reportLine := regexp.MustCompile(`(?m)^\w+\.\w+:(\d+):\d+: `)
	for linter, args := range map[string][]string{
		"ruff":       {"check", "--isolated", "--no-cache", "--preview", "--select=S101,S102,S307", "--output-format=concise"},
		"shellcheck": {"--norc", "--include=SC2164", "--format=gcc"},
	} {
		t.Run(linter, func(t *testing.T) {
			files := dialectCases(t, linter)
			dir := writeTree(t, files)
			for path, src := range files {
				command := exec.Command(testenv.Tool(t, linter), append(args, path)...)
				command.Dir = dir
				out, err := command.Output() // findings make it exit with 1
				var got []int
				for _, match := range reportLine.FindAllSubmatch(out, -1) {
					line, _ := strconv.Atoi(string(match[1]))
					got = append(got, line)
				}
				if want := markedLines(src); !slices.Equal(got, want) {
					t.Errorf("%s: findings on lines %v, want %v (%v)\n%s", path, got, want, err, out)
				}
			}
		})
	}
}

// FuzzDialects checks that no comment upsets a dialect's reader, and that a range that crosses pieces survives an edit.
func FuzzDialects(f *testing.F) {
	for path, src := range dialectCases(f, "") {
		f.Add(path, src, uint(len(src)/2))
	}
	f.Fuzz(func(t *testing.T, path, src string, cut uint) {
		result, err := analysis.Analyze(path, src, analysis.Options{})
		if err != nil || !strings.Contains(path, ".") {
			return
		}
		for _, finding := range result.Findings {
			result.Ignore(finding)
		}
		cut %= uint(len(src) + 1)
		checkUpdate(t, result, path, src, src[:cut]+src[min(cut+20, uint(len(src))):], analysis.Options{})
	})
}
