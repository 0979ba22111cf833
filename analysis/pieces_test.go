package analysis_test

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/testenv"
)

var scriptQueries = []string{
	`(call_expression function: (identifier) @f (#match? @f "^[e-g]")) @match`,
	`[(method_definition) (function_declaration) (lexical_declaration) "class"] @match`,
	`(class_body (method_definition) @_a . (method_definition) @match)`,
	`(class_declaration) @match`,
	`((comment) . (function_declaration) @match)`,
}

// teamQueries holds queries of each reach, by language. Some would match the code that is put around a member.
var teamQueries = map[string][]string{
	"python": {
		`(call function: (identifier) @f (#match? @f "^[e-p]")) @match`,
		`[(function_definition) (if_statement) "class"] @match`,
		`(block (function_definition) @_a . (function_definition) @match)`,
		`(class_definition) @match`,
		`(module (import_statement) @match . (_))`,
	},
	"go": {
		`(call_expression function: (selector_expression) @f (#match? @f "Get|Run")) @match`,
		`[(function_declaration) (package_clause) (var_declaration)] @match`,
		`((comment) . (function_declaration) @match)`,
	},
	"javascript": scriptQueries, "typescript": scriptQueries, "tsx": scriptQueries,
}

// compileQueries returns a language's teamQueries, each with one more pattern.
func compileQueries(t testing.TB, language, pattern string) (queries []*analysis.Query) {
	for i, source := range teamQueries[language] {
		query, err := analysis.CompileQuery(analysis.QueryRule{
			ID: fmt.Sprint("TEAM-", i), Language: language, Query: source + pattern, Message: "found @match", Replacement: new("a\nb"),
		})
		if err != nil {
			t.Fatal(err)
		}
		queries = append(queries, query)
	}
	return queries
}

// everyRule returns options for each language with pieces, by its name. They have low limits, so that the gates report much.
func everyRule(t testing.TB) map[string]analysis.Options {
	all := map[string]analysis.Options{}
	for language := range teamQueries {
		all[language] = analysis.Options{
			MaxComplexity: 3, MaxParameters: 2, MaxNesting: 2, MaxFunctionLines: 15, Queries: compileQueries(t, language, ""),
		}
	}
	return all
}

// checkAgainstWhole compares a file's analysis with that of the file in one piece. It reports false
// and compares nothing if the whole does not parse, since the two may then recover differently.
func checkAgainstWhole(t *testing.T, path, src string, opts analysis.Options) bool {
	whole, err := analysis.AnalyzeWhole(path, src, opts)
	if err != nil || whole.Gap != nil || whole.Warnings != nil {
		return false
	}
	cut := analyze(t, path, src, opts)
	if diff := compareResults(whole, cut); diff != "" {
		t.Fatalf("%s: %.2000q (-whole +cut):\n%s", path, src, diff)
	}
	for _, f := range cut.Findings[:min(len(cut.Findings), 50)] {
		want, _ := whole.Ignore(f)
		if got, _ := cut.Ignore(f); got != want {
			t.Fatalf("%s:%d is suppressed by %v, want %v", path, f.Line, got, want)
		}
	}
	return true
}

func TestPiecesChangeNoFinding(t *testing.T) {
	options := everyRule(t)
	random := rand.New(rand.NewPCG(1, 1))
	compared := 0
	for _, file := range sources(t) {
		language := syntax.Detect(file.Name, "").Name
		if language == "python" || teamQueries[language] == nil {
			continue
		}
		src := string(file.Data)
		checkAgainstWhole(t, file.Name, src, options[language])
		for range 60 {
			if edited := randomEdit(random, src, braceDisruptions); checkAgainstWhole(t, file.Name, edited, options[language]) {
				src = edited
				compared++
			}
		}
	}
	if compared < 500 {
		t.Errorf("only %d texts were valid, which tries little", compared)
	}
}

// A query's tree has none of the rewrites for newer syntax, so how much of it is an error depends on the cuts.
func TestScanMatchesAsTheEditorDoesBesideNewerSyntax(t *testing.T) {
	opts := everyRule(t)["typescript"]
	for _, newer := range []string{"type A = keyof readonly B[]", "export default function (a): void"} {
		src := newer + "\n\nfunction f() {\n  g(1)\n}\n\nexport class B {\n  m() { h() }\n\n  n() { eval(a) }\n}\n"
		inEditor := analyze(t, "a.ts", src, opts)
		once := syntax.ParseOnce(syntax.Named("typescript"), src) // the next analysis takes this parse
		if diff := compareResults(inEditor, analyze(t, "a.ts", src, opts)); diff != "" {
			t.Errorf("%s (-editor +scan):\n%s", newer, diff)
		}
		runtime.KeepAlive(once)
	}
}

