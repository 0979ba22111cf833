package server_test

import (
	"os"
	"path/filepath"
	"testing"
)

const httpOff = "[modes]\n\"PY-S101\" = \"off\"\n"

func TestNoRoot(t *testing.T) {
	e := start(t, "-- a.py --\n"+api, set("rootUri", nil), set("workspaceFolders", nil))
	e.openText("untitled:Untitled-1", "python", api)
	e.open("a.py")
	for _, name := range []string{"untitled:Untitled-1", "a.py"} {
		equal(t, "codes of "+name, e.codes(name), apiCodes)
		e.choose(e.action(name, "requests.get", thePack))
		equal(t, name, e.text(name), fixedAPI)
		result := e.run("applyPatch", object{"uri": e.uri(name), "patch": "@@ def fetch\n+    pass\n"})
		holds(t, name+" after "+result.Message, e.text(name), "def fetch(url):\n    pass\n")
	}
	if _, err := os.Stat(e.path(".fixpack")); err == nil {
		t.Error("a stray file's folder was given a journal")
	}
	equal(t, "messages", e.messages(), nil)
}

func TestUntitledBufferFollowsTheWorkspacesPolicy(t *testing.T) {
	e := start(t, "-- policy.toml --\n"+httpOff)
	e.openText("untitled:Untitled-1", "python", api)
	equal(t, "codes", e.codes("untitled:Untitled-1"), "PY-S201-SUBPROCESS-CHECK")
	e.choose(e.action("untitled:Untitled-1", "subprocess.run", "check=True"))
	equal(t, "receipts", len(e.receipts()), 0)
}

func TestSeveralRoots(t *testing.T) {
	e := connect(t, project(t, "-- one/policy.toml --\n"+httpOff+"-- two/policy.toml --\n[modes]\n\"PY-S201\" = \"off\"\n"))
	one, two := object{"uri": e.uri("one"), "name": "one"}, object{"uri": e.uri("two"), "name": "two"}
	e.initialize(set("workspaceFolders", []object{one}))
	e.openText("one/src/a.py", "python", api)
	e.openText("two/src/a.py", "python", api)
	equal(t, "codes in one", e.codes("one/src/a.py"), "PY-S201-SUBPROCESS-CHECK")
	equal(t, "codes outside the workspace", e.codes("two/src/a.py"), apiCodes)

	e.notify("workspace/didChangeWorkspaceFolders", object{"event": object{"added": []object{two}, "removed": []object{}}})
	equal(t, "codes in two", e.codes("two/src/a.py"), "PY-S101-UNSAFE-HTTP")
	e.run("applyPatch", object{"uri": e.uri("two"), "patch": "*** Begin Patch\n*** Add File: new.txt\n+new\n*** End Patch\n"})
	equal(t, "the new file", []string{e.disk("one/new.txt"), e.disk("two/new.txt")}, []string{"(missing)", "new\n"})
}

func TestRootIsTheRepositoryAroundTheFolder(t *testing.T) {
	e := connect(t, filepath.Join(project(t, "-- .git/HEAD --\n-- policy.toml --\n"+httpOff+"-- src/a.py --\n"+api), "src"))
	e.initialize()
	e.open("a.py")
	equal(t, "codes", e.codes("a.py"), "PY-S201-SUBPROCESS-CHECK")
}

func TestBrokenPolicyLeavesTheLastGoodOneInForce(t *testing.T) {
	const broken = "[modes]\n\"PY-S101\" = \"of\"\n"
	e := startAPI(t, "-- policy.toml --\n"+httpOff, pushing)
	e.awaitPush("api.py", "PY-S201-SUBPROCESS-CHECK")
	e.write("policy.toml", broken)
	e.awaitMessage("policy.toml:2")
	e.awaitPush("policy.toml", "policy")
	e.replace("api.py", "url", "link")
	e.awaitPush("api.py", "PY-S201-SUBPROCESS-CHECK")

	e.write("policy.toml", "")
	e.awaitPush("policy.toml", "")
	e.awaitPush("api.py", apiCodes)
	equal(t, "messages", len(e.messages()), 1)
}

func TestPolicyIsCheckedAsItIsTyped(t *testing.T) {
	e := start(t, "-- policy.toml --\n[scoring]\nalpha = 0.7\n-- other.toml --\n[scoring]\nalpha = \"no\"\n")
	e.open("policy.toml", "other.toml")
	equal(t, "codes", e.codes("policy.toml")+e.codes("other.toml"), "")

	e.replace("policy.toml", "0.7", "\"much\"\nbetta = 0.3")
	found := e.diagnostics("policy.toml")
	if len(found) != 2 {
		t.Fatalf("the diagnostics are %v", found)
	}
	equal(t, "the error", []int{found[0].Range.Start.Line, found[0].Severity}, []int{1, 1})
	equal(t, "the warning", []int{found[1].Range.Start.Line, found[1].Severity}, []int{2, 2})
	holds(t, "the warning", found[1].Message, "beta")
}

func TestSettings(t *testing.T) {
	e := connect(t, project(t, "-- team/rules.toml --\n"+httpOff+"-- api.py --\n"+api))
	e.section = object{"policy": "team/rules.toml", "path": "the plugin's own setting"}
	e.initialize(set("capabilities.workspace.configuration", true), setting("fixOnSave", true))
	e.open("api.py")
	e.await("the named policy", func() bool { return e.codes("api.py") == "PY-S201-SUBPROCESS-CHECK" })

	configure := func(section object) {
		e.notify("workspace/didChangeConfiguration", object{"settings": object{"fixpack": section}})
	}
	configure(object{"policy": "", "languages": object{"python": false}})
	equal(t, "codes with Python off", e.codes("api.py"), "")
	equal(t, "messages", e.messages(), nil)

	configure(object{"patchFormat": "v5", "logLevel": "debug"})
	equal(t, "messages", e.messages(), []string{`fixpack: the setting patchFormat must be "v4a" or "compact", not "v5".`})
	equal(t, "edits on save, as the initialization options ask", len(e.willSave("api.py", manualSave)), 2)
}

func TestLanguageComesFromTheNameOrElseTheClient(t *testing.T) {
	e := start(t, "")
	for _, c := range []struct{ name, language, text, codes string }{
		{"a.py", "plaintext", "eval(x)\n", "PY-Q203-EVAL-EXEC"},
		{"SConstruct", "python", "eval(x)\n", "PY-Q203-EVAL-EXEC"},
		{"tool", "", "#!/usr/bin/env python3\neval(x)\n", "PY-Q203-EVAL-EXEC"},
		{"untitled:2", "typescriptreact", "eval(<a/>)\n", "JS-Q203-EVAL"},
		{"untitled:3", "yaml.ansible", "a: 1\na: 2\n", "YAML-E101-DUPLICATE-KEY"},
		{"notes.txt", "plaintext", "eval(x)\n", ""},
	} {
		e.openText(c.name, c.language, c.text)
		equal(t, "codes of "+c.name, e.codes(c.name), c.codes)
	}
}
