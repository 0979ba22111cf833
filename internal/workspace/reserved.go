package workspace

import (
	"fmt"
	"strings"

	"github.com/fixpack/fixpack/internal/lazy"
	"github.com/fixpack/fixpack/internal/text"
)

// reservedFolder returns ".git" or ".fixpack" if some file system takes name for it.
// Windows drops trailing dots, spaces and stream names, and knows short names.
func reservedFolder(name string) string {
	name, _, _ = strings.Cut(name, ":")
	switch strings.TrimRight(text.Folded(name), ". ") {
	case ".git", "git~1":
		return ".git"
	case StateDir, "fixpac~1":
		return StateDir
	}
	return ""
}

// deviceName matches the names that Windows keeps for devices. Before Windows 11 that holds with any extension, as in aux.py.
var deviceName = lazy.Regexp(`(?i)^(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[1-9¹²³]) *(?:\.|$)`)

// notOnWindows says why Windows would take one name in a path for another file, a part of a file or
// a device, or would refuse it. The words go on from the path. They are "" for a name that is fine.
func notOnWindows(name string) string {
	forbidden := strings.IndexFunc(name, func(r rune) bool { return r < ' ' || strings.ContainsRune(`<>:"|?*`, r) })
	switch {
	case name == "..":
		return ""
	case forbidden >= 0:
		return fmt.Sprintf("has %q in a name, which Windows does not allow", name[forbidden])
	case strings.TrimRight(name, ". ") != name:
		return "has a name that ends in a dot or a space, which Windows would drop"
	case deviceName().MatchString(name):
		return fmt.Sprintf("has the name %s, which Windows keeps for a device", name)
	}
	return ""
}

// withoutLongPrefix removes the \\?\ by which some programs on Windows mark a path that may be long.
func withoutLongPrefix(name string) string {
	if share, ok := strings.CutPrefix(name, `\\?\UNC\`); ok {
		return `\\` + share
	}
	if rest, ok := strings.CutPrefix(name, `\\?\`); ok && strings.Index(rest, `:\`) == 1 {
		return rest
	}
	return name
}
