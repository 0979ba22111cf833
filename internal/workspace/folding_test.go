package workspace

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/fixpack/fixpack/internal/git"
)

// A modelFolder finds its entries by the rules of another system's disk.
type modelFolder struct {
	names []string
	// key returns what the disk compares of a name.
	key func(string) string
	// aliases holds the stored name of each short name and hard link.
	aliases map[string]string
}

func (m modelFolder) list() []string { return m.names }

func (m modelFolder) isSame(a, b string) bool { return m.find(a) != "" && m.find(a) == m.find(b) }

func (m modelFolder) find(name string) string {
	for alias, stored := range m.aliases {
		if m.key(alias) == m.key(name) {
			return stored
		}
	}
	if i := slices.IndexFunc(m.names, func(stored string) bool { return m.key(stored) == m.key(name) }); i >= 0 {
		return m.names[i]
	}
	return ""
}

func ext4(name string) string          { return name }
func ntfs(name string) string          { return strings.ToUpper(name) }
func apfs(name string) string          { return norm.NFD.String(cases.Fold().String(name)) }
func apfsSensitive(name string) string { return norm.NFD.String(name) }
func hfsPlus(name string) string       { return apfs(strings.ReplaceAll(name, "\u200c", "")) }

func TestStoredName(t *testing.T) {
	hangul := norm.NFD.String("한글")
	names := []string{"copy.py", "gen", "Generated code", "cafe\u0301", hangul, "Ärger", "a.py", "ss"}
	aliases := map[string]string{"GENERA~1": "Generated code", "copy.py": "a.py"}
	for _, c := range []struct {
		key         func(string) string
		given, want string
	}{
		{ext4, "gen", "gen"},
		{ntfs, "gen", "gen"},
		{ntfs, "GEN", "gen"},
		{ntfs, "äRGER", "Ärger"},
		{ntfs, "genera~1", "Generated code"},
		{ntfs, "A.PY", "a.py"},
		{apfs, "CAF\u00c9", "cafe\u0301"},
		{apfs, "한글", hangul},
		{apfs, "ß", "ss"},
		{apfsSensitive, "caf\u00e9", "cafe\u0301"},
		{hfsPlus, "g\u200cen", "gen"},
	} {
		if got := storedName(modelFolder{names, c.key, aliases}, c.given); got != c.want {
			t.Errorf("%+q: got %+q, want %+q", c.given, got, c.want)
		}
	}
}

func TestTellingWhetherCaseIsIgnored(t *testing.T) {
	for name, c := range map[string]struct {
		folder           modelFolder
		ignores, isKnown bool
	}{
		"ext4":                     {modelFolder{[]string{"1", "a"}, ext4, nil}, false, true},
		"hard links in both cases": {modelFolder{[]string{"a", "A"}, ext4, map[string]string{"A": "a"}}, false, true},
		"NTFS":                     {modelFolder{[]string{"1", ".git"}, ntfs, nil}, true, true},
		"APFS":                     {modelFolder{[]string{"Я"}, apfs, nil}, true, true},
		"case-sensitive APFS":      {modelFolder{[]string{"\u00e9"}, apfsSensitive, nil}, false, true},
		"no letters":               {modelFolder{[]string{"1"}, ntfs, nil}, false, false},
	} {
		if ignores, isKnown := ignoresCase(c.folder); ignores != c.ignores || isKnown != c.isKnown {
			t.Errorf("%s: got %v, %v", name, ignores, isKnown)
		}
	}
}

func TestTwins(t *testing.T) {
	for paths, want := range map[string]string{
		"a.py b.py src/a.py src/b.py": " ",
		"a.py b.py A.py":              "a.py A.py",
		"new/a.py New/b.py":           "new New",
		"notes NOTES/a.txt":           "notes NOTES",
		"caf\u00e9.py CAFE\u0301.py":  "caf\u00e9.py CAFE\u0301.py",
		"straße.py strasse.py":        "straße.py strasse.py",
		"gen/a.py g\u200cen/b.py":     "gen g\u200cen",
		"οδος ΟΔΟΣ":                   "οδος ΟΔΟΣ",
	} {
		if first, second, found := Twins(strings.Fields(paths)); first+" "+second != want || found != (want != " ") {
			t.Errorf("%s: got %q, %q, %v", paths, first, second, found)
		}
	}
}

func TestNamesThatSomeDiskTakesForAReservedFolder(t *testing.T) {
	for name, want := range map[string]string{
		".GIT": ".git", ".g\u200cit": ".git", "GIT~1": ".git", ".\ufb01xpack": StateDir, ".fixpac\u212a .": StateDir, ".github": "",
	} {
		if got := reservedFolder(name); got != want {
			t.Errorf("%+q: got %q, want %q", name, got, want)
		}
	}
}

func TestNamesThatWindowsTakesForOthers(t *testing.T) {
	for _, name := range []string{
		"a.py.", "a.py ", "...", ".. ", "a.py:x", "a.py::$DATA", "gen::$INDEX_ALLOCATION", "a*.py", "a?", "a<", `a"`, "a|b", "a\tb",
		"NUL", "nul.txt", "aux.tar.gz", "Con .py", "COM1", "lpt²", "conin$",
	} {
		if notOnWindows(name) == "" {
			t.Errorf("%q was allowed", name)
		}
	}
	for _, name := range []string{"..", "a.py", " a", ".a", "null", "console.py", "com10", "my.aux", "a~1", "[id].tsx", "a&b%c%"} {
		if reason := notOnWindows(name); reason != "" {
			t.Errorf("%q %s", name, reason)
		}
	}
}

func TestWithoutLongPrefix(t *testing.T) {
	for name, want := range map[string]string{
		`\\?\C:\a`: `C:\a`, `\\?\UNC\host\share\a`: `\\host\share\a`, `\\?\Volume{1}\a`: `\\?\Volume{1}\a`, `C:\a`: `C:\a`,
	} {
		if got := withoutLongPrefix(name); got != want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestIgnoreFilesWhereGitComposesNames(t *testing.T) {
	for _, composes := range []bool{false, true} {
		outer := &ignoreList{settings: git.IgnoreSettings{ComposesNames: composes}}
		list := outer.with("cafe\u0301", "/\u00e9t\u00e9.py\n")
		if got := list.ignores("cafe\u0301/e\u0301te\u0301.py", false); got != composes {
			t.Errorf("with core.precomposeUnicode=%v, ignored is %v", composes, got)
		}
	}
}
