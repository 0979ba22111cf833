package main

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/testenv"
	"github.com/fixpack/fixpack/internal/text"
)

// Each shape is a file's name and a pattern for its text. What stands between « and » is repeated until the
// file is of the largest size that fixpack takes. № counts the repeats, and ¿ is a random token.
var shapes = map[string]string{
	"parentheses.js":  "x = «(»1«)»",
	"unclosed.js":     "x = «[»",
	"blocks.js":       "«{»«}»",
	"table.js":        "x = [«1,»]",
	"rows.js":         "x = [\n«{ id: №, name: 'a' },\n»]",
	"operators.js":    "x = «a+»a",
	"calls.js":        "a«.b()»",
	"else_if.js":      "function f() {«if (a) {} else »{}}",
	"statements.js":   "«a№;\n»",
	"tables.js":       "«a№ = [" + strings.Repeat("1,", 60) + "];\n»",
	"functions.js":    "«function f№(){}\n»",
	"methods.js":      "class A {\n«  f№(){}\n»}",
	"comments.js":     "«// a\n»",
	"templates.js":    "x = «`${»1«}`»",
	"junk.js":         "«¿»",
	"errors.ts":       "«x = ;\n»",
	"generics.ts":     "x = «a<»",
	"arrows.ts":       "x = «(a = »",
	"elements.tsx":    "x = «<a>»«</a>»",
	"parentheses.go":  "package p\nvar x = «(»1«)»",
	"table.go":        "package p\nvar x = []int{«1,»}",
	"operators.go":    "package p\nvar x = «a+»a",
	"calls.go":        "package p\nvar x = a«.b()»",
	"else_if.go":      "package p\nfunc f() {«if a {} else »{}}",
	"statements.go":   "package p\nfunc f() { //nolint\n«a;»}",
	"tables.go":       "package p\n«var a№ = T{" + strings.Repeat("1,", 60) + "}\n»",
	"declarations.go": "package p\n«var a№ T\n»",
	"junk.go":         "package p //nolint\n«¿»",
	"blocks.c":        "void f() «{»«}»",
	"table.c":         "int x[] = {«1,»};",
	"casts.c":         "int x = «(a)»1;",
	"conditions.c":    "«#if a\n»«#endif\n»",
	"templates.cpp":   "«a<»b«>» x;",
	"ambiguous.cpp":   "void f() {«a * b(c);»}",
	"junk.cpp":        "«¿»",
	"classes.java":    "«class A {»«}»",
	"calls.java":      "class A { int x = a«.b()»; }",
	"macro.rs":        "m!«(»«)»;",
	"functions.rs":    "«fn f№(){}\n»",
	"junk.rs":         "«¿»",
	"parentheses.py":  "x = «(»1«)»",
	"table.py":        "x = [«1,»]",
	"statements.py":   "«a№\n»",
	"tables.py":       "«a№ = [" + strings.Repeat("1,", 60) + "]\n»",
	"functions.py":    "«def f№():0\n»",
	"errors.py":       "«" + strings.Repeat(".\n", 60) + "\n»",
	"junk.py":         "«¿»",
	"subshells.sh":    "«( »a« )»",
	"unclosed.sh":     "«$(»",
	"statements.sh":   "«a;»",
	"words.sh":        "a« b»",
	"lists.sh":        "«a&&»a",
	"operators.sh":    "echo $((«1+»1))",
	"functions.sh":    "«f№() { cd \"$1\" || exit; }\n»",
	"document.sh":     "cat <<E\n«$abcdef »\nE",
	"documents.sh":    "cat «<<E№ »",
	"junk.sh":         "«¿»",
	"brackets.yaml":   "«[»«]»",
	"lists.yaml":      "«- »a",
	"table.yaml":      "[«a,»]",
	"keys.yaml":       "«a№: 1\n»",
	"documents.yaml":  "«---\n»",
	"comments.yaml":   "«#\n\n»a: 1",
	"brackets.json":   "«[»«]»",
	"table.json":      "[«1,»1]",
	"keys.json":       "{\n«\"a№\":1,\n»\"b\":1}",
	"brackets.toml":   "a = «[»«]»",
	"table.toml":      "a = [«1,»]",
	"keys.toml":       "«a№=1\n»",
	"tables.toml":     "«[[a]]\n»",
	"dots.toml":       "«a.»a = 1",
	"quotes.md":       "«>»",
	"deep_lists.md":   "«" + strings.Repeat("- ", 90) + "a\n»",
	"deep_quotes.md":  strings.Repeat(">", 190) + "«a\n»",
	"items.md":        "«- a\n»",
	"headings.md":     "«# a№\n»",
	"paragraphs.md":   "«a\n\n»",
	"lines.md":        "«\n»",
}

type sizedShape struct {
	pattern string
	size    int
}

