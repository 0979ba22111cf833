package workspace

import (
	"path/filepath"
	"strings"
)

// IsLibrary reports whether the file at the absolute path name is installed
// code, such as go-to-definition opens: a package in an environment, a module
// cache, a language's standard library. Unlike [Root.Excluded] it needs no
// root, and looks upwards as far as the nearest git repository.
func IsLibrary(name string) bool {
	for dir := filepath.Dir(name); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if holdsInstalledCode(dir) {
			return true
		}
		if exists(filepath.Join(dir, ".git")) {
			break
		}
	}
	return false
}

func holdsInstalledCode(dir string) bool {
	slashed := filepath.ToSlash(dir)
	for _, suffix := range []string{
		"/site-packages", "/dist-packages", "/node_modules", "/typeshed-fallback",
		"/.cargo/registry", "/lib/rustlib", "/.m2/repository", "/usr/include", "/usr/local/include",
	} {
		if strings.HasSuffix(slashed, suffix) {
			return true
		}
	}
	has := func(name string) bool { return exists(filepath.Join(dir, name)) }
	switch {
	case strings.HasSuffix(slashed, "/pkg/mod"):
		return has("cache")
	case strings.Contains(slashed, "/lib/python") || filepath.Base(dir) == "Lib":
		return has("os.py")
	case filepath.Base(dir) == "src":
		return has("../VERSION") && has("../pkg/tool") // GOROOT
	}
	return false
}
