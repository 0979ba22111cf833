package text_test

import (
	"testing"

	"github.com/fixpack/fixpack/internal/text"
)

func TestShellWords(t *testing.T) {
	for word, want := range map[string][3]string{
		"src/a.py":   {"src/a.py", "src/a.py", "src/a.py"},
		`C:\A~1\b`:   {`'C:\A~1\b'`, `C:\A~1\b`, `C:\A~1\b`},
		"":           {`''`, `""`, `""`},
		"a,b":        {"a,b", `"a,b"`, `"a,b"`},
		"it's a&b":   {`'it'\''s a&b'`, `"it's a&b"`, `"it's a&b"`},
		"$id.tsx":    {`'$id.tsx'`, "\"`$id.tsx\"", `"$id.tsx"`},
		"a%PATH%b c": {`'a%PATH%b c'`, `"a%PATH%b c"`, `"a"^%"PATH"^%"b c"`},
		`a b\`:       {`'a b\'`, `"a b\"`, `"a b\\"`},
		"a”;b":       {"'a”;b'", "\"a`”;b\"", `"a”;b"`},
	} {
		if got := [3]string{text.POSIX.Word(word), text.PowerShell.Word(word), text.Cmd.Word(word)}; got != want {
			t.Errorf("%s: got %s, want %s", word, got, want)
		}
	}
}

func TestShellOnWindows(t *testing.T) {
	for want, env := range map[text.Shell]map[string]string{
		text.POSIX:      {"MSYSTEM": "MINGW64", "PROMPT": "$P$G"},
		text.Cmd:        {"PROMPT": "$P$G"},
		text.PowerShell: {},
	} {
		if got := text.ShellOnWindows(func(name string) string { return env[name] }); got != want {
			t.Errorf("%v: got %v, want %v", env, got, want)
		}
	}
}
