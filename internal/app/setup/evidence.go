package setup

import (
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/lazy"
	"github.com/fixpack/fixpack/internal/system"
)

// signs are what shows that a project uses a tool.
type signs struct {
	// configs are patterns of the names of the tool's own settings files.
	configs []string
	// mention is a regular expression that finds the tool in one of commandFiles, or "".
	mention string
	// needsConfig says that the tool is of use only below a settings file. Where it has any, a mention adds nothing.
	needsConfig bool
}

// A use is a folder in which the project uses a tool.
type use struct {
	dir  string // the policy's folder, or one below it
	file string // the file that shows it
}

// isInside reports whether the use lies in the folder of another of uses.
func (u use) isInside(uses []use) bool {
	return slices.ContainsFunc(uses, func(other use) bool { return other != u && isWithin(u.dir, other.dir) })
}

// commandFiles are those in which projects name the tools that they run, besides GitHub's workflows.
var commandFiles = []string{
	".pre-commit-config.yaml", "lefthook.yml", ".gitlab-ci.yml", "package.json", "pyproject.toml", "setup.cfg", "tox.ini", "noxfile.py",
	"ruff.toml", ".ruff.toml", "Makefile", "makefile", "GNUmakefile", "justfile", "Justfile", "Taskfile.yml",
}

const workflowsDir = ".github/workflows"

// usesOf returns the folders in which the project uses a tool, each once.
func (s *survey) usesOf(signs signs) (uses []use) {
	add := func(file string) {
		dir := path.Dir(file)
		if dir == workflowsDir || !isWithin(dir, s.Dir) {
			dir = s.Dir
		}
		if !slices.ContainsFunc(uses, func(u use) bool { return u.dir == dir }) {
			uses = append(uses, use{dir, file})
		}
	}
	for _, rel := range s.nearby {
		if hasName(rel, signs.configs) {
			add(rel)
		}
	}
	if signs.mention == "" || signs.needsConfig && len(uses) > 0 {
		return uses
	}
	mention := regexp.MustCompile("(?m)" + signs.mention)
	// A workflow comes last, as it says least about where the tool is set up.
	for _, rel := range slices.Concat(filter(s.nearby, isCommandFile), filter(s.nearby, isWorkflow)) {
		if mention.MatchString(s.commandsIn(rel)) {
			add(rel)
		}
	}
	return uses
}

func isCommandFile(rel string) bool { return slices.Contains(commandFiles, path.Base(rel)) }

func isWorkflow(rel string) bool { return path.Dir(rel) == workflowsDir }

func hasName(rel string, patterns []string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := path.Match(pattern, path.Base(rel))
		return matches
	})
}

// falseMention matches what names a tool without using it: a comment, and isort's profile "black".
var falseMention = lazy.Regexp(`(?m)(^|\s)#.*$|profile\W+black`)

// commandsIn returns the text of a file that may name tools, less its false mentions.
func (s *survey) commandsIn(rel string) string {
	commands, known := s.commands[rel]
	if !known {
		src, _ := s.root.Read(rel) // a file that cannot be read names nothing
		commands = falseMention().ReplaceAllString(strings.ReplaceAll(src, "\r", ""), "")
		s.commands[rel] = commands
	}
	return commands
}

// filesAbove returns the files of the folders above the policy's, the nearest first, and the workflows.
// A package of a monorepo often has its tools set up there.
func (s *survey) filesAbove() (files []string) {
	list := func(dir string) {
		entries, _ := os.ReadDir(s.root.Abs(dir)) // a folder that cannot be read shows nothing
		for _, entry := range entries {
			rel := path.Join(dir, entry.Name())
			if system.Mode(s.root.Abs(rel), entry.Type()).IsRegular() {
				files = append(files, rel)
			}
		}
	}
	for dir := s.Dir; dir != "."; {
		dir = path.Dir(dir)
		list(dir)
	}
	if s.Dir != "." {
		list(workflowsDir)
	}
	return files
}

// nearestUse returns the index of the innermost of uses that holds a file, or -1.
func nearestUse(uses []use, rel string) int {
	nearest := -1
	for i, u := range uses {
		if isWithin(rel, u.dir) && (nearest < 0 || isWithin(u.dir, uses[nearest].dir)) {
			nearest = i
		}
	}
	return nearest
}
