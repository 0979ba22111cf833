package agentsetup

import (
	"strings"
	"testing"
)

// FuzzMerge gives a text to the merger of every file. Each must refuse it, or keep all of it and have nothing to add a second time.
func FuzzMerge(f *testing.F) {
	for _, seed := range []string{
		"", "{}", "{ /* a */ }", "{ // a\n}", `{"a":1}`, "{\r\n\t\"a\": 1, // b\r\n}", "{\n\"a\": 1 // b\n} // c",
		`{"hooks": {"Stop": [{}], "stop": [1,], "AfterTool": []}, "hooks": {}}`, `{"mcpServers": {"a": {}}}`, `{"hooks": null}`, "[]",
		"lint-cmd:", "lint-cmd: # a\nb: 1", "lint-cmd: []", "lint-cmd: 'go: a' # b", "lint-cmd:\n- 'go: a'", "a: |\n  b", "a: 1\n...\n", "{a: 1}",
		"[mcp_servers.a]\ncommand = 'a'", "mcp_servers = {}", "# Title\r\n\r\ntext",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, src string) {
		for _, a := range agents {
			for _, file := range a.files {
				merged, err := file.merge(src)
				if err != nil {
					continue
				}
				if !strings.Contains(merged, "fixpack") && !strings.Contains(src, `\`) || !keeps(merged, src) {
					t.Fatalf("%s: %q became %q", file.path, src, merged)
				}
				if again, err := file.merge(merged); err != nil || again != merged {
					t.Fatalf("%s: %q became %q, and then %q, %v", file.path, src, merged, again, err)
				}
			}
		}
	})
}

// keeps reports whether merged has every byte of src but its spaces, in order.
func keeps(merged, src string) bool {
	for _, b := range []byte(strings.ReplaceAll(src, " ", "")) {
		i := strings.IndexByte(merged, b)
		if i < 0 {
			return false
		}
		merged = merged[i+1:]
	}
	return true
}
