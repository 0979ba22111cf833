package linter

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/lazy"
	"github.com/fixpack/fixpack/internal/text"
)

// goTypeError is the code of a finding in Go that does not compile. The name is golangci-lint's.
const goTypeError = "typecheck"

var goCounting = counting{unit: text.UTF8}

// A goModule holds the job's documents in one Go module. Go's tools check whole packages, one module at a time.
type goModule struct {
	// root is the absolute folder of go.mod.
	root string
	// dir is the absolute folder in which the tool runs.
	dir string
	// packages holds the documents by their absolute folder.
	packages map[string][]*document
}

// goModules shares out the job's documents. Those that "./..." would match in no module are ignored.
func goModules(j *job) []*goModule {
	modules := map[string]*goModule{}
	rootOf := map[string]string{}
	for _, doc := range j.documents {
		folder := filepath.Dir(doc.abs)
		if _, ok := rootOf[folder]; !ok {
			rootOf[folder] = goModuleRoot(folder)
		}
		root := rootOf[folder]
		if root == "" || filepath.Ext(doc.abs) != ".go" || isHiddenFromGo(j.root, root, doc.abs) {
			doc.ignored = true
			continue
		}
		if modules[root] == nil {
			modules[root] = &goModule{root: root, dir: root, packages: map[string][]*document{}}
			// The paths in the policy's args start at the linter's folder, so it runs there if it can.
			if goModuleRoot(j.dir) == root {
				modules[root].dir = j.dir
			}
		}
		modules[root].packages[folder] = append(modules[root].packages[folder], doc)
	}
	return slices.SortedFunc(maps.Values(modules), func(a, b *goModule) int { return strings.Compare(a.root, b.root) })
}

// goModuleRoot returns the nearest folder, from dir upwards, that has a go.mod, or "".
func goModuleRoot(dir string) string {
	if goMod := nearestFile(dir, "go.mod"); goMod != "" {
		return filepath.Dir(goMod)
	}
	return ""
}

// isHiddenFromGo reports whether a file is test data, vendored or under a name that Go passes over.
// Only the part of its path that is within both the project and the module counts.
func isHiddenFromGo(projectRoot, moduleRoot, abs string) bool {
	rel := abs[max(len(projectRoot), len(moduleRoot)):]
	return slices.ContainsFunc(strings.Split(filepath.ToSlash(rel), "/"), func(name string) bool {
		return name == "testdata" || name == "vendor" || strings.HasPrefix(name, "_") || strings.HasPrefix(name, ".")
	})
}

// patterns returns the arguments that name the module's packages.
func (m *goModule) patterns() []string {
	var patterns []string
	for _, folder := range slices.Sorted(maps.Keys(m.packages)) {
		// Without a leading dot, a path would be an import path.
		patterns = append(patterns, "./"+filepath.ToSlash(pathArgument(m.dir, folder)))
	}
	return patterns
}

// absolute returns the absolute path of a file that the tool names.
func (m *goModule) absolute(name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(m.dir, name)
}

// A goPosition is a place as Go's tools print it. column is 0 if they give none.
type goPosition struct {
	file string
	position
}

// goPositionPattern matches "file:line:column" and "file:line", and any message after them.
var goPositionPattern = lazy.Regexp(`^(.+?):(\d+)(?::(\d+))?(?:$|: (.*))`)

func parseGoPosition(s string) (at goPosition, message string, ok bool) {
	match := goPositionPattern().FindStringSubmatch(s)
	if match == nil {
		return goPosition{}, "", false
	}
	line, err := strconv.Atoi(match[2])
	column, _ := strconv.Atoi(match[3]) // it may be missing
	return goPosition{match[1], position{line, column}}, match[4], err == nil
}

// A goCompileError is one of the errors that the go command prints.
type goCompileError struct {
	goPosition
	message string
}

// parseGoErrors reads what the go command prints about code that does not compile. It returns the other lines too.
func parseGoErrors(output string) (found []goCompileError, others []string) {
	for line := range strings.Lines(output) {
		line = text.TrimEOL(line)
		at, message, ok := parseGoPosition(strings.TrimPrefix(line, "vet: "))
		switch {
		case strings.TrimSpace(line) == "" || strings.HasPrefix(line, "# ") || strings.HasPrefix(line, "go: downloading "):
		case strings.HasPrefix(line, "\t") && len(found) > 0:
			found[len(found)-1].message += " " + strings.TrimSpace(line)
		case ok && message != "":
			found = append(found, goCompileError{at, message})
		default:
			others = append(others, line)
		}
	}
	return found, others
}

var goWord = lazy.Regexp(`^[\pL\pN_]+`)

// goSpan returns the text to mark for a position that comes with no end: the word there, or else the rest of the line.
// Only the line must exist, since linters and cgo give columns that are missing or a little off.
func goSpan(doc *document, at position) (span, error) {
	start, err := doc.positions(goCounting).offset(position{at.line, 1})
	if err != nil {
		return span{}, err
	}
	end := text.LineEnd(doc.Text, start)
	start += min(max(at.column, 1)-1, end-start)
	for splitsCharacter(doc.Text, start) {
		start--
	}
	if word := goWord().FindString(doc.Text[start:end]); word != "" && at.column > 0 {
		end = start + len(word)
	}
	return span{start, end}, nil
}

// reportCompileError adds a finding for code that does not compile, unless the document has it already.
func reportCompileError(j *job, doc *document, at position, message string) {
	marked, err := goSpan(doc, at)
	if err != nil {
		marked = span{len(doc.Text), len(doc.Text)} // a parser that finds too little blames the place after the end
	}
	isSame := func(f analysis.Finding) bool { return f.Rule == j.prefix+goTypeError && f.Start == marked.start }
	if !slices.ContainsFunc(doc.findings, isSame) {
		j.report(doc, goTypeError, analysis.Finding{Message: message, Severity: analysis.High, Start: marked.start, End: marked.end})
	}
}

// dropBrokenPackages takes the packages that do not compile out of the module, and reports whether there were any.
// Their other files count as ignored, since the tool has not checked them.
func (m *goModule) dropBrokenPackages(j *job) (dropped bool) {
	isBroken := func(doc *document) bool {
		return slices.ContainsFunc(doc.findings, func(f analysis.Finding) bool { return f.Rule == j.prefix+goTypeError })
	}
	for folder, documents := range m.packages {
		if !slices.ContainsFunc(documents, isBroken) {
			continue
		}
		for _, doc := range documents {
			doc.ignored = !isBroken(doc)
		}
		j.notice(fmt.Sprintf("the package in %s does not compile, so it and those that import it are not checked",
			text.ShowPath(filepath.ToSlash(pathArgument(j.root, folder)))))
		delete(m.packages, folder)
		dropped = true
	}
	return dropped
}

// noticeIfAllIgnored warns if the tool has checked none of the job's files, which would otherwise look clean.
func noticeIfAllIgnored(j *job) {
	if !slices.ContainsFunc(j.documents, func(doc *document) bool { return !doc.ignored }) {
		j.notice("checked nothing: the files are in no Go module, are test data, or are left out by build constraints")
	}
}
