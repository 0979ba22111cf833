package setup

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/linter"
	"github.com/fixpack/fixpack/internal/project/catalog"
	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

// A knownTool is a linter or a formatter that can be recognised in a project.
type knownTool struct {
	// name is, for a linter, its name in the catalog.
	name string
	// command is a formatter's whole command, and only the program of a linter.
	command []string
	// languages are those that a formatter formats.
	languages []string
	signs     signs
}

var (
	ruffSigns  = signs{configs: []string{"ruff.toml", ".ruff.toml"}, mention: `^\[tool\.ruff\b|id: *ruff(-check)?\s*$|\bruff check\b|astral-sh/ruff-action`}
	biomeSigns = signs{configs: []string{"biome.json", "biome.jsonc", ".biome.json", ".biome.jsonc"}, mention: `@biomejs/biome`, needsConfig: true}
	goSigns    = signs{configs: []string{"go.mod"}}

	python     = []string{"python"}
	javaScript = []string{"javascript", "typescript", "tsx"}
)

var knownLinters = []knownTool{
	{name: "ruff", command: []string{"ruff"}, signs: ruffSigns},
	{name: "eslint", command: []string{"eslint"}, signs: signs{
		configs: []string{"eslint.config.*", ".eslintrc", ".eslintrc.*"}, mention: `"eslint(Config)?"\s*:|id: *eslint\b`, needsConfig: true,
	}},
	{name: "biome", command: []string{"biome"}, signs: biomeSigns},
	{name: "shellcheck", command: []string{"shellcheck"}, signs: signs{configs: []string{".shellcheckrc", "shellcheckrc"}, mention: `\bshellcheck\b`}},
	{name: "golangci-lint", command: []string{"golangci-lint"}, signs: signs{configs: []string{".golangci.*"}, mention: `\bgolangci-lint\b`, needsConfig: true}},
	{name: "go-vet", command: []string{"go"}, signs: goSigns},
}

// knownFormatters are in order of preference: a file gets the first one that is used in its folder.
var knownFormatters = []knownTool{
	{
		name: "ruff format", command: []string{"ruff", "format", "--force-exclude", "--stdin-filename", policy.FilePlaceholder, "-"}, languages: python,
		signs: signs{mention: `^\[(tool\.ruff\.)?format\]|\bruff[ -]format\b`},
	},
	{
		name: "black", command: []string{"black", "--quiet", "--stdin-filename", policy.FilePlaceholder, "-"}, languages: python,
		signs: signs{mention: `^\[tool\.black\]|id: *black\b|psf/black|(^|[\s@/])black +(--?\w|[.$\w{])`},
	},
	{
		name: "prettier", command: []string{"prettier", "--stdin-filepath", policy.FilePlaceholder}, languages: javaScript,
		signs: signs{configs: []string{".prettierrc", ".prettierrc.*", "prettier.config.*"}, mention: `"prettier"\s*:|id: *prettier\b`},
	},
	{name: "biome", command: []string{"biome", "format", "--stdin-file-path=" + policy.FilePlaceholder}, languages: javaScript, signs: biomeSigns},
	{name: "gofumpt", command: []string{"gofumpt"}, languages: []string{"go"}, signs: signs{mention: `\bgofumpt\b`}},
	{name: "gofmt", command: []string{"gofmt"}, languages: []string{"go"}, signs: goSigns},
}

func (s *survey) findLinters(ctx context.Context) {
	for _, known := range knownLinters {
		l := s.linterNamed(known.name)
		usual := filter(s.files, func(rel string) bool { return l.Covers(rel, s.languages[rel]) })
		// golangci-lint runs go vet itself, and go vet alone would not heed the project's //nolint comments.
		if known.name == "go-vet" && s.lintsAll("golangci-lint", usual) {
			continue
		}
		entry := catalog.Named(known.name)
		names := namesOf(append(extensionsOf(entry.Languages), entry.Extensions...))
		t := s.findTool(known, usual, names, func(files []linter.File) error {
			if err := s.failed[known.name]; err != nil {
				return err
			}
			_, err := linter.Run(ctx, s.root.Dir(), l, files)
			return err
		})
		if t == nil {
			continue
		}
		if slices.Equal(t.patterns, []string{names}) {
			t.patterns = nil // the default, which also takes scripts with no extension
		}
		s.draft.linters = append(s.draft.linters, t)
	}
}

// lintsAll reports whether a linter that has been switched on gets all of some files.
func (s *survey) lintsAll(name string, files []string) bool {
	return slices.ContainsFunc(s.draft.linters, func(t *tool) bool { return t.name == name && !t.isOff && len(t.files) == len(files) })
}

func (s *survey) linterNamed(name string) *policy.Linter {
	return &policy.Linter{Name: name, Dir: s.Dir, Timeout: policy.DefaultLinterTimeout}
}

