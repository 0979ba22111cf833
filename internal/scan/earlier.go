package scan

import (
	"context"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/linter"
	"github.com/fixpack/fixpack/internal/project/policy"
	"github.com/fixpack/fixpack/internal/scan/baseline"
	"github.com/fixpack/fixpack/internal/scan/cache"
	"github.com/fixpack/fixpack/internal/workspace"
)

// An earlier is a text that a file once had, with its findings. Those of a linter are added when they are first needed.
//
// It is analysed under today's path and today's settings. So neither a new name nor a rule that is switched on makes anything new.
type earlier struct {
	file *File
	// oldPath is the path that the file had, or "" if there was none.
	oldPath string

	mu    sync.Mutex
	found baseline.Version
	// linted holds the names of the linters that have had their turn.
	linted map[string]bool
}

// newEarlier analyses src, which was at oldPath, as a text of the file that present is.
func (c *comparison) newEarlier(present *File, oldPath, src string) *earlier {
	f := &File{Path: present.Path, Language: present.Language, Text: src, Settings: c.settings, Policy: present.Policy, Linters: present.Linters}
	e := &earlier{file: f, oldPath: oldPath, linted: map[string]bool{}}
	// The findings of a text that is binary or too large stay unknown.
	if oldPath != "" {
		if analysed, err := analyzeWithCache(c.cache, f, true); err == nil {
			e.file = analysed
			e.found = baseline.Version{Findings: analysed.own, CheckedBy: []string{""}}
		}
	}
	e.found.Path = oldPath
	e.found.Text = baseline.NewText(src, e.file.scopeList)
	if oldPath == "" {
		e.found.CheckedBy = []string{""}
		for _, l := range f.Linters {
			e.add(l, nil, true)
		}
	}
	return e
}

func (e *earlier) version() baseline.Version {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.found
}

func (e *earlier) awaits(l *policy.Linter) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	return !e.linted[l.Name] && slices.ContainsFunc(e.file.Linters, func(own *policy.Linter) bool { return own.Name == l.Name })
}

// add takes in a linter's findings, which come with offsets only. isComplete is false if it could not parse or compile the text.
func (e *earlier) add(l *policy.Linter, findings []analysis.Finding, isComplete bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.linted[l.Name] {
		return
	}
	e.linted[l.Name] = true
	if !isComplete {
		return
	}
	findings = WithoutFixes(findings)
	for i := range findings {
		findings[i].Source = l.Name
	}
	if len(findings) > 0 {
		e.file.locate(findings)
	}
	e.found.Findings = slices.Concat(e.found.Findings, findings)
	e.found.CheckedBy = append(slices.Clip(e.found.CheckedBy), l.Name)
}

// pathFor returns the path under which a linter gets the text. One that checks packages needs each file in the package that it was in.
func (e *earlier) pathFor(l *policy.Linter) string {
	if linter.ChecksPackages(l) {
		return e.oldPath
	}
	return e.file.Path
}

// lint has a linter check those of some earlier texts that it has not, and that the cache does not have.
func (c *comparison) lint(ctx context.Context, l *policy.Linter, wanted []*earlier) error {
	keyOf := c.lintKeys(l)
	waiting := map[string][]*earlier{} // by the path that the linter is given
	for _, e := range wanted {
		if !e.awaits(l) {
			continue
		}
		if c.cache != nil {
			if cached, ok := c.cache.Get(cache.Name(e.pathFor(l), l.Name), keyOf(e), false); ok {
				e.add(l, cached.Findings, true)
				continue
			}
		}
		waiting[e.pathFor(l)] = append(waiting[e.pathFor(l)], e)
	}
	if len(waiting) == 0 {
		return nil
	}
	result, err := c.runOnEarlier(ctx, l, waiting)
	if err != nil {
		return fmt.Errorf("cannot tell which findings are new, because on the files as they were, %w", err)
	}
	// A linter that checks packages reports nothing else in one that does not compile.
	unit := func(rel string) string { return rel }
	if linter.ChecksPackages(l) {
		unit = path.Dir
	}
	isBroken := map[string]bool{}
	for rel, findings := range result.Findings {
		if slices.ContainsFunc(findings, linter.IsSyntaxError) {
			isBroken[unit(rel)] = true
		}
	}
	for rel, texts := range waiting {
		for _, e := range texts {
			e.add(l, result.Findings[rel], !isBroken[unit(rel)])
		}
		if c.cache != nil && !isBroken[unit(rel)] {
			c.cache.Put(cache.Name(rel, l.Name), keyOf(texts[0]), cache.Result{Findings: WithoutFixes(result.Findings[rel])})
		}
	}
	return nil
}

