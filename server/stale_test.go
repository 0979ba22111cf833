package server_test

import (
	"strings"
	"testing"
)

const (
	twinBody = "(url):\n    subprocess.run([\"sync\"])\n    return requests.get(url)\n"
	fetch    = "def fetch" + twinBody
	twin     = "def twin" + twinBody
	imports  = "import subprocess\n\nimport requests\n\n\n"
)

func fixed(function string) string {
	return strings.NewReplacer(`"])`, `"], check=True)`, "get(url)", "get(url, timeout=10)").Replace(function)
}

func TestStaleActionFollowsItsCode(t *testing.T) {
	for name, above := range map[string]string{
		"comments":     "# one\n# two 😀\n",
		"a look-alike": twin + "\n\n",
	} {
		t.Run(name, func(t *testing.T) {
			inBothFormats(t, func(t *testing.T, format option) {
				e := startAPI(t, "", format)
				a := e.action("api.py", "requests.get", thePack)
				e.replace("api.py", "def fetch", above+"def fetch")
				e.choose(a)
				equal(t, "the text", e.text("api.py"), imports+above+fixed(fetch))
			})
		})
	}
}

func TestStalePackFixesOnlyWhatItOffered(t *testing.T) {
	inBothFormats(t, func(t *testing.T, format option) {
		e := startAPI(t, "", format)
		a := e.action("api.py", "requests.get", thePack)
		e.replace("api.py", "    return", "    requests.post(url)\n    return")
		e.choose(a)
		equal(t, "the text", e.text("api.py"), strings.Replace(fixedAPI, "    return", "    requests.post(url)\n    return", 1))
	})
}

func TestStaleActionLeavesALookAlikeAlone(t *testing.T) {
	const call = "    requests.get(url)\n"
	for name, c := range map[string]struct{ text, deleted string }{
		"another function":        {fetch + "\n\n" + twin, fetch + "\n\n"},
		"a namesake":              {fetch + "\n\n" + fetch, fetch + "\n\n"},
		"a method":                {fetch + "\n\nclass A:\n    def fetch(url):\n        return requests.get(url)\n", fetch + "\n\n"},
		"the function's own line": {"def fetch(url):\n" + call + call, call},
	} {
		t.Run(name, func(t *testing.T) {
			inBothFormats(t, func(t *testing.T, format option) {
				e := start(t, "", format)
				e.openText("a.py", "python", imports+c.text)
				offered := e.actions("a.py", "requests.get", "quickfix")
				e.replace("a.py", c.deleted, "")
				refusals := 0
				for _, a := range offered {
					if a.Command != nil {
						continue
					}
					refusals++
					if resolved, err := e.resolve(a); err == nil {
						t.Errorf("%q was resolved to %+v", a.Title, resolved.Edit)
					}
				}
				equal(t, "refusals: the pack, the fix, two ignores, turn off, everywhere", refusals, 6)
				equal(t, "messages", len(e.messages()), refusals)
				holds(t, "the message", e.messages()[0], "nothing was edited")
			})
		})
	}
}

func TestActionOfAClosedDocumentFails(t *testing.T) {
	e := startAPI(t, "")
	a := e.action("api.py", "requests.get", thePack)
	e.close("api.py")
	if _, err := e.resolve(a); err == nil {
		t.Error("it was resolved")
	}
	e.awaitMessage("is not open")
}
