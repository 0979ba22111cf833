package cli_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/fixpack/fixpack/internal/cli"
)

// analyzeMany reports on many minor findings in a.py, and then on a few severe ones in z.py.
func analyzeMany(t *testing.T, format string, minor, severe int) (stdout, stderr string) {
	t.Chdir(t.TempDir())
	for name, content := range map[string]string{"a.py": strings.Repeat("x = 1 \n", minor), "z.py": strings.Repeat("eval(x)\n", severe)} {
		if err := os.WriteFile(name, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	var out, errs strings.Builder
	if code := cli.Run([]string{"analyze", "--no-cache", "--format", format}, nil, &out, &errs); code != 1 {
		t.Fatalf("exit code %d: %s", code, &errs)
	}
	return out.String(), errs.String()
}

func TestAnnotationsKeepToGitHubsLimit(t *testing.T) {
	out, _ := analyzeMany(t, "github", 30, 12)
	if !strings.HasPrefix(out, "::error ") {
		t.Errorf("the severe findings do not come first in\n%s", out)
	}
	for part, want := range map[string]int{"::error ": 10, "::notice ": 10, "::23 findings left out of 42,": 1, "\na.py:": 21, "\nz.py:": 2} {
		if got := strings.Count(out, part); got != want {
			t.Errorf("%q stands %d times, want %d, in\n%s", part, got, want, out)
		}
	}
	if out, _ = analyzeMany(t, "github", 10, 10); strings.Count(out, ",file=") != 20 || strings.Contains(out, "left out") {
		t.Errorf("at the limit, got\n%s", out)
	}
}

func TestSARIFKeepsToGitHubsLimit(t *testing.T) {
	out, warnings := analyzeMany(t, "sarif", 25_000, 2)
	var log struct {
		Runs []struct {
			Results     []struct{ Level string }
			Invocations []json.RawMessage
		}
	}
	if err := json.Unmarshal([]byte(out), &log); err != nil {
		t.Fatal(err)
	}
	run := log.Runs[0]
	if len(run.Results) != 25_000 || run.Results[1].Level != "error" {
		t.Errorf("got %d results, which begin %v", len(run.Results), run.Results[:3])
	}
	for _, said := range []string{warnings, string(run.Invocations[0])} {
		if !strings.Contains(said, "2 findings left out of 25002") {
			t.Errorf("no count in %s", said)
		}
	}
}
