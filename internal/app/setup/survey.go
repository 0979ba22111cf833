package setup

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/app"
	"github.com/fixpack/fixpack/internal/process"
	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/project/importorder"
	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/internal/workspace"
)

// A survey is one look at a project, with the policy that comes of it. Its paths are from the root.
type survey struct {
	Options
	root *workspace.Root
	path string // of the policy's file
	ruff *importorder.Reader

	// files are those that the policy will govern and check, sorted.
	files []string
	// languages holds the language of each of files that has one.
	languages map[string]*syntax.Language
	// nearby holds the files that can tell of the project's tools: all in the policy's folder and below, and those above it.
	nearby []string
	// commands caches the result of commandsIn.
	commands map[string]string

	// failed holds, by name, the errors of the linters that failed in an earlier survey after they had passed their trials.
	failed map[string]error

	draft    draft
	warnings []string
}

func newSurvey(root *workspace.Root, opts Options, failed map[string]error) (*survey, error) {
	s := &survey{
		Options: opts, root: root, path: path.Join(opts.Dir, policy.FileName), ruff: importorder.NewReader(root.Dir()),
		languages: map[string]*syntax.Language{}, commands: map[string]string{}, failed: failed,
	}
	p, err := s.open(false)
	if err != nil {
		return nil, err
	}
	settings := p.ReadSettings()
	listing, err := settings.Walk([]string{s.Dir}, nil)
	if err != nil {
		return nil, err
	}
	source := workspace.NewSource(root, nil)
	for _, rel := range listing.Files {
		// A package that has a policy of its own is left to that.
		if pol, err := settings.Policy(rel); err != nil || pol.Path != s.path {
			continue
		}
		s.files = append(s.files, rel)
		head := ""
		if path.Ext(rel) == "" {
			head = source.Head(rel)
		}
		s.languages[rel] = syntax.Detect(rel, head)
	}
	s.nearby = append(s.filesAbove(), s.files...)
	if s.Dir != "." {
		if above, err := settings.Policy(s.Dir); err == nil && above.Path != "" {
			s.warn("in %s, only the constraints of %s still hold, since policies are not merged", text.ShowPath(s.Dir), text.ShowPath(above.Path))
		}
	}
	return s, nil
}

// open returns the project as it would be with the draft written. The draft's linters are
// allowed to run by name, so the commands of the project's other policies stay untrusted.
func (s *survey) open(withLinters bool) (*project.Project, error) {
	d := s.draft
	d.linters = filter(d.linters, func(t *tool) bool { return withLinters && !t.isOff })
	config := project.Config{Drafts: map[string]string{s.path: d.text()}}
	for _, t := range d.linters {
		config.Linters = append(config.Linters, t.name)
	}
	return project.Open(s.root.Abs(s.Dir), config)
}

// scan analyses the policy's files under the draft as it stands. It writes no cache.
func (s *survey) scan(ctx context.Context, withLinters bool) (*scan.Report, error) {
	var paths []string
	for _, rel := range s.files {
		paths = append(paths, s.root.Abs(rel))
	}
	if len(paths) == 0 {
		return &scan.Report{}, nil // no paths would mean the whole root
	}
	p, err := s.open(withLinters)
	if err != nil {
		return nil, err
	}
	return app.New(p, nil).Scan(ctx, scan.Options{Paths: paths, NoCache: true, ReportOnly: true})
}

// locate returns the absolute path of the copy of a program that would run for a file in dir.
func (s *survey) locate(program, dir string) (string, error) {
	return process.NewLocator(s.root.Dir(), s.Dir).Find(program, dir)
}

func (s *survey) warn(format string, args ...any) {
	s.warnings = append(s.warnings, fmt.Sprintf(format, args...))
}

// filesIn returns the files that are in one of the languages.
func (s *survey) filesIn(languages ...string) []string {
	return filter(s.files, func(rel string) bool {
		return s.languages[rel] != nil && slices.Contains(languages, s.languages[rel].Name)
	})
}

// local returns a path that lies in the policy's folder as it is spelled from there.
func (s *survey) local(rel string) string {
	if rel == s.Dir {
		return "."
	}
	return strings.TrimPrefix(rel, s.Dir+"/")
}

// isWithin reports whether rel is the folder dir, or lies somewhere in it.
func isWithin(rel, dir string) bool {
	return dir == "." || rel == dir || strings.HasPrefix(rel, dir+"/")
}

func filter[T any](list []T, keep func(T) bool) (kept []T) {
	for _, item := range list {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

func setOf(list []string) map[string]bool {
	set := make(map[string]bool, len(list))
	for _, item := range list {
		set[item] = true
	}
	return set
}
