package anchors

import (
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/testenv"
)

// readPackage returns the Python files under root/name, less its tests, by their paths from root.
func readPackage(tb testing.TB, root, name string) map[string]string {
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(root), name, func(path string, d fs.DirEntry, err error) error {
		switch {
		case err != nil || d.Name() == "test" || d.Name() == "site-packages":
			return fs.SkipDir
		case strings.HasSuffix(path, ".py"):
			src, err := os.ReadFile(filepath.Join(root, path))
			files[path] = string(src)
			return err
		}
		return nil
	})
	if err != nil {
		tb.Fatal(err)
	}
	return files
}

// plainBM25 is the yardstick: Okapi BM25 (k1 = 1.2, b = 0.75) with each function as a
// document, and identifiers split as the index splits them.
type plainBM25 struct {
	functions []bagOfWords
	frequency map[string]float64
	length    float64
}

type bagOfWords struct {
	id     string
	counts map[string]float64
	length float64
}

func (p *plainBM25) add(path, src string) {
	for _, scope := range syntax.Parse(syntax.Detect(path, src), src).Scopes() {
		if scope.Kind != syntax.Function {
			continue
		}
		bag := bagOfWords{id: path + " " + scope.Path, counts: map[string]float64{}}
		for _, word := range words(src[scope.Start:scope.End]) {
			word = strings.ToLower(word)
			if bag.counts[word]++; bag.counts[word] == 1 {
				p.frequency[word]++
			}
			bag.length++
		}
		p.functions, p.length = append(p.functions, bag), p.length+bag.length
	}
}

func (p *plainBM25) best(request string) (id string) {
	n, top := float64(len(p.functions)), 0.0
	for _, f := range p.functions {
		score := 0.0
		for _, word := range words(request) {
			word = strings.ToLower(word)
			count, df := f.counts[word], p.frequency[word]
			score += math.Log(1+(n-df+0.5)/(df+0.5)) * count * 2.2 / (count + 1.2*(0.25+0.75*f.length*n/p.length))
		}
		if score > top {
			id, top = f.id, score
		}
	}
	return id
}

// A contest is the two rankers on one package.
type contest struct {
	index Index
	plain plainBM25
}

func newContest(tb testing.TB, root, name string) *contest {
	c := &contest{plain: plainBM25{frequency: map[string]float64{}}}
	files := readPackage(tb, root, name)
	for _, path := range sortedKeys(files) {
		c.index.Set(path, files[path])
		c.plain.add(path, files[path])
	}
	return c
}

// Run with -v for the figures.
func TestBeatsPlainBM25OnStandardLibrary(t *testing.T) {
	root := testenv.PythonLibrary(t)
	data, err := os.ReadFile("../testdata/anchors/stdlib.tsv")
	if err != nil {
		t.Fatal(err)
	}
	contests := map[string]*contest{}
	asked, ours, plain := map[string]int{}, map[string]int{}, map[string]int{}
	for line := range dataLines(string(data)) {
		fields := strings.Split(line, "\t")
		set, want, request := fields[0], fields[1]+" "+fields[2], fields[3]
		name, _, _ := strings.Cut(fields[1], "/")
		if contests[name] == nil {
			contests[name] = newContest(t, root, name)
		}
		asked[set]++
		for _, s := range contests[name].index.Suggest(request, Options{Limit: 1}).Suggestions {
			if s.File+" "+s.Scope == want {
				ours[set]++
			}
		}
		if contests[name].plain.best(request) == want {
			plain[set]++
		}
	}
	for _, set := range sortedKeys(asked) {
		t.Logf("%s, %s: top-1 %d of %d, plain BM25 %d", filepath.Base(root), set, ours[set], asked[set], plain[set])
	}
	if ratio := float64(ours["tuning"]+ours["held-out"]) / float64(plain["tuning"]+plain["held-out"]); ratio < 1.3 {
		t.Errorf("top-1 is %.2f times that of plain BM25, want at least 1.3", ratio)
	}
}
