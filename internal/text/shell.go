package text

import "strings"

// ShellWord returns s as one word of a POSIX shell's command line.
func ShellWord(s string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:@,"
	if s != "" && strings.Trim(s, plain) == "" {
		return s
	}
	if OneLine(s) != s { // only $'...' has escapes for what cannot be printed
		return "$'" + strings.ReplaceAll(strings.TrimSuffix(GitPath(s)[1:], `"`), "'", `\'`) + "'"
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}
