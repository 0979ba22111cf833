package testenv

import (
	"os"
	"path/filepath"
	"testing"
)

// NodeModules returns the folder in which the eslint on PATH is installed, with typescript-eslint beside it.
func NodeModules(t testing.TB) string {
	t.Helper()
	script, err := filepath.EvalSymlinks(Tool(t, "eslint"))
	if err != nil {
		t.Fatal(err)
	}
	modules := filepath.Join(script, "..", "..", "..") // from node_modules/eslint/bin/eslint.js
	if _, err := os.Stat(filepath.Join(modules, "typescript-eslint")); err != nil {
		if ToolsAreRequired() {
			t.Fatalf("typescript-eslint is required beside eslint: %v", err)
		}
		t.Skip("needs typescript-eslint beside eslint")
	}
	return modules
}

// LinkNodeModules lets the project at root import ESLint and typescript-eslint, through a link to [NodeModules].
func LinkNodeModules(t testing.TB, root string) {
	t.Helper()
	Symlink(t, NodeModules(t), filepath.Join(root, "node_modules"))
}
