package analysis_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/fixpack/fixpack/analysis"
)

func TestLimitOnFindings(t *testing.T) {
	const limit, refused = 100_000, -1
	// Each line has trailing space.
	lines := func(n int) string { return "x = 1\n" + strings.Repeat("# \n", n) }
	const silencer = "\ndef f():\n    pass\n\n# ruff: noqa: W291\ndef g():\n    eval(x)\n"
	for name, c := range map[string]struct {
		src  string
		want int
	}{
		"at the limit":                {lines(limit), limit},
		"one more":                    {lines(limit + 1), refused},
		"far more":                    {lines(3 * limit), refused},
		"silenced from another piece": {lines(3*limit) + silencer, 1},
	} {
		result, err := analysis.Analyze("a.py", c.src, analysis.Options{})
		switch {
		case c.want == refused:
			if !errors.Is(err, analysis.ErrTooManyFindings) {
				t.Errorf("%s: the error is %v", name, err)
			}
		case err != nil:
			t.Errorf("%s: %v", name, err)
		case len(result.Findings) != c.want:
			t.Errorf("%s: there are %d findings, want %d", name, len(result.Findings), c.want)
		default:
			// This brings one more finding, or back all that were silenced.
			edited := strings.Replace(c.src, "ruff: noqa", "ruff", 1) + "# \n"
			if _, err := result.Update(edited); !errors.Is(err, analysis.ErrTooManyFindings) {
				t.Errorf("%s: after an edit, the error is %v", name, err)
			}
		}
	}
}

func TestLimitOnImports(t *testing.T) {
	result, err := analysis.Analyze("a.py", "from m import "+strings.Repeat("b, a, ", 200_000)+"c\neval(x)\n", analysis.Options{})
	if err != nil || len(result.Findings) != 1 || len(result.Warnings) != 1 || !strings.Contains(result.Warnings[0], "order of imports") {
		t.Errorf("got %v and %+v, want a finding of eval and a warning", err, result)
	}
}
