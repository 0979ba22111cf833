package linter

import "testing"

// Otherwise --select and --new-since would pass a file that the tool has not checked at all.
func TestEveryKnownToolNamesItsSyntaxErrors(t *testing.T) {
	for name, a := range knownTools {
		if len(a.syntaxErrors) == 0 {
			t.Errorf("the adapter of %s has no syntaxErrors", name)
		}
	}
}
