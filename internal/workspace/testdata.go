package workspace

import (
	"path"
	"slices"
	"strings"
)

// The names of folders below are in lower case, with "_" for "-".
var (
	// testDataFolders hold test data wherever they stand, also as the last words
	// of a longer name (parser_fixtures) and between underscores (__fixtures__).
	// "snapshots" needs the underscores, since a program may well have a package of that name.
	testDataFolders = []string{"testdata", "test_data", "testfiles", "test_files", "golden_files", "snapshots__"}
	// fixtureFolders are like testDataFolders, but programs use these words too.
	fixtureFolders = []string{"fixtures", "fixture", "golden", "goldens"}
	// dataFolders are ordinary words, which mean test data only near a folder of tests.
	dataFolders = []string{
		"resources", "snapshots", "baselines", "expected", "corpus", "cassettes", "samples", "inputs", "outputs",
		"input", "output", "files", "assets", "cases",
	}
	testFolders = []string{"test", "tests", "__tests__", "testing", "spec", "specs", "e2e"}
	// testDataMarks stand before a file's extension, as in report.golden.md.
	testDataMarks = []string{".golden", ".expected", ".approved", ".verified", ".snap"}
)

// IsTestData reports whether the file or folder at rel is named as test data is:
// the inputs and expected outputs of tests, whose bytes must stay as they are.
// It judges the last name in rel, so it is false for testdata/a.py.
func (r *Root) IsTestData(rel string, isDir bool) bool {
	name := normalName(rel)
	if !isDir {
		return slices.Contains(testDataMarks, path.Ext(strings.TrimSuffix(name, path.Ext(name))))
	}
	// Python's own tests have tokenizedata and xmltestdata.
	endsInData := strings.HasSuffix(name, "data") && !strings.HasSuffix(name, "metadata")
	holdsData := endsInData || slices.Contains(dataFolders, name)
	if holdsData && isNearTests(rel) {
		return true
	}
	return endsInWord(name, testDataFolders) || endsInWord(name, fixtureFolders) && !r.isProgramPackage(rel)
}

// IsTest reports whether the file at rel is named as a test is, or lies in a folder of tests.
func IsTest(rel string) bool {
	words := strings.FieldsFunc(strings.ToLower(path.Base(rel)), func(r rune) bool { return r == '_' || r == '.' })
	folders := strings.Split(strings.ToLower(path.Dir(rel)), "/")
	return slices.ContainsFunc(slices.Concat(words, folders), func(name string) bool { return slices.Contains(testFolders, name) })
}

// isProgramPackage reports whether dir is a Python package outside any tests, such as a Django app.
func (r *Root) isProgramPackage(dir string) bool {
	for above := path.Dir(dir); above != "." && above != "/"; above = path.Dir(above) {
		if slices.Contains(testFolders, normalName(above)) {
			return false
		}
	}
	return exists(r.Abs(path.Join(dir, "__init__.py")))
}

// endsInWord reports whether the last words of name are one of the endings.
func endsInWord(name string, endings []string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool {
		before, ok := strings.CutSuffix(name, ending)
		if !ok {
			before, ok = strings.CutSuffix(name, ending+"__")
		}
		return ok && (before == "" || strings.HasSuffix(before, "_"))
	})
}

// isNearTests reports whether a folder of tests is one or two levels above dir. That takes in
// tests/unit/data, but not the package in src/test/java/com/shop/data.
func isNearTests(dir string) bool {
	parent := path.Dir(dir)
	return slices.Contains(testFolders, normalName(parent)) || slices.Contains(testFolders, normalName(path.Dir(parent)))
}

// normalName returns the last name in rel, spelled as in the lists above.
func normalName(rel string) string {
	return strings.ReplaceAll(strings.ToLower(path.Base(rel)), "-", "_")
}
