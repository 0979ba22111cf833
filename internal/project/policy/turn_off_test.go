package policy_test

import (
	"strings"
	"testing"

	"github.com/fixpack/fixpack/internal/project/policy"
)

const (
	printRule = "PY-Q202-PRINT-IN-SRC"
	printOff  = `"PY-Q202-PRINT-IN-SRC" = "off"`
)

// In each text, « and » enclose what is added, and ‹ and › what is removed.
var turnOffCases = []struct{ file, text string }{
	{"policy.toml", "«[modes]\nOFF\n»"},
	{"policy.toml", "# Ours.\n[scoring]\nalpha = 0.7 # why«\n\n[modes]\nOFF\n»"},
	{"policy.toml", "\uFEFF[scoring]\r\nalpha = 0.7\r\n«\r\n[modes]\r\nOFF\r\n»"},
	{"policy.toml", "[modes] # none yet«\nOFF»\n\n[scoring]\nalpha = 0.7\n"},
	{"policy.toml", "[modes]\n  PY = 'always'  # all of them«\n  OFF»\n\n# Scores.\n[scoring]\nalpha = 0.7\n"},
	{"policy.toml", "[modes]\n\"py-q202\" = ‹'always'›«\"off\"» # was wanted\n"},
	{"policy.toml", "[modes]\n\"PY-Q202-PRINT-IN-SRC|PY-Q201\" = \"always\"«\nOFF»"},
	{"policy.toml", "\uFEFFmodes.PY-S101 = \"off\"«\nmodes.OFF»\n"},
	{"policy.toml", "modes = { PY-S101 = \"off\"«, OFF» }\n"},
	{"policy.toml", "modes = {« OFF »}\n"},
	{"policy.toml", "[constraints]\nparadigm = '''\n[modes]\n'''\n«\n[modes]\nOFF\n»"},
	{"policy.toml", "[tool.fixpack]\n«\n[tool.fixpack.modes]\nOFF\n»"},
	{"pyproject.toml", "[project]\nname = \"a\"\n«\n[tool.fixpack.modes]\nOFF\n»"},
	{"pyproject.toml", "[tool.fixpack.linters.ruff]\nargs = [\n  \"-q\",\n]\n«\n[tool.fixpack.modes]\nOFF\n»\n# Theirs.\n[tool.ruff]\nfix = true\n"},
	{"pyproject.toml", "[tool.fixpack]\nmodes.PY-S101 = \"off\"«\nmodes.OFF»\n[tool.ruff]\n"},
	{"pyproject.toml", "[tool]\nfixpack.scoring.alpha = 0.7\n«\n[tool.fixpack.modes]\nOFF\n»"},
	{"pyproject.toml", "[tool]\nfixpack = {« modes = { OFF },» scoring = { alpha = 0.7 } }\n"},
	{"pyproject.toml", "[tool]\nfixpack = { modes.PY-S101 = \"off\"«, modes.OFF» }\n"},
}

// side returns a case's text without what stands between two marks, and without any marks.
func side(text, open, end string) string {
	before, rest, _ := strings.Cut(text, open)
	_, after, _ := strings.Cut(rest, end)
	return strings.NewReplacer("«", "", "»", "", "‹", "", "›", "", "OFF", printOff).Replace(before + after)
}

func TestTurnOffKeepsTheRestOfTheText(t *testing.T) {
	for _, c := range turnOffCases {
		before, want := side(c.text, "«", "»"), side(c.text, "‹", "›")
		if got, err := policy.TurnOff(c.file, before, printRule); got != want {
			t.Errorf("%q became %q, %v; want %q", before, got, err, want)
		}
	}
}

func TestTurnOffRefusesABrokenPolicy(t *testing.T) {
	for _, src := range []string{"[modes\n", "[scoring]\nalpha = 7\n"} {
		if got, err := policy.TurnOff("policy.toml", src, printRule); err == nil || !strings.Contains(err.Error(), "policy.toml:") {
			t.Errorf("%q became %q, %v", src, got, err)
		}
	}
}

func TestOnlyTurnsOff(t *testing.T) {
	const before = "[constraints]\nno_new_deps = true\n[modes]\nPY = \"off\"\nJS = \"always\"\n"
	for after, want := range map[string]bool{
		before + "GO = \"off\"\n":                      true,
		strings.Replace(before, "always", "off", 1):    true,
		before + "GO = \"always\"\n":                   false,
		strings.Replace(before, "true", "false", 1):    false,
		strings.Replace(before, "PY = \"off\"", "", 1): false,
		before + "GO = \"off\"\n[linters.ruff]\n":      false,
	} {
		if got := policy.OnlyTurnsOff("policy.toml", before, after); got != want {
			t.Errorf("%q: got %v", after, got)
		}
	}
}

func FuzzTurnOff(f *testing.F) {
	for _, c := range turnOffCases {
		f.Add(side(c.text, "«", "»"), c.file == policy.Pyproject)
	}
	f.Fuzz(func(t *testing.T, src string, isPyproject bool) {
		file := policy.FileName
		if isPyproject {
			file = policy.Pyproject
		}
		if after, err := policy.TurnOff(file, src, printRule); err == nil {
			if pol, problems := policy.Parse(file, after); pol == nil || !pol.IsOff(printRule) {
				t.Errorf("%q became %q: %v", src, after, problems)
			}
		}
	})
}
