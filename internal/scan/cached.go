package scan

import (
	"slices"
	"strconv"
	"strings"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/project"
	"github.com/fixpack/fixpack/internal/scan/cache"
)

// openCache returns the project's cache, or nil if it can have none. That only costs time.
func openCache(p *project.Project) *cache.Cache {
	dir, err := p.Store().CacheDir()
	if err != nil {
		return nil
	}
	return cache.Open(dir, cache.PresentTexts)
}

// linterCacheDir returns the folder in which linters may keep their caches, or "". As with
// our own cache, a scan that is to make edits does not rely on theirs.
func (s *scanner) linterCacheDir() string {
	if s.cache == nil || !s.opts.ReportOnly {
		return ""
	}
	return s.cache.Dir()
}

// save stores a cache, which may be nil.
func (s *scanner) save(c *cache.Cache) {
	if c != nil {
		c.Save(func(rel string) bool { return s.source.Disk().Stamp(rel).Exists() })
	}
}

// analyzeWithCache returns f with its own findings, from c if they are there. c may be nil. The linters'
// findings are not among them, since they follow from files that fixpack does not know of.
func analyzeWithCache(c *cache.Cache, f *File, reportOnly bool) (*File, error) {
	if c == nil {
		return f.updateWithoutTree(f.Text)
	}
	key := c.Key(f.inputs()...)
	// No edit comes from the cache, so a file with fixes is analysed anew unless they go unused.
	if cached, ok := c.Get(f.Path, key, len(f.Linters) > 0); ok && (reportOnly || !hasFixes(cached.Findings)) {
		return f.withCached(cached), nil
	}
	f, err := f.updateWithoutTree(f.Text)
	// The cache holds no warnings, so a file that has any is analysed, and warned of, each time.
	if err == nil && len(f.Warnings) == 0 {
		c.Put(f.Path, key, cache.Result{Findings: f.own, Gap: f.Gap, Scopes: f.scopes})
	}
	return f, err
}

func (f *File) withCached(cached cache.Result) *File {
	next := f.clone()
	next.own = cached.Findings
	next.Gap = cached.Gap
	next.scopes = cached.Scopes
	next.mergeFindings()
	return next
}

// inputs returns all that the file's cached result follows from, apart from its path.
func (f *File) inputs() []string {
	opts := f.options()
	imports := opts.Imports
	inputs := []string{f.Language.Name, f.Policy.Hash, imports.Package, strconv.FormatBool(imports.Off)}
	for _, list := range [][]string{
		opts.Disabled, imports.StandardLibrary, imports.ThirdParty, imports.FirstParty, imports.LocalFolder, imports.Sources,
	} {
		inputs = append(inputs, strings.Join(list, "\x00"))
	}
	return append(inputs, f.Text)
}

func hasFixes(findings []analysis.Finding) bool {
	return slices.ContainsFunc(findings, func(f analysis.Finding) bool { return f.Fix != nil })
}