// A file takes the most just within a limit. These shapes are cut to the size, in bytes, at which they still are.
var withinLimits = map[string]sizedShape{
	"within_table.js":      {"x = [\n«" + strings.Repeat("1,", 40) + "\n»]", 1_940_000},
	"within_statements.sh": {"«a;»", 2_320_000},
	"within_expansions.sh": {"a «$a»", 3_480_000},
	"within_mapping.yaml":  {"{«a,»}", 998_000},
	"within_keys.toml":     {"a = [«{a.a.a.a.a.a.a.a=1},»]", 2_980_000},
	"within_items.md":      {"«- a\n»", 996_000},
}

var repeated = regexp.MustCompile(`«([^»]*)»`)

// expandShape returns the text of a shape, of about that size.
func expandShape(pattern string, size int) string {
	tokens := strings.Split("( ) [ ] { } < > , ; . = : \" ' ` a 1 if + \n", " ")
	random := rand.New(rand.NewPCG(1, 2))
	units := repeated.FindAllString(pattern, -1)
	room := size / len(units)
	// Each unit is repeated equally often, so that brackets pair up.
	count := size
	if len(units) > 1 {
		count = room / (max(len(units[0]), len(units[1])) - len("«»"))
	}
	return repeated.ReplaceAllStringFunc(pattern, func(unit string) string {
		unit = strings.Trim(unit, "«»")
		var out strings.Builder
		for i := 0; out.Len() < room && i < count; i++ {
			next := strings.ReplaceAll(unit, "№", strconv.Itoa(i))
			out.WriteString(strings.ReplaceAll(next, "¿", tokens[random.IntN(len(tokens))]))
		}
		return out.String()
	}) + "\n"
}

// BenchmarkPeakMemory runs the program on each shape, and reports its peak memory. It fails if that
// passes 1 GB or the program crashes. With -v it also shows which limit a file reached.
func BenchmarkPeakMemory(b *testing.B) {
	program := testenv.Program(b)
	all := maps.Clone(withinLimits)
	for name, pattern := range shapes {
		all[name] = sizedShape{pattern, text.MaxSource - 1000}
	}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		b.Run(name, func(b *testing.B) {
			dir := b.TempDir()
			files := map[string]string{
				name:     expandShape(all[name].pattern, all[name].size),
				"change": "*** Begin Patch\n*** Update File: " + name + "\n@@\n+ \n*** End of File\n*** End Patch\n",
			}
			commands := map[string][]string{
				"analyze": {"analyze", "--no-cache", name},
				"anchors": {"anchors", "suggest", "the function f", name},
				"patch":   {"patch", "apply", "--dry-run", "change"},
			}
			if lang := syntax.Detect(name, ""); lang.HasScopes() {
				files["policy"] = fmt.Sprintf("[[rules]]\nid = 'T-1'\nlanguage = %q\nquery = '(_ (_) @match)'\nmessage = 'a'\n", lang.Name)
				commands["query"] = []string{"analyze", "--no-cache", "--policy", "policy", name}
			}
			for file, content := range files {
				if err := os.WriteFile(filepath.Join(dir, file), []byte(content), 0o600); err != nil {
					b.Fatal(err)
				}
			}
			for _, use := range slices.Sorted(maps.Keys(commands)) {
				b.Run(use, func(b *testing.B) { measurePeak(b, dir, program, commands[use]) })
			}
		})
	}
}

var (
	reachedLimit = regexp.MustCompile(`the limit on [\w' ]+|more than [\d,]+ findings|too many \w+`)
	crashed      = regexp.MustCompile(`(?m)^(fatal error|panic|SIG|Command terminated)`)
)

func measurePeak(b *testing.B, dir, program string, args []string) {
	for b.Loop() {
		if err := os.RemoveAll(filepath.Join(dir, ".fixpack")); err != nil {
			b.Fatal(err)
		}
		// The system would count this process's memory towards a child's, so a small one starts the program and measures it.
		cmd := exec.Command(testenv.Tool(b, "time"), append([]string{"-f", "\n%M", program}, args...)...)
		cmd.Dir = dir
		var stderr bytes.Buffer
		cmd.Stderr = &stderr
		_ = cmd.Run() // findings and refusals have exit codes too
		report := strings.TrimSpace(stderr.String())
		kilobytes, err := strconv.Atoi(report[strings.LastIndexByte(report, '\n')+1:])
		if err != nil || kilobytes*1024 > 1e9 || crashed.MatchString(report) {
			b.Errorf("%d MB: %.300s", kilobytes*1024/1e6, report)
		}
		b.ReportMetric(float64(kilobytes)*1024/1e6, "peak-MB")
		if limit := reachedLimit.FindString(report); limit != "" && testing.Verbose() {
			b.Log(limit)
		}
	}
}