func TestPiecesChangeNoFindingInInstalledCode(t *testing.T) {
	for name, root := range map[string]func(testing.TB) string{"Go": testenv.GoLibrary, "node_modules": testenv.NodeModules} {
		t.Run(name+"/sample", func(t *testing.T) { checkInstalledCode(t, root(t), 60, 100<<10) })
		t.Run(name+"/whole", func(t *testing.T) {
			testenv.Long(t)
			checkInstalledCode(t, root(t), 1, 1<<20)
		})
	}
}

// checkInstalledCode checks every nth file of Go, JavaScript and TypeScript under root, unless it is longer than maxLength.
func checkInstalledCode(t *testing.T, root string, nth, maxLength int) {
	options := everyRule(t)
	count, compared := 0, 0
	err := fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		lang := syntax.Detect(path, "")
		if err != nil || lang == nil || lang.Name == "python" || teamQueries[lang.Name] == nil || !entry.Type().IsRegular() {
			return err
		}
		count++
		if count%nth != 0 {
			return nil
		}
		src, err := os.ReadFile(filepath.Join(root, path))
		if len(src) <= maxLength && !slices.Contains(src, 0) && checkAgainstWhole(t, path, string(src), options[lang.Name]) {
			compared++
		}
		return err
	})
	if err != nil || compared == 0 {
		t.Fatalf("compared %d files: %v", compared, err)
	}
}

func TestPythonQueriesMatchAsInTheWholeFile(t *testing.T) {
	byPiece := analysis.Options{Queries: compileQueries(t, "python", "")}
	// This pattern is about the root, so its query has to see the whole file.
	byFile := analysis.Options{Queries: compileQueries(t, "python", `((module . (comment) @match) (#eq? @match ""))`)}
	check := func(t *testing.T, files map[string]string) {
		for path, src := range files {
			want, err := analysis.Analyze(path, src, byFile)
			if err != nil || want.Gap != nil || want.Warnings != nil {
				continue
			}
			if diff := compareResults(want, analyze(t, path, src, byPiece)); diff != "" && !isBeyondTheGrammar(t, src) {
				t.Errorf("%s (-whole +cut):\n%s", path, diff)
			}
		}
	}
	check(t, map[string]string{
		"comments.py": "class A:\n    def f(self):\n        a\n        # f's\n\n    # g's\n    def g(self):\n        b\n    # A's\n\nif c:\n  d\n  # if's\n# e's\ne\n",
	})
	t.Run("sample", func(t *testing.T) { check(t, library(t, 60)) })
	t.Run("whole", func(t *testing.T) {
		testenv.Long(t)
		check(t, library(t, 1))
	})
}

// isBeyondTheGrammar reports whether tree-sitter finds an error in valid Python. In one piece that can hide more matches.
func isBeyondTheGrammar(t *testing.T, src string) bool {
	found := runQuery(t, analysis.QueryRule{Query: "(ERROR) @match"}, src).Findings
	return slices.ContainsFunc(found, func(f analysis.Finding) bool { return f.Rule == "TEAM-1" })
}

func TestQueryDoesNotRunOnGeneratedFile(t *testing.T) {
	query, err := analysis.CompileQuery(analysis.QueryRule{ID: "T", Language: "javascript", Message: "m", Query: `(array (_) @a (_) @b (_) @c (_) @d (string))`})
	if err != nil {
		t.Fatal(err)
	}
	opts := analysis.Options{Queries: []*analysis.Query{query}}
	wild := "a = [\n" + strings.Repeat("1,\n", 2000) + "]\n"
	generated := analyze(t, "a.js", "// @generated\n"+wild, opts)
	if generated.Warnings != nil {
		t.Errorf("a file that is not checked has the warnings %q", generated.Warnings)
	}
	written, err := generated.Update(wild)
	if err != nil {
		t.Fatal(err)
	}
	if len(written.Warnings) != 1 {
		t.Errorf("without its header it has the warnings %q", written.Warnings)
	}
}

func TestQueryThatIsCutOffInOnePieceHasNoFindings(t *testing.T) {
	const tame = "a = [1, 2, 3, 4, 'b']\n\n"
	wild := tame + "c = [" + strings.Repeat("1, ", 2000) + "]\n"
	result := runQuery(t, analysis.QueryRule{Query: `(list (_) @a (_) @b (_) @c (_) @d (string))`}, tame+"c = 1\n")
	first := result
	for _, src := range []string{wild, wild + "\nd = 1\n", tame + "c = 2\n"} {
		var err error
		result, err = result.Update(src)
		if isCutOff := len(src) >= len(wild); err != nil || (len(result.Warnings) == 1) != isCutOff || (len(result.Findings) == 0) != isCutOff {
			t.Fatalf("%v, with the warnings %q and %d findings", err, result.Warnings, len(result.Findings))
		}
	}
	if again, _ := first.Update(tame + "c = 3\n"); len(again.Findings) != 1 {
		t.Errorf("an earlier result has changed, and gives %v", again.Findings)
	}
}
