package patch_test

import (
	"testing"

	"github.com/fixpack/fixpack/patch"
)

func replaceBody(line string) error {
	block := "a.txt\n<<<<<<< SEARCH\nstart()\nwork()\nend()\n=======\nstart()\n" + line + "\nend()\n>>>>>>> REPLACE\n"
	_, err := tree{"a.txt": "start()\nwork()\nend()\n"}.apply(block, patch.Options{})
	return err
}

func TestPlaceholdersAreRefused(t *testing.T) {
	for _, line := range []string{
		"# ... existing code ...", "// ... rest of the function", "  /* ...existing code... */", "<!-- ... other items ... -->",
		"{/* ... existing JSX ... */}", "// …", "# ...", "-- rest of the query unchanged", "// Rest of the code remains the same",
		"# (existing implementation)", "// existing code here", "# [rest of file unchanged]", "// keep existing imports", "// other methods...",
		"# code omitted for brevity", "// unchanged", "// remaining code", "# same as before", "... existing code ...", "[... rest of the file ...]",
		"pass  # existing code", "run(/* ... existing args ... */)", "// ... 기존 코드 ...",
	} {
		if err := replaceBody(line); codeOf(err) != patch.Placeholder {
			t.Errorf("%q gave %v", line, err)
		}
	}
}

func TestOtherCommentsAreWritten(t *testing.T) {
	for _, line := range []string{
		"# Reuse the existing connection.", "// Wait for the server...", "# The rest of the line is the value.", "// Existing users keep their plan.",
		"x = 1  # unchanged", `print("# ... existing code ...")`, "f(...rest)", "...other,", "# ... and then retry once.", "[other]", "Loading...",
	} {
		if err := replaceBody(line); err != nil {
			t.Errorf("%q gave %v", line, err)
		}
	}
}

func TestPlaceholderInAFileThatIsReplaced(t *testing.T) {
	rewrite := "*** Begin Patch\n*** Delete File: a.txt\n*** Add File: a.txt\n+first()\n+# ... existing code ...\n*** End Patch\n"
	if _, err := (tree{"a.txt": "work()\n"}).apply(rewrite, patch.Options{}); codeOf(err) != patch.Placeholder {
		t.Errorf("got %v", err)
	}
}
