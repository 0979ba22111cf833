package server_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/fixpack/fixpack/internal/testenv"
)

const queryRulePolicy = `[[rules]]
id = "TEAM-101-NO-DIVMOD"
language = "python"
query = '((call function: (identifier) @name) @match (#match? @name "^(divmod|eval)$"))'
message = "@name is not allowed"
`

// A sample is a server with a file open, and the places in it at which to type.
type sample struct {
	*race
	spots []position
	// finding is a line of code that has a finding, and tag is a part of that finding's code.
	finding, tag string
}

// BenchmarkKeystrokeByLanguage times a keystroke in each language against one in Python with
// no query rule. Run it with -benchtime 1000x. FIXPACK_TYPESCRIPT may name another TypeScript file.
func BenchmarkKeystrokeByLanguage(b *testing.B) {
	program := testenv.Program(b)
	for _, c := range []struct {
		name      string
		newSample func(*testing.B, string) sample
	}{{"Go", goSample}, {"TypeScript", typeScriptSample}, {"Python with a query rule", queryRuleSample}} {
		b.Run(c.name, func(b *testing.B) {
			samples := [2]sample{c.newSample(b, program), pythonSample(b, program)}
			for _, s := range samples {
				s.start(b, 0)
				defer s.servers[0].stop()
			}
			var laps testenv.Laps
			for random := rand.New(rand.NewPCG(1, 1)); b.Loop(); {
				laps.Time(func(runner int) {
					at := pick(random, samples[runner].spots)
					samples[runner].typeIn(0, span{at, at}, "x")
				})
			}
			laps.Report(b)
			// The cost follows the length of the function that is typed in, so the median is not the whole story.
			b.ReportMetric(slices.Sorted(slices.Values(laps[0]))[len(laps[0])*95/100].Seconds()*1000, "fixpack-p95-ms")
			b.ReportMetric(float64(len(samples[0].lines)-1), "lines")
			samples[0].checkCurrent(b)
		})
	}
}

// checkCurrent fails unless the server reports a finding that is typed at the end of the file.
func (s sample) checkCurrent(b *testing.B) {
	end := position{Line: len(s.lines) - 1}
	isNew := func(d diagnostic) bool { return d.Range.Start.Line == end.Line && strings.Contains(d.Code, s.tag) }
	if !slices.ContainsFunc(s.typeIn(0, span{end, end}, s.finding+"\n"), isNew) {
		b.Fatal("the server's diagnostics are stale")
	}
}

func pythonSample(b *testing.B, program string) sample {
	r := newRace(b, program, 1)
	return sample{r, r.spots(pythonVariable), "eval(x)", "PY-"}
}

func queryRuleSample(b *testing.B, program string) sample {
	s := pythonSample(b, program)
	policy := filepath.Join(s.dir, "team.toml")
	writeFile(b, policy, queryRulePolicy)
	s.commands[0] = []string{program, "serve", "--policy", policy}
	s.tag = "TEAM-"
	return s
}

// goSample joins the server and the client of Go's net/http.
func goSample(b *testing.B, program string) sample {
	dir := filepath.Join(testenv.GoLibrary(b), "net", "http")
	_, client, _ := strings.Cut(readSource(b, filepath.Join(dir, "client.go")), "\n)\n") // after its imports
	r := raceOn(b, program, "subject.go", readSource(b, filepath.Join(dir, "server.go"))+client)
	return sample{r, r.spots(`^\t+([a-z]\w*) :?= `), "func f() {" + strings.Repeat(" if a {};", 20) + "}", "AST-"}
}

// typeScriptSample takes minimatch's source twice, which is the longest that is installed and no file of declarations.
func typeScriptSample(b *testing.B, program string) sample {
	name, src := "subject.ts", ""
	if path := os.Getenv("FIXPACK_TYPESCRIPT"); path != "" {
		name, src = filepath.Base(path), readSource(b, path)
	} else {
		src = readSource(b, filepath.Join(testenv.NodeModules(b), "minimatch", "src", "index.ts"))
		src += regexp.MustCompile(`(?m)^((?:export )?(?:const|class|interface|type) \w+)`).ReplaceAllString(src, "${1}2")
	}
	r := raceOn(b, program, name, src)
	return sample{r, r.spots(`^\s+(?:const|let) (\w+) = `), "eval(x);", "JS-"}
}

func raceOn(b *testing.B, program, file, src string) *race {
	dir := b.TempDir()
	writeFile(b, filepath.Join(dir, file), src)
	return &race{dir: dir, file: file, lines: strings.Split(src, "\n"), commands: [2][]string{{program, "serve"}}}
}

func readSource(b *testing.B, path string) string {
	data, err := os.ReadFile(path)
	if err != nil {
		b.Fatal(err)
	}
	return string(data)
}
