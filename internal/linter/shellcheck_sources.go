package linter

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/lazy"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/system"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/internal/workspace"
)

var (
	// sourcedWord matches a command or a directive that names a file to source. The group is the name as written.
	sourcedWord = lazy.Regexp(`(?m)(?:(?:^|[\s;&|({])(?:source|\\?\.)[ \t]+|shellcheck[ \t].*\bsource=)((?:\$\(.*\)|[^\s;&|)])+)`)
	// leadingExpansion matches the variable or command at the start of such a name, which ShellCheck reads as ".".
	leadingExpansion = lazy.Regexp(`^\$(?:\(.*\)|\{.*\}|\w+)/`)
	// sourcePath matches a directive that names a folder in which to look. The group is the folder.
	sourcePath = lazy.Regexp(`\bsource-path=["']?([^\s"']+)`)
)

// sourcedScripts returns the project's other scripts that those at paths may source, directly or not.
// All paths are from the folder in which the linter runs.
//
// ShellCheck follows "source" only into the files on its command line, so what it says about a script depends
// on the company. With these added, a script has the same findings alone as in a run on the whole project.
// One too many costs only time.
func sourcedScripts(j *job, paths []string) (sourced []string) {
	var queue []*document
	seen := map[string]bool{}
	for _, path := range paths {
		doc := j.document(path)
		queue = append(queue, doc)
		seen[doc.abs] = true
	}
	for i := 0; i < len(queue); i++ {
		for _, abs := range sourceCandidates(j, queue[i]) {
			if seen[abs] {
				continue
			}
			seen[abs] = true
			if doc := projectScript(j, abs); doc != nil {
				queue = append(queue, doc)
				sourced = append(sourced, j.argument(doc))
			}
		}
	}
	return sourced
}

// sourceCandidates returns the absolute paths at which ShellCheck may look for the files that doc sources.
func sourceCandidates(j *job, doc *document) (candidates []string) {
	words := sourcedWord().FindAllStringSubmatch(doc.Text, -1)
	if words == nil {
		return nil
	}
	scriptDir := filepath.Dir(doc.abs)
	directives := doc.Text
	if rc := nearestFile(scriptDir, shellCheckConfigNames...); rc != "" {
		data, _ := os.ReadFile(rc) // ShellCheck reports a file that cannot be read
		directives += "\n" + string(data)
	}
	folders := []string{j.dir, scriptDir}
	for _, match := range sourcePath().FindAllStringSubmatch(directives, -1) {
		if rest, ok := strings.CutPrefix(match[1], "SCRIPTDIR"); ok {
			folders = append(folders, filepath.Join(scriptDir, rest))
		} else {
			folders = append(folders, filepath.Join(j.dir, match[1]))
		}
	}
	slices.Sort(folders)
	for _, match := range words {
		name := strings.NewReplacer(`"`, "", `'`, "").Replace(match[1])
		name = strings.TrimPrefix(leadingExpansion().ReplaceAllString(name, ""), "SCRIPTDIR/")
		for _, folder := range slices.Compact(slices.Clone(folders)) {
			candidates = append(candidates, filepath.Join(folder, name))
		}
	}
	return candidates
}

// projectScript returns the file at abs if it is in the project and the linter covers it, and otherwise nil.
func projectScript(j *job, abs string) *document {
	if doc, ok := j.byPath[abs]; ok {
		return doc
	}
	rel, ok := workspace.Within(j.root, abs)
	if !ok {
		return nil
	}
	if info, err := os.Lstat(abs); err != nil || !system.Mode(abs, info.Mode()).IsRegular() || info.Size() > text.MaxSource {
		return nil
	}
	data, err := os.ReadFile(abs)
	file := File{Path: rel, Text: string(data)}
	if err != nil || !j.linter.Covers(file.Path, syntax.Detect(file.Path, file.Text)) {
		return nil
	}
	return &document{File: file, abs: abs}
}
