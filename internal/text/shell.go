package text

import (
	"fmt"
	"strings"
	"unicode"
)

// A Shell is a kind of command interpreter. Each has its own rules for quotes.
type Shell int

// The shells for which a command can be written.
const (
	POSIX Shell = iota
	PowerShell
	Cmd
)

// ShellOnWindows tells from a process's environment which shell started it.
func ShellOnWindows(getenv func(string) string) Shell {
	switch {
	case getenv("MSYSTEM") != "" || strings.HasSuffix(strings.TrimSuffix(getenv("SHELL"), ".exe"), "/bash"):
		return POSIX // Git Bash, MSYS2 or Cygwin
	case getenv("PROMPT") != "": // only cmd.exe sets it
		return Cmd
	}
	return PowerShell
}

// alwaysPlain holds the characters that no shell gives a meaning.
const alwaysPlain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:"

// Word returns s as one word of the shell's command line.
func (sh Shell) Word(s string) string {
	switch {
	case sh == POSIX:
		return posixWord(s)
	case s != "" && strings.Trim(s, alwaysPlain+`\~`) == "" && s[0] != '~':
		return s
	case s != "" && OneLine(s) == s && !strings.ContainsAny(s, "\"“”„$`%") && !strings.HasSuffix(s, `\`):
		// Both shells read this alike, which helps where one was started from the other.
		return `"` + s + `"`
	case sh == PowerShell:
		return powerShellWord(s)
	}
	// At cmd.exe's prompt, only a caret outside the quotes keeps %NAME% from being replaced.
	parts := strings.Split(OneLine(s), "%")
	for i, part := range parts {
		parts[i] = CmdQuote(part)
	}
	return strings.ReplaceAll(strings.Join(parts, "^%"), `^%""^%`, "^%^%")
}

// Comment returns the words that end a command line with a remark.
func (sh Shell) Comment(remark string) string {
	if sh == Cmd {
		return "& rem " + remark
	}
	return "# " + remark
}

// ChangeFolder returns the command that makes dir the working directory.
func (sh Shell) ChangeFolder(dir string) string {
	if sh == Cmd {
		return "cd /d " + sh.Word(dir) // without /d, it stays on its drive
	}
	return "cd " + sh.Word(dir)
}

func posixWord(s string) string {
	if s != "" && strings.Trim(s, alwaysPlain+"@,") == "" {
		return s
	}
	if OneLine(s) != s { // only $'...' has escapes for what cannot be printed
		return "$'" + strings.ReplaceAll(strings.TrimSuffix(GitPath(s)[1:], `"`), "'", `\'`) + "'"
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}

func powerShellWord(s string) string {
	var quoted strings.Builder
	for _, r := range s {
		switch {
		case strings.ContainsRune("\"“”„$`", r): // PowerShell takes curly quotes for straight ones
			quoted.WriteString("`" + string(r))
		case unicode.IsControl(r):
			fmt.Fprintf(&quoted, "$([char]%d)", r)
		default:
			quoted.WriteRune(r)
		}
	}
	return `"` + quoted.String() + `"`
}

// CmdQuote puts s in quotes, inside which cmd.exe gives a meaning to nothing but %. A quote in s is doubled,
// since cmd.exe does not know \". Backslashes before a quote are doubled too, for the program that gets the word.
func CmdQuote(s string) string {
	var quoted strings.Builder
	for part := range strings.SplitSeq(s, `"`) {
		backslashes := part[len(strings.TrimRight(part, `\`)):]
		quoted.WriteString(`"` + part + backslashes + `"`)
	}
	return quoted.String()
}
