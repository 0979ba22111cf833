package policy_test

import (
	"testing"

	"github.com/fixpack/fixpack/internal/project/policy"
)

func TestPatternsIgnoreUnicodeForm(t *testing.T) {
	forms := []string{"caf\u00e9", "cafe\u0301"}
	for _, inPattern := range forms {
		for _, inPath := range forms {
			patterns, err := policy.NewPatterns(inPattern, []string{inPattern + "/**", "caf?.py"})
			if err != nil {
				t.Fatal(err)
			}
			if !patterns.Covers(inPath+"/"+inPath+"/a.py") || !patterns.Covers(inPath+"/"+inPath+".py") || patterns.Covers(inPath+"/cafe/a.py") {
				t.Errorf("%+q against %+q", inPattern, inPath)
			}
		}
	}
}

func TestDoNotTouchCanIgnoreCase(t *testing.T) {
	pol, problems := policy.Parse("Web/"+policy.FileName, "[constraints]\ndo_not_touch = ['Gen/**', '*.lock', '\u00e9t\u00e9', 'fixtures']\n")
	if pol == nil {
		t.Fatal(problems)
	}
	paths := []string{"Web/gen/a.py", "web/Gen/a.py", "Web/a.LOCK", "Web/E\u0301TE\u0301/a.py", "Web/\ufb01xture\u017f/a.py", "Web/G\u200cen/a.py"}
	for _, ignoresCase := range []bool{false, true} {
		if ignoresCase {
			pol.Constraints.IgnoreCase()
		}
		for _, rel := range paths {
			if _, isProtected := pol.Constraints.Protects(rel); isProtected != ignoresCase {
				t.Errorf("%+q is protected: %v; case is ignored: %v", rel, isProtected, ignoresCase)
			}
		}
	}
}

func TestIgnoringCaseProtectsNoLess(t *testing.T) {
	for pattern, rel := range map[string]string{"[!a-z]*.py": "Model.py", "[A-_]*.py": "_model.py", "stra?e.py": "straße.py"} {
		pol, problems := policy.Parse(policy.FileName, "[constraints]\ndo_not_touch = ['"+pattern+"']\n")
		if pol == nil {
			t.Fatal(problems)
		}
		pol.Constraints.IgnoreCase()
		if _, isProtected := pol.Constraints.Protects(rel); !isProtected {
			t.Errorf("%s does not protect %s", pattern, rel)
		}
	}
}
