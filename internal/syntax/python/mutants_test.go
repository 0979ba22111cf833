package python_test

import (
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

func TestMutantsParseAsInCPython(t *testing.T) {
	sampleAndWhole(t, func(t *testing.T, nth int) {
		ask, random := cpython(t), rand.New(rand.NewPCG(1, 2))
		var paragraphs []string
		for _, src := range libraryFiles(t, nth) {
			for _, part := range parse(src).Parts {
				if !part.Member && len(part.Text) > 20 && len(part.Text) < 600 {
					paragraphs = append(paragraphs, part.Text)
				}
			}
		}
		slices.Sort(paragraphs)
		const mutants = 400_000
		origins, accepted, failures := [][]string{validSources(t), paragraphs}, 0, 0
		for i := 0; i < mutants/nth && failures < 10; i++ {
			src := pick(random, origins[i%2])
			for range 1 + random.IntN(2) {
				src = mutate(random, src)
			}
			v := ask(src)
			if v.ParseError == "" {
				accepted++
			}
			if difference := disagreement(src, v); difference != "" {
				failures++
				t.Errorf("%q\n%s", src, difference)
			}
		}
		t.Logf("CPython accepts %d of %d", accepted, mutants/nth)
		if accepted < mutants/nth/10 || accepted > mutants/nth*9/10 {
			t.Error("the mutants test only one of accepting and rejecting")
		}
	})
}

var (
	roughTokens = regexp.MustCompile(`\w+|\n[ \t]*|(?s:.)`)
	insertions  = append(strings.Fields(`( ) [ ] { } , ; : . ... = := -> ! !r + - * ** / @ ~ | < == != += $ ? # \ ' " """ f" b t r _ x 0 1 1j e
		and as assert async await break class continue def del elif else except finally for from global if import in is
		lambda nonlocal not or pass raise return try while with yield None match case type lazy é ² “`),
		" ", "\t", "\f", "\n", "\r", "\r\n", "\n    ", "\\\n", "\u00a0", "\x00")
)

func pick(random *rand.Rand, choices []string) string { return choices[random.IntN(len(choices))] }

// mutate deletes, inserts, replaces, repeats or moves a token or a few.
func mutate(random *rand.Rand, src string) string {
	tokens := roughTokens.FindAllString(src+"\n", -1)
	at := random.IntN(len(tokens))
	end := min(len(tokens), at+1+random.IntN(4))
	switch other := random.IntN(len(tokens)); random.IntN(7) {
	case 0:
		tokens[at] = ""
	case 1:
		tokens = slices.Delete(tokens, at, end)
	case 2:
		tokens[at] += pick(random, insertions)
	case 3:
		tokens[at] += " " + pick(random, insertions) + " "
	case 4:
		tokens[at] = pick(random, insertions)
	case 5:
		tokens[other] += strings.Join(tokens[at:end], "")
	case 6:
		tokens[at], tokens[other] = tokens[other], tokens[at]
	}
	return strings.TrimSuffix(strings.Join(tokens, ""), "\n")
}

// A file that has one error already must not hide a second from the patch guard, nor have a valid edit refused.
func TestGuardBesideAnOldError(t *testing.T) {
	sampleAndWhole(t, func(t *testing.T, nth int) {
		ask, random, files := cpython(t), rand.New(rand.NewPCG(3, 4)), libraryFiles(t, nth)
		var valid, refused, broken, passed int
		for _, path := range slices.Sorted(maps.Keys(files)) {
			lines := text.Lines(files[path])
			if len(lines) < 20 || len(lines) > 600 || parse(files[path]).Errors() != nil {
				continue
			}
			for range 5 {
				at, returnAt := random.IntN(len(lines)), slices.IndexFunc(lines, isSimpleReturn)
				if returnAt < 0 || at == returnAt {
					continue
				}
				edited := slices.Clone(lines)
				edited[at] = mutate(random, lines[at])
				v := ask(strings.Join(edited, ""))
				_, broke := syntax.Broke(withUnknownLine(lines, returnAt), withUnknownLine(edited, returnAt))
				switch {
				case v.ParseError != "":
					broken++
					if !broke {
						passed++
						t.Logf("%s:%d: let through %q", path, at+1, edited[at])
					}
				case v.CompileError == "":
					valid++
					if broke {
						refused++
						t.Errorf("%s:%d: refused %q", path, at+1, edited[at])
					}
				}
			}
		}
		t.Logf("refused %d of %d valid edits, and let through %d of %d broken ones", refused, valid, passed, broken)
		if valid == 0 || broken == 0 || passed > broken/100 {
			t.Fail()
		}
	})
}

var isSimpleReturn = regexp.MustCompile(`^ +return \w+\n`).MatchString

// withUnknownLine parses lines, with one that no Python knows put in above the line at an index.
func withUnknownLine(lines []string, index int) *syntax.File {
	return parse(strings.Join(slices.Insert(slices.Clone(lines), index, text.Indent(lines[index])+"value = a ?? b\n"), ""))
}
