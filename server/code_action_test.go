package server_test

import (
	"strings"
	"testing"
)

func TestTheGenericFixAllMakesOnlySafeFixes(t *testing.T) {
	for only, want := range map[string]string{"source": api, "source.fixAll": api, "source.fixAll.fixpack": fixedAPI} {
		for _, capability := range []option{func(object) {}, notResolving} {
			e := startAPI(t, "", capability)
			e.replace("api.py", "get(url)", "get(url) ")
			actions := e.actions("api.py", "", only)
			if len(actions) != 1 {
				t.Fatalf("%s gave %q", only, titles(actions))
			}
			e.choose(actions[0])
			equal(t, "the text after "+only, e.text("api.py"), want)
			equal(t, "actions left for "+only, titles(e.actions("api.py", "", only)), nil)
		}
	}
}

func TestAClientWithoutActionLiteralsGetsCommands(t *testing.T) {
	for words, want := range map[string]string{
		thePack:        fixedAPI,
		"Fix all":      fixedAPI,
		"on this line": strings.Replace(api, "    return", "    # fixpack: ignore[PY-S101]\n    return", 1),
		"Skip":         api,
	} {
		e := startAPI(t, "", set("capabilities.textDocument.codeAction", nil))
		equal(t, "the capability", e.capabilities["codeActionProvider"], any(true))
		var commands []lspCommand
		e.call("textDocument/codeAction", with(e.about("api.py"), object{
			"range": e.find("api.py", "requests.get"), "context": object{"diagnostics": []any{}},
		}), &commands)
		ran := 0
		for _, c := range commands {
			if strings.Contains(c.Title, words) {
				ran++
				equal(t, c.Title+" succeeds", e.click(c).Success, true)
			}
		}
		equal(t, "commands with "+words, ran, 1)
		equal(t, "the text after "+words, e.text("api.py"), want)
	}
}