func (c *comparison) runOnEarlier(ctx context.Context, l *policy.Linter, waiting map[string][]*earlier) (linter.Result, error) {
	texts := map[string]string{}
	var tree linter.EarlierTree
	if linter.ChecksPackages(l) {
		var err error
		tree, err = c.earlierTree(ctx)
		if err != nil {
			return linter.Result{}, err
		}
		// If the old code did not compile, the error is most likely in a file that has been changed since.
		for rel, src := range tree.Texts {
			if path.Ext(rel) == ".go" {
				texts[rel] = src
			}
		}
	}
	for rel, list := range waiting {
		texts[rel] = list[0].file.Text
	}
	var inputs []linter.File
	for _, rel := range slices.Sorted(maps.Keys(texts)) {
		inputs = append(inputs, linter.File{Path: rel, Text: texts[rel]})
	}
	return linter.RunOnEarlier(ctx, c.settings.Project().Root().Dir(), l, inputs, tree)
}

// earlierTree returns all the ways in which the project was different.
func (c *comparison) earlierTree(ctx context.Context) (tree linter.EarlierTree, err error) {
	if err := c.listChanges(ctx); err != nil {
		return tree, err
	}
	changed := slices.Sorted(maps.Keys(c.changed))
	tree.Texts, err = c.past.Read(ctx, changed)
	tree.Created = slices.DeleteFunc(changed, c.past.Has)
	if dir, err := c.settings.Project().Store().CacheDir(); err == nil {
		tree.Dir = filepath.Join(dir, "earlier-tree")
	}
	return tree, err
}

// lintKeys returns a function that gives the cache's key for a linter's findings in an earlier text.
//
// A linter's settings may come from files that fixpack does not know of, as through Ruff's "extend". Each of
// those is either as the past has it, or among the changed files. So the key has all changed files that look like
// settings, apart from new JSON files, which are more likely reports.
func (c *comparison) lintKeys(l *policy.Linter) func(*earlier) uint64 {
	root := c.settings.Project().Root()
	common := append([]string{c.past.ID(), l.Dir, l.Columns}, linter.CommandLine(l)...)
	for _, rel := range slices.Sorted(maps.Keys(c.changed)) {
		if LooksLikeSettings(rel) && (c.past.Has(rel) || path.Ext(rel) != ".json") {
			common = append(common, rel, workspace.StampOf(root.Abs(rel)).String())
		}
	}
	byFolder := map[string][]string{}
	return func(e *earlier) uint64 {
		dir := path.Dir(e.pathFor(l))
		if byFolder[dir] == nil {
			byFolder[dir] = slices.Clone(common)
			for _, name := range linter.Inputs(root.Dir(), l, dir) {
				byFolder[dir] = append(byFolder[dir], name, workspace.StampOf(name).String())
			}
		}
		return c.cache.Key(append(slices.Clip(byFolder[dir]), e.file.Text)...)
	}
}

// LooksLikeSettings reports whether the name of a file is that of one from which some tool may take its settings.
func LooksLikeSettings(rel string) bool {
	name := path.Base(rel)
	extensions := []string{".toml", ".json", ".jsonc", ".yaml", ".yml", ".cfg", ".ini", ".lock", ".mod"}
	return slices.Contains(extensions, path.Ext(name)) || strings.HasPrefix(name, ".") || strings.Contains(name, ".config.")
}
