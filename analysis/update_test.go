package analysis_test

import (
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

// disruptions are insertions whose effect reaches beyond their own line.
var disruptions = []string{
	"\n", "\r\n", "\r", "\n\n\n\n", " ", "    ", "\t", "\f", "\\\n", "😀", "é", "\xe9", text.BOM,
	"(", ")", "[", "{", "}", ":", ";", "#", `"`, `"""`, "'''", `f"{`, "@", "else:\n",
	"import requests\n", "import other as requests\n", "from subprocess import *\n", "import ast\n",
	"eval = None\n", "global requests\n", "logger = logging.getLogger()\n", "print(done.returncode)\n",
	"class Box:\n", "def f(print):\n", "    def method(self):\n", "    eval(x)\n", "if __name__ == '__main__':\n",
	"#!/usr/bin/env python\n", "  # noqa", "# fixpack: ignore[PY-S101]\n", "# fixpack: ignore-file[PY-Q203]\n", "# isort: off\n",
	"# ruff: disable[S307]\n", "    # ruff: disable[S307]\n", "# ruff: enable[S307]\n", "# ruff: ignore[S307]\n", "    # pylint: disable=all\n", "# fmt: off\n",
	"  # fixpack: ignore[PY-S999, IGN]", "# fixpack: ignore-file[RUFF-F401] -- why\n",
}

// braceDisruptions are the same for Go, JavaScript and TypeScript.
var braceDisruptions = []string{
	"\n", "\r\n", "\r", "\n\n", "😀", text.BOM, "(", ")", "[", "{", "}", "}\n\n", ";", `"`, "`", "${", "/", "/*", "*/", "//", "<", "<a>", "</a>", "@d\n", "else ",
	"// fixpack: ignore[JS, GO, TEAM]\n", " // fixpack: ignore[JS, GO, TEAM]", "// fixpack: ignore-file[JS-S101]\n", "// @generated\n",
	"class Box {\n", "\n  m(request) { fetch(request); eval(a) }\n\n", "\nconst fetch = 1;\n\n", "\nvar window, AbortSignal;\n\n",
	"import get from 'node-fetch';\n", "\nget(url);\n\n", "\nconst url = new Request(a);\n\n",
	"/* eslint-disable */", "/* eslint-enable */", " // eslint-disable-next-line\n",
	"package p\n", "import \"net/http\"\n", "import \"os/exec\"\n", "import \"time\"\n", "\nvar time int\n\n", "//nolint\n", " // #nosec",
	"\nvar client = &http.Client{}\n\n", "\nfunc a() { client.Get(url) }\n\n", "\nfunc b() { client.Timeout = 1 }\n\n", "\nfunc c() { shared = nil }\n\n",
	"\nvar cmd = exec.Command(a)\n\n", "\nfunc d() { cmd.Run() }\n\n", "\nfunc e() { http.DefaultClient = nil }\n\n",
}

// sources returns the source files of every case.
func sources(t testing.TB) (files []txtar.File) {
	names, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range archive.Files {
			// A file with no extension would lose its language with its shebang.
			if !isExpectation(file.Name) && file.Name != "options.json" && filepath.Ext(file.Name) != "" {
				files = append(files, txtar.File{Name: file.Name, Data: []byte(invisibles.Replace(string(file.Data)))})
			}
		}
	}
	return files
}

// randomEdit inserts, deletes or copies text, at the start of a line half of the time.
func randomEdit(random *rand.Rand, src string, disruptions []string) string {
	place := func() int {
		at := random.IntN(len(src) + 1)
		if random.IntN(2) == 0 {
			return text.LineStart(src, at)
		}
		return at
	}
	at := place()
	switch random.IntN(5) {
	case 0:
		return src[:at] + src[min(len(src), at+1+random.IntN(40)):]
	case 1:
		return src[:at] + src[text.NextLine(src, at):]
	case 2:
		from := place()
		return src[:at] + src[from:min(len(src), from+random.IntN(200))] + src[at:]
	}
	return src[:at] + disruptions[random.IntN(len(disruptions))] + src[at:]
}

func TestUpdateEqualsFreshAnalysis(t *testing.T) {
	byLanguage := map[string][]txtar.File{}
	for _, file := range sources(t) {
		name := syntax.Detect(file.Name, "").Name
		if teamQueries[name] == nil {
			name = "others"
		}
		byLanguage[name] = append(byLanguage[name], file)
	}
	for name, files := range byLanguage {
		t.Run(name, func(t *testing.T) {
			insertions, seeds := braceDisruptions, uint64(40)
			if name == "python" || name == "others" {
				insertions, seeds = disruptions, 200
			}
			withQueries := analysis.Options{Queries: compileQueries(t, name, "")}
			for seed := range seeds {
				var opts analysis.Options
				if seed%2 == 0 {
					opts = withQueries
				}
				checkEdits(t, rand.New(rand.NewPCG(seed, 0)), files, insertions, opts)
			}
		})
	}
}

// checkEdits makes random edits to one or two of the files, and checks the update after each.
func checkEdits(t *testing.T, random *rand.Rand, files []txtar.File, insertions []string, opts analysis.Options) {
	file, other := files[random.IntN(len(files))], files[random.IntN(len(files))]
	history := []string{string(file.Data)}
	if strings.HasSuffix(other.Name, filepath.Ext(file.Name)) {
		history[0] += string(other.Data)
	}
	result := analyze(t, file.Name, history[0], opts)
	for range 25 {
		src := randomEdit(random, history[len(history)-1], insertions)
		if random.IntN(3) == 0 {
			// Undoing leads back out of syntax errors.
			src = history[random.IntN(len(history))]
		}
		history = append(history, src)
		result = checkUpdate(t, result, file.Name, history[len(history)-2], src, opts)
	}
}

func checkUpdate(t *testing.T, old *analysis.Result, path, before, after string, opts analysis.Options) *analysis.Result {
	fresh := analyze(t, path, after, opts) // first, or it would share the updated parse
	updated, err := old.Update(after)
	if err != nil {
		t.Fatal(err)
	}
	if diff := compareResults(fresh, updated); diff != "" {
		t.Fatalf("%s from %q to %q (-fresh +updated):\n%s", path, before, after, diff)
	}
	return updated
}

func compareResults(want, got *analysis.Result) string {
	if reflect.DeepEqual(want.Findings, got.Findings) { // which is far quicker
		return cmp.Diff(want.Gap, got.Gap) + cmp.Diff(want.Warnings, got.Warnings)
	}
	return cmp.Diff(want.Findings, got.Findings)
}

func FuzzUpdate(f *testing.F) {
	for _, file := range sources(f) {
		f.Add(file.Name, string(file.Data), uint(20), uint(3), "(\n")
	}
	f.Fuzz(func(t *testing.T, path, src string, at, length uint, typed string) {
		result, err := analysis.Analyze(path, src, analysis.Options{})
		if err != nil || text.IsBinary(typed) || filepath.Ext(path) == "" {
			return
		}
		for _, finding := range result.Findings {
			result.Ignore(finding)
			if finding.Fix != nil {
				checkUpdate(t, result, path, src, text.Apply(src, finding.Fix.Edits), analysis.Options{})
			}
		}
		at %= uint(len(src) + 1)
		checkUpdate(t, result, path, src, src[:at]+typed+src[min(uint(len(src)), at+length%64):], analysis.Options{})
	})
}