func (s *survey) findFormatters(ctx context.Context) {
	isTaken := map[string]bool{}
	for _, known := range knownFormatters {
		f := &policy.Formatter{Command: known.command, Dir: s.Dir, Timeout: policy.DefaultFormatterTimeout}
		usual := filter(s.filesIn(known.languages...), func(rel string) bool { return path.Ext(rel) != "" })
		if !slices.ContainsFunc(usual, func(rel string) bool { return !isTaken[rel] }) {
			continue
		}
		t := s.findTool(known, usual, namesOf(extensionsOf(known.languages)), func(files []linter.File) (err error) {
			// One file may have a syntax error, so it is enough that some file is formatted.
			for _, file := range files {
				if _, err = linter.Format(ctx, s.root.Dir(), f, file); err == nil {
					break
				}
			}
			return err
		})
		if t == nil || slices.ContainsFunc(t.files, func(rel string) bool { return isTaken[rel] }) {
			continue
		}
		for _, rel := range t.files {
			isTaken[rel] = true
		}
		t.command = known.command
		s.draft.formatters = append(s.draft.formatters, t)
	}
}

func extensionsOf(languages []string) (extensions []string) {
	for _, language := range syntax.Languages() {
		if slices.Contains(languages, language.Name) {
			extensions = append(extensions, language.Extensions...)
		}
	}
	return extensions
}

// findTool returns how a tool is to be run, or nil if the project does not use it on any of its usual files.
// It gets the folders in which it is used and passes a trial. names is the pattern of its files' names.
func (s *survey) findTool(known knownTool, usual []string, names string, try func([]linter.File) error) *tool {
	uses := s.usesOf(known.signs)
	filesOf := make([][]string, len(uses))
	for _, rel := range usual {
		if i := nearestUse(uses, rel); i >= 0 {
			filesOf[i] = append(filesOf[i], rel)
		}
	}
	var working, failing folderGroup
	var firstTrouble string
	for i, u := range uses {
		if len(filesOf[i]) == 0 {
			continue
		}
		err := s.trial(known, filesOf[i], try)
		if err == nil {
			working.add(u, filesOf[i])
			continue
		}
		if len(failing.uses) == 0 {
			firstTrouble = s.troubleOf(err)
		}
		failing.add(u, filesOf[i])
	}
	switch {
	case len(working.uses) > 0:
		t := s.newTool(known.name, working, usual, names)
		if len(failing.uses) > 0 {
			t.trouble = fmt.Sprintf("it leaves out %s, where %s", text.FirstFew(s.foldersOf(failing), 3), firstTrouble)
		}
		return t
	case len(failing.uses) > 0:
		t := s.newTool(known.name, failing, usual, names)
		t.isOff = true
		t.trouble = firstTrouble
		return t
	}
	return nil
}

// A folderGroup is some of the folders in which a tool is used, with their files.
type folderGroup struct {
	uses  []use
	files []string
}

func (g *folderGroup) add(u use, files []string) {
	g.uses = append(g.uses, u)
	g.files = append(g.files, files...)
}

func (s *survey) foldersOf(g folderGroup) (folders []string) {
	for _, u := range g.uses {
		folders = append(folders, text.ShowPath(s.local(u.dir)))
	}
	return folders
}

func (s *survey) newTool(name string, g folderGroup, usual []string, names string) *tool {
	t := &tool{name: name, files: g.files}
	var preferred []string
	for _, u := range g.uses {
		if u.isInside(g.uses) {
			continue
		}
		if t.evidence == "" {
			t.evidence = u.file
		}
		preferred = append(preferred, below(s.local(u.dir), names))
	}
	if slices.Equal(preferred, []string{names}) && len(g.files) == len(usual) {
		t.patterns = preferred
	} else {
		t.patterns = s.patternsFor(g.files, usual, preferred, names)
	}
	return t
}

var errNotInstalled = errors.New("it is not installed")

// trial returns an error unless a tool is installed for some files, and works on a few of them.
func (s *survey) trial(known knownTool, files []string, try func([]linter.File) error) error {
	samples := s.samplesOf(files)
	for _, sample := range samples {
		if _, err := s.locate(known.command[0], path.Dir(sample.Path)); err != nil {
			return errNotInstalled
		}
	}
	if s.RunNothing {
		return nil
	}
	s.OnStep("Trying " + known.name)
	return try(samples)
}

// samplesOf reads a few of files, from all over the list.
func (s *survey) samplesOf(files []string) (samples []linter.File) {
	const most = 4
	count := min(most, len(files))
	for i := range count {
		rel := files[i*len(files)/count]
		if src, err := s.root.Read(rel); err == nil && !text.IsBinary(src) {
			samples = append(samples, linter.File{Path: rel, Text: src, Saved: true})
		}
	}
	return samples
}

// troubleOf says on one line why a tool failed. It leaves out the root's path, since the policy is to be committed.
func (s *survey) troubleOf(err error) string {
	const maxBytes = 240
	failure, ok := errors.AsType[*linter.Error](err)
	if !ok {
		return err.Error()
	}
	trouble := "it " + failure.Problem
	if failure.Output != "" {
		trouble += ": " + strings.Join(strings.Fields(failure.Output), " ")
	}
	return text.Shorten(strings.ReplaceAll(trouble, s.root.Dir()+string(filepath.Separator), ""), maxBytes)
}
